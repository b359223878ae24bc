#nullable enable

namespace Sandtable
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using Sandtable.Internal;

    // What a game can tell its agents between ticks, besides events and globals. After a Fault nothing has changed.
    public sealed partial class Runtime
    {
        /// <summary>Puts a message in an agent's queue. Its sender is null. An agent that is gone gets nothing.</summary>
        /// <exception cref="Fault">The queue is full.</exception>
        public void SendMessage(AgentId agent, Value type, Value data = default) => Obey(Command.SendMessage, new Value[] { agent, type, data }, null);

        /// <summary>Sends a message to each member of a group.</summary>
        public void SendMessageToGroup(string group, Value type, Value data = default) => Obey(Command.SendMessage, new Value[] { group, type, data }, null);

        /// <summary>Reads one of a group's shared variables. A group that has a <c>per</c> is named as in <c>squad/alpha</c>.</summary>
        /// <exception cref="Fault">The group has no such variable.</exception>
        public Value Shared(string group, string name)
        {
            var variable = Library.Code.SharedCalled(group, name);
            var key = state.Boards.TryGetValue(group, out var board) ? variable.Formerly.Append(variable.Slot.Name).LastOrDefault(board.ContainsKey) : null;
            return Library.Code.Convert(key is null ? variable.Slot.First : board![key], variable.Slot.Type);
        }

        /// <summary>Writes a shared variable.</summary>
        /// <exception cref="Fault">The group has no such variable, or the value does not fit its type.</exception>
        public void SetShared(string group, string name, Value value) => Obey(Command.SetShared, new Value[] { group, name, value }, null);

        /// <summary>An entry of a blackboard, or the null value if there is none.</summary>
        public Value ReadBoard(string board, string key) => state.Boards.TryGetValue(board, out var entries) && entries.TryGetValue(key, out var value) ? value : default;

        /// <summary>Writes an entry of a blackboard, and makes the blackboard if there is none.</summary>
        public void Post(string board, string key, Value value) => Obey(Command.Post, new Value[] { board, key, value }, null);

        /// <summary>Replaces an agent's main stack, and so also restarts one that has finished or stopped.</summary>
        /// <remarks>The behaviors that it ends run their always blocks at once, and the host is told to cancel their actions.</remarks>
        public void SetBehavior(AgentId agent, string behavior, Host host, params Value[] arguments) => Obey(Command.SetBehavior, Launching(agent, behavior, arguments), host);

        /// <summary>Puts a behavior on top of an agent's main stack, which goes on when that has ended. An empty stack gets nothing.</summary>
        public void PushBehavior(AgentId agent, string behavior, Host host, params Value[] arguments) => Obey(Command.PushBehavior, Launching(agent, behavior, arguments), host);

        /// <summary>Starts a behavior on a stack of its own, unless it has one already.</summary>
        public void StartParallel(AgentId agent, string behavior, Host host, params Value[] arguments) => Obey(Command.StartParallel, Launching(agent, behavior, arguments), host);

        /// <summary>Stops the parallel stack that began with this behavior. <see cref="Halt"/> stops them all.</summary>
        public void StopParallel(AgentId agent, string behavior, Host host) => Obey(Command.StopParallel, new Value[] { agent, behavior }, host);

        /// <summary>Sets how often an agent has a turn, as <see cref="Sandtable.Spawn.Frequency"/> does. Setting it to what it is does nothing.</summary>
        public void SetFrequency(AgentId agent, int frequency)
        {
            link.RequireIdle();
            if (frequency is > 0 and <= 100 && Library.Code.Rules.LongestUpdatePeriod == 0)
            {
                throw new Fault("this library lets no agent be slowed; set \"Most ticks between an agent's turns\" in the project's settings, and export again");
            }
            if (state.ChangeFrequency(Present(agent), Calendar.Checked(frequency)))
            {
                Recorder?.Do(Command.SetFrequency, new Value[] { agent, frequency });
            }
        }

        /// <summary>Sets an agent's place in the order of a tick. Lower numbers run first.</summary>
        public void SetPriority(AgentId agent, int priority) => Obey(Command.SetPriority, new Value[] { agent, priority }, null);

        /// <summary>Gives one agent a turn now, even a frozen one. The clock does not move, and the turn stands for the time since its last.</summary>
        public void TickAgent(AgentId agent, Host host)
        {
            using var opened = link.Open(host);
            if (!IsHeld && Present(agent) is var found)
            {
                Recorder?.DoFor(agent, Command.TickAgent, new Value[] { agent });
                machine.RunOutOfTurn(found);
            }
        }

        internal void Obey(Command command, Value[] given, Host? host)
        {
            link.RequireIdle();
            var code = Library.Code;
            var (a, b, c) = (given.ElementAtOrDefault(0), given.ElementAtOrDefault(1), given.ElementAtOrDefault(2));
            switch (command)
            {
                case Command.SendMessage:
                    QueueMessage(a, new Message(new AgentId(0), b, c));
                    break;
                case Command.Post:
                    state.CreateBoard(a.Text);
                    state.Post(a.Text, b.Text, c);
                    break;
                case Command.SetShared:
                    var slot = code.SharedCalled(a.Text, b.Text).Slot;
                    code.RequireExact(c, slot);
                    var value = code.Convert(c, slot.Type);
                    state.CreateBoard(a.Text);
                    state.Post(a.Text, slot.Name, value);
                    break;
                case Command.SetPriority:
                    (Present(a).Priority, state.IsOrderStale) = (b.AsInt(), true);
                    break;
                case Command.SetFrequency:
                    SetFrequency(Present(a).Id, b.AsInt());
                    return;
                case Command.TickAgent:
                    TickAgent(Present(a).Id, host!);
                    return;
                case Command.Place:
                    ReportPosition(Present(a).Id, b.Parts.X, b.Parts.Y, b.Parts.Z);
                    return;
                default:
                    ChangeStacks(command, given, host!);
                    return;
            }
            Recorder?.Do(command, given);
        }

        private static Value[] Launching(AgentId agent, string behavior, Value[] arguments) => new Value[] { agent, behavior }.Concat(arguments).ToArray();

        private Agent Present(Value agent) => (agent.AsAgent() is { } id ? state.Find(id) : null) ?? throw new Fault($"there is no agent {agent}");

        private void ChangeStacks(Command command, Value[] given, Host host)
        {
            var (code, arguments) = (Library.Code, given.Skip(2).ToArray());
            var (agent, behavior) = (Present(given.ElementAtOrDefault(0)), code.BehaviorNamed(given.ElementAtOrDefault(1).Text));
            for (var nth = 0; nth < Math.Min(behavior.Parameters.Slots.Count, arguments.Length); nth++)
            {
                code.RequireExact(arguments[nth], behavior.Parameters.Slots[nth]);
            }
            var launch = command == Command.StopParallel ? default : new Launch(code, agent.Globals, given[1].Text, arguments);
            using var opened = link.Open(host);
            Recorder?.DoFor(agent.Id, command, given);
            machine.ChangeForTheGame(agent, command, behavior, launch);
        }

        private void QueueMessage(Value to, Message message)
        {
            var members = to.Kind == ValueKind.Agent ? new List<uint> { (uint)to.Number } : state.Groups.TryGetValue(to.Text, out var all) ? all : new List<uint>();
            var (receivers, most) = (members.Select(it => state.Find(new AgentId(it))).OfType<Agent>().ToList(), Library.Code.Rules.QueueLength);
            if (receivers.Find(it => it.Messages.Count >= most) is { } full)
            {
                throw new Fault($"{full.Name} has {most} unread messages already");
            }
            state.Storage.Claim(Storage.SizeOf(message) * (uint)receivers.Count);
            receivers.ForEach(it => it.Messages.Enqueue(message));
        }
    }
}

#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    // Everything that changes during a run.
    internal sealed class State
    {
        private const int MostAgents = 1_000_000, MostNames = 100_000;

        public readonly Code Code;
        public readonly ulong Seed;
        // Sorted by id.
        public readonly List<Agent> Agents = new();
        // The members of each are sorted.
        public readonly Dictionary<string, List<uint>> Groups = new();
        public readonly Dictionary<string, Dictionary<string, Value>> Boards = new();
        public readonly Storage Storage = new();
        public readonly Calendar Calendar;
        public readonly Scope BareScope;
        // The tick that is running, or that ran last.
        public ulong Tick;
        public uint LastAgent;
        public ulong LastAction;
        // How much of the next tick Advance has been given, in billionths.
        public uint PartOfATick;
        // How many agents faults have stopped. It is no part of a snapshot.
        public ulong Stops;
        // The buffer in which its last snapshot was written, for as long as the collector leaves it, and how much of it that took.
        public readonly WeakReference<byte[]?> SnapshotBuffer = new(null);
        public int SnapshotBytes;
        public bool IsOrderStale = true;
        private bool hasDestroyed;

        public State(Code code, ulong seed) => (Code, Seed, Calendar, BareScope) = (code, seed, new Calendar(code.Rules.LongestUpdatePeriod), new Scope(code));

        // Visits every frame of every agent, with the position of its stack.
        public void ForEachFrame(Action<AgentId, int, Frame> visit)
        {
            foreach (var agent in Agents)
            {
                for (var lane = 0; lane < agent.Stacks.Count; lane++)
                {
                    for (var depth = 0; depth < agent.Stacks[lane].Count; depth++)
                    {
                        visit(agent.Id, lane, agent.Stacks[lane][depth]);
                    }
                }
            }
        }

        // Refuses a new name once there are too many, so that a loop cannot fill the memory.
        public static void CheckRoom<T>(Dictionary<string, T> named, string name, string what)
        {
            if (named.Count >= MostNames && !named.ContainsKey(name))
            {
                throw Fault.Fatal($"there may be at most {MostNames} {what}");
            }
        }

        public void CreateBoard(string name)
        {
            CheckRoom(Boards, name, "blackboards");
            if (!Boards.ContainsKey(name))
            {
                Storage.Claim(Storage.SizeOfName(name));
                Boards[name] = new();
            }
        }

        public void Post(string name, string key, in Value value)
        {
            if (Boards.TryGetValue(name, out var board))
            {
                CheckRoom(board, key, "entries on a blackboard");
                Storage.Claim(Storage.SizeOfEntry(key, value), board.TryGetValue(key, out var old) ? Storage.SizeOfEntry(key, old) : 0);
                board[key] = value;
            }
        }

        public Agent? Find(AgentId id)
        {
            // Ids rise by at least one from each agent to the next, which leaves one place to look until agents are removed.
            var place = id.Number - 1L;
            for (int low = (int)Math.Min(Math.Max(place - (LastAgent - Agents.Count), 0), Agents.Count), high = (int)Math.Min(place + 1, Agents.Count); low < high;)
            {
                var middle = (low + high) / 2;
                if (Agents[middle].Id == id)
                {
                    return Agents[middle].IsDestroyed ? null : Agents[middle];
                }
                (low, high) = Agents[middle].Id.Number < id.Number ? (middle + 1, high) : (low, middle);
            }
            return null;
        }

        public bool IsFinished(AgentId id) =>
            Find(id) is { } agent ? agent.Status == AgentStatus.Finished : Code.Rules.RemovedAgentsFinish && id.Number >= 1 && id.Number <= LastAgent;

        // After an error nothing has changed.
        public AgentId Spawn(Spawn spawn)
        {
            if (Agents.Count >= MostAgents || LastAgent >= int.MaxValue)
            {
                throw Fault.Fatal($"a run may have at most {MostAgents} agents");
            }
            var (frequency, globals) = (Calendar.Checked(spawn.Frequency), new Globals(BareScope));
            var given = new List<Slot>();
            foreach (var (name, value) in Drawn(spawn.Individual).Concat(spawn.Globals))
            {
                given.Add(globals.Set(name, value));
            }
            globals.Complete(given.Contains);
            var launch = new Launch(Code, globals, spawn.Behavior, spawn.Arguments.ToArray());
            var agent = new Agent(new AgentId(++LastAgent), spawn.WellFormedName, globals) { Priority = spawn.Priority };
            agent.AddStack().Push(launch.Node, Origin.Placed, 0, null, Tick).Pass(launch.Arguments);
            Agents.Add(agent);
            SetFrequency(agent, frequency);
            IsOrderStale = true;
            return agent.Id;
        }

        public void SetFrequency(Agent agent, int frequency)
        {
            if (agent.Schedule is null && frequency == 0)
            {
                return;
            }
            var isDue = agent.Schedule?.IsDue(Tick) ?? true;
            var schedule = agent.Schedule ??= new Schedule();
            (schedule.Frequency, schedule.Kept, schedule.Gap) = (frequency, isDue ? Tick : default(ulong?), 1);
            Calendar.Book(schedule, Tick);
        }

        // Sets a frequency for the game, and says whether it is a new one. The next turn stands for all the time since the last.
        public bool ChangeFrequency(Agent agent, int frequency)
        {
            if ((agent.Schedule?.Frequency ?? 0) == frequency)
            {
                return false;
            }
            var waited = agent.Schedule is { Next: not null } old ? old.TicksSinceTurn(Tick) : 0;
            SetFrequency(agent, frequency);
            if (agent.Schedule is { Next: not null } booked)
            {
                booked.Gap = (uint)Math.Min((ulong)booked.Gap + waited, uint.MaxValue);
            }
            return true;
        }

        // How many ticks a turn that an agent takes now stands for. Its next turn then stands for the rest.
        public uint BringTurnForward(Agent agent)
        {
            if (agent.Schedule is not { } schedule)
            {
                return 0;
            }
            var gap = schedule.TicksSinceTurn(Tick);
            (schedule.Gap, schedule.Kept) = schedule.Next is null ? (schedule.Gap, Tick) : (schedule.Gap > gap ? schedule.Gap - gap : 1, schedule.Kept);
            return gap;
        }

        // If an agent is due on this tick, books its next turn and gives how many ticks this one stands for.
        public uint? TakeTurn(Schedule schedule)
        {
            uint? turn = schedule.IsDue(Tick) ? schedule.Gap : null;
            if (schedule.Next == Tick)
            {
                Calendar.Book(schedule, Tick);
            }
            return turn;
        }

        // Queues an occurrence for an agent, or for each member of the group that a text names but the sender.
        public void Send(in Value to, Occurrence sent)
        {
            if (to.Kind == ValueKind.Agent)
            {
                Queue(Find(new AgentId((uint)to.Number)), sent);
            }
            else if (to.Kind == ValueKind.Text && Groups.TryGetValue(to.Text, out var members))
            {
                foreach (var member in members)
                {
                    Queue(member == sent.Sender?.Number ? null : Find(new AgentId(member)), sent);
                }
            }
        }

        public void Destroy(Agent agent)
        {
            agent.IsDestroyed = hasDestroyed = true;
            foreach (var group in Groups)
            {
                group.Value.Remove(agent.Id.Number);
            }
        }

        // Takes the destroyed agents out.
        public void Sweep(HostLink host)
        {
            if (!hasDestroyed)
            {
                return;
            }
            foreach (var agent in Agents)
            {
                if (agent.IsDestroyed)
                {
                    agent.ClearStacks(host);
                    if (agent.Schedule is { } schedule)
                    {
                        Calendar.Release(schedule, Tick);
                    }
                    Storage.Release(Storage.SizeOfQueues(agent));
                    host.Tell(EntryKind.Destroyed, agent.Id);
                }
            }
            Agents.RemoveAll(it => it.IsDestroyed);
            (hasDestroyed, IsOrderStale) = (false, true);
        }

        // A full queue loses its oldest, so that an agent is never stopped by what it does not wait for.
        private void Queue(Agent? receiver, Occurrence sent)
        {
            if (receiver?.Status != AgentStatus.Running)
            {
                return;
            }
            var queue = receiver.Events;
            var isFull = queue.Count > 0 && queue.Count >= Code.Rules.QueueLength;
            Storage.Claim(Storage.SizeOf(sent), isFull ? Storage.SizeOf(queue[0].Occurrence) : 0);
            if (isFull)
            {
                queue.RemoveAt(0);
            }
            queue.Add(new Waiting(sent));
        }

        private IEnumerable<(string Name, Value Value)> Drawn((string Population, uint Number)? individual) =>
            individual is not var (name, number)
                ? Enumerable.Empty<(string, Value)>()
                : Array.Find(Code.Populations, it => it.Name == name)?.Draw(Seed, number) ?? throw new Fault($"there is no population `{name}`");
    }
}

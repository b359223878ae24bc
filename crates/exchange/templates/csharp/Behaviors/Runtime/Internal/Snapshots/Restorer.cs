#nullable enable

namespace Sandtable.Internal
{
    using System.Collections.Generic;
    using System.Linq;

    // From a snapshot to a run, in a library that may have been edited since.
    internal sealed class Restorer
    {
        public readonly State State;
        public readonly List<Restart> Restarts = new();
        // The host hears nothing until the whole snapshot has proved sound.
        private readonly List<(EntryKind Kind, AgentId Agent, ActionId Action)> news = new();
        private readonly Code code;

        public Restorer(Code code, string snapshot)
        {
            this.code = code;
            try
            {
                var json = JsonReader.Read(Stored.CheckVersion(snapshot, "version", "snapshot", SnapshotWriter.Version));
                State = new State(code, json["seed"].ULong)
                {
                    Tick = json["tick"].ULong,
                    LastAgent = json["last_agent"].UInt,
                    LastAction = json["last_action"].ULong,
                };
                Damage.Unless(State.Tick < long.MaxValue && State.LastAction < long.MaxValue, "a count is out of range");
                foreach (var (name, members) in json["groups"].Fields)
                {
                    State.Groups[name] = new SortedSet<uint>(members.Each(it => it.UInt)).ToList();
                }
                foreach (var (name, board) in json["boards"].Fields)
                {
                    State.Boards[name] = code.ReadValues(board);
                }
                foreach (var agent in json["agents"].Items)
                {
                    State.Agents.Add(ReadAgent(agent));
                }
            }
            catch (Damage damage)
            {
                throw new Fault($"this snapshot is damaged: {damage.Message}; restore an earlier one");
            }
        }

        public void Tell(Host host)
        {
            using var link = new HostLink().Open(host);
            news.ForEach(it => link.Tell(it.Kind, it.Agent, it.Action));
        }

        private Agent ReadAgent(Json json)
        {
            var agent = new Agent(json["id"].Agent, json.Optional("name")?.Text, new Globals(code))
            {
                Priority = json["priority"].Int,
                Visits = json["visits"].UInt,
                Draws = json["draws"].UInt,
                Status = (AgentStatus)Spelling.Statuses.Read(json["status"].Text),
                Fault = json.Optional("fault") is { } fault ? SavedFrame.ReadFault(fault) : null,
                Schedule = json.Optional("schedule") is { } schedule ? ReadSchedule(schedule) : null,
            };
            var previous = State.Agents.LastOrDefault()?.Id.Number ?? 0;
            Damage.Unless(agent.Id.Number > previous && agent.Id.Number <= State.LastAgent, "its agents are out of order");
            agent.Globals.Variables.Restore(code, code.Globals, code.ReadValues(json["globals"]));
            foreach (var message in json["messages"].Each(it => it.Tuple(3)))
            {
                agent.Messages.Enqueue((message[0].Agent, code.ReadValue(message[1]), code.ReadValue(message[2])));
            }
            Damage.Unless(json["stacks"].Items.Length > 0, "an agent has no stack");
            foreach (var stack in json["stacks"].Items)
            {
                RestoreStack(agent, stack.Each(it => new SavedFrame(code, it)));
            }
            if (agent.Status == AgentStatus.Running && agent.IsIdle)
            {
                (agent.Status, agent.Fault) = (AgentStatus.Stopped, new Fault("the behavior that it was running can no longer start"));
            }
            return agent;
        }

        private Schedule ReadSchedule(Json json)
        {
            var schedule = new Schedule
            {
                Frequency = json["frequency"].Int,
                Next = json.Optional("next")?.ULong,
                Kept = json.Optional("kept")?.ULong,
                Gap = json["gap"].UInt,
            };
            var ahead = schedule.Next is { } next && next > State.Tick ? next - State.Tick : 0;
            Damage.Unless(schedule.Frequency <= Calendar.MostFrequency && ahead <= ushort.MaxValue, "a schedule is out of range");
            if (ahead > 0)
            {
                State.Calendar.Add((int)ahead);
            }
            return schedule;
        }

        private void RestoreStack(Agent agent, SavedFrame[] saved)
        {
            var isSound = saved.Length <= ushort.MaxValue && !saved.Where((it, depth) => !it.IsSound(depth, State.LastAction)).Any();
            Damage.Unless(isSound, "a stack does not hold together");
            var restorer = new StackRestorer(code, agent.AddStack());
            var lost = restorer.PushSurvivors(saved);
            if (lost == saved.Length)
            {
                return;
            }
            news.AddRange(saved.Skip(lost).Reverse().Where(it => it.Action is not null).Select(it => (EntryKind.Cancel, agent.Id, it.Action!.Value.Id)));
            if (restorer.StartAgain(saved[lost], agent.Globals) is { } resumed)
            {
                news.Add((EntryKind.Resume, agent.Id, resumed));
            }
            Restarts.Add(new Restart(agent.Id, saved[lost].Behavior));
        }
    }
}

#nullable enable

namespace Sandtable.Internal
{
    using System.Collections.Generic;
    using System.Linq;

    // From a snapshot to a run, in a library that may have been edited since.
    internal sealed class Restorer
    {
        private const string LostChoice = "holds a value that its enum no longer has, which is now text";

        public readonly State State;
        public readonly List<Loss> Losses = new();
        // The host hears nothing until the whole snapshot has proved sound.
        private readonly List<(EntryKind Kind, AgentId Agent, ActionId Action)> news = new();
        private readonly Code code;
        private readonly Renames renames;
        private readonly SavedTimers timers;
        private readonly SavedOutcomes outcomes;
        private readonly ulong savedTick;

        public Restorer(Code code, string snapshot)
        {
            this.code = code;
            try
            {
                var json = JsonReader.Read(Stored.CheckVersion(snapshot, "version", "snapshot", SnapshotWriter.Version));
                (renames, savedTick) = (new Renames(code, Renamed.ReadAll(json)), json["tick"].ULong);
                var savedRate = (ulong)(json.Optional("ticks_per_second")?.UShort ?? code.Rules.TicksPerSecond);
                State = new State(code, json["seed"].ULong)
                {
                    Tick = TickAtOwnRate(savedRate),
                    LastAgent = json["last_agent"].UInt,
                    LastAction = json["last_action"].ULong,
                    PartOfATick = System.Math.Min(json.Optional("part_of_a_tick")?.UInt ?? 0, 1_000_000_000),
                };
                Damage.Unless(savedTick < long.MaxValue && State.LastAction < long.MaxValue, "a count is out of range");
                (timers, outcomes) = (new SavedTimers(json, savedRate, (ulong)code.Rules.TicksPerSecond), new SavedOutcomes(json));
                foreach (var (name, members) in json["groups"].Fields)
                {
                    State.Groups[renames.Group(name)] = new SortedSet<uint>(members.Each(it => it.UInt)).ToList();
                }
                foreach (var (name, board) in json["boards"].Fields)
                {
                    ReadBoard(name, board);
                }
                foreach (var agent in json["agents"].Items)
                {
                    State.Agents.Add(ReadAgent(agent));
                }
                foreach (var seen in json.ListOrEmpty("seen").Items)
                {
                    RestoreSeen(seen.Tuple(3));
                }
                foreach (var events in json.ListOrEmpty("events").Items)
                {
                    SavedEvents.Restore(events, State, renames, timers.AtRate, Losses);
                }
                timers.RestoreCooldowns(State, renames);
                State.Storage.Restore(State);
            }
            catch (Damage damage)
            {
                throw new Fault($"this snapshot is damaged: {damage.Message}; restore an earlier one");
            }
        }

        public void Tell(HostLink link) => news.ForEach(it => link.Tell(it.Kind, it.Agent, it.Action));

        // The tick at which as much time has passed. It is rounded up, so that Time() never goes back.
        private ulong TickAtOwnRate(ulong savedRate)
        {
            var rate = (ulong)code.Rules.TicksPerSecond;
            Damage.Unless(savedRate > 0 && (savedRate == rate || savedTick / savedRate < 1UL << 46), "its time is out of range");
            return savedTick / savedRate * rate + (savedTick % savedRate * rate + savedRate - 1) / savedRate;
        }

        private void ReadBoard(string name, Json json)
        {
            if (!State.Boards.TryGetValue(renames.Group(name), out var board))
            {
                board = State.Boards[renames.Group(name)] = new();
            }
            foreach (var (key, value) in json.Fields)
            {
                var lostBefore = renames.LostChoices;
                board[key] = code.ReadValue(value, renames);
                if (renames.LostChoices > lostBefore)
                {
                    Losses.Add(new Loss(null, $"the entry `{key}` of the blackboard `{name}` {LostChoice}"));
                }
            }
        }

        private Message ReadMessage(Agent owner, Json json)
        {
            var (parts, lostBefore) = (json.Tuple(3), renames.LostChoices);
            var message = new Message(parts[0].Agent, code.ReadValue(parts[1], renames), code.ReadValue(parts[2], renames));
            if (renames.LostChoices > lostBefore)
            {
                Losses.Add(new Loss(owner.Id, $"a message {LostChoice}"));
            }
            return message;
        }

        // A global with no saved value starts at its first value, which follows the saved ones.
        private void RestoreGlobals(Agent agent, Json json)
        {
            var carried = Carried.From(json, code.Globals, new Namespace(NameKind.Global), renames);
            carried.WriteTo(agent.Globals);
            carried.Lost.ForEach(it => Losses.Add(new Loss(agent.Id, $"the global {it}")));
            try
            {
                agent.Globals.Complete(new List<Slot>(carried.Values.Keys));
            }
            catch (Fault fault)
            {
                Losses.Add(new Loss(agent.Id, fault.Message));
            }
        }

        private void RestoreSeen(Json[] seen)
        {
            if (State.Find(seen[0].Agent) is { } agent && seen[1].Index < agent.Stacks.Count)
            {
                var stack = agent.Stacks[seen[1].Index];
                (stack.Seen, stack.Dropped) = seen[2].OrNull is { } message ? (Seen.Dropped, ReadMessage(agent, message)) : (Seen.Oldest, default);
            }
        }

        private Agent ReadAgent(Json json)
        {
            var agent = new Agent(json["id"].Agent, json.Optional("name")?.Text, new Globals(State.BareScope))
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
            RestoreGlobals(agent, json["globals"]);
            foreach (var message in json["messages"].Items)
            {
                agent.Messages.Enqueue(ReadMessage(agent, message));
            }
            Damage.Unless(json["stacks"].Items.Length > 0, "an agent has no stack");
            foreach (var stack in json["stacks"].Items)
            {
                var survivors = RestoreStack(agent, stack.Each(it => new SavedFrame(code, it)));
                timers.RestoreStack(agent, survivors, State.Tick);
                outcomes.RestoreStack(agent, survivors);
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
            var ahead = schedule.Next is { } next && next > savedTick ? next - savedTick : 0;
            Damage.Unless(schedule.Frequency <= Calendar.MostFrequency && ahead <= ushort.MaxValue, "a schedule is out of range");
            if (ahead > 0)
            {
                State.Calendar.Add((int)ahead);
            }
            if (State.Tick != savedTick)
            {
                // Another rate has moved the tick. A turn that was kept is over by the end of its own.
                var moved = schedule.Next + State.Tick;
                (schedule.Next, schedule.Kept) = (moved < savedTick ? 0 : moved - savedTick, null);
            }
            return schedule;
        }

        // Says how many frames go on exactly where they were.
        private int RestoreStack(Agent agent, SavedFrame[] saved)
        {
            var isSound = saved.Length <= ushort.MaxValue && !saved.Where((it, depth) => !it.IsSound(depth, State.LastAction)).Any();
            Damage.Unless(isSound, "a stack does not hold together");
            var restorer = new StackRestorer(renames, agent.AddStack(), State.Tick);
            var lost = restorer.PushSurvivors(saved);
            if (lost == saved.Length)
            {
                return lost;
            }
            news.AddRange(saved.Skip(lost).Reverse().Where(it => it.HasHostsAction).Select(it => (EntryKind.Cancel, agent.Id, it.Action!.Value.Id)));
            if (restorer.StartAgain(saved[lost], agent.Globals) is { } resumed)
            {
                news.Add((EntryKind.Resume, agent.Id, resumed));
            }
            var behavior = renames.Behavior(saved[lost].Behavior);
            Losses.Add(new Loss(agent.Id, $"`{behavior}` cannot go on where it was, as {restorer.CauseOfLosing(saved[lost])}", behavior));
            return lost;
        }
    }
}

#nullable enable

namespace Sandtable.Internal
{
    using System;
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
        private readonly StackRestorer stacks;
        private readonly Carried globals;
        private readonly Predicate<Slot> isCarried;
        // Those of the stack that is being restored come first.
        private readonly List<SavedFrame> saved = new();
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
                    PartOfATick = Math.Min(json.Optional("part_of_a_tick")?.UInt ?? 0, 1_000_000_000),
                };
                Damage.Unless(savedTick < long.MaxValue && State.LastAction < long.MaxValue, "a count is out of range");
                (timers, outcomes) = (new SavedTimers(json, savedRate, (ulong)code.Rules.TicksPerSecond), new SavedOutcomes(json));
                (stacks, globals) = (new StackRestorer(renames, State.Tick), new Carried(renames));
                isCarried = globals.Has;
                foreach (var (name, members) in json["groups"].Fields)
                {
                    State.Groups[renames.Group(name)] = new SortedSet<uint>(members.Each(it => it.UInt)).ToList();
                }
                foreach (var (name, board) in json["boards"].Fields)
                {
                    ReadBoard(name, board);
                }
                foreach (var agent in json["agents"].Walk)
                {
                    State.Agents.Add(ReadAgent(agent));
                }
                foreach (var seen in json.ListOrEmpty("seen").Walk)
                {
                    RestoreSeen(seen.Tuple(3));
                }
                var savedEvents = new SavedEvents(State, renames, timers, Losses);
                foreach (var events in json.ListOrEmpty("events").Walk)
                {
                    savedEvents.Restore(events);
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
            globals.Read(json, code.Globals, new Namespace(NameKind.Global));
            globals.WriteTo(agent.Globals);
            foreach (var clause in globals.Lost)
            {
                Losses.Add(new Loss(agent.Id, $"the global {clause}"));
            }
            try
            {
                agent.Globals.Complete(isCarried);
            }
            catch (Fault fault)
            {
                Losses.Add(new Loss(agent.Id, fault.Message));
            }
        }

        private void RestoreSeen(Json seen)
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
            var previous = State.Agents.Count > 0 ? State.Agents[State.Agents.Count - 1].Id.Number : 0;
            Damage.Unless(agent.Id.Number > previous && agent.Id.Number <= State.LastAgent, "its agents are out of order");
            RestoreGlobals(agent, json["globals"]);
            foreach (var message in json["messages"].Walk)
            {
                agent.Messages.Enqueue(ReadMessage(agent, message));
            }
            Damage.Unless(json["stacks"].Length > 0, "an agent has no stack");
            foreach (var stack in json["stacks"].Walk)
            {
                var survivors = RestoreStack(agent, ReadFrames(stack));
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

        // Says how many there are.
        private int ReadFrames(Json stack)
        {
            var (count, isSound) = (0, true);
            foreach (var frame in stack.Walk)
            {
                if (count == saved.Count)
                {
                    saved.Add(new SavedFrame());
                }
                saved[count].Read(code, frame);
                isSound &= saved[count].IsSound(count++, State.LastAction);
            }
            Damage.Unless(isSound && count <= ushort.MaxValue, "a stack does not hold together");
            return count;
        }

        // Says how many frames go on exactly where they were.
        private int RestoreStack(Agent agent, int count)
        {
            var lost = stacks.PushSurvivors(agent.AddStack(), saved, count);
            if (lost == count)
            {
                return lost;
            }
            for (var depth = count - 1; depth >= lost; depth--)
            {
                if (saved[depth].HasHostsAction)
                {
                    news.Add((EntryKind.Cancel, agent.Id, saved[depth].Action!.Value.Id));
                }
            }
            if (stacks.StartAgain(saved[lost], agent.Globals) is { } resumed)
            {
                news.Add((EntryKind.Resume, agent.Id, resumed));
            }
            var behavior = renames.Behavior(saved[lost].Behavior);
            Losses.Add(new Loss(agent.Id, $"`{behavior}` cannot go on where it was, as {stacks.CauseOfLosing(saved[lost])}", behavior));
            return lost;
        }
    }
}

#nullable enable

namespace Sandtable.Internal
{
    using System;

    // From a run to its snapshot, which names everything as the author does so that it outlives an edit.
    internal sealed class SnapshotWriter
    {
        public const uint Version = 2;

        private readonly Code code;
        private readonly JsonWriter json;

        private SnapshotWriter(State state) =>
            (code, json) = (state.Code, new JsonWriter(state.SnapshotBuffer.TryGetTarget(out var last) ? last : new byte[state.SnapshotBytes + state.SnapshotBytes / 8]));

        public static string Write(State state)
        {
            var writer = new SnapshotWriter(state);
            var json = writer.WriteHashedFields(state, Version)
                .Key("ticks_per_second").Int(state.Code.Rules.TicksPerSecond)
                .Key("renamed").Array(state.Code.Renamed, it => it.Write(writer.json))
                .Key("seen").Open('[');
            foreach (var agent in state.Agents)
            {
                writer.WriteSeen(agent);
            }
            return End(WriteLists(json.Close(), state, true).Key("part_of_a_tick").Whole(state.PartOfATick), state);
        }

        // What the hash of a run's state covers. It is the same in every version, so that stored hashes stay true.
        public static string WriteHashed(State state) => End(WriteLists(new SnapshotWriter(state).WriteHashedFields(state, 1), state, false), state);

        public static JsonWriter WriteWhen(JsonWriter json, Variant variant)
        {
            json.Key("when").Open('[');
            foreach (var (category, descriptor) in variant.NamedWhen)
            {
                json.Open('[').Text(category).Text(descriptor).Close();
            }
            return json.Close();
        }

        private static string End(JsonWriter json, State state)
        {
            state.SnapshotBuffer.SetTarget(json.Close().Written.Array);
            state.SnapshotBytes = json.Written.Count;
            return json.ToString();
        }

        private static JsonWriter WriteLists(JsonWriter json, State state, bool keepsEmptyLists)
        {
            SavedTimers.Write(json, state, keepsEmptyLists);
            SavedOutcomes.Write(json, state, keepsEmptyLists);
            return SavedEvents.Write(json, state, keepsEmptyLists);
        }

        private JsonWriter WriteHashedFields(State state, uint version) => json.Open('{')
            .Key("version").Whole(version)
            .Key("seed").Whole(state.Seed)
            .Key("tick").Whole(state.Tick)
            .Key("last_agent").Whole(state.LastAgent)
            .Key("last_action").Whole(state.LastAction)
            .Key("agents").Array(state.Agents, WriteAgent)
            .Key("groups").Map(state.Groups, members => json.Array(members, it => json.Whole(it)))
            .Key("boards").Map(state.Boards, entries => json.Map(entries, it => json.Saved(code, it)));

        private void WriteSeen(Agent agent)
        {
            for (var lane = 0; lane < agent.Stacks.Count; lane++)
            {
                if (agent.Stacks[lane] is { Count: > 0, Seen: not Seen.Nothing } stack)
                {
                    json.Open('[').Whole(agent.Id.Number).Int(lane);
                    (stack.Seen == Seen.Dropped ? WriteMessage(stack.Dropped) : json.Null()).Close();
                }
            }
        }

        private JsonWriter WriteMessage(in Message message) =>
            json.Open('[').Whole(message.Sender.Number).Saved(code, message.Type).Saved(code, message.Data).Close();

        private void WriteAgent(Agent agent)
        {
            json.Open('{')
                .Key("id").Whole(agent.Id.Number)
                .Key("name").Text(agent.GivenName)
                .Key("priority").Int(agent.Priority)
                .Key("visits").Whole(agent.Visits)
                .Key("draws").Whole(agent.Draws)
                .Key("status").Text(Spelling.Statuses[(int)agent.Status]);
            WriteFault("fault", agent.Fault).Key("schedule");
            _ = agent.Schedule is not { } schedule ? json.Null() : json.Open('{')
                .Key("frequency").Int(schedule.Frequency)
                .Key("next").Whole(schedule.Next)
                .Key("kept").Whole(schedule.Kept)
                .Key("gap").Whole(schedule.Gap)
                .Close();
            WriteVariables("globals", code.Globals.ByName, agent.Globals);
            json.Key("messages").Open('[');
            foreach (var message in agent.Messages)
            {
                WriteMessage(message);
            }
            json.Close().Key("stacks").Open('[');
            foreach (var stack in agent.Stacks)
            {
                json.Open('[');
                for (var depth = 0; depth < stack.Count; depth++)
                {
                    WriteFrame(stack[depth]);
                }
                json.Close();
            }
            json.Close().Close();
        }

        private void WriteFrame(Frame frame)
        {
            var variant = frame.Node.Variant;
            WriteWhen(json.Open('{').Key("behavior").Text(variant.Behavior.Name), variant)
                .Key("node").Text(frame.Node.Id)
                .Key("step").Int(frame.NextStep)
                .Key("visit").Whole(frame.Visit)
                .Key("phase").Text(Spelling.Phases[(int)frame.Phase])
                .Key("origin").Text(Spelling.Origins[(int)frame.Origin])
                .Key("done").Bool(frame.IsDone)
                .Key("failed").Bool(frame.HasFailed)
                .Key("always_entered").Bool(frame.HasEnteredAlways);
            WriteVariables("variables", frame.Origin == Origin.Aside ? Array.Empty<Slot>() : variant.Layout.ByName, frame);
            json.Key("action");
            _ = frame.Action is not { } action ? json.Null() : json.Open('{')
                .Key("id").Whole(frame.ActionId.Number)
                .Key("name").Text(action.IsTheHosts ? action.Name : SavedFrame.BuiltInWait)
                .Key("is_suspended").Bool(frame.IsActionSuspended)
                .Close();
            json.Key("interruption");
            _ = frame.Interruption is { } interruption ? json.Open('[').Int(interruption.Owner.Depth).Text(interruption.Node.Id).Close() : json.Null();
            json.Key("caught");
            if (frame.Caught is { } caught)
            {
                json.Open('{').Key("node").Text(caught.Node.Id).Key("step").Int(caught.NextStep).Key("done").Bool(caught.IsDone);
                WriteFault("fault", caught.Fault).Close();
            }
            else
            {
                json.Null();
            }
            WriteFault("pending", frame.Pending).Close();
        }

        private JsonWriter WriteFault(string key, Fault? fault)
        {
            if (fault is null)
            {
                return json.Key(key).Null();
            }
            json.Key(key).Open('{').Key("message").Text(fault.Message).Key("location");
            _ = fault.Location is not { } location ? json.Null() : json.Open('{')
                .Key("behavior").Text(location.Behavior)
                .Key("variant").Whole(location.Variant)
                .Key("id").Text(location.Id)
                .Close();
            return json.Key("is_fatal").Bool(fault.IsFatal).Close();
        }

        private void WriteVariables(string key, Slot[] slots, Variables variables)
        {
            json.Key(key).Open('{');
            foreach (var slot in slots)
            {
                json.Key(slot.Name).Saved(code, variables.Read(slot));
            }
            json.Close();
        }
    }
}

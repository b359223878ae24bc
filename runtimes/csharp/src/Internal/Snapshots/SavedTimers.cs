#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;

    // Frames' timers and agents' cooldowns in a snapshot.
    internal sealed class SavedTimers
    {
        private readonly Dictionary<FramePlace, (ulong OnNode, (uint, ulong)[] Marks, ulong Waited, ulong WaitTicks)> byFrame = new();
        private readonly Json snapshot;
        private readonly ulong savedRate, rate;

        public SavedTimers(Json snapshot, ulong savedRate, ulong rate)
        {
            (this.snapshot, this.savedRate, this.rate) = (snapshot, savedRate, rate);
            Func<Json, Json, (uint, ulong)> readMark = (key, since) => (key.UInt, AtRate(since));
            foreach (var saved in snapshot.ListOrEmpty("timers").Walk)
            {
                var wait = saved.Optional("wait")?.Tuple(2);
                var marks = saved["marks"].Pairs(readMark);
                byFrame[new FramePlace(saved)] =
                    (AtRate(saved["on_node"]), marks, wait is null ? 0 : AtRate(wait.Value[0]), wait is null ? 0 : AtRate(wait.Value[1]));
            }
        }

        // The hash of a state leaves out a list that is empty.
        public static JsonWriter Write(JsonWriter json, State state, bool keepsEmptyLists) => json
            .List("timers", keepsEmptyLists, () => state.ForEachFrame((agent, lane, frame) => WriteTimers(json, agent, lane, frame, state.Tick)))
            .List("cooldowns", keepsEmptyLists, () => WriteCooldowns(json, state));

        // For the agent's last stack, whose first frames have gone on where they were. The timers of the others start anew.
        public void RestoreStack(Agent agent, int survivors, ulong now)
        {
            var lane = agent.Stacks.Count - 1;
            for (var depth = 0; depth < survivors; depth++)
            {
                var frame = agent.Stacks[lane][depth];
                if (byFrame.TryGetValue(new FramePlace(agent.Id, lane, depth), out var saved))
                {
                    var timers = frame.Timers;
                    (timers.OnNode, timers.Waited, timers.WaitTicks) = (new Stopwatch(saved.OnNode, now), new Stopwatch(saved.Waited, now), saved.WaitTicks);
                    timers.Marks.AddRange(saved.Marks);
                }
                else if (frame.IsWaiting)
                {
                    frame.Timers.Waited = new Stopwatch(0, now);
                }
            }
            agent.Stacks[lane].SettleTimers(now);
        }

        // Those of an agent or a variant that is gone are left out.
        public void RestoreCooldowns(State state, Renames renames)
        {
            foreach (var saved in snapshot.ListOrEmpty("cooldowns").Walk)
            {
                var (agent, name, key, tick) = (state.Find(saved["agent"].Agent), saved["behavior"].Text, saved["key"].UInt, AtRate(saved["tick"]));
                var when = saved["when"].Pairs((category, descriptor) => (category.Text, descriptor.Text));
                if (agent is not null && state.Code.BehaviorsByName.TryGetValue(renames.Behavior(name), out var behavior) && renames.VariantOf(behavior, when) is { } variant)
                {
                    (agent.Cooldowns ??= new())[(variant, key)] = tick;
                }
            }
        }

        // As long a time at the library's rate, rounded up.
        public ulong AtRate(Json ticks) => (Math.Min(ticks.ULong, Timers.MostTicks) * rate + savedRate - 1) / savedRate;

        private static void WriteTimers(JsonWriter json, AgentId agent, int lane, Frame frame, ulong now)
        {
            if (!frame.Node.IsTimed && !frame.IsWaiting)
            {
                return;
            }
            var (timers, isTimed) = (frame.Timers, frame.Node.IsTimed);
            json.Open('{')
                .Key("agent").Whole(agent.Number)
                .Key("stack").Int(lane)
                .Key("frame").Int(frame.Depth)
                .Key("on_node").Whole(isTimed ? timers.OnNode.Read(now) : 0)
                .Key("marks").Open('[');
            for (var nth = 0; isTimed && nth < timers.Marks.Count; nth++)
            {
                json.Open('[').Whole(timers.Marks[nth].Key).Whole(timers.Marks[nth].Since).Close();
            }
            json.Close().Key("wait");
            (frame.IsWaiting ? json.Open('[').Whole(timers.Waited.Read(now)).Whole(timers.WaitTicks).Close() : json.Null()).Close();
        }

        private static void WriteCooldowns(JsonWriter json, State state)
        {
            var keys = new List<(Variant Variant, uint Key)>();
            foreach (var agent in state.Agents)
            {
                if (agent.Cooldowns is null)
                {
                    continue;
                }
                keys.Clear();
                keys.AddRange(agent.Cooldowns.Keys);
                // A library's behaviors are in the order of their names.
                keys.Sort(static (a, b) => a.Variant.Behavior != b.Variant.Behavior ? Unicode.Compare(a.Variant.Behavior.Name, b.Variant.Behavior.Name)
                    : a.Variant.Position != b.Variant.Position ? a.Variant.Position.CompareTo(b.Variant.Position)
                    : a.Key.CompareTo(b.Key));
                foreach (var key in keys)
                {
                    json.Open('{').Key("agent").Whole(agent.Id.Number).Key("behavior").Text(key.Variant.Behavior.Name);
                    SnapshotWriter.WriteWhen(json, key.Variant).Key("key").Whole(key.Key).Key("tick").Whole(agent.Cooldowns[key]).Close();
                }
            }
        }
    }
}

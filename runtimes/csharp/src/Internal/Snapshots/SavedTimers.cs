#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    // Frames' timers and agents' cooldowns in a snapshot.
    internal sealed class SavedTimers
    {
        private readonly Dictionary<(uint Agent, ulong Stack, ulong Frame), (ulong OnNode, (uint, ulong)[] Marks, ulong Waited, ulong WaitTicks)> byFrame = new();
        private readonly Json snapshot;
        private readonly ulong savedRate, rate;

        public SavedTimers(Json snapshot, ulong savedRate, ulong rate)
        {
            (this.snapshot, this.savedRate, this.rate) = (snapshot, savedRate, rate);
            foreach (var saved in snapshot.ListOrEmpty("timers").Items)
            {
                var wait = saved.Optional("wait")?.Tuple(2);
                var marks = saved["marks"].Pairs((key, since) => (key.UInt, AtRate(since)));
                byFrame[(saved["agent"].UInt, saved["stack"].ULong, saved["frame"].ULong)] =
                    (AtRate(saved["on_node"]), marks, wait is null ? 0 : AtRate(wait[0]), wait is null ? 0 : AtRate(wait[1]));
            }
        }

        // The hash of a state leaves out a list that is empty.
        public static JsonWriter Write(JsonWriter json, State state, bool keepsEmptyLists)
        {
            var timed = state.Frames.Where(it => it.Frame.Node.IsTimed || it.Frame.IsWaiting).ToArray();
            if (keepsEmptyLists || timed.Length > 0)
            {
                json.Key("timers").Array(timed, it => WriteTimers(json, it.Agent, it.Lane, it.Frame, state.Tick));
            }
            var cooldowns = state.Agents.Where(agent => agent.Cooldowns is not null).SelectMany(agent => agent.Cooldowns!
                .OrderBy(it => Array.IndexOf(state.Code.Behaviors, it.Key.Variant.Behavior)).ThenBy(it => (long)it.Key.Variant.Position).ThenBy(it => (long)it.Key.Key)
                .Select(it => (agent.Id, it.Key.Variant, it.Key.Key, Tick: it.Value))).ToArray();
            if (keepsEmptyLists || cooldowns.Length > 0)
            {
                json.Key("cooldowns").Array(cooldowns, it => json.Open('{')
                    .Key("agent").Whole(it.Id.Number)
                    .Key("behavior").Text(it.Variant.Behavior.Name)
                    .Key("when").Array(it.Variant.NamedWhen, choice => json.Open('[').Text(choice.Category).Text(choice.Descriptor).Close())
                    .Key("key").Whole(it.Key)
                    .Key("tick").Whole(it.Tick)
                    .Close());
            }
            return json;
        }

        // For the agent's last stack, whose first frames have gone on where they were. The timers of the others start anew.
        public void RestoreStack(Agent agent, int survivors, ulong now)
        {
            var lane = agent.Stacks.Count - 1;
            foreach (var frame in agent.Stacks[lane].Frames.Take(survivors))
            {
                if (byFrame.TryGetValue((agent.Id.Number, (ulong)lane, (ulong)frame.Depth), out var saved))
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
            foreach (var saved in snapshot.ListOrEmpty("cooldowns").Items)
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
            var (timers, isTimed) = (frame.Timers, frame.Node.IsTimed);
            json.Open('{')
                .Key("agent").Whole(agent.Number)
                .Key("stack").Int(lane)
                .Key("frame").Int(frame.Depth)
                .Key("on_node").Whole(isTimed ? timers.OnNode.Read(now) : 0)
                .Key("marks").Array(timers.Marks.Where(_ => isTimed), it => json.Open('[').Whole(it.Key).Whole(it.Since).Close())
                .Key("wait");
            (frame.IsWaiting ? json.Open('[').Whole(timers.Waited.Read(now)).Whole(timers.WaitTicks).Close() : json.Null()).Close();
        }
    }
}

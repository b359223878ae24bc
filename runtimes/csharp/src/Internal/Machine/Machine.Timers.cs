#nullable enable

namespace Sandtable.Internal
{
    using System;

    // After, For, Becomes, Cooldown and Wait in a running frame.
    internal sealed partial class Machine
    {
        private static Fault Untimed(Core function) => new($"`{Spelling.CoreFunctions[(int)function]}` can only be used in a condition");

        // After(seconds), For(seconds, test, key) or Becomes(test, key).
        private bool TimeNode(Core function, double a, double b, double c)
        {
            if (!Frame.Node.IsTimed)
            {
                throw Untimed(function);
            }
            var (timers, now) = (Frame.Timers, state.Tick);
            var key = Floats.ToUInt(function == Core.For ? c : b);
            switch (function)
            {
                case Core.For:
                    timers.SetMark(key, b != 0, now);
                    return timers.TicksMarked(key, now) >= TicksIn(a);
                case Core.Becomes:
                    var didNotHold = timers.TicksMarked(key, now) is not null;
                    timers.SetMark(key, a == 0, now);
                    return a != 0 && didNotHold;
                default:
                    return timers.OnNode.Read(now) >= TicksIn(a);
            }
        }

        private bool HasCooled(double seconds, double key) =>
            agent.Cooldowns is null
            || !agent.Cooldowns.TryGetValue((Frame.Node.Variant, Floats.ToUInt(key)), out var taken)
            || Math.Max(state.Tick, taken) - taken >= TicksIn(seconds);

        // Notes that a path has been taken through a condition, whether or not its Cooldown was asked.
        private void StartCooldown(Condition passed)
        {
            if (passed.CooldownKey is { } key)
            {
                (agent.Cooldowns ??= new())[(passed.Variant, key)] = state.Tick;
            }
        }

        private void StartWaiting(double seconds) => (Frame.Timers.WaitTicks, Frame.Timers.Waited) = (TicksIn(seconds), new Stopwatch(0, state.Tick));

        private Progress PollWait(Timers timers) => timers.Waited.Read(state.Tick) < timers.WaitTicks ? Progress.Running : Progress.Done;

        private ulong TicksIn(double seconds) => Timers.TicksIn(seconds, Code.Rules.TicksPerSecond);
    }
}

#nullable enable

namespace Sandtable.Internal
{
    using System;

    // After, For, Becomes, Cooldown and Wait in a running frame.
    internal sealed partial class Machine
    {
        // After(seconds), For(seconds, test, key) or Becomes(test, key).
        private bool TimeNode(Core function, in Value a, in Value b, in Value c)
        {
            if (!frame.Node.IsTimed)
            {
                throw new Fault($"`{Spelling.CoreFunctions[(int)function]}` can only be used in a condition");
            }
            var (timers, now) = (frame.Timers, state.Tick);
            var key = Floats.ToUInt(function == Core.For ? c.Number : b.Number);
            switch (function)
            {
                case Core.For:
                    timers.SetMark(key, b.IsTruthy, now);
                    return timers.TicksMarked(key, now) >= TicksIn(a);
                case Core.Becomes:
                    var didNotHold = timers.TicksMarked(key, now) is not null;
                    timers.SetMark(key, !a.IsTruthy, now);
                    return a.IsTruthy && didNotHold;
                default:
                    return timers.OnNode.Read(now) >= TicksIn(a);
            }
        }

        private bool HasCooled(in Value seconds, in Value key) =>
            agent.Cooldowns is null
            || !agent.Cooldowns.TryGetValue((frame.Node.Variant, Floats.ToUInt(key.Number)), out var taken)
            || Math.Max(state.Tick, taken) - taken >= TicksIn(seconds);

        // Notes that a path has been taken through an element, whether or not its Cooldown was asked.
        private void StartCooldown(Element passed)
        {
            if (passed is Condition { CooldownKey: { } key })
            {
                (agent.Cooldowns ??= new())[(passed.Variant, key)] = state.Tick;
            }
        }

        private void StartWaiting(in Value seconds) => (frame.Timers.WaitTicks, frame.Timers.Waited) = (TicksIn(seconds), new Stopwatch(0, state.Tick));

        private Progress PollWait(Timers timers) => timers.Waited.Read(state.Tick) < timers.WaitTicks ? Progress.Running : Progress.Done;

        private ulong TicksIn(in Value seconds) => Timers.TicksIn(seconds.Number, code.Rules.TicksPerSecond);
    }
}

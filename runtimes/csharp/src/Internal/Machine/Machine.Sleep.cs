#nullable enable

namespace Sandtable.Internal
{
    using System;

    // A stack that waits only for Wait, After, a message or an event has no turns until one of those is due.
    internal sealed partial class Machine
    {
        // A turn would also forget the events that some node has looked at.
        private bool IsAsleep(Agent owner, FrameStack its) => state.Tick < its.SleepsUntil && owner.Messages.Count == 0 && owner.Events.Count == 0 && !hasListened;

        // Is called after the running stack's turn. Waking too soon does no harm.
        private void PlanSleep()
        {
            if (stack.Top is { HasWork: false, Action: not { IsTheHosts: true } } top && top.Node.Quiet.Ticks(top.IsDone) > 0)
            {
                stack.SleepsUntil = state.Tick + QuietTicks(top);
            }
        }

        private ulong QuietTicks(Frame top)
        {
            ulong Left(ulong ticks, Stopwatch watch) => ticks - Math.Min(ticks, watch.Read(state.Tick));

            var (quiet, tests) = (top.IsWaiting ? Left(top.Timers.WaitTicks, top.Timers.Waited) : Timers.MostTicks, 0L);
            for (var depth = stack.Floor; depth < stack.Count && quiet > 0; depth++)
            {
                if (stack[depth] is { IsScanned: true, Node: var node } scanned)
                {
                    var ticks = node.Quiet.Ticks(scanned.IsDone);
                    (quiet, tests) = (Math.Min(quiet, node.IsTimed ? Left(ticks, scanned.Timers.OnNode) : ticks), tests + node.Exits.Length);
                }
            }
            // The turns that are left out must not be able to spend a budget.
            return tests < passBudget ? quiet : 0;
        }
    }
}

#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    internal sealed class FrameStack
    {
        // Those from Count on are spare, so that a steady tick does not allocate.
        private Frame[] frames = new Frame[4];
        // Only a frame that comes or goes suspends another, or lets it go on.
        private bool areTimersStale;

        // The last occurrence of each event that a path on it has taken.
        public readonly List<Occurrence> Taken = new();
        // Before this tick, only a message or an event can make it do anything. It is no part of a snapshot.
        public ulong SleepsUntil;
        public Seen Seen;
        // The message that it has seen, once that is Dropped.
        public Message Dropped;

        public int Count { get; private set; }

        public Frame? Top { get; private set; }

        public IEnumerable<Frame> Frames => frames.Take(Count);

        // What decides how far this tick runs.
        public Mode Mode => Top is not { } top ? Mode.MultiTick : top.Phase == Phase.InProgress ? Mode.OneTick : top.Mode;

        // The lowest frame whose connectors are tested.
        public int Floor => Top is { Phase: not Phase.InProgress } top ? top.Floor : Count;

        public Frame this[int depth] => frames[depth];

        // The frame that a frame returns to.
        public Frame? ParentOf(Frame frame) => frame.Interruption?.Owner ?? (frame.Depth > 0 ? frames[frame.Depth - 1] : null);

        public Frame Push(Node node, Origin origin, uint visit, Interruption? interruption, ulong now)
        {
            if (frames.Length == Count)
            {
                Array.Resize(ref frames, 2 * Count);
            }
            var (frame, behavior) = (frames[Count] ??= new Frame(Count), node.Variant.Behavior);
            frame.MoveTo(node, visit, now);
            frame.Floor = behavior.IsInterruptible || origin == Origin.Aside ? Floor : Count;
            frame.Mode = Mode > behavior.Mode ? Mode : behavior.Mode;
            frame.TakeVariables(origin == Origin.Aside ? interruption!.Value.Owner : null);
            frame.IsDone = frame.HasFailed = frame.HasEnteredAlways = frame.IsSuspended = false;
            (frame.Origin, frame.Interruption, frame.Action, frame.Caught, frame.Pending) = (origin, interruption, null, null, null);
            frame.LastOutcome = frame.Ending = null;
            for (var depth = interruption?.Owner.Depth ?? Count; depth < Count; depth++)
            {
                frames[depth].IsSuspended = true;
            }
            (Count, Top, areTimersStale) = (Count + 1, frame, true);
            return frame;
        }

        public void Pop()
        {
            var popped = frames[--Count];
            (Top, areTimersStale) = (Count > 0 ? frames[Count - 1] : null, true);
            if (popped.Interruption is not { } ended)
            {
                return;
            }
            // Frames that an earlier interrupt suspended stay so.
            for (int depth = Count - 1, lowestOwner = Count; depth >= ended.Owner.Depth; depth--)
            {
                frames[depth].IsSuspended = depth >= lowestOwner;
                lowestOwner = Math.Min(frames[depth].Interruption?.Owner.Depth ?? lowestOwner, lowestOwner);
            }
        }

        public Occurrence? LastTaken(int index)
        {
            foreach (var occurrence in Taken)
            {
                if (occurrence.Event.Index == index)
                {
                    return occurrence;
                }
            }
            return null;
        }

        public void Take(Occurrence occurrence)
        {
            if (LastTaken(occurrence.Event.Index) is { } earlier)
            {
                Taken.Remove(earlier);
            }
            Taken.Add(occurrence);
        }

        public void SettleTimers(ulong now)
        {
            for (var depth = 0; areTimersStale && depth < Count; depth++)
            {
                frames[depth].SettleTimers(now);
            }
            areTimersStale = false;
        }

        // Takes frames off until so many are left, cancelling their actions and running nothing.
        public void Drop(int keep, AgentId agent, HostLink host)
        {
            while (Count > keep)
            {
                Top!.CancelAction(agent, host);
                Pop();
            }
        }
    }
}

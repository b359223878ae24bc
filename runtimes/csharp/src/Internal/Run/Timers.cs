#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;

    // Counts the run's ticks, and not an agent's turns.
    internal readonly struct Stopwatch
    {
        private readonly ulong counted;
        private readonly ulong? runningSince;

        public Stopwatch(ulong counted, ulong? runningSince) => (this.counted, this.runningSince) = (counted, runningSince);

        public ulong Read(ulong now) => counted + (now - runningSince ?? 0);

        public Stopwatch Running(bool isRunning, ulong now) => new(Read(now), isRunning ? now : default(ulong?));
    }

    // One frame's timers. They are never cleared, but started anew where they come to matter.
    internal sealed class Timers
    {
        // More ticks than any run lasts, and few enough to be scaled to another rate.
        public const ulong MostTicks = 1UL << 46;

        // Each For that last held and each Becomes that last did not, by key, with the reading of OnNode when that began.
        public readonly List<(uint Key, ulong Since)> Marks = new();
        // How long the frame has been on its node, if that is a timed one.
        public Stopwatch OnNode;
        // How long its Wait has lasted and is to last, if that is its action.
        public Stopwatch Waited;
        public ulong WaitTicks;

        // The fewest ticks that last so long. Without the allowance, rounding would make 0.14 s at 50 a second take 8.
        public static ulong TicksIn(double seconds, int ticksPerSecond) => Math.Min(Floats.ToULong(Math.Ceiling(seconds * ticksPerSecond - 1e-6)), MostTicks);

        public ulong? TicksMarked(uint key, ulong now)
        {
            foreach (var (other, since) in Marks)
            {
                if (other == key)
                {
                    return Math.Max(OnNode.Read(now), since) - since;
                }
            }
            return null;
        }

        // One that is set already keeps its time.
        public void SetMark(uint key, bool isSet, ulong now)
        {
            if (isSet && TicksMarked(key, now) is null)
            {
                Marks.Add((key, OnNode.Read(now)));
            }
            for (var nth = Marks.Count - 1; !isSet && nth >= 0; nth--)
            {
                if (Marks[nth].Key == key)
                {
                    Marks.RemoveAt(nth);
                }
            }
        }
    }
}

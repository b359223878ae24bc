#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;

    internal sealed class Schedule
    {
        // Negative for frozen, 0 for every tick, and 100 for the longest period.
        public int Frequency;
        // Null while it is frozen.
        public ulong? Next;
        // A tick on which it was due when its schedule changed. It keeps that turn.
        public ulong? Kept;
        // How many ticks its next turn stands for.
        public uint Gap;

        public uint TicksSinceTurn(ulong tick)
        {
            var last = Next is { } next ? next - System.Math.Min(next, Gap) : Kept ?? tick;
            return (uint)System.Math.Min(tick - System.Math.Min(tick, last), uint.MaxValue);
        }

        public bool IsDue(ulong tick) => Next == tick || Kept == tick;
    }

    // Spreads agents that need not run on every tick over the ticks to come.
    internal sealed class Calendar
    {
        public const int MostFrequency = 100;

        // How many agents are booked for each tick after the current one.
        private readonly List<int> bookings = new();
        private readonly int longestPeriod;

        public Calendar(int longestPeriod) => this.longestPeriod = longestPeriod;

        public static int Checked(int frequency) =>
            frequency <= MostFrequency ? frequency : throw new Fault($"an update frequency may be at most {MostFrequency}, not {frequency}");

        public void TurnPage() => bookings.RemoveRange(0, Math.Min(bookings.Count, 1));

        // Books the next turn on the least busy tick of its period, and the latest of those.
        public void Book(Schedule schedule, ulong tick)
        {
            Release(schedule, tick);
            if (schedule.Frequency < 0)
            {
                return;
            }
            var best = Math.Max((schedule.Frequency * longestPeriod + 50) / 100, 1);
            for (var ahead = best - 1; ahead > 0; ahead--)
            {
                best = BookedAt(ahead) < BookedAt(best) ? ahead : best;
            }
            (schedule.Next, schedule.Gap) = (tick + (ulong)best, (uint)best);
            Add(best);
        }

        public void Add(int ahead)
        {
            while (bookings.Count < ahead)
            {
                bookings.Add(0);
            }
            bookings[ahead - 1]++;
        }

        public void Release(Schedule schedule, ulong tick)
        {
            if (schedule.Next is { } next && next > tick)
            {
                bookings[(int)(next - tick) - 1]--;
            }
            schedule.Next = null;
        }

        private int BookedAt(int ahead) => ahead <= bookings.Count ? bookings[ahead - 1] : 0;
    }
}

#nullable enable

namespace Sandtable.Internal
{
    using System.Text;

    // Keeps the random streams of one agent apart.
    internal enum Purpose { Draw = 1, Chance = 2, Rate = 3, Attribute = 4, Choice = 5, Part = 6 }

    // Random numbers as a pure function of what they are for, so that there is no generator to save.
    internal readonly struct Dice
    {
        private readonly ulong state;

        private Dice(ulong word) => state = SplitMix(word);

        // From 0 up to but not including 1.
        public double Unit => (long)(state >> 11) / (double)(1L << 53);

        public static Dice For(ulong seed, uint agent, Purpose purpose) => new Dice(seed).With(agent).With((ulong)purpose);

        // The 32-bit FNV-1a hash of a name.
        public static uint KeyOf(string name)
        {
            var hash = 0x811c_9dc5;
            foreach (var unit in Encoding.UTF8.GetBytes(name))
            {
                hash = unchecked((hash ^ unit) * 0x0100_0193);
            }
            return hash;
        }

        public Dice With(ulong key) => new(state ^ key);

        // The first output of SplitMix64 from this state.
        private static ulong SplitMix(ulong z)
        {
            unchecked
            {
                z += 0x9e37_79b9_7f4a_7c15;
                z = (z ^ (z >> 30)) * 0xbf58_476d_1ce4_e5b9;
                z = (z ^ (z >> 27)) * 0x94d0_49bb_1331_11eb;
                return z ^ (z >> 31);
            }
        }
    }
}

#nullable enable

namespace Sandtable.Internal
{
    using System;

    // What is wrong with a file. Whoever reads the file makes a Fault of it.
    internal sealed class Damage : Exception
    {
        public Damage(string cause, bool isCutShort = false) : base(cause) => IsCutShort = isCutShort;

        public bool IsCutShort { get; }

        public static void Unless(bool holds, string cause)
        {
            if (!holds)
            {
                throw new Damage(cause);
            }
        }
    }
}

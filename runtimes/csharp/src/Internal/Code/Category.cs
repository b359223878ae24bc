#nullable enable

namespace Sandtable.Internal
{
    using System;

    // Its descriptors are the values of its enum, the root first.
    internal sealed class Category
    {
        public readonly EnumType Enum;
        // The global that holds the descriptor which was last bound.
        public readonly Slot Slot;
        // Each descriptor's parent. The root is its own.
        public readonly int[] Parents;
        // Parents come before their children.
        public (int Descriptor, Term Test)[] Rules = Array.Empty<(int, Term)>();

        public Category(EnumType names, Slot slot, int[] parents) => (Enum, Slot, Parents) = (names, slot, parents);

        public bool IsUnder(int descriptor, int ancestor)
        {
            while (descriptor != ancestor && descriptor != 0)
            {
                descriptor = Parents[descriptor];
            }
            return descriptor == ancestor;
        }
    }
}

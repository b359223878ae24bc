#nullable enable

namespace Sandtable.Internal
{
    using System.Collections.Generic;
    using System.Linq;

    // A variable, and its place among the words or among the values, as its type says.
    internal sealed class Slot
    {
        public readonly string Name;
        public readonly bool IsGlobal;
        public readonly DataType Type;
        public readonly int Index;
        // Among its layout's slots.
        public readonly int Position;
        // The value that it starts with.
        public readonly Value First;

        public Slot(string name, bool isGlobal, DataType type, int index, int position, in Value first) =>
            (Name, IsGlobal, Type, Index, Position, First) = (name, isGlobal, type, index, position, first);
    }

    // The variables of a variant, or the globals, with the values that they start with.
    internal sealed class Layout
    {
        public readonly List<Slot> Slots = new();
        // Their first values, as Variables keeps them.
        public readonly List<double> Words = new();
        public readonly List<Value> Values = new();
        private Slot[]? byName;

        // In the order of their names, as a snapshot has them. Of two with one name, expressions see the first.
        public Slot[] ByName => byName ??= Slots.Where(it => Find(it.Name) == it).OrderBy(it => it.Name, Unicode.Order).ToArray();

        public void Add(string name, bool isGlobal, DataType type, Value first)
        {
            Slots.Add(new Slot(name, isGlobal, type, type.Width > 0 ? Words.Count : Values.Count, Slots.Count, first));
            if (type.Width > 0)
            {
                Words.AddRange(type.IsNumber ? new[] { first.X } : new[] { first.X, first.Y, first.Z });
            }
            else
            {
                Values.Add(first);
            }
        }

        public Slot? Find(string name)
        {
            foreach (var slot in Slots)
            {
                if (slot.Name == name)
                {
                    return slot;
                }
            }
            return null;
        }

        public Layout Copy()
        {
            var copy = new Layout();
            copy.Slots.AddRange(Slots);
            copy.Words.AddRange(Words);
            copy.Values.AddRange(Values);
            return copy;
        }
    }
}

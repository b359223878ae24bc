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

        public Slot(string name, bool isGlobal, DataType type, int index, int position) => (Name, IsGlobal, Type, Index, Position) = (name, isGlobal, type, index, position);
    }

    // The variables of a variant, or the globals, with the values that they start with.
    internal sealed class Layout
    {
        public readonly List<Slot> Slots = new();
        // As Variables keeps them.
        public readonly List<double> Words = new();
        public readonly List<Value> Values = new();
        private Slot[]? byName;

        // In the order of their names, as a snapshot has them. Of two with one name, expressions see the first.
        public Slot[] ByName => byName ??= Slots.Where(it => Find(it.Name) == it).OrderBy(it => it.Name, Unicode.Order).ToArray();

        public void Add(string name, bool isGlobal, DataType type, Value first)
        {
            Slots.Add(new Slot(name, isGlobal, type, type.Width > 0 ? Words.Count : Values.Count, Slots.Count));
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

        public Value FirstValue(Slot slot) => slot.Type.Width switch
        {
            0 => Values[slot.Index],
            1 => Value.FromNumber(Words[slot.Index], slot.Type),
            _ => Value.FromWords(Words[slot.Index], Words[slot.Index + 1], Words[slot.Index + 2], slot.Type),
        };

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

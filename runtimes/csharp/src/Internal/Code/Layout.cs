#nullable enable

namespace Sandtable.Internal
{
    using System.Collections.Generic;

    // A variable, and its place among the numbers or among the values, as its type says.
    internal sealed class Slot
    {
        public readonly string Name;
        public readonly bool IsGlobal;
        public readonly DataType Type;
        public readonly int Index;

        public Slot(string name, bool isGlobal, DataType type, int index) => (Name, IsGlobal, Type, Index) = (name, isGlobal, type, index);
    }

    // The variables of a variant, or the globals, with the values that they start with.
    internal sealed class Layout
    {
        public readonly List<Slot> Slots = new();
        public readonly List<double> Numbers = new();
        public readonly List<Value> Values = new();

        public void Add(string name, bool isGlobal, DataType type, Value first)
        {
            Slots.Add(new Slot(name, isGlobal, type, type.IsNumber ? Numbers.Count : Values.Count));
            if (type.IsNumber)
            {
                Numbers.Add(first.Number);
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

        public Value FirstValue(Slot slot) => slot.Type.IsNumber ? Value.FromNumber(Numbers[slot.Index], slot.Type) : Values[slot.Index];

        public Layout Copy()
        {
            var copy = new Layout();
            copy.Slots.AddRange(Slots);
            copy.Numbers.AddRange(Numbers);
            copy.Values.AddRange(Values);
            return copy;
        }
    }
}

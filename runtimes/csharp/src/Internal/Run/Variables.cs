#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Runtime.CompilerServices;

    // The present values of a layout's variables.
    internal abstract class Variables
    {
        public double[] Words = Array.Empty<double>();
        public Value[] Values = Array.Empty<Value>();

        public Value Read(Slot slot) => slot.Type.Width switch
        {
            0 => Values[slot.Index],
            1 => Value.FromNumber(Words[slot.Index], slot.Type),
            _ => Value.FromWords(Words[slot.Index], Words[slot.Index + 1], Words[slot.Index + 2], slot.Type),
        };

        // The value must already be of the slot's type.
        public void Write(Slot slot, in Value value)
        {
            if (slot.Type.Width == 0)
            {
                Values[slot.Index] = value;
            }
            else
            {
                Write(slot.Index, slot.Type.Width, value.X, value.Y, value.Z);
            }
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Write(int index, int width, double x, double y, double z)
        {
            var words = Words;
            words[index] = x;
            if (width > 1)
            {
                words[index + 1] = y;
                words[index + 2] = z;
            }
        }

        // The arrays only grow, so that a frame which is used again does not allocate.
        protected void Reset(Layout layout)
        {
            var (words, values) = (layout.Words, layout.Values);
            if (Words.Length < words.Count)
            {
                Words = new double[words.Count];
            }
            if (Values.Length < values.Count)
            {
                Values = new Value[values.Count];
            }
            for (var nth = 0; nth < words.Count; nth++)
            {
                Words[nth] = words[nth];
            }
            if (values.Count > 0)
            {
                values.CopyTo(Values);
            }
        }
    }
}

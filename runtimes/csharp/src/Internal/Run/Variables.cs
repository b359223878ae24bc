#nullable enable

namespace Sandtable.Internal
{
    using System;

    // The present values of a layout's variables.
    internal sealed class Variables
    {
        public double[] Numbers = Array.Empty<double>();
        private Value[] values = Array.Empty<Value>();

        // The arrays only grow, so that a frame which is used again does not allocate.
        public Variables Reset(Layout layout)
        {
            Numbers = Numbers.Length < layout.Numbers.Count ? new double[layout.Numbers.Count] : Numbers;
            values = values.Length < layout.Values.Count ? new Value[layout.Values.Count] : values;
            layout.Numbers.CopyTo(Numbers);
            layout.Values.CopyTo(values);
            return this;
        }

        public Value Read(Slot slot) => slot.Type.IsNumber ? Value.FromNumber(Numbers[slot.Index], slot.Type) : values[slot.Index];

        // The value must already be of the slot's type.
        public void Write(Slot slot, in Value value)
        {
            if (slot.Type.IsNumber)
            {
                Numbers[slot.Index] = value.Number;
            }
            else
            {
                values[slot.Index] = value;
            }
        }
    }
}

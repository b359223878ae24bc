#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;

    // Saved values with the variables that they go to, in a library that may have been edited, and those that find no place.
    // One serves for many sets of variables in turn.
    internal sealed class Carried
    {
        // A clause for each value that is lost, such as "`score` is gone".
        public readonly List<string> Lost = new();
        private readonly Renames renames;
        private readonly List<string> renamedTo = new();
        private List<Slot> slots = new();
        // These two go by a slot's position.
        private Value[] values = Array.Empty<Value>();
        private bool[] isCarried = Array.Empty<bool>();

        public Carried(Renames renames) => this.renames = renames;

        public bool Has(Slot slot) => isCarried[slot.Position];

        // Begins with no values for these variables.
        public void Clear(Layout layout)
        {
            slots = layout.Slots;
            if (values.Length < slots.Count)
            {
                (values, isCarried) = (new Value[slots.Count], new bool[slots.Count]);
            }
            DropFrom(0);
            Lost.Clear();
            renamedTo.Clear();
        }

        // Drops the values of the slots from a position on.
        public void DropFrom(int position) => Array.Clear(isCarried, position, slots.Count - position);

        public void Read(Json saved, Layout layout, in Namespace among)
        {
            Clear(layout);
            if (renames.Code.Renamed.Length > 0)
            {
                foreach (var (name, _) in saved.Fields)
                {
                    if (Current(among, layout, name) is var now && now != name)
                    {
                        renamedTo.Add(now);
                    }
                }
            }
            foreach (var (name, value) in saved.Fields)
            {
                // A variable that was deleted may have left its name to another.
                var now = renamedTo.Count > 0 ? Current(among, layout, name) : name;
                var slot = now == name && renamedTo.Contains(name) ? null : layout.Find(now);
                if (Fitted(value, slot?.Type ?? TypeKind.Any) is { } fitted && slot is not null)
                {
                    (values[slot.Position], isCarried[slot.Position]) = (fitted, true);
                }
                // The progress of an Each node that is gone is no value of the author's.
                else if (slot is not null || !name.StartsWith(EachStep.Prefix, StringComparison.Ordinal))
                {
                    Lost.Add(slot is null ? $"`{name}` is gone" : $"`{name}` cannot hold its saved value");
                }
            }
        }

        public void WriteTo(Variables variables)
        {
            foreach (var slot in slots)
            {
                if (Has(slot))
                {
                    variables.Write(slot, values[slot.Position]);
                }
            }
        }

        public void WriteTo(Value[] byPosition)
        {
            for (var nth = 0; nth < byPosition.Length; nth++)
            {
                byPosition[nth] = isCarried[nth] ? values[nth] : byPosition[nth];
            }
        }

        private string Current(in Namespace among, Layout layout, string name) => renames.Current(among, name, layout.Find(name) is not null);

        // A saved value as a variable of this type holds it, unless it would then be another value.
        private Value? Fitted(Json saved, DataType type)
        {
            var (code, lostBefore) = (renames.Code, renames.LostChoices);
            var value = code.ReadValue(saved, renames);
            var isWhole = renames.LostChoices == lostBefore || type.Kind is TypeKind.Enum or TypeKind.Text;
            return isWhole && code.TryConvert(value, type) is { } converted && (converted.Kind == value.Kind || code.Print(converted) == code.Print(value))
                ? converted
                : default(Value?);
        }
    }
}

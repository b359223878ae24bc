#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;

    // Saved values with the variables that they go to, in a library that may have been edited, and those that find no place.
    internal sealed class Carried
    {
        public readonly Dictionary<Slot, Value> Values = new();
        // A clause for each value that is lost, such as "`score` is gone".
        public readonly List<string> Lost = new();

        public static Carried From(Json saved, Layout layout, Namespace among, Renames renames)
        {
            string Current(string name) => renames.Current(among, name, layout.Find(name) is not null);

            var (carried, renamedTo) = (new Carried(), new HashSet<string>());
            foreach (var (name, _) in saved.Fields)
            {
                if (Current(name) is var now && now != name)
                {
                    renamedTo.Add(now);
                }
            }
            foreach (var (name, value) in saved.Fields)
            {
                // A variable that was deleted may have left its name to another.
                var now = Current(name);
                var slot = now == name && renamedTo.Contains(name) ? null : layout.Find(now);
                if (Fitted(value, slot?.Type ?? TypeKind.Any, renames) is { } fitted && slot is not null)
                {
                    carried.Values[slot] = fitted;
                }
                // The progress of an Each node that is gone is no value of the author's.
                else if (slot is not null || !name.StartsWith(EachStep.Prefix, StringComparison.Ordinal))
                {
                    carried.Lost.Add(slot is null ? $"`{name}` is gone" : $"`{name}` cannot hold its saved value");
                }
            }
            return carried;
        }

        public void WriteTo(Variables variables)
        {
            foreach (var entry in Values)
            {
                variables.Write(entry.Key, entry.Value);
            }
        }

        // A saved value as a variable of this type holds it, unless it would then be another value.
        private static Value? Fitted(Json saved, DataType type, Renames renames)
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

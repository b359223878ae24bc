#nullable enable

namespace Sandtable.Internal
{
    using System;

    // A value as libraries, snapshots and traces store it.
    internal static class SavedValue
    {
        public static JsonWriter Saved(this JsonWriter writer, Code code, in Value value)
        {
            if (value.IsNull)
            {
                return writer.Text("Null");
            }
            if (value.Kind == ValueKind.Choice && code.TextOf(value) is null)
            {
                return writer.Open('{').Key("Position").Whole((ulong)value.Number).Close();
            }
            writer.Open('{').Key(Spelling.ValueKinds[(int)value.Kind]);
            return (value.Kind switch
            {
                ValueKind.Bool => writer.Bool(value.AsBool()),
                ValueKind.Int => writer.Int(value.AsInt()),
                ValueKind.Float => writer.Float(value.Number),
                ValueKind.Text => writer.Text(value.Text),
                ValueKind.Vector => writer.Open('[').Float(value.X).Float(value.Y).Float(value.Z).Close(),
                ValueKind.List => writer.SavedList(code, value.Items),
                ValueKind.Agent => writer.Whole((ulong)value.Number),
                ValueKind.Choice => writer.Open('[').Text(code.Enums[value.Of].Name).Text(code.TextOf(value)).Close(),
                _ => writer.Open('[').Text(code.HandleTypeOf(value)).Whole(value.HandleId).Close(),
            }).Close();
        }

        // With renames, the value is a snapshot's, and its types may have other names now.
        public static Value ReadValue(this Code code, Json json, Renames? renames = null)
        {
            var (name, content) = json.Case;
            if (name == "Position")
            {
                return Value.TypedChoice(Value.Untyped, content.UInt);
            }
            return (ValueKind)Spelling.ValueKinds.Read(name) switch
            {
                ValueKind.Null => content.OrNull is null ? default(Value) : throw new Damage("a null has content"),
                ValueKind.Bool => content.Bool,
                ValueKind.Int => content.Int,
                ValueKind.Float => content.QuotedFloat,
                ValueKind.Text => content.Text,
                ValueKind.Vector => new Vector3d(content.Tuple(3)[0].QuotedFloat, content[1].QuotedFloat, content[2].QuotedFloat),
                ValueKind.List => ReadList(code, content, renames),
                ValueKind.Agent => content.Agent,
                ValueKind.Choice => Choice(code, (content.Tuple(2)[0].Text, content[1].Text), renames),
                _ => Value.TypedHandle(HandleType(code, content.Tuple(2)[0].OrNull?.Text, renames), content[1].ULong),
            };
        }

        private static JsonWriter SavedList(this JsonWriter writer, Code code, Value[] items)
        {
            writer.Open('[');
            foreach (var item in items)
            {
                writer.Saved(code, item);
            }
            return writer.Close();
        }

        private static Value ReadList(Code code, Json json, Renames? renames)
        {
            var (items, count) = (json.Length is > 0 and var length ? new Value[length] : Array.Empty<Value>(), 0);
            foreach (var item in json.Walk)
            {
                items[count++] = code.ReadValue(item, renames);
            }
            return ValueList.TryOf(items) is { } list ? Value.List(list) : default;
        }

        private static int HandleType(Code code, string? name, Renames? renames) =>
            name is null ? Value.Untyped : Array.IndexOf(code.Handles, renames?.TypeName(name) ?? name);

        // One that the library no longer has becomes its name.
        private static Value Choice(Code code, (string Of, string Name) saved, Renames? renames)
        {
            var (of, name) = renames?.Choice(saved.Of, saved.Name) ?? saved;
            var index = code.PositionOfEnum(of);
            var choice = index >= 0 ? code.TryConvert(name, new DataType(TypeKind.Enum, index)) : null;
            if (choice is null && renames is not null)
            {
                renames.LostChoices++;
            }
            return choice ?? name;
        }
    }
}

#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;

    // A value as libraries, snapshots and traces store it. Floats are text, because JSON has neither NaN nor infinity.
    internal static class SavedValue
    {
        public static JsonWriter Saved(this JsonWriter writer, Code code, Value value)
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
                ValueKind.Vector => writer.Open('[').Float(value.Parts.X).Float(value.Parts.Y).Float(value.Parts.Z).Close(),
                ValueKind.List => writer.Array(value.Items, it => writer.Saved(code, it)),
                ValueKind.Agent => writer.Whole((ulong)value.Number),
                ValueKind.Choice => writer.Open('[').Text(code.Enums[value.Of].Name).Text(code.TextOf(value)).Close(),
                _ => writer.Open('[').Text(code.HandleTypeOf(value)).Whole(value.HandleId).Close(),
            }).Close();
        }

        public static Value ReadValue(this Code code, Json json)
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
                ValueKind.Float => ReadFloat(content),
                ValueKind.Text => content.Text,
                ValueKind.Vector => new Vector3d(ReadFloat(content.Tuple(3)[0]), ReadFloat(content.Items[1]), ReadFloat(content.Items[2])),
                ValueKind.List => ValueList.TryOf(content.Each(code.ReadValue)) is { } list ? Value.List(list) : default,
                ValueKind.Agent => content.Agent,
                ValueKind.Choice => Choice(code, content.Tuple(2)[0].Text, content.Items[1].Text),
                _ => Value.TypedHandle(Array.IndexOf(code.Handles, content.Tuple(2)[0].OrNull?.Text), content.Items[1].ULong),
            };
        }

        public static Dictionary<string, Value> ReadValues(this Code code, Json json)
        {
            var named = new Dictionary<string, Value>();
            foreach (var (name, value) in json.Fields)
            {
                named[name] = code.ReadValue(value);
            }
            return named;
        }

        private static JsonWriter Float(this JsonWriter writer, double number) =>
            writer.Text(number == 0 && Floats.HasSign(number) ? "-0" : NumberPrinter.Print(number));

        private static double ReadFloat(Json json) => NumberReader.Read(json.Text);

        // One that the library no longer has becomes its name.
        private static Value Choice(Code code, string of, Value name) =>
            Array.FindIndex(code.Enums, it => it.Name == of) is >= 0 and var index
                ? code.TryConvert(name, new DataType(TypeKind.Enum, index)) ?? name
                : name;
    }
}

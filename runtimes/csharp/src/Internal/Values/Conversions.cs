#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Linq;

    // From one type to another, text included.
    internal static class Conversions
    {
        private const int MostTextBytes = 100_000;

        // Enum values and descriptors count as their names.
        public static string? TextOf(this Code code, in Value value)
        {
            if (value.Kind == ValueKind.Choice && value.Of >= 0 && value.Of < code.Enums.Length)
            {
                var names = code.Enums[value.Of].Values;
                return value.Number < names.Length ? names[(int)value.Number] : null;
            }
            return value.Kind == ValueKind.Text ? value.Text : null;
        }

        public static string? HandleTypeOf(this Code code, in Value handle) =>
            handle.Of >= 0 && handle.Of < code.Handles.Length ? code.Handles[handle.Of] : null;

        public static double ToNumber(this Code code, in Value value) =>
            code.TextOf(value) is { } text ? NumberReader.ReadInExpression(text)
            : value.Kind is ValueKind.Vector or ValueKind.List or ValueKind.Handle ? double.NaN
            : value.Number;

        // The value as a variable or parameter of this type holds it.
        public static Value Convert(this Code code, in Value value, DataType type) =>
            code.TryConvert(value, type) ?? throw (type.Kind == TypeKind.Text ? TooLong() : code.Mismatch(value, type));

        public static Value? TryConvert(this Code code, in Value value, DataType type)
        {
            var hasFittingType = value.Of == Value.Untyped || value.Of == type.Index;
            switch (type.Kind, value.Kind)
            {
                case (TypeKind.Any, _) or (TypeKind.Bool, ValueKind.Bool) or (TypeKind.Text, ValueKind.Text):
                case (TypeKind.Vector, ValueKind.Vector) or (TypeKind.List, ValueKind.List):
                    return value;
                case (TypeKind.Bool, _):
                    return (Value)(code.TextOf(value) is { } text && Unicode.Spells(text, 0, text.Length, "true"));
                case (TypeKind.Text, _):
                    return TryText(code.Print(value));
                case (_, ValueKind.Null):
                    return type.Zero;
                case (TypeKind.Int, _) when value.IsNumeric:
                    return (Value)Floats.ToInt(value.Number);
                case (TypeKind.Float, _) when value.IsNumeric:
                    return (Value)value.Number;
                case (TypeKind.Agent, _) when value.IsNumeric:
                    return Value.FromNumber(Floats.ToUInt(value.Number), type);
                case (TypeKind.Handle, ValueKind.Handle) when hasFittingType:
                    return Value.TypedHandle(type.Index, value.HandleId);
                case (TypeKind.Enum, ValueKind.Choice) when hasFittingType && value.Number < code.Enums[type.Index].Values.Length:
                    return Value.FromNumber(value.Number, type);
                case (TypeKind.Enum, ValueKind.Text) when Array.IndexOf(code.Enums[type.Index].Values, value.Text) is >= 0 and var index:
                    return Value.FromNumber(index, type);
                default:
                    return null;
            }
        }

        // Refuses a host's value that converting would change, since that would hide the host's mistake.
        public static void RequireExact(this Code code, in Value value, Slot? place)
        {
            var isExact = (place?.Type.Kind, value.Kind) switch
            {
                (TypeKind.Int, ValueKind.Float) => Floats.ToInt(value.Number) == value.Number,
                (TypeKind.Bool, not (ValueKind.Bool or ValueKind.Null)) =>
                    code.TextOf(value) is { } text && (Unicode.Spells(text, 0, text.Length, "true") || Unicode.Spells(text, 0, text.Length, "false")),
                _ => true,
            };
            if (!isExact)
            {
                throw code.Mismatch(value, place!.Type);
            }
        }

        public static Value Join(this Code code, in Value left, in Value right) =>
            TryText(code.Print(left) + code.Print(right)) ?? throw TooLong();

        public static Fault Mismatch(this Code code, in Value value, DataType type) =>
            new($"`{Unicode.Prefix(code.Print(value), 40)}` is not a value of type {code.NameOf(type)}");

        public static string Print(this Code code, in Value value) => value.Kind switch
        {
            ValueKind.Null => "null",
            ValueKind.Bool => value.AsBool() ? "true" : "false",
            ValueKind.Text or ValueKind.Choice => code.TextOf(value) ?? "",
            ValueKind.Vector => value.Parts.ToString(),
            ValueKind.List => PrintList(code, value.Items),
            ValueKind.Handle => $"{code.HandleTypeOf(value) ?? "handle"}#{NumberPrinter.Whole(value.HandleId)}",
            _ => NumberPrinter.Print(value.Number),
        };

        private static string PrintList(Code code, Value[] items) => $"[{string.Join(", ", items.Select(it => code.Print(it)))}]";

        // A unit takes three bytes at most.
        private static Value? TryText(string text) => text.Length <= MostTextBytes / 3 || Unicode.ByteCount(text) <= MostTextBytes ? (Value)text : default(Value?);

        private static Fault TooLong() => new($"a text may be at most {MostTextBytes} bytes long");
    }
}

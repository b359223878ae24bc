#nullable enable

namespace Sandtable.Internal
{
    using System.Runtime.CompilerServices;

    // Named as in a library.
    internal enum Operator
    {
        Add, Subtract, Multiply, Divide, Remainder, BitAnd, BitOr, BitXor, ShiftLeft, ShiftRight, ShiftRightUnsigned,
        Equal, NotEqual, Less, LessOrEqual, Greater, GreaterOrEqual,
        Identical,
    }

    // On values of mixed kinds, operators do what JavaScript's do.
    internal static class Operators
    {
        public static bool IsArithmetic(this Operator op) => op < Operator.Equal;

        public static bool IsComparison(this Operator op) => op is >= Operator.Equal and < Operator.Identical;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static double Calculate(this Operator op, double a, double b) => op switch
        {
            Operator.Add => a + b,
            Operator.Subtract => a - b,
            Operator.Multiply => a * b,
            Operator.Divide => a / b,
            _ => CalculateWhole(op, a, b),
        };

        private static double CalculateWhole(Operator op, double a, double b) => op switch
        {
            Operator.Remainder => a % b,
            Operator.BitAnd => Floats.LowBits(a) & Floats.LowBits(b),
            Operator.BitOr => Floats.LowBits(a) | Floats.LowBits(b),
            Operator.BitXor => Floats.LowBits(a) ^ Floats.LowBits(b),
            Operator.ShiftLeft => Floats.LowBits(a) << Floats.LowBits(b),
            Operator.ShiftRight => Floats.LowBits(a) >> Floats.LowBits(b),
            _ => unchecked((uint)Floats.LowBits(a)) >> Floats.LowBits(b),
        };

        public static bool Compare(this Operator op, double a, double b) => op switch
        {
            Operator.Equal => a == b,
            Operator.NotEqual => a != b,
            Operator.Less => a < b,
            Operator.LessOrEqual => a <= b,
            Operator.Greater => a > b,
            _ => a >= b,
        };

        public static bool Compare(this Code code, Operator op, in Value a, in Value b) => op switch
        {
            Operator.Identical => code.AreIdentical(a, b),
            Operator.Equal => AreEqual(code, a, b),
            Operator.NotEqual => !AreEqual(code, a, b),
            _ when code.TextOf(a) is { } left && code.TextOf(b) is { } right => op.Compare(Unicode.Compare(left, right), 0),
            _ => op.Compare(code.ToNumber(a), code.ToNumber(b)),
        };

        public static bool AreIdentical(this Code code, in Value a, in Value b)
        {
            if (code.TextOf(a) is { } left && code.TextOf(b) is { } right)
            {
                return left == right;
            }
            return (a.Kind == b.Kind || (a.IsNumeric && b.IsNumeric)) && a.Kind switch
            {
                ValueKind.List => AreIdentical(code, a.Items, b.Items),
                ValueKind.Vector => a.Parts.X == b.Parts.X && a.Parts.Y == b.Parts.Y && a.Parts.Z == b.Parts.Z,
                ValueKind.Handle => a.Of == b.Of && a.HandleId == b.HandleId,
                ValueKind.Choice => a.Of == b.Of && a.Number == b.Number,
                _ => a.Number == b.Number,
            };
        }

        private static bool AreIdentical(Code code, Value[] left, Value[] right)
        {
            var areSame = left.Length == right.Length;
            for (var index = 0; areSame && index < left.Length; index++)
            {
                areSame = code.AreIdentical(left[index], right[index]);
            }
            return areSame;
        }

        private static bool AreEqual(Code code, in Value a, in Value b)
        {
            var hasNumber = a.IsNumeric || b.IsNumeric || a.Kind == ValueKind.Bool || b.Kind == ValueKind.Bool;
            return hasNumber && !a.IsNull && !b.IsNull ? code.ToNumber(a) == code.ToNumber(b) : code.AreIdentical(a, b);
        }

        public static Value Calculate(this Code code, Operator op, in Value a, in Value b)
        {
            switch (op, a.Kind, b.Kind)
            {
                case (Operator.Add, _, _) when (code.TextOf(a) ?? code.TextOf(b)) is not null:
                    return code.Join(a, b);
                case (Operator.Add, ValueKind.List, ValueKind.List):
                    var both = new Value[a.Items.Length + b.Items.Length];
                    a.Items.CopyTo(both, 0);
                    b.Items.CopyTo(both, a.Items.Length);
                    return Value.ListOf(both);
                case (Operator.Add or Operator.Subtract, ValueKind.Vector, ValueKind.Vector):
                    return PartByPart(op, a.Parts, b.Parts);
                case (Operator.Multiply or Operator.Divide, ValueKind.Vector, _):
                    return PartByPart(op, a.Parts, Thrice(code.ToNumber(b)));
                case (Operator.Multiply, _, ValueKind.Vector):
                    return PartByPart(op, b.Parts, Thrice(code.ToNumber(a)));
                default:
                    var isFloat = op == Operator.Divide || a.Kind == ValueKind.Float || b.Kind == ValueKind.Float;
                    return Value.FromNumber(op.Calculate(code.ToNumber(a), code.ToNumber(b)), isFloat ? TypeKind.Float : TypeKind.Int);
            }
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static Vector3d PartByPart(Operator op, Vector3d a, Vector3d b) =>
            new(op.Calculate(a.X, b.X), op.Calculate(a.Y, b.Y), op.Calculate(a.Z, b.Z));

        private static Vector3d Thrice(double part) => new(part, part, part);
    }
}

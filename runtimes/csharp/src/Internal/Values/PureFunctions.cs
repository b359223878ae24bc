#nullable enable

namespace Sandtable.Internal
{
    using System;

    // A built-in function whose result depends on its arguments alone, named as in a library.
    internal enum Pure
    {
        None, If, Bool, Int, Float, Text, Agent, Any, Float32,
        Abs, Min, Max, Clamp, Lerp, Floor, Ceil, Round, Sqrt, Pow, Exp, Ln, Sin, Cos, Atan2,
        Vector, Distance, Toward, Turned, Length, Item, Append, Remove, Contains,
    }

    internal static class PureFunctions
    {
        public static double OfNumbers(Pure function, double x, double y, double z) => function switch
        {
            Pure.Float32 => (float)x,
            Pure.Abs => Math.Abs(x),
            Pure.Min => Least(x, y),
            Pure.Max => Greatest(x, y),
            Pure.Clamp => Least(Greatest(x, y), z),
            Pure.Lerp => x + (y - x) * z,
            Pure.Floor => Math.Floor(x),
            Pure.Ceil => Math.Ceiling(x),
            Pure.Round => x - Math.Floor(x) >= 0.5 ? Math.Ceiling(x) : Math.Floor(x),
            Pure.Sqrt => Math.Sqrt(x),
            Pure.Pow => PortableMath.Pow(x, y),
            Pure.Exp => PortableMath.Exp(x),
            Pure.Ln => PortableMath.Ln(x),
            Pure.Sin => PortableMath.Sin(x),
            Pure.Cos => PortableMath.Cos(x),
            _ => PortableMath.Atan2(x, y),
        };

        public static double Magnitude(double x, double y, double z) => Math.Sqrt(x * x + y * y + z * z);

        public static double Part(Vector3d of, int nth) => nth == 0 ? of.X : nth == 1 ? of.Y : of.Z;

        public static Vector3d Toward(Vector3d from, Vector3d to, double distance)
        {
            var way = new Vector3d(to.X - from.X, to.Y - from.Y, 0);
            var length = Magnitude(way.X, way.Y, way.Z);
            var share = length != 0 ? distance / length : 0;
            return new Vector3d(from.X + way.X * share, from.Y + way.Y * share, from.Z);
        }

        public static Vector3d Turned(Vector3d v, double degrees)
        {
            var radians = degrees * (Math.PI / 180);
            var (sine, cosine) = (PortableMath.Sin(radians), PortableMath.Cos(radians));
            return new Vector3d(v.X * cosine - v.Y * sine, v.X * sine + v.Y * cosine, v.Z);
        }

        public static double Length(Code code, in Value of) =>
            code.TextOf(of) is { } text ? Unicode.CodePointCount(text)
            : of.Kind == ValueKind.Vector ? Magnitude(of.X, of.Y, of.Z)
            : of.Kind == ValueKind.List ? of.Items.Length
            : throw code.Mismatch(of, TypeKind.List);

        public static Value Item(Code code, in Value of, double index)
        {
            var count = of.Kind == ValueKind.Vector ? 3 : of.Kind == ValueKind.List ? of.Items.Length : throw code.Mismatch(of, TypeKind.List);
            return !(index >= 0 && index < count) ? throw NoItem(index, count) : of.Kind == ValueKind.List ? of.Items[(int)index] : Part(of.Parts, (int)index);
        }

        public static Value Append(Value[] items, in Value last)
        {
            Array.Resize(ref items, items.Length + 1);
            items[items.Length - 1] = last;
            return Value.ListOf(items);
        }

        public static Value Remove(Code code, Value[] items, in Value unwanted)
        {
            var kept = new Value[items.Length - Count(code, items, unwanted, items.Length)];
            for (int nth = 0, count = 0; count < kept.Length; nth++)
            {
                if (!code.AreIdentical(items[nth], unwanted))
                {
                    kept[count++] = items[nth];
                }
            }
            return Value.ListOf(kept);
        }

        // How often a value is among some items, up to a limit.
        public static int Count(Code code, Value[] items, in Value wanted, int most)
        {
            var count = 0;
            for (var nth = 0; nth < items.Length && count < most; nth++)
            {
                count += code.AreIdentical(items[nth], wanted) ? 1 : 0;
            }
            return count;
        }

        // Math.Min and Math.Max treat zeros of different signs differently in different versions of .NET.
        private static double Least(double x, double y) => double.IsNaN(x) || x <= y ? x : y;

        private static double Greatest(double x, double y) => double.IsNaN(x) || x >= y ? x : y;

        private static Fault NoItem(double index, int count) => new($"there is no item {NumberPrinter.WithoutExponent(index)} among {count}; the first is item 0");
    }
}

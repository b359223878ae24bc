#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    // A built-in function whose result depends on its arguments alone, named as in a library.
    internal enum Pure
    {
        None, If, Bool, Int, Float, Text, Agent, Any, Float32,
        Abs, Min, Max, Clamp, Lerp, Floor, Ceil, Round, Sqrt, Pow, Exp, Ln, Sin, Cos, Atan2,
        Vector, Distance, Toward, Turned, Length, Item, Append, Remove, Contains,
    }

    internal static class PureFunctions
    {
        // Each argument is already of its parameter's type, and those past the last are null.
        public static Value Call(Code code, Pure function, in Value a, in Value b, in Value c) => function switch
        {
            Pure.None => Value.Null,
            Pure.If => a.IsTruthy ? b : c,
            Pure.Bool => a.IsTruthy,
            Pure.Int => Floats.ToInt(code.ToNumber(a)),
            Pure.Float => code.ToNumber(a),
            Pure.Text => code.Convert(a, TypeKind.Text),
            Pure.Agent => code.Convert(a, TypeKind.Agent),
            Pure.Any => a,
            Pure.Vector => new Vector3d(a.Number, b.Number, c.Number),
            Pure.Distance => Magnitude(Operators.PartByPart(Operator.Subtract, a.Parts, b.Parts)),
            Pure.Toward => Toward(a.Parts, b.Parts, c.Number),
            Pure.Turned => Turned(a.Parts, b.Number),
            Pure.Length => Length(code, a),
            Pure.Item => Item(code, a, b.Number),
            Pure.Append => Value.List(a.Items.Append(b)),
            Pure.Remove => Value.List(Without(code, a.Items, b)),
            Pure.Contains => Contains(code, a.Items, b),
            _ => OfNumbers(function, a.Number, b.Number, c.Number),
        };

        private static double OfNumbers(Pure function, double x, double y, double z) => function switch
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

        // Math.Min and Math.Max treat zeros of different signs differently in different versions of .NET.
        private static double Least(double x, double y) => double.IsNaN(x) || x <= y ? x : y;

        private static double Greatest(double x, double y) => double.IsNaN(x) || x >= y ? x : y;

        private static double Magnitude(Vector3d v) => Math.Sqrt(v.X * v.X + v.Y * v.Y + v.Z * v.Z);

        private static Vector3d Toward(Vector3d from, Vector3d to, double distance)
        {
            var way = new Vector3d(to.X - from.X, to.Y - from.Y, 0);
            var length = Magnitude(way);
            var share = length != 0 ? distance / length : 0;
            return new Vector3d(from.X + way.X * share, from.Y + way.Y * share, from.Z);
        }

        private static Vector3d Turned(Vector3d v, double degrees)
        {
            var radians = degrees * (Math.PI / 180);
            var (sine, cosine) = (PortableMath.Sin(radians), PortableMath.Cos(radians));
            return new Vector3d(v.X * cosine - v.Y * sine, v.X * sine + v.Y * cosine, v.Z);
        }

        private static double Length(Code code, in Value of) =>
            code.TextOf(of) is { } text ? Unicode.CodePointCount(text)
            : of.Kind == ValueKind.Vector ? Magnitude(of.Parts)
            : of.Kind == ValueKind.List ? of.Items.Length
            : throw code.Mismatch(of, TypeKind.List);

        private static Value Item(Code code, in Value of, double index)
        {
            var count = of.Kind == ValueKind.Vector ? 3 : of.Kind == ValueKind.List ? of.Items.Length : throw code.Mismatch(of, TypeKind.List);
            if (!(index >= 0 && index < count))
            {
                throw new Fault($"there is no item {NumberPrinter.WithoutExponent(index)} among {count}; the first is item 0");
            }
            return of.Kind == ValueKind.List ? of.Items[(int)index] : index < 1 ? of.Parts.X : index < 2 ? of.Parts.Y : of.Parts.Z;
        }

        private static IEnumerable<Value> Without(Code code, Value[] items, Value unwanted) =>
            items.Where(it => !code.AreIdentical(it, unwanted));

        private static bool Contains(Code code, Value[] items, in Value wanted)
        {
            foreach (var item in items)
            {
                if (code.AreIdentical(item, wanted))
                {
                    return true;
                }
            }
            return false;
        }
    }
}

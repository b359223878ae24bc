#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Globalization;
    using System.Numerics;
    using System.Text;

    // The shortest digits that read back as the same number. The "R" format of Mono, and so of Unity, gives longer ones.
    internal static class NumberPrinter
    {
        // No two decimals of up to 15 digits read as the same float.
        private const double LeastOfSixteenDigits = 1e15;

        public static string Whole(ulong number) => number.ToString(CultureInfo.InvariantCulture);

        public static string Signed(long number) => number.ToString(CultureInfo.InvariantCulture);

        // As JavaScript prints it.
        public static string Print(double number)
        {
            var size = Math.Abs(number);
            if (size == 0 || !Floats.IsFinite(size))
            {
                return size == 0 ? "0" : double.IsNaN(size) ? "NaN" : number > 0 ? "Infinity" : "-Infinity";
            }
            if (size >= 1e-6 && size < 1e21)
            {
                return WithoutExponent(number);
            }
            var (digits, point) = Shortest(size);
            var mantissa = digits.Length > 1 ? digits.Insert(1, ".") : digits;
            return (number < 0 ? "-" : "") + mantissa + (point > 0 ? "e+" : "e") + Signed(point - 1);
        }

        public static string WithoutExponent(double number)
        {
            var (sign, size) = (Floats.HasSign(number) ? "-" : "", Math.Abs(number));
            if (size == 0 || !Floats.IsFinite(size))
            {
                return double.IsNaN(size) ? "NaN" : sign + (size == 0 ? "0" : "inf");
            }
            var (digits, point) = Shortest(size);
            return sign + (point <= 0 ? "0." + new string('0', -point) + digits
                : point < digits.Length ? digits.Insert(point, ".")
                : digits.PadRight(point, '0'));
        }

        // The number is 0.digits times ten to the power of point.
        private static (string Digits, int Point) Shortest(double size)
        {
            var scale = 1.0;
            for (var places = 0; places <= 8 && size * scale < LeastOfSixteenDigits; places++, scale *= 10)
            {
                var whole = Math.Floor(size * scale + 0.5);
                if (whole / scale == size)
                {
                    var digits = Signed((long)whole);
                    return (digits.TrimEnd('0'), digits.Length - places);
                }
            }
            return ShortestByFractions(size);
        }

        // Steele and White's method: digits are given out until they lie nearer to this float than to a neighbour.
        private static (string Digits, int Point) ShortestByFractions(double size)
        {
            var bits = BitConverter.DoubleToInt64Bits(size);
            var (fraction, biased) = (bits & ((1L << 52) - 1), (int)(bits >> 52));
            var twos = Math.Max(biased, 1) - 1075;
            var quarterStep = BigInteger.One << Math.Max(twos, 0);
            var rest = quarterStep * 4 * (biased == 0 ? fraction : fraction | (1L << 52));
            var unit = new BigInteger(4) << Math.Max(-twos, 0);
            var (above, below) = (quarterStep * 2, fraction == 0 ? quarterStep : quarterStep * 2);
            // A decimal halfway between two floats reads as the even one.
            bool IsWithin(BigInteger distance, BigInteger margin) => fraction % 2 == 0 ? distance <= margin : distance < margin;

            // Only a guess from below, so the platform's logarithm decides nothing.
            var point = (int)Math.Floor(Math.Log10(size)) - 1;
            var tens = BigInteger.Pow(10, Math.Max(-point, 0));
            (rest, above, below, unit) = (rest * tens, above * tens, below * tens, unit * BigInteger.Pow(10, Math.Max(point, 0)));
            for (; IsWithin(unit - rest, above); point++)
            {
                unit *= 10;
            }
            var digits = new StringBuilder();
            while (true)
            {
                var digit = (int)BigInteger.DivRem(rest * 10, unit, out rest);
                (above, below) = (above * 10, below * 10);
                var (mayRoundDown, mayRoundUp) = (IsWithin(rest, below), IsWithin(unit - rest, above));
                var roundsUp = mayRoundUp && (!mayRoundDown || rest * 2 >= unit);
                digits.Append((char)('0' + digit + (roundsUp ? 1 : 0)));
                if (mayRoundDown || mayRoundUp)
                {
                    return (digits.ToString(), point);
                }
            }
        }
    }
}

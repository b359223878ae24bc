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
        // The room that Write, WriteSigned and WriteWhole need.
        public const int MostBytes = 32;
        private const int MostBytesWithoutExponent = 350;

        public static string Whole(ulong number) => number.ToString(CultureInfo.InvariantCulture);

        // As JavaScript prints it.
        public static string Print(double number)
        {
            var bytes = new byte[MostBytes];
            return Encoding.ASCII.GetString(bytes, 0, Write(number, bytes, 0));
        }

        // As Rust prints it.
        public static string WithoutExponent(double number)
        {
            var (sign, size, bytes) = (Floats.HasSign(number) ? "-" : "", Math.Abs(number), new byte[MostBytesWithoutExponent]);
            if (size == 0 || !Floats.IsFinite(size))
            {
                return double.IsNaN(size) ? "NaN" : sign + (size == 0 ? "0" : "inf");
            }
            var (digits, power) = Shortest(size);
            return sign + Encoding.ASCII.GetString(bytes, 0, WriteDecimal(digits, power, bytes, 0));
        }

        // What Print gives. This and the next two say where it ends.
        public static int Write(double number, byte[] to, int at)
        {
            var size = Math.Abs(number);
            if (!Floats.IsFinite(size))
            {
                var word = double.IsNaN(size) ? "NaN" : number > 0 ? "Infinity" : "-Infinity";
                return at + Encoding.ASCII.GetBytes(word, 0, word.Length, to, at);
            }
            if (size <= int.MaxValue && (int)number == number)
            {
                return WriteSigned((int)number, to, at);
            }
            to[at] = (byte)'-';
            at += number < 0 ? 1 : 0;
            var (digits, power) = Shortest(size);
            if (size >= 1e-6 && size < 1e21)
            {
                return WriteDecimal(digits, power, to, at);
            }
            var places = CountOf(digits) - 1;
            at = WriteDecimal(digits, -places, to, at);
            (to[at], to[at + 1]) = ((byte)'e', (byte)'+');
            return WriteSigned(power + places, to, at + (power + places >= 0 ? 2 : 1));
        }

        public static int WriteSigned(int number, byte[] to, int at)
        {
            to[at] = (byte)'-';
            return WriteWhole((ulong)Math.Abs((long)number), to, number < 0 ? at + 1 : at);
        }

        public static int WriteWhole(ulong number, byte[] to, int at) => WriteDecimal(number, 0, to, at);

        // The digits times ten to a power.
        private static int WriteDecimal(ulong digits, int power, byte[] to, int start)
        {
            var count = CountOf(digits);
            var end = start + (power >= 0 ? count + power : Math.Max(count, 1 - power) + 1);
            for (var at = end - 1; at >= start; at--)
            {
                if (at >= end - power || (power < 0 && at == end - 1 + power))
                {
                    to[at] = (byte)(power < 0 ? '.' : '0');
                    continue;
                }
                var rest = digits / 10;
                (to[at], digits) = ((byte)('0' + (digits - rest * 10)), rest);
            }
            return end;
        }

        private static int CountOf(ulong digits)
        {
            var count = 1;
            for (var limit = 10UL; digits >= limit && ++count < 20;)
            {
                limit *= 10;
            }
            return count;
        }

        // The number is the digits times ten to the power.
        private static (ulong Digits, int Power) Shortest(double size)
        {
            // So many places give 18 or 19 digits, of which at least one can go.
            var places = 17 - (int)Math.Floor(((BitConverter.DoubleToInt64Bits(size) >> 52) - 1023) * 0.30103);
            if (places is < 0 or > Decimals.MostPlaces)
            {
                return ShortestByFractions(size);
            }
            var (least, digits, greatest) = Decimals.Around(size, places);
            var isNearerTheNext = false;
            for (; (least + 9) / 10 <= greatest / 10; places--)
            {
                (least, greatest, isNearerTheNext, digits) = ((least + 9) / 10, greatest / 10, digits % 10 >= 5, digits / 10);
            }
            return (digits < least || (isNearerTheNext && digits < greatest) ? digits + 1 : digits, -places);
        }

        // Steele and White's method: digits are given out until they lie nearer to this float than to a neighbour.
        private static (ulong Digits, int Power) ShortestByFractions(double size)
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
            for (var digits = 0UL; ;)
            {
                var digit = (int)BigInteger.DivRem(rest * 10, unit, out rest);
                (above, below) = (above * 10, below * 10);
                var (mayRoundDown, mayRoundUp) = (IsWithin(rest, below), IsWithin(unit - rest, above));
                var roundsUp = mayRoundUp && (!mayRoundDown || rest * 2 >= unit);
                (digits, point) = (digits * 10 + (ulong)(digit + (roundsUp ? 1 : 0)), point - 1);
                if (mayRoundDown || mayRoundUp)
                {
                    return (digits, point);
                }
            }
        }
    }
}

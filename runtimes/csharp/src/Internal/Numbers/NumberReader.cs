#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Numerics;

    // Gives the float nearest to a decimal, which double.Parse does not on every platform. What is no number gives NaN.
    internal static class NumberReader
    {
        private const int MostExactDigits = 15;
        private const int MostDigitsInALong = 18;
        private const int MostExactPower = 22;
        // No decimal halfway between two floats has more.
        private const int MostDigits = 800;

        // As a file holds it.
        public static double Read(string text) => Read(text, 0, text.Length);

        // As an operator takes it.
        public static double ReadInExpression(string text)
        {
            var (start, end) = (0, text.Length);
            while (start < end && Unicode.IsSpace(text[start]))
            {
                start++;
            }
            while (start < end && Unicode.IsSpace(text[end - 1]))
            {
                end--;
            }
            if (end - start > 2 && text[start] == '0' && text[start + 1] is 'x' or 'X')
            {
                return ReadHexadecimal(text, start + 2, end);
            }
            var isOtherWord = start < end && char.IsLetter(text[end - 1])
                && (end - start < 8 || string.CompareOrdinal(text, end - 8, "Infinity", 0, 8) != 0);
            return start == end ? 0 : isOtherWord ? double.NaN : Read(text, start, end);
        }

        public static int HexadecimalDigit(char unit) =>
            IsDigit(unit) ? unit - '0' : (unit | 0x20) is >= 'a' and <= 'f' ? (unit | 0x20) - 'a' + 10 : -1;

        public static bool IsDigit(char unit) => unit is >= '0' and <= '9';

        private static double ReadHexadecimal(string text, int start, int end)
        {
            ulong number = 0;
            for (var at = start; at < end; at++)
            {
                var digit = HexadecimalDigit(text[at]);
                if (digit < 0 || number >> 60 != 0)
                {
                    return double.NaN;
                }
                number = number << 4 | (uint)digit;
            }
            // Some runtimes round twice in a plain cast.
            return (long)(number >> 32) * Floats.TwoTo32 + (long)(number & uint.MaxValue);
        }

        public static double Read(string text, int start, int end)
        {
            var isNegative = TakeSign(text, ref start, end);
            var isInfinite = Unicode.Spells(text, start, end, "infinity") || Unicode.Spells(text, start, end, "inf");
            var size = isInfinite ? double.PositiveInfinity : ReadUnsigned(text, start, end);
            return isNegative ? -size : size;
        }

        private static bool TakeSign(string text, ref int at, int end) => at < end && text[at] is '+' or '-' && text[at++] == '-';

        private static double ReadUnsigned(string text, int start, int end)
        {
            var (at, hasPoint, significant) = (start, false, 0);
            long leading = 0, power = 0;
            for (; at < end && (IsDigit(text[at]) || (text[at] == '.' && !hasPoint)); at++)
            {
                power -= hasPoint ? 1 : 0;
                hasPoint |= text[at] == '.';
                if (text[at] != '.' && (significant > 0 || text[at] != '0') && ++significant <= MostDigitsInALong)
                {
                    leading = leading * 10 + (text[at] - '0');
                }
            }
            if (at - start == (hasPoint ? 1 : 0) || ReadExponent(text, at, end) is not { } exponent)
            {
                return double.NaN;
            }
            power += exponent;
            if (significant == 0 || Math.Abs(power + significant) > 400)
            {
                return significant == 0 || power + significant < 0 ? 0 : double.PositiveInfinity;
            }
            if (significant <= MostExactDigits && Math.Abs(power) <= MostExactPower)
            {
                return power < 0 ? leading / Floats.TenTo((int)-power) : leading * Floats.TenTo((int)power);
            }
            if (significant <= MostDigitsInALong && power is <= 0 and >= -Decimals.MostPlaces)
            {
                return Corrected(leading / Floats.TenTo((int)-power), (ulong)leading, (int)-power);
            }
            return Nearest(text.Substring(start, at - start).Replace(".", "").TrimStart('0'), (int)(power + significant));
        }

        // Steps from a guess that is a few floats off to the one that the digits read as.
        private static double Corrected(double guess, ulong digits, int places)
        {
            while (Decimals.Around(guess, places) is var (least, _, greatest) && (digits < least || digits > greatest))
            {
                guess = BitConverter.Int64BitsToDouble(BitConverter.DoubleToInt64Bits(guess) + (digits < least ? -1 : 1));
            }
            return guess;
        }

        private static long? ReadExponent(string text, int at, int end)
        {
            if (at == end || text[at] is not ('e' or 'E'))
            {
                return at == end ? 0 : null;
            }
            at++;
            var isNegative = TakeSign(text, ref at, end);
            long? exponent = null;
            for (; at < end && IsDigit(text[at]); at++)
            {
                exponent = Math.Min((exponent ?? 0) * 10 + (text[at] - '0'), uint.MaxValue);
            }
            return at < end ? null : isNegative ? -exponent : exponent;
        }

        // The number is 0.digits times ten to the power of point.
        private static double Nearest(string digits, int point)
        {
            digits = digits.TrimEnd('0');
            digits = digits.Length > MostDigits ? digits.Substring(0, MostDigits) + "1" : digits;
            var power = point - digits.Length;
            var top = BigInteger.Parse(digits, System.Globalization.CultureInfo.InvariantCulture) * BigInteger.Pow(10, Math.Max(power, 0));
            var bottom = BigInteger.Pow(10, Math.Max(-power, 0));
            // From a guess that leaves too many bits, up to the power of two that leaves 53.
            for (var twos = Math.Max((int)((point - 1) * 3.321928) - 54, -1074); ; twos++)
            {
                var divisor = bottom << Math.Max(twos, 0);
                var quotient = BigInteger.DivRem(top << Math.Max(-twos, 0), divisor, out var rest);
                if (quotient < 1L << 53)
                {
                    var roundsUp = rest * 2 > divisor || (rest * 2 == divisor && !quotient.IsEven);
                    var mantissa = (long)quotient + (roundsUp ? 1 : 0);
                    return twos > 971 ? double.PositiveInfinity : BitConverter.Int64BitsToDouble(((twos + 1074L) << 52) + mantissa);
                }
            }
        }
    }
}

#nullable enable

namespace Sandtable.Internal
{
    using System;

    // Exact sums in 128 bits, which spare floats of everyday sizes the big integers that printing and reading otherwise need.
    internal static class Decimals
    {
        // Five to this power is the last below 2^63.
        public const int MostPlaces = 27;

        private static readonly ulong[] PowersOfFive = FivesUpTo(MostPlaces);

        // With the point moved right by so many places: the least and the greatest whole number that read as this float, and its own whole part.
        // The float is positive and normal, and the results must be from 1 to 2^63.
        public static (ulong Least, ulong Whole, ulong Greatest) Around(double size, int places)
        {
            var bits = BitConverter.DoubleToInt64Bits(size);
            var fraction = (ulong)bits & ((1UL << 52) - 1);
            var (quarters, fives, shift) = (4 * (fraction | (1UL << 52)), PowersOfFive[places], 1077 - (int)(bits >> 52) - places);
            var below = Scale(quarters - (fraction == 0 ? 1UL : 2), fives, shift, out var isBelowExact);
            var above = Scale(quarters + 2, fives, shift, out var isAboveExact);
            // A decimal halfway between two floats reads as the even one.
            var isEven = fraction % 2 == 0;
            return (isBelowExact && isEven ? below : below + 1, Scale(quarters, fives, shift, out _), isAboveExact && !isEven ? above - 1 : above);
        }

        // The whole part of a times b over two to the power of shift. As b is odd, only a's low bits can be lost.
        private static ulong Scale(ulong a, ulong b, int shift, out bool isExact)
        {
            unchecked
            {
                var (a0, a1, b0, b1) = (a & uint.MaxValue, a >> 32, b & uint.MaxValue, b >> 32);
                var (low, high) = (a * b, a1 * b1 + ((a1 * b0 + a0 * b1 + (a0 * b0 >> 32)) >> 32));
                isExact = shift <= 0 || (shift < 64 && a << (64 - shift) == 0);
                return shift <= 0 ? low << -shift : shift < 64 ? high << (64 - shift) | low >> shift : high >> (shift - 64);
            }
        }

        private static ulong[] FivesUpTo(int most)
        {
            var powers = new ulong[most + 1];
            for (var nth = 0; nth <= most; nth++)
            {
                powers[nth] = nth == 0 ? 1 : 5 * powers[nth - 1];
            }
            return powers;
        }
    }
}

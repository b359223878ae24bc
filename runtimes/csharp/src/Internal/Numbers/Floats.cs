#nullable enable

namespace Sandtable.Internal
{
    using System;

    // C# leaves a cast undefined outside its type's range. These saturate, and take NaN as 0.
    internal static class Floats
    {
        public const double TwoTo32 = 4_294_967_296.0;

        public static int ToInt(double x) => x >= int.MaxValue ? int.MaxValue : x <= int.MinValue ? int.MinValue : double.IsNaN(x) ? 0 : (int)x;

        // Mono casts to a long in one instruction, and to an unsigned type in a call.
        public static uint ToUInt(double x) => x >= uint.MaxValue ? uint.MaxValue : x > 0 ? (uint)(long)x : 0;

        public static ulong ToULong(double x) => x >= TwoTo32 * TwoTo32 ? ulong.MaxValue : x >= long.MaxValue ? (ulong)x : x > 0 ? (ulong)(long)x : 0;

        // The low 32 bits of its whole part.
        public static int LowBits(double x) => IsFinite(x) ? unchecked((int)(long)(x % TwoTo32)) : 0;

        // A negative zero is none.
        public static bool IsInt(double x) => BitConverter.DoubleToInt64Bits(ToInt(x)) == BitConverter.DoubleToInt64Bits(x);

        public static bool IsFinite(double x) => Math.Abs(x) < double.PositiveInfinity;

        // True for a negative zero too.
        public static bool HasSign(double x) => BitConverter.DoubleToInt64Bits(x) < 0;

        // Exact up to the power of 22.
        public static double TenTo(int power)
        {
            var result = 1.0;
            while (power-- > 0)
            {
                result *= 10;
            }
            return result;
        }
    }
}

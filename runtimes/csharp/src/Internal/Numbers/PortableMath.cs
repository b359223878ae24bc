#nullable enable

namespace Sandtable.Internal
{
    using System;

    // Powers, logarithms and trigonometry that give the same bits in every runtime.
    // Those of System.Math differ in the last bit between platforms, which can change a decision.
    internal static class PortableMath
    {
        public const double Tau = 2 * Math.PI;
        private const double HalfPiRest = -1.4973849048591698e-33;
        private const double RootOfTwo = 1.4142135623730951;
        private const double LeastNormal = 2.2250738585072014e-308;
        private static readonly Pair HalfPi = new(Math.PI / 2, 6.123233995736766e-17);
        private static readonly Pair LnOfTwo = new(0.6931471805599453, 2.3190468138462996e-17);

        public static double Exp(double x) => ExpOf(x);

        public static double Ln(double x) =>
            x == 0 ? double.NegativeInfinity : double.IsPositiveInfinity(x) ? x : x > 0 ? LnOf(x).High : double.NaN;

        public static double Sin(double x) => x == 0 ? x : Sine(x, 0);

        public static double Cos(double x) => Sine(x, 1);

        // Its special cases are those of C.
        public static double Pow(double x, double y)
        {
            if (y == 0 || x == 1)
            {
                return 1;
            }
            if (double.IsNaN(x) || double.IsNaN(y) || (x < 0 && Floats.IsFinite(x) && Math.Floor(y) != y))
            {
                return double.NaN;
            }
            var radix = Math.Abs(x);
            var size = radix == 1 || y == 1 ? radix
                : y == 2 ? radix * radix
                : radix == 0 || double.IsInfinity(radix) || Math.Abs(y) > 1e20 ? ((radix > 1) == (y > 0) ? double.PositiveInfinity : 0)
                : ExpOf(LnOf(radix) * y);
            return Floats.HasSign(x) && Math.Abs(y % 2) == 1 ? -size : size;
        }

        public static double Atan2(double y, double x)
        {
            if (double.IsNaN(x) || double.IsNaN(y))
            {
                return double.NaN;
            }
            var isSteep = Math.Abs(y) > Math.Abs(x);
            var (small, large) = isSteep ? (Math.Abs(x), Math.Abs(y)) : (Math.Abs(y), Math.Abs(x));
            var slope = small == 0 || double.IsInfinity(large)
                ? (Pair)(double.IsInfinity(small) ? 1.0 : 0.0)
                : (Pair)TimesTwoTo(small, -ExponentOf(large)) / TimesTwoTo(large, -ExponentOf(large));
            var angle = slope.High > 0.4142 ? HalfPi * 0.5 + Arctangent((slope - 1) / (slope + 1)) : Arctangent(slope);
            angle = isSteep ? HalfPi - angle : angle;
            angle = Floats.HasSign(x) ? HalfPi * 2 - angle : angle;
            return Floats.HasSign(y) == Floats.HasSign(angle.High) ? angle.High : -angle.High;
        }

        private static Pair Arctangent(Pair z) => OddSeries(z, -(z * z), 32);

        private static double TwoTo(int power) => BitConverter.Int64BitsToDouble((power + 1023L) << 52);

        // In two steps, so that each power of two is a float.
        private static double TimesTwoTo(double x, int power) => x * TwoTo(power / 2) * TwoTo(power - power / 2);

        // The power of two at or below a positive, finite number.
        private static int ExponentOf(double x) =>
            x < LeastNormal ? ExponentOf(TimesTwoTo(x, 64)) - 64 : (int)(BitConverter.DoubleToInt64Bits(x) >> 52) - 1023;

        // x + x * step / 3 + x * step^2 / 5 and so on, which is an arctangent or its hyperbolic twin.
        private static Pair OddSeries(Pair x, Pair step, int terms)
        {
            Pair sum = 0;
            for (var k = terms - 1; k >= 0; k--)
            {
                sum = (Pair)1 / (2 * k + 1) + step * sum;
            }
            return x * sum;
        }

        private static double ExpOf(Pair x)
        {
            if (double.IsNaN(x.High) || Math.Abs(x.High) > 750)
            {
                return x.High < 0 ? 0 : x.High + double.PositiveInfinity;
            }
            var twos = Math.Floor(x.High / LnOfTwo.High + 0.5);
            var rest = x - LnOfTwo * twos;
            Pair sum = 1;
            for (var k = 19; k >= 1; k--)
            {
                sum = 1 + rest / k * sum;
            }
            return TimesTwoTo(sum.High, (int)twos);
        }

        private static Pair LnOf(double x)
        {
            var twos = ExponentOf(x);
            twos += TimesTwoTo(x, -twos) > RootOfTwo ? 1 : 0;
            var nearOne = TimesTwoTo(x, -twos);
            var z = (nearOne - 1) / Pair.ExactSum(nearOne, 1);
            return LnOfTwo * twos + 2 * OddSeries(z, z * z, 17);
        }

        // The sine of an angle that is so many quarter turns further on.
        private static double Sine(double x, double quarters)
        {
            // So far out, neighbouring floats are an eighth of a radian apart.
            x = Math.Abs(x) > 1e15 ? x % Tau : x;
            var turns = Math.Floor(x / HalfPi.High + 0.5);
            var rest = x - Pair.ExactProduct(turns, HalfPi.High) - Pair.ExactProduct(turns, HalfPi.Low) - turns * HalfPiRest;
            var quarter = (turns + quarters) % 4;
            quarter += quarter < 0 ? 4 : 0;
            var (isCosine, square) = (quarter == 1 || quarter == 3, rest * rest);
            Pair series = 1;
            for (var k = 12; k >= 1; k--)
            {
                series = 1 - square / (2 * k * (isCosine ? 2 * k - 1 : 2 * k + 1)) * series;
            }
            var size = isCosine ? series.High : (rest * series).High;
            return quarter >= 2 ? -size : size;
        }
    }
}

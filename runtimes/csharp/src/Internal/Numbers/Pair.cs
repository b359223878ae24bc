#nullable enable

namespace Sandtable.Internal
{
    // A float, and what rounding to it left over: about 100 bits in all. The order of every operation matters.
    internal readonly struct Pair
    {
        public readonly double High, Low;

        public Pair(double high, double low) => (High, Low) = (high, low);

        public static implicit operator Pair(double x) => new(x, 0);

        public static Pair operator -(Pair a) => new(-a.High, -a.Low);

        public static Pair operator -(Pair a, Pair b) => a + -b;

        public static Pair operator +(Pair a, Pair b)
        {
            var sum = ExactSum(a.High, b.High);
            return ExactSum(sum.High, sum.Low + (a.Low + b.Low));
        }

        public static Pair operator *(Pair a, Pair b)
        {
            var product = ExactProduct(a.High, b.High);
            return ExactSum(product.High, product.Low + (a.High * b.Low + a.Low * b.High));
        }

        public static Pair operator /(Pair a, Pair b)
        {
            var first = a.High / b.High;
            return ExactSum(first, (a - b * first).High / b.High);
        }

        public static Pair ExactSum(double a, double b)
        {
            var sum = a + b;
            var part = sum - a;
            return new Pair(sum, (a - (sum - part)) + (b - part));
        }

        public static Pair ExactProduct(double a, double b)
        {
            var (a1, b1, product) = (UpperHalf(a), UpperHalf(b), a * b);
            var (a2, b2) = (a - a1, b - b1);
            return new Pair(product, ((a1 * b1 - product) + a1 * b2 + a2 * b1) + a2 * b2);
        }

        private static double UpperHalf(double x)
        {
            var spread = 134_217_729.0 * x;
            return spread - (spread - x);
        }
    }
}

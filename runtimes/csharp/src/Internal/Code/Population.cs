#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    internal sealed class Population
    {
        // Values are rounded to thousandths, so that one written down in a roster is the very same.
        private const double Steps = 1_000;
        // At worst one draw in three is within bounds, so this many never all miss.
        private const ulong MostDraws = 200;

        public readonly string Name;
        private readonly (string Attribute, double Mean, double Deviation)[] spreads;
        private readonly (string, Value)[] descriptors;

        public Population(string name, (string, double, double)[] spreads, (string, Value)[] descriptors) =>
            (Name, this.spreads, this.descriptors) = (name, spreads, descriptors);

        // The globals that one individual starts with. Dice go by an attribute's name, so that adding one changes no other.
        public IEnumerable<(string Name, Value Value)> Draw(ulong seed, uint individual)
        {
            var dice = Dice.For(seed, individual, Purpose.Attribute);
            return spreads
                .Select(it => (it.Attribute, (Value)Rounded(DrawWithinBounds(dice.With(Dice.KeyOf(it.Attribute)), it.Mean, it.Deviation))))
                .Concat(descriptors);
        }

        // Clamping would heap individuals on 0 and 1.
        private static double DrawWithinBounds(Dice dice, double mean, double deviation)
        {
            for (ulong nth = 0; nth < MostDraws; nth++)
            {
                var (u, v) = (dice.With(2 * nth).Unit, dice.With(2 * nth + 1).Unit);
                var value = mean + deviation * Math.Sqrt(-2 * PortableMath.Ln(1 - u)) * PortableMath.Cos(PortableMath.Tau * v);
                if (value >= 0 && value <= 1)
                {
                    return value;
                }
            }
            return mean;
        }

        // Halves go away from zero.
        private static double Rounded(double value)
        {
            var size = Math.Abs(value * Steps);
            var whole = size - Math.Floor(size) >= 0.5 ? Math.Ceiling(size) : Math.Floor(size);
            return (Floats.HasSign(value) ? -whole : whole) / Steps;
        }
    }
}

#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    // An attribute's normal distribution. One that is correlated with others takes some of each one's roll: those are its loadings.
    internal sealed class Spread
    {
        public readonly string Attribute;
        public readonly double Mean;
        public readonly bool IsCorrelated;
        private readonly double deviation, least, most;
        private readonly (string Attribute, double Share)[] loadings;

        public Spread(string attribute, double mean, double deviation, (double, double) range, (string, double)[] loadings)
        {
            (Attribute, Mean, this.deviation, (least, most), IsCorrelated) = (attribute, mean, deviation, range, loadings.Length > 0);
            this.loadings = IsCorrelated ? loadings : new[] { (attribute, 1.0) };
        }

        // Dice go by an attribute's name, so that adding one changes no other.
        public double Attempt(Dice dice, ulong nth)
        {
            var value = Mean;
            foreach (var (attribute, share) in loadings)
            {
                var own = dice.With(Dice.KeyOf(attribute));
                var (u, v) = (own.With(2 * nth).Unit, own.With(2 * nth + 1).Unit);
                value += deviation * share * Math.Sqrt(-2 * PortableMath.Ln(1 - u)) * PortableMath.Cos(PortableMath.Tau * v);
            }
            return value;
        }

        public bool Allows(double value) => value >= least && value <= most;
    }

    internal sealed class Population
    {
        // Values are rounded to thousandths, so that one written down in a roster is the very same.
        private const double Steps = 1_000;
        // One alone is within bounds at least one time in three, so this many never all miss.
        private const ulong MostDraws = 200;

        public readonly string Name;
        private readonly Spread[] spreads;
        private readonly (string, Value)[] descriptors;
        private readonly (string Name, double Weight)[] parts;
        private Population[] partsFound = Array.Empty<Population>();

        public Population(string name, Spread[] spreads, (string, Value)[] descriptors, (string, double)[] parts) =>
            (Name, this.spreads, this.descriptors, this.parts) = (name, spreads, descriptors, parts);

        // Finds the parts of each mixture among the others.
        public static Population[] Linked(Population[] all)
        {
            var unmixed = all.Where(it => it.parts.Length == 0).ToLookup(it => it.Name);
            foreach (var population in all)
            {
                population.partsFound = Array.ConvertAll(
                    population.parts,
                    part => unmixed[part.Name].LastOrDefault() ?? throw new Damage("a mixture's part is missing, or is a mixture too"));
            }
            return all;
        }

        // The globals that one individual starts with.
        public IEnumerable<(string Name, Value Value)> Draw(ulong seed, uint individual)
        {
            var own = DrawOwn(seed, individual).ToArray();
            return parts.Length == 0
                ? own
                : PartFor(seed, individual).DrawOwn(seed, individual).Where(drawn => own.All(it => it.Name != drawn.Name)).Concat(own);
        }

        private IEnumerable<(string Name, Value Value)> DrawOwn(ulong seed, uint individual)
        {
            var dice = Dice.For(seed, individual, Purpose.Attribute);
            var together = FirstFit(dice, spreads.Where(it => it.IsCorrelated).ToArray());
            double ValueOf(Spread spread) => (spread.IsCorrelated ? together : FirstFit(dice, spread)) is ulong nth ? spread.Attempt(dice, nth) : spread.Mean;
            return spreads.Select(it => (it.Attribute, (Value)Rounded(ValueOf(it)))).Concat(descriptors);
        }

        private Population PartFor(ulong seed, uint individual)
        {
            var left = parts.Aggregate(0.0, (sum, part) => sum + part.Weight) * Dice.For(seed, individual, Purpose.Part).Unit;
            var nth = 0;
            while (nth + 1 < parts.Length && !((left -= parts[nth].Weight) < 0))
            {
                nth++;
            }
            return partsFound[nth];
        }

        // The first attempt in which all these are within their bounds. Clamping would heap individuals on the bounds.
        private static ulong? FirstFit(Dice dice, params Spread[] spreads)
        {
            for (ulong nth = 0; nth < MostDraws; nth++)
            {
                if (spreads.All(it => it.Allows(it.Attempt(dice, nth))))
                {
                    return nth;
                }
            }
            return null;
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

#nullable enable

namespace Sandtable.Internal
{
    using System;

    // The order in which a choice tries its connectors.
    internal sealed partial class Machine
    {
        // The connectors of each choice on the path, with their ranks, in the order in which they are tried.
        private Connector[] ranked = new Connector[8];
        private double[] ranks = new double[8];
        private int rankedCount;

        // Adds a choice's connectors to the ranked ones, the best first, and says where they end.
        private int Rank(Condition choice)
        {
            var first = rankedCount;
            if (first + choice.Exits.Length > ranked.Length)
            {
                Array.Resize(ref ranked, 2 * (first + choice.Exits.Length));
                Array.Resize(ref ranks, ranked.Length);
            }
            foreach (var connector in choice.Exits)
            {
                searched = connector.Number;
                if (connector.Weight is null || RankOf(choice, connector, connector.Weight.Number(this)) is not { } rank)
                {
                    continue;
                }
                var place = rankedCount++;
                for (; place > first && ranks[place - 1] < rank; place--)
                {
                    (ranked[place], ranks[place]) = (ranked[place - 1], ranks[place - 1]);
                }
                (ranked[place], ranks[place]) = (connector, rank);
            }
            return rankedCount;
        }

        // By chance, the first of any subset is drawn by weight. So a path that is shut skews nothing.
        private double? RankOf(Condition choice, Connector connector, double weight) =>
            choice.Choice == ChoiceBy.Score ? (double.IsNaN(weight) ? double.NegativeInfinity : weight)
            : weight > 0 ? PortableMath.Ln(1 - DiceOfVisit(Purpose.Choice, connector.Key).Unit) / weight
            : default(double?);
    }
}

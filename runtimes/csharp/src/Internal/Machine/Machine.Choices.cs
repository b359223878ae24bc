#nullable enable

namespace Sandtable.Internal
{
    using System.Collections.Generic;

    // The order in which a choice tries its connectors.
    internal sealed partial class Machine
    {
        // The connectors of each choice on the path, with their ranks, in the order in which they are tried.
        private readonly List<(double Rank, Connector Connector)> ranked = new();

        // Adds a choice's connectors to the ranked ones, the best first.
        private Untried Rank(Condition choice)
        {
            var first = ranked.Count;
            foreach (var connector in choice.Exits)
            {
                searchedId = connector.Id;
                if (connector.Weight is null || RankOf(choice, connector, NumberOf(connector.Weight)) is not { } rank)
                {
                    continue;
                }
                var place = ranked.Count;
                while (place > first && ranked[place - 1].Rank < rank)
                {
                    place--;
                }
                ranked.Insert(place, (rank, connector));
            }
            return new Untried { Next = first, End = ranked.Count };
        }

        // By chance, the first of any subset is drawn by weight. So a path that is shut skews nothing.
        private double? RankOf(Condition choice, Connector connector, double weight) =>
            choice.Choice == ChoiceBy.Score ? (double.IsNaN(weight) ? double.NegativeInfinity : weight)
            : weight > 0 ? PortableMath.Ln(1 - DiceOfVisit(Purpose.Choice, (double)connector.Key).Unit) / weight
            : default(double?);
    }
}

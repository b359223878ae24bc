#nullable enable

namespace Sandtable.Internal
{
    using System;

    // The built-in functions from numbers to a number, which concern only the agent that asks.
    internal sealed partial class Machine
    {
        public double Reading(Core function, double a, double b, double c) => function switch
        {
            Core.Random => a + (b - a) * Draw(),
            Core.RandomInt => RandomInt(a, b),
            Core.Me => Asker.Number,
            _ => Holds(function, a, b, c) ? 1 : 0,
        };

        public int RandomInt(double a, double b)
        {
            var (low, high) = (a < b || double.IsNaN(b) ? a : b, a > b || double.IsNaN(b) ? a : b);
            return Floats.ToInt(low + Math.Floor((high - low + 1) * Draw()));
        }

        private bool Holds(Core function, double a, double b, double c) => function switch
        {
            Core.Failed => Frame.HasFailed,
            Core.Cooldown => HasCooled(a, b),
            Core.Chance => DiceOfVisit(Purpose.Chance, b).Unit < a,
            Core.Rate => DiceOfVisit(Purpose.Rate, b).With(state.Tick).Unit < a * gap / Code.Rules.TicksPerSecond,
            _ => TimeNode(function, a, b, c),
        };

        // The compiler adds an argument that tells this use from every other.
        private Dice DiceOfVisit(Purpose purpose, double use) => Dice.For(state.Seed, Asker.Number, purpose).With(Floats.ToULong(use)).With(Frame.Visit);

        private double Draw() => Dice.For(state.Seed, Asker.Number, Purpose.Draw).With(unchecked(++agent.Draws)).Unit;
    }
}

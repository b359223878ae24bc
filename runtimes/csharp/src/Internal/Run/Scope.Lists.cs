#nullable enable

namespace Sandtable.Internal
{
    using System.Collections.Generic;

    // Where the evaluation is among the items of lists.
    internal sealed class Iteration
    {
        // The budget of items for one agent's tick.
        private const int MostItems = 1_000_000;

        // What `it` stands for.
        public Value Item;
        public int ItemsSpent;
        // Whether the error under way is that of an empty list, which only makes a condition false.
        public bool HasMetAnEmptyList;

        public void SpendItem()
        {
            if (ItemsSpent == MostItems)
            {
                throw Fault.Fatal($"this went through more than {MostItems} items of lists in one tick");
            }
            ItemsSpent++;
        }
    }

    // The built-in functions that go through a list.
    internal abstract partial class Scope
    {
        protected virtual Iteration CurrentIteration => throw new Fault("a list can only be gone through in a running behavior");

        // The first operand is the list. For Best and OneOf, the last is its text.
        private Value CallOver(Over function, Expression[] operands)
        {
            var (items, formula) = (ValueOf(operands[0]).Items, operands[1]);
            if (items.Length == 0 && function is Over.Best or Over.OneOf)
            {
                var name = ValueOf(operands[operands.Length - 1]).Text;
                CurrentIteration.HasMetAnEmptyList = true;
                throw new Fault($"`{name}` is empty");
            }
            switch (function)
            {
                case Over.Where: return Where(items, formula);
                case Over.Some: return HasItem(items, formula, true);
                case Over.All: return !HasItem(items, formula, false);
                case Over.Sum: return Sum(items, formula);
                case Over.Best: return Best(items, formula);
                default: return items[(int)CallCore(Core.RandomInt, 0, items.Length - 1, default, default, default).Number];
            }
        }

        private Value Where(Value[] items, Expression test)
        {
            var kept = new List<Value>();
            foreach (var item in items)
            {
                if (ValueFor(item, test).IsTruthy)
                {
                    kept.Add(item);
                }
            }
            return Value.List(ValueList.Of(kept.ToArray()));
        }

        private bool HasItem(Value[] items, Expression test, bool result)
        {
            foreach (var item in items)
            {
                if (ValueFor(item, test).IsTruthy == result)
                {
                    return true;
                }
            }
            return false;
        }

        private double Sum(Value[] items, Expression value)
        {
            var sum = 0.0;
            foreach (var item in items)
            {
                sum += ValueFor(item, value).Number;
            }
            return sum;
        }

        private Value Best(Value[] items, Expression formula)
        {
            var (best, highest) = (items[0], double.NaN);
            foreach (var item in items)
            {
                var score = ValueFor(item, formula).Number;
                if (score > highest || (double.IsNaN(highest) && !double.IsNaN(score)))
                {
                    (best, highest) = (item, score);
                }
            }
            return best;
        }

        // A formula's value with `it` standing for an item.
        private Value ValueFor(in Value item, Expression formula)
        {
            var iteration = CurrentIteration;
            iteration.SpendItem();
            var outer = iteration.Item;
            iteration.Item = item;
            try
            {
                return ValueOf(formula);
            }
            finally
            {
                iteration.Item = outer;
            }
        }
    }
}

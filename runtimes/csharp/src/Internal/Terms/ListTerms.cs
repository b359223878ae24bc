#nullable enable

namespace Sandtable.Internal
{
    using System;

    // The terms that go through a list.
    internal static class ListTerms
    {
        // `it`.
        public sealed class CurrentItem : ValueTerm
        {
            public override Value ValueOf(Scope scope) => scope.Iteration.Item;
        }

        public sealed class Through : ValueTerm
        {
            // Whether a condition binds the result straight away. It then looks for an empty list itself, as an exception costs microseconds.
            public bool IsWatched;
            private readonly Over function;
            private readonly Term list, formula, name;

            // The name is the list's text, for Best and OneOf.
            public Through(Over function, Term list, Term formula, Term name) => (this.function, this.list, this.formula, this.name) = (function, list, formula, name);

            public override Value ValueOf(Scope scope)
            {
                var items = list.ValueOf(scope).Items;
                if (items.Length == 0)
                {
                    return OfNothing(scope);
                }
                if (function == Over.OneOf)
                {
                    return items[(scope as Machine ?? throw new Fault(CallTerms.Misplaced("RandomInt"))).RandomInt(0, items.Length - 1)];
                }
                var outer = scope.Iteration.Item;
                try
                {
                    return function switch
                    {
                        Over.Where => Where(scope, items),
                        Over.Some => HasItem(scope, items, true),
                        Over.All => !HasItem(scope, items, false),
                        Over.Sum => Sum(scope, items),
                        _ => items[Best(scope, items)],
                    };
                }
                finally
                {
                    scope.Iteration.Item = outer;
                }
            }

            private Value OfNothing(Scope scope)
            {
                switch (function)
                {
                    case Over.Where: return Value.ListOf(Array.Empty<Value>());
                    case Over.Some: return false;
                    case Over.All: return true;
                    case Over.Sum: return 0.0;
                }
                var text = name.ValueOf(scope).Text;
                scope.Iteration.HasMetAnEmptyList = true;
                return IsWatched ? Value.Null : throw new Fault($"`{text}` is empty");
            }

            private Value Where(Scope scope, Value[] items)
            {
                var (kept, count) = (Array.Empty<Value>(), 0);
                for (var nth = 0; nth < items.Length; nth++)
                {
                    scope.Iteration.TurnTo(items[nth]);
                    if (formula.Holds(scope))
                    {
                        kept = count == 0 ? new Value[items.Length - nth] : kept;
                        kept[count++] = items[nth];
                    }
                }
                Array.Resize(ref kept, count);
                return Value.ListOf(kept);
            }

            private bool HasItem(Scope scope, Value[] items, bool result)
            {
                for (var nth = 0; nth < items.Length; nth++)
                {
                    scope.Iteration.TurnTo(items[nth]);
                    if (formula.Holds(scope) == result)
                    {
                        return true;
                    }
                }
                return false;
            }

            private double Sum(Scope scope, Value[] items)
            {
                var sum = 0.0;
                for (var nth = 0; nth < items.Length; nth++)
                {
                    scope.Iteration.TurnTo(items[nth]);
                    sum += formula.Number(scope);
                }
                return sum;
            }

            private int Best(Scope scope, Value[] items)
            {
                var (best, highest) = (0, double.NaN);
                for (var nth = 0; nth < items.Length; nth++)
                {
                    scope.Iteration.TurnTo(items[nth]);
                    var score = formula.Number(scope);
                    if (score > highest || (double.IsNaN(highest) && !double.IsNaN(score)))
                    {
                        (best, highest) = (nth, score);
                    }
                }
                return best;
            }
        }
    }
}

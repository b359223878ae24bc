#nullable enable

namespace Sandtable.Internal
{
    // The terms that calculate with numbers and compare them. Each common operator has a class, so that none is looked up as it runs.
    internal static class NumberTerms
    {
        public static Term Calculating(Operator op, DataType type, Term a, Term b) => op switch
        {
            Operator.Add => new Add(type, a, b),
            Operator.Subtract => new Subtract(type, a, b),
            Operator.Multiply => new Multiply(type, a, b),
            Operator.Divide => new Divide(type, a, b),
            _ => new OtherCalculation(op, type, a, b),
        };

        public static Term Comparing(Operator op, Term a, Term b) => op switch
        {
            Operator.Equal => new Equal(a, b),
            Operator.NotEqual => new NotEqual(a, b),
            Operator.Less => new Less(a, b),
            Operator.LessOrEqual => new LessOrEqual(a, b),
            Operator.Greater => new Greater(a, b),
            _ => new GreaterOrEqual(a, b),
        };

        public sealed class ToInt : Term
        {
            private readonly Term number;

            public ToInt(Term number) : base(TypeKind.Int) => this.number = number;

            protected override double Compute(Scope scope) => Floats.ToInt(number.Number(scope));
        }

        public sealed class Formula : Term
        {
            private readonly Pure function;
            private readonly Term a, b, c;

            public Formula(Pure function, Term a, Term b, Term c) : base(TypeKind.Float) => (this.function, this.a, this.b, this.c) = (function, a, b, c);

            protected override double Compute(Scope scope) => PureFunctions.OfNumbers(function, a.Number(scope), b.Number(scope), c.Number(scope));
        }

        private abstract class Calculation : Term
        {
            protected readonly Term a, b;

            protected Calculation(DataType type, Term a, Term b) : base(type) => (this.a, this.b) = (a, b);
        }

        private abstract class Comparison : Test
        {
            protected readonly Term a, b;

            protected Comparison(Term a, Term b) => (this.a, this.b) = (a, b);
        }

        private sealed class Add : Calculation
        {
            public Add(DataType type, Term a, Term b) : base(type, a, b) { }

            protected override double Compute(Scope scope) => a.Number(scope) + b.Number(scope);
        }

        private sealed class Subtract : Calculation
        {
            public Subtract(DataType type, Term a, Term b) : base(type, a, b) { }

            protected override double Compute(Scope scope) => a.Number(scope) - b.Number(scope);
        }

        private sealed class Multiply : Calculation
        {
            public Multiply(DataType type, Term a, Term b) : base(type, a, b) { }

            protected override double Compute(Scope scope) => a.Number(scope) * b.Number(scope);
        }

        private sealed class Divide : Calculation
        {
            public Divide(DataType type, Term a, Term b) : base(type, a, b) { }

            protected override double Compute(Scope scope) => a.Number(scope) / b.Number(scope);
        }

        private sealed class OtherCalculation : Calculation
        {
            private readonly Operator op;

            public OtherCalculation(Operator op, DataType type, Term a, Term b) : base(type, a, b) => this.op = op;

            protected override double Compute(Scope scope) => op.Calculate(a.Number(scope), b.Number(scope));
        }

        private sealed class Equal : Comparison
        {
            public Equal(Term a, Term b) : base(a, b) { }

            public override bool Holds(Scope scope) => a.Number(scope) == b.Number(scope);
        }

        private sealed class NotEqual : Comparison
        {
            public NotEqual(Term a, Term b) : base(a, b) { }

            public override bool Holds(Scope scope) => a.Number(scope) != b.Number(scope);
        }

        private sealed class Less : Comparison
        {
            public Less(Term a, Term b) : base(a, b) { }

            public override bool Holds(Scope scope) => a.Number(scope) < b.Number(scope);
        }

        private sealed class LessOrEqual : Comparison
        {
            public LessOrEqual(Term a, Term b) : base(a, b) { }

            public override bool Holds(Scope scope) => a.Number(scope) <= b.Number(scope);
        }

        private sealed class Greater : Comparison
        {
            public Greater(Term a, Term b) : base(a, b) { }

            public override bool Holds(Scope scope) => a.Number(scope) > b.Number(scope);
        }

        private sealed class GreaterOrEqual : Comparison
        {
            public GreaterOrEqual(Term a, Term b) : base(a, b) { }

            public override bool Holds(Scope scope) => a.Number(scope) >= b.Number(scope);
        }
    }
}

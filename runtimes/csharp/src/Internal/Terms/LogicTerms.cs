#nullable enable

namespace Sandtable.Internal
{
    // The terms that decide which of their operands run.
    internal static class LogicTerms
    {
        public sealed class Not : Test
        {
            private readonly Term test;

            public Not(Term test) => this.test = test;

            public override bool Holds(Scope scope) => !test.Holds(scope);
        }

        public sealed class And : Test
        {
            private readonly Term a, b;

            public And(Term a, Term b) => (this.a, this.b) = (a, b);

            public override bool Holds(Scope scope) => a.Holds(scope) && b.Holds(scope);
        }

        public sealed class Or : Test
        {
            private readonly Term a, b;

            public Or(Term a, Term b) => (this.a, this.b) = (a, b);

            public override bool Holds(Scope scope) => a.Holds(scope) || b.Holds(scope);
        }

        public sealed class IsTruthy : Test
        {
            private readonly Term value;

            public IsTruthy(Term value) => this.value = value;

            public override bool Holds(Scope scope) => value.ValueOf(scope).IsTruthy;
        }

        // `&&` or `||` that gives one of its operands, as JavaScript's do.
        public sealed class Either : ValueTerm
        {
            private readonly bool isOr;
            private readonly Term a, b;

            public Either(bool isOr, Term a, Term b) => (this.isOr, this.a, this.b) = (isOr, a, b);

            public override Value ValueOf(Scope scope)
            {
                var first = a.ValueOf(scope);
                return first.IsTruthy == isOr ? first : b.ValueOf(scope);
            }
        }

        // If its type has words, they are those of both branches.
        public sealed class Choice : Term
        {
            private readonly Term test, yes, no;

            public Choice(DataType type, Term test, Term yes, Term no) : base(type) => (this.test, this.yes, this.no) = (test, yes, no);

            public override Value ValueOf(Scope scope) => Type.Width > 0 ? base.ValueOf(scope) : (test.Holds(scope) ? yes : no).ValueOf(scope);

            protected override double Compute(Scope scope) => (test.Holds(scope) ? yes : no).Number(scope);
        }

        public sealed class Sequence : ValueTerm
        {
            private readonly Term[] before;
            private readonly Term last;

            public Sequence(Term[] before, Term last) => (this.before, this.last) = (before, last);

            public override Value ValueOf(Scope scope)
            {
                foreach (var term in before)
                {
                    term.Run(scope);
                }
                return last.ValueOf(scope);
            }
        }
    }
}

#nullable enable

namespace Sandtable.Internal
{
    using System;

    // The terms whose operands are values of any kind.
    internal static class ValueTerms
    {
        // The words of a value. One of another kind gives zeros.
        public sealed class Unpacked : Term
        {
            private readonly Term value;

            public Unpacked(Term value, DataType type) : base(type) => this.value = value;

            protected override double Compute(Scope scope) => Type.IsNumber ? value.ValueOf(scope).Number : scope.Unpack(value.ValueOf(scope).KeptAs(Type));
        }

        public sealed class Converted : Term
        {
            private readonly Term operand;
            private readonly Expected expected;

            public Converted(Term operand, Expected expected) : base(expected.Type) => (this.operand, this.expected) = (operand, expected);

            public override Value ValueOf(Scope scope)
            {
                if (Type.Width > 0)
                {
                    return base.ValueOf(scope);
                }
                var value = operand.ValueOf(scope);
                return expected.IsMetBy(value) ? value : scope.Code.Convert(value, expected.Type);
            }

            protected override double Compute(Scope scope)
            {
                var value = operand.ValueOf(scope);
                return expected.IsMetBy(value) ? scope.Unpack(value) : Convert(scope, value);
            }

            private double Convert(Scope scope, in Value value) => scope.Unpack(scope.Code.Convert(value, expected.Type));
        }

        public sealed class Calculation : ValueTerm
        {
            private readonly Operator op;
            private readonly Term a, b;

            public Calculation(Operator op, Term a, Term b) => (this.op, this.a, this.b) = (op, a, b);

            public override Value ValueOf(Scope scope) => scope.Code.Calculate(op, a.ValueOf(scope), b.ValueOf(scope));
        }

        public sealed class Comparison : Test
        {
            private readonly Operator op;
            private readonly Term a, b;

            public Comparison(Operator op, Term a, Term b) => (this.op, this.a, this.b) = (op, a, b);

            public override bool Holds(Scope scope) => scope.Code.Compare(op, a.ValueOf(scope), b.ValueOf(scope));
        }

        // If(test, a, b), which evaluates all three.
        public sealed class If : ValueTerm
        {
            private readonly Term test, a, b;

            public If(Term test, Term a, Term b) => (this.test, this.a, this.b) = (test, a, b);

            public override Value ValueOf(Scope scope)
            {
                var (holds, first, second) = (test.Holds(scope), a.ValueOf(scope), b.ValueOf(scope));
                return holds ? first : second;
            }
        }

        public sealed class ToNumber : Term
        {
            private readonly Term value;

            public ToNumber(Term value) : base(TypeKind.Float) => this.value = value;

            protected override double Compute(Scope scope) => scope.Code.ToNumber(value.ValueOf(scope));
        }

        public sealed class Length : Term
        {
            private readonly Term of;

            public Length(Term of) : base(TypeKind.Float) => this.of = of;

            protected override double Compute(Scope scope) => PureFunctions.Length(scope.Code, of.ValueOf(scope));
        }

        public sealed class Item : ValueTerm
        {
            private readonly Term of, position;

            public Item(Term of, Term position) => (this.of, this.position) = (of, position);

            public override Value ValueOf(Scope scope) => PureFunctions.Item(scope.Code, of.ValueOf(scope), position.Number(scope));
        }

        public sealed class Contains : Test
        {
            private readonly Term list, item;

            public Contains(Term list, Term item) => (this.list, this.item) = (list, item);

            public override bool Holds(Scope scope) => PureFunctions.Count(scope.Code, list.ValueOf(scope).Items, item.ValueOf(scope), most: 1) > 0;
        }

        public sealed class Append : ValueTerm
        {
            private readonly Term list, item;

            public Append(Term list, Term item) => (this.list, this.item) = (list, item);

            public override Value ValueOf(Scope scope) => PureFunctions.Append(list.ValueOf(scope).Items, item.ValueOf(scope));
        }

        public sealed class Remove : ValueTerm
        {
            private readonly Term list, item;

            public Remove(Term list, Term item) => (this.list, this.item) = (list, item);

            public override Value ValueOf(Scope scope) => PureFunctions.Remove(scope.Code, list.ValueOf(scope).Items, item.ValueOf(scope));
        }

        public sealed class List : ValueTerm
        {
            private readonly Term[] items;

            public List(Term[] items) => this.items = items;

            public override Value ValueOf(Scope scope)
            {
                var values = items.Length == 0 ? Array.Empty<Value>() : new Value[items.Length];
                for (var nth = 0; nth < items.Length; nth++)
                {
                    values[nth] = items[nth].ValueOf(scope);
                }
                return Value.ListOf(values);
            }
        }
    }
}

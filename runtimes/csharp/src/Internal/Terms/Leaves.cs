#nullable enable

namespace Sandtable.Internal
{
    // The terms that have no operands.
    internal static class Leaves
    {
        public static Term Constant(in Value value, DataType type) => type.Width switch
        {
            0 => new ValueConstant(value),
            1 => new NumberConstant(value.Number, type),
            _ => new WideConstant(value.KeptAs(type), type),
        };

        public static Term Variable(Slot slot) => slot.Type.Width switch
        {
            0 => new ValueVariable(slot),
            1 => new FirstWord(slot, slot.Type),
            _ => new WideVariable(slot),
        };

        public sealed class FirstWord : Term
        {
            public FirstWord(Slot slot, DataType type) : base(type, slot) { }

            protected override double Compute(Scope scope) => Number(scope);
        }

        public sealed class Descriptor : Term
        {
            private readonly Category category;

            public Descriptor(Category category, DataType type) : base(type) => this.category = category;

            protected override double Compute(Scope scope) => scope.Globals.DescriptorIn(category);
        }

        public sealed class IsUnder : Test
        {
            private readonly Category category;
            private readonly int ancestor;

            public IsUnder(Category category, int ancestor) => (this.category, this.ancestor) = (category, ancestor);

            public override bool Holds(Scope scope) => scope.Globals.IsUnder(category, ancestor);
        }

        public sealed class Broken : ValueTerm
        {
            private readonly string message;

            public Broken(string message) => this.message = message;

            public override Value ValueOf(Scope scope) => throw new Fault(message);
        }

        private sealed class NumberConstant : Term
        {
            public NumberConstant(double number, DataType type) : base(type, number) { }

            protected override double Compute(Scope scope) => Number(scope);
        }

        private sealed class WideConstant : Term
        {
            private readonly Value value;

            public WideConstant(in Value value, DataType type) : base(type) => this.value = value;

            protected override double Compute(Scope scope) => scope.Unpack(value);
        }

        private sealed class ValueConstant : ValueTerm
        {
            private readonly Value value;

            public ValueConstant(in Value value) => this.value = value;

            public override Value ValueOf(Scope scope) => value;
        }

        private sealed class WideVariable : Term
        {
            private readonly bool isGlobal;
            private readonly int first;

            public WideVariable(Slot slot) : base(slot.Type) => (isGlobal, first) = (slot.IsGlobal, slot.Index);

            protected override double Compute(Scope scope)
            {
                var words = scope.Home(isGlobal).Words;
                return scope.Wide(words[first], words[first + 1], words[first + 2]);
            }
        }

        private sealed class ValueVariable : ValueTerm
        {
            private readonly bool isGlobal;
            private readonly int place;

            public ValueVariable(Slot slot) => (isGlobal, place) = (slot.IsGlobal, slot.Index);

            public override Value ValueOf(Scope scope) => scope.Home(isGlobal).Values[place];
        }
    }
}

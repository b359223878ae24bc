#nullable enable

namespace Sandtable.Internal
{
    // The terms that have no operands.
    internal static class Leaves
    {
        public static Term Constant(in Value value, DataType type) =>
            type.IsNumber ? new NumberConstant(value.Number, type)
            : type.Kind == TypeKind.Vector && value.Kind == ValueKind.Vector ? new VectorConstant(value.Parts)
            : new ValueConstant(value);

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

        private sealed class VectorConstant : Term
        {
            private readonly Vector3d vector;

            public VectorConstant(Vector3d vector) : base(TypeKind.Vector) => this.vector = vector;

            protected override double Compute(Scope scope) => scope.Wide(vector);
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

#nullable enable

namespace Sandtable.Internal
{
    using System.Runtime.CompilerServices;

    // An expression that is ready to run: an object for each operation, chosen at load by the types of its operands.
    // All but texts, lists and `any` are passed as bare words, since a Value is slow to make and to copy.
    internal abstract class Term
    {
        // What its words stand for. Only the Preparer changes it.
        public DataType Type;
        private readonly Source source;
        private readonly int index;
        private readonly double constant;

        protected Term(DataType type) => Type = type;

        protected Term(DataType type, double constant) => (Type, source, this.constant) = (type, Source.Constant, constant);

        protected Term(DataType type, Slot variable) => (Type, source, index) = (type, variable.IsGlobal ? Source.Global : Source.Local, variable.Index);

        private enum Source : byte { Computed, Constant, Local, Global }

        // Its first word. A vector or a handle leaves the other two in the scope, until another term runs.
        // Half of all operands are constants and variables, which are read here without a call.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public double Number(Scope scope) =>
            source == Source.Computed ? Compute(scope)
            : source == Source.Constant ? constant
            : (source == Source.Local ? scope.Frame.Words : scope.Globals.Words)[index];

        public virtual bool Holds(Scope scope) => Number(scope) != 0;

        public virtual Value ValueOf(Scope scope) => Value.FromWords(Number(scope), scope.Y, scope.Z, Type);

        // For its effects alone.
        public void Run(Scope scope)
        {
            if (Type.Width > 0)
            {
                Compute(scope);
            }
            else
            {
                ValueOf(scope);
            }
        }

        protected abstract double Compute(Scope scope);
    }

    // A term that is true or false.
    internal abstract class Test : Term
    {
        protected Test() : base(TypeKind.Bool) { }

        public abstract override bool Holds(Scope scope);

        protected sealed override double Compute(Scope scope) => Holds(scope) ? 1 : 0;
    }

    // A term whose result is no words.
    internal abstract class ValueTerm : Term
    {
        protected ValueTerm() : base(TypeKind.Any) { }

        public abstract override Value ValueOf(Scope scope);

        protected sealed override double Compute(Scope scope) => ValueOf(scope).Number;
    }
}

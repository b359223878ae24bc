#nullable enable

namespace Sandtable.Internal
{
    // The terms that make vectors and measure them.
    internal static class VectorTerms
    {
        public sealed class OfParts : Term
        {
            private readonly Term x, y, z;

            public OfParts(Term x, Term y, Term z) : base(TypeKind.Vector) => (this.x, this.y, this.z) = (x, y, z);

            protected override double Compute(Scope scope) => scope.Wide(x.Number(scope), y.Number(scope), z.Number(scope));
        }

        // A vector whose parts are all one number, to scale another by.
        public sealed class Thrice : Term
        {
            private readonly Term part;

            public Thrice(Term part) : base(TypeKind.Vector) => this.part = part;

            protected override double Compute(Scope scope) => scope.Y = scope.Z = part.Number(scope);
        }

        public sealed class PartByPart : Term
        {
            private readonly Operator op;
            private readonly Term a, b;

            public PartByPart(Operator op, Term a, Term b) : base(TypeKind.Vector) => (this.op, this.a, this.b) = (op, a, b);

            protected override double Compute(Scope scope) => scope.Wide(Operators.PartByPart(op, scope.VectorOf(a), scope.VectorOf(b)));
        }

        public sealed class Part : Term
        {
            private readonly Term vector;
            private readonly int nth;

            public Part(Term vector, int nth) : base(TypeKind.Float) => (this.vector, this.nth) = (vector, nth);

            protected override double Compute(Scope scope) => PureFunctions.Part(scope.VectorOf(vector), nth);
        }

        public sealed class Length : Term
        {
            private readonly Term vector;

            public Length(Term vector) : base(TypeKind.Float) => this.vector = vector;

            protected override double Compute(Scope scope) => PureFunctions.Magnitude(vector.Number(scope), scope.Y, scope.Z);
        }

        public sealed class Distance : Term
        {
            private readonly Term a, b;

            public Distance(Term a, Term b) : base(TypeKind.Float) => (this.a, this.b) = (a, b);

            protected override double Compute(Scope scope)
            {
                var (x, y, z) = (a.Number(scope), scope.Y, scope.Z);
                return PureFunctions.Magnitude(x - b.Number(scope), y - scope.Y, z - scope.Z);
            }
        }

        public sealed class Toward : Term
        {
            private readonly Term from, to, distance;

            public Toward(Term from, Term to, Term distance) : base(TypeKind.Vector) => (this.from, this.to, this.distance) = (from, to, distance);

            protected override double Compute(Scope scope) => scope.Wide(PureFunctions.Toward(scope.VectorOf(from), scope.VectorOf(to), distance.Number(scope)));
        }

        public sealed class Turned : Term
        {
            private readonly Term vector, degrees;

            public Turned(Term vector, Term degrees) : base(TypeKind.Vector) => (this.vector, this.degrees) = (vector, degrees);

            protected override double Compute(Scope scope) => scope.Wide(PureFunctions.Turned(scope.VectorOf(vector), degrees.Number(scope)));
        }
    }
}

#nullable enable

namespace Sandtable.Internal
{
    using System.Runtime.CompilerServices;

    // The arguments of one call, as values.
    internal readonly struct Arguments
    {
        // Null if all are constants.
        private readonly Term[]? terms;
        private readonly Value[]? constants;
        // Which of a scope's buffers they go to. No call among them has the same.
        private readonly int buffer;

        public Arguments(Value[] constants) => (terms, this.constants, buffer) = (null, constants, 0);

        public Arguments(Term[] terms, int buffer) => (this.terms, constants, this.buffer) = (terms, null, buffer);

        // They last until another expression is evaluated, and must not be changed.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Value[] Gather(Scope scope) => constants ?? Evaluate(scope, terms!, scope.Buffers[buffer]);

        private static Value[] Evaluate(Scope scope, Term[] terms, Value[] values)
        {
            for (var nth = 0; nth < terms.Length; nth++)
            {
                var term = terms[nth];
                if (term.Type.Width > 0)
                {
                    // Made in place, since copying a value whose parts were just written stalls the processor.
                    var first = term.Number(scope);
                    values[nth] = Value.FromWords(first, scope.Y, scope.Z, term.Type);
                }
                else
                {
                    values[nth] = term.ValueOf(scope);
                }
            }
            return values;
        }
    }
}

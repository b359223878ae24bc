#nullable enable

namespace Sandtable.Internal
{
    using System.Runtime.CompilerServices;

    // The terms that ask the host or the machine. They are made only for a behavior's expressions, whose scope is the machine.
    internal static class CallTerms
    {
        public static string Misplaced(string name) => $"`{name}` can only be used in a running behavior";

        public sealed class OfTheHost : Term
        {
            private readonly Function function;
            private readonly int position;
            private readonly Arguments arguments;
            private readonly Expected expected;

            public OfTheHost(Code code, Function function, Arguments arguments) : base(function.Returns ?? TypeKind.Any) =>
                (this.function, position, this.arguments, expected) = (function, function.Index, arguments, new Expected(code, Type));

            public override bool Holds(Scope scope) => Compute(scope) != 0;

            public override Value ValueOf(Scope scope) =>
                Type.Width > 0 ? base.ValueOf(scope) : !Ask(scope) ? Converted(scope) : function.Returns is null ? default : scope.Link.Answer.ToValue();

            protected override double Compute(Scope scope)
            {
                var link = scope.Link;
                return Ask(scope) ? scope.Wide(link.Answer.X, link.Answer.Y, link.Answer.Z) : UnpackConverted(scope);
            }

            // Says whether the answer can be taken as it is.
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            private bool Ask(Scope scope)
            {
                var link = scope.Link;
                link.Call(scope.Asker, position, arguments.Gather(scope));
                return expected.IsMetBy(link.Answer.Kind, link.Answer.Of, link.Answer.X);
            }

            private double UnpackConverted(Scope scope) => scope.Unpack(Converted(scope));

            private Value Converted(Scope scope)
            {
                var (code, answer) = (scope.Code, scope.Link.Answer.ToValue());
                try
                {
                    // A conversion to bool would take anything as false, and hide the host's mistake.
                    return expected.Type.Kind == TypeKind.Bool ? throw code.Mismatch(answer, expected.Type) : code.Convert(answer, expected.Type);
                }
                catch (Fault fault)
                {
                    throw new Fault($"the host's answer to `{function.Name}` is wrong: {fault.Message}");
                }
            }
        }

        public sealed class BuiltIn : ValueTerm
        {
            private static readonly Value Missing = default;

            private readonly Core function;
            private readonly Arguments arguments;

            public BuiltIn(Core function, Arguments arguments) => (this.function, this.arguments) = (function, arguments);

            public override Value ValueOf(Scope scope)
            {
                var given = arguments.Gather(scope);
                return ((Machine)scope).CallCore(function, At(given, 0), At(given, 1), At(given, 2), At(given, 3), At(given, 4));
            }

            private static ref readonly Value At(Value[] given, int nth) => ref nth < given.Length ? ref given[nth] : ref Missing;
        }

        // A built-in function from numbers to a number.
        public sealed class Reading : Term
        {
            private readonly Core function;
            private readonly Term a, b, c;

            public Reading(Core function, DataType type, Term a, Term b, Term c) : base(type) => (this.function, this.a, this.b, this.c) = (function, a, b, c);

            public override bool Holds(Scope scope) => Compute(scope) != 0;

            protected override double Compute(Scope scope) => ((Machine)scope).Reading(function, a.Number(scope), b.Number(scope), c.Number(scope));
        }

        public sealed class Time : Term
        {
            public Time() : base(TypeKind.Float) { }

            protected override double Compute(Scope scope) => ((Machine)scope).Time;
        }

        public sealed class IsDone : Test
        {
            public override bool Holds(Scope scope) => scope.Frame.IsDone;
        }

        public sealed class HasMessage : Test
        {
            public override bool Holds(Scope scope) => ((Machine)scope).HasMessage();
        }

        public sealed class On : Test
        {
            private readonly Term awaited;

            public On(Term awaited) => this.awaited = awaited;

            public override bool Holds(Scope scope) => ((Machine)scope).Listen(awaited.Number(scope));
        }

        public sealed class ReadBoard : ValueTerm
        {
            private readonly Arguments arguments;

            // For a shared variable the compiler adds a third argument, which is its first value.
            public ReadBoard(Arguments arguments) => this.arguments = arguments;

            public override Value ValueOf(Scope scope)
            {
                var given = arguments.Gather(scope);
                return ((Machine)scope).Board(given[0].Text) is { } entries && entries.TryGetValue(given[1].Text, out var posted) ? posted : given[2];
            }
        }
    }
}

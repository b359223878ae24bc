#nullable enable

namespace Sandtable.Internal
{
    internal abstract class Step { }

    // Takes no time: it evaluates an expression, and binds the result if it has a variable.
    internal sealed class InstantStep : Step
    {
        public readonly Slot? Variable;
        public readonly Term Term;

        public InstantStep(Slot? variable, Term term) => (Variable, Term) = (variable, term);
    }

    internal sealed class StartStep : Step
    {
        public readonly Function Function;
        public readonly Arguments Arguments;

        public StartStep(Function function, Arguments arguments) => (Function, Arguments) = (function, arguments);
    }

    // Begins a round of an Each node's list. Its progress is kept in variables that the compiler adds.
    internal sealed class EachStep : Step
    {
        // How the names of those variables begin.
        public const string Prefix = "Core.Each.";

        public readonly Term List;
        // The list as it was given, the list in the order in which it is gone through, and the position in that.
        public readonly Slot Given, Order, Position;
        public bool IsForever, Shuffles, Resumes;

        public EachStep(Term list, Slot given, Slot order, Slot position) => (List, Given, Order, Position) = (list, given, order, position);
    }

    internal sealed class CallStep : Step
    {
        public readonly Behavior Behavior;
        public readonly Arguments Arguments;
        // Each parameter whose last value goes back to a variable of the caller.
        public readonly (Slot Parameter, Slot Variable)[] Outputs;

        public CallStep(Behavior behavior, Arguments arguments, (Slot, Slot)[] outputs) =>
            (Behavior, Arguments, Outputs) = (behavior, arguments, outputs);
    }
}

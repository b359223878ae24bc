#nullable enable

namespace Sandtable.Internal
{
    internal abstract class Step { }

    // Takes no time: it evaluates an expression, and binds the result if it has a variable.
    internal sealed class InstantStep : Step
    {
        public readonly Slot? Variable;
        public readonly Expression Expression;

        public InstantStep(Slot? variable, Expression expression) => (Variable, Expression) = (variable, expression);
    }

    internal sealed class StartStep : Step
    {
        public readonly Function Function;
        public readonly Expression[] Arguments;

        public StartStep(Function function, Expression[] arguments) => (Function, Arguments) = (function, arguments);
    }

    // Begins a round of an Each node's list. Its progress is kept in variables that the compiler adds.
    internal sealed class EachStep : Step
    {
        // How the names of those variables begin.
        public const string Prefix = "Core.Each.";

        public readonly Expression List;
        // The list as it was given, the list in the order in which it is gone through, and the position in that.
        public readonly Slot Given, Order, Position;
        public bool IsForever, Shuffles, Resumes;

        public EachStep(Expression list, Slot given, Slot order, Slot position) => (List, Given, Order, Position) = (list, given, order, position);
    }

    internal sealed class CallStep : Step
    {
        public readonly Behavior Behavior;
        public readonly Expression[] Arguments;
        // Each parameter whose last value goes back to a variable of the caller.
        public readonly (Slot Parameter, Slot Variable)[] Outputs;

        public CallStep(Behavior behavior, Expression[] arguments, (Slot, Slot)[] outputs) =>
            (Behavior, Arguments, Outputs) = (behavior, arguments, outputs);
    }
}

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

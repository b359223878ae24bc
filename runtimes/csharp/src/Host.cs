#nullable enable

namespace Sandtable
{
    using System;
    using System.Runtime.CompilerServices;

    /// <summary>How a lasting action is getting on.</summary>
    public enum Progress
    {
        /// <summary>It goes on.</summary>
        Running,
        /// <summary>It has succeeded.</summary>
        Done,
        /// <summary>An outcome, not an error: behaviors read it with <c>Failed()</c>.</summary>
        Failed,
    }

    /// <summary>An agent's use of an action or predicate. It is good only until the host returns.</summary>
    public readonly ref struct HostCall
    {
        // It has no more fields than fit into two registers.
        private readonly Value[] arguments;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal HostCall(AgentId agent, int function, Value[] arguments)
        {
            Agent = agent;
            Function = function;
            this.arguments = arguments;
        }

        /// <summary>Who asks.</summary>
        public AgentId Agent { get; }

        /// <summary>Its position in <see cref="Library.Functions"/>.</summary>
        public int Function { get; }

        /// <summary>How many arguments it has: one for each parameter.</summary>
        public int Count => arguments?.Length ?? 0;

        /// <summary>An argument, already of its parameter's type.</summary>
        public ref readonly Value this[int index]
        {
            [MethodImpl(MethodImplOptions.AggressiveInlining)]
            get => ref arguments[index >= 0 && index < Count ? index : throw OutOfRange()];
        }

        private static Exception OutOfRange() => new ArgumentOutOfRangeException("index");
    }

    /// <summary>Carries out the catalog's actions and answers its predicates. An export's <c>GameHost</c> is one.</summary>
    /// <remarks>
    /// A lasting action that has started ends exactly once: <see cref="Poll"/> gives something other than
    /// <see cref="Progress.Running"/>, or <see cref="Cancel"/> is called.
    /// <see cref="Call"/> and <see cref="Start"/> report an error by throwing a <see cref="Fault"/>.
    /// Any other exception counts as an error too, or as a failed action in <see cref="Poll"/>. The runtime
    /// then finishes its work, so that the run stays whole, and throws the first such exception again.
    /// A host may look at the runtime that calls it, but not change or save it.
    /// </remarks>
    public abstract class Host
    {
        /// <summary>Answers a predicate, or carries out an action that takes no time and returns <see cref="Value.Null"/>.</summary>
        public abstract Value Call(HostCall call);

        /// <summary>Is what the runtime calls, and asks <see cref="Call"/>. A host that overrides it is faster, since it makes no <see cref="Value"/>.</summary>
        public virtual void CallTyped(HostCall call, ref HostAnswer answer) => answer.Give(Call(call));

        /// <summary>Starts a lasting action, which is first polled on the agent's next tick. After an error it has not started.</summary>
        public virtual void Start(ActionId action, HostCall call) => throw new Fault("this host has no lasting actions");

        /// <summary>Called once on each of the agent's ticks, unless the action is suspended.</summary>
        public virtual Progress Poll(AgentId agent, ActionId action) => Progress.Done;

        /// <summary>Called in place of <see cref="Poll"/>, with the seconds that this turn stands for. A slowed agent's are more than a tick's.</summary>
        public virtual Progress PollAfter(AgentId agent, ActionId action, double seconds) => Poll(agent, action);

        /// <summary>Called when the agent leaves the action unfinished, also while it is suspended.</summary>
        public virtual void Cancel(AgentId agent, ActionId action) { }

        /// <summary>Called when another behavior goes on top of the action. It should make no progress until it is resumed.</summary>
        public virtual void Suspend(AgentId agent, ActionId action) { }

        /// <summary>Called when the action is on top again.</summary>
        public virtual void Resume(AgentId agent, ActionId action) { }

        /// <summary>Called when a behavior has created an agent.</summary>
        public virtual void AgentCreated(AgentId agent, string name) { }

        /// <summary>Called when an agent has been removed, after its actions were cancelled.</summary>
        public virtual void AgentDestroyed(AgentId agent) { }
    }
}

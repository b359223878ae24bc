#nullable enable

namespace Sandtable
{
    using System.Collections.Generic;
    using System.Linq;
    using Sandtable.Internal;

    /// <summary>Whether an agent is still at work. Later versions may add to these.</summary>
    public enum AgentStatus
    {
        /// <summary>It has a behavior under way.</summary>
        Running,
        /// <summary>All its behaviors have ended.</summary>
        Finished,
        /// <summary>A fault stopped it.</summary>
        Stopped,
    }

    /// <summary>Looks at an agent as it is now, and changes nothing.</summary>
    public readonly struct AgentView
    {
        private readonly Agent agent;

        internal AgentView(Agent agent) => this.agent = agent;

        /// <summary>Its id.</summary>
        public AgentId Id => agent.Id;

        /// <summary>Its name.</summary>
        public string Name => agent.Name;

        /// <summary>Whether it is still at work.</summary>
        public AgentStatus Status => agent.Status;

        /// <summary>What stopped it.</summary>
        public Fault? Fault => agent.Fault;

        /// <summary>A global, an attribute, or a descriptor with its rules applied.</summary>
        /// <exception cref="Sandtable.Fault">There is none of this name.</exception>
        public Value Global(string name) => agent.Globals.Look(name);

        /// <summary>A copy of its stacks in the order in which they run, each from its base frame upward. The first is the main one.</summary>
        public IReadOnlyList<IReadOnlyList<FrameView>> Stacks() =>
            agent.Stacks.Select(stack => stack.Frames.Select(it => new FrameView(it)).ToArray()).ToArray();
    }

    /// <summary>One behavior on an agent's stack, as it was when it was looked at.</summary>
    public sealed class FrameView
    {
        internal FrameView(Frame frame)
        {
            Location = frame.Node.Location;
            Label = frame.Node.Label;
            Action = frame.Action?.Name;
            IsSuspended = frame.IsSuspended;
            Variables = frame.Node.Variant.Layout.Slots.Select(it => (it.Name, frame.Read(it))).ToArray();
        }

        /// <summary>Its current node.</summary>
        public Location Location { get; }

        /// <summary>Its current node's text.</summary>
        public string Label { get; }

        /// <summary>The name of the lasting action that it has under way.</summary>
        public string? Action { get; }

        /// <summary>Whether it is waiting for an interrupt's handler to end.</summary>
        public bool IsSuspended { get; }

        /// <summary>Its parameters and locals.</summary>
        public IReadOnlyList<(string Name, Value Value)> Variables { get; }
    }
}

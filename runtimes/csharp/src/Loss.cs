#nullable enable

namespace Sandtable
{
    /// <summary>Something in a snapshot that an edited library has no place for.</summary>
    public sealed class Loss
    {
        internal Loss(AgentId? agent, string message, string? restart = null) => (Agent, Message, Restart) = (agent, message, restart);

        /// <summary>Whose it was. A blackboard's entry is nobody's.</summary>
        public AgentId? Agent { get; }

        /// <summary>The behavior of the frame that could not go on, if the loss is one.</summary>
        public string? Restart { get; }

        /// <summary>What was lost, and why.</summary>
        public string Message { get; }

        /// <summary>A sentence for a log.</summary>
        public override string ToString() => Agent is { } agent ? $"agent {agent}: {Message}" : Message;
    }
}

#nullable enable

namespace Sandtable
{
    /// <summary>A frame that could not go on where it was, because the library has changed since the snapshot.</summary>
    public sealed class Restart
    {
        internal Restart(AgentId agent, string behavior) => (Agent, Behavior) = (agent, behavior);

        /// <summary>Whose it was.</summary>
        public AgentId Agent { get; }

        /// <summary>The behavior that it was running.</summary>
        public string Behavior { get; }
    }
}

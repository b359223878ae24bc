#nullable enable

namespace Sandtable
{
    using System;
    using Sandtable.Internal;

    /// <summary>Names an agent. Ids are counted from 1 in order of creation, and never used twice.</summary>
    public readonly struct AgentId : IEquatable<AgentId>
    {
        /// <summary>The id with this number, as from a saved game.</summary>
        public AgentId(uint number) => Number = number;

        /// <summary>Its number.</summary>
        public uint Number { get; }

        /// <summary>Whether both name the same agent.</summary>
        public static bool operator ==(AgentId left, AgentId right) => left.Equals(right);

        /// <summary>Whether they name different agents.</summary>
        public static bool operator !=(AgentId left, AgentId right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(AgentId other) => Number == other.Number;

        /// <inheritdoc/>
        public override bool Equals(object? other) => other is AgentId id && Equals(id);

        /// <inheritdoc/>
        public override int GetHashCode() => Number.GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => NumberPrinter.Whole(Number);
    }
}

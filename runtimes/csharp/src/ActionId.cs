#nullable enable

namespace Sandtable
{
    using System;
    using Sandtable.Internal;

    /// <summary>Names one start of a lasting action, from its start to its end. It is kept in snapshots.</summary>
    public readonly struct ActionId : IEquatable<ActionId>
    {
        /// <summary>The id with this number, as from a saved game.</summary>
        public ActionId(ulong number) => Number = number;

        /// <summary>Its number.</summary>
        public ulong Number { get; }

        /// <summary>Whether both name the same start.</summary>
        public static bool operator ==(ActionId left, ActionId right) => left.Equals(right);

        /// <summary>Whether they name different starts.</summary>
        public static bool operator !=(ActionId left, ActionId right) => !left.Equals(right);

        /// <inheritdoc/>
        public bool Equals(ActionId other) => Number == other.Number;

        /// <inheritdoc/>
        public override bool Equals(object? other) => other is ActionId id && Equals(id);

        /// <inheritdoc/>
        public override int GetHashCode() => Number.GetHashCode();

        /// <inheritdoc/>
        public override string ToString() => NumberPrinter.Whole(Number);
    }
}

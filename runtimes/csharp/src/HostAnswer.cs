#nullable enable

namespace Sandtable
{
    using System.Collections.Generic;
    using System.Runtime.CompilerServices;

    /// <summary>Where <see cref="Host.CallTyped"/> puts a predicate's answer. It is null until one is given, and is checked as a <see cref="Value"/> is.</summary>
    public struct HostAnswer
    {
        // The fields of a value. Only those that its kind uses are written.
        internal ValueKind Kind;
        internal int Of;
        internal double X, Y, Z;
        internal object? Reference;

        /// <summary>Answers with a bool.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Give(bool flag) => (Kind, X) = (ValueKind.Bool, flag ? 1 : 0);

        /// <summary>Answers with an int.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Give(int number) => (Kind, X) = (ValueKind.Int, number);

        /// <summary>Answers with a float.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Give(double number) => (Kind, X) = (ValueKind.Float, number);

        /// <summary>Answers with a vector.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Give(Vector3d vector) => (Kind, X, Y, Z) = (ValueKind.Vector, vector.X, vector.Y, vector.Z);

        /// <summary>Answers with an agent, or null.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Give(AgentId? agent) => (Kind, X) = (agent.HasValue ? ValueKind.Agent : ValueKind.Null, agent.GetValueOrDefault().Number);

        /// <summary>Answers with a text, or null.</summary>
        [MethodImpl(MethodImplOptions.NoInlining)]
        public void Give(string? text) => Give((Value)text);

        /// <summary>Answers with any value.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void Give(in Value value)
        {
            (Kind, Of, X, Y, Z) = (value.Kind, value.Of, value.X, value.Y, value.Z);
            if (value.Reference is not null)
            {
                Reference = value.Reference;
            }
        }

        /// <summary>Answers as <see cref="Value.Choice"/> would.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void GiveChoice(int position) => (Kind, Of, X) = (ValueKind.Choice, Value.Untyped, unchecked((uint)position));

        /// <summary>Answers as <see cref="Value.Handle"/> would.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public void GiveHandle(ulong? id)
        {
            (Kind, Of, X) = (id.HasValue ? ValueKind.Handle : ValueKind.Null, Value.Untyped, id.HasValue ? 1 : 0);
            (Y, Z) = (Value.HighHalf(id.GetValueOrDefault()), Value.LowHalf(id.GetValueOrDefault()));
        }

        /// <summary>Answers as <see cref="Value.List"/> would.</summary>
        [MethodImpl(MethodImplOptions.NoInlining)]
        public void GiveList(IEnumerable<Value> items) => Give(Value.List(items));

        /// <summary>The answer as a value.</summary>
        public readonly Value ToValue() => new(this);
    }
}

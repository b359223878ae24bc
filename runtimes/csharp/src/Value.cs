#nullable enable

namespace Sandtable
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using Sandtable.Internal;

    /// <summary>What a <see cref="Value"/> holds. Later versions may add kinds.</summary>
    public enum ValueKind
    {
        /// <summary>Nothing. It also stands for no agent and no handle.</summary>
        Null,
        /// <summary>True or false.</summary>
        Bool,
        /// <summary>A whole number of 32 bits.</summary>
        Int,
        /// <summary>A floating-point number of 64 bits.</summary>
        Float,
        /// <summary>A text.</summary>
        Text,
        /// <summary>Three floats.</summary>
        Vector,
        /// <summary>A list of values, which never changes.</summary>
        List,
        /// <summary>An agent.</summary>
        Agent,
        /// <summary>One value of an enum, or one descriptor of a category.</summary>
        Choice,
        /// <summary>Something of the game's, which behaviors can only keep, compare and hand back.</summary>
        Handle,
    }

    /// <summary>What behaviors and hosts exchange. Each <c>As</c> method throws a <see cref="Fault"/> for a value of another kind.</summary>
    public readonly struct Value
    {
        // The type of a host's choice or handle, until the place that it goes to gives it one.
        internal const int Untyped = -1;

        // A vector's parts; or a number in x; or the two halves of a handle's id in y and z.
        private readonly double x, y, z;
        private readonly object? reference;

        private Value(ValueKind kind, double x = 0, double y = 0, double z = 0, object? reference = null, int of = Untyped)
        {
            Kind = kind;
            Of = of;
            this.x = x;
            this.y = y;
            this.z = z;
            this.reference = reference;
        }

        /// <summary>Nothing, no agent or no handle.</summary>
        public static Value Null => default;

        /// <summary>What it holds.</summary>
        public ValueKind Kind { get; }

        // The position of a choice's enum, or of a handle's type.
        internal int Of { get; }

        // These four give a zero for a value of another kind.
        internal double Number => Kind == ValueKind.Vector ? 0 : x;

        internal string Text => reference as string ?? "";

        internal Value[] Items => (reference as ValueList)?.Items ?? Array.Empty<Value>();

        internal Vector3d Parts => Kind == ValueKind.Vector ? new Vector3d(x, y, z) : default;

        internal ulong HandleId => ((ulong)y << 32) | (ulong)z;

        internal bool IsNull => Kind == ValueKind.Null;

        internal bool IsNumeric => Kind is ValueKind.Int or ValueKind.Float or ValueKind.Agent;

        internal bool IsTruthy => Kind switch
        {
            ValueKind.Text => Text.Length > 0,
            ValueKind.Vector or ValueKind.List or ValueKind.Choice or ValueKind.Handle => true,
            _ => x != 0 && !double.IsNaN(x),
        };

        /// <summary>A bool.</summary>
        public static implicit operator Value(bool flag) => new(ValueKind.Bool, flag ? 1 : 0);

        /// <summary>An int.</summary>
        public static implicit operator Value(int number) => new(ValueKind.Int, number);

        /// <summary>A float.</summary>
        public static implicit operator Value(double number) => new(ValueKind.Float, number);

        /// <summary>A text, or null. Half of a surrogate pair becomes U+FFFD.</summary>
        public static implicit operator Value(string? text) =>
            text is null ? default : new Value(ValueKind.Text, reference: Unicode.WellFormed(text));

        /// <summary>A vector.</summary>
        public static implicit operator Value(Vector3d vector) => new(ValueKind.Vector, vector.X, vector.Y, vector.Z);

        /// <summary>An agent, or null.</summary>
        public static implicit operator Value(AgentId? agent) => agent is { } id ? new Value(ValueKind.Agent, id.Number) : default;

        /// <summary>The value at this position in an enum's declaration, counted from 0.</summary>
        public static Value Choice(int position) => TypedChoice(Untyped, unchecked((uint)position));

        /// <summary>A handle, or null.</summary>
        public static Value Handle(ulong? id) => id is { } known ? TypedHandle(Untyped, known) : default;

        /// <summary>A list with a copy of these items. A list that came from <see cref="AsList"/> is shared.</summary>
        /// <exception cref="Fault">It would hold more than 100,000 items and bytes of text, or nest more than 16 deep.</exception>
        public static Value List(IEnumerable<Value> items) =>
            new(ValueKind.List, reference: items as ValueList ?? ValueList.Of(items.ToArray()));

        /// <summary>Its bool.</summary>
        public bool AsBool() => Require(ValueKind.Bool).x != 0;

        /// <summary>Its int.</summary>
        public int AsInt() => (int)Require(ValueKind.Int).x;

        /// <summary>Its float or its int.</summary>
        public double AsFloat() => Kind == ValueKind.Int ? x : Require(ValueKind.Float).x;

        /// <summary>Its text.</summary>
        public string AsText() => Require(ValueKind.Text).Text;

        /// <summary>Its vector.</summary>
        public Vector3d AsVector() => Require(ValueKind.Vector).Parts;

        /// <summary>Its items.</summary>
        public IReadOnlyList<Value> AsList() => (ValueList)Require(ValueKind.List).reference!;

        /// <summary>Its agent, or null.</summary>
        public AgentId? AsAgent() => IsNull ? null : new AgentId((uint)Require(ValueKind.Agent).x);

        /// <summary>Its position in its enum's declaration, counted from 0.</summary>
        public int AsChoice() => unchecked((int)(uint)Require(ValueKind.Choice).x);

        /// <summary>Its handle's id, or null.</summary>
        public ulong? AsHandle() => IsNull ? null : Require(ValueKind.Handle).HandleId;

        /// <summary>For a log. Only <see cref="Library.Print"/> knows the names of choices and handles.</summary>
        public override string ToString() => Kind == ValueKind.Choice ? $"choice#{NumberPrinter.Print(x)}" : Code.Empty.Print(this);

        internal static Value TypedChoice(int of, uint index) => new(ValueKind.Choice, index, of: of);

        internal static Value TypedHandle(int of, ulong id) => new(ValueKind.Handle, 0, id >> 32, id & uint.MaxValue, of: of);

        // The value that a number stands for in a variable of this type.
        internal static Value FromNumber(double number, DataType type) => type.Kind switch
        {
            TypeKind.Bool => new Value(ValueKind.Bool, number != 0 ? 1 : 0),
            // Arithmetic on ints may leave their range, or give a negative zero, until the result is stored.
            TypeKind.Int when Floats.IsInt(number) => new Value(ValueKind.Int, number),
            TypeKind.Agent => number == 0 ? default : new Value(ValueKind.Agent, Floats.ToUInt(number)),
            TypeKind.Enum => TypedChoice(type.Index, Floats.ToUInt(number)),
            _ => new Value(ValueKind.Float, number),
        };

        private Value Require(ValueKind kind) =>
            Kind == kind ? this : throw new Fault($"a value of kind {Spelling.ValueKinds[(int)Kind]} was taken as {Spelling.ValueKinds[(int)kind]}");
    }
}

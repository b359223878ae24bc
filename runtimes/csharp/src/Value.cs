#nullable enable

namespace Sandtable
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Runtime.CompilerServices;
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

        // Its words: a vector's parts; or a number and two zeros; or 1 and the two halves of a handle's id.
        internal readonly double X, Y, Z;
        internal readonly object? Reference;

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private Value(ValueKind kind, double x = 0, double y = 0, double z = 0, object? reference = null, int of = Untyped)
        {
            Kind = kind;
            Of = of;
            X = x;
            Y = y;
            Z = z;
            Reference = reference;
        }

        internal Value(in HostAnswer answer)
        {
            Kind = answer.Kind;
            Of = Kind is ValueKind.Choice or ValueKind.Handle ? answer.Of : Kind == ValueKind.Null ? 0 : Untyped;
            Reference = Kind is ValueKind.Text or ValueKind.List ? answer.Reference : null;
            X = Reference is null ? answer.X : 0;
            (Y, Z) = Kind is ValueKind.Vector or ValueKind.Handle ? (answer.Y, answer.Z) : (0, 0);
        }

        /// <summary>Nothing, no agent or no handle.</summary>
        public static Value Null => default;

        /// <summary>What it holds.</summary>
        public ValueKind Kind { get; }

        // The position of a choice's enum, or of a handle's type.
        internal int Of { get; }

        // These four give a zero for a value of another kind.
        internal double Number => Kind is ValueKind.Vector or ValueKind.Handle ? 0 : X;

        internal string Text => Reference as string ?? "";

        internal Value[] Items => (Reference as ValueList)?.Items ?? Array.Empty<Value>();

        internal Vector3d Parts => Kind == ValueKind.Vector ? new Vector3d(X, Y, Z) : default;

        internal ulong HandleId => unchecked((ulong)((long)Y << 32 | (long)Z));

        internal bool IsNull => Kind == ValueKind.Null;

        internal bool IsNumeric => Kind is ValueKind.Int or ValueKind.Float or ValueKind.Agent;

        internal bool IsTruthy => Kind switch
        {
            ValueKind.Text => Text.Length > 0,
            ValueKind.Vector or ValueKind.List or ValueKind.Choice or ValueKind.Handle => true,
            _ => X != 0 && !double.IsNaN(X),
        };

        /// <summary>A bool.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static implicit operator Value(bool flag) => new(ValueKind.Bool, flag ? 1 : 0);

        /// <summary>An int.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static implicit operator Value(int number) => new(ValueKind.Int, number);

        /// <summary>A float.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static implicit operator Value(double number) => new(ValueKind.Float, number);

        /// <summary>A text, or null. Half of a surrogate pair becomes U+FFFD.</summary>
        public static implicit operator Value(string? text) =>
            text is null ? default : new Value(ValueKind.Text, reference: Unicode.WellFormed(text));

        /// <summary>A vector.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static implicit operator Value(Vector3d vector) => new(ValueKind.Vector, vector.X, vector.Y, vector.Z);

        /// <summary>An agent, or null.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static implicit operator Value(AgentId? agent) => agent is { } id ? new Value(ValueKind.Agent, id.Number) : default;

        /// <summary>The value at this position in an enum's declaration, counted from 0.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static Value Choice(int position) => TypedChoice(Untyped, unchecked((uint)position));

        /// <summary>A handle, or null.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public static Value Handle(ulong? id) => id is { } known ? TypedHandle(Untyped, known) : default;

        /// <summary>A list with a copy of these items. A list that came from <see cref="AsList"/> is shared.</summary>
        /// <exception cref="Fault">It would hold more than 100,000 items and bytes of text, or nest more than 16 deep.</exception>
        public static Value List(IEnumerable<Value> items) =>
            new(ValueKind.List, reference: items as ValueList ?? ValueList.Of(items.ToArray()));

        /// <summary>Its bool.</summary>
        public bool AsBool() => Word(ValueKind.Bool) != 0;

        /// <summary>Its int.</summary>
        public int AsInt() => (int)Word(ValueKind.Int);

        /// <summary>Its float or its int.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public double AsFloat() => Kind == ValueKind.Int ? X : Word(ValueKind.Float);

        /// <summary>Its text.</summary>
        public string AsText() => Kind == ValueKind.Text ? (string)Reference! : throw Mistaken(Kind, ValueKind.Text);

        /// <summary>Its vector.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Vector3d AsVector() => new(Word(ValueKind.Vector), Y, Z);

        /// <summary>Its items.</summary>
        public IReadOnlyList<Value> AsList() => Kind == ValueKind.List ? (ValueList)Reference! : throw Mistaken(Kind, ValueKind.List);

        /// <summary>Its agent, or null.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public AgentId? AsAgent() => IsNull ? null : new AgentId((uint)(long)Word(ValueKind.Agent));

        /// <summary>Its position in its enum's declaration, counted from 0.</summary>
        public int AsChoice() => unchecked((int)(long)Word(ValueKind.Choice));

        /// <summary>Its handle's id, or null.</summary>
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public ulong? AsHandle() => IsNull ? null : Kind == ValueKind.Handle ? HandleId : throw Mistaken(Kind, ValueKind.Handle);

        /// <summary>For a log. Only <see cref="Library.Print"/> knows the names of choices and handles.</summary>
        public override string ToString() => Kind == ValueKind.Choice ? $"choice#{NumberPrinter.Print(X)}" : Code.Empty.Print(this);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal static Value TypedChoice(int of, uint index) => new(ValueKind.Choice, index, of: of);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal static Value TypedHandle(int of, ulong id) => new(ValueKind.Handle, 1, HighHalf(id), LowHalf(id), of: of);

        internal static double HighHalf(ulong id) => (long)(id >> 32);

        internal static double LowHalf(ulong id) => (long)(id & uint.MaxValue);

        // The array is the list's from here on.
        internal static Value ListOf(Value[] items) => new(ValueKind.List, reference: ValueList.Of(items));

        // The value that a number stands for in a variable of this type.
        internal static Value FromNumber(double number, DataType type) => FromWords(number, 0, 0, type);

        // The same for words. A number has only the first.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        internal static Value FromWords(double x, double y, double z, DataType type)
        {
            var (kind, of) = (ValueKind.Float, Untyped);
            switch (type.Kind)
            {
                case TypeKind.Bool: (kind, x) = (ValueKind.Bool, x != 0 ? 1 : 0); break;
                // Arithmetic on ints may leave their range, or give a negative zero, until the result is stored.
                case TypeKind.Int when Floats.IsInt(x): kind = ValueKind.Int; break;
                case TypeKind.Agent or TypeKind.Handle when x == 0: (kind, of, x) = (ValueKind.Null, 0, 0); break;
                case TypeKind.Agent: (kind, x) = (ValueKind.Agent, Floats.ToUInt(x)); break;
                case TypeKind.Enum: (kind, of, x) = (ValueKind.Choice, type.Index, Floats.ToUInt(x)); break;
                case TypeKind.Vector: kind = ValueKind.Vector; break;
                case TypeKind.Handle: (kind, of) = (ValueKind.Handle, type.Index); break;
            }
            var isWide = kind is ValueKind.Vector or ValueKind.Handle;
            return new Value(kind, x, isWide ? y : 0, isWide ? z : 0, null, of);
        }

        // What is left of it in a variable of this type. Only a library that was written by hand has a value that does not fit.
        internal Value KeptAs(DataType type) => type.Kind switch
        {
            TypeKind.Vector => Parts,
            TypeKind.Handle => Kind == ValueKind.Handle ? FromWords(X, Y, Z, type) : default,
            _ => type.IsNumber ? FromNumber(Number, type) : this,
        };

        private static Fault Mistaken(ValueKind kind, ValueKind wanted) =>
            new($"a value of kind {Spelling.ValueKinds[(int)kind]} was taken as {Spelling.ValueKinds[(int)wanted]}");

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private double Word(ValueKind kind) => Kind == kind ? X : throw Mistaken(Kind, kind);
    }
}

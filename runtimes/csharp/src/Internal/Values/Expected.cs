#nullable enable

namespace Sandtable.Internal
{
    using System.Runtime.CompilerServices;

    // Tells at a glance the values that a type takes as they are, which spares them Conversions.
    internal readonly struct Expected
    {
        public readonly DataType Type;
        // A bit for each kind of which every value will do.
        private readonly int kinds;
        // A choice or a handle must also be of this type or of none, and have a first word below the limit.
        private readonly ValueKind declaredKind;
        private readonly int limit;

        public Expected(Code code, DataType type)
        {
            static int Bit(ValueKind kind) => 1 << (int)kind;

            Type = type;
            kinds = type.Kind switch
            {
                TypeKind.Bool => Bit(ValueKind.Bool),
                TypeKind.Int => Bit(ValueKind.Int),
                TypeKind.Float => Bit(ValueKind.Int) | Bit(ValueKind.Float),
                TypeKind.Agent => Bit(ValueKind.Null) | Bit(ValueKind.Agent),
                TypeKind.Enum => 0,
                TypeKind.Text => Bit(ValueKind.Text),
                TypeKind.Vector => Bit(ValueKind.Vector),
                TypeKind.List => Bit(ValueKind.List),
                TypeKind.Handle => Bit(ValueKind.Null),
                _ => ~0,
            };
            (declaredKind, limit) = type.Kind switch
            {
                TypeKind.Enum => (ValueKind.Choice, code.Enums[type.Index].Values.Length),
                TypeKind.Handle => (ValueKind.Handle, int.MaxValue),
                _ => (ValueKind.Null, 0),
            };
        }

        // If the type has words, the value's are those of its conversion.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public bool IsMetBy(in Value value) => IsMetBy(value.Kind, value.Of, value.X);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public bool IsMetBy(ValueKind kind, int of, double x) =>
            (kinds >> (int)kind & 1) != 0 || (kind == declaredKind && (of == Value.Untyped || of == Type.Index) && x < limit);
    }
}

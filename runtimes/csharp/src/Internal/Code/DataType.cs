#nullable enable

namespace Sandtable.Internal
{
    // Those up to Enum are kept as bare numbers, and not as values.
    internal enum TypeKind : byte { Bool, Int, Float, Agent, Enum, Text, Vector, List, Handle, Any }

    internal readonly struct DataType
    {
        public readonly TypeKind Kind;
        // How many words one takes: 1 for a number, 3 for a vector or a handle, and 0 for what is kept as a value.
        public readonly byte Width;
        // Among the library's enums or handles.
        public readonly int Index;

        public DataType(TypeKind kind, int index) =>
            (Kind, Width, Index) = (kind, (byte)(kind <= TypeKind.Enum ? 1 : kind is TypeKind.Vector or TypeKind.Handle ? 3 : 0), index);

        public bool IsNumber => Kind <= TypeKind.Enum;

        public Value Zero => Kind switch
        {
            TypeKind.Text => "",
            TypeKind.Vector => default(Vector3d),
            TypeKind.List => Value.List(ValueList.Empty),
            TypeKind.Handle or TypeKind.Any => Value.Null,
            _ => Value.FromNumber(0, this),
        };

        public static implicit operator DataType(TypeKind kind) => new(kind, 0);

        public bool Is(DataType other) => Kind == other.Kind && Index == other.Index;
    }
}

#nullable enable

namespace Sandtable.Internal
{
    // Those up to Enum are kept as bare numbers, and not as values.
    internal enum TypeKind { Bool, Int, Float, Agent, Enum, Text, Vector, List, Handle, Any }

    internal readonly struct DataType
    {
        public readonly TypeKind Kind;
        // Among the library's enums or handles.
        public readonly int Index;

        public DataType(TypeKind kind, int index) => (Kind, Index) = (kind, index);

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

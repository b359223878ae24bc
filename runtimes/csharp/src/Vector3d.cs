#nullable enable

namespace Sandtable
{
    using Sandtable.Internal;

    /// <summary>The value of a vector.</summary>
    public readonly struct Vector3d
    {
        /// <summary>A vector with these parts.</summary>
        public Vector3d(double x, double y, double z) => (X, Y, Z) = (x, y, z);

        /// <summary>Its first part, which built-in functions take as east.</summary>
        public double X { get; }

        /// <summary>Its second part, which built-in functions take as north.</summary>
        public double Y { get; }

        /// <summary>Its third part, which built-in functions take as up.</summary>
        public double Z { get; }

        /// <inheritdoc/>
        public override string ToString() =>
            $"({NumberPrinter.Print(X)}, {NumberPrinter.Print(Y)}, {NumberPrinter.Print(Z)})";
    }
}

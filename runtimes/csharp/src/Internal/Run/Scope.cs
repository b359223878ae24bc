#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Runtime.CompilerServices;

    // What terms run in. A run has two: the machine, and a bare one for descriptors' rules and globals' first values.
    internal class Scope
    {
        public readonly Code Code;
        // For the arguments of calls.
        public readonly Value[][] Buffers;
        public Globals Globals = null!;
        // The second and third words of the vector or handle that a term has just given.
        public double Y, Z;

        // Only the machine has these. The frame is the one whose variables expressions see.
        public Frame Frame = null!;
        public HostLink Link = null!;
        public AgentId Asker;
        protected Iteration iteration = null!;

        public Scope(Code code) => (Code, Buffers) = (code, Array.ConvertAll(code.Buffers.ToArray(), it => new Value[it.Length]));

        public Iteration Iteration => iteration ?? throw new Fault("a list can only be gone through in a running behavior");

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Variables Home(bool isGlobal) => isGlobal ? Globals : Frame;

        // Gives three words as a term does.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public double Wide(double x, double y, double z)
        {
            Y = y;
            Z = z;
            return x;
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public double Wide(Vector3d vector) => Wide(vector.X, vector.Y, vector.Z);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public double Unpack(in Value value) => Wide(value.X, value.Y, value.Z);

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        public Vector3d VectorOf(Term term) => new(term.Number(this), Y, Z);
    }
}

#nullable enable

namespace Sandtable.Internal
{
    using System;

    // How the lists at the end of a snapshot name a frame.
    internal readonly struct FramePlace : IEquatable<FramePlace>
    {
        private readonly uint agent;
        private readonly ulong stack, frame;

        public FramePlace(AgentId owner, int lane, int depth) => (agent, stack, frame) = (owner.Number, (ulong)lane, (ulong)depth);

        public FramePlace(Json saved) => (agent, stack, frame) = (saved["agent"].UInt, saved["stack"].ULong, saved["frame"].ULong);

        public bool Equals(FramePlace other) => agent == other.agent && stack == other.stack && frame == other.frame;

        public override bool Equals(object? other) => other is FramePlace place && Equals(place);

        public override int GetHashCode() => unchecked((int)((agent * 31 + stack) * 1_009 + frame));
    }
}

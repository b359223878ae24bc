#nullable enable

namespace Sandtable
{
    using System;
    using Sandtable.Internal;

    /// <summary>An error in a run, or the refusal of a file. One that a host throws goes to a catch node, or stops its agent.</summary>
    public sealed class Fault : Exception
    {
        /// <summary>An error for a host to raise. The runtime adds the location.</summary>
        public Fault(string message) : this(message, null, false) { }

        internal Fault(string message, Location? location, bool isFatal) : base(Unicode.WellFormed(message ?? ""))
        {
            Location = location;
            IsFatal = isFatal;
        }

        /// <summary>Where it arose, if in a behavior.</summary>
        public Location? Location { get; }

        /// <summary>Whether it is a spent budget, which no catch node can handle.</summary>
        public bool IsFatal { get; }

        internal static Fault Fatal(string message) => new(message, null, true);

        // Gives it a location, unless it has one from deeper down.
        internal Fault At(Location location) => Location is null ? new Fault(Message, location, IsFatal) : this;
    }

    /// <summary>An element or connector of a chart.</summary>
    public sealed class Location
    {
        internal Location(string behavior, uint variant, string id) => (Behavior, Variant, Id) = (behavior, variant, id);

        /// <summary>The name of its behavior.</summary>
        public string Behavior { get; }

        /// <summary>The position of its variant in the behavior, counted from 0.</summary>
        public uint Variant { get; }

        /// <summary>Its id within the variant.</summary>
        public string Id { get; }
    }
}

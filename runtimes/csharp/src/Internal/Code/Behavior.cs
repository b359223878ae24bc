#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;

    // From the weakest to the strongest.
    internal enum Mode : byte { MultiTick, UntilBlocked, OneTick }

    internal sealed class Behavior
    {
        public readonly string Name;
        public readonly Mode Mode;
        public readonly bool IsInterruptible;
        // Each of its variants' variables begin with these.
        public readonly Layout Parameters;
        // The most specific first, so the first that fits is the one.
        public Variant[] Variants = Array.Empty<Variant>();

        public Behavior(string name, Mode mode, bool isInterruptible, Layout parameters) =>
            (Name, Mode, IsInterruptible, Parameters) = (name, mode, isInterruptible, parameters);
    }

    internal sealed class Variant
    {
        public readonly Behavior Behavior;
        // Its position in the author's behavior.
        public readonly uint Position;
        // Each thing that an agent must be.
        public readonly (Category Category, int Descriptor)[] When;
        public readonly (string Category, string Descriptor)[] NamedWhen;
        public readonly Layout Layout;
        // The ids of its conditions and connectors. A search notes its place as a position here, as references are slow to store.
        private readonly List<string> searched = new();
        public Node[] Nodes = Array.Empty<Node>();
        public Node? Initial, Catch, Always;

        public Variant(Behavior behavior, uint position, (Category, int)[] when, Layout layout)
        {
            (Behavior, Position, When, Layout) = (behavior, position, when, layout);
            NamedWhen = Array.ConvertAll(When, it => (it.Category.Enum.Name, it.Category.Enum.Values[it.Descriptor]));
        }

        public Location Locate(string id) => new(Behavior.Name, Position, id);

        public int NumberSearched(string id)
        {
            searched.Add(id);
            return searched.Count - 1;
        }

        public Location LocateSearched(int number) => Locate(searched[number]);

        public Node? FindNode(string id)
        {
            foreach (var node in Nodes)
            {
                if (node.Id == id)
                {
                    return node;
                }
            }
            return null;
        }
    }
}

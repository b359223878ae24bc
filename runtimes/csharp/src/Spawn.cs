#nullable enable

namespace Sandtable
{
    using System.Collections.Generic;
    using Sandtable.Internal;

    /// <summary>How an agent starts.</summary>
    public sealed class Spawn
    {
        /// <summary>An agent that runs this behavior.</summary>
        public Spawn(string behavior) => Behavior = behavior;

        /// <summary>The name of its behavior.</summary>
        public string Behavior { get; }

        /// <summary>Parameters without an argument get their default, or their type's zero.</summary>
        public IList<Value> Arguments { get; } = new List<Value>();

        /// <summary>Without one, it is called <c>agent-</c> and its id.</summary>
        public string? Name { get; set; }

        /// <summary>Draws its attributes from a population. Numbers count from 1, as the rows of <c>sandtable roster</c> with the run's seed.</summary>
        public (string Population, uint Number)? Individual { get; set; }

        /// <summary>From 0 for every tick to 100 for the project's longest update period. A negative one freezes it.</summary>
        public int Frequency { get; set; }

        /// <summary>Lower numbers run first, and equal ones in order of creation.</summary>
        public int Priority { get; set; }

        internal List<(string Name, Value Value)> Globals { get; } = new();

        internal string? WellFormedName => Name is null ? null : Unicode.WellFormed(Name);

        /// <summary>Sets a global, an attribute or a descriptor before the first variant is chosen. It counts over what is drawn.</summary>
        public Spawn WithGlobal(string name, Value value)
        {
            Globals.Add((name, value));
            return this;
        }
    }
}

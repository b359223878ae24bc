#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;

    // A library with every reference resolved and checked. Nothing changes it once it has been read.
    internal sealed class Code
    {
        public static readonly Code Empty = new();

        public readonly Layout Globals = new();
        public readonly List<Category> Categories = new();
        public readonly Dictionary<string, Behavior> BehaviorsByName = new();
        // The buffers that a scope needs for the arguments of calls, each with the height of the calls that use it.
        public readonly List<(int Height, int Length)> Buffers = new();
        public string Checksum = "";
        // The first built-in function by which one agent may read or change another's stacks.
        public string? StackReader;
        public Rules Rules;
        public EnumType[] Enums = Array.Empty<EnumType>();
        public string[] Handles = Array.Empty<string>();
        public Function[] Functions = Array.Empty<Function>();
        public EventType[] Events = Array.Empty<EventType>();
        public SharedVariable[] Shared = Array.Empty<SharedVariable>();
        public Population[] Populations = Array.Empty<Population>();
        public Behavior[] Behaviors = Array.Empty<Behavior>();
        // The globals whose first value is built on the agent's other globals, each after those that it reads.
        public (Slot Global, Term Formula)[] FirstValues = Array.Empty<(Slot, Term)>();
        public Renamed[] Renamed = Array.Empty<Renamed>();

        public Behavior BehaviorNamed(string name) => BehaviorCalled(name) ?? throw new Fault($"there is no behavior `{name}`");

        // A name that is given during a run may be a former one, since a rename reaches neither a game's code nor a saved text.
        public Behavior? BehaviorCalled(string name) =>
            BehaviorsByName.TryGetValue(name, out var behavior) || BehaviorsByName.TryGetValue(PresentName(NameKind.Behavior, name), out behavior) ? behavior : null;

        public Slot? GlobalCalled(string name) => Globals.Find(name) ?? Globals.Find(PresentName(NameKind.Global, name));

        public EventType? EventCalled(string name) => EventNamed(name) ?? EventNamed(PresentName(NameKind.Event, name));

        // The group's name may go on after a slash.
        public SharedVariable SharedCalled(string group, string name)
        {
            var own = Array.FindAll(Shared, it => it.Group == group.Split('/')[0]);
            return Array.Find(own, it => it.Slot.Name == name) ?? Array.Find(own, it => Array.IndexOf(it.Formerly, name) >= 0)
                ?? throw new Fault($"the group `{group}` has no shared variable `{name}`");
        }

        public EventType? EventNamed(string name) => Position(Events, name, static it => it.Name) is >= 0 and var nth ? Events[nth] : null;

        public bool HasFunction(string name) => Position(Functions, name, static it => it.Name) >= 0;

        // Or -1.
        public int PositionOfEnum(string name) => Position(Enums, name, static it => it.Name);

        public string NameOf(DataType type) => type.Kind switch
        {
            TypeKind.Enum => Enums[type.Index].Name,
            TypeKind.Handle => Handles[type.Index],
            _ => Spelling.Types[(int)type.Kind],
        };

        // Array.FindIndex would need a closure, which is garbage.
        private static int Position<T>(T[] all, string name, Func<T, string> nameOf)
        {
            for (var nth = 0; nth < all.Length; nth++)
            {
                if (nameOf(all[nth]) == name)
                {
                    return nth;
                }
            }
            return -1;
        }

        // That of the first declaration that has had this name.
        private string PresentName(NameKind kind, string name)
        {
            foreach (var renamed in Renamed)
            {
                if (renamed.Kind == kind && Array.IndexOf(renamed.Formerly, name) >= 0)
                {
                    return renamed.Name;
                }
            }
            return name;
        }
    }

    internal struct Rules
    {
        public bool Backtracking, RemovedAgentsFinish;
        public int TicksPerSecond, PassesPerTick, StackDepth, LongestUpdatePeriod;
        public uint QueueLength;
    }

    internal sealed class EnumType
    {
        public readonly string Name;
        public readonly string[] Values;

        public EnumType(string name, string[] values) => (Name, Values) = (name, values);
    }

    // An event as the catalog declares it.
    internal sealed class EventType
    {
        public readonly int Index;
        public readonly string Name;
        // Their first values are their defaults.
        public readonly Layout Parameters;
        // How long it waits to be taken.
        public readonly ulong KeepsTicks;

        public EventType(int index, string name, Layout parameters, ulong keepsTicks) => (Index, Name, Parameters, KeepsTicks) = (index, name, parameters, keepsTicks);
    }

    // A group's shared variable, for a game to read and write. Behaviors know it only as an entry of a blackboard.
    internal sealed class SharedVariable
    {
        public readonly string Group;
        public readonly string[] Formerly;
        public readonly Slot Slot;

        public SharedVariable(string group, string[] formerly, Layout alone) => (Group, Formerly, Slot) = (group, formerly, alone.Slots[0]);
    }

    // An action or predicate of the catalog.
    internal sealed class Function
    {
        // The built-in lasting action, of which the host hears nothing.
        public static readonly Function Wait = new(-1, "Wait", new[] { "seconds" }, new DataType[] { TypeKind.Float }, null, true);

        public readonly int Index;
        public readonly string Name;
        public readonly string[] ParameterNames;
        public readonly DataType[] Parameters;
        // Null for an action.
        public readonly DataType? Returns;
        public readonly bool IsLasting;
        // Whether anything calls it. The library's reader finds that out.
        public bool IsUsed;

        public Function(int index, string name, string[] parameterNames, DataType[] parameters, DataType? returns, bool isLasting) =>
            (Index, Name, ParameterNames, Parameters, Returns, IsLasting) = (index, name, parameterNames, parameters, returns, isLasting);

        public bool IsTheHosts => Index >= 0;
    }
}

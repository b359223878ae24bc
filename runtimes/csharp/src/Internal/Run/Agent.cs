#nullable enable

namespace Sandtable.Internal
{
    using System.Collections.Generic;

    internal sealed class Agent
    {
        public readonly AgentId Id;
        public readonly string? GivenName;
        public readonly Globals Globals;
        // The main stack, then the parallel ones in the order in which they were started.
        public readonly List<FrameStack> Stacks = new(1);
        public readonly Queue<Message> Messages = new();
        // The events that have reached it and not expired, the oldest first.
        public readonly List<Waiting> Events = new();
        public int Priority;
        public uint Visits, Draws;
        public AgentStatus Status;
        public Fault? Fault;
        // Null for an agent that runs on every tick.
        public Schedule? Schedule;
        // The tick on which it last took a path through each condition that has a Cooldown. Null until there is one.
        public Dictionary<(Variant Variant, uint Key), ulong>? Cooldowns;
        // It is removed when the tick ends.
        public bool IsDestroyed;
        private string? name;
        private Stack<FrameStack>? spareStacks;

        public Agent(AgentId id, string? givenName, Globals globals) => (Id, GivenName, Globals) = (id, givenName, globals);

        public string Name => name ??= GivenName ?? $"agent-{Id}";

        public bool IsIdle => Stacks.TrueForAll(it => it.Count == 0);

        public uint NextVisit() => unchecked(++Visits);

        public FrameStack AddStack()
        {
            var stack = spareStacks is { Count: > 0 } ? spareStacks.Pop() : new FrameStack();
            stack.Seen = Seen.Nothing;
            stack.Taken.Clear();
            Stacks.Add(stack);
            return stack;
        }

        public void RemoveEndedStacks()
        {
            for (var lane = Stacks.Count - 1; lane > 0; lane--)
            {
                if (Stacks[lane].Count == 0)
                {
                    (spareStacks ??= new()).Push(Stacks[lane]);
                    Stacks.RemoveAt(lane);
                    foreach (var waiting in Events)
                    {
                        waiting.ForgetLane(lane);
                    }
                }
            }
        }

        public void DropFrames(HostLink host) => Stacks.ForEach(stack => stack.Drop(0, Id, host));

        // Also forgets the events that its stacks have taken.
        public void ClearStacks(HostLink host)
        {
            DropFrames(host);
            Stacks.ForEach(stack => stack.Taken.Clear());
        }
    }
}

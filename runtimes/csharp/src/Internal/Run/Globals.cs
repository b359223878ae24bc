#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Linq;

    // One agent's globals, which is all that a descriptor's rule may look at.
    internal sealed class Globals : Variables
    {
        // All agents of a run share it.
        private readonly Scope bareScope;

        public Globals(Scope bareScope)
        {
            this.bareScope = bareScope;
            Reset(Code.Globals);
        }

        private Code Code => bareScope.Code;

        public Slot Set(string name, in Value value)
        {
            var slot = SlotNamed(name);
            Write(slot, Code.Convert(value, slot.Type));
            return slot;
        }

        // Works out each first value that is built on other globals, unless it has been given.
        public void Complete(Predicate<Slot> isGiven)
        {
            foreach (var (slot, formula) in Code.FirstValues)
            {
                try
                {
                    if (!isGiven(slot))
                    {
                        Write(slot, formula.ValueOf(Lend()));
                    }
                }
                catch (Fault fault)
                {
                    throw new Fault($"the first value of `{slot.Name}` cannot be worked out: {fault.Message}");
                }
            }
        }

        // A descriptor has its rules applied, unless one of them fails.
        public Value Look(string name)
        {
            var slot = SlotNamed(name);
            try
            {
                foreach (var category in Code.Categories)
                {
                    if (category.Slot == slot)
                    {
                        return Value.FromNumber(DescriptorIn(category), slot.Type);
                    }
                }
                return Read(slot);
            }
            catch (Fault)
            {
                return Read(slot);
            }
        }

        // The deepest that the rules lead to, or else the one that was bound.
        public int DescriptorIn(Category category)
        {
            var (found, refused) = (0, -1);
            foreach (var (descriptor, rule) in category.Rules)
            {
                if (category.IsUnder(descriptor, found) && !category.IsUnder(descriptor, refused))
                {
                    (found, refused) = rule.Holds(Lend()) ? (descriptor, refused) : (found, descriptor);
                }
            }
            // Only a library that was written by hand can bind one that does not exist.
            var bound = Floats.ToUInt(Words[category.Slot.Index]);
            return bound < category.Parents.Length && category.IsUnder((int)bound, found) ? (int)bound : found;
        }

        public bool IsUnder(Category category, int ancestor) => category.IsUnder(DescriptorIn(category), ancestor);

        // The node at which a call starts, in the variant that fits the agent.
        public Node Choose(Behavior behavior)
        {
            foreach (var variant in behavior.Variants)
            {
                if (Fits(variant))
                {
                    return variant.Initial ?? throw new Fault($"`{behavior.Name}` has no initial node");
                }
            }
            throw NoVariant(behavior);
        }

        private Scope Lend()
        {
            bareScope.Globals = this;
            return bareScope;
        }

        private bool Fits(Variant variant)
        {
            foreach (var (category, descriptor) in variant.When)
            {
                if (!IsUnder(category, descriptor))
                {
                    return false;
                }
            }
            return true;
        }

        private Fault NoVariant(Behavior behavior)
        {
            var wanted = behavior.Variants.SelectMany(it => it.When).Select(it => it.Category);
            var reasons = Code.Categories.Where(wanted.Contains)
                .Select(it => $", whose {it.Enum.Name} is {(DescriptorIn(it) is > 0 and var descriptor ? it.Enum.Values[descriptor] : "not set")}");
            return new Fault($"`{behavior.Name}` has no variant for this agent{string.Concat(reasons)}");
        }

        private Slot SlotNamed(string name) => Code.GlobalCalled(name) ?? throw new Fault($"there is no global `{name}`");
    }
}

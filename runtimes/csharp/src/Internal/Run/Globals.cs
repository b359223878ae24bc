#nullable enable

namespace Sandtable.Internal
{
    using System.Collections.Generic;
    using System.Linq;

    // One agent's globals, which is all that a descriptor's rule may look at.
    internal sealed class Globals : Scope
    {
        public readonly Variables Variables;

        public Globals(Code code) : base(code)
        {
            globals = this;
            Variables = new Variables().Reset(code.Globals);
        }

        protected override bool IsDone => false;

        public Slot Set(string name, in Value value)
        {
            var slot = SlotNamed(name);
            Variables.Write(slot, code.Convert(value, slot.Type));
            return slot;
        }

        // Works out each first value that is built on other globals, unless it has been given.
        public void Complete(List<Slot> given)
        {
            foreach (var (slot, formula) in code.FirstValues)
            {
                try
                {
                    if (!given.Contains(slot))
                    {
                        Variables.Write(slot, ValueOf(formula));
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
                foreach (var category in code.Categories)
                {
                    if (category.Slot == slot)
                    {
                        return Value.FromNumber(DescriptorIn(category), slot.Type);
                    }
                }
                return Variables.Read(slot);
            }
            catch (Fault)
            {
                return Variables.Read(slot);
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
                    (found, refused) = Holds(rule) ? (descriptor, refused) : (found, descriptor);
                }
            }
            // Only a library that was written by hand can bind one that does not exist.
            var bound = Floats.ToUInt(Variables.Numbers[category.Slot.Index]);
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

        protected override Value CallCore(Core function, in Value a, in Value b, in Value c, in Value d, in Value e) =>
            throw Misplaced(Spelling.CoreFunctions[(int)function]);

        protected override Value CallHost(Function function, Expression[] arguments) => throw Misplaced(function.Name);

        private static Fault Misplaced(string name) => new($"`{name}` can only be used in a running behavior");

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
            var reasons = code.Categories.Where(wanted.Contains)
                .Select(it => $", whose {it.Enum.Name} is {(DescriptorIn(it) is > 0 and var descriptor ? it.Enum.Values[descriptor] : "not set")}");
            return new Fault($"`{behavior.Name}` has no variant for this agent{string.Concat(reasons)}");
        }

        private Slot SlotNamed(string name) => code.GlobalCalled(name) ?? throw new Fault($"there is no global `{name}`");
    }
}

#nullable enable

namespace Sandtable.Internal
{
    using System;

    internal enum NodeKind { Action, Lasting, Call, Compound, Each, Final }

    internal enum ChoiceBy { Chance, Score }

    // What a connector leads to.
    internal abstract class Element
    {
        public readonly string Id, Label;
        public readonly Variant Variant;
        public Connector[] Exits = Array.Empty<Connector>();
        // Whether the search through it can ask After, For or Becomes.
        public bool IsTimed;
        // That of a condition's test, or of the search from a node.
        public Quiet Quiet;

        protected Element(Variant variant, string id, string label) => (Variant, Id, Label) = (variant, id, label);

        public Location Location => Variant.Locate(Id);
    }

    internal sealed class Node : Element
    {
        public readonly NodeKind Kind;
        // Its bindings, then what it does.
        public readonly Step[] Steps;
        // Whether a direct connector out of it waits for what it started.
        public readonly bool Waits;
        // The position of its EachStep, or -1.
        public readonly int EachAt;
        // The outcome that a final node names.
        public readonly string? Outcome;
        // Those of its connectors that can do anything before what it waits for is done.
        public Connector[] EarlyExits = Array.Empty<Connector>();

        public Node(Variant variant, string id, string label, NodeKind kind, Step[] steps, string? outcome) : base(variant, id, label)
        {
            (Kind, Steps, EachAt, Outcome) = (kind, steps, Array.FindIndex(steps, it => it is EachStep), outcome);
            Waits = kind is NodeKind.Call or NodeKind.Lasting or NodeKind.Each;
        }

        public EachStep? Each => EachAt >= 0 ? (EachStep)Steps[EachAt] : null;

        public Step? LastStep => StepBefore(Steps.Length);

        public Step? StepBefore(int next) => next > 0 ? Steps[next - 1] : null;
    }

    internal sealed class Condition : Element
    {
        public readonly InstantStep[] Bindings;
        public readonly Term Test;
        public readonly int Number;
        public readonly uint? CooldownKey;
        // How it orders its connectors, if it is a choice.
        public ChoiceBy? Choice;
        // Whether its test or a binding may meet an empty list that it needs an item of.
        public bool NeedsAnItem;

        public Condition(Variant variant, string id, string label, InstantStep[] bindings, Expression test, Term prepared) : base(variant, id, label)
        {
            (Bindings, Test, Number, CooldownKey) = (bindings, prepared, variant.NumberSearched(id), test.FindCall(Core.Cooldown)?.Key);
            IsTimed = (test.FindCall(Core.After) ?? test.FindCall(Core.For) ?? test.FindCall(Core.Becomes)) is not null;
        }
    }

    internal sealed class Connector
    {
        public readonly int Number;
        public readonly InstantStep[] Bindings;
        public readonly bool IsInterrupt;
        public readonly Element Target;
        // Its target, unless that is a node.
        public readonly Condition? Condition;
        // Whether it only leads to its target: it waits for no outcome and binds nothing.
        public readonly bool IsPlain;
        // What its rolls are keyed by.
        public readonly uint Key;
        // The outcome with which the frame's call or lasting action must have ended.
        public readonly string? On;
        // Its weight or score, if it leaves a choice.
        public Term? Weight;

        public Connector(string id, InstantStep[] bindings, bool isInterrupt, Element target, string? on)
        {
            (Number, Key, Bindings, IsInterrupt, On) = (target.Variant.NumberSearched(id), Dice.KeyOf(id), bindings, isInterrupt, on);
            (Target, Condition, IsPlain) = (target, target as Condition, on is null && bindings.Length == 0);
        }
    }
}

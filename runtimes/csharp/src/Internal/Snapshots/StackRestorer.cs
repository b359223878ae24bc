#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;

    // Puts saved frames back on a stack, as far as the library still allows.
    internal sealed class StackRestorer
    {
        private readonly Code code;
        private readonly Renames renames;
        private readonly Carried carried;
        private readonly ulong now;
        private FrameStack stack = null!;
        // Why nothing that the first lost frame has worked out can be trusted. It is null if only its chart has changed.
        private string? lostValue;

        public StackRestorer(Renames renames, ulong now) => (code, this.renames, carried, this.now) = (renames.Code, renames, new Carried(renames), now);

        // Begins on a stack. Says how many of the first so many frames go on exactly where they were.
        public int PushSurvivors(FrameStack onto, List<SavedFrame> saved, int count)
        {
            (stack, lostValue) = (onto, null);
            var depth = 0;
            while (depth < count && TryPush(saved[depth], depth + 1 < count && saved[depth + 1].Origin == Origin.Called))
            {
                depth++;
            }
            return depth;
        }

        // Why the first frame that was lost cannot go on, as a clause.
        public string CauseOfLosing(SavedFrame lost) =>
            lostValue ?? (BehaviorOf(lost) is null ? "it is gone" : $"its node `{lost.Node}` or the way to it has changed");

        // Starts the first frame that was lost again, or else the one below goes on. Gives the host's action that this resumes.
        public ActionId? StartAgain(SavedFrame lost, Globals globals)
        {
            if (TryStartAgain(lost, globals))
            {
                return null;
            }
            if (lost.Origin == Origin.Called && stack.Top is { } caller)
            {
                (caller.Phase, caller.NextStep) = (Phase.Entered, 0);
            }
            else if (stack.Top is { Action: { } action } top)
            {
                top.IsActionSuspended = false;
                return action.IsTheHosts ? top.ActionId : default(ActionId?);
            }
            return null;
        }

        private static Node? TryChoose(Globals globals, Behavior behavior)
        {
            try
            {
                return globals.Choose(behavior);
            }
            catch (Fault)
            {
                return null;
            }
        }

        // Of two parameters with one name, a snapshot holds one.
        private Slot? ParameterWithoutValue(SavedFrame saved, Layout parameters)
        {
            foreach (var parameter in parameters.Slots)
            {
                if (saved.Origin != Origin.Aside && !carried.Has(parameters.Find(parameter.Name)!))
                {
                    return parameter;
                }
            }
            return null;
        }

        // Runs the frame's node again, or its behavior from the start if that node is gone or a value is lost.
        // It fails if the frame lacks an argument that the one below can give by calling it again.
        private bool TryStartAgain(SavedFrame lost, Globals globals)
        {
            if (BehaviorOf(lost) is not { } behavior || !IsStillLinked(lost, behavior, out var interruption)
                || ((lostValue is null ? FindNode(behavior, lost) : null) ?? TryChoose(globals, behavior)) is not { } node)
            {
                return false;
            }
            Carry(lost, node);
            if (lost.Origin != Origin.Placed && ParameterWithoutValue(lost, behavior.Parameters) is not null)
            {
                return false;
            }
            if (lostValue is not null)
            {
                carried.DropFrom(behavior.Parameters.Slots.Count);
            }
            carried.WriteTo(stack.Push(node, lost.Origin, lost.Visit, interruption, now));
            return true;
        }

        private bool TryPush(SavedFrame saved, bool hasCallee)
        {
            if (BehaviorOf(saved) is not { } behavior || !IsStillLinked(saved, behavior, out var interruption) || FindNode(behavior, saved) is not { } node)
            {
                return false;
            }
            Carry(saved, node);
            var caughtAt = saved.Caught is { } at ? node.Variant.FindNode(at.Node) : null;
            lostValue = carried.Lost.Count > 0 ? $"its variable {carried.Lost[0]}"
                : ParameterWithoutValue(saved, behavior.Parameters) is { } parameter ? $"its parameter `{parameter.Name}` has no saved value"
                : saved.Caught is not null && caughtAt is null ? $"the node `{saved.Caught.Value.Node}` of its caught error is gone"
                : null;
            var (nextStep, fits) = saved.Phase switch
            {
                // An Each node may be between two items, or between two rounds.
                Phase.Entered => (Math.Min(saved.NextStep, node.EachAt + 1), true),
                Phase.InProgress => (saved.NextStep, node.Kind == NodeKind.Compound && saved.NextStep <= node.Steps.Length),
                // A node that has become a call since it ran would wait for a callee that it never had.
                _ => (node.Steps.Length, node.Kind != NodeKind.Final && (!node.Waits || saved.IsDone || saved.Action is not null || hasCallee)),
            };
            var started = fits ? (node.StepBefore(nextStep) as StartStep)?.Function : null;
            var isSameAction = saved.HasHostsAction
                ? started is { IsTheHosts: true } && renames.Action(saved.Action!.Value.Name) == started.Name
                : saved.Action is null || started == Function.Wait;
            if (lostValue is not null || !fits || !isSameAction)
            {
                return false;
            }
            var frame = stack.Push(node, saved.Origin, saved.Visit, interruption, now);
            carried.WriteTo(frame);
            (frame.Phase, frame.NextStep, frame.Pending) = (saved.Phase, nextStep, saved.Pending);
            (frame.IsDone, frame.HasFailed, frame.HasEnteredAlways) = (saved.IsDone, saved.HasFailed, saved.HasEnteredAlways);
            (frame.Action, frame.ActionId, frame.IsActionSuspended) = saved.Action is { } action ? (started, action.Id, action.IsSuspended) : default;
            frame.Caught = saved.Caught is { } caught ? new Caught(caughtAt!, Math.Min(caught.NextStep, caughtAt!.Steps.Length), caught.IsDone, caught.Fault) : null;
            return true;
        }

        // An aside has no variables of its own.
        private void Carry(SavedFrame saved, Node node)
        {
            var variant = node.Variant;
            if (saved.Origin == Origin.Aside)
            {
                carried.Clear(variant.Layout);
            }
            else
            {
                carried.Read(saved.Variables, variant.Layout, new Namespace(NameKind.Variable, saved.Behavior, variant.Behavior.Name, variant.Position));
            }
        }

        private Behavior? BehaviorOf(SavedFrame saved) => code.BehaviorsByName.TryGetValue(renames.Behavior(saved.Behavior), out var behavior) ? behavior : null;

        // Looks in the variant that has the same descriptors, or in any if those have been changed.
        private Node? FindNode(Behavior behavior, SavedFrame saved)
        {
            if (renames.VariantOf(behavior, saved.When) is { } same)
            {
                return same.FindNode(saved.Node);
            }
            Node? found = null;
            foreach (var variant in behavior.Variants)
            {
                found ??= variant.FindNode(saved.Node);
            }
            return found;
        }

        // Whether what put the frame on the stack would still do so, and if that was an interrupt, which.
        private bool IsStillLinked(SavedFrame saved, Behavior behavior, out Interruption? interruption)
        {
            interruption = null;
            if (saved.Interruption is not var (owner, id))
            {
                return saved.Origin != Origin.Called || (stack.Top!.Node.StepBefore(stack.Top.NextStep) as CallStep)?.Behavior == behavior;
            }
            if (stack[owner].Node.Variant.FindNode(id) is not { } node)
            {
                return false;
            }
            interruption = new Interruption(stack[owner], node);
            return saved.Origin == Origin.Aside ? FindNode(behavior, saved) == node : (node.LastStep as CallStep)?.Behavior == behavior;
        }
    }
}

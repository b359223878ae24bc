#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Linq;

    // Puts saved frames on a stack, as far as the library still allows.
    internal sealed class StackRestorer
    {
        private readonly Code code;
        private readonly FrameStack stack;

        public StackRestorer(Code code, FrameStack stack) => (this.code, this.stack) = (code, stack);

        // Says how many go on exactly where they were.
        public int PushSurvivors(SavedFrame[] saved)
        {
            var depth = 0;
            while (depth < saved.Length && TryPush(saved[depth], depth + 1 < saved.Length && saved[depth + 1].Origin == Origin.Called))
            {
                depth++;
            }
            return depth;
        }

        // Starts the first frame that was lost again, or else the one below goes on. Gives the action that this resumes.
        public ActionId? StartAgain(SavedFrame lost, Globals globals)
        {
            if (IsStillLinked(lost, out var behavior, out var interruption) && (FindNode(behavior, lost) ?? TryChoose(globals, behavior)) is { } node)
            {
                Push(lost, node, interruption);
            }
            else if (lost.Origin == Origin.Called && stack.Top is { } caller)
            {
                (caller.Phase, caller.NextStep) = (Phase.Entered, 0);
            }
            else if (stack.Top is { Action: { } action } top)
            {
                top.Action = (action.Id, action.Function, false);
                return action.Id;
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

        // Looks in the variant that has the same descriptors, or in any if those have been changed.
        private static Node? FindNode(Behavior behavior, SavedFrame saved) =>
            Array.Find(behavior.Variants, it => it.NamedWhen.SequenceEqual(saved.When)) is { } variant
                ? variant.FindNode(saved.Node)
                : behavior.Variants.Select(it => it.FindNode(saved.Node)).FirstOrDefault(it => it is not null);

        private bool TryPush(SavedFrame saved, bool hasCallee)
        {
            if (!IsStillLinked(saved, out var behavior, out var interruption) || FindNode(behavior, saved) is not { } node)
            {
                return false;
            }
            var (nextStep, fits) = saved.Phase switch
            {
                Phase.Entered => (0, true),
                Phase.InProgress => (saved.NextStep, node.Kind == NodeKind.Compound && saved.NextStep <= node.Steps.Length),
                // A node that has become a call since it ran would wait for a callee that it never had.
                _ => (node.Steps.Length, node.Kind != NodeKind.Final && (!node.Waits || saved.IsDone || saved.Action is not null || hasCallee)),
            };
            var started = fits ? (node.StepBefore(nextStep) as StartStep)?.Function : null;
            if (!fits || (saved.Action is not null && saved.Action.Value.Name != started?.Name))
            {
                return false;
            }
            var frame = Push(saved, node, interruption);
            (frame.Phase, frame.NextStep, frame.Pending) = (saved.Phase, nextStep, saved.Pending);
            (frame.IsDone, frame.HasFailed, frame.HasEnteredAlways) = (saved.IsDone, saved.HasFailed, saved.HasEnteredAlways);
            frame.Action = saved.Action is { } action ? (action.Id, started!, action.IsSuspended) : null;
            if (saved.Caught is { } caught && node.Variant.FindNode(caught.Node) is { } caughtAt)
            {
                frame.Caught = (caughtAt, Math.Min(caught.NextStep, caughtAt.Steps.Length), caught.IsDone, caught.Fault);
            }
            return true;
        }

        private Frame Push(SavedFrame saved, Node node, Interruption? interruption)
        {
            var frame = stack.Push(node, saved.Origin, saved.Visit, interruption);
            frame.Variables.Restore(code, node.Variant.Layout, saved.Variables);
            return frame;
        }

        // Whether its behavior exists and what put the frame on the stack would still do so, and if that was an interrupt, which.
        private bool IsStillLinked(SavedFrame saved, out Behavior behavior, out Interruption? interruption)
        {
            interruption = null;
            if (!code.BehaviorsByName.TryGetValue(saved.Behavior, out behavior!))
            {
                return false;
            }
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

#nullable enable

namespace Sandtable.Internal
{
    // Errors: catch and always nodes, Retry, Resume and Rethrow.
    internal sealed partial class Machine
    {
        // To be carried out when the expression that asked for it has ended.
        private (Core Function, int Depth)? recovery;

        // Raises a new error in a frame. It is thrown only if it stops the agent.
        private void Raise(Frame where, Node node, Fault fault)
        {
            fault = fault.At(node.Location);
            (recovery, iteration.HasMetAnEmptyList) = (null, false);
            if (fault.IsFatal)
            {
                throw fault;
            }
            if (!Catch(where, fault) && !Defer(fault))
            {
                PassOn(fault);
            }
        }

        // Pops the top frame, and raises its error in the frames that it would return to.
        private void PassOn(Fault fault)
        {
            Frame? parent;
            do
            {
                parent = Top.Origin == Origin.Aborted ? null : stack.ParentOf(Top);
                stack.Pop();
            }
            while (!Catch(parent ?? throw fault, fault) && !Defer(fault));
        }

        // Brings a frame to the top, and moves it to its catch node if it has one.
        private bool Catch(Frame where, Fault fault)
        {
            ClearAbove(where);
            if (where.Origin == Origin.Aside || where.Node.Variant.Catch is not { } node)
            {
                return false;
            }
            // Whatever the node waited for is gone, so after Resume it must wait no more.
            where.Caught = new Caught(where.Node, where.NextStep, where.IsDone || where.Node.Waits, fault);
            where.IsDone = true;
            where.MoveTo(node, agent.NextVisit(), state.Tick);
            return true;
        }

        // Holds an error back while the top frame runs its always block, if it has one to run.
        private bool Defer(Fault fault)
        {
            var hasEntered = EnterAlways();
            Top.Pending = hasEntered ? fault : Top.Pending;
            return hasEntered;
        }

        private void AskTo(Core function) => recovery = Frame.Caught is null
            ? throw new Fault($"`{Spelling.CoreFunctions[(int)function]}()` only works after a catch node has caught an error")
            : (function, Frame.Depth);

        private void Recover()
        {
            var (function, depth) = recovery!.Value;
            recovery = null;
            if (depth >= stack.Count || stack[depth] is not { Caught: { } caught } where)
            {
                return;
            }
            var (node, nextStep, isDone, fault) = (caught.Node, caught.NextStep, caught.IsDone, caught.Fault);
            ClearAbove(where);
            if (function == Core.Rethrow)
            {
                if (!Defer(fault))
                {
                    PassOn(fault);
                }
                return;
            }
            where.MoveTo(node, agent.NextVisit(), state.Tick);
            where.IsDone = isDone;
            // A pushed behavior can fail before the node below it has begun, and that node is still to run.
            var hasBegun = nextStep > 0 || (node.Steps.Length == 0 && node.Kind != NodeKind.Final);
            if (function == Core.Resume && hasBegun)
            {
                var hasStepsLeft = node.Kind == NodeKind.Compound && nextStep < node.Steps.Length;
                (where.NextStep, where.Phase) = hasStepsLeft ? (nextStep, Phase.InProgress) : (node.Steps.Length, Phase.Ran);
                // Only the item has failed, so the node goes on with the next.
                if (node.Each is not null && nextStep > node.EachAt + 1)
                {
                    where.HasFailed = false;
                    EndItem(where);
                }
            }
        }
    }
}

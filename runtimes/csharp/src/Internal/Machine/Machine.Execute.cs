#nullable enable

namespace Sandtable.Internal
{
    // The first half of a pass: running the current node, and the lasting action that it may start.
    internal sealed partial class Machine
    {
        // Runs the node of the top frame, which has work. Says whether another pass is due.
        private bool Execute()
        {
            var top = Top;
            Frame = top;
            if (top.Phase == Phase.Ran || top.Node.Kind == NodeKind.Final)
            {
                return Finish();
            }
            Fault raised;
            try
            {
                return RunSteps(top);
            }
            catch (Fault fault)
            {
                // A catch block runs on top of the code that threw, and raising may run always blocks that throw again.
                raised = fault;
            }
            Raise(top, top.Node, raised);
            return false;
        }

        private bool RunSteps(Frame top)
        {
            var (steps, isCompound) = (top.Node.Steps, top.Node.Kind == NodeKind.Compound);
            top.Phase = isCompound ? Phase.InProgress : Phase.Ran;
            while (HasNextStep())
            {
                switch (steps[top.NextStep++])
                {
                    case InstantStep step:
                        Perform(step);
                        break;
                    case StartStep start:
                        StartAction(start);
                        return false;
                    case CallStep call:
                        Call(call, null);
                        return !isCompound;
                    case EachStep each when !BeginRound(each):
                        (top.NextStep, top.IsDone) = (steps.Length, true);
                        return false;
                }
                // What a step asks for takes effect before the next one.
                if (isCompound && (recovery is not null || requests.Count > 0) && top.NextStep < steps.Length)
                {
                    return false;
                }
            }
            top.Phase = Phase.Ran;
            return false;
        }

        private void Call(CallStep call, Interruption? interruption)
        {
            var arguments = call.Arguments.Gather(this);
            var node = Globals.Choose(call.Behavior);
            if (interruption is null)
            {
                Frame.ClearEnding();
            }
            Push(node, interruption is null ? Origin.Called : Origin.Handler, interruption).Pass(arguments);
        }

        // Runs the node that an interrupt led to, while the interrupted frame stays as it was.
        private bool StartHandler()
        {
            var interruption = interruptionFound!.Value;
            interruptionFound = null;
            var node = interruption.Node;
            if (node.Kind != NodeKind.Call || node.LastStep is not CallStep call)
            {
                Push(node, Origin.Aside, interruption);
                return Execute();
            }
            Frame = interruption.Owner;
            Fault raised;
            try
            {
                for (var nth = 0; nth < node.Steps.Length - 1; nth++)
                {
                    Perform((InstantStep)node.Steps[nth]);
                }
                Call(call, interruption);
                return true;
            }
            catch (Fault fault)
            {
                raised = fault;
            }
            Raise(interruption.Owner, node, raised);
            return false;
        }

        private void StartAction(StartStep start)
        {
            var arguments = start.Arguments.Gather(this);
            var id = new ActionId(++state.LastAction);
            if (start.Function.IsTheHosts)
            {
                Link.Start(id, new HostCall(Asker, start.Function.Index, arguments));
            }
            else
            {
                StartWaiting(arguments[0].Number);
            }
            (Frame.Action, Frame.ActionId, Frame.IsActionSuspended) = (start.Function, id, false);
            Frame.ClearEnding();
        }

        // Asks after the top frame's lasting action. Its end counts as a return, so this says whether another pass is due.
        private bool Poll()
        {
            if (stack.Top is not { Action: { } action } top)
            {
                return false;
            }
            var progress = action.IsTheHosts ? Link.Poll(Asker, top.ActionId, gap == 1 ? tickSeconds : SecondsIn(gap)) : PollWait(top.Timers);
            if (progress == Progress.Running)
            {
                return false;
            }
            (top.Action, top.IsDone, top.HasFailed) = (null, true, progress == Progress.Failed);
            EndItem(top);
            return stack.Mode != Mode.OneTick;
        }

        // An action runs only while its frame is on top.
        private void SetActionSuspended(bool isSuspended)
        {
            if (stack.Top is { Action: { } action } top && top.IsActionSuspended != isSuspended)
            {
                top.IsActionSuspended = isSuspended;
                if (action.IsTheHosts)
                {
                    Link.Tell(isSuspended ? EntryKind.Suspend : EntryKind.Resume, agent.Id, top.ActionId);
                }
            }
        }
    }
}

#nullable enable

namespace Sandtable.Internal
{
    using System;

    // The first half of a pass: running the current node, and the lasting action that it may start.
    internal sealed partial class Machine
    {
        // Those of the calls that are being prepared, the innermost last.
        private Value[] arguments = new Value[16];
        private int argumentCount;

        protected override bool IsDone => frame.IsDone;

        protected override Value CallHost(Function function, Expression[] given)
        {
            var first = Gather(given);
            return host.Call(new HostCall(agent.Id, function.Index, arguments, first, given.Length));
        }

        // Evaluates arguments, and says where they begin. They last until another expression is evaluated.
        private int Gather(Expression[] given)
        {
            var first = argumentCount;
            foreach (var expression in given)
            {
                var value = ValueOf(expression);
                if (argumentCount == arguments.Length)
                {
                    Array.Resize(ref arguments, 2 * argumentCount);
                }
                arguments[argumentCount++] = value;
            }
            return argumentCount = first;
        }

        // Runs the top frame's node, unless it has run. Says whether another pass is due.
        private bool Execute()
        {
            var top = Top;
            if (!top.HasWork)
            {
                return false;
            }
            Focus(top);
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

        private void Perform(InstantStep step)
        {
            if (step.Variable is { IsGlobal: false, Type: { IsNumber: true } } number)
            {
                locals.Numbers[number.Index] = NumberOf(step.Expression);
                return;
            }
            var value = ValueOf(step.Expression);
            if (step.Variable is { } slot)
            {
                HomeOf(slot).Write(slot, value);
            }
        }

        private void Call(CallStep call, Interruption? interruption)
        {
            var first = Gather(call.Arguments);
            var node = globals.Choose(call.Behavior);
            if (interruption is null)
            {
                frame.ClearEnding();
            }
            Push(node, interruption is null ? Origin.Called : Origin.Handler, interruption).Pass(arguments, first, call.Arguments.Length);
        }

        // Runs the node that an interrupt led to, while the interrupted frame stays as it was.
        private bool StartHandler(Interruption interruption)
        {
            var node = interruption.Node;
            if (node.Kind != NodeKind.Call || node.LastStep is not CallStep call)
            {
                Push(node, Origin.Aside, interruption);
                return Execute();
            }
            Focus(interruption.Owner);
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
            var first = Gather(start.Arguments);
            var id = new ActionId(++state.LastAction);
            if (start.Function.IsTheHosts)
            {
                host.Start(id, new HostCall(agent.Id, start.Function.Index, arguments, first, start.Arguments.Length));
            }
            else
            {
                StartWaiting(arguments[first]);
            }
            frame.Action = (id, start.Function, false);
            frame.ClearEnding();
        }

        // Asks after the top frame's lasting action. Its end counts as a return, so this says whether another pass is due.
        private bool Poll()
        {
            if (stack.Top is not { Action: { } action } top)
            {
                return false;
            }
            var progress = action.Function.IsTheHosts ? host.Poll(agent.Id, action.Id, gap / (double)code.Rules.TicksPerSecond) : PollWait(top.Timers);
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
            if (stack.Top is { Action: { } action } top && action.IsSuspended != isSuspended)
            {
                top.Action = (action.Id, action.Function, isSuspended);
                if (action.Function.IsTheHosts)
                {
                    host.Tell(isSuspended ? EntryKind.Suspend : EntryKind.Resume, agent.Id, action.Id);
                }
            }
        }
    }
}

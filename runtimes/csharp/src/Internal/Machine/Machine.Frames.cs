#nullable enable

namespace Sandtable.Internal
{
    using System.Linq;

    // How frames come onto the stack, and leave it.
    internal sealed partial class Machine
    {
        // Each level of always blocks that abort further frames takes room on the thread's own stack.
        private const int MostNestedCleanups = 16;

        // How many always blocks of aborted frames are running, one inside the other.
        private int cleanups;

        private Frame Push(Node node, Origin origin, Interruption? interruption)
        {
            if (stack.Count >= Code.Rules.StackDepth)
            {
                var chain = NameLoop(stack.Frames.Skip(stack.Count / 2).Select(it => it.Node.Variant.Behavior.Name));
                throw Fault.Fatal($"these calls went {stack.Count} behaviors deep without returning: {chain}");
            }
            SetActionSuspended(true);
            return stack.Push(node, origin, agent.NextVisit(), interruption, state.Tick);
        }

        // Moves the top frame to its always node, if it has one that it has not entered yet.
        private bool EnterAlways()
        {
            var top = Top;
            if (top.HasEnteredAlways || top.Origin == Origin.Aside || top.Node.Variant.Always is not { } always)
            {
                return false;
            }
            top.HasEnteredAlways = true;
            top.MoveTo(always, agent.NextVisit(), state.Tick);
            return true;
        }

        // The top frame has reached its end. Says whether another pass is due.
        private bool Finish()
        {
            var top = Top;
            if (top.Node.Outcome is not null && !top.HasEnteredAlways)
            {
                top.Ending = top.Node.Outcome;
            }
            if (EnterAlways())
            {
                return false;
            }
            var again = stack.Mode != Mode.OneTick;
            if (top.Origin != Origin.Aborted && top.Pending is { } pending)
            {
                PassOn(pending);
                return again;
            }
            stack.Pop();
            if (top.Origin == Origin.Aborted || stack.ParentOf(top) is not { } parent)
            {
                return false;
            }
            if (HandBack(top, parent) is { } fault)
            {
                Raise(parent, parent.Node, fault);
                return again;
            }
            if (top.Origin is Origin.Handler or Origin.Aside)
            {
                // A new visit, or the Chance or For that led to the interrupt would hold for ever.
                parent.Visit = agent.NextVisit();
                if (parent.Node.IsTimed)
                {
                    parent.Timers.Marks.Clear();
                }
            }
            else if (top.Origin == Origin.Called)
            {
                (parent.IsDone, parent.HasFailed, parent.LastOutcome) = (true, top.Ending == Frame.Failed, top.Ending ?? parent.LastOutcome);
                EndItem(parent);
            }
            else
            {
                parent.IsDone |= parent.Action is null;
            }
            SetActionSuspended(false);
            return again;
        }

        // Copies out parameters to the caller's variables, up to the first that does not fit.
        private Fault? HandBack(Frame ended, Frame parent)
        {
            var step = ended.Origin switch
            {
                Origin.Handler => ended.Interruption?.Node.LastStep,
                Origin.Called => parent.Node.StepBefore(parent.NextStep),
                _ => null,
            };
            if (step is not CallStep call)
            {
                return null;
            }
            Frame = parent;
            try
            {
                foreach (var (parameter, variable) in call.Outputs)
                {
                    HomeOf(variable).Write(variable, Code.Convert(ended.Read(parameter), variable.Type));
                }
                return null;
            }
            catch (Fault fault)
            {
                return fault;
            }
        }

        // Aborts frames until so many are left, innermost first. Each runs its always block at once.
        private void AbortFrames(int keep)
        {
            while (stack.Count > keep)
            {
                var top = Top;
                top.CancelAction(agent.Id, Link);
                if (EnterAlways())
                {
                    CleanUp(top);
                }
                stack.Drop(top.Depth, agent.Id, Link);
            }
        }

        // Brings a frame to the top, with nothing running.
        private void ClearAbove(Frame kept)
        {
            AbortFrames(kept.Depth + 1);
            kept.CancelAction(agent.Id, Link);
        }

        // Runs the always block that the top frame has entered, until it ends or would have to wait.
        private void CleanUp(Frame top)
        {
            if (cleanups == MostNestedCleanups)
            {
                throw Fault.Fatal($"always blocks aborted one another more than {MostNestedCleanups} levels deep").At(top.Node.Location);
            }
            (top.Origin, top.Mode, top.Floor) = (Origin.Aborted, Mode.OneTick, top.Depth);
            cleanups++;
            RunPasses(top.Depth, false);
            cleanups--;
        }
    }
}

#nullable enable

namespace Sandtable.Internal
{
    using System.Collections.Generic;
    using System.Linq;

    // The second half of a pass: finding the one transition, if any, that the stack takes.
    internal sealed partial class Machine
    {
        // Each connector into a true condition, with what is needed to back up over it.
        private readonly List<(Element From, int Exit, int UndoMark)> path = new();
        // The old value of each variable that the search has bound.
        private readonly List<(Slot Slot, Value Value)> undo = new();
        // The connector or condition that an error in the search is blamed on.
        private string searchedId = "";

        // Tests the frames from the base upward, so that callers outrank callees. Says whether another pass is due.
        private bool Scan(out Interruption? interruption)
        {
            interruption = null;
            for (var depth = stack.Floor; depth < stack.Count; depth++)
            {
                var scanned = stack[depth];
                if (scanned.Phase != Phase.Ran || scanned.IsSuspended || scanned.Origin == Origin.Aside)
                {
                    continue;
                }
                Focus(scanned);
                Connector? last = null;
                Fault? raised = null;
                isSearching = true;
                try
                {
                    last = Search(scanned.Node);
                }
                catch (Fault fault)
                {
                    raised = fault.At(scanned.Node.Variant.Locate(searchedId));
                }
                isSearching = false;
                if (last is not null && recovery is null)
                {
                    CommitLooks();
                }
                ForgetLooks();
                // An error, or a Retry() or the like in a condition, outranks whatever was found.
                if (raised is not null || recovery is not null)
                {
                    AbandonSearch();
                    if (raised is not null)
                    {
                        Raise(scanned, scanned.Node, raised);
                    }
                    return false;
                }
                if (last is not null)
                {
                    return Follow(scanned, last, out interruption);
                }
            }
            return false;
        }

        // Looks for a way from a node to a node. Gives its last connector; the others are left in the path.
        private Connector? Search(Node node)
        {
            Element from = node;
            for (var exit = 0; ; exit++)
            {
                var undoMark = undo.Count;
                if (exit < from.Exits.Length)
                {
                    var connector = from.Exits[exit];
                    searchedId = connector.Id;
                    // The search has backed up over a look at this depth or a greater one.
                    lookOnPath = lookOnPath < path.Count ? lookOnPath : null;
                    BindOnTrial(connector.Bindings);
                    if (connector.Target is Node && (path.Count > 0 || !node.Waits || frame.IsDone))
                    {
                        return connector;
                    }
                    if (connector.Target is Condition condition && Test(condition))
                    {
                        path.Add((from, exit, undoMark));
                        (from, exit) = (condition, -1);
                        continue;
                    }
                }
                else if (path.Count > 0 && code.Rules.Backtracking)
                {
                    (from, exit, undoMark) = path[path.Count - 1];
                    path.RemoveAt(path.Count - 1);
                }
                else
                {
                    AbandonSearch();
                    return null;
                }
                UndoTo(undoMark);
            }
        }

        private bool Test(Condition condition)
        {
            searchedId = condition.Id;
            if (testsLeft == 0 || path.Count >= code.Rules.PassesPerTick)
            {
                var labels = path.Skip(path.Count / 2).Select(it => it.From.Exits[it.Exit].Target.Label);
                throw Fault.Fatal($"these conditions were tested over and over without reaching a node: {NameLoop(labels.Append(condition.Label))}");
            }
            testsLeft--;
            try
            {
                BindOnTrial(condition.Bindings);
                return Holds(condition.Test);
            }
            catch (Fault) when (iteration.HasMetAnEmptyList)
            {
                // A condition that needs an item of an empty list is false.
                (iteration.HasMetAnEmptyList, argumentCount) = (false, 0);
                return false;
            }
        }

        private bool Follow(Frame from, Connector last, out Interruption? interruption)
        {
            var (target, isInterrupt) = ((Node)last.Target, last.IsInterrupt);
            foreach (var fork in path)
            {
                isInterrupt |= fork.From.Exits[fork.Exit].IsInterrupt;
                StartCooldown(fork.From.Exits[fork.Exit].Target);
            }
            path.Clear();
            undo.Clear();
            // There is no coming back from a final node.
            interruption = isInterrupt && target.Kind != NodeKind.Final ? new Interruption(from, target) : null;
            if (interruption is not null)
            {
                return true;
            }
            var again = stack.Mode == Mode.UntilBlocked;
            ClearAbove(from);
            from.MoveTo(target, agent.NextVisit(), state.Tick);
            return again;
        }

        // Applies bindings in a way that UndoTo can take back.
        private void BindOnTrial(InstantStep[] bindings)
        {
            foreach (var step in bindings)
            {
                var old = step.Variable is null ? default : HomeOf(step.Variable).Read(step.Variable);
                Perform(step);
                if (step.Variable is not null)
                {
                    undo.Add((step.Variable, old));
                }
            }
        }

        private void UndoTo(int mark)
        {
            for (var nth = undo.Count - 1; nth >= mark; nth--)
            {
                HomeOf(undo[nth].Slot).Write(undo[nth].Slot, undo[nth].Value);
                undo.RemoveAt(nth);
            }
        }

        private void AbandonSearch()
        {
            UndoTo(0);
            path.Clear();
        }
    }
}

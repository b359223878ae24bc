#nullable enable

namespace Sandtable.Internal
{
    using System.Collections.Generic;
    using System.Linq;

    // The second half of a pass: finding the one transition, if any, that the stack takes.
    internal sealed partial class Machine
    {
        // Each connector into a true condition, with what is needed to back up over it.
        // Only a path that has a test, which a choice is not, cuts a call or an action short.
        private readonly List<(Connector Connector, Untried Untried, int UndoMark, int RankedMark, bool HasATest)> path = new();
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
            var untried = Untried.InOrder(node);
            while (true)
            {
                if (NextExit(ref untried, out var first) is not { } connector)
                {
                    // Another occurrence of an event is no other path, so it is tried under either rule.
                    if (path.Count == 0 || !(code.Rules.Backtracking || path[path.Count - 1].Untried.Again is not null))
                    {
                        AbandonSearch();
                        return null;
                    }
                    var fork = path[path.Count - 1];
                    path.RemoveAt(path.Count - 1);
                    UndoTo(fork.UndoMark);
                    ranked.RemoveRange(fork.RankedMark, ranked.Count - fork.RankedMark);
                    untried = fork.Untried;
                    continue;
                }
                var (undoMark, hasATest) = (undo.Count, path.Count > 0 && path[path.Count - 1].HasATest);
                searchedId = connector.Id;
                // The search has backed up over a look at this depth or a greater one.
                lookOnPath = lookOnPath < path.Count ? lookOnPath : null;
                ListenFrom(path.Count, first);
                if (connector.On is not null && connector.On != frame.Outcome)
                {
                    continue;
                }
                BindOnTrial(connector.Bindings);
                if (connector.Target is Node && (hasATest || !node.Waits || frame.IsDone))
                {
                    return connector;
                }
                if (connector.Target is Condition condition)
                {
                    var holds = Test(condition);
                    (untried.Again, untried.AgainFrom) = (nextEvent is null ? null : connector, nextEvent ?? 0);
                    if (holds)
                    {
                        path.Add((connector, untried, undoMark, ranked.Count, hasATest || condition.Choice is null));
                        untried = condition.Choice is null ? Untried.InOrder(condition) : Rank(condition);
                        continue;
                    }
                }
                UndoTo(undoMark);
            }
        }

        // The connector to try next, and the place in the queue of events from which it looks.
        private Connector? NextExit(ref Untried untried, out int first)
        {
            var again = untried.Again;
            (untried.Again, first) = (null, again is null ? 0 : untried.AgainFrom);
            return again is not null || untried.Next == untried.End ? again
                : untried.Exits is { } exits ? exits[untried.Next++]
                : ranked[untried.Next++].Connector;
        }

        private bool Test(Condition condition)
        {
            searchedId = condition.Id;
            if (testsLeft == 0 || path.Count >= code.Rules.PassesPerTick)
            {
                var labels = path.Skip(path.Count / 2).Select(it => it.Connector.Target.Label);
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
                isInterrupt |= fork.Connector.IsInterrupt;
                StartCooldown(fork.Connector.Target);
            }
            TakeEvents();
            EndSearch();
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
            EndSearch();
        }

        private void EndSearch()
        {
            path.Clear();
            undo.Clear();
            ranked.Clear();
            ListenFrom(0, 0);
        }

        // The connectors out of one element that are still to be tried.
        private struct Untried
        {
            // Null if the places are among the ranked connectors.
            public Connector[]? Exits;
            public int Next, End;
            // The connector to try again first, and the place in the queue of events from which it then looks.
            public Connector? Again;
            public int AgainFrom;

            public static Untried InOrder(Element from) => new() { Exits = from.Exits, End = from.Exits.Length };
        }
    }
}

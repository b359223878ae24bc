#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Linq;
    using System.Runtime.CompilerServices;

    // The second half of a pass: finding the one transition, if any, that the stack takes.
    // Nearly every search fails at its node's own connectors, so nothing is noted until a condition holds.
    internal sealed partial class Machine
    {
        // Each connector into a true condition, with what is needed to back up over it.
        private Fork[] path = new Fork[8];
        private int pathLength;
        // The connector or condition that an error in the search is blamed on, as its variant numbers them.
        private int searched;
        // The interrupt that the last scan has found, whose handler the next pass starts.
        private Interruption? interruptionFound;

        // Tests the frames from the base upward, so that callers outrank callees. Says whether another pass is due.
        private bool Scan()
        {
            Connector? last;
            Fault? raised = null;
            isSearching = true;
            try
            {
                last = SearchFrames();
            }
            catch (Fault fault)
            {
                (last, raised) = (null, fault);
            }
            isSearching = false;
            return (last is not null || raised is not null || recovery is not null) && Conclude(last, raised);
        }

        // It leaves the focus on the frame whose search has found a way, or has asked for a recovery.
        private Connector? SearchFrames()
        {
            var frames = stack;
            for (var depth = frames.Floor; depth < frames.Count; depth++)
            {
                var scanned = frames[depth];
                if (!scanned.IsScanned)
                {
                    continue;
                }
                var exits = scanned.IsDone ? scanned.Node.Exits : scanned.Node.EarlyExits;
                if (hasListened)
                {
                    ListenFrom(0, 0);
                }
                if (exits.Length == 0)
                {
                    continue;
                }
                Frame = scanned;
                var mayLeave = scanned.IsDone || !scanned.Node.Waits;
                var open = FirstOpen(exits, 0, exits.Length, mayLeave);
                if (open < exits.Length && SearchOn(exits, open, mayLeave) is { } last)
                {
                    return last;
                }
                ForgetLooks();
                if (recovery is not null)
                {
                    return null;
                }
            }
            return null;
        }

        // The place of the first connector that leads to a true condition or may lead to its node, or else the end. Its bindings stay on trial.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private int FirstOpen(Connector[] exits, int next, int end, bool mayLeave)
        {
            for (var mark = undoCount; next < end; next++)
            {
                var connector = exits[next];
                if ((connector.IsPlain || Admits(connector)) && (connector.Condition is { } condition ? Test(condition) : mayLeave))
                {
                    break;
                }
                if (undoCount > mark)
                {
                    UndoTo(mark);
                }
                ForgetLooksFrom(pathLength);
                if (hasListened)
                {
                    // A condition is tried again with the next occurrence of its event.
                    var again = connector.Condition is null ? 0 : nextEvent;
                    ListenFrom(pathLength, again);
                    next -= again > 0 ? 1 : 0;
                }
            }
            return next;
        }

        private bool Admits(Connector connector)
        {
            searched = connector.Number;
            return (connector.On is null || connector.On == Frame.Outcome) && BindOnTrial(connector.Bindings);
        }

        // Looks for a way to a node, from an open connector on. Gives its last connector; the others are left in the path.
        private Connector? SearchOn(Connector[] exits, int open, bool mayLeave)
        {
            // It has no exits while its places are among the ranked connectors.
            var at = new Fork { Exits = exits, Place = open, End = exits.Length, MayLeave = mayLeave };
            while (true)
            {
                var first = 0;
                if (at.Place < at.End)
                {
                    var connector = at.Connector = (at.Exits ?? ranked)[at.Place];
                    if (connector.Condition is not { } condition)
                    {
                        return connector;
                    }
                    (at.Again, at.RankedMark) = (nextEvent, rankedCount);
                    if (pathLength == path.Length)
                    {
                        Array.Resize(ref path, 2 * pathLength);
                    }
                    path[pathLength++] = at;
                    // Only a path that has a test, which a choice is not, cuts a call or an action short.
                    at.MayLeave |= condition.Choice is null;
                    (at.Exits, at.Place, at.End) = condition.Choice is null ? (condition.Exits, 0, condition.Exits.Length) : (null, rankedCount, Rank(condition));
                    at.UndoMark = undoCount;
                }
                // Another occurrence of an event is no other path, so it is tried under either rule.
                else if (pathLength > 0 && (Code.Rules.Backtracking || path[pathLength - 1].Again > 0))
                {
                    at = path[--pathLength];
                    UndoTo(at.UndoMark);
                    (rankedCount, first, at.Place) = (at.RankedMark, at.Again, at.Place + (at.Again > 0 ? 0 : 1));
                }
                else
                {
                    AbandonSearch();
                    return null;
                }
                ForgetLooksFrom(pathLength);
                ListenFrom(pathLength, first);
                at.Place = FirstOpen(at.Exits ?? ranked, at.Place, at.End, at.MayLeave);
            }
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private bool Test(Condition condition)
        {
            searched = condition.Number;
            if (testsLeft == 0 || pathLength >= passBudget)
            {
                throw Endless(condition);
            }
            testsLeft--;
            return condition.NeedsAnItem ? TestUnlessEmpty(condition) : BindAndTest(condition);
        }

        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private bool BindAndTest(Condition condition) => (condition.Bindings.Length == 0 || BindOnTrial(condition.Bindings)) && condition.Test.Holds(this);

        // A condition that needs an item of an empty list is false.
        private bool TestUnlessEmpty(Condition condition)
        {
            try
            {
                return BindAndTest(condition);
            }
            catch (Fault) when (iteration.HasMetAnEmptyList)
            {
                return iteration.HasMetAnEmptyList = false;
            }
        }

        private Fault Endless(Condition condition)
        {
            var labels = path.Take(pathLength).Skip(pathLength / 2).Select(it => it.Connector.Target.Label);
            return Fault.Fatal($"these conditions were tested over and over without reaching a node: {NameLoop(labels.Append(condition.Label))}");
        }

        // An error, or a Retry() or the like in a condition, outranks whatever was found.
        private bool Conclude(Connector? last, Fault? raised)
        {
            var scanned = Frame;
            if (last is not null && recovery is null)
            {
                CommitLooks();
                return Follow(scanned, last);
            }
            ForgetLooks();
            AbandonSearch();
            if (raised is not null)
            {
                Raise(scanned, scanned.Node, raised.At(scanned.Node.Variant.LocateSearched(searched)));
            }
            return false;
        }

        private bool Follow(Frame from, Connector last)
        {
            var (target, isInterrupt) = ((Node)last.Target, last.IsInterrupt);
            for (var nth = 0; nth < pathLength; nth++)
            {
                isInterrupt |= path[nth].Connector.IsInterrupt;
                StartCooldown(path[nth].Connector.Condition!);
            }
            TakeEvents();
            EndSearch();
            // There is no coming back from a final node.
            if (isInterrupt && target.Kind != NodeKind.Final)
            {
                interruptionFound = new Interruption(from, target);
                return true;
            }
            var again = stack.Mode == Mode.UntilBlocked;
            ClearAbove(from);
            from.MoveTo(target, agent.NextVisit(), state.Tick);
            return again;
        }

        private void AbandonSearch()
        {
            UndoTo(0);
            EndSearch();
        }

        private void EndSearch()
        {
            pathLength = rankedCount = 0;
            KeepBindings();
            ListenFrom(0, 0);
        }

        // A place among the connectors out of one element.
        private struct Fork
        {
            public Connector[]? Exits;
            public Connector Connector;
            public int Place, End, UndoMark, RankedMark;
            // The place in the queue of events from which the connector is to be tried again, or 0.
            public int Again;
            // Whether a connector from here to a node may be taken.
            public bool MayLeave;
        }
    }
}

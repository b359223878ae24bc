#nullable enable

namespace Sandtable.Internal
{
    internal enum Phase : byte
    {
        Entered,
        // Part of the way through a compound node.
        InProgress,
        Ran,
    }

    internal enum Origin : byte
    {
        // By the current step of the frame below.
        Called,
        // As the base, or by PushBehavior.
        Placed,
        Handler,
        // An interrupt to a node that is no call. It runs that one node with the interrupted frame's variables.
        Aside,
        // It is running its always block on its way out.
        Aborted,
    }

    // One behavior on a stack. Its stack uses it again once it has been popped.
    internal sealed class Frame : Variables
    {
        // The outcome of a lasting action that failed, and the one after which Failed() is true.
        public const string Failed = "Failed";

        public readonly int Depth;
        public Node Node = null!;
        // Tells this visit to the node from the agent's other visits, for Chance and Rate.
        public uint Visit;
        public int NextStep;
        // The lowest frame that is scanned while this one is on top.
        public int Floor;
        // The strongest mode of this frame and those below.
        public Mode Mode;
        public Phase Phase;
        public Origin Origin;
        public bool IsDone, HasFailed, HasEnteredAlways, IsSuspended;
        // The lasting action that is under way. The next two count only while there is one.
        public Function? Action;
        public ActionId ActionId;
        public bool IsActionSuspended;
        public Interruption? Interruption;
        public Caught? Caught;
        // The error that it raises in its parent once its always block is through.
        public Fault? Pending;
        // The outcome of its last call, and that of the final node which it has reached.
        public string? LastOutcome, Ending;
        private Timers? timers;
        // Its own arrays, while it is an aside and has those of the interrupted frame.
        private (double[]? Words, Value[] Values) spare;

        public Frame(int depth) => Depth = depth;

        public bool HasWork => Action is null && (Phase != Phase.Ran || Origin == Origin.Aside);

        // Whether its connectors are tested.
        public bool IsScanned => Phase == Phase.Ran && !IsSuspended && Origin != Origin.Aside;

        public Timers Timers => timers ??= new Timers();

        public bool IsWaiting => Action is { IsTheHosts: false };

        // The outcome with which its call or lasting action has ended, if it has one.
        public string? Outcome => !IsDone ? null : HasFailed ? Failed : LastOutcome;

        // Notes that it waits for something new.
        public void ClearEnding() => (IsDone, HasFailed, LastOutcome) = (false, false, null);

        public void MoveTo(Node node, uint visit, ulong now)
        {
            (Node, Visit, NextStep, Phase) = (node, visit, 0, Phase.Entered);
            if (node.IsTimed)
            {
                Timers.OnNode = new Stopwatch(0, now);
                Timers.Marks.Clear();
            }
        }

        // Stops the timers of what is suspended, and runs the others. No time passes within a tick, so once after a turn is enough.
        public void SettleTimers(ulong now)
        {
            if (timers is not null)
            {
                timers.OnNode = timers.OnNode.Running(!IsSuspended, now);
                timers.Waited = timers.Waited.Running(Action is not null && !IsActionSuspended, now);
            }
        }

        // Gives it the variables that its node's variant starts with, or else those of another frame.
        public void TakeVariables(Frame? lender)
        {
            if (spare.Words is not null)
            {
                (Words, Values, spare) = (spare.Words, spare.Values, default);
            }
            if (lender is null)
            {
                Reset(Node.Variant.Layout);
            }
            else
            {
                (spare, Words, Values) = ((Words, Values), lender.Words, lender.Values);
            }
        }

        public void Pass(Value[] arguments)
        {
            for (var nth = 0; nth < arguments.Length; nth++)
            {
                Write(Node.Variant.Layout.Slots[nth], arguments[nth]);
            }
        }

        public void CancelAction(AgentId agent, HostLink host)
        {
            if (Action is { } action)
            {
                Action = null;
                if (action.IsTheHosts)
                {
                    host.Tell(EntryKind.Cancel, agent, ActionId);
                }
            }
        }
    }

    // Where a frame was when it went to its catch node.
    internal sealed class Caught
    {
        public readonly Node Node;
        public readonly int NextStep;
        public readonly bool IsDone;
        public readonly Fault Fault;

        public Caught(Node node, int nextStep, bool isDone, Fault fault) => (Node, NextStep, IsDone, Fault) = (node, nextStep, isDone, fault);
    }

    internal readonly struct Interruption
    {
        // The frame that was interrupted.
        public readonly Frame Owner;
        // The node that the interrupt led to.
        public readonly Node Node;

        public Interruption(Frame owner, Node node) => (Owner, Node) = (owner, node);
    }
}

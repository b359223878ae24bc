#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;

    // Changes to stacks that an expression asks for. They wait until no expression is being evaluated.
    internal sealed partial class Machine
    {
        private const int MostStacks = 32;
        // Another agent's faulty always block is not the asker's fault, but if it were free it could be set off without end.
        private const int FaultyPassesPerPass = 4;

        private readonly Queue<Request> requests = new();
        private List<Node> spareTrail = new();

        // The first four are in the order of their commands.
        private enum Change { Set, Push, StartParallel, StopParallel, Stop }

        // The parallel stack that has this behavior at its base.
        private static int? LaneRunning(Agent owner, Behavior behavior)
        {
            for (var nth = 1; nth < owner.Stacks.Count; nth++)
            {
                if (owner.Stacks[nth].Count > 0 && owner.Stacks[nth][0].Node.Variant.Behavior == behavior)
                {
                    return nth;
                }
            }
            return null;
        }

        // The stack that a change is for, or null if there is nothing to do.
        private static int? LaneFor(in Request request)
        {
            var owner = request.Agent;
            switch (request.Change)
            {
                case Change.Set:
                case Change.Push when owner.Stacks[0].Count > 0:
                case Change.Stop when owner.Status == AgentStatus.Running:
                    return 0;
                case Change.StopParallel:
                    return LaneRunning(owner, request.Behavior!);
                case Change.StartParallel when owner.Status != AgentStatus.Stopped && LaneRunning(owner, request.Launch.Node.Variant.Behavior) is null:
                    owner.AddStack();
                    return owner.Stacks.Count - 1;
                default:
                    return null;
            }
        }

        // Only the passes of always blocks can add requests meanwhile, so the budget of passes bounds this.
        private void ServeRequests()
        {
            var (home, homeLane, isWithinBudget) = (agent, lane, true);
            LeaveStack();
            while (isWithinBudget && requests.Count > 0)
            {
                var request = requests.Dequeue();
                if (LaneFor(request) is not { } nth)
                {
                    continue;
                }
                Load(request.Agent, nth);
                if (agent == home)
                {
                    ApplyOrHalt(request);
                }
                else
                {
                    isWithinBudget = ApplyToAnother(request);
                }
                LeaveStack();
            }
            Load(home, homeLane);
            requests.Clear();
            if (!isWithinBudget && home.Status == AgentStatus.Running)
            {
                var fault = Fault.Fatal($"`SetBehavior` set off always blocks in other agents until the {Code.Rules.PassesPerTick} passes of one tick were spent");
                Halt(stack.Top is { } top ? fault.At(top.Node.Location) : fault);
            }
        }

        // The other agent's always blocks get a whole budget, so that each agent is stopped only by its own loops.
        // The one that asked then pays for them, and this says whether it could.
        private bool ApplyToAnother(in Request request)
        {
            var (passes, tests) = (passesLeft, testsLeft);
            (trail, spareTrail) = (spareTrail, trail);
            FillBudgets();
            var divisor = ApplyOrHalt(request) ? 1 : FaultyPassesPerPass;
            var spent = (Code.Rules.PassesPerTick - passesLeft + divisor - 1) / divisor;
            (passesLeft, testsLeft) = (Math.Max(passes - spent, 0), tests);
            (trail, spareTrail) = (spareTrail, trail);
            return spent <= passes;
        }

        private bool ApplyOrHalt(in Request request)
        {
            try
            {
                Apply(request);
                return true;
            }
            catch (Fault fault)
            {
                Halt(fault);
                return false;
            }
        }

        private void Apply(in Request request)
        {
            var launch = request.Launch;
            switch (request.Change)
            {
                case Change.Stop:
                    throw request.Fault!;
                case Change.StopParallel:
                    AbortFrames(0);
                    return;
                case Change.StartParallel when lane >= MostStacks:
                    throw Fault.Fatal($"an agent may run at most {MostStacks} stacks in one tick").At(launch.Node.Location);
                case Change.Set:
                    AbortFrames(0);
                    stack.Seen = Seen.Nothing;
                    break;
            }
            try
            {
                Push(launch.Node, Origin.Placed, null).Pass(launch.Arguments);
            }
            catch (Fault fault)
            {
                throw fault.At(launch.Node.Location);
            }
            (agent.Status, agent.Fault) = (AgentStatus.Running, null);
        }

        private readonly struct Request
        {
            public readonly Agent Agent;
            public readonly Change Change;
            // Each of these is set for the changes that use it.
            public readonly Launch Launch;
            public readonly Behavior? Behavior;
            public readonly Fault? Fault;

            public Request(Agent agent, Change change, Launch launch = default, Behavior? behavior = null, Fault? fault = null) =>
                (Agent, Change, Launch, Behavior, Fault) = (agent, change, launch, behavior, fault);
        }
    }
}

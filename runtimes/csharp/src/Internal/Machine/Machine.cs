#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    // Runs agents through a tick. This file has the loop of passes; its parts have a file each.
    internal sealed partial class Machine : Scope
    {
        // How many of its last passes are kept, to name the loop that spent an agent's budget.
        private const int TrailPasses = 64;
        // The budget of conditions for a tick, as a multiple of the budget of passes.
        private const long TestsPerPass = 100;
        private const int MostNamesInLoop = 12;

        private readonly State state;
        // The agents in the order of their turns, and for each its priority with its position among the agents in the low half.
        private Agent[] order = Array.Empty<Agent>();
        private readonly List<long> orderKeys = new();
        private readonly double tickSeconds;
        private readonly int passBudget;
        private List<Node> trail = new();
        private Agent agent = null!;
        // Which of the agent's stacks is running.
        private int lane;
        private FrameStack stack = null!;
        // How many ticks this turn of the agent stands for.
        private uint gap;
        private int passesLeft;
        private long testsLeft;

        public Machine(State state, HostLink link) : base(state.Code)
        {
            (this.state, Link, iteration, tickSeconds, passBudget) = (state, link, new Iteration(), SecondsIn(1), Code.Rules.PassesPerTick);
            ReadClock();
        }

        // What Time() gives.
        public double Time { get; private set; }

        private Frame Top => stack.Top!;

        public void Tick()
        {
            state.Tick++;
            ReadClock();
            state.Calendar.TurnPage();
            if (state.IsOrderStale)
            {
                SortAgents();
            }
            for (int nth = 0, count = orderKeys.Count; nth < count; nth++)
            {
                var due = order[nth];
                if (due.Schedule is null)
                {
                    Run(due, 1);
                }
                else if (state.TakeTurn(due.Schedule) is { } turn)
                {
                    Run(due, turn);
                }
            }
            state.Sweep(Link);
        }

        // Gives an agent a turn between two ticks.
        public void RunOutOfTurn(Agent due)
        {
            Run(due, state.BringTurnForward(due));
            state.Sweep(Link);
        }

        // Changes an agent's stacks between two ticks.
        public void ChangeForTheGame(Agent changed, Command command, Behavior behavior, Launch launch)
        {
            (gap, iteration.ItemsSpent) = (0, 0);
            FillBudgets();
            Load(changed, 0);
            requests.Enqueue(new Request(changed, (Change)(command - Command.SetBehavior), launch, behavior));
            ServeRequests();
            LeaveStack();
            changed.RemoveEndedStacks();
            state.Sweep(Link);
        }

        // Each name once, in order, and the first again to close the loop.
        private static string NameLoop(IEnumerable<string> names)
        {
            var round = names.Distinct().Take(MostNamesInLoop).ToArray();
            return string.Join(" > ", round.Concat(round.Take(1)));
        }

        private void SortAgents()
        {
            state.IsOrderStale = false;
            orderKeys.Clear();
            foreach (var each in state.Agents)
            {
                orderKeys.Add(((long)each.Priority << 32) + orderKeys.Count);
            }
            // Without a comparison, Mono allocates one for each sort.
            orderKeys.Sort(static (a, b) => a.CompareTo(b));
            order = order.Length < orderKeys.Count ? new Agent[2 * orderKeys.Count] : order;
            for (var nth = 0; nth < order.Length; nth++)
            {
                order[nth] = nth < orderKeys.Count ? state.Agents[(int)(orderKeys[nth] & int.MaxValue)] : null!;
            }
        }

        private void Run(Agent due, uint turn)
        {
            if (due.Events.Count > 0)
            {
                ExpireEvents(due, Math.Max(turn, 1));
            }
            if (due.Status != AgentStatus.Running || due.IsDestroyed)
            {
                return;
            }
            (gap, iteration.ItemsSpent) = (turn, 0);
            FillBudgets();
            for (var nth = 0; nth < due.Stacks.Count; nth++)
            {
                if (IsAsleep(due, due.Stacks[nth]))
                {
                    continue;
                }
                Load(due, nth);
                try
                {
                    RunPasses(0, Poll());
                }
                catch (Fault fault)
                {
                    Halt(fault);
                    ServeRequests();
                }
                LeaveStack();
                PlanSleep();
            }
            if (due.Stacks.Count > 1)
            {
                due.RemoveEndedStacks();
            }
        }

        private double SecondsIn(long ticks) => ticks / (double)Code.Rules.TicksPerSecond;

        private void ReadClock() => Time = SecondsIn(Math.Max((long)state.Tick - 1, 0));

        private void FillBudgets()
        {
            passesLeft = passBudget;
            testsLeft = passesLeft * TestsPerPass;
            trail.Clear();
        }

        // Whatever changes a stack loads it first, and so wakes it.
        private void Load(Agent owner, int nth)
        {
            (agent, Asker, Globals, lane, stack) = (owner, owner.Id, owner.Globals, nth, owner.Stacks[nth]);
            stack.SleepsUntil = 0;
        }

        // Is called whenever the machine turns away from a stack.
        private void LeaveStack()
        {
            stack.SettleTimers(state.Tick);
            if (stack.Count == 0 && agent.Status == AgentStatus.Running && agent.IsIdle)
            {
                agent.Status = AgentStatus.Finished;
            }
        }

        // Repeats passes until the stack yields, or has no more than `bottom` frames. A fault from here stops the agent.
        private void RunPasses(int bottom, bool again)
        {
            for (; stack.Count > bottom; again = false)
            {
                SpendPass();
                again |= interruptionFound is not null ? StartHandler() : Top.HasWork && Execute();
                Settle();
                if (stack.Count <= bottom)
                {
                    return;
                }
                again |= Scan();
                // A request could take away the frame that the handler is about to be pushed for.
                if (interruptionFound is null)
                {
                    Settle();
                }
                if (!again && !(stack.Mode == Mode.OneTick && Top.HasWork))
                {
                    return;
                }
            }
        }

        // Carries out what expressions have asked for, now that none is being evaluated.
        private void Settle()
        {
            if (recovery is not null)
            {
                Recover();
            }
            if (requests.Count > 0 && cleanups == 0)
            {
                ServeRequests();
            }
        }

        private void SpendPass()
        {
            if (passesLeft <= TrailPasses)
            {
                NoteLatePass();
            }
            passesLeft--;
        }

        private void NoteLatePass()
        {
            if (!trail.Contains(Top.Node))
            {
                trail.Add(Top.Node);
            }
            if (passesLeft == 0)
            {
                var round = NameLoop(trail.Select(it => $"{it.Variant.Behavior.Name}: {it.Label}"));
                throw Fault.Fatal($"this loop ran {Code.Rules.PassesPerTick} passes in one tick without waiting: {round}").At(Top.Node.Location);
            }
        }

        // Stops the agent. The actions of the running stack are cancelled first.
        private void Halt(Fault fault)
        {
            (agent.Status, agent.Fault) = (AgentStatus.Stopped, fault);
            state.Stops++;
            stack.Drop(0, agent.Id, Link);
            agent.DropFrames(Link);
            (recovery, interruptionFound, cleanups) = (null, null, 0);
        }
    }
}

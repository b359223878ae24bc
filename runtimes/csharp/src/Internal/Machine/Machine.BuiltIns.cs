#nullable enable

namespace Sandtable.Internal
{
    using System;

    // The built-in functions that read or change the run. Each argument is already of its parameter's type.
    internal sealed partial class Machine
    {
        protected override Value CallCore(Core function, in Value a, in Value b, in Value c, in Value d, in Value e)
        {
            switch (function)
            {
                case Core.IsDone: return frame.IsDone;
                case Core.Failed: return frame.HasFailed;
                case Core.ErrorMessage: return frame.Caught?.Fault.Message ?? "";
                case Core.Time: return Math.Max((long)state.Tick - 1, 0) / (double)code.Rules.TicksPerSecond;
                case Core.After or Core.For or Core.Becomes: return TimeNode(function, a, b, c);
                case Core.Cooldown: return HasCooled(a, b);
                case Core.Chance: return DiceOfVisit(Purpose.Chance, b).Unit < a.Number;
                case Core.Rate: return DiceOfVisit(Purpose.Rate, b).With(state.Tick).Unit < a.Number * gap / code.Rules.TicksPerSecond;
                case Core.Random: return a.Number + (b.Number - a.Number) * Draw();
                case Core.RandomInt: return RandomInt(a.Number, b.Number);
                case Core.Me: return agent.Id;
                case Core.MyName: return agent.Name;
                case Core.CreateAgent: return CreateAgent(a.Text, b.Text, c.Items, Floats.ToInt(d.Number), Floats.ToInt(e.Number));
                case Core.Exists: return AgentIn(a) is not null;
                case Core.IsFinished: return a.Kind == ValueKind.Agent && state.IsFinished(new AgentId((uint)a.Number));
                case Core.On: return Listen(Floats.ToInt(a.Number));
                case Core.EventPart: return CurrentOccurrence(Floats.ToInt(a.Number)).Part(Floats.ToUInt(b.Number));
                case Core.Send:
                    Send(a, Floats.ToUInt(b.Number), c.Items);
                    break;
                case Core.Retry or Core.Resume or Core.Rethrow:
                    AskTo(function);
                    break;
                case Core.StartParallel:
                    requests.Enqueue(new Request(agent, Change.StartParallel, new Launch(code, globals, a.Text, b.Items)));
                    break;
                case Core.StopParallel:
                    requests.Enqueue(new Request(agent, Change.StopParallel, behavior: code.BehaviorNamed(a.Text)));
                    break;
                case Core.DestroyAgent or Core.SetBehavior or Core.PushBehavior or Core.SetAgentGlobal:
                    ChangeAgent(function, AgentIn(a), b, c);
                    break;
                case Core.SetUpdateFrequency or Core.SetUpdatePriority:
                    ChangeAgent(function, b.IsNull ? state.Find(agent.Id) : AgentIn(b), a, c);
                    break;
                default:
                    return CallSociety(function, a, b, c);
            }
            return Value.Null;
        }

        private void ChangeAgent(Core function, Agent? changed, in Value a, in Value b)
        {
            // It may have been destroyed a moment ago, which is no error.
            if (changed is null)
            {
                return;
            }
            switch (function)
            {
                case Core.SetBehavior or Core.PushBehavior:
                    var launch = new Launch(code, changed.Globals, a.Text, b.Items);
                    requests.Enqueue(new Request(changed, function == Core.SetBehavior ? Change.Set : Change.Push, launch));
                    break;
                case Core.SetAgentGlobal:
                    changed.Globals.Set(a.Text, b);
                    break;
                case Core.SetUpdateFrequency:
                    state.SetFrequency(changed, Calendar.Checked(Floats.ToInt(a.Number)));
                    break;
                case Core.SetUpdatePriority:
                    (changed.Priority, state.IsOrderStale) = (Floats.ToInt(a.Number), true);
                    break;
                default:
                    state.Destroy(changed);
                    break;
            }
        }

        private AgentId CreateAgent(string name, string behavior, Value[] given, int frequency, int priority)
        {
            var spawn = new Spawn(behavior) { Name = name, Frequency = frequency, Priority = priority };
            foreach (var argument in given)
            {
                spawn.Arguments.Add(argument);
            }
            var created = state.Spawn(spawn);
            host.Tell(EntryKind.Created, created, name: name);
            return created;
        }

        private Agent? AgentIn(in Value value) => value.Kind == ValueKind.Agent ? state.Find(new AgentId((uint)value.Number)) : null;

        // The compiler adds an argument that tells this use from every other.
        private Dice DiceOfVisit(Purpose purpose, in Value use) =>
            Dice.For(state.Seed, agent.Id.Number, purpose).With(Floats.ToULong(use.Number)).With(frame.Visit);

        private double Draw() => Dice.For(state.Seed, agent.Id.Number, Purpose.Draw).With(unchecked(++agent.Draws)).Unit;

        private int RandomInt(double a, double b)
        {
            var (low, high) = (a < b || double.IsNaN(b) ? a : b, a > b || double.IsNaN(b) ? a : b);
            return Floats.ToInt(low + Math.Floor((high - low + 1) * Draw()));
        }
    }
}

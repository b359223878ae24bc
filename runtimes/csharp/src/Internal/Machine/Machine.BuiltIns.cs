#nullable enable

namespace Sandtable.Internal
{
    // The built-in functions that take values. All that change what agents share pass through CallCore.
    // Each argument is already of its parameter's type.
    internal sealed partial class Machine
    {
        public Value CallCore(Core function, in Value a, in Value b, in Value c, in Value d, in Value e)
        {
            var answer = CarryOutCore(function, a, b, c, d, e);
            Link.Recorder?.Flight?.BuiltIn(agent.Id, function, a, b, c, d, e);
            return answer;
        }

        private Value CarryOutCore(Core function, in Value a, in Value b, in Value c, in Value d, in Value e)
        {
            switch (function)
            {
                case Core.ErrorMessage: return Frame.Caught?.Fault.Message ?? "";
                case Core.MyName: return agent.Name;
                case Core.CreateAgent: return CreateAgent(a.Text, b.Text, c.Items, Floats.ToInt(d.Number), Floats.ToInt(e.Number));
                case Core.Exists: return AgentIn(a) is not null;
                case Core.IsFinished: return a.Kind == ValueKind.Agent && state.IsFinished(new AgentId((uint)a.Number));
                case Core.EventPart: return CurrentOccurrence(Floats.ToInt(a.Number)).Part(Floats.ToUInt(b.Number));
                case Core.Send:
                    Send(a, Floats.ToUInt(b.Number), c.Items);
                    break;
                case Core.Retry or Core.Resume or Core.Rethrow:
                    AskTo(function);
                    break;
                case Core.StartParallel:
                    requests.Enqueue(new Request(agent, Change.StartParallel, new Launch(Code, Globals, a.Text, b.Items)));
                    break;
                case Core.StopParallel:
                    requests.Enqueue(new Request(agent, Change.StopParallel, behavior: Code.BehaviorNamed(a.Text)));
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
                    var launch = new Launch(Code, changed.Globals, a.Text, b.Items);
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
            Link.Tell(EntryKind.Created, created, name: name);
            return created;
        }

        private Agent? AgentIn(in Value value) => value.Kind == ValueKind.Agent ? state.Find(new AgentId((uint)value.Number)) : null;
    }
}

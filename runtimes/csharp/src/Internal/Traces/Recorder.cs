#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Text;

    // Writes down what passes between a runtime and its host: as lines for a trace and for the editor, and for the flight recorder.
    internal sealed class Recorder
    {
        public Code Code;
        public Action<string>? Trace;
        public StringBuilder? Stream;
        public Flight? Flight;

        public Recorder(Code code) => Code = code;

        public bool WritesLines => Trace is not null || Stream is not null;

        public static string Header(Code code, string snapshot) =>
            new JsonWriter().Open('{').Key("sandtable_trace").Whole(Sandtable.Trace.Version).Key("library").Text(code.Checksum).Key("snapshot").Token(snapshot).Close() + "\n";

        public void State(string snapshot) => Trace?.Invoke(Begin(EntryKind.State).Text(Stored.Digest(Encoding.UTF8.GetBytes(snapshot))).Close().ToString());

        public void Tick(ulong number)
        {
            Flight?.Writer.BeginCommand();
            Flight?.Writer.Write(FlightOp.Tick);
            if (WritesLines)
            {
                End(Begin(EntryKind.Tick).Whole(number));
            }
        }

        // Despawn or Halt.
        public void Command(EntryKind kind, AgentId agent) => EndCommand(Begin(kind).Whole(agent.Number));

        public void Reload(string library) => EndCommand(Begin(EntryKind.Reload).Text(library));

        public void Do(Command command, Value[] given) => EndCommand(WriteDo(command, given));

        // A command that runs one agent. All that a replay needs of one that is left out is a turn for its effects.
        public void DoFor(AgentId agent, Command command, Value[] given)
        {
            var line = End(WriteDo(command, given));
            Flight?.Writer.BeginCommand();
            Flight?.Writer.Write(FlightOp.Line, Flight.LeavesOut(agent) ? WriteDo(Internal.Command.TickAgent, new Value[] { agent }).Close().ToString() : line);
        }

        public void Place(ulong tick, AgentId agent, Vector3d place)
        {
            Flight?.Place(tick, agent, place);
            if (WritesLines)
            {
                End(WriteDo(Internal.Command.Place, new Value[] { agent, place }));
            }
        }

        public void Set(AgentId agent, string name, in Value value)
        {
            Flight?.Set(agent, Code.Globals.Slots.IndexOf(Code.GlobalCalled(name)!), value);
            if (WritesLines)
            {
                End(Begin(EntryKind.Set, agent).Text(name).Saved(Code, value).Close());
            }
        }

        public void Send(Value to, string name, Value[] arguments)
        {
            var json = Begin(EntryKind.Send).Open('[').Saved(Code, to).Text(name);
            EndCommand(json.Array(arguments, it => json.Saved(Code, it)).Close());
        }

        public void Spawn(Spawn spawn)
        {
            var json = Begin(EntryKind.Spawn).Open('{');
            json.Key("behavior").Text(spawn.Behavior)
                .Key("arguments").Array(spawn.Arguments, it => json.Saved(Code, it))
                .Key("name").Text(spawn.WellFormedName)
                .Key("individual");
            _ = spawn.Individual is var (population, number) ? json.Open('[').Text(population).Whole(number).Close() : json.Null();
            json.Key("globals").Array(spawn.Globals, it => json.Open('[').Text(it.Name).Saved(Code, it.Value).Close())
                .Key("frequency").Int(spawn.Frequency)
                .Key("priority").Int(spawn.Priority);
            EndCommand(json.Close());
        }

        public void Call(HostCall call, in Value answer, string? error)
        {
            Flight?.Answer(call.Agent, call.Function, answer, error);
            if (WritesLines)
            {
                var json = WriteCall(Begin(EntryKind.Call, call.Agent), call).Open('{');
                End((error is null ? json.Key("Ok").Saved(Code, answer) : json.Key("Err").Text(error)).Close().Close());
            }
        }

        public void Start(ActionId action, HostCall call, string? error)
        {
            Flight?.Answer(call.Agent, call.Function, Value.Null, error);
            if (WritesLines)
            {
                End(WriteCall(Begin(EntryKind.Start, call.Agent).Whole(action.Number), call).Text(error).Close());
            }
        }

        public void Poll(AgentId agent, ActionId action, Progress progress)
        {
            Flight?.Poll(agent, progress);
            if (WritesLines)
            {
                End(Begin(EntryKind.Poll, agent).Whole(action.Number).Text(Spelling.Progresses[(int)progress]).Close());
            }
        }

        public void News(EntryKind kind, AgentId agent, ActionId action, string name)
        {
            if (WritesLines)
            {
                End(kind switch
                {
                    EntryKind.Destroyed => Begin(kind).Whole(agent.Number),
                    EntryKind.Created => Begin(kind, agent).Text(name).Close(),
                    _ => Begin(kind, agent).Whole(action.Number).Close(),
                });
            }
        }

        private static JsonWriter Begin(EntryKind kind) => new JsonWriter().Open('{').Key(Spelling.Entries[(int)kind]);

        private static JsonWriter Begin(EntryKind kind, AgentId agent) => Begin(kind).Open('[').Whole(agent.Number);

        private string End(JsonWriter json)
        {
            var line = json.Close().ToString();
            Trace?.Invoke(line);
            Stream?.Append(line).Append('\n');
            return line;
        }

        private void EndCommand(JsonWriter json)
        {
            var line = End(json);
            Flight?.Writer.Write(FlightOp.Line, line);
        }

        private JsonWriter WriteDo(Command command, Value[] given)
        {
            var json = Begin(EntryKind.Do).Open('[').Text(Spelling.Commands[(int)command]);
            return json.Array(given, it => json.Saved(Code, it)).Close();
        }

        private JsonWriter WriteCall(JsonWriter json, HostCall call)
        {
            json.Text(Code.Functions[call.Function].Name).Open('[');
            for (var nth = 0; nth < call.Count; nth++)
            {
                json.Saved(Code, call[nth]);
            }
            return json.Close();
        }
    }
}

#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Text;

    // Writes down what passes between a runtime and its host, a line at a time.
    internal sealed class Recorder
    {
        private readonly Code code;
        private readonly Action<string> takeLine;

        public Recorder(Code code, Action<string> takeLine) => (this.code, this.takeLine) = (code, takeLine);

        public void Header(string snapshot) =>
            End(new JsonWriter().Open('{').Key("sandtable_trace").Whole(Trace.Version).Key("library").Text(code.Checksum).Key("snapshot").Token(snapshot));

        public void State(string snapshot) => End(Begin(EntryKind.State).Text(Stored.Digest(Encoding.UTF8.GetBytes(snapshot))));

        // Despawn, Halt or Tick.
        public void Command(EntryKind kind, ulong number) => End(Begin(kind).Whole(number));

        public void Set(AgentId agent, string name, Value value) => End(Begin(EntryKind.Set, agent).Text(name).Saved(code, value).Close());

        public void Send(Value to, string name, Value[] arguments)
        {
            var json = Begin(EntryKind.Send).Open('[').Saved(code, to).Text(name);
            End(json.Array(arguments, it => json.Saved(code, it)).Close());
        }

        public void Spawn(Spawn spawn)
        {
            var json = Begin(EntryKind.Spawn).Open('{');
            json.Key("behavior").Text(spawn.Behavior)
                .Key("arguments").Array(spawn.Arguments, it => json.Saved(code, it))
                .Key("name").Text(spawn.WellFormedName)
                .Key("individual");
            _ = spawn.Individual is var (population, number) ? json.Open('[').Text(population).Whole(number).Close() : json.Null();
            json.Key("globals").Array(spawn.Globals, it => json.Open('[').Text(it.Name).Saved(code, it.Value).Close())
                .Key("frequency").Int(spawn.Frequency)
                .Key("priority").Int(spawn.Priority);
            End(json.Close());
        }

        public void Call(HostCall call, Value answer, string? error)
        {
            var json = WriteCall(Begin(EntryKind.Call, call.Agent), call).Open('{');
            End((error is null ? json.Key("Ok").Saved(code, answer) : json.Key("Err").Text(error)).Close().Close());
        }

        public void Start(ActionId action, HostCall call, string? error) =>
            End(WriteCall(Begin(EntryKind.Start, call.Agent).Whole(action.Number), call).Text(error).Close());

        public void Poll(AgentId agent, ActionId action, Progress progress) =>
            End(Begin(EntryKind.Poll, agent).Whole(action.Number).Text(Spelling.Progresses[(int)progress]).Close());

        public void News(EntryKind kind, AgentId agent, ActionId action, string name) => End(kind switch
        {
            EntryKind.Destroyed => Begin(kind).Whole(agent.Number),
            EntryKind.Created => Begin(kind, agent).Text(name).Close(),
            _ => Begin(kind, agent).Whole(action.Number).Close(),
        });

        private static JsonWriter Begin(EntryKind kind) => new JsonWriter().Open('{').Key(Spelling.Entries[(int)kind]);

        private static JsonWriter Begin(EntryKind kind, AgentId agent) => Begin(kind).Open('[').Whole(agent.Number);

        private void End(JsonWriter json) => takeLine(json.Close().ToString());

        private JsonWriter WriteCall(JsonWriter json, HostCall call)
        {
            json.Text(code.Functions[call.Function].Name).Open('[');
            for (var nth = 0; nth < call.Count; nth++)
            {
                json.Saved(code, call[nth]);
            }
            return json.Close();
        }
    }
}

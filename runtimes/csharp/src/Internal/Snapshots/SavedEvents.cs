#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;
    using System.Linq;

    // The events that wait for agents, and those that their stacks last took, in a snapshot.
    internal static class SavedEvents
    {
        // The hash of a state leaves out a list that is empty.
        public static JsonWriter Write(JsonWriter json, State state, bool keepsAnEmptyList)
        {
            var agents = state.Agents.Where(agent => agent.Events.Count > 0 || agent.Stacks.Any(it => it.Taken.Count > 0)).ToArray();
            return !keepsAnEmptyList && agents.Length == 0 ? json : json.Key("events").Array(agents, agent => json.Open('{')
                .Key("agent").Whole(agent.Id.Number)
                .Key("waiting").Array(agent.Events, it => WriteOccurrence(json.Open('['), state.Code, it.Occurrence)
                    .Array(Enumerable.Range(0, agent.Stacks.Count).Where(it.IsTakenBy), lane => json.Int(lane))
                    .Bool(it.WasTaken)
                    .Close())
                .Key("taken").Array(
                    agent.Stacks.SelectMany((stack, lane) => stack.Taken.Select(occurrence => (lane, occurrence))),
                    it => WriteOccurrence(json.Open('[').Int(it.lane), state.Code, it.occurrence).Close())
                .Close());
        }

        // `atRate` gives the tick of the restored run for one of the snapshot's.
        public static void Restore(Json json, State state, Renames renames, Func<Json, ulong> atRate, List<Loss> losses)
        {
            if (state.Find(json["agent"].Agent) is not { } agent)
            {
                return;
            }

            Occurrence? Read(Json saved) => ReadOccurrence(saved, renames, atRate(saved["tick"]), message => losses.Add(new Loss(agent.Id, message)));

            foreach (var parts in json["waiting"].Each(it => it.Tuple(3)))
            {
                if (Read(parts[0]) is { } occurrence)
                {
                    var waiting = new Waiting(occurrence) { WasTaken = parts[2].Bool };
                    Array.ForEach(parts[1].Each(it => it.Index), waiting.Take);
                    agent.Events.Add(waiting);
                }
            }
            foreach (var (lane, occurrence) in json["taken"].Pairs((lane, saved) => (lane.Index, Read(saved))))
            {
                if (occurrence is not null && lane < agent.Stacks.Count)
                {
                    agent.Stacks[lane].Take(occurrence);
                }
            }
        }

        private static JsonWriter WriteOccurrence(JsonWriter json, Code code, Occurrence occurrence)
        {
            var arguments = new Dictionary<string, Value>();
            for (var nth = 0; nth < occurrence.Arguments.Length; nth++)
            {
                arguments[occurrence.Event.Parameters.Slots[nth].Name] = occurrence.Arguments[nth];
            }
            return json.Open('{')
                .Key("event").Text(occurrence.Event.Name)
                .Key("sender").Whole(occurrence.Sender?.Number)
                .Key("tick").Whole(occurrence.Tick)
                .Key("arguments").Map(arguments, it => json.Saved(code, it))
                .Close();
        }

        private static Occurrence? ReadOccurrence(Json saved, Renames renames, ulong tick, Action<string> lose)
        {
            var name = renames.Event(saved["event"].Text);
            if (renames.Code.EventNamed(name) is not { } declared)
            {
                lose($"the event `{name}` is gone");
                return null;
            }
            var parameters = declared.Parameters;
            var carried = Carried.From(saved["arguments"], parameters, new Namespace(NameKind.EventParameter, saved["event"].Text, name), renames);
            carried.Lost.ForEach(clause => lose($"in the event `{name}`, {clause}"));
            var arguments = parameters.Slots.Select(it => carried.Values.TryGetValue(it, out var value) ? value : parameters.FirstValue(it));
            return new Occurrence(renames.Code, declared, arguments.ToArray(), saved.Optional("sender")?.Agent, tick);
        }
    }
}

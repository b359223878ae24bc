#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;

    // The events that wait for agents, and those that their stacks last took, in a snapshot.
    internal sealed class SavedEvents
    {
        private readonly State state;
        private readonly Renames renames;
        private readonly SavedTimers timers;
        private readonly Carried carried;
        private readonly List<Loss> losses;

        public SavedEvents(State state, Renames renames, SavedTimers timers, List<Loss> losses) =>
            (this.state, this.renames, this.timers, carried, this.losses) = (state, renames, timers, new Carried(renames), losses);

        // The hash of a state leaves out a list that is empty.
        public static JsonWriter Write(JsonWriter json, State state, bool keepsAnEmptyList) =>
            json.List("events", keepsAnEmptyList, () => state.Agents.ForEach(agent => WriteEventsOf(json, state.Code, agent)));

        // Restores those of one agent.
        public void Restore(Json json)
        {
            if (state.Find(json["agent"].Agent) is not { } agent)
            {
                return;
            }
            foreach (var parts in json["waiting"].Walk)
            {
                if (ReadOccurrence(parts.Tuple(3)[0], agent.Id) is { } occurrence)
                {
                    var waiting = new Waiting(occurrence) { WasTaken = parts[2].Bool };
                    foreach (var lane in parts[1].Walk)
                    {
                        waiting.Take(lane.Index);
                    }
                    agent.Events.Add(waiting);
                }
            }
            foreach (var parts in json["taken"].Walk)
            {
                var lane = parts.Tuple(2)[0].Index;
                if (ReadOccurrence(parts[1], agent.Id) is { } occurrence && lane < agent.Stacks.Count)
                {
                    agent.Stacks[lane].Take(occurrence);
                }
            }
        }

        private static void WriteEventsOf(JsonWriter json, Code code, Agent agent)
        {
            if (agent.Events.Count == 0 && agent.Stacks.TrueForAll(static it => it.Taken.Count == 0))
            {
                return;
            }
            json.Open('{').Key("agent").Whole(agent.Id.Number).Key("waiting").Open('[');
            foreach (var waiting in agent.Events)
            {
                WriteOccurrence(json.Open('['), code, waiting.Occurrence).Open('[');
                for (var lane = 0; lane < agent.Stacks.Count; lane++)
                {
                    if (waiting.IsTakenBy(lane))
                    {
                        json.Int(lane);
                    }
                }
                json.Close().Bool(waiting.WasTaken).Close();
            }
            json.Close().Key("taken").Open('[');
            for (var lane = 0; lane < agent.Stacks.Count; lane++)
            {
                foreach (var occurrence in agent.Stacks[lane].Taken)
                {
                    WriteOccurrence(json.Open('[').Int(lane), code, occurrence).Close();
                }
            }
            json.Close().Close();
        }

        private static JsonWriter WriteOccurrence(JsonWriter json, Code code, Occurrence occurrence)
        {
            json.Open('{')
                .Key("event").Text(occurrence.Event.Name)
                .Key("sender").Whole(occurrence.Sender?.Number)
                .Key("tick").Whole(occurrence.Tick)
                .Key("arguments").Open('{');
            var parameters = occurrence.Event.Parameters;
            foreach (var named in parameters.ByName)
            {
                // Of two parameters with one name, the last is kept.
                var position = parameters.Slots.Count - 1;
                while (parameters.Slots[position].Name != named.Name)
                {
                    position--;
                }
                json.Key(named.Name).Saved(code, occurrence.Arguments[position]);
            }
            return json.Close().Close();
        }

        private Occurrence? ReadOccurrence(Json saved, AgentId receiver)
        {
            var (tick, savedName) = (timers.AtRate(saved["tick"]), saved["event"].Text);
            var name = renames.Event(savedName);
            if (state.Code.EventNamed(name) is not { } declared)
            {
                losses.Add(new Loss(receiver, $"the event `{name}` is gone"));
                return null;
            }
            carried.Read(saved["arguments"], declared.Parameters, new Namespace(NameKind.EventParameter, savedName, name));
            foreach (var clause in carried.Lost)
            {
                losses.Add(new Loss(receiver, $"in the event `{name}`, {clause}"));
            }
            var occurrence = new Occurrence(state.Code, declared, Array.Empty<Value>(), saved.Optional("sender")?.Agent, tick);
            carried.WriteTo(occurrence.Arguments);
            return occurrence;
        }
    }
}

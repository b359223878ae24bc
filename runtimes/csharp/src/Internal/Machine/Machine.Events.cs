#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;

    // Sending events, waiting for them in conditions, and letting them lapse.
    // A condition is tried with each waiting occurrence in turn, so one that it turns down does not hide the next.
    internal sealed partial class Machine
    {
        // The events that the search has found, each with how many conditions lie before it. Only a path that is taken uses them up.
        private readonly List<(int Depth, int Place, Occurrence Occurrence)> found = new();
        // The place in the queue from which this try of a connector looks.
        private int firstEvent;
        // The place from which another try would find another occurrence, or 0.
        private int nextEvent;
        // Whether any of those three may hold something.
        private bool hasListened;

        private void Send(in Value to, uint index, Value[] given)
        {
            var declared = index < Code.Events.Length ? Code.Events[index] : throw new Fault($"there is no event {index}");
            state.Send(to, new Occurrence(Code, declared, given, agent.Id, state.Tick));
        }

        // On(event). Where no occurrence is left for this try, the oldest serves again.
        public bool Listen(double awaited) => agent.Events.Count > 0 && ListenFor(Floats.ToInt(awaited));

        private bool ListenFor(int index)
        {
            var later = OpenPlace(index, firstEvent);
            if ((later ?? OpenPlace(index, 0)) is not { } place)
            {
                return false;
            }
            if (later is not null && OpenPlace(index, place + 1) is { } next)
            {
                nextEvent = nextEvent > 0 ? Math.Min(nextEvent, next) : next;
            }
            hasListened = true;
            found.Add((pathLength, place, agent.Events[place].Occurrence));
            return true;
        }

        // The first occurrence of an event, from a place in the queue on, that this stack has not taken.
        private int? OpenPlace(int index, int from)
        {
            for (var place = from; place < agent.Events.Count; place++)
            {
                if (agent.Events[place].Occurrence.Event.Index == index && !agent.Events[place].IsTakenBy(lane))
                {
                    return place;
                }
            }
            return null;
        }

        // The occurrence that the path has found, or else the last that this stack took.
        private Occurrence CurrentOccurrence(int index)
        {
            for (var nth = found.Count - 1; nth >= 0; nth--)
            {
                if (found[nth].Occurrence.Event.Index == index)
                {
                    return found[nth].Occurrence;
                }
            }
            var name = index >= 0 && index < Code.Events.Length ? Code.Events[index].Name : "";
            return stack.LastTaken(index) ?? throw new Fault($"no `{name}` has been taken yet; wait for one with `On({name})` first");
        }

        // Forgets what the search has backed up over, as it tries a connector at this depth.
        private void ListenFrom(int depth, int first)
        {
            while (found.Count > 0 && found[found.Count - 1].Depth >= depth)
            {
                found.RemoveAt(found.Count - 1);
            }
            (firstEvent, nextEvent, hasListened) = (first, 0, first > 0 || found.Count > 0);
        }

        // Uses up the events on the path that is being taken, for this stack alone.
        private void TakeEvents()
        {
            foreach (var (_, place, occurrence) in found)
            {
                if (place < agent.Events.Count && agent.Events[place].Occurrence == occurrence)
                {
                    agent.Events[place].Take(lane);
                }
                stack.Take(occurrence);
            }
        }

        private void ExpireEvents(Agent due, uint turn)
        {
            var (queue, kept) = (due.Events, 0);
            for (var place = 0; place < queue.Count; place++)
            {
                if (queue[place].Occurrence.HasExpired(state.Tick, turn))
                {
                    state.Storage.Release(Storage.SizeOf(queue[place].Occurrence));
                }
                else if (kept++ < place)
                {
                    queue[kept - 1] = queue[place];
                }
            }
            queue.RemoveRange(kept, queue.Count - kept);
        }
    }
}

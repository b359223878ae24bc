#nullable enable

namespace Sandtable.Internal
{
    // One sending of an event. All its receivers share it.
    internal sealed class Occurrence
    {
        public readonly EventType Event;
        // Null if the game sent it.
        public readonly AgentId? Sender;
        // The tick in which it was sent, or after which the game sent it.
        public readonly ulong Tick;
        // A value for each parameter.
        public readonly Value[] Arguments;

        // Parameters without an argument keep their default.
        public Occurrence(Code code, EventType declared, Value[] given, AgentId? sender, ulong tick)
        {
            var parameters = declared.Parameters.Slots;
            if (given.Length > parameters.Count)
            {
                throw new Fault($"`{declared.Name}` was given {given.Length} arguments, and takes {parameters.Count}");
            }
            (Event, Sender, Tick, Arguments) = (declared, sender, tick, new Value[parameters.Count]);
            for (var nth = 0; nth < Arguments.Length; nth++)
            {
                Arguments[nth] = nth < given.Length ? code.Convert(given[nth], parameters[nth].Type) : parameters[nth].First;
            }
        }

        // An argument by its position, or the sender for the position after the last.
        public Value Part(uint position) => position < Arguments.Length ? Arguments[position] : Sender;

        // Whether its time is up at a turn that stands for `gap` ticks. It always lasts until its receiver's next turn.
        public bool HasExpired(ulong now, uint gap) => now > Tick && now - Tick > Event.KeepsTicks && now - Tick > gap;
    }

    // An occurrence in one agent's queue. It stays until its time is up, since another stack may take it yet.
    internal sealed class Waiting
    {
        public readonly Occurrence Occurrence;
        // Whether any stack has taken it, be that one that has ended since.
        public bool WasTaken;
        // A bit for each of the agent's stacks that has taken it.
        private ulong takenBy;

        public Waiting(Occurrence occurrence) => Occurrence = occurrence;

        public bool IsTakenBy(int lane) => (takenBy & BitOf(lane)) != 0;

        public void Take(int lane) => (takenBy, WasTaken) = (takenBy | BitOf(lane), true);

        // Closes up the bits when a stack is removed.
        public void ForgetLane(int lane)
        {
            var below = unchecked(BitOf(lane) - 1);
            takenBy = (takenBy & below) | ((takenBy >> 1) & ~below);
        }

        // Only a damaged snapshot has more stacks than there are bits.
        private static ulong BitOf(int lane) => lane < 64 ? 1UL << lane : 0;
    }
}

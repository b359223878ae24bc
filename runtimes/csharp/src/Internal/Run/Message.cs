#nullable enable

namespace Sandtable.Internal
{
    internal readonly struct Message
    {
        public readonly AgentId Sender;
        public readonly Value Type, Data;

        public Message(AgentId sender, in Value type, in Value data) => (Sender, Type, Data) = (sender, type, data);
    }

    // The message that a stack has seen and not yet dropped.
    internal enum Seen
    {
        Nothing,
        // The one at the head of the queue.
        Oldest,
        // One that another stack has taken off the queue since.
        Dropped,
    }
}

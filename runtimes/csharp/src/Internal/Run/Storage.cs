#nullable enable

namespace Sandtable.Internal
{
    using System.Collections.Generic;
    using System.Linq;

    // One budget for all that agents leave for one another, so that no behavior can fill the memory.
    // Sizes are reckoned and not measured, so that every runtime runs out at the same moment.
    internal sealed class Storage
    {
        private const long MostBytes = 256L << 20;
        // What a message, an event, a group, a blackboard or one of its entries takes besides its texts and lists.
        private const long EntryBytes = 64;
        private const long ItemBytes = 32;

        private long used;

        public static long SizeOf(in Message message) => EntryBytes + SizeOfValue(message.Type) + SizeOfValue(message.Data);

        public static long SizeOf(Occurrence occurrence)
        {
            var size = EntryBytes;
            foreach (var argument in occurrence.Arguments)
            {
                size += SizeOfValue(argument);
            }
            return size;
        }

        // The size of one agent's messages and events.
        public static long SizeOfQueues(Agent agent)
        {
            long size = 0;
            foreach (var message in agent.Messages)
            {
                size += SizeOf(message);
            }
            foreach (var waiting in agent.Events)
            {
                size += SizeOf(waiting.Occurrence);
            }
            return size;
        }

        public static long SizeOfName(string name) => EntryBytes + Unicode.ByteCount(name);

        public static long SizeOfEntry(string key, in Value value) => SizeOfName(key) + SizeOfValue(value);

        public static long SizeOfBoard(string name, Dictionary<string, Value> board)
        {
            var size = SizeOfName(name);
            foreach (var entry in board)
            {
                size += SizeOfEntry(entry.Key, entry.Value);
            }
            return size;
        }

        // Takes room for something new, in place of what it replaces. After an error nothing has changed.
        public void Claim(long size, long replaced = 0)
        {
            if (used - replaced + size > MostBytes && size > replaced)
            {
                throw Fault.Fatal($"unread messages and blackboards may hold at most {MostBytes >> 20} MB in all");
            }
            used += size - replaced;
        }

        public void Release(long size) => used -= size;

        // What a snapshot holds is never refused.
        public void Restore(State state) =>
            used = state.Agents.Sum(SizeOfQueues) + state.Groups.Keys.Sum(SizeOfName) + state.Boards.Sum(it => SizeOfBoard(it.Key, it.Value));

        private static long SizeOfValue(in Value value)
        {
            if (value.Kind != ValueKind.List)
            {
                return Unicode.ByteCount(value.Text);
            }
            long size = 0;
            foreach (var item in value.Items)
            {
                size += ItemBytes + SizeOfValue(item);
            }
            return size;
        }
    }
}

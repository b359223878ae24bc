#nullable enable

namespace Sandtable.Internal
{
    using System.Runtime.CompilerServices;

    // Reading messages. An agent's stacks share one queue, and a node runs a tick after the path to it was tested.
    // So each stack remembers the message that it saw, and keeps it if another stack drops it meanwhile.
    internal sealed partial class Machine
    {
        private const int NoLook = int.MaxValue;

        // A search's looks at the queue count only if it finds a path.
        private bool isSearching;
        // How many conditions lie before the first HasMessage() on the path that is being tried.
        private int lookOnPath = NoLook;
        // Whether the search has looked at all, be it on a path that failed.
        private bool hasLooked;

        public bool HasMessage()
        {
            (lookOnPath, hasLooked) = (lookOnPath == NoLook ? pathLength : lookOnPath, true);
            if (!isSearching)
            {
                CommitLooks();
            }
            return agent.Messages.Count > 0;
        }

        // The message that this stack saw, or else the oldest.
        private Message CurrentMessage()
        {
            hasLooked = true;
            if (!isSearching)
            {
                CommitLooks();
            }
            return stack.Seen == Seen.Dropped && lookOnPath == NoLook ? stack.Dropped
                : agent.Messages.Count > 0 ? agent.Messages.Peek()
                : throw new Fault("there is no message to read; test `HasMessage()` first");
        }

        // Drops the current message, unless another stack has already.
        private void DropMessage()
        {
            CommitLooks();
            var isDropped = stack.Seen == Seen.Dropped;
            stack.Seen = Seen.Nothing;
            if (isDropped || agent.Messages.Count == 0)
            {
                return;
            }
            var message = agent.Messages.Dequeue();
            state.Storage.Release(Storage.SizeOf(message));
            foreach (var other in agent.Stacks)
            {
                if (other.Seen == Seen.Oldest)
                {
                    (other.Seen, other.Dropped) = (Seen.Dropped, message);
                }
            }
        }

        // A look on the path replaces what the stack saw before. Any other counts only if it saw nothing.
        private void CommitLooks()
        {
            if (hasLooked && (lookOnPath != NoLook || stack.Seen == Seen.Nothing))
            {
                stack.Seen = agent.Messages.Count > 0 ? Seen.Oldest : Seen.Nothing;
            }
            ForgetLooks();
        }

        private void ForgetLooks() => (lookOnPath, hasLooked) = (NoLook, false);

        // The search has backed up over any look at this depth or a greater one.
        [MethodImpl(MethodImplOptions.AggressiveInlining)]
        private void ForgetLooksFrom(int depth) => lookOnPath = lookOnPath < depth ? lookOnPath : NoLook;
    }
}

#nullable enable

namespace Sandtable.Internal
{
    using System.Collections.Generic;

    // Stands in for the game that a trace was recorded in. The run is recorded again, and each new line compared with the old.
    internal sealed class Player : Host
    {
        private readonly List<Entry> entries;
        private Library library;
        private bool isSameLibrary;
        private Runtime runtime = null!;
        private int next;
        private Fault? difference;

        public Player(Library library, List<Entry> entries, bool isSameLibrary) =>
            (this.library, this.entries, this.isSameLibrary) = (library, entries, isSameLibrary);

        // A trace that a crash has cut short within a tick is followed as far as it goes.
        private Entry? Recorded => next < entries.Count && difference is null ? entries[next] : null;

        public void Play(string snapshot)
        {
            if (Restore(snapshot) is { Count: > 0 } restarts)
            {
                throw new Fault($"the trace begins at a node that `{restarts[0].Behavior}` no longer has; use the library that it was recorded with");
            }
            while (Recorded is { } entry)
            {
                var current = next;
                try
                {
                    Obey(entry);
                }
                catch (Fault fault)
                {
                    next = current;
                    Differ("the error: " + fault.Message);
                }
                // A command that had nothing to do is not recorded.
                next += next == current ? 1 : 0;
            }
            if (difference is not null)
            {
                throw difference;
            }
        }

        public override Value Call(HostCall call)
        {
            var (answer, error) = Recorded is { Kind: EntryKind.Call } entry ? entry.Answer(library.Code) : (Value.Null, "the trace has no answer to this");
            return error is null ? answer : throw new Fault(error);
        }

        public override void Start(ActionId action, HostCall call)
        {
            if (Recorded is { Kind: EntryKind.Start, StartError: { } error })
            {
                throw new Fault(error);
            }
        }

        public override Progress Poll(AgentId agent, ActionId action) => Recorded is { Kind: EntryKind.Poll } entry ? entry.Progress : Progress.Running;

        private void Obey(Entry entry)
        {
            switch (entry.Kind)
            {
                case EntryKind.Spawn:
                    runtime.Spawn(entry.Spawn(library.Code));
                    break;
                case EntryKind.Set:
                    var (agent, name, value) = entry.Setting(library.Code);
                    runtime.SetGlobal(agent, name, value);
                    break;
                case EntryKind.Send:
                    var sending = entry.Sending(library.Code);
                    runtime.SendTo(sending.To, sending.Event, sending.Arguments);
                    break;
                case EntryKind.Do:
                    var (command, given) = entry.Doing(library.Code);
                    runtime.Obey(command, given, this);
                    break;
                case EntryKind.Reload:
                    (library, isSameLibrary) = (Library.FromJson(entry.Text), true);
                    runtime.Reload(library, this);
                    break;
                case EntryKind.Despawn:
                    runtime.Despawn(entry.Agent, this);
                    break;
                case EntryKind.Halt:
                    runtime.Halt(entry.Agent, this);
                    break;
                case EntryKind.Tick:
                    runtime.Tick(this);
                    break;
                case EntryKind.State:
                    // In another library, the same decisions may well come from other nodes.
                    if (isSameLibrary)
                    {
                        runtime.RecordState();
                    }
                    Restore(runtime.Snapshot());
                    break;
                default:
                    Differ("nothing more");
                    break;
            }
        }

        private IReadOnlyList<Restart> Restore(string snapshot)
        {
            runtime = Runtime.Restore(library, snapshot, this, out var restarts);
            runtime.Recorder = new Recorder(library.Code) { Trace = Compare };
            return restarts;
        }

        private void Compare(string line)
        {
            if (Recorded?.Line == line)
            {
                next++;
            }
            else
            {
                Differ(line);
            }
        }

        private void Differ(string done)
        {
            if (Recorded is { } entry)
            {
                var hint = isSameLibrary ? "" : " (it was recorded with another library)";
                difference = new Fault($"on tick {runtime.Ticks}, line {entry.LineNumber} of the trace has {entry.Line}, but this run has {done}{hint}");
            }
        }
    }
}

#nullable enable

namespace Sandtable
{
    using System.Collections.Generic;
    using System.Linq;
    using Sandtable.Internal;

    /// <summary>A recorded run, which any runtime can replay and Sandtable's debugger can open.</summary>
    public sealed class Trace
    {
        internal const uint Version = 2;

        private readonly string snapshot;
        private readonly List<Entry> entries;

        private Trace(string checksum, string snapshot, List<Entry> entries) =>
            (LibraryChecksum, this.snapshot, this.entries) = (checksum, snapshot, entries);

        /// <summary>The <see cref="Library.Checksum"/> of the library that it was recorded with.</summary>
        public string LibraryChecksum { get; }

        /// <summary>How many ticks it holds.</summary>
        public int Ticks => entries.Count(it => it.Kind == EntryKind.Tick);

        /// <summary>Reads what <see cref="Runtime.TakeTrace"/> gave. A last line that is cut short, as after a crash, is left out.</summary>
        /// <exception cref="Fault">It is damaged, or from a newer Sandtable.</exception>
        public static Trace Read(string text)
        {
            var lines = Stored.CheckVersion(text, "sandtable_trace", "trace", Version).Split('\n');
            var number = 1;
            try
            {
                var header = JsonReader.Read(lines[0]).Only("sandtable_trace", "library", "snapshot");
                var trace = new Trace(header["library"].Text, header["snapshot"].ToString(), new List<Entry>());
                while (++number <= lines.Length)
                {
                    var line = lines[number - 1];
                    if (!string.IsNullOrWhiteSpace(line) && (number < lines.Length || !JsonReader.IsCutShort(line)))
                    {
                        trace.entries.Add(new Entry(JsonReader.Read(line), number));
                    }
                }
                return trace;
            }
            catch (Damage damage)
            {
                throw new Fault($"line {number} of this trace is damaged: {damage.Message}; record it again");
            }
        }

        /// <summary>Runs the library on the recorded answers, records that run again, and compares each line.</summary>
        /// <remarks>Wherever the trace has a digest of the state, the run is also saved and restored.</remarks>
        /// <exception cref="Fault">It gives the first line that differs.</exception>
        public void Replay(Library library) => new Player(library, entries, LibraryChecksum == library.Checksum).Play(snapshot);
    }
}

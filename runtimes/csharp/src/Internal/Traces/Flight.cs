#nullable enable

namespace Sandtable.Internal
{
    using System;
    using System.Collections.Generic;
    using System.IO;
    using System.Text;

    // The flight recorder. It stores what the game said and not what it was asked, since a replay asks the same.
    internal sealed class Flight
    {
        private const uint Version = 1;
        // How many whole segments are kept, besides the one that is being written.
        private const int Segments = 4;
        private const int MostSegmentBytes = 8 << 20;
        private const ulong TicksBetweenPlaces = 20;
        private const int PollKey = 47, PlaceKey = 46;

        public readonly FlightWriter Writer = new();
        public string Charts;
        // How many agents had been stopped by faults when the game last asked.
        public ulong Stops;
        private readonly Queue<(string Keyframe, MemoryStream Bytes)> closed = new();
        private readonly ulong segmentTicks;
        private (ulong Tick, string Keyframe) open;

        public Flight(ulong ticks, string charts, State state) =>
            (segmentTicks, Charts, Stops, open) = (Math.Max(ticks / Segments + (ticks % Segments > 0 ? 1UL : 0), 1), charts, state.Stops, (state.Tick, SnapshotWriter.Write(state)));

        public void BeginTick(State state)
        {
            if (state.Tick - open.Tick >= segmentTicks || Writer.Length > MostSegmentBytes)
            {
                BeginSegment(state);
            }
        }

        // Begins anew, as what it holds can be played only in the library that it was recorded with.
        public void Forget(State state)
        {
            BeginSegment(state);
            closed.Clear();
        }

        public void Poll(AgentId agent, Progress progress) => Writer.Answer(agent, PollKey, progress == Progress.Running ? Value.Null : progress == Progress.Done, null);

        public void Set(AgentId agent, int index, in Value value)
        {
            Writer.Write(FlightOp.Set);
            Writer.Count(agent.Number);
            Writer.Count((uint)index);
            Writer.Answer(agent, ~index, value, null);
        }

        // A position is kept now and then, in eighths of a metre and whole degrees.
        public void Place(ulong tick, AgentId agent, Vector3d place)
        {
            if (tick % TicksBetweenPlaces == 0)
            {
                Writer.Write(FlightOp.Place);
                Writer.Count(agent.Number);
                Writer.Answer(agent, PlaceKey, new Vector3d(Math.Floor(place.X * 8) / 8, Math.Floor(place.Y * 8) / 8, Math.Floor(place.Z)), null);
            }
        }

        public byte[] File(string library)
        {
            var header = new JsonWriter().Open('{').Key("sandtable_flight").Whole(Version).Key("library").Text(library).Key("charts").Text(Charts)
                .Key("snapshot").Token(closed.Count > 0 ? closed.Peek().Keyframe : open.Keyframe).Close();
            var (file, first) = (new MemoryStream(), Encoding.UTF8.GetBytes(header + "\n"));
            file.Write(first, 0, first.Length);
            foreach (var (_, bytes) in closed)
            {
                bytes.WriteTo(file);
            }
            Writer.CopyTo(file);
            return file.ToArray();
        }

        // The oldest segment's buffer serves the new one, so that a steady tick allocates nothing.
        private void BeginSegment(State state)
        {
            var buffer = closed.Count == Segments ? closed.Dequeue().Bytes : new MemoryStream();
            closed.Enqueue((open.Keyframe, Writer.Restart(buffer)));
            open = (state.Tick, SnapshotWriter.Write(state));
        }
    }
}

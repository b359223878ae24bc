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

        // The functions that other agents can notice. A recording stores a position in this list.
        private static readonly List<Core> Effects = new()
        {
            Core.CreateAgent, Core.DestroyAgent, Core.SetAgentGlobal, Core.SetUpdateFrequency, Core.SetUpdatePriority, Core.JoinGroup, Core.LeaveGroup,
            Core.DestroyGroup, Core.SendToGroup, Core.SendMessage, Core.Send, Core.CreateBoard, Core.DestroyBoard, Core.PostToBoard,
        };

        public readonly FlightWriter Writer = new();
        public string Charts;
        // How many agents had been stopped by faults when the game last asked.
        public ulong Stops;
        private readonly Queue<(string Keyframe, MemoryStream Bytes)> closed = new();
        private readonly HashSet<uint> leftOut = new();
        private readonly Value[] arguments = new Value[5];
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
        public void Forget(Code code, State state)
        {
            if (code.StackReader is not null)
            {
                leftOut.Clear();
            }
            BeginSegment(state);
            closed.Clear();
        }

        public bool LeavesOut(AgentId agent) => leftOut.Count > 0 && leftOut.Contains(agent.Number);

        public void LeaveOut(AgentId agent)
        {
            if (leftOut.Add(agent.Number))
            {
                WriteLeftOut(agent.Number);
            }
        }

        public void BuiltIn(AgentId agent, Core function, in Value a, in Value b, in Value c, in Value d, in Value e)
        {
            if (LeavesOut(agent) && Effects.IndexOf(function) is >= 0 and var nth)
            {
                (arguments[0], arguments[1], arguments[2], arguments[3], arguments[4]) = (a, b, c, d, e);
                Writer.Effect(agent, nth, arguments, Array.FindLastIndex(arguments, static it => !it.IsNull) + 1);
            }
        }

        public void Answer(AgentId agent, int key, in Value value, string? error)
        {
            if (!LeavesOut(agent))
            {
                Writer.Answer(agent, key, value, error);
            }
        }

        public void Poll(AgentId agent, Progress progress) => Answer(agent, PollKey, progress == Progress.Running ? Value.Null : progress == Progress.Done, null);

        public void Set(AgentId agent, int index, in Value value)
        {
            if (LeavesOut(agent))
            {
                return;
            }
            Writer.Write(FlightOp.Set);
            Writer.Count(agent.Number);
            Writer.Count((uint)index);
            Writer.Answer(agent, ~index, value, null);
        }

        // A position is kept now and then, in eighths of a metre and whole degrees.
        public void Place(ulong tick, AgentId agent, Vector3d place)
        {
            if (tick % TicksBetweenPlaces == 0 && !LeavesOut(agent))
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
            // A file may begin with any segment.
            leftOut.RemoveWhere(it => state.Find(new AgentId(it)) is null);
            foreach (var agent in leftOut)
            {
                WriteLeftOut(agent);
            }
        }

        private void WriteLeftOut(uint agent)
        {
            Writer.Write(FlightOp.LeftOut);
            Writer.Count(agent);
        }
    }
}

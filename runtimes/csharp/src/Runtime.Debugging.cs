#nullable enable

namespace Sandtable
{
    using System;
    using System.Text;
    using Sandtable.Internal;

    // The editor and the flight recorder.
    public sealed partial class Runtime
    {
        private const uint Protocol = 1;

        private EditorLink? editor;
        // The connection that has been greeted.
        private EditorLink.Connection? connection;

        /// <summary>Whether the editor has paused the run, so that ticks do nothing. A game may freeze its agents' bodies meanwhile.</summary>
        public bool IsHeld { get; private set; }

        /// <summary>Lets the editor on this machine watch the run, hold it, and push edits into it. It is for development builds.</summary>
        /// <remarks>Without an address it finds the editor by itself. It keeps trying until <see cref="Detach"/>, and never holds a tick up.</remarks>
        /// <exception cref="Fault">The address is not on this machine.</exception>
        public void Attach(string? address = null)
        {
            Detach();
            editor = new EditorLink(address);
        }

        /// <summary>Drops the link to the editor, and lets the run go on if it was held.</summary>
        public void Detach()
        {
            link.RequireIdle();
            editor?.Dispose();
            editor = null;
            TurnTo(null);
        }

        /// <summary>Tells traces and the editor where an agent is, in metres, and how many degrees anticlockwise from east it faces.</summary>
        public void ReportPosition(AgentId agent, double east, double north, double facing)
        {
            link.RequireIdle();
            if (Recorder is not null && state.Find(agent) is not null)
            {
                Recorder.Place(state.Tick, agent, new Vector3d(east, north, facing));
            }
        }

        /// <summary>Keeps at least the run's last so many seconds from now on, in 40 MB and five snapshots at most.</summary>
        /// <remarks>The charts are the text of the export's <c>charts.json</c>, with which a recording opens without the project.</remarks>
        public void StartFlightRecorder(double seconds, string charts)
        {
            link.RequireIdle();
            var flight = new Flight(Floats.ToULong(Math.Ceiling(seconds * Library.TicksPerSecond)), charts, state);
            ChangeRecorder(it => it.Flight = flight);
        }

        /// <summary>Has the flight recorder keep nothing more of an agent but what it does to others, until the recorder is started again.</summary>
        /// <exception cref="Fault">The recorder is off, or the library uses <c>IsFinished</c> or sets another agent's behavior.</exception>
        public void LeaveOutOfFlightRecording(AgentId agent)
        {
            link.RequireIdle();
            var flight = Recorder?.Flight ?? throw new Fault("the flight recorder is off; start it first");
            var present = Present(agent).Id;
            if (Library.Code.StackReader is { } function)
            {
                throw new Fault($"this library uses `{function}` on another agent, so a flight recording needs every agent; use an event instead, or leave none out");
            }
            flight.LeaveOut(present);
        }

        /// <summary>Drops all that the flight recorder holds.</summary>
        public void StopFlightRecorder() => ChangeRecorder(it => it.Flight = null);

        /// <summary>The bytes of a <c>.sandflight</c> file, or null if the flight recorder is off. It stays on.</summary>
        public byte[]? FlightRecording()
        {
            link.RequireIdle();
            return Recorder?.Flight?.File(Library.Json);
        }

        /// <summary>The same, but null unless an error has stopped an agent since this was last asked. Ask after each tick.</summary>
        public byte[]? FlightRecordingOfAFault()
        {
            if (Recorder?.Flight is not { } flight || flight.Stops == state.Stops)
            {
                return null;
            }
            flight.Stops = state.Stops;
            return FlightRecording();
        }

        // A recorder with nothing to write to is dropped, so that ticks are fast again.
        private void ChangeRecorder(Action<Recorder> change)
        {
            var recorder = Recorder ?? new Recorder(Library.Code);
            change(recorder);
            Recorder = recorder.WritesLines || recorder.Flight is not null ? recorder : null;
        }

        private void TurnTo(EditorLink.Connection? open)
        {
            (connection, IsHeld) = (open, false);
            open?.Send(new JsonWriter().Open('{').Key("sandtable_attach").Whole(Protocol).Key("library").Text(Library.Json).Close().ToString());
            var stream = open is null ? null : new StringBuilder(Recorder.Header(Library.Code, Snapshot()));
            ChangeRecorder(it => it.Stream = stream);
        }

        private void ServeEditor(Host host)
        {
            link.RequireIdle();
            if (editor!.Open is var open && open != connection)
            {
                TurnTo(open);
            }
            while (connection?.Receive() is { } message)
            {
                try
                {
                    TakeOrder(JsonReader.Read(message).Case, host);
                }
                catch (Exception problem) when (problem is Damage or Fault)
                {
                    // The editor checks what it sends, so this is from a peer that misbehaves.
                }
            }
            SendStream();
        }

        private void TakeOrder((string Name, Json Content) order, Host host)
        {
            if (order.Name == "Hold")
            {
                IsHeld = order.Content.Bool;
            }
            else if (order.Name == "Reload" && Library.FromJson(order.Content["library"].Text) is var edited && edited.CanReplace(Library))
            {
                var charts = order.Content["charts"].Text;
                Reload(edited, host);
                if (Recorder?.Flight is { } flight)
                {
                    flight.Charts = charts;
                }
            }
        }

        private void SendStream()
        {
            if (Recorder?.Stream is { Length: > 0 } lines)
            {
                connection?.Send(lines.ToString());
                lines.Clear();
            }
        }
    }
}

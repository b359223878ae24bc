#nullable enable

namespace Sandtable
{
    using System;
    using System.Collections.Generic;
    using System.Linq;
    using System.Text;
    using Sandtable.Internal;

    /// <summary>A run of a library: its agents, and the ticks that move them on. Use it from one thread at a time.</summary>
    /// <remarks>It reads no clock, file or culture, so the same library, seed and answers from the host give the same run.</remarks>
    public sealed partial class Runtime
    {
        private readonly HostLink link = new();
        private State state;
        private Machine machine;
        private StringBuilder? traceLines;

        /// <summary>A run with no agents yet. All its random numbers follow from the seed.</summary>
        public Runtime(Library library, ulong seed) : this(library, new State(library.Code, seed)) { }

        private Runtime(Library library, State state)
        {
            Library = library;
            this.state = state;
            machine = new Machine(state, link);
        }

        /// <summary>What it runs.</summary>
        public Library Library { get; private set; }

        /// <summary>How many ticks have run.</summary>
        public ulong Ticks => state.Tick;

        /// <summary>All that the last restore or reload could not carry over into this run: frames, globals and other values.</summary>
        public IReadOnlyList<Loss> Losses { get; private set; } = Array.Empty<Loss>();

        internal Recorder? Recorder
        {
            get => link.Recorder;
            set => link.Recorder = value;
        }

        /// <summary>Goes on from a snapshot, exactly as the run would have if the library is the same.</summary>
        /// <remarks>
        /// In an edited library, values follow renames, and time goes on at another tick rate. A frame stays where it was if its node still exists and none
        /// of its values is lost. The others start again and are listed, and the host is told to cancel their actions. See also <see cref="Losses"/>.
        /// </remarks>
        /// <exception cref="Fault">The snapshot is damaged, or from a newer Sandtable. The host has heard nothing.</exception>
        public static Runtime Restore(Library library, string snapshot, Host host, out IReadOnlyList<Restart> restarts)
        {
            var restorer = new Restorer(library.Code, snapshot);
            using (var opened = new HostLink().Open(host))
            {
                restorer.Tell(opened);
            }
            restarts = restorer.Losses.Where(it => it.Restart is not null).Select(it => new Restart(it.Agent!.Value, it.Restart!)).ToArray();
            return new Runtime(library, restorer.State) { Losses = restorer.Losses };
        }

        /// <summary>Adds an agent, which first runs on the next tick, or within its period if it has a frequency.</summary>
        /// <exception cref="Fault">It cannot start as described, or a value would change in its place, as 2.5 would in an int. Nothing has changed.</exception>
        public AgentId Spawn(Spawn spawn)
        {
            link.RequireIdle();
            var code = Library.Code;
            var parameters = code.BehaviorCalled(spawn.Behavior)?.Parameters.Slots ?? new List<Slot>();
            for (var nth = 0; nth < Math.Min(parameters.Count, spawn.Arguments.Count); nth++)
            {
                code.RequireExact(spawn.Arguments[nth], parameters[nth]);
            }
            foreach (var (name, value) in spawn.Globals)
            {
                code.RequireExact(value, code.GlobalCalled(name));
            }
            var agent = state.Spawn(spawn);
            Recorder?.Spawn(spawn);
            return agent;
        }

        /// <summary>Removes an agent, if it is there, and cancels its lasting actions.</summary>
        public void Despawn(AgentId agent, Host host)
        {
            using var opened = link.Open(host);
            if (state.Find(agent) is { } found)
            {
                Recorder?.Command(EntryKind.Despawn, agent);
                state.Destroy(found);
                state.Sweep(link);
            }
        }

        /// <summary>Ends all of an agent's behaviors where they are, and cancels its lasting actions. It stays, as finished.</summary>
        public void Halt(AgentId agent, Host host)
        {
            using var opened = link.Open(host);
            if (state.Find(agent) is { Status: AgentStatus.Running } found)
            {
                Recorder?.Command(EntryKind.Halt, agent);
                found.ClearStacks(link);
                found.Status = AgentStatus.Finished;
            }
        }

        /// <summary>Sets a global, an attribute or a descriptor. A descriptor may be given by name, as text.</summary>
        /// <exception cref="Fault">There is no such agent or global, or the value does not fit its type.</exception>
        public void SetGlobal(AgentId agent, string name, Value value)
        {
            link.RequireIdle();
            Library.Code.RequireExact(value, Library.Code.GlobalCalled(name));
            var found = state.Find(agent) ?? throw new Fault($"there is no agent {agent}");
            found.Globals.Set(name, value);
            Recorder?.Set(agent, name, value);
        }

        /// <summary>Sends one of the catalog's events to an agent, which hears it on its next turn. One that is gone hears nothing.</summary>
        /// <remarks>Arguments that are left out have their defaults.</remarks>
        /// <exception cref="Fault">There is no such event, or an argument does not fit its parameter.</exception>
        public void Send(AgentId agent, string name, params Value[] arguments) => SendTo(agent, name, arguments);

        /// <summary>Sends an event to each member of a group. The name of a group that has a <c>per</c> is followed by that value, as in <c>squad/alpha</c>.</summary>
        /// <exception cref="Fault">There is no such event, or an argument does not fit its parameter.</exception>
        public void SendToGroup(string group, string name, params Value[] arguments) => SendTo(group, name, arguments);

        /// <summary>An agent, or null once it has been removed.</summary>
        public AgentView? Agent(AgentId agent) => state.Find(agent) is { } found ? new AgentView(found) : null;

        /// <summary>A new list of every agent, in order of creation.</summary>
        public IReadOnlyList<AgentView> Agents() => state.Agents.Where(it => !it.IsDestroyed).Select(it => new AgentView(it)).ToArray();

        /// <summary>Runs one tick of every agent that is due.</summary>
        public void Tick(Host host)
        {
            if (editor is not null)
            {
                ServeEditor(host);
            }
            using var opened = link.Open(host);
            if (!IsHeld)
            {
                Recorder?.Flight?.BeginTick(state);
                Recorder?.Tick(state.Tick + 1);
                machine.Tick();
                SendStream();
            }
        }

        /// <summary>Runs as many ticks as fit into the time that has passed, and gives their number. The rest counts towards the next.</summary>
        /// <exception cref="Fault">The time is negative, or more than an hour.</exception>
        public int Advance(double seconds, Host host)
        {
            // So little short of a tick is a tick, or rounding would make steps of a tick's own length stutter.
            const long Whole = 1_000_000_000, Allowance = 1_000;
            link.RequireIdle();
            if (!(seconds >= 0 && seconds <= 3_600))
            {
                throw new Fault("the time to advance by must be from 0 to 3600 seconds");
            }
            var parts = (long)(seconds * Library.TicksPerSecond * Whole + 0.5) + state.PartOfATick;
            var ticks = (int)((parts + Allowance) / Whole);
            state.PartOfATick = (uint)Math.Max(parts - ticks * Whole, 0);
            for (var tick = 0; tick < ticks; tick++)
            {
                Tick(host);
            }
            return ticks;
        }

        /// <summary>Goes on in an edited library, as <see cref="Restore"/> would, and gives all that could not be carried over.</summary>
        /// <remarks>Traces and the editor stay with the run. The new library may number its functions anew, so make a new host for it.</remarks>
        public IReadOnlyList<Loss> Reload(Library library, Host host)
        {
            var restorer = new Restorer(library.Code, Snapshot());
            using var opened = link.Open(host);
            Recorder?.Reload(library.Json);
            restorer.State.Stops = state.Stops;
            (Library, state, machine, Losses) = (library, restorer.State, new Machine(restorer.State, link), restorer.Losses);
            ChangeRecorder(it => it.Code = library.Code);
            restorer.Tell(link);
            Recorder?.Flight?.Forget(library.Code, state);
            return Losses;
        }

        /// <summary>The whole state of the run between two ticks, as JSON that every Sandtable runtime reads.</summary>
        public string Snapshot()
        {
            link.RequireIdle();
            return SnapshotWriter.Write(state);
        }

        /// <summary>Begins a new <see cref="Trace"/> from the run as it stands. Ticks are slower and allocate while one is kept.</summary>
        public void StartTrace()
        {
            var lines = traceLines = new StringBuilder(Recorder.Header(Library.Code, Snapshot()));
            ChangeRecorder(it => it.Trace = line => lines.Append(line).Append('\n'));
        }

        /// <summary>The lines of the trace since the last call, to be appended to a <c>.sandtrace</c> file.</summary>
        /// <remarks>Each call takes a snapshot, for the trace to be checked against. Without a trace it gives nothing.</remarks>
        public string TakeTrace()
        {
            if (traceLines is null)
            {
                return "";
            }
            link.RequireIdle();
            RecordState();
            var lines = traceLines.ToString();
            traceLines.Clear();
            return lines;
        }

        /// <summary>Ends the trace, and gives its last lines.</summary>
        public string StopTrace()
        {
            var lines = TakeTrace();
            traceLines = null;
            ChangeRecorder(it => it.Trace = null);
            return lines;
        }

        internal void SendTo(Value to, string name, Value[] arguments)
        {
            link.RequireIdle();
            var code = Library.Code;
            var declared = code.EventCalled(name) ?? throw new Fault($"there is no event `{name}`");
            for (var nth = 0; nth < Math.Min(declared.Parameters.Slots.Count, arguments.Length); nth++)
            {
                code.RequireExact(arguments[nth], declared.Parameters.Slots[nth]);
            }
            state.Send(to, new Occurrence(code, declared, arguments, null, state.Tick));
            Recorder?.Send(to, name, arguments);
        }

        internal void RecordState() => Recorder?.State(SnapshotWriter.WriteHashed(state));
    }
}

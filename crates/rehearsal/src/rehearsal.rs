//! The run loop: agents decide, then the world moves.

use std::cell::RefCell;

use sandtable_runtime::code::Expr;
use sandtable_runtime::probe::{FrameRef, Signal};
use sandtable_runtime::watch::Observer;
use sandtable_runtime::{
    AgentId, AgentView, Fault, Host, Program, Restart, Runtime, Spawn, Trace, Value,
};

use crate::event_recorder::{EventRecorder, Listener};
use crate::forcing::{Forced, Forcing};
use crate::{Coverage, Line, LogEntries, Playback, RunView, Stop, Topic, World};

/// Hears everything that happens within a tick, with the agent and the frame that it happens in.
pub type Probe<'a, W> = &'a mut dyn FnMut(AgentId, FrameRef, Signal, RunView<W>);

#[derive(Clone)]
pub struct Rehearsal<W: World> {
    pub runtime: Runtime,
    pub world: W,
    /// A game's trace. If there is one, it answers the agents, and the world stands still.
    pub playback: Option<Playback>,
    /// How many ticks it lasts.
    pub length: u64,
    /// The agents that a fault has stopped, or kept from starting.
    pub stops: Vec<Stop>,
    pub forced: Vec<Forced>,
    pub(crate) event_recorder: EventRecorder,
    /// Whether this is a copy that was frozen in the middle of a tick, and is only for looking at.
    pub(crate) is_inside_a_tick: bool,
}

impl<W: World> Rehearsal<W> {
    pub fn new(program: Program, world: W, seed: u64, length: u64) -> Self {
        let runtime = Runtime::new(program, seed);
        Self {
            runtime,
            world,
            playback: None,
            length,
            stops: Vec::new(),
            forced: Vec::new(),
            event_recorder: EventRecorder::default(),
            is_inside_a_tick: false,
        }
    }

    /// This run with a game's agents in the place of its own, for as long as the trace lasts.
    pub fn playing_back(self, trace: &Trace) -> Result<Self, Fault> {
        let (runtime, playback) = Playback::begin(trace, self.runtime.program())?;
        Ok(Self { runtime, playback: Some(playback), length: u64::MAX, ..self })
    }

    /// Adds an agent. One that cannot start is noted among the stops, and the others run without it.
    pub fn spawn(&mut self, name: &str, spawn: Spawn) -> Option<AgentId> {
        let tick = self.runtime.ticks();
        let stop = |fault| self.stops.push(Stop { agent: name.to_owned(), tick, fault });
        self.runtime.spawn(&spawn.name(name)).map_err(stop).ok()
    }

    pub fn seconds(&self) -> f64 {
        self.seconds_at(self.runtime.ticks())
    }

    pub fn seconds_at(&self, tick: u64) -> f64 {
        tick as f64 / f64::from(self.runtime.program().ticks_per_second())
    }

    pub fn is_over(&self) -> bool {
        self.runtime.ticks() >= self.length
            || self.playback.as_ref().map_or_else(|| self.world.has_ended(), Playback::has_ended)
    }

    /// Runs one tick, and tells its story.
    pub fn tick(&mut self) -> Vec<Line> {
        let mut lines = self.decide(None, None);
        lines.extend(self.step_world());
        lines
    }

    /// The first half of a tick, in which each agent has its turn. A probe hears one agent's operands at most.
    pub fn decide(&mut self, probe: Option<Probe<W>>, operands_of: Option<AgentId>) -> Vec<Line> {
        let (seconds, program) = (self.seconds(), self.runtime.program().clone());
        let (world, forced) = (&RefCell::new(&mut self.world), &self.forced);
        let (playback, runtime) = (&self.playback.as_mut().map(RefCell::new), &mut self.runtime);
        let host: &mut dyn Host = match playback {
            Some(world) => &mut Forcing { world, forced, asks_anyway: true },
            None => &mut Forcing { world, forced, asks_anyway: false },
        };
        let (calls, faults) = match probe {
            None => self.event_recorder.tick(runtime, host, seconds, None),
            Some(probe) => {
                let (length, stops) = (self.length, &self.stops);
                let listener: Listener = &mut |event_recorder, agent, signal, run, frame| {
                    let (world, program) = (&**world.borrow(), &program);
                    let playback = playback.as_ref().map(RefCell::borrow);
                    let run_view = RunView {
                        playback: playback.as_ref().map(|it| &***it),
                        run,
                        world,
                        program,
                        forced,
                        event_recorder,
                        length,
                        stops,
                        is_inside_a_tick: true,
                    };
                    probe(agent, frame, signal, run_view)
                };
                self.event_recorder.tick(runtime, host, seconds, Some((listener, operands_of)))
            }
        };
        let mut lines = self.lines(calls, Topic::Call);
        for (agent, fault, has_stopped) in faults {
            if !has_stopped {
                lines.push(self.line(
                    Some(agent),
                    format!("meets an error: {fault}"),
                    Topic::Error,
                ));
                continue;
            }
            lines.push(self.line(
                Some(agent),
                format!("is stopped by an error: {fault}"),
                Topic::Error,
            ));
            self.stops.push(Stop::new(&self.runtime, agent, fault));
        }
        if let Some(stop) = Stop::of_overcrowding(&self.runtime) {
            lines.push(self.line(None, format!("The run ends, as {}.", stop.fault), Topic::Error));
            self.length = stop.tick;
            self.stops.insert(0, stop);
        }
        lines
    }

    /// The second half of a tick.
    pub fn step_world(&mut self) -> Vec<Line> {
        let Some(playback) = &mut self.playback else {
            let log_entries = self.world.step(&mut self.runtime);
            let mut lines = self.lines(log_entries, Topic::Deed);
            for (agent, fault) in self.world.take_faults() {
                self.runtime.halt(agent, &mut self.world);
                lines.push(self.line(
                    Some(agent),
                    format!("is stopped by an error: {fault}"),
                    Topic::Error,
                ));
                self.stops.push(Stop::new(&self.runtime, agent, fault));
            }
            return lines;
        };
        let log_entries = playback.step(&mut self.runtime);
        let parting = self.parting().map(|it| format!("the run leaves the trace: {it}"));
        let mut lines = self.lines(log_entries, Topic::Deed);
        lines.extend(parting.map(|it| self.line(None, it, Topic::Error)));
        lines
    }

    /// Where it has left the trace that it plays back, if it has.
    pub fn parting(&self) -> Option<String> {
        self.playback.as_ref()?.parting(&self.runtime)
    }

    fn lines(&self, log_entries: LogEntries, topic: Topic) -> Vec<Line> {
        log_entries.into_iter().map(|(agent, text)| self.line(agent, text, topic)).collect()
    }

    /// A line about the tick that ran last.
    pub fn line(&self, agent: Option<AgentId>, text: String, topic: Topic) -> Line {
        let agent = agent.map_or_else(String::new, |it| self.runtime.look().name_of(it));
        Line { tick: self.runtime.ticks(), seconds: self.seconds(), agent, text, topic }
    }

    /// Goes on with the program and the rules of another run. Gives the frames that had to start again.
    pub fn adopt(&mut self, other: &Self) -> Result<Vec<Restart>, Fault> {
        let (program, snapshot) = (other.runtime.program().clone(), self.runtime.snapshot());
        let restarts;
        (self.runtime, restarts) = match &mut self.playback {
            // The game knew nothing of what the edit cancels, so a copy is told.
            Some(playback) => Runtime::restore(program, &snapshot, &mut playback.clone())?,
            None => Runtime::restore(program, &snapshot, &mut self.world)?,
        };
        self.playback.iter_mut().for_each(|it| it.player.program = self.runtime.program().clone());
        self.world.adopt(&other.world);
        self.forced.clear();
        Ok(restarts)
    }

    /// Starts to count [coverage](Self::coverage), which holds for as long as the program stays the same.
    pub fn count_uses(&mut self) {
        self.event_recorder.coverage = Coverage::of(self.runtime.program().code());
    }

    pub fn coverage(&self) -> &Coverage {
        &self.event_recorder.coverage
    }

    pub fn run_view(&self) -> RunView<'_, W> {
        let Self { runtime, world, stops, forced, event_recorder, .. } = self;
        let (run, program) = (runtime.look(), runtime.program());
        let (length, is_inside_a_tick) = (self.length, self.is_inside_a_tick);
        let playback = self.playback.as_ref();
        RunView {
            run,
            world,
            program,
            forced,
            playback,
            event_recorder,
            length,
            stops,
            is_inside_a_tick,
        }
    }

    /// The agent of a name, or those of a group, a team or a side.
    pub fn called<'a>(&'a self, who: &'a str) -> impl Iterator<Item = AgentView<'a>> {
        self.runtime.agents().filter(move |it| self.run_view().is_called(*it, who))
    }

    /// The value of an expression for an agent. It changes nothing.
    pub fn watch(&self, agent: AgentId, expr: &Expr) -> Result<Value, Fault> {
        self.run_view().watch(agent, None, expr)
    }

    /// Equal for two runs exactly when their agents and their worlds are in the same state.
    pub fn state_hash(&self) -> u64 {
        xxhash_rust::xxh3::xxh3_64(&self.state())
    }

    /// The [hash](Self::state_hash) as files and reports write it.
    pub fn state_hash_text(&self) -> String {
        format!("{:016x}", self.state_hash())
    }

    /// All that its agents and its world hold, as JSON.
    pub fn state(&self) -> Vec<u8> {
        let state = serde_json::to_vec(&(self.runtime.snapshot().hashed(), &self.world));
        state.expect("a world's state is plain data")
    }
}

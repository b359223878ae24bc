//! The run loop: agents decide, then the world moves.

mod run_view;

use std::cell::RefCell;
use std::sync::Arc;

pub use run_view::RunView;
use sandtable_runtime::code::Expr;
use sandtable_runtime::probe::{FrameRef, Signal};
use sandtable_runtime::watch::Observer;
use sandtable_runtime::{AgentId, AgentView, Fault, Host, Restart, Runtime, Value};

use crate::event_recorder::{EventRecorder, Listener};
use crate::forcing::{Forced, Forcing};
use crate::{
    Coverage, Input, LastTests, Line, LogEntries, ManualInput, ProbeDetail, StandInHost, Stop,
    Topic, World,
};

/// Hears everything that happens within a tick, with the agent and the frame that it happens in.
pub type Probe<'a> = &'a mut dyn FnMut(AgentId, FrameRef, Signal, RunView);

/// One run: a runtime with its agents, and the world that they are in.
#[derive(Clone)]
pub struct Rehearsal {
    pub runtime: Runtime,
    pub world: Box<dyn World>,
    /// How many ticks it lasts.
    pub length: u64,
    /// The agents that a fault has stopped, or kept from starting.
    pub stops: Vec<Stop>,
    pub forced: Vec<Forced>,
    /// The inputs of the test that it is a run of, in order, each with the number of ticks before it.
    pub(crate) test_inputs: Arc<[(u64, Input)]>,
    pub(crate) event_recorder: EventRecorder,
    /// Whether this is a copy that was frozen in the middle of a tick, and is only for looking at.
    pub(crate) is_inside_a_tick: bool,
}

impl Rehearsal {
    pub fn new(runtime: Runtime, world: impl World, length: u64) -> Self {
        Self {
            runtime,
            world: Box::new(world),
            length,
            stops: Vec::new(),
            forced: Vec::new(),
            test_inputs: Arc::default(),
            event_recorder: EventRecorder::default(),
            is_inside_a_tick: false,
        }
    }

    pub fn seconds(&self) -> f64 {
        self.seconds_at(self.runtime.ticks())
    }

    pub fn seconds_at(&self, tick: u64) -> f64 {
        tick as f64 / f64::from(self.runtime.program().ticks_per_second())
    }

    pub fn is_over(&self) -> bool {
        self.runtime.ticks() >= self.length || self.world.has_ended()
    }

    /// Runs one tick, and tells its story.
    pub fn tick(&mut self) -> Vec<Line> {
        let mut lines = self.decide(None);
        lines.extend(self.step_world());
        lines
    }

    /// The first half of a tick, in which each agent has its turn.
    pub fn decide(&mut self, probe: Option<(Probe, ProbeDetail)>) -> Vec<Line> {
        self.world.begin_tick(&mut self.runtime);
        let (seconds, program) = (self.seconds(), self.runtime.program().clone());
        let (world, forced) = (&RefCell::new(&mut *self.world), &self.forced);
        let runtime = &mut self.runtime;
        let host: &mut dyn Host = &mut Forcing { world, forced };
        let (told, faults) = match probe {
            None => self.event_recorder.tick(runtime, host, seconds, None),
            Some((probe, detail)) => {
                let (length, stops) = (self.length, &self.stops);
                let listener: Listener = &mut |event_recorder, agent, signal, run, frame| {
                    let (world, program) = (&**world.borrow(), &program);
                    let run_view = RunView {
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
                self.event_recorder.tick(runtime, host, seconds, Some((listener, detail)))
            }
        };
        let mut lines: Vec<Line> = told
            .into_iter()
            .map(|(agent, text, topic)| self.line(Some(agent), text, topic))
            .collect();
        for (agent, fault, has_stopped) in faults {
            lines.push(match has_stopped {
                true => self.stop(agent, fault),
                false => self.line(Some(agent), format!("meets an error: {fault}"), Topic::Error),
            });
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
        let log_entries = self.world.step(&mut self.runtime);
        let mut lines = self.lines(log_entries, Topic::Deed);
        for (agent, fault) in self.world.take_faults() {
            self.runtime.halt(agent, &mut (&mut *self.world as &mut dyn Host));
            lines.push(self.stop(agent, fault));
        }
        let divergence = self.divergence().map(|it| format!("the run leaves the trace: {it}"));
        lines.extend(divergence.map(|text| self.line(None, text, Topic::Error)));
        self.apply_test_inputs();
        lines
    }

    /// Applies those of its test's inputs that are due after the last tick.
    pub(crate) fn apply_test_inputs(&mut self) {
        let (all, tick) = (self.test_inputs.clone(), self.runtime.ticks());
        let due = all[all.partition_point(|it| it.0 < tick)..].iter().take_while(|it| it.0 == tick);
        due.for_each(|(_, input)| _ = self.apply_input(input));
    }

    pub fn has_test_inputs_to_come(&self) -> bool {
        self.test_inputs.last().is_some_and(|(tick, _)| *tick > self.runtime.ticks())
    }

    /// Notes that an error has stopped an agent, and gives the story's line for that.
    fn stop(&mut self, agent: AgentId, fault: Fault) -> Line {
        let line = self.line(Some(agent), format!("is stopped by an error: {fault}"), Topic::Error);
        self.stops.push(Stop::new(&self.runtime, agent, fault));
        line
    }

    /// Where it has left the trace that it plays back, if it has.
    pub fn divergence(&self) -> Option<String> {
        self.world.divergence(&self.runtime)
    }

    /// Applies an input between two ticks, and says whether it is one that this run's world takes.
    pub fn apply_input(&mut self, input: &Input) -> bool {
        match (ManualInput::within(input), self.world.scenario_mut()) {
            (Some(manual), Some(scenario)) => {
                scenario.stand_in_host.apply(&manual);
                scenario.log_stand_ins();
                true
            }
            _ => self.world.apply_input(input),
        }
    }

    pub fn stand_in_host(&self) -> Option<&StandInHost> {
        Some(&self.world.scenario()?.stand_in_host)
    }

    /// What the event that ended the run says.
    pub fn outcome(&self) -> Option<&str> {
        self.world.scenario()?.outcome.as_deref()
    }

    /// Whether someone who watched the worlds of two runs would see no difference.
    pub fn looks_like(&self, other: &Self) -> bool {
        let stand_ins = self.stand_in_host().zip(other.stand_in_host());
        self.world.looks_like(&*other.world) && stand_ins.is_none_or(|(a, b)| a.looks_like(b))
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
        // A recorded game knew nothing of what the edit cancels, so a copy is told.
        let mut copy = self.world.is_recorded().then(|| self.world.clone());
        let mut host: &mut dyn Host = &mut **copy.as_mut().unwrap_or(&mut self.world);
        let (runtime, restarts) = Runtime::restore(program, &snapshot, &mut host)?;
        self.event_recorder
            .last_tests
            .carry_over(self.runtime.program().code(), runtime.program().code());
        self.runtime = runtime;
        self.world.adopt(other.runtime.program(), &*other.world);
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

    pub fn last_tests(&self) -> &LastTests {
        &self.event_recorder.last_tests
    }

    pub fn run_view(&self) -> RunView<'_> {
        let Self { runtime, world, stops, forced, event_recorder, .. } = self;
        let (run, program) = (runtime.look(), runtime.program());
        let (length, is_inside_a_tick) = (self.length, self.is_inside_a_tick);
        RunView {
            run,
            world: &**world,
            program,
            forced,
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
        let mut state = b"[".to_vec();
        serde_json::to_writer(&mut state, &self.runtime.snapshot().hashed())
            .expect("a snapshot is plain data");
        state.push(b',');
        self.world.write_state(&mut state);
        state.push(b']');
        state
    }
}

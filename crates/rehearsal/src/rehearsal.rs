//! The run loop: agents decide, then the world moves.

use sandtable_runtime::code::Expr;
use sandtable_runtime::watch::{Observer, Tally};
use sandtable_runtime::{
    AgentId, AgentView, Fault, Host, HostCall, Program, Runtime, Spawn, Value,
};
use serde::Serialize;

use crate::witness::Witness;

/// A host that also moves on by itself. All its state is plain data, so a clone is a snapshot.
pub trait World: Host + Clone + Serialize {
    /// Something that the author does to a run.
    type Input: Clone;

    /// Moves on by one tick, after every agent has had its turn.
    fn step(&mut self, runtime: &mut Runtime) -> News;
    fn take(&mut self, input: &Self::Input);
    /// Whether the run is over before its time is up.
    fn has_ended(&self) -> bool;
    /// Answers a predicate, and changes nothing.
    fn ask(&self, call: HostCall) -> Result<Value, Fault>;
    /// Whether an agent belongs to a group, a team or a side of this name.
    fn belongs_to(&self, agent: AgentId, who: &str) -> bool;
    /// How many of the scenario's agents go by a name, with those who have yet to arrive.
    fn head_count(&self, who: &str) -> usize;
}

/// What each agent was seen to do, and what the scenario did.
pub type News = Vec<(Option<AgentId>, String)>;

#[derive(Clone)]
pub struct Rehearsal<W: World> {
    pub runtime: Runtime,
    pub world: W,
    /// How many ticks it lasts.
    pub length: u64,
    /// The agents that a fault has stopped, or kept from starting.
    pub stops: Vec<Stop>,
    /// Each with the number of ticks before it. With the seed, they decide the run.
    inputs: Vec<(u64, W::Input)>,
    /// How many of those the world has taken. In a replay, the rest are yet to come.
    inputs_taken: usize,
    witness: Witness,
}

/// One sentence of a run's story.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub seconds: f64,
    /// Empty if it is no agent's doing.
    pub agent: String,
    pub text: String,
}

/// Without its time.
impl std::fmt::Display for Line {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "{}{}{}", self.agent, if self.agent.is_empty() { "" } else { " " }, self.text)
    }
}

#[derive(Clone, Debug)]
pub struct Stop {
    pub agent: String,
    pub tick: u64,
    pub fault: Fault,
}

impl<W: World> Rehearsal<W> {
    pub fn new(program: Program, world: W, seed: u64, length: u64) -> Self {
        let runtime = Runtime::new(program, seed);
        Self {
            runtime,
            world,
            length,
            stops: Vec::new(),
            inputs: Vec::new(),
            inputs_taken: 0,
            witness: Witness::default(),
        }
    }

    /// Adds an agent. One that cannot start is noted among the stops, and the others run without it.
    pub fn spawn(&mut self, name: &str, spawn: Spawn) -> Option<AgentId> {
        let tick = self.runtime.ticks();
        let stop = |fault| self.stops.push(Stop { agent: name.to_owned(), tick, fault });
        self.runtime.spawn(&spawn.name(name)).map_err(stop).ok()
    }

    pub fn seconds(&self) -> f64 {
        self.runtime.ticks() as f64 / f64::from(self.runtime.program().ticks_per_second())
    }

    pub fn is_over(&self) -> bool {
        self.runtime.ticks() >= self.length || self.world.has_ended()
    }

    /// Takes effect at once, and is recorded. What a replay still had to come is dropped.
    pub fn input(&mut self, input: W::Input) {
        self.inputs.truncate(self.inputs_taken);
        self.inputs.push((self.runtime.ticks(), input));
        self.take_due_inputs();
    }

    pub fn inputs(&self) -> &[(u64, W::Input)] {
        &self.inputs
    }

    /// Gives a run that has not begun the inputs of an earlier one.
    pub fn replay(&mut self, inputs: Vec<(u64, W::Input)>) {
        self.inputs = inputs;
        self.take_due_inputs();
    }

    pub fn is_replaying(&self) -> bool {
        self.inputs_taken < self.inputs.len()
    }

    fn take_due_inputs(&mut self) {
        let due =
            self.inputs[self.inputs_taken..].iter().take_while(|it| it.0 <= self.runtime.ticks());
        for (_, input) in due {
            self.world.take(input);
            self.inputs_taken += 1;
        }
    }

    /// Runs one tick, and tells its story.
    pub fn tick(&mut self) -> Vec<Line> {
        let seconds = self.seconds();
        let (mut told, faults) = self.witness.tick(&mut self.runtime, &mut self.world, seconds);
        told.extend(self.world.step(&mut self.runtime));
        self.take_due_inputs();
        for (agent, fault) in faults {
            told.push((Some(agent), format!("is stopped by an error: {fault}")));
            self.stops.push(Stop::new(&self.runtime, agent, fault));
        }
        let name =
            |agent: Option<AgentId>| agent.map_or_else(String::new, |it| name(&self.runtime, it));
        told.into_iter().map(|(agent, text)| Line { seconds, agent: name(agent), text }).collect()
    }

    /// The ids of the connectors that an agent last followed in a chart.
    pub fn last_path(&self, agent: AgentId, behavior: &str, variant: usize) -> &[String] {
        self.witness.last_path(agent, behavior, variant)
    }

    /// The agent of a name, or those of a group, a team or a side.
    pub fn called<'a>(&'a self, who: &'a str) -> impl Iterator<Item = AgentView<'a>> {
        self.runtime.agents().filter(move |it| self.is_called(*it, who))
    }

    /// The value of an expression for an agent. It changes nothing.
    pub fn watch(&self, agent: AgentId, expr: &Expr) -> Result<Value, Fault> {
        self.runtime.watch(agent, expr, self)
    }

    /// Equal for two runs exactly when their agents and their worlds are in the same state.
    pub fn state_hash(&self) -> u64 {
        let state = serde_json::to_vec(&(self.runtime.snapshot(), &self.world));
        xxhash_rust::xxh3::xxh3_64(&state.expect("a world's state is plain data"))
    }
}

impl<W: World> Observer for Rehearsal<W> {
    fn ask(&self, call: HostCall) -> Result<Value, Fault> {
        self.world.ask(call)
    }

    fn is_called(&self, agent: AgentView, who: &str) -> bool {
        agent.name() == who || self.world.belongs_to(agent.id(), who)
    }

    fn tallies(&self, agent: AgentId, name: &str) -> [Tally; 2] {
        self.witness.deeds.tallies(agent, name)
    }
}

impl Stop {
    /// On the tick that has just run.
    pub fn new(runtime: &Runtime, agent: AgentId, fault: Fault) -> Self {
        Self { agent: name(runtime, agent), tick: runtime.ticks(), fault }
    }
}

fn name(runtime: &Runtime, agent: AgentId) -> String {
    runtime.agent(agent).map_or_else(|| format!("agent-{agent}"), |agent| agent.name().into_owned())
}

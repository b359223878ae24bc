//! What a program can be rehearsed in.

use sandtable_runtime::{ActionId, AgentId, Fault, Host, HostCall, Runtime, Value};
use serde::Serialize;
use serde::de::DeserializeOwned;

/// A host that also moves on by itself. All its state is plain data, so a clone is a snapshot.
pub trait World: Host + Clone + Serialize {
    /// Something that the author does to a run.
    type Input: Clone + Serialize + DeserializeOwned;

    /// Moves on by one tick, after every agent has had its turn.
    fn step(&mut self, runtime: &mut Runtime) -> LogEntries;
    /// Applies an input of the author's, between two ticks.
    fn apply_input(&mut self, input: &Self::Input);
    /// The errors that the world has found in its agents' values since this was last asked. Each stops its agent.
    fn take_faults(&mut self) -> Vec<(AgentId, Fault)>;
    /// Whether the run is over before its time is up.
    fn has_ended(&self) -> bool;
    /// Answers a predicate, and changes nothing.
    fn ask(&self, call: HostCall) -> Result<Value, Fault>;
    /// Whether an agent belongs to a group, a team or a side of this name.
    fn belongs_to(&self, agent: AgentId, who: &str) -> bool;
    /// How many of the scenario's agents go by a name, with those who have yet to arrive.
    fn head_count(&self, who: &str) -> usize;

    /// Takes the program and the rules of a world that was made from the edited project.
    fn adopt(&mut self, edited: &Self);
    /// Whether someone who watched the two would see no difference.
    fn looks_like(&self, other: &Self) -> bool;
    /// Tells what an agent is sensing now, and what is happening near it that it misses.
    fn percepts(&self, agent: AgentId, tell: &mut dyn FnMut(Percept));
    /// Metres east and north, and a floor, if the agent has a place.
    fn whereabouts(&self, agent: AgentId) -> Option<([f64; 2], u8)>;
    /// Why a predicate answers as it does, as a clause, if there is more to say than its answer.
    fn explain_answer(&self, agent: AgentId, predicate: &str, given: &[Value]) -> Option<String>;
    /// Why the world has halted an agent, as the words that follow its name.
    fn explain_halt(&self, agent: AgentId) -> Option<String>;
    /// Why a lasting action has failed, or what it is still waiting for, as a clause.
    fn explain_action(&self, action: ActionId) -> Option<String>;
}

/// Texts for the log: what each agent was seen to do, and without an agent, what the scenario did.
pub type LogEntries = Vec<(Option<AgentId>, String)>;

/// Something that an agent senses or misses. It reads as `verb` and then `object`, as in "sees" "trainee".
#[derive(Clone, Copy, Debug, Hash)]
pub struct Percept<'a> {
    pub verb: &'static str,
    pub object: &'a str,
    pub is_missed: bool,
}

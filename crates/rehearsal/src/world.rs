//! What a program can be rehearsed in.

use std::any::Any;

use dyn_clone::DynClone;
use sandtable_runtime::{ActionId, AgentId, Fault, Host, HostCall, Runtime, Value};

use crate::body_view::{BodyView, Percept};
use crate::input::Input;
use crate::scenario::ScenarioState;
use crate::stand_in_host::NoMappedWorld;
use crate::story::LogEntries;
use crate::{Explanation, MappedWorld};
use sandtable_runtime::Program;

/// A host that also moves on by itself. All its state is plain data, so a clone is a snapshot.
///
/// The methods with a body say what holds of a world that lacks the thing in question.
pub trait World: Host + DynClone + Any + Send + Sync {
    /// Moves on by one tick, after every agent has had its turn.
    fn step(&mut self, runtime: &mut Runtime) -> LogEntries;
    /// Answers a predicate, and changes nothing.
    fn ask(&self, call: HostCall) -> Result<Value, Fault>;
    /// Takes an edited program, and the rules of a world that was started from the edited project.
    fn adopt(&mut self, program: &Program, edited: &dyn World);
    /// Appends its state as JSON. Recordings and results store the hash of that text.
    fn write_state(&self, out: &mut Vec<u8>);

    /// Is called before the agents' turns.
    fn begin_tick(&mut self, _: &mut Runtime) {}

    /// The scenario that it plays, with the project's stand-ins.
    fn scenario(&self) -> Option<&ScenarioState> {
        None
    }
    fn scenario_mut(&mut self) -> Option<&mut ScenarioState> {
        None
    }
    /// What answers the stand-ins' calls of the sandbox's functions.
    fn mapped_world(&self) -> &dyn MappedWorld {
        &NoMappedWorld
    }
    /// Whether the run is over before its time is up.
    fn has_ended(&self) -> bool {
        self.scenario().is_some_and(|scenario| scenario.outcome.is_some())
    }
    /// Whether an agent belongs to a group, a team or a side of this name.
    fn belongs_to(&self, agent: AgentId, who: &str) -> bool {
        self.scenario().is_some_and(|scenario| scenario.belongs_to(agent, who))
    }
    /// Applies an input between two ticks, and says whether it is one of this world's.
    fn apply_input(&mut self, _: &Input) -> bool {
        false
    }
    /// The errors that it has found in its agents' values since this was last asked. Each stops its agent.
    fn take_faults(&mut self) -> Vec<(AgentId, Fault)> {
        Vec::new()
    }

    /// Whether its answers were recorded in order. It must then get every call that the game got, and no other.
    fn is_recorded(&self) -> bool {
        false
    }
    /// The first thing that the run has done otherwise than the recorded game.
    fn divergence(&self, _: &Runtime) -> Option<String> {
        None
    }

    /// What writes down all that can be seen of it, for a recording.
    fn view_encoder(&self) -> Option<Box<dyn ViewEncoder>> {
        None
    }
    /// Moves on by a tick as a recording says, and by no rule of its own. Says whether the text makes sense.
    fn apply_view(&mut self, _changes: &str) -> bool {
        false
    }
    /// The world that is to be drawn in its place, if it only plays a recording of that one.
    fn recorded_world(&self) -> Option<&(dyn World + 'static)> {
        None
    }

    /// Whether someone who watched the two would see no difference, apart from the stand-ins.
    fn looks_like(&self, _: &dyn World) -> bool {
        true
    }
    fn body_view(&self, _: AgentId) -> Option<BodyView<'_>> {
        None
    }
    /// The agent that the author has taken over.
    fn played_agent(&self) -> Option<AgentId> {
        None
    }
    /// The input that lets the author play an agent, if it can be played. Without an agent, the input that hands it back.
    fn input_to_play(&self, _: Option<AgentId>) -> Option<Input> {
        None
    }
    /// Some conditions that are true of an agent now, and that an author may want a test to expect.
    fn facts(&self, _: AgentId) -> Vec<String> {
        Vec::new()
    }
    /// Where a game has said that its agents are: east, north, and their facing in degrees.
    fn reported_places(&self) -> Vec<(AgentId, [f64; 3])> {
        Vec::new()
    }
    /// Tells what an agent is sensing now, and what is happening near it that it misses.
    fn percepts(&self, _: AgentId, _tell: &mut dyn FnMut(Percept)) {}
    /// Why a predicate answers as it does, as a clause, if there is more to say than its answer.
    fn explain_answer(
        &self,
        agent: AgentId,
        predicate: &str,
        _given: &[Value],
    ) -> Option<Explanation> {
        self.scenario()?.stand_in_host.explain_answer(agent, predicate).map(Explanation::from)
    }
    /// Why the world has halted an agent, as the words that follow its name.
    fn explain_halt(&self, _: AgentId) -> Option<String> {
        None
    }
    /// Why a lasting action has failed, or what it is still waiting for, as a clause.
    fn explain_action(&self, action: ActionId) -> Option<String> {
        self.scenario()?.stand_in_host.explain_action(action)
    }
}

dyn_clone::clone_trait_object!(World);

/// Follows one world through a run.
pub trait ViewEncoder {
    /// Appends, as one line's JSON, what looks different since the last call. The first call writes everything.
    fn write_changes(&mut self, world: &dyn World, out: &mut Vec<u8>);
}

impl dyn World {
    /// The world that is to be drawn: itself, or the one that it plays a recording of.
    pub fn shown(&self) -> &Self {
        self.recorded_world().unwrap_or(self)
    }

    /// This world as its own type, for the panels that draw only that one.
    pub fn downcast<W: World>(&self) -> Option<&W> {
        (self as &dyn Any).downcast_ref()
    }
}

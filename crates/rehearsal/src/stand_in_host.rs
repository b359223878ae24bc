//! Plays the author's own game from its stand-ins, within whatever host has it.

mod evaluation;
mod manual_input;
mod mapped_world;
mod tasks;
mod values;

use std::collections::BTreeMap;
use std::sync::Arc;

use sandtable_compiler::stand_ins::{StandIn, StandIns};
use sandtable_runtime::code::key_of;
use sandtable_runtime::detached::Variables;
use sandtable_runtime::{ActionId, AgentId, Fault, HostCall, Runtime, Value};
use serde::Serialize;

use crate::LogEntries;
use evaluation::{Access, Evaluation};
pub use manual_input::ManualInput;
pub(crate) use mapped_world::NoMappedWorld;
pub use mapped_world::{MappedCall, MappedWorld};
pub use tasks::Task;
use values::{Values, for_the_program};

/// The host that plays a project's stand-ins. All its state is plain data, so a clone is a snapshot.
#[derive(Clone, Debug, Serialize)]
pub struct StandInHost {
    #[serde(skip)]
    stand_ins: Arc<StandIns>,
    #[serde(skip)]
    seed: u64,
    tick: u64,
    world: StoredValues,
    actors: BTreeMap<AgentId, AgentState>,
    tasks: BTreeMap<ActionId, Task>,
    #[serde(skip)]
    log_entries: LogEntries,
}

/// What is kept for everyone, or for one agent.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
struct StoredValues {
    /// The values by name. One that is absent has its first value.
    values: Values,
    /// The answers that were given by hand, by the predicate's name.
    answers: Values,
}

#[derive(Clone, Debug, Default, Serialize)]
struct AgentState {
    own: StoredValues,
    /// A count of its actions, which keeps the rolls of two in one tick apart.
    actions: u64,
    #[serde(skip)]
    name: String,
    /// Its globals as they stood when the last tick ended: no host can read them within one.
    #[serde(skip)]
    globals: Option<Variables>,
    /// Its last action that took no time, with the tick.
    #[serde(skip)]
    last_call: Option<(u64, String)>,
}

impl Default for StandInHost {
    fn default() -> Self {
        Self::new(StandIns::none(), 0)
    }
}

impl StandInHost {
    pub fn new(stand_ins: &Arc<StandIns>, seed: u64) -> Self {
        Self {
            stand_ins: stand_ins.clone(),
            seed,
            tick: 0,
            world: StoredValues::default(),
            actors: BTreeMap::new(),
            tasks: BTreeMap::new(),
            log_entries: Vec::new(),
        }
    }

    pub fn stand_ins(&self) -> &StandIns {
        &self.stand_ins
    }

    /// Whether it has nothing to play and nothing to keep.
    pub fn is_idle(&self) -> bool {
        self.tasks.is_empty()
            && self.stand_ins.values.is_empty()
            && self.stand_ins.functions.iter().all(Option::is_none)
    }

    /// Whether it, and not its host, is to be given the calls of one of the program's functions.
    pub fn plays(&self, function: usize) -> bool {
        self.stand_ins.functions.get(function).is_some_and(Option::is_some)
    }

    /// Answers a predicate, and changes nothing.
    pub fn ask(&self, call: HostCall, mapped_world: &dyn MappedWorld) -> Result<Value, Fault> {
        let stand_in = stand_in_for(&self.stand_ins, call.function)?;
        let answer = match self.answer_by_hand(&stand_in.name, Some(call.agent)) {
            Some(answer) => answer.clone(),
            None => self.usual_answer(stand_in, call.agent, call.arguments, mapped_world)?,
        };
        for_the_program(answer, stand_in, &self.stand_ins)
    }

    /// Whatever has been set by hand. It is as stand-ins see it, so a handle is a number.
    pub fn usual_answer(
        &self,
        stand_in: &StandIn,
        agent: AgentId,
        arguments: &[Value],
        mapped_world: &dyn MappedWorld,
    ) -> Result<Value, Fault> {
        match &without_error(stand_in)?.answer {
            None => Ok(stand_in.returns.map_or(Value::Null, |it| it.zero())),
            Some(answer) => {
                let key = key_of(&stand_in.name).into();
                let mut evaluation = Evaluation::new(self, Some(agent), key);
                evaluation.give(stand_in, arguments);
                let value = evaluation.value(&answer.expr, &mut Access::Looking(mapped_world));
                value.map_err(|fault| fault_in(stand_in, &fault))
            }
        }
    }

    /// Answers a predicate, or carries out an action that takes no time.
    pub fn call(
        &mut self,
        call: HostCall,
        mapped_world: &mut dyn MappedWorld,
    ) -> Result<Value, Fault> {
        let stand_ins = self.stand_ins.clone();
        let stand_in = stand_in_for(&stand_ins, call.function)?;
        if stand_in.returns.is_some() {
            return self.ask(call, mapped_world);
        }
        let mut evaluation = self.begin(without_error(stand_in)?, call.agent, call.arguments);
        let ran = evaluation.run(&stand_in.at_the_start, None, mapped_world);
        ran.map_err(|fault| fault_in(stand_in, &fault))?;
        let text = evaluation.call_text(stand_in);
        let changes = self.keep(evaluation);
        self.log_entries.push((Some(call.agent), format!("does {text}{changes}")));
        self.actors.entry(call.agent).or_default().last_call = Some((self.tick + 1, text));
        Ok(Value::Null)
    }

    /// The start or the end of an action.
    fn begin(&mut self, stand_in: &StandIn, agent: AgentId, arguments: &[Value]) -> Evaluation {
        let actor = self.actors.entry(agent).or_default();
        actor.actions += 1;
        let key = actor.actions << 32;
        let mut evaluation = Evaluation::new(self, Some(agent), key);
        evaluation.give(stand_in, arguments);
        evaluation
    }

    /// Moves on by one tick, after the mapped world has.
    pub fn step(&mut self, runtime: &Runtime, mapped_world: &mut dyn MappedWorld) {
        self.tick += 1;
        if !self.is_idle() {
            self.look_at(runtime);
            self.advance_tasks(mapped_world);
        }
    }

    /// Takes note of who is there, and of their globals.
    pub fn look_at(&mut self, runtime: &Runtime) {
        if self.is_idle() {
            return;
        }
        self.actors.retain(|agent, _| runtime.agent(*agent).is_some());
        let stand_ins = self.stand_ins.clone();
        for agent in runtime.agents() {
            let actor = self.actors.entry(agent.id()).or_default();
            let is_new = actor.globals.is_none();
            (*agent.name()).clone_into(&mut actor.name);
            let globals =
                actor.globals.get_or_insert_with(|| Variables::new(&stand_ins.code().globals));
            for ((_, value), slot) in agent.globals().zip(&stand_ins.globals) {
                slot.iter()
                    .for_each(|slot| globals.write(*slot, evaluation::for_stand_ins(&value)));
            }
            if is_new {
                self.work_out_first_values(Some(agent.id()));
            }
        }
    }

    /// What has happened since this was last called.
    pub fn take_log_entries(&mut self) -> LogEntries {
        std::mem::take(&mut self.log_entries)
    }

    /// An agent's last action that took no time, as its tick and its text.
    pub fn last_call(&self, agent: AgentId) -> Option<&(u64, String)> {
        self.actors.get(&agent)?.last_call.as_ref()
    }

    /// Where a predicate's answer comes from, as a clause.
    pub fn explain_answer(&self, agent: AgentId, predicate: &str) -> Option<String> {
        let stand_in = self.stand_ins.named(predicate)?;
        Some(match &stand_in.answer {
            _ if self.answer_by_hand(predicate, Some(agent)).is_some() => {
                "you have set it by hand".to_owned()
            }
            Some(answer) => format!("its stand-in is {}", answer.text),
            None if stand_in.by_hand => "you have not set it by hand".to_owned(),
            None => "no stand-in gives it an answer".to_owned(),
        })
    }

    /// Whether the two show the same values, and the same actions under way.
    pub fn looks_like(&self, other: &Self) -> bool {
        let has_the_same = |agent: Option<AgentId>| {
            self.stand_ins
                .values
                .iter()
                .all(|it| self.value(&it.name, agent) == other.value(&it.name, agent))
        };
        let look = |it: &'_ Task| (it.agent, it.text.clone());
        has_the_same(None)
            && self.actors.keys().all(|it| has_the_same(Some(*it)))
            && self.tasks.values().map(look).eq(other.tasks.values().map(look))
    }
}

fn stand_in_for(stand_ins: &StandIns, function: usize) -> Result<&StandIn, Fault> {
    let found = stand_ins.functions.get(function).and_then(Option::as_ref);
    found.ok_or_else(|| Fault::new("this function has no stand-in"))
}

fn without_error(stand_in: &StandIn) -> Result<&StandIn, Fault> {
    stand_in
        .error
        .as_ref()
        .map_or(Ok(stand_in), |cause| Err(fault_in(stand_in, &Fault::new(cause))))
}

fn fault_in(stand_in: &StandIn, fault: &Fault) -> Fault {
    Fault::new(format!("the stand-in for `{}` has an error: {}", stand_in.name, fault.message()))
}

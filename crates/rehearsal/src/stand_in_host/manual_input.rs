//! What the author, or a scenario's event, does to the stand-ins.

use sandtable_runtime::code::{Expr, Type, key_of};
use sandtable_runtime::{ActionId, AgentId, Progress, Value};
use serde::{Deserialize, Serialize};

use super::evaluation::{Access, Evaluation};
use super::{NoMappedWorld, StandInHost};
use crate::Input;

/// An input to the stand-ins. It goes by names and texts, so that it keeps its meaning through an edit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ManualInput {
    /// A predicate's answer for one agent, or for all. An empty one lets the stand-in answer again.
    Answer {
        predicate: String,
        agent: Option<AgentId>,
        answer: String,
    },
    Set {
        name: String,
        agent: Option<AgentId>,
        value: String,
    },
    End {
        action: ActionId,
        has_failed: bool,
    },
}

/// How a recording tells a manual input from a world's own inputs.
#[derive(Serialize, Deserialize)]
enum Tagged {
    Hand(ManualInput),
}

impl ManualInput {
    pub(crate) fn within(input: &Input) -> Option<Self> {
        input.read().map(|Tagged::Hand(manual)| manual)
    }
}

impl From<ManualInput> for Input {
    fn from(manual: ManualInput) -> Self {
        Self::new(&Tagged::Hand(manual))
    }
}

impl StandInHost {
    /// Applies an input. One that makes no sense changes nothing, and the story says so.
    pub fn apply(&mut self, input: &ManualInput) {
        let (agent, name, outcome) = match input {
            ManualInput::End { action, has_failed } => {
                let verdict = if *has_failed { Progress::Failed } else { Progress::Done };
                self.tasks.entry(*action).and_modify(|it| it.verdict = Some(verdict));
                return;
            }
            ManualInput::Set { name, agent, value } => {
                (agent, name, self.set_to(name, *agent, value))
            }
            ManualInput::Answer { predicate, agent, answer } => {
                (agent, predicate, self.fix(predicate, *agent, answer))
            }
        };
        let entry = match (outcome, agent) {
            (Ok(value), Some(_)) => format!("has {name} set by hand to {value}"),
            (Ok(value), None) => format!("{name} is set by hand to {value}"),
            (Err(cause), Some(_)) => format!("cannot have {name} set: {cause}"),
            (Err(cause), None) => format!("{name} cannot be set: {cause}"),
        };
        self.log_entries.push((*agent, entry));
    }

    /// Sets a value to an expression's. Gives it as text, or the cause of a refusal.
    pub fn set_to(
        &mut self,
        name: &str,
        agent: Option<AgentId>,
        text: &str,
    ) -> Result<String, String> {
        let kept = self.stand_ins.value(name).ok_or("the stand-ins have no such value")?;
        let value = self.work_out(name, agent, text, kept.slot.ty)?;
        let shown = self.stand_ins.symbols.literal(&value);
        self.set(name, agent, value);
        Ok(shown)
    }

    /// Whether a condition about the whole world holds. `key` keeps its rolls apart from another's.
    pub fn holds(&self, condition: &Expr, key: u64) -> bool {
        let value =
            Evaluation::new(self, None, key).value(condition, &mut Access::Looking(&NoMappedWorld));
        value == Ok(true.into())
    }

    /// A predicate's answer as the author has set it: the agent's own, or else everyone's.
    pub fn answer_by_hand(&self, predicate: &str, agent: Option<AgentId>) -> Option<&Value> {
        let own = agent.and_then(|it| self.actors.get(&it)?.own.answers.0.get(predicate));
        own.or_else(|| self.world.answers.0.get(predicate))
    }

    /// What is wrong with a text as a predicate's answer or as a value, if anything.
    pub fn objection(
        &self,
        name: &str,
        agent: Option<AgentId>,
        text: &str,
        ty: Type,
    ) -> Option<String> {
        self.work_out(name, agent, text, ty).err()
    }

    fn fix(
        &mut self,
        predicate: &str,
        agent: Option<AgentId>,
        text: &str,
    ) -> Result<String, String> {
        let ty = self.stand_ins.answer_type(predicate).ok_or("it has no stand-in")?;
        let value =
            (!text.is_empty()).then(|| self.work_out(predicate, agent, text, ty)).transpose()?;
        if agent.is_none() {
            self.actors.values_mut().for_each(|it| drop(it.own.answers.0.remove(predicate)));
        }
        let shown = value.as_ref().map(|it| self.stand_ins.symbols.literal(it));
        let answers = &mut self.stored_values(agent).answers.0;
        match value {
            Some(value) => answers.insert(predicate.to_owned(), value),
            None => answers.remove(predicate),
        };
        Ok(shown.unwrap_or_else(|| "answer as usual".to_owned()))
    }

    fn work_out(
        &self,
        name: &str,
        agent: Option<AgentId>,
        text: &str,
        ty: Type,
    ) -> Result<Value, String> {
        let expr = self.stand_ins.outside_a_call(text, ty, agent.is_some());
        let expr = expr.map_err(|mistakes| mistakes[0].cause.clone())?;
        let mut evaluation = Evaluation::new(self, agent, key_of(name).into());
        evaluation
            .value(&expr, &mut Access::Looking(&NoMappedWorld))
            .map_err(|it| it.message().to_owned())
    }
}

//! What an agent that decides from cases has in mind, and why one case won over the others.

mod inbox;
mod judging;

use sandtable_compiler::cases::{Fit, Library, SETS, mind};
use sandtable_runtime::{AgentId, AgentView, Value};

use crate::RunState;
pub(crate) use inbox::Tracker;
pub use inbox::{Entry, Inbox, InboxReason, Occasion};
pub use judging::{Judgement, Outcome};

/// The state of an agent that decides from cases, as of its last look round.
#[derive(Clone, Debug)]
pub struct CaseState {
    /// Its descriptor of the category `Cases`.
    pub set: String,
    pub goal: String,
    pub observations: Vec<Observation>,
    pub evidence: Vec<Observation>,
    /// The case that matches best, which need not be the one that runs.
    pub matched: Option<String>,
    /// The running case with its step, counted from 1. That is 0 before the first.
    pub running: Option<(String, usize)>,
    pub shelved: Vec<String>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Observation {
    /// The cue with its values. One that could not be told is missing.
    pub cue: Fit,
    pub subject: Value,
}

/// Each kind of observation once, as in `Bot(Civilian) × 3`, with all of that kind.
pub fn tally(all: &[Observation]) -> Vec<(String, Vec<&Observation>)> {
    let mut kinds: Vec<Vec<&Observation>> = Vec::new();
    for seen in all {
        match kinds.iter_mut().find(|it| it[0].cue == seen.cue) {
            Some(kind) => kind.push(seen),
            None => kinds.push(vec![seen]),
        }
    }
    let titled = |kind: Vec<_>| {
        let first: &&Observation = &kind[0];
        (
            format!(
                "{}{}",
                first.cue,
                if kind.len() > 1 { format!(" × {}", kind.len()) } else { String::new() }
            ),
            kind,
        )
    };
    kinds.into_iter().map(titled).collect()
}

fn text(value: &Value) -> Option<String> {
    value.as_text().filter(|it| !it.is_empty()).map(str::to_owned)
}

fn items(agent: AgentView, global: &str) -> Vec<Value> {
    match agent.global(global) {
        Some(Value::List(items)) => items.to_vec(),
        _ => Vec::new(),
    }
}

fn observations(agent: AgentView, global: &str) -> Vec<Observation> {
    let read = |item: &Value| {
        let Value::List(parts) = item else { return None };
        let [cue, subject, values @ ..] = &parts[..] else { return None };
        let cue = Fit { cue: text(cue)?, values: values.iter().map(text).collect() };
        Some(Observation { cue, subject: subject.clone() })
    };
    items(agent, global).iter().filter_map(read).collect()
}

impl RunState {
    /// The cases of the program that is running.
    pub fn library(&self) -> &Library {
        &self.version.compiled.cases
    }

    /// An agent's state, if it is running `Snap` and has a goal.
    pub fn mind(&self, agent: AgentId) -> Option<CaseState> {
        let view = self.rehearsal.runtime.agent(agent)?;
        let name = |global| view.global(global).as_ref().and_then(text);
        let goal = name(mind::GOAL).filter(|_| view.stacks().flatten().next().is_some())?;
        let step = view.global(mind::STEP)?.as_float()? as usize;
        Some(CaseState {
            set: self.rehearsal.runtime.program().print(&view.global(SETS)?),
            goal,
            observations: observations(view, mind::OBSERVATIONS),
            evidence: observations(view, mind::EVIDENCE),
            matched: name(mind::MATCH),
            running: name(mind::RUNNING).map(|case| (case, step)),
            shelved: items(view, mind::SHELVED).iter().filter_map(text).collect(),
        })
    }
}

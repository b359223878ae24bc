//! What the cases could not deal with in a run, gathered for the author to revise them.

use std::collections::BTreeSet;
use std::fmt;

use sandtable_compiler::cases::{Fit, mind};
use sandtable_runtime::probe::FrameRef;
use sandtable_runtime::{AgentId, AgentView, Value};

use super::{items, text};
use crate::RunState;

const MOST_ENTRIES: usize = 200;
/// How many occasions one entry keeps. Later ones are dropped.
const MOST_OCCASIONS: usize = 100;

#[derive(Clone, Default)]
pub struct Inbox {
    /// The troubles, in the order in which they first came up.
    pub entries: Vec<Entry>,
}

#[derive(Clone)]
pub struct Entry {
    pub trouble: InboxReason,
    /// The times that it came up: at least one, the earliest first.
    pub occasions: Vec<Occasion>,
}

#[derive(Clone, Debug, PartialEq)]
pub enum InboxReason {
    /// A case has failed at a step, counted from 1. Without a post-condition, the step's action has failed.
    Failed {
        case: String,
        step: usize,
        expected: Option<String>,
    },
    Unmatched(Fit),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Occasion {
    pub tick: u64,
    pub agent: AgentId,
    /// From the end of this tick, the agent meets the same situation again.
    pub retry_from: u64,
}

impl fmt::Display for InboxReason {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Unmatched(cue) => write!(f, "no case for `{cue}`"),
            Self::Failed { case, step, expected } => {
                write!(f, "{case} failed at step {step}: ")?;
                match expected.as_deref().map(|it| (it, it.strip_prefix('!'))) {
                    None => write!(f, "its action failed"),
                    Some((_, Some(unwanted))) => write!(f, "`{unwanted}` was observed"),
                    Some((wanted, None)) => write!(f, "`{wanted}` was not observed"),
                }
            }
        }
    }
}

impl Entry {
    /// How often it came up, as in `3 times`.
    pub fn times(&self) -> String {
        let times = sandtable_model::counted(self.occasions.len(), "time");
        if self.is_full() { times + " or more" } else { times }
    }

    fn is_full(&self) -> bool {
        self.occasions.len() == MOST_OCCASIONS
    }
}

impl Inbox {
    pub(crate) fn add(&mut self, trouble: InboxReason, occasion: Occasion) {
        let has_room = self.entries.len() < MOST_ENTRIES;
        match self.entries.iter_mut().find(|it| it.trouble == trouble) {
            Some(entry) if entry.is_full() => {}
            Some(entry) => entry.occasions.push(occasion),
            None => {
                self.entries.extend(has_room.then(|| Entry { trouble, occasions: vec![occasion] }))
            }
        }
    }

    /// An agent's latest failure up to a tick, with its own tick.
    pub fn last_failure(&self, agent: AgentId, tick: u64) -> Option<(u64, &InboxReason)> {
        let failures =
            self.entries.iter().filter(|it| matches!(it.trouble, InboxReason::Failed { .. }));
        let occasions =
            failures.flat_map(|entry| entry.occasions.iter().map(|it| (it, &entry.trouble)));
        let own = occasions.filter(|it| it.0.agent == agent && it.0.tick <= tick);
        own.map(|it| (it.0.tick, it.1)).max_by_key(|it| it.0)
    }

    pub(crate) fn forget_after(&mut self, tick: u64) {
        self.entries.iter_mut().for_each(|it| it.occasions.retain(|it| it.tick <= tick));
        self.entries.retain(|it| !it.occasions.is_empty());
    }
}

/// Follows one agent from tick to tick.
#[derive(Clone, Default)]
pub(crate) struct Tracker {
    /// Its evidence, running case and count of failures, as they were.
    last: [Option<Value>; 3],
    unmatched: BTreeSet<Fit>,
    /// When the latest case was called.
    called: u64,
}

impl Tracker {
    /// Gives the case that it has just begun, and its new troubles.
    pub fn follow(
        &mut self,
        state: &RunState,
        agent: AgentView,
    ) -> (Option<String>, Vec<(InboxReason, Occasion)>) {
        if state.library().goals.is_empty() {
            return Default::default();
        }
        let now = [mind::EVIDENCE, mind::RUNNING, mind::FAILURES].map(|it| agent.global(it));
        let running = now[1].as_ref().and_then(text);
        for (lane, stack) in agent.stacks().enumerate().filter(|_| running.is_some()) {
            if let Some(depth) =
                stack.into_iter().position(|it| Some(it.site().behavior) == running.as_deref())
            {
                self.called = state.called_at(agent.id(), FrameRef { lane, depth });
            }
        }
        if now == self.last {
            return Default::default();
        }
        let last = std::mem::replace(&mut self.last, now);
        let occasion = |retry_from| Occasion { tick: state.tick(), agent: agent.id(), retry_from };
        let mut troubles = Vec::new();
        if let (true, [case, step, expected]) =
            (last[2].is_some() && last[2] != self.last[2], &items(agent, mind::FAILURE)[..])
        {
            let (case, step) =
                (text(case).unwrap_or_default(), step.as_float().unwrap_or(0.0) as usize);
            // A case is chosen in the tick before its call.
            troubles.push((
                InboxReason::Failed { case, step, expected: text(expected) },
                occasion(self.called.saturating_sub(2)),
            ));
        }
        let mind = state.mind(agent.id());
        let unmatched =
            mind.iter().flat_map(|it| it.unmatched(state.library())).map(|it| it.cue.clone());
        let before = std::mem::replace(&mut self.unmatched, unmatched.collect());
        let new = self.unmatched.difference(&before).cloned();
        troubles.extend(
            new.map(|it| (InboxReason::Unmatched(it), occasion(state.tick().saturating_sub(1)))),
        );
        (running.filter(|_| last[1] != self.last[1]), troubles)
    }
}

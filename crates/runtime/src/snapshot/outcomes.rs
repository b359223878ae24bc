//! Frames' outcomes in a snapshot.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::AgentId;
use crate::stack::{Detail, Stack};
use crate::state::State;

/// A frame whose last call named an outcome, or that has reached a final node with one.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SavedOutcome {
    agent: AgentId,
    stack: usize,
    frame: usize,
    outcome: Option<Arc<str>>,
    ending: Option<Arc<str>>,
}

/// Saves the outcomes, sorted by agent.
pub(super) fn save(state: &State) -> Vec<SavedOutcome> {
    let mut saved = Vec::new();
    for agent in &state.agents {
        for (lane, stack) in agent.stacks().enumerate() {
            for frame in 0..stack.frames.len() {
                if let Some(Detail { outcome, ending, .. }) = stack.detail(frame)
                    && (outcome.is_some() || ending.is_some())
                {
                    let (outcome, ending) = (outcome.clone(), ending.clone());
                    saved.push(SavedOutcome {
                        agent: agent.id,
                        stack: lane,
                        frame,
                        outcome,
                        ending,
                    });
                }
            }
        }
    }
    saved
}

/// Only the first `survivors` frames have gone on where they were.
pub(super) fn restore(
    saved: &[SavedOutcome],
    stack: &mut Stack,
    (agent, lane): (AgentId, usize),
    survivors: usize,
) {
    let own = saved[saved.partition_point(|it| it.agent < agent)..]
        .iter()
        .take_while(|it| it.agent == agent);
    for saved in own.filter(|it| it.stack == lane && it.frame < survivors) {
        let detail = stack.detail_mut(saved.frame);
        (detail.outcome, detail.ending) = (saved.outcome.clone(), saved.ending.clone());
    }
}

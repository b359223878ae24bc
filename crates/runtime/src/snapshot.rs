//! A run as plain data. It names everything as the author does, so that it outlives an edit.

mod restore;
mod save;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::saved::SavedValue;
use crate::schedule::Schedule;
use crate::stack::{Origin, Phase};
use crate::stored::{check_version, json};
use crate::{ActionId, AgentId, Fault, Status};

const VERSION: u32 = 1;

/// Everything that [`Runtime::restore`](crate::Runtime::restore) needs to go on with a run.
///
/// Store it in any format that serde has. The host keeps its own state beside it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Snapshot {
    version: u32,
    seed: u64,
    tick: u64,
    last_agent: u32,
    last_action: u64,
    agents: Vec<SavedAgent>,
    groups: BTreeMap<Arc<str>, BTreeSet<AgentId>>,
    boards: BTreeMap<Arc<str>, Variables>,
}

/// A frame that could not go on where it was, because the program has changed.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Restart {
    /// Whose frame it was.
    pub agent: AgentId,
    /// The name of the behavior that it was running.
    pub behavior: String,
}

type Variables = BTreeMap<Arc<str>, SavedValue>;

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedAgent {
    id: AgentId,
    name: Option<Arc<str>>,
    priority: i32,
    visits: u32,
    draws: u32,
    status: Status,
    fault: Option<Fault>,
    schedule: Option<Schedule>,
    globals: Variables,
    /// Each as sender, type and data.
    messages: Vec<(AgentId, SavedValue, SavedValue)>,
    stacks: Vec<Vec<SavedFrame>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedFrame {
    behavior: String,
    /// The variant, by category and descriptor.
    when: Vec<(String, String)>,
    node: String,
    step: u16,
    visit: u32,
    phase: Phase,
    origin: Origin,
    done: bool,
    failed: bool,
    always_entered: bool,
    variables: Variables,
    action: Option<SavedAction>,
    /// The frame that it interrupted, and the node that the interrupt led to.
    interruption: Option<(usize, String)>,
    caught: Option<SavedCatch>,
    pending: Option<Fault>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedAction {
    id: ActionId,
    name: String,
    is_suspended: bool,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedCatch {
    node: String,
    step: u16,
    done: bool,
    fault: Fault,
}

impl Snapshot {
    /// The form that every runtime reads and writes.
    pub fn to_json(&self) -> String {
        json(self)
    }

    /// Reads what [`to_json`](Self::to_json) gave. One that is damaged or newer is refused.
    pub fn from_json(text: &str) -> Result<Self, Fault> {
        serde_json::from_str(check_version(text, "version", "snapshot", VERSION)?).map_err(
            |error| {
                Fault::new(format!("this snapshot is damaged: {error}; restore an earlier one"))
            },
        )
    }
}

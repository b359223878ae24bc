//! A run as plain data. It names everything as the author does, so that it outlives an edit.

mod check;
mod events;
mod outcomes;
mod reading;
mod renames;
mod restore;
mod save;
mod stacks;
mod timers;
mod variables;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use self::events::SavedEvents;
use self::outcomes::SavedOutcome;
use self::timers::{SavedCooldown, SavedTimers};
pub(crate) use self::{restore::restore, save::save};
use crate::code::{Code, Renamed, Variant};
use crate::saved::SavedValue;
use crate::schedule::Schedule;
use crate::stack::{Origin, Phase};
use crate::stored::{check_version, json};
use crate::{ActionId, AgentId, Fault, Status};

const VERSION: u32 = 2;
/// The saved name of the built-in `Wait`, which tells it from a host's.
const BUILT_IN_WAIT: &str = "Core.Wait";

/// Everything that [`Runtime::restore`](crate::Runtime::restore) needs to go on with a run.
///
/// Store it in any format that serde has. The host keeps its own state beside it.
#[derive(Clone, Debug, Serialize)]
pub struct Snapshot {
    version: u32,
    seed: u64,
    tick: u64,
    last_agent: u32,
    last_action: u64,
    agents: Vec<SavedAgent>,
    groups: BTreeMap<Arc<str>, BTreeSet<AgentId>>,
    boards: BTreeMap<Arc<str>, Variables>,
    /// Version 1 ends before this field, and is taken to have the rate of the library that restores it.
    ticks_per_second: Option<u16>,
    /// Its library's former names, which tell the renames before it from those after it.
    renamed: Vec<Renamed>,
    /// Each stack that has seen a message: its agent, its position, and the message if that has left the queue.
    seen: Vec<(AgentId, usize, Option<SavedMessage>)>,
    timers: Vec<SavedTimers>,
    cooldowns: Vec<SavedCooldown>,
    outcomes: Vec<SavedOutcome>,
    events: Vec<SavedEvents>,
    /// How much of the next tick `advance` has been given, in billionths.
    part_of_a_tick: u32,
}

/// The fields that every version of a snapshot has, and the later ones where they are not empty.
#[derive(Serialize)]
struct Hashed<'a> {
    version: u32,
    seed: u64,
    tick: u64,
    last_agent: u32,
    last_action: u64,
    agents: &'a [SavedAgent],
    groups: &'a BTreeMap<Arc<str>, BTreeSet<AgentId>>,
    boards: &'a BTreeMap<Arc<str>, Variables>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    timers: &'a [SavedTimers],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    cooldowns: &'a [SavedCooldown],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    outcomes: &'a [SavedOutcome],
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    events: &'a [SavedEvents],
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

/// A message's sender, type and data.
type SavedMessage = (AgentId, SavedValue, SavedValue);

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
    messages: Vec<SavedMessage>,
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

impl SavedAction {
    fn is_the_hosts(&self) -> bool {
        self.name != BUILT_IN_WAIT
    }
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

    #[doc(hidden)]
    pub fn tick(&self) -> u64 {
        self.tick
    }

    /// What the hash of a run's state covers. It is the same in every version, so that stored hashes stay true.
    #[doc(hidden)]
    pub fn hashed(&self) -> impl Serialize {
        let Self {
            seed, tick, last_agent, last_action, ref agents, ref groups, ref boards, ..
        } = *self;
        let Self { timers, cooldowns, outcomes, events, .. } = self;
        Hashed {
            version: 1,
            seed,
            tick,
            last_agent,
            last_action,
            agents,
            groups,
            boards,
            timers,
            cooldowns,
            outcomes,
            events,
        }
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

fn descriptors(code: &Code, variant: &Variant) -> Vec<(String, String)> {
    let named = |&(category, descriptor): &(u32, u32)| {
        let category = &code.enums[category as usize];
        (category.name.clone(), category.values[descriptor as usize].clone())
    };
    variant.when.iter().map(named).collect()
}

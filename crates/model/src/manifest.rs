//! `sandtable.ron`: the file that makes a folder a project.

use serde::{Deserialize, Serialize};

use crate::is_default;
use crate::training::Objective;

/// The version of the project format that this release writes, and the newest that it reads.
pub const FORMAT_VERSION: u32 = 2;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename = "Project", deny_unknown_fields)]
pub struct Manifest {
    pub format: u32,
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
    /// The built-in world whose catalog the behaviors may use, besides the project's own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub world: Option<WorldKind>,
    /// The scenario that the window opens with.
    #[serde(default, skip_serializing_if = "is_default")]
    pub first_scenario: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub settings: Settings,
    #[serde(default, skip_serializing_if = "is_default")]
    pub objectives: Vec<Objective>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum WorldKind {
    Sandbox,
}

/// Changes to the rules of a tick. One that is absent keeps the runtime's default.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    #[serde(skip_serializing_if = "is_default")]
    pub backtracking: Option<bool>,
    #[serde(skip_serializing_if = "is_default")]
    pub ticks_per_second: Option<u16>,
    #[serde(skip_serializing_if = "is_default")]
    pub passes_per_tick: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub stack_depth: Option<u16>,
    #[serde(skip_serializing_if = "is_default")]
    pub queue_length: Option<u32>,
    #[serde(skip_serializing_if = "is_default")]
    pub longest_update_period: Option<u16>,
    #[serde(skip_serializing_if = "is_default")]
    pub removed_agents_finish: Option<bool>,
}

impl Settings {
    pub const MOST_TICKS_PER_SECOND: u32 = 1_000;
    pub const MOST_PASSES_PER_TICK: u32 = 1_000_000;
    pub const MOST_STACK_DEPTH: u32 = 10_000;
    pub const MOST_QUEUE_LENGTH: u32 = 1_000_000;
}

impl Manifest {
    pub fn new(name: &str) -> Self {
        Self {
            format: FORMAT_VERSION,
            name: name.to_owned(),
            help: String::new(),
            world: None,
            first_scenario: String::new(),
            settings: Settings::default(),
            objectives: Vec::new(),
        }
    }

    /// The same project in the newest format, which it needs before it uses anything that is new there.
    pub fn upgraded(&self) -> Self {
        let mut upgraded = Self { format: FORMAT_VERSION, ..self.clone() };
        // In format 1, an import from SimBionic is known by this setting, and keeps SimBionic's rule.
        if self.format < 2 && self.settings.backtracking == Some(false) {
            upgraded.settings.removed_agents_finish.get_or_insert(false);
        }
        upgraded
    }
}

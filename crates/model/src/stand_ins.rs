//! What takes the place of the author's own game in a rehearsal. None of it is in the compiled program.

use serde::{Deserialize, Serialize};

use crate::{Variable, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct StandIns {
    /// What the game would keep for everyone, such as a shop's stock. Behaviors cannot name these.
    #[serde(skip_serializing_if = "is_default")]
    pub world_values: Vec<Variable>,
    /// What it would keep for each agent, such as where that agent is.
    #[serde(skip_serializing_if = "is_default")]
    pub agent_values: Vec<Variable>,
    #[serde(skip_serializing_if = "is_default")]
    pub actions: Vec<ActionStandIn>,
    #[serde(skip_serializing_if = "is_default")]
    pub predicates: Vec<PredicateStandIn>,
}

/// What an action does without the game. Each text sees the action's parameters, and may be empty.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ActionStandIn {
    pub name: String,
    /// Bindings of values, and actions of the sandbox. If the last one lasts, it is waited for.
    #[serde(rename = "do", default, skip_serializing_if = "is_default")]
    pub at_the_start: String,
    /// The least that a lasting action takes.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seconds: String,
    /// The author can end it from the window. With nothing else to wait for, it waits for that.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by_hand: bool,
    /// Tested when a lasting action's time is up.
    #[serde(default, skip_serializing_if = "is_default")]
    pub fails_if: String,
    /// What a lasting action does when it succeeds.
    #[serde(default, skip_serializing_if = "is_default")]
    pub then: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct PredicateStandIn {
    pub name: String,
    /// An expression that sees the predicate's parameters. If empty, it is the type's zero.
    #[serde(default, skip_serializing_if = "is_default")]
    pub answer: String,
    /// The window has a control for it, which counts over the answer once it is touched.
    #[serde(default, skip_serializing_if = "is_default")]
    pub by_hand: bool,
    /// The ends of that control, if it is a slider.
    #[serde(default, skip_serializing_if = "is_default")]
    pub range: Option<(f64, f64)>,
}

impl StandIns {
    pub fn action(&self, name: &str) -> Option<&ActionStandIn> {
        self.actions.iter().find(|it| it.name == name)
    }

    pub fn predicate(&self, name: &str) -> Option<&PredicateStandIn> {
        self.predicates.iter().find(|it| it.name == name)
    }
}

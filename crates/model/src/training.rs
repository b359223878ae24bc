//! What a project is meant to teach, and how a run of a scenario is scored against that.

use serde::{Deserialize, Serialize};

use crate::is_default;

/// A learning objective, or for a game a design goal.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Objective {
    pub name: String,
    /// What the expert has said of it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub notes: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub behaviors: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub scenarios: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub tests: Vec<TestLink>,
}

/// One of a scenario's tests, or with no name all of them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct TestLink {
    pub scenario: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub test: String,
}

impl TestLink {
    pub fn covers(&self, scenario: &str, test: &str) -> bool {
        self.scenario == scenario && (self.test.is_empty() || self.test == test)
    }
}

/// How one agent's part in a run is scored.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Scoring {
    /// The agent who is scored, and whom a lesson has the trainee play.
    pub who: String,
    /// What the trainee is told before a lesson.
    #[serde(default, skip_serializing_if = "is_default")]
    pub briefing: String,
    /// The score before any rule has counted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub start: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub rules: Vec<ScoringRule>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct ScoringRule {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub objective: String,
    pub counts: Counts,
    /// A condition or a number, from the scored agent's point of view.
    pub that: String,
    /// What each time, second or unit adds to the score.
    pub points: f64,
    /// The most that the rule adds or takes away in one run.
    #[serde(default, skip_serializing_if = "is_default")]
    pub at_most: Option<f64>,
    /// What the review tells a trainee for whom it has counted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub advice: String,
}

choices! {
    // Each time that a condition comes true or a number rises; each second that it holds; or its value at the end.
    Counts: EachTime, EachSecond, AtTheEnd;
}

/// What the tests show of an objective. The gravest comes first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Standing {
    Failing,
    /// It has no test, or a behavior that none of its tests gets to.
    Untested,
    NotRun,
    Passing,
}

impl Standing {
    /// The standing of an objective whose tests are not to be run, with the reason.
    pub fn of_unrun(objective: &Objective) -> (Self, String) {
        (if objective.tests.is_empty() { Self::Untested } else { Self::NotRun }, String::new())
    }

    pub fn word(self) -> &'static str {
        ["failing", "untested", "not run", "passing"][self as usize]
    }
}

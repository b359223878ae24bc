//! What a run tells of itself.

use sandtable_runtime::AgentId;
use std::fmt;

/// One sentence of a run's story.
#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub tick: u64,
    pub seconds: f64,
    /// The agent's name, which is empty if it is no agent's doing.
    pub agent: String,
    pub text: String,
    pub topic: Topic,
}

/// What a line is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Deed,
    Call,
    Error,
    Sensed,
    Missed,
    Descriptor,
    /// An event has been sent or taken.
    Event,
    /// An event has lapsed.
    Lapse,
    /// A case has been retrieved.
    Case,
    CaseFailed,
    /// What the author did to the run.
    Author,
}

/// Writes the line without its time.
impl fmt::Display for Line {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}{}", self.agent, if self.agent.is_empty() { "" } else { " " }, self.text)
    }
}

/// Texts for the log: what each agent was seen to do, and without an agent, what the scenario did.
pub type LogEntries = Vec<(Option<AgentId>, String)>;

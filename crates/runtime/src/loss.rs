//! What a restore could not keep.

use crate::AgentId;
use std::fmt;

/// Something in a snapshot that an edited program has no place for. It prints as a sentence for a log.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Loss {
    /// Whose it was. A blackboard's entry is nobody's.
    pub agent: Option<AgentId>,
    /// The behavior of the frame that could not go on, if the loss is one.
    pub restart: Option<String>,
    /// What was lost, and why.
    pub message: String,
}

impl fmt::Display for Loss {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.agent {
            Some(agent) => write!(f, "agent {agent}: {}", self.message),
            None => f.write_str(&self.message),
        }
    }
}

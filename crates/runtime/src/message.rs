//! What one agent sends to another.

use crate::{AgentId, Value};

#[derive(Clone, Debug)]
pub(crate) struct Message {
    /// It is 0 for the game.
    pub sender: AgentId,
    pub kind: Value,
    pub data: Value,
}

//! What one agent sends to another.

use crate::{AgentId, Value};

#[derive(Clone, Debug)]
pub(crate) struct Message {
    pub sender: AgentId,
    pub kind: Value,
    pub data: Value,
}

//! One budget for all that agents leave for one another, so that no behavior can fill the memory.
//!
//! Sizes are reckoned and not measured, so that every runtime runs out at the same moment.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::agent::Extras;
use crate::message::Message;
use crate::occurrence::Occurrence;
use crate::{Fault, Value};

const MOST_BYTES: u64 = 256 << 20;
/// What a message, an event, a group, a blackboard or one of its entries takes besides its texts and lists.
const ENTRY_BYTES: u64 = 64;
const ITEM_BYTES: u64 = 32;

/// How many bytes of the budget are in use.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Storage(pub u64);

impl Storage {
    /// Takes room for something new, in place of what it replaces. After an error nothing has changed.
    pub fn claim(&mut self, size: u64, replaced: u64) -> Result<(), Fault> {
        let total = self.0 - replaced + size;
        if total > MOST_BYTES && size > replaced {
            return Err(Fault::fatal(format!(
                "unread messages and blackboards may hold at most {} MB in all",
                MOST_BYTES >> 20
            )));
        }
        self.0 = total;
        Ok(())
    }

    pub fn release(&mut self, size: u64) {
        self.0 -= size;
    }

    pub fn size_of_message(message: &Message) -> u64 {
        ENTRY_BYTES + size_of_value(&message.kind) + size_of_value(&message.data)
    }

    pub fn size_of_event(occurrence: &Occurrence) -> u64 {
        ENTRY_BYTES + occurrence.arguments.iter().map(size_of_value).sum::<u64>()
    }

    /// The size of one agent's messages and events.
    pub fn size_of_queues(extras: &Extras) -> u64 {
        let events = extras.events.iter().map(|waiting| Self::size_of_event(&waiting.occurrence));
        extras.messages.iter().map(Self::size_of_message).chain(events).sum()
    }

    pub fn size_of_name(name: &str) -> u64 {
        ENTRY_BYTES + name.len() as u64
    }

    pub fn size_of_entry(key: &str, value: &Value) -> u64 {
        Self::size_of_name(key) + size_of_value(value)
    }

    pub fn size_of_board(name: &str, board: &BTreeMap<Arc<str>, Value>) -> u64 {
        let entries = board.iter().map(|(key, value)| Self::size_of_entry(key, value));
        Self::size_of_name(name) + entries.sum::<u64>()
    }
}

fn size_of_value(value: &Value) -> u64 {
    match value {
        Value::Text(text) => text.len() as u64,
        Value::List(items) => items.iter().map(|item| ITEM_BYTES + size_of_value(item)).sum(),
        _ => 0,
    }
}

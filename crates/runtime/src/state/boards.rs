//! Blackboards, within the run's limits.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::State;
use crate::storage::Storage;
use crate::{Fault, Value};

const MOST_NAMES: usize = 100_000;

/// Refuses a new name once there are too many, so that a loop cannot fill the memory.
pub(crate) fn check_room<T>(
    named: &BTreeMap<Arc<str>, T>,
    name: &str,
    what: &str,
) -> Result<(), Fault> {
    if named.len() >= MOST_NAMES && !named.contains_key(name) {
        return Err(Fault::fatal(format!("there may be at most {MOST_NAMES} {what}")));
    }
    Ok(())
}

impl State {
    pub fn create_board(&mut self, board: Arc<str>) -> Result<Value, Fault> {
        check_room(&self.boards, &board, "blackboards")?;
        if !self.boards.contains_key(&board) {
            self.storage.claim(Storage::size_of_name(&board), 0)?;
            self.boards.insert(board, BTreeMap::new());
        }
        Ok(Value::Null)
    }

    pub fn destroy_board(&mut self, name: &str) -> Value {
        if let Some(board) = self.boards.remove(name) {
            self.storage.release(Storage::size_of_board(name, &board));
        }
        Value::Null
    }

    pub fn post(&mut self, board: &str, key: Arc<str>, value: Value) -> Result<Value, Fault> {
        if let Some(board) = self.boards.get_mut(board) {
            check_room(board, &key, "entries on a blackboard")?;
            let replaced = board.get(&key).map_or(0, |old| Storage::size_of_entry(&key, old));
            self.storage.claim(Storage::size_of_entry(&key, &value), replaced)?;
            board.insert(key, value);
        }
        Ok(Value::Null)
    }
}

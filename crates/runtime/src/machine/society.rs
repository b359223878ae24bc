//! How agents reach one another: groups, messages and blackboards.

use std::collections::{BTreeMap, VecDeque};
use std::ops::Bound;
use std::sync::Arc;

use super::Machine;
use super::requests::Change;
use crate::agent::Message;
use crate::{Fault, Host, Tracer, Value};

const MOST_NAMES: usize = 100_000;

/// Refuses a new name once there are too many, so that a loop cannot fill the memory.
fn check_room<T>(named: &BTreeMap<Arc<str>, T>, name: &str, what: &str) -> Result<(), Fault> {
    if named.len() >= MOST_NAMES && !named.contains_key(name) {
        return Err(Fault::fatal(format!("there may be at most {MOST_NAMES} {what}")));
    }
    Ok(())
}

impl<H: Host, T: Tracer> Machine<'_, H, T> {
    pub(super) fn join_group(&mut self, group: Arc<str>) -> Result<Value, Fault> {
        check_room(&self.state.groups, &group, "groups")?;
        if !self.state.agents[self.seat].is_destroyed {
            self.state.groups.entry(group).or_default().insert(self.agent);
        }
        Ok(Value::Null)
    }

    pub(super) fn leave_group(&mut self, group: &str) -> Value {
        if let Some(members) = self.state.groups.get_mut(group) {
            members.remove(&self.agent);
        }
        Value::Null
    }

    pub(super) fn send_to_group(&mut self, group: &str, kind: &Value, data: &Value) -> Value {
        let mut after = Bound::Unbounded;
        while let Some(&member) =
            self.state.groups.get(group).and_then(|all| all.range((after, Bound::Unbounded)).next())
        {
            if let Some(seat) = self.state.seat(member) {
                self.deliver(seat, kind.clone(), data.clone());
            }
            after = Bound::Excluded(member);
        }
        Value::Null
    }

    /// A full queue stops the agent that owns it, not the one that sends.
    pub(super) fn deliver(&mut self, seat: usize, kind: Value, data: Value) {
        let most = self.code.rules.queue_length as usize;
        let receiver = &mut self.state.agents[seat];
        let messages = &mut receiver.extras_mut().messages;
        if messages.len() < most {
            return messages.push_back(Message { sender: self.agent, kind, data });
        }
        if receiver.status == crate::Status::Running {
            let (node, sender) =
                (self.stack.frames[self.frame].node, self.state.agents[self.seat].name());
            let label = &self.code.node(node).label;
            let message = format!(
                "{most} messages were waiting unread when {sender} sent another from `{label}`"
            );
            self.request(seat, Change::Stop(Fault::fatal(message).at(self.code.site(node))));
        }
    }

    pub(super) fn messages(&mut self) -> Option<&mut VecDeque<Message>> {
        self.state.agents[self.seat].extras.as_mut().map(|extras| &mut extras.messages)
    }

    pub(super) fn oldest_message(&mut self) -> Result<&Message, Fault> {
        let oldest = self.messages().and_then(|messages| messages.front());
        oldest.ok_or_else(|| Fault::new("there is no message to read; test `HasMessage()` first"))
    }

    pub(super) fn create_board(&mut self, board: Arc<str>) -> Result<Value, Fault> {
        check_room(&self.state.boards, &board, "blackboards")?;
        self.state.boards.entry(board).or_default();
        Ok(Value::Null)
    }

    pub(super) fn post(
        &mut self,
        board: &str,
        key: Arc<str>,
        value: Value,
    ) -> Result<Value, Fault> {
        if let Some(board) = self.state.boards.get_mut(board) {
            check_room(board, &key, "entries on a blackboard")?;
            board.insert(key, value);
        }
        Ok(Value::Null)
    }
}

//! How agents reach one another: groups, and sending messages.

use std::ops::Bound;
use std::sync::Arc;

use super::Machine;
use super::requests::Change;
use crate::message::Message;
use crate::state::check_room;
use crate::storage::Storage;
use crate::{Event, Fault, Host, Tracer, Value};

impl<H: Host, T: Tracer> Machine<'_, H, T> {
    pub(super) fn join_group(&mut self, group: Arc<str>) -> Result<Value, Fault> {
        check_room(&self.state.groups, &group, "groups")?;
        if !self.state.agents[self.seat].is_destroyed {
            if !self.state.groups.contains_key(&group) {
                self.state.storage.claim(Storage::size_of_name(&group), 0)?;
            }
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

    pub(super) fn destroy_group(&mut self, group: &str) -> Value {
        if self.state.groups.remove(group).is_some() {
            self.state.storage.release(Storage::size_of_name(group));
        }
        Value::Null
    }

    pub(super) fn send_to_group(
        &mut self,
        group: &str,
        kind: &Value,
        data: &Value,
    ) -> Result<Value, Fault> {
        let mut after = Bound::Unbounded;
        while let Some(&member) =
            self.state.groups.get(group).and_then(|all| all.range((after, Bound::Unbounded)).next())
        {
            if let Some(seat) = self.state.seat(member) {
                self.deliver(seat, kind.clone(), data.clone())?;
            }
            after = Bound::Excluded(member);
        }
        Ok(Value::Null)
    }

    /// A full queue stops the agent that owns it, not the one that sends.
    pub(super) fn deliver(
        &mut self,
        seat: usize,
        kind: Value,
        data: Value,
    ) -> Result<Value, Fault> {
        let to = self.state.agents[seat].id;
        self.emit(|_| Event::Messaged(to, &kind));
        if self.state.is_left_out(seat) {
            return Ok(Value::Null);
        }
        let most = self.code.rules.queue_length as usize;
        let receiver = &mut self.state.agents[seat];
        let spare = || self.scratch.spare_extras.pop().unwrap_or_default();
        let messages = &mut receiver.extras.get_or_insert_with(spare).messages;
        if messages.len() < most {
            let message = Message { sender: self.agent, kind, data };
            self.state.storage.claim(Storage::size_of_message(&message), 0)?;
            messages.push_back(message);
        } else if receiver.status == crate::Status::Running {
            let sender = self.state.agents[self.seat].name();
            let message = format!("{most} messages were waiting unread when {sender} sent another");
            // A sender that a flight recording leaves out is at no node.
            let fault = match self.stack.frames.get(self.cursor.frame) {
                Some(frame) => {
                    let label = &self.code.node(frame.node).label;
                    Fault::fatal(format!("{message} from `{label}`")).at(self.code.site(frame.node))
                }
                None => Fault::fatal(message),
            };
            self.request(seat, Change::Stop(fault));
        }
        Ok(Value::Null)
    }
}

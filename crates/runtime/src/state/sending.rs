//! Queues events for their receivers.

use super::State;
use crate::code::Code;
use crate::occurrence::{Occurrence, Waiting};
use crate::storage::Storage;
use crate::{Fault, Status, Value};
use std::sync::Arc;

impl State {
    /// Queues an occurrence for an agent, or for each member of the group that a text names but the sender.
    pub(crate) fn send(
        &mut self,
        code: &Code,
        to: &Value,
        sent: &Arc<Occurrence>,
    ) -> Result<(), Fault> {
        let Value::Text(group) = to else {
            return self.seat_of(to).map_or(Ok(()), |seat| self.queue(code, seat, sent));
        };
        let members = self.groups.get(group).into_iter().flatten();
        let others = members.filter(|member| Some(**member) != sent.sender);
        let seats: Vec<usize> = others.filter_map(|member| self.seat(*member)).collect();
        seats.into_iter().try_for_each(|seat| self.queue(code, seat, sent))
    }

    /// A full queue loses its oldest, so that an agent is never stopped by what it does not wait for.
    fn queue(&mut self, code: &Code, seat: usize, sent: &Arc<Occurrence>) -> Result<(), Fault> {
        let receiver = &mut self.agents[seat];
        if receiver.status != Status::Running {
            return Ok(());
        }
        let queue = &mut receiver.extras_mut().events;
        let oldest = queue.front().filter(|_| queue.len() >= code.rules.queue_length as usize);
        let replaced = oldest.map(|waiting| Storage::size_of_event(&waiting.occurrence));
        self.storage.claim(Storage::size_of_event(sent), replaced.unwrap_or(0))?;
        if replaced.is_some() {
            queue.pop_front();
        }
        queue.push_back(Waiting { occurrence: sent.clone(), taken_by: 0, was_taken: false });
        Ok(())
    }
}

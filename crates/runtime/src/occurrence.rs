//! Events that have been sent, and how they wait for their receivers.
//!
//! Internal to Sandtable.

use std::sync::Arc;

use crate::code::Code;
use crate::timers::ticks_in;
use crate::{AgentId, Fault, Value};

/// One sending of an event. All its receivers share it.
#[derive(Debug, PartialEq)]
pub struct Occurrence {
    /// Its position in [`Code::events`].
    pub event: usize,
    /// None if the game sent it.
    pub sender: Option<AgentId>,
    /// The tick in which it was sent, or after which the game sent it.
    pub tick: u64,
    /// A value for each parameter.
    pub arguments: Vec<Value>,
}

/// An occurrence in one agent's queue. It stays until its time is up, since another stack may take it yet.
#[derive(Clone, Debug)]
pub struct Waiting {
    /// What was sent.
    pub occurrence: Arc<Occurrence>,
    /// A bit for each of the agent's stacks that has taken it.
    pub(crate) taken_by: u64,
    /// Whether any stack has taken it, be that one that has ended since.
    pub was_taken: bool,
}

impl Occurrence {
    /// Parameters without an argument keep their default, or their type's zero.
    pub(crate) fn new(
        code: &Code,
        event: usize,
        given: &[Value],
        sender: Option<AgentId>,
        tick: u64,
    ) -> Result<Self, Fault> {
        let missing = || Fault::new(format!("there is no event {event}"));
        let declared = code.events.get(event).ok_or_else(missing)?;
        let parameters = &declared.parameters;
        let (name, takes) = (&declared.name, parameters.variables.len());
        if given.len() > takes {
            let count = given.len();
            return Err(Fault::new(format!(
                "`{name}` was given {count} arguments, and takes {takes}"
            )));
        }
        let argument =
            |(index, (_, slot)): (usize, &(String, crate::code::Slot))| match given.get(index) {
                Some(value) => code.convert(value.clone(), slot.ty),
                None => Ok(parameters.first_value(*slot)),
            };
        let arguments = parameters.variables.iter().enumerate().map(argument);
        Ok(Self { event, sender, tick, arguments: arguments.collect::<Result<_, _>>()? })
    }

    /// An argument by its position, or the sender for the position after the last.
    pub(crate) fn part(&self, position: &Value) -> Value {
        self.arguments
            .get(position.number() as usize)
            .cloned()
            .unwrap_or_else(|| self.sender.into())
    }

    /// Whether its time is up at a turn that stands for `gap` ticks. It always lasts until its receiver's next turn.
    pub(crate) fn has_expired(&self, code: &Code, now: u64, gap: u32) -> bool {
        let keeps = ticks_in(code.events[self.event].keeps, code.rules.ticks_per_second);
        now.saturating_sub(self.tick) > keeps.max(gap.into())
    }
}

impl Waiting {
    /// Whether the stack at this position has taken it.
    pub fn is_taken_by(&self, lane: usize) -> bool {
        self.taken_by & bit_of(lane) != 0
    }

    pub(crate) fn take(&mut self, lane: usize) {
        (self.taken_by, self.was_taken) = (self.taken_by | bit_of(lane), true);
    }

    /// Closes up the bits when a stack is removed.
    pub(crate) fn forget_lane(&mut self, lane: usize) {
        let below = bit_of(lane).wrapping_sub(1);
        self.taken_by = (self.taken_by & below) | ((self.taken_by >> 1) & !below);
    }
}

/// Only a damaged snapshot has more stacks than there are bits.
fn bit_of(lane: usize) -> u64 {
    1_u64.unbounded_shl(lane as u32)
}

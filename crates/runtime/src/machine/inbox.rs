//! Reading messages. An agent's stacks share one queue, and a node runs a tick after the path to it was tested.
//! So each stack remembers the message that it saw, and keeps it if another stack drops it meanwhile.

use std::sync::Arc;

use super::Machine;
use crate::message::Message;
use crate::stack::Seen;
use crate::storage::Storage;
use crate::{Fault, Host, Tracer, Value};

/// How the search under way has looked at the queue. That counts only if the search finds a path.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Looks {
    /// How many conditions lie before the first `HasMessage()` on the path that is being tried.
    on_path: Option<usize>,
    /// Whether it has looked at all, be it on a path that failed.
    anywhere: bool,
    /// The frame whose search it is.
    frame: usize,
}

impl Looks {
    /// Each frame's search begins with none.
    #[inline]
    pub fn turn_to(&mut self, frame: usize) {
        if frame != self.frame {
            *self = Self { frame, ..Self::default() };
        }
    }

    /// Forgets a look that the search has backed up over, as it tries another connector at this depth.
    #[inline]
    pub fn back_up_to(&mut self, depth: usize) {
        self.on_path = self.on_path.filter(|looked_at| *looked_at < depth);
    }
}

impl<H: Host, T: Tracer> Machine<'_, H, T> {
    #[inline]
    pub(super) fn has_message(&mut self) -> bool {
        match &mut self.looks {
            Some(looks) => {
                looks.on_path.get_or_insert(self.scratch.path.len());
                looks.anywhere = true;
            }
            None => self.see_oldest(),
        }
        self.oldest().is_some()
    }

    /// The message that this stack saw, or else the oldest.
    pub(super) fn current_message(&mut self) -> Result<&Message, Fault> {
        match &mut self.looks {
            Some(looks) => looks.anywhere = true,
            None => self.commit(Looks { anywhere: true, ..Looks::default() }),
        }
        let has_looked_anew = self.looks.is_some_and(|looks| looks.on_path.is_some());
        match self.stack.seen() {
            Seen::Dropped(message) if !has_looked_anew => Ok(message),
            _ => self.oldest().ok_or_else(|| {
                Fault::new("there is no message to read; test `HasMessage()` first")
            }),
        }
    }

    /// Drops the current message, unless another stack has already.
    pub(super) fn drop_message(&mut self) -> Value {
        if let Some(looks) = self.looks.as_mut().map(std::mem::take) {
            self.commit(looks);
        }
        let is_dropped = matches!(self.stack.seen(), Seen::Dropped(_));
        self.stack.set_seen(Seen::Nothing);
        let agent = &mut self.state.agents[self.seat];
        let extras = agent.extras.as_mut().filter(|_| !is_dropped);
        if let Some(message) = extras.and_then(|extras| extras.messages.pop_front()) {
            self.state.storage.release(Storage::size_of_message(&message));
            for lane in 0..agent.stack_count() {
                let other = agent.stack_mut(lane);
                if matches!(other.seen(), Seen::Oldest) {
                    other.set_seen(Seen::Dropped(Arc::new(message.clone())));
                }
            }
            self.scratch.spare_extras.extend(agent.extras.take_if(|extras| extras.is_empty()));
        }
        Value::Null
    }

    /// A look on the path replaces what the stack saw before. Any other counts only if it saw nothing.
    #[inline]
    pub(super) fn commit(&mut self, looks: Looks) {
        if looks.anywhere && (looks.on_path.is_some() || matches!(self.stack.seen(), Seen::Nothing))
        {
            self.see_oldest();
        }
    }

    fn see_oldest(&mut self) {
        self.stack.set_seen(if self.oldest().is_some() { Seen::Oldest } else { Seen::Nothing });
    }

    #[inline]
    fn oldest(&self) -> Option<&Message> {
        self.state.agents[self.seat].extras.as_ref()?.messages.front()
    }
}

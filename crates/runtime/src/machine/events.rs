//! Sending events, waiting for them in conditions, and letting them lapse.

use std::sync::Arc;

use super::Machine;
use crate::occurrence::{Occurrence, Waiting};
use crate::storage::Storage;
use crate::{Event, Fault, Host, Tracer, Value};

/// The events that the search under way has found. They are used up only if it finds a path.
///
/// A condition is tried with each waiting occurrence in turn, so one that it turns down does not hide the next.
#[derive(Clone, Debug, Default)]
pub(super) struct Listening {
    /// How many conditions lie before each on the path, its place in the queue, and the occurrence.
    found: Vec<(usize, usize, Arc<Occurrence>)>,
    /// The place in the queue from which this try of a connector looks.
    first: usize,
    /// The place from which another try would find another occurrence.
    pub next: Option<usize>,
}

impl Listening {
    /// Forgets what the search has backed up over, as it tries a connector at this depth.
    #[inline]
    pub fn back_up_to(&mut self, depth: usize, first: usize) {
        while self.found.pop_if(|(found_at, ..)| *found_at >= depth).is_some() {}
        self.begin_try(first);
    }

    /// Gives the place from which the last try would have looked again.
    #[inline]
    pub fn begin_try(&mut self, first: usize) -> Option<usize> {
        self.first = first;
        self.next.take()
    }
}

impl<H: Host, T: Tracer> Machine<'_, H, T> {
    /// `Send(to, event, arguments)`
    pub(super) fn send(&mut self, [to, event, arguments]: [&Value; 3]) -> Result<Value, Fault> {
        let (code, event) = (self.code, event.number() as usize);
        let sent =
            Occurrence::new(code, event, arguments.items(), Some(self.agent), self.state.tick);
        let sent = Arc::new(sent?);
        self.state.send(code, to, &sent)?;
        self.emit(|code| Event::Sent(&code.events[event].name, &sent, to));
        Ok(Value::Null)
    }

    /// `On(event)`. Where no occurrence is left for this try, the oldest serves again.
    pub(super) fn listen(&mut self, event: usize) -> bool {
        let Some(extras) = &self.state.agents[self.seat].extras else { return false };
        let (queue, listening) = (&extras.events, &mut self.scratch.listening);
        let is_open = |place: &usize| {
            queue[*place].occurrence.event == event && !queue[*place].is_taken_by(self.lane)
        };
        let mut later = (listening.first..queue.len()).filter(is_open);
        let oldest = || (0..listening.first.min(queue.len())).find(is_open);
        let Some(place) = later.next().or_else(oldest) else { return false };
        listening.next = listening.next.into_iter().chain(later.next()).min();
        listening.found.push((self.scratch.path.len(), place, queue[place].occurrence.clone()));
        true
    }

    /// `Event.part`, of the occurrence that the path has found or else of the last that this stack took.
    pub(super) fn event_part(&self, event: &Value, part: &Value) -> Result<Value, Fault> {
        let mut found =
            self.scratch.listening.found.iter().rev().map(|(.., occurrence)| occurrence);
        match found.find(|occurrence| occurrence.event == event.number() as usize) {
            Some(occurrence) => Ok(occurrence.part(part)),
            None => self.stack.event_part(self.code, event, part),
        }
    }

    /// Uses up the events on the path that is being taken, for this stack alone.
    #[inline(always)]
    pub(super) fn take_events(&mut self) {
        if !self.scratch.listening.found.is_empty() {
            self.take_each_event();
        }
    }

    fn take_each_event(&mut self) {
        for index in 0..self.scratch.listening.found.len() {
            let (_, place, occurrence) = self.scratch.listening.found[index].clone();
            let queue = &mut self.state.agents[self.seat].extras_mut().events;
            let is_still_open = |waiting: &&mut Waiting| {
                Arc::ptr_eq(&waiting.occurrence, &occurrence) && !waiting.is_taken_by(self.lane)
            };
            if let Some(waiting) = queue.get_mut(place).filter(is_still_open) {
                waiting.take(self.lane);
                self.emit(|code| Event::Took(&code.events[occurrence.event].name, &occurrence));
            }
            self.stack.take_event(occurrence);
        }
    }

    /// Takes the events whose time is up out of an agent's queue, as its turn begins.
    pub(super) fn expire_events(&mut self, seat: usize, gap: u32) {
        let (code, now, storage) = (self.code, self.state.tick, &mut self.state.storage);
        let Some(extras) = &mut self.state.agents[seat].extras else { return };
        let mut lapsed = Vec::new();
        extras.events.retain(|Waiting { occurrence, was_taken, .. }| {
            let has_expired = occurrence.has_expired(code, now, gap);
            if has_expired {
                storage.release(Storage::size_of_event(occurrence));
                lapsed.extend((T::IS_ON && !was_taken).then(|| occurrence.clone()));
            }
            !has_expired
        });
        for occurrence in lapsed {
            self.load(seat, 0);
            self.cursor.frame = 0;
            self.emit(|code| Event::Lapsed(&code.events[occurrence.event].name, &occurrence));
            self.store();
        }
    }
}

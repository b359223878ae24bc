//! What the runtime keeps for one agent, but for its globals.

use std::borrow::Cow;
use std::collections::VecDeque;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::message::Message;
use crate::occurrence::Waiting;
use crate::schedule::Schedule;
use crate::stack::{Action, Stack};
use crate::{AgentId, Fault};

/// Whether an agent still runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Status {
    /// It has a behavior that has not ended.
    Running,
    /// All its behaviors have ended.
    Finished,
    /// A fault stopped it.
    Stopped,
}

#[derive(Clone, Debug)]
pub(crate) struct Agent {
    pub id: AgentId,
    pub visits: u32,
    pub draws: u32,
    pub status: Status,
    /// Whether it is to be removed when the tick ends.
    pub is_destroyed: bool,
    pub main: Stack,
    /// What many agents never need.
    pub extras: Option<Box<Extras>>,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Extras {
    pub name: Option<Arc<str>>,
    pub priority: i32,
    pub parallel: Vec<Stack>,
    pub messages: VecDeque<Message>,
    /// The events that have reached it and not expired, the oldest first.
    pub events: VecDeque<Waiting>,
    /// Its schedule, unless it runs on every tick.
    pub schedule: Option<Schedule>,
    pub fault: Option<Fault>,
}

impl Extras {
    pub fn is_empty(&self) -> bool {
        let Self { name, priority, parallel, messages, events, schedule, fault } = self;
        (name.is_none() && *priority == 0 && schedule.is_none() && fault.is_none())
            && (parallel.is_empty() && messages.is_empty() && events.is_empty())
    }

    pub fn remove_ended_stacks(&mut self) {
        while let Some(index) = self.parallel.iter().position(|stack| stack.frames.is_empty()) {
            self.parallel.remove(index);
            self.events.iter_mut().for_each(|waiting| waiting.forget_lane(index + 1));
        }
    }
}

impl Agent {
    pub fn new(id: AgentId) -> Self {
        let (status, main) = (Status::Running, Stack::default());
        Self { id, visits: 0, draws: 0, status, is_destroyed: false, main, extras: None }
    }

    /// Whether a message or an event is waiting.
    #[inline]
    pub fn has_news(&self) -> bool {
        self.extras.as_ref().is_some_and(|it| !it.messages.is_empty() || !it.events.is_empty())
    }

    pub fn name(&self) -> Cow<'_, str> {
        match self.extras.as_ref().and_then(|extras| extras.name.as_deref()) {
            Some(name) => name.into(),
            None => format!("agent-{}", self.id).into(),
        }
    }

    pub fn priority(&self) -> i32 {
        self.extras.as_ref().map_or(0, |extras| extras.priority)
    }

    pub fn set_priority(&mut self, priority: i32) {
        if priority != self.priority() {
            self.extras_mut().priority = priority;
        }
    }

    pub fn extras_mut(&mut self) -> &mut Extras {
        self.extras.get_or_insert_default()
    }

    #[inline]
    pub fn next_visit(&mut self) -> u32 {
        self.visits = self.visits.wrapping_add(1);
        self.visits
    }

    /// The main stack, then the parallel ones in the order in which they were started.
    pub fn stacks(&self) -> impl Iterator<Item = &Stack> {
        std::iter::once(&self.main).chain(self.extras.iter().flat_map(|extras| &extras.parallel))
    }

    #[inline]
    pub fn stack_count(&self) -> usize {
        self.extras.as_ref().map_or(1, |extras| 1 + extras.parallel.len())
    }

    #[inline]
    pub fn stack_mut(&mut self, lane: usize) -> &mut Stack {
        if lane == 0 {
            &mut self.main
        } else {
            &mut self.extras.get_or_insert_default().parallel[lane - 1]
        }
    }

    /// Empties every stack, and hands over each lasting action, innermost first.
    pub fn clear_stacks(&mut self, mut cancel: impl FnMut(Action)) {
        for lane in 0..self.stack_count() {
            let mut stack = std::mem::take(self.stack_mut(lane));
            (0..stack.frames.len())
                .rev()
                .filter_map(|frame| stack.take_action(frame))
                .for_each(&mut cancel);
        }
    }

    pub fn revive(&mut self) {
        self.status = Status::Running;
        if let Some(extras) = &mut self.extras {
            extras.fault = None;
        }
    }
}

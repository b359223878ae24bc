//! A stack of frames with their variables. It is small, because there may be a great many.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::capacity::StackCapacity;
use crate::code::{Code, FAILED, Mode, Slot};
use crate::message::Message;
use crate::occurrence::Occurrence;
use crate::timers::{Stopwatch, Timers};
use crate::{ActionId, Fault, Value};

#[derive(Clone, Debug, Default)]
pub(crate) struct Stack {
    pub frames: Vec<Frame>,
    pub numbers: Vec<f64>,
    /// What simple behaviors never need. It stays once made, so a steady tick does not allocate.
    pub more: Option<Box<StackExtras>>,
    pub sleep: Sleep,
}

/// For how long a stack's turns would do nothing, unless a message or an event came. It is no part of a snapshot.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Sleep {
    pub until: u32,
    /// The conditions that each of those turns would test. They still count against the budget that the agent's stacks share.
    pub tests: u32,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct StackExtras {
    /// The lasting action of each frame that has one, with the frame's position, the lowest first.
    actions: Vec<(u16, Action)>,
    /// The same for each frame that an interrupt has pushed.
    interruptions: Vec<(u16, Interruption)>,
    pub values: Vec<Value>,
    /// The details of each frame, up to the highest that has needed any.
    details: Vec<Detail>,
    seen: Seen,
    /// The last occurrence of each event that a path on this stack has taken.
    taken: Vec<Arc<Occurrence>>,
}

/// The message that a stack has seen and not yet dropped.
#[derive(Clone, Debug, Default)]
pub(crate) enum Seen {
    #[default]
    Nothing,
    /// The one at the head of the queue.
    Oldest,
    /// A message that another stack has taken off the queue since.
    Dropped(Arc<Message>),
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Frame {
    pub node: u32,
    /// Tells this visit to the node from the agent's other visits, for `Chance` and `Rate`.
    pub visit: u32,
    /// Where its variables start.
    pub numbers: u32,
    pub values: u32,
    /// The node's next step.
    pub step: u16,
    /// The lowest frame that is scanned while this one is on top.
    pub floor: u16,
    /// The strongest mode of this frame and those below.
    pub mode: Mode,
    pub phase: Phase,
    pub origin: Origin,
    pub done: bool,
    pub failed: bool,
    pub always_entered: bool,
    pub suspended: bool,
    pub has_action: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Phase {
    Entered,
    /// Part of the way through a compound node.
    InProgress,
    Ran,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) enum Origin {
    /// It was called by the current step of the frame below.
    Called,
    /// It was placed as the base, or by `PushBehavior`.
    Placed,
    Handler,
    /// An interrupt to a node that is no call. It runs that one node with the interrupted frame's variables.
    Aside,
    /// It is running its always block on its way out.
    Aborted,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Detail {
    pub caught: Option<Box<Caught>>,
    /// The error that it raises in its parent once its always block is through.
    pub pending: Option<Fault>,
    /// The outcome of its last call.
    pub outcome: Option<Arc<str>>,
    /// The outcome of the final node that it has reached, which it keeps through its always block.
    pub ending: Option<Arc<str>>,
    /// They stay for the next frame at this depth, so a steady tick does not allocate.
    pub timers: Option<Box<Timers>>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Action {
    pub id: ActionId,
    /// The host's function, or [`Self::WAIT`].
    pub function: u32,
    pub is_suspended: bool,
}

impl Action {
    /// The built-in `Wait`, of which the host hears nothing.
    pub const WAIT: u32 = u32::MAX;

    #[inline]
    pub fn is_the_hosts(self) -> bool {
        self.function != Self::WAIT
    }

    pub fn name(self, code: &Code) -> &str {
        if self.is_the_hosts() { &code.functions[self.function as usize].name } else { "Wait" }
    }
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Interruption {
    /// The frame that was interrupted.
    pub owner: usize,
    /// The node that the interrupt led to.
    pub node: u32,
}

/// Where a frame was when it went to its catch node.
#[derive(Clone, Debug)]
pub(crate) struct Caught {
    pub node: u32,
    pub step: u16,
    pub done: bool,
    pub fault: Fault,
}

impl Frame {
    /// Whether its connectors are tested, if it is not below the floor.
    #[inline]
    pub fn is_scanned(&self) -> bool {
        self.phase == Phase::Ran && !self.suspended && self.origin != Origin::Aside
    }

    #[inline]
    pub fn move_to(&mut self, node: u32, visit: u32) {
        (self.node, self.visit, self.step, self.phase) = (node, visit, 0, Phase::Entered);
    }

    #[inline]
    pub fn has_work(&self) -> bool {
        !self.has_action && (self.phase != Phase::Ran || self.origin == Origin::Aside)
    }
}

/// Grows a small vector by no more than it needs, since its slack is paid for by every agent.
fn make_room<T>(items: &mut Vec<T>, more: usize) {
    if items.len() < 8 {
        items.reserve_exact(more);
    }
}

fn of_frame<T: Copy>(entries: &[(u16, T)], frame: usize) -> Option<T> {
    let found = entries.binary_search_by_key(&frame, |(position, _)| (*position).into());
    found.ok().map(|index| entries[index].1)
}

impl StackExtras {
    pub fn timers(&self, frame: usize) -> Option<&Timers> {
        self.details.get(frame)?.timers.as_deref()
    }
}

impl Stack {
    pub fn keep(&mut self, room: StackCapacity) {
        self.frames.reserve_exact(room.frames.saturating_sub(self.frames.len()));
        self.numbers.reserve_exact(room.numbers.saturating_sub(self.numbers.len()));
    }

    /// The mode that decides how far this tick runs.
    #[inline]
    pub fn mode(&self) -> Mode {
        match self.frames.last() {
            Some(top) if top.phase == Phase::InProgress => Mode::OneTick,
            Some(top) => top.mode,
            None => Mode::MultiTick,
        }
    }

    /// The lowest frame whose connectors are tested.
    #[inline]
    pub fn floor(&self) -> usize {
        match self.frames.last() {
            Some(top) if top.phase == Phase::InProgress => self.frames.len(),
            Some(top) => top.floor.into(),
            None => 0,
        }
    }

    /// Pushes a frame at a node, with the first values of its variables.
    #[inline]
    pub fn push(
        &mut self,
        code: &Code,
        node: u32,
        origin: Origin,
        visit: u32,
        interruption: Option<Interruption>,
    ) {
        let variant = code.variant_of(node);
        let behavior = code.behavior_of(variant);
        let index = self.frames.len();
        let mut frame = Frame {
            node,
            visit,
            numbers: self.numbers.len() as u32,
            values: self.values().len() as u32,
            step: 0,
            floor: if behavior.interruptible || origin == Origin::Aside {
                self.floor()
            } else {
                index
            } as u16,
            mode: self.mode().max(behavior.mode),
            phase: Phase::Entered,
            origin,
            done: false,
            failed: false,
            always_entered: false,
            suspended: false,
            has_action: false,
        };
        if let (Origin::Aside, Some(Interruption { owner, .. })) = (origin, interruption) {
            (frame.numbers, frame.values) = (self.frames[owner].numbers, self.frames[owner].values);
        } else {
            if !variant.variables.numbers.is_empty() {
                make_room(&mut self.numbers, variant.variables.numbers.len());
                self.numbers.extend_from_slice(&variant.variables.numbers);
            }
            if !variant.variables.values.is_empty() {
                self.more
                    .get_or_insert_default()
                    .values
                    .extend_from_slice(&variant.variables.values);
            }
        }
        make_room(&mut self.frames, 1);
        self.frames.push(frame);
        if let Some(Interruption { owner, .. }) = interruption {
            self.frames[owner..index].iter_mut().for_each(|frame| frame.suspended = true);
            let interruptions = &mut self.more.get_or_insert_default().interruptions;
            make_room(interruptions, 1);
            interruptions.extend(interruption.map(|it| (index as u16, it)));
        }
    }

    /// Gives the top frame's parameters their arguments.
    pub fn pass(&mut self, code: &Code, arguments: &[Value]) {
        let top = self.frames.len() - 1;
        let variables = &code.variant_of(self.frames[top].node).variables.variables;
        for ((_, slot), argument) in variables.iter().zip(arguments) {
            match slot.ty.width() {
                0 => self.write(top, *slot, argument.clone()),
                _ => argument.write_words(
                    &mut self.numbers[(self.frames[top].numbers + slot.index) as usize..],
                    slot.ty,
                ),
            }
        }
    }

    #[inline]
    pub fn pop(&mut self) {
        let Some(frame) = self.frames.pop() else { return };
        let len = self.frames.len();
        if frame.origin != Origin::Aside {
            self.numbers.truncate(frame.numbers as usize);
        }
        let Some(more) = &mut self.more else { return };
        if frame.origin != Origin::Aside {
            more.values.truncate(frame.values as usize);
        }
        if let Some(detail) = more.details.get_mut(len) {
            *detail = Detail { timers: detail.timers.take(), ..Detail::default() };
        }
        more.actions.pop_if(|(frame, _)| usize::from(*frame) == len);
        if let Some((_, Interruption { owner, .. })) =
            more.interruptions.pop_if(|(frame, _)| usize::from(*frame) == len)
        {
            // Frames that an earlier interrupt suspended stay so.
            let mut lowest_owner = len;
            for (index, frame) in self.frames.iter_mut().enumerate().skip(owner).rev() {
                frame.suspended = index >= lowest_owner;
                let inner = of_frame(&more.interruptions, index);
                lowest_owner = inner.map_or(lowest_owner, |inner| inner.owner.min(lowest_owner));
            }
        }
    }

    /// The frame that a frame returns to.
    #[inline]
    pub fn parent(&self, frame: usize) -> Option<usize> {
        self.interruption(frame).map(|interruption| interruption.owner).or(frame.checked_sub(1))
    }

    #[inline]
    pub fn interruption(&self, frame: usize) -> Option<Interruption> {
        of_frame(&self.more.as_ref()?.interruptions, frame)
    }

    #[inline]
    pub fn detail(&self, frame: usize) -> Option<&Detail> {
        self.more.as_ref()?.details.get(frame)
    }

    pub fn detail_mut(&mut self, frame: usize) -> &mut Detail {
        let details = &mut self.more.get_or_insert_default().details;
        if details.len() <= frame {
            details.resize_with(frame + 1, Detail::default);
        }
        &mut details[frame]
    }

    pub fn action(&self, frame: usize) -> Option<Action> {
        of_frame(&self.more.as_ref()?.actions, frame)
    }

    #[inline]
    pub fn top_action_mut(&mut self) -> Option<&mut Action> {
        self.frames.last().filter(|top| top.has_action)?;
        self.more.as_mut()?.actions.last_mut().map(|(_, action)| action)
    }

    /// The action of the highest frame that has one.
    #[inline(always)]
    pub fn last_action(&self) -> Option<&Action> {
        Some(&self.more.as_ref()?.actions.last()?.1)
    }

    /// Gives the top frame a lasting action.
    pub fn set_action(&mut self, action: Action) {
        let (top, actions) =
            (self.frames.len() - 1, &mut self.more.get_or_insert_default().actions);
        // Room for a second, which an interrupt is likely to start.
        make_room(actions, if actions.is_empty() { 2 } else { 1 });
        actions.push((top as u16, action));
        self.frames[top].has_action = true;
    }

    /// No frame above this one may have an action.
    #[inline]
    pub fn take_action(&mut self, frame: usize) -> Option<Action> {
        std::mem::take(&mut self.frames[frame].has_action).then_some(())?;
        self.more.as_mut()?.actions.pop().map(|(_, action)| action)
    }

    /// Notes that a frame waits for something new.
    #[inline]
    pub fn clear_ending(&mut self, index: usize) {
        let frame = &mut self.frames[index];
        (frame.done, frame.failed) = (false, false);
        if let Some(detail) = self.more.as_mut().and_then(|more| more.details.get_mut(index)) {
            detail.outcome = None;
        }
    }

    /// The outcome with which a frame's call or lasting action has ended, if it has one.
    pub fn outcome(&self, index: usize) -> Option<&str> {
        match self.frames[index] {
            Frame { done: false, .. } => None,
            Frame { failed: true, .. } => Some(FAILED),
            _ => self.detail(index)?.outcome.as_deref(),
        }
    }

    pub fn taken_events(&self) -> &[Arc<Occurrence>] {
        self.more.as_ref().map_or(&[], |more| &more.taken)
    }

    pub fn take_event(&mut self, occurrence: Arc<Occurrence>) {
        let taken = &mut self.more.get_or_insert_default().taken;
        taken.retain(|earlier| earlier.event != occurrence.event);
        taken.push(occurrence);
    }

    /// A part of the last occurrence of an event that it has taken.
    pub fn event_part(&self, code: &Code, event: &Value, part: &Value) -> Result<Value, Fault> {
        let event = event.number() as usize;
        let taken = self.taken_events().iter().find(|occurrence| occurrence.event == event);
        taken.map(|occurrence| occurrence.part(part)).ok_or_else(|| {
            let name = code.events.get(event).map_or("", |declared| &declared.name);
            Fault::new(format!(
                "no `{name}` has been taken yet; wait for one with `On({name})` first"
            ))
        })
    }

    pub fn timers(&self, frame: usize) -> Option<&Timers> {
        self.more.as_ref()?.timers(frame)
    }

    pub fn timers_mut(&mut self, frame: usize) -> &mut Timers {
        self.detail_mut(frame).timers.get_or_insert_default()
    }

    /// Begins to count a frame's time on the node that it has just come to, if that is a timed one.
    #[inline]
    pub fn start_timers(&mut self, code: &Code, frame: usize, now: u64) {
        if code.is_timed(self.frames[frame].node) {
            let timers = self.timers_mut(frame);
            timers.on_node = Stopwatch::running(0, now);
            timers.marks.clear();
        }
    }

    /// Stops the timers of what is suspended, and runs the others. No time passes within a tick, so once after a turn is enough.
    pub fn settle_timers(&mut self, now: u64) {
        let Some(more) = &mut self.more else { return };
        for (index, (frame, detail)) in self.frames.iter().zip(&mut more.details).enumerate() {
            let Some(timers) = &mut detail.timers else { continue };
            timers.on_node.set_running(!frame.suspended, now);
            timers.waited.set_running(
                of_frame(&more.actions, index).is_some_and(|it| !it.is_suspended),
                now,
            );
        }
    }

    /// How many ticks a frame's `Wait` has lasted and is to last, if that is its action.
    pub fn wait(&self, frame: usize, now: u64) -> Option<(u64, u64)> {
        self.action(frame).filter(|action| !action.is_the_hosts())?;
        self.timers(frame).map(|timers| (timers.waited.read(now), timers.wait_ticks))
    }

    #[inline]
    pub fn seen(&self) -> &Seen {
        self.more.as_ref().map_or(&Seen::Nothing, |more| &more.seen)
    }

    #[inline]
    pub fn has_seen_a_message(&self) -> bool {
        !matches!(self.seen(), Seen::Nothing)
    }

    pub fn set_seen(&mut self, seen: Seen) {
        if self.more.is_some() || !matches!(seen, Seen::Nothing) {
            self.more.get_or_insert_default().seen = seen;
        }
    }

    #[inline]
    fn values(&self) -> &[Value] {
        self.more.as_ref().map_or(&[], |more| &more.values)
    }

    #[inline]
    pub fn variables(&self, frame: usize) -> (&[f64], &[Value]) {
        let frame = &self.frames[frame];
        (
            &self.numbers[frame.numbers as usize..],
            self.values().get(frame.values as usize..).unwrap_or_default(),
        )
    }

    pub fn read(&self, frame: usize, slot: Slot) -> Value {
        let (numbers, values) = self.variables(frame);
        slot.read(numbers, values)
    }

    pub fn write(&mut self, frame: usize, slot: Slot, value: Value) {
        let frame = &self.frames[frame];
        let values = self
            .more
            .as_mut()
            .map_or(&mut [][..], |more| &mut more.values[frame.values as usize..]);
        slot.write(&mut self.numbers[frame.numbers as usize..], values, value);
    }
}

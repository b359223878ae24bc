//! The second half of a pass: finding the one transition, if any, that the stack takes.
//!
//! The order of tries is in the lowered code. This has what its instructions do to the path.

use std::ops::Range;

use super::{Looks, Machine, name_loop};
use crate::bytecode::{Address, END, NEXT_FRAME, NodeCode, SCAN, Spot};
use crate::code::{Condition, ConnectorIndex, Mode, NodeKind, Target};
use crate::probe::Signal;
use crate::stack::{Frame, Interruption};
use crate::{Event, Fault, Host, Tracer};

pub(super) enum Scan {
    /// A step before it has raised an error, so the scan is still due.
    NotBegun,
    Stayed,
    /// A path was taken, with the mode that held before any frame was discarded.
    Moved(Mode),
    Interrupted(Interruption),
}

/// Where a path leads.
#[derive(Clone, Copy)]
pub(super) struct Way {
    node: u32,
    is_interrupt: bool,
}

impl Way {
    #[inline]
    pub fn to(node: u32) -> Self {
        Self { node, is_interrupt: false }
    }
}

/// A connector into a true condition, with what is needed to back up over it.
#[derive(Clone, Debug)]
pub(super) struct Fork {
    pub connector: u32,
    /// The place in the queue of events from which another try of the connector would look.
    again: Option<usize>,
    /// How many bindings lie on the path up to here.
    bindings: usize,
    /// How many ranked connectors there were before it, and those of its own that are still to be tried.
    pub ranked_mark: u32,
    pub untried: Range<u32>,
}

/// Where a scan goes on after a jump to an address that has no instruction. `rest` is the frame under way and those above it.
#[inline(always)]
pub(super) fn next_search<'f>(
    target: Address,
    (frames, floor): (&'f [Frame], usize),
    rest: &mut &'f [Frame],
    nodes: &[NodeCode],
) -> Address {
    let mut above = match (target, *rest) {
        (NEXT_FRAME, [frame, ..]) if frame.done && nodes[frame.node as usize].when_done != END => {
            return nodes[frame.node as usize].when_done;
        }
        (NEXT_FRAME, [_, above @ ..]) => above,
        (SCAN, _) => frames.get(floor..).unwrap_or_default(),
        _ => return END,
    };
    while let [frame, higher @ ..] = above {
        if frame.is_scanned() {
            *rest = above;
            return nodes[frame.node as usize].search;
        }
        above = higher;
    }
    END
}

impl<H: Host, T: Tracer> Machine<'_, H, T> {
    /// Tests the frames from the base upward, so that callers outrank callees. The code that it starts at may first run some steps.
    #[inline(always)]
    pub(super) fn scan(&mut self, start: Address) -> Result<Scan, Fault> {
        self.signal(Signal::Scanning);
        self.cursor.floor = self.stack.floor();
        (self.looks, self.has_searched) = (Some(Looks::default()), false);
        let outcome =
            self.raised.take().map_or_else(|| self.interpret(start), |fault| Err((fault, start)));
        self.looks = None;
        match (outcome, self.found.take()) {
            (Ok(()), Some(way)) => self.follow(self.cursor.frame, way),
            (Ok(()), None) if self.recovery.is_none() => Ok(Scan::Stayed),
            // An error, or a `Retry()` or the like in a condition, outranks whatever was found.
            (outcome, _) => self.give_up(outcome.err()),
        }
    }

    #[cold]
    fn give_up(&mut self, error: Option<(Fault, Address)>) -> Result<Scan, Fault> {
        self.abandon_path();
        let (code, node) = (self.code, self.stack.frames[self.cursor.frame].node);
        let Some((fault, address)) = error else { return Ok(Scan::Stayed) };
        let id = match self.lowered.spot(address) {
            Spot::Connector(index) => &code.connectors[index as usize].id,
            Spot::Condition(index) => &code.conditions[index as usize].id,
            Spot::Step(step) => {
                self.stack.frames[self.cursor.frame].step = step + 1;
                return self.raise_at(self.cursor.frame, node, fault).map(|()| Scan::NotBegun);
            }
        };
        self.raise_at(self.cursor.frame, node, fault.at(code.site_beside(node, id)))
            .map(|()| Scan::Stayed)
    }

    fn abandon_path(&mut self) {
        self.undo_to(0);
        self.end_path();
    }

    #[inline(always)]
    fn end_path(&mut self) {
        self.scratch.path.clear();
        self.scratch.ranked.clear();
        self.scratch.listening.back_up_to(0, 0);
        self.cursor.tests_left += std::mem::take(&mut self.tests_withheld);
    }

    #[inline(always)]
    pub(super) fn enter(&mut self, connector: u32) {
        let scratch = &mut *self.scratch;
        let (again, ranked_mark) = (scratch.listening.begin_try(0), scratch.ranked.len() as u32);
        scratch.path.push(Fork {
            connector,
            again,
            bindings: scratch.undo.len(),
            ranked_mark,
            untried: 0..0,
        });
        // A path may be no longer than this, so its next test must fail as if the budget were spent.
        if scratch.path.len() >= self.code.rules.passes_per_tick as usize {
            self.tests_withheld += std::mem::take(&mut self.cursor.tests_left);
        }
    }

    /// Gives the address of the connector's next try, if it has one.
    #[inline(always)]
    pub(super) fn reject(&mut self, connector: u32, may_try_again: bool) -> Option<Address> {
        let again = self.scratch.listening.next.filter(|_| may_try_again);
        self.forget_try(again.unwrap_or(0));
        again.map(|_| self.lowered.connectors[connector as usize].start)
    }

    /// Takes back all that has been bound or looked at since the path's last condition.
    #[inline(always)]
    pub(super) fn forget_try(&mut self, first_event: usize) {
        let depth = self.scratch.path.len();
        self.undo_to(self.scratch.path.last().map_or(0, |fork| fork.bindings));
        self.looks.iter_mut().for_each(|looks| looks.back_up_to(depth));
        self.scratch.listening.back_up_to(depth, first_event);
    }

    /// Gives the address at which the search goes on.
    pub(super) fn back_up(&mut self) -> Address {
        let Some(fork) = self.scratch.path.pop() else { return END };
        // Another occurrence of an event is no other path, so it is tried under either rule.
        if !self.code.rules.backtracking && fork.again.is_none() {
            self.abandon_path();
            self.cursor.floor = self.cursor.frame + 1;
            return SCAN;
        }
        self.cursor.tests_left += std::mem::take(&mut self.tests_withheld);
        self.scratch.ranked.truncate(fork.ranked_mark as usize);
        self.forget_try(fork.again.unwrap_or(0));
        let lowered = self.lowered.connectors[fork.connector as usize];
        if fork.again.is_some() { lowered.start } else { lowered.after }
    }

    /// Only a path with a condition that is no choice cuts a call or an action short.
    pub(super) fn is_waiting(&self) -> bool {
        let (code, frame) = (self.code, &self.stack.frames[self.cursor.frame]);
        let is_a_choice =
            |fork: &Fork| self.condition_of(fork).is_some_and(|it| it.choice.is_some());
        code.node(frame.node).waits() && !frame.done && self.scratch.path.iter().all(is_a_choice)
    }

    pub(super) fn condition_of(&self, fork: &Fork) -> Option<&Condition> {
        match self.code.connectors[fork.connector as usize].target {
            Target::Condition(condition) => Some(&self.code.conditions[condition as usize]),
            Target::Node(_) => None,
        }
    }

    #[cold]
    pub(super) fn endless_search(&mut self, at: Address) -> Fault {
        self.cursor.tests_left = 0;
        let path = &self.scratch.path[self.scratch.path.len() / 2..];
        let last = match self.lowered.spot(at) {
            Spot::Condition(index) => Some(&self.code.conditions[index as usize]),
            _ => None,
        };
        let conditions = path.iter().filter_map(|fork| self.condition_of(fork)).chain(last);
        let round = name_loop(conditions.map(|condition| condition.label.clone()));
        Fault::fatal(format!(
            "these conditions were tested over and over without reaching a node: {round}"
        ))
    }

    /// Takes the path that has been found, and so ends the search. Its bindings stay.
    #[inline(always)]
    pub(super) fn take_path(&mut self, entering: Option<u32>, last: u32, node: u32) {
        let code = self.code;
        if self.recovery.is_some() {
            return;
        }
        let mut is_interrupt = false;
        let (entered, mut rest) = (self.scratch.path.len(), entering.into_iter().chain([last]));
        for step in 0.. {
            let index =
                if step < entered { Some(self.scratch.path[step].connector) } else { rest.next() };
            let Some(index) = index else { break };
            let connector = &code.connectors[index as usize];
            is_interrupt |= connector.interrupt;
            if let Some(key) = self.lowered.connectors[index as usize].cooldown {
                self.start_cooldown(key);
            }
            self.emit(|code| {
                Event::Followed(code.site_beside(node, &connector.id), ConnectorIndex(index))
            });
        }
        self.take_events();
        self.scratch.undo.clear();
        self.end_path();
        if let Some(looks) = self.looks.take() {
            self.commit(looks);
        }
        // There is no coming back from a final node.
        self.found = Some(Way {
            node,
            is_interrupt: is_interrupt && code.node(node).kind != NodeKind::Final,
        });
    }

    #[inline(always)]
    fn follow(&mut self, frame: usize, Way { node, is_interrupt }: Way) -> Result<Scan, Fault> {
        if is_interrupt {
            return Ok(Scan::Interrupted(Interruption { owner: frame, node }));
        }
        let mode = self.stack.mode();
        if self.stack.frames.len() > frame + 1 {
            self.abort_frames(frame + 1)?;
        }
        self.cancel_action(frame);
        self.move_to(frame, node);
        Ok(Scan::Moved(mode))
    }
}

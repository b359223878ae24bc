//! The second half of a pass: finding the one transition, if any, that the stack takes.

use std::ops::Range;

use super::{Machine, name_loop};
use crate::code::{Condition, Mode, NodeKind, Target};
use crate::evaluate::Scope;
use crate::probe::Signal;
use crate::stack::{Interruption, Origin, Phase};
use crate::{Event, Fault, Host, Tracer};

pub(super) enum Scan {
    Stayed,
    /// With the mode that held before any frame was discarded.
    Moved(Mode),
    Interrupted(Interruption),
}

/// A connector into a true condition, with what is needed to back up over it.
#[derive(Clone, Debug)]
pub(super) struct Fork {
    connector: u32,
    untried: Range<u32>,
    undo_mark: usize,
}

impl<'a, H: Host, T: Tracer> Machine<'a, H, T> {
    /// Tests the frames from the base upward, so that callers outrank callees.
    #[inline]
    pub(super) fn scan(&mut self) -> Result<Scan, Fault> {
        self.signal(Signal::Scanning);
        for index in self.stack.floor()..self.stack.frames.len() {
            let frame = &self.stack.frames[index];
            if frame.phase != Phase::Ran || frame.suspended || frame.origin == Origin::Aside {
                continue;
            }
            let node = frame.node;
            self.frame = index;
            match self.search(node) {
                Ok(None) if self.recovery.is_none() => {}
                Ok(Some((connector, target))) if self.recovery.is_none() => {
                    return self.follow(index, connector, target);
                }
                // An error, or a `Retry()` or the like in a condition, outranks whatever was found.
                outcome => {
                    self.undo_to(0);
                    self.scratch.path.clear();
                    return outcome
                        .map(drop)
                        .or_else(|fault| self.raise_at(index, node, fault))
                        .map(|()| Scan::Stayed);
                }
            }
        }
        Ok(Scan::Stayed)
    }

    /// Looks for a way from a node to a node. Gives its last connector; the others are left in the path.
    #[inline(always)]
    fn search(&mut self, from: u32) -> Result<Option<(u32, u32)>, Fault> {
        let code = self.code;
        let node = code.node(from);
        let mut untried = node.exits.clone();
        loop {
            let Some(index) = untried.next() else {
                match self.scratch.path.pop() {
                    Some(fork) if code.rules.backtracking => {
                        self.undo_to(fork.undo_mark);
                        untried = fork.untried;
                        continue;
                    }
                    Some(_) => {
                        self.undo_to(0);
                        self.scratch.path.clear();
                    }
                    None => {}
                }
                return Ok(None);
            };
            let connector = &code.connectors[index as usize];
            let undo_mark = self.scratch.undo.len();
            self.signal(Signal::Trying(index));
            self.bind_on_trial(&connector.bindings)
                .map_err(|fault| fault.at(code.site_beside(from, &connector.id)))?;
            match connector.target {
                Target::Node(target) => {
                    if !self.scratch.path.is_empty()
                        || !node.waits()
                        || self.stack.frames[self.frame].done
                    {
                        return Ok(Some((index, target)));
                    }
                }
                Target::Condition(condition) => {
                    self.signal(Signal::Testing(condition));
                    let condition = &code.conditions[condition as usize];
                    let holds = self
                        .test(condition)
                        .map_err(|fault| fault.at(code.site_beside(from, &condition.id)))?;
                    self.emit(|code| Event::Tested(code.site_beside(from, &condition.id), holds));
                    if holds {
                        self.scratch.path.push(Fork { connector: index, untried, undo_mark });
                        untried = condition.exits.clone();
                        continue;
                    }
                }
            }
            self.undo_to(undo_mark);
        }
    }

    #[inline(always)]
    fn test(&mut self, condition: &'a Condition) -> Result<bool, Fault> {
        if self.tests_left == 0
            || self.scratch.path.len() >= self.code.rules.passes_per_tick as usize
        {
            return Err(self.endless_search(condition));
        }
        self.tests_left -= 1;
        self.bind_on_trial(&condition.bindings)?;
        let test = self.open(&condition.test);
        self.holds(test)
    }

    #[cold]
    fn endless_search(&self, last: &Condition) -> Fault {
        let path = &self.scratch.path[self.scratch.path.len() / 2..];
        let labels = path.iter().filter_map(|fork| {
            match self.code.connectors[fork.connector as usize].target {
                Target::Condition(condition) => {
                    Some(self.code.conditions[condition as usize].label.clone())
                }
                Target::Node(_) => None,
            }
        });
        let round = name_loop(labels.chain([last.label.clone()]));
        Fault::fatal(format!(
            "these conditions were tested over and over without reaching a node: {round}"
        ))
    }

    fn follow(&mut self, frame: usize, last: u32, target: u32) -> Result<Scan, Fault> {
        let code = self.code;
        let mut is_interrupt = false;
        for step in 0..=self.scratch.path.len() {
            let connector = &code.connectors
                [self.scratch.path.get(step).map_or(last, |fork| fork.connector) as usize];
            is_interrupt |= connector.interrupt;
            self.emit(|code| Event::Followed(code.site_beside(target, &connector.id)));
        }
        self.scratch.path.clear();
        self.scratch.undo.clear();
        // There is no coming back from a final node.
        if is_interrupt && code.node(target).kind != NodeKind::Final {
            return Ok(Scan::Interrupted(Interruption { owner: frame, node: target }));
        }
        let mode = self.stack.mode();
        self.abort_frames(frame + 1)?;
        self.cancel_action(frame);
        self.move_to(frame, target);
        Ok(Scan::Moved(mode))
    }
}

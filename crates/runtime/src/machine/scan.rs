//! The second half of a pass: finding the one transition, if any, that the stack takes.

use std::ops::Range;

use super::{Looks, Machine, name_loop};
use crate::code::{Condition, ConnectorIndex, Mode, Target};
use crate::evaluate::Scope;
use crate::probe::Signal;
use crate::shortcuts::{MOST_TESTS, Stop, Way};
use crate::stack::Interruption;
use crate::{Event, Fault, Host, Tracer};

pub(super) enum Scan {
    Stayed,
    /// A path was taken, with the mode that held before any frame was discarded.
    Moved(Mode),
    Interrupted(Interruption),
}

/// A connector into a true condition, with what is needed to back up over it.
#[derive(Clone, Debug)]
pub(super) struct Fork {
    connector: u32,
    untried: Untried,
    undo_mark: usize,
    ranked_mark: usize,
    /// Whether the path up to here has a condition that is no choice. Only such a path cuts a call or an action short.
    has_a_test: bool,
}

/// The connectors out of one element that are still to be tried.
#[derive(Clone, Debug)]
struct Untried {
    /// Connectors, or places among the ranked connectors.
    rest: Range<u32>,
    is_ranked: bool,
    /// The connector to try again first, and the place in the queue of events from which it then looks.
    again: Option<(u32, usize)>,
}

impl Untried {
    #[inline]
    fn in_order(exits: &Range<u32>) -> Self {
        Self { rest: exits.clone(), is_ranked: false, again: None }
    }

    fn ranked(places: Range<u32>) -> Self {
        Self { rest: places, is_ranked: true, again: None }
    }

    #[inline]
    fn next(&mut self, ranked: &[(f64, u32)]) -> Option<(u32, usize)> {
        self.again.take().or_else(|| {
            let next = self.rest.next()?;
            Some((if self.is_ranked { ranked[next as usize].1 } else { next }, 0))
        })
    }
}

impl<'a, H: Host, T: Tracer> Machine<'a, H, T> {
    /// Tests the frames from the base upward, so that callers outrank callees. It may have come some way already.
    #[inline(always)]
    pub(super) fn scan(&mut self, mut begun: Option<Stop>) -> Result<Scan, Fault> {
        self.signal(Signal::Scanning);
        let mut next = self.stack.floor();
        while next < self.stack.frames.len() {
            let (index, found) = match begun.take().map(Some).or_else(|| self.take_shortcuts(next))
            {
                Some(Some(stop)) => (stop.frame as usize, stop.found(&mut self.runners_fault)),
                Some(None) => break,
                None => (next, None),
            };
            next = index + 1;
            let frame = &self.stack.frames[index];
            if !frame.is_scanned() {
                continue;
            }
            let node = frame.node;
            self.frame = index;
            match found.unwrap_or_else(|| self.search(node)) {
                Ok(None) if self.recovery.is_none() => {}
                Ok(Some(way)) if self.recovery.is_none() => return self.follow(index, way),
                // An error, or a `Retry()` or the like in a condition, outranks whatever was found.
                outcome => return self.give_up(index, node, outcome.err()).map(|()| Scan::Stayed),
            }
        }
        Ok(Scan::Stayed)
    }

    /// Where they lead from a frame upward, if they may be taken.
    #[inline(always)]
    fn take_shortcuts(&mut self, first: usize) -> Option<Option<Stop>> {
        let is_within_budget =
            self.tests_left >= u64::from(MOST_TESTS) * self.stack.frames.len() as u64;
        let (mut runner, stack) = self.runner().filter(|_| is_within_budget)?;
        let stop = runner.scan(stack, first);
        self.tests_left -= runner.tests;
        Some(stop)
    }

    #[cold]
    fn give_up(&mut self, frame: usize, node: u32, fault: Option<Fault>) -> Result<(), Fault> {
        self.undo_to(0);
        self.scratch.path.clear();
        fault.map_or(Ok(()), |fault| self.raise_at(frame, node, fault))
    }

    /// Looks for a way from a node to a node.
    fn search(&mut self, from: u32) -> Result<Option<Way>, Fault> {
        self.looks = Some(Looks::default());
        let found = self.try_paths(from);
        self.scratch.ranked.clear();
        self.scratch.listening.back_up_to(0, 0);
        if let (Some(looks), Ok(Some(_))) = (self.looks.take(), &found) {
            self.commit(looks);
        }
        found
    }

    #[inline]
    fn try_paths(&mut self, from: u32) -> Result<Option<Way>, Fault> {
        let code = self.code;
        let node = code.node(from);
        let mut untried = Untried::in_order(&node.exits);
        loop {
            let Some((index, first_event)) = untried.next(&self.scratch.ranked) else {
                match self.scratch.path.pop() {
                    // Another occurrence of an event is no other path, so it is tried under either rule.
                    Some(fork) if code.rules.backtracking || fork.untried.again.is_some() => {
                        self.undo_to(fork.undo_mark);
                        self.scratch.ranked.truncate(fork.ranked_mark);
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
            let (undo_mark, ranked_mark) = (self.scratch.undo.len(), self.scratch.ranked.len());
            if let Some(looks) = &mut self.looks {
                looks.back_up_to(self.scratch.path.len());
            }
            self.scratch.listening.back_up_to(self.scratch.path.len(), first_event);
            self.signal(Signal::Trying(index));
            if connector.on.as_deref().is_some_and(|on| self.stack.outcome(self.frame) != Some(on))
            {
                continue;
            }
            self.bind_on_trial(&connector.bindings)
                .map_err(|fault| fault.at(code.site_beside(from, &connector.id)))?;
            let has_a_test = self.scratch.path.last().is_some_and(|fork| fork.has_a_test);
            match connector.target {
                Target::Node(target) => {
                    if has_a_test || !node.waits() || self.stack.frames[self.frame].done {
                        return Ok(self.recovery.is_none().then(|| self.take_path(index, target)));
                    }
                }
                Target::Condition(condition) => {
                    self.signal(Signal::Testing(condition));
                    let condition = &code.conditions[condition as usize];
                    let holds = self
                        .test(condition)
                        .or_else(|fault| self.excuse_an_empty_list(fault))
                        .map_err(|fault| fault.at(code.site_beside(from, &condition.id)))?;
                    self.emit(|code| Event::Tested(code.site_beside(from, &condition.id), holds));
                    untried.again = self.scratch.listening.next.map(|first| (index, first));
                    if holds {
                        let has_a_test = has_a_test || condition.choice.is_none();
                        let fork =
                            Fork { connector: index, untried, undo_mark, ranked_mark, has_a_test };
                        self.scratch.path.push(fork);
                        untried = match condition.choice {
                            Some(by) => Untried::ranked(self.rank(by, condition.exits.clone())?),
                            None => Untried::in_order(&condition.exits),
                        };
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

    /// A condition that needs an item of an empty list is false. Any other error stands.
    #[cold]
    fn excuse_an_empty_list(&mut self, fault: Fault) -> Result<bool, Fault> {
        if !std::mem::take(&mut self.iteration.has_met_an_empty_list) {
            return Err(fault);
        }
        self.scratch.arguments.clear();
        Ok(false)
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

    /// Takes the path that has been found. Its bindings stay.
    fn take_path(&mut self, last: u32, target: u32) -> Way {
        let code = self.code;
        let mut is_interrupt = false;
        for step in 0..=self.scratch.path.len() {
            let id =
                ConnectorIndex(self.scratch.path.get(step).map_or(last, |fork| fork.connector));
            let connector = &code.connectors[id.0 as usize];
            is_interrupt |= connector.interrupt;
            if let Target::Condition(condition) = connector.target {
                self.start_cooldown(&code.conditions[condition as usize]);
            }
            self.emit(|code| Event::Followed(code.site_beside(target, &connector.id), id));
        }
        self.take_events();
        self.scratch.path.clear();
        self.scratch.undo.clear();
        Way::new(code, target, is_interrupt)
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

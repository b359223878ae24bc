//! How frames come onto the stack, move from node to node, and leave.

use super::{Machine, name_loop};
use crate::code::{FAILED, Mode, Step};
use crate::stack::{Interruption, Origin};
use crate::{Departure, Event, Fault, Host, Tracer};

/// Each level of always blocks that abort further frames takes room on the thread's own stack.
const MOST_NESTED_CLEANUPS: u32 = 16;

impl<H: Host, T: Tracer> Machine<'_, H, T> {
    pub(super) fn push(
        &mut self,
        node: u32,
        origin: Origin,
        interruption: Option<Interruption>,
    ) -> Result<(), Fault> {
        let depth = self.stack.frames.len();
        if depth >= self.code.rules.stack_depth.into() {
            let upper = &self.stack.frames[depth / 2..];
            let chain =
                name_loop(upper.iter().map(|frame| self.code.site(frame.node).behavior.to_owned()));
            return Err(Fault::fatal(format!(
                "these calls went {depth} behaviors deep without returning: {chain}"
            )));
        }
        self.set_action_suspended(true);
        let visit = self.state.agents[self.seat].next_visit();
        self.stack.push(self.code, node, origin, visit, interruption);
        self.stack.start_timers(self.code, depth, self.state.tick);
        self.emit(|code| match origin {
            Origin::Aside => Event::Interrupted(code.site(node)),
            _ => Event::Pushed(code.site(node)),
        });
        Ok(())
    }

    /// Makes a node current. It runs when its frame is next on top.
    #[inline]
    pub(super) fn move_to(&mut self, frame: usize, node: u32) {
        let visit = self.state.agents[self.seat].next_visit();
        self.stack.frames[frame].move_to(node, visit);
        self.stack.start_timers(self.code, frame, self.state.tick);
    }

    pub(super) fn pop(&mut self, departure: Departure) {
        let (node, origin) = (self.top().node, self.top().origin);
        self.stack.pop();
        if origin != Origin::Aside {
            self.emit(|code| Event::Popped(code.site(node), departure));
        }
    }

    /// Moves the top frame to its always node, if it has one that it has not entered yet.
    pub(super) fn enter_always(&mut self) -> bool {
        let index = self.stack.frames.len() - 1;
        let frame = &mut self.stack.frames[index];
        let is_due = !frame.always_entered && frame.origin != Origin::Aside;
        let Some(always) = self.code.variant_of(frame.node).always.filter(|_| is_due) else {
            return false;
        };
        frame.always_entered = true;
        self.move_to(index, always);
        true
    }

    /// The top frame has reached its end. Returns whether another pass is due.
    pub(super) fn finish(&mut self) -> Result<bool, Fault> {
        let (index, top) = (self.stack.frames.len() - 1, *self.top());
        if let Some(outcome) =
            self.code.node(top.node).outcome.as_ref().filter(|_| !top.always_entered)
        {
            self.stack.detail_mut(index).ending = Some(outcome.clone());
        }
        if self.enter_always() {
            return Ok(false);
        }
        let again = self.stack.mode() != Mode::OneTick;
        let origin = top.origin;
        if origin == Origin::Aborted {
            self.pop(Departure::Aborted);
            return Ok(false);
        }
        if let Some(fault) = self.stack.detail(index).and_then(|detail| detail.pending.clone()) {
            return self.pass_on(fault).map(|()| again);
        }
        let outcome = self.stack.detail(index).and_then(|detail| detail.ending.clone());
        if let Some(outcome) = &outcome {
            self.emit(|code| Event::Concluded(code.site(top.node), outcome));
        }
        let Some(parent) = self.stack.parent(index) else {
            self.pop(Departure::Finished);
            return Ok(false);
        };
        let handed_back = self.hand_back(parent);
        self.pop(Departure::Finished);
        if let Err(fault) = handed_back {
            return self.raise_at(parent, self.stack.frames[parent].node, fault).map(|()| again);
        }
        let frame = &mut self.stack.frames[parent];
        match origin {
            // A new visit, or the `Chance` or `For` that led to the interrupt would hold for ever.
            Origin::Handler | Origin::Aside => {
                frame.visit = self.state.agents[self.seat].next_visit();
                if self.code.is_timed(frame.node) {
                    self.stack.timers_mut(parent).marks.clear();
                }
            }
            Origin::Called => {
                (frame.done, frame.failed) = (true, outcome.as_deref() == Some(FAILED));
                if outcome.is_some() {
                    self.stack.detail_mut(parent).outcome = outcome;
                }
                self.end_item(parent);
            }
            _ => frame.done |= !frame.has_action,
        }
        self.set_action_suspended(false);
        Ok(again)
    }

    /// Copies the top frame's out parameters to its caller's variables.
    #[inline]
    fn hand_back(&mut self, parent: usize) -> Result<(), Fault> {
        let (code, index) = (self.code, self.stack.frames.len() - 1);
        let caller = &self.stack.frames[parent];
        let step = match (self.top().origin, self.stack.interruption(index)) {
            (Origin::Handler, Some(interruption)) => code.node(interruption.node).steps.last(),
            (Origin::Called, _) => code.node(caller.node).steps[..caller.step.into()].last(),
            _ => None,
        };
        let Some(Step::Call(call)) = step else { return Ok(()) };
        self.cursor.frame = parent;
        for output in &call.outputs {
            let value = code.convert(self.stack.read(index, output.parameter), output.slot.ty)?;
            self.write_named(&output.name, output.slot, value);
        }
        Ok(())
    }

    /// Aborts frames until `keep` are left, innermost first. Each runs its always block at once.
    #[inline]
    pub(super) fn abort_frames(&mut self, keep: usize) -> Result<(), Fault> {
        while self.stack.frames.len() > keep {
            let index = self.stack.frames.len() - 1;
            self.cancel_action(index);
            if self.enter_always() {
                self.clean_up(index)?;
            }
            self.drop_frames(index);
        }
        Ok(())
    }

    /// Runs the always block that the top frame has entered, until it ends or would have to wait.
    #[cold]
    fn clean_up(&mut self, index: usize) -> Result<(), Fault> {
        let frame = &mut self.stack.frames[index];
        if self.cleanups == MOST_NESTED_CLEANUPS {
            let message = format!(
                "always blocks aborted one another more than {MOST_NESTED_CLEANUPS} levels deep"
            );
            return Err(Fault::fatal(message).at(self.code.site(frame.node)));
        }
        (frame.origin, frame.mode, frame.floor) = (Origin::Aborted, Mode::OneTick, index as u16);
        self.cleanups += 1;
        self.run_passes(index, false, None)?;
        self.cleanups -= 1;
        Ok(())
    }

    /// Takes frames off until `keep` are left, cancelling their actions and running nothing.
    pub(super) fn drop_frames(&mut self, keep: usize) {
        for index in (keep..self.stack.frames.len()).rev() {
            self.cancel_action(index);
            self.pop(Departure::Aborted);
        }
    }
}

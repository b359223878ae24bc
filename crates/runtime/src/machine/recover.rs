//! Errors: catch and always nodes, `Retry`, `Resume` and `Rethrow`.

use super::Machine;
use crate::code::NodeKind;
use crate::stack::{Caught, Origin, Phase};
use crate::{Departure, Event, Fault, Host, Tracer};

#[derive(Clone, Copy, Debug)]
pub(super) enum Recovery {
    Retry,
    Resume,
    Rethrow,
}

impl<H: Host, T: Tracer> Machine<'_, H, T> {
    /// Raises a new error in a frame. It comes back only if it stops the agent.
    #[cold]
    pub(super) fn raise_at(&mut self, frame: usize, node: u32, fault: Fault) -> Result<(), Fault> {
        let fault = fault.at(self.code.site(node));
        self.recovery = None;
        if fault.is_fatal() {
            return Err(fault);
        }
        self.emit(|_| Event::Raised(&fault));
        if self.catch(frame, &fault)? || self.defer(&fault) { Ok(()) } else { self.pass_on(fault) }
    }

    /// Pops the top frame, and raises its error in the frames that it would return to.
    pub(super) fn pass_on(&mut self, fault: Fault) -> Result<(), Fault> {
        loop {
            let parent = self
                .stack
                .parent(self.stack.frames.len() - 1)
                .filter(|_| self.top().origin != Origin::Aborted);
            self.pop(Departure::Failed);
            let Some(parent) = parent else { return Err(fault) };
            if self.catch(parent, &fault)? || self.defer(&fault) {
                return Ok(());
            }
        }
    }

    /// Brings a frame to the top with nothing running, and moves it to its catch node if it has one.
    fn catch(&mut self, index: usize, fault: &Fault) -> Result<bool, Fault> {
        self.clear_above(index)?;
        let frame = self.stack.frames[index];
        let Some(catch) =
            self.code.variant_of(frame.node).catch.filter(|_| frame.origin != Origin::Aside)
        else {
            return Ok(false);
        };
        // Whatever the node waited for is gone, so after `Resume` it must wait no more.
        let done = frame.done || self.code.node(frame.node).waits();
        let caught = Caught { node: frame.node, step: frame.step, done, fault: fault.clone() };
        self.stack.detail_mut(index).caught = Some(Box::new(caught));
        self.stack.frames[index].done = true;
        self.move_to(index, catch);
        Ok(true)
    }

    /// Holds an error back while the top frame runs its always block, if it has one to run.
    fn defer(&mut self, fault: &Fault) -> bool {
        let has_entered = self.enter_always();
        if has_entered {
            self.stack.detail_mut(self.stack.frames.len() - 1).pending = Some(fault.clone());
        }
        has_entered
    }

    fn clear_above(&mut self, frame: usize) -> Result<(), Fault> {
        self.abort_frames(frame + 1)?;
        self.cancel_action(frame);
        Ok(())
    }

    pub(super) fn caught(&self, frame: usize) -> Option<&Caught> {
        self.stack.detail(frame)?.caught.as_deref()
    }

    /// Notes a recovery, to be carried out when the expression that asks for it has ended.
    pub(super) fn ask_to(&mut self, recovery: Recovery) -> Result<(), Fault> {
        if self.caught(self.cursor.frame).is_none() {
            return Err(Fault::new(format!(
                "`{recovery:?}()` only works after a catch node has caught an error"
            )));
        }
        self.recovery = Some((recovery, self.cursor.frame));
        Ok(())
    }

    #[cold]
    pub(super) fn recover(&mut self, recovery: Recovery, index: usize) -> Result<(), Fault> {
        let Some(caught) = self.caught(index).cloned() else { return Ok(()) };
        self.clear_above(index)?;
        if let Recovery::Rethrow = recovery {
            return if self.defer(&caught.fault) { Ok(()) } else { self.pass_on(caught.fault) };
        }
        self.move_to(index, caught.node);
        let node = self.code.node(caught.node);
        let frame = &mut self.stack.frames[index];
        frame.done = caught.done;
        // A pushed behavior can fail before the node below it has begun, and that node is still to run.
        let has_begun = caught.step > 0 || (node.steps.is_empty() && node.kind != NodeKind::Final);
        if matches!(recovery, Recovery::Resume) && has_begun {
            let has_steps_left =
                node.kind == NodeKind::Compound && usize::from(caught.step) < node.steps.len();
            (frame.step, frame.phase) = if has_steps_left {
                (caught.step, Phase::InProgress)
            } else {
                (node.steps.len() as u16, Phase::Ran)
            };
            // Only the item has failed, so the node goes on with the next.
            if node.each().is_some_and(|(first, _)| caught.step > first + 1) {
                frame.failed = false;
                self.end_item(index);
            }
        }
        Ok(())
    }
}

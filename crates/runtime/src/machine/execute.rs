//! The first half of a pass: running the current node, and the lasting action that it may start.

use super::Machine;
use crate::code::{Call, Formula, Mode, Node, NodeIndex, NodeKind, Op, Step};
use crate::evaluate::Scope;
use crate::stack::{Action, Interruption, Origin, Phase};
use crate::{ActionId, Event, Fault, Host, HostCall, Progress, Tracer};

impl<'a, H: Host, T: Tracer> Machine<'a, H, T> {
    /// Runs the top frame's node, unless it has run. Returns whether another pass is due.
    #[inline]
    pub(super) fn execute(&mut self) -> Result<bool, Fault> {
        let index = self.stack.frames.len() - 1;
        let frame = self.stack.frames[index];
        if !frame.has_work() {
            return Ok(false);
        }
        self.frame = index;
        if frame.phase == Phase::Entered {
            self.emit(|code| Event::Ran(code.site(frame.node), NodeIndex(frame.node)));
            let shortcut = self.runner().and_then(|(mut runner, stack)| {
                runner.run(&mut stack.frames[index], &mut stack.numbers)
            });
            if let Some(has_worked) = shortcut {
                return if has_worked { Ok(false) } else { self.raise_the_runners() };
            }
        }
        if frame.phase == Phase::Ran || self.code.node(frame.node).kind == NodeKind::Final {
            return self.finish();
        }
        self.run_steps().or_else(|fault| self.raise_at(index, frame.node, fault).map(|()| false))
    }

    /// Raises the runner's error, if it has one, in the top frame.
    #[cold]
    pub(super) fn raise_the_runners(&mut self) -> Result<bool, Fault> {
        let Some(fault) = self.runners_fault.take() else { return Ok(false) };
        self.raise_at(self.stack.frames.len() - 1, self.top().node, fault).map(|()| false)
    }

    #[inline]
    fn run_steps(&mut self) -> Result<bool, Fault> {
        let index = self.frame;
        let frame = &mut self.stack.frames[index];
        let node = self.code.node(frame.node);
        let is_compound = node.kind == NodeKind::Compound;
        frame.phase = if is_compound { Phase::InProgress } else { Phase::Ran };
        while let Some(step) = self.next_step(node)? {
            self.stack.frames[index].step += 1;
            match step {
                Step::Start { function, arguments } => {
                    return self.start_action(*function, arguments).map(|()| false);
                }
                Step::Wait(seconds) => return self.start_waiting(seconds).map(|()| false),
                Step::Call(call) => return self.call(call, None).map(|()| !is_compound),
                Step::Each(each) => {
                    if !self.begin_round(each)? {
                        let frame = &mut self.stack.frames[index];
                        (frame.step, frame.done) = (node.steps.len() as u16, true);
                        break;
                    }
                }
                _ => self.perform(step)?,
            }
            // What a step asks for takes effect before the next one.
            let has_asked = self.recovery.is_some() || !self.scratch.requests.is_empty();
            if is_compound
                && has_asked
                && usize::from(self.stack.frames[index].step) < node.steps.len()
            {
                return Ok(false);
            }
        }
        self.stack.frames[index].phase = Phase::Ran;
        Ok(false)
    }

    /// The running frame's next step. An Each node whose steps take no time goes through all its items at once.
    #[inline]
    fn next_step(&mut self, node: &'a Node) -> Result<Option<&'a Step>, Fault> {
        let step = node.steps.get(usize::from(self.stack.frames[self.frame].step));
        let (None, Some((first, each))) = (step, node.each()) else { return Ok(step) };
        self.iteration.spend_item()?;
        let has_another = self.advance(each);
        let frame = &mut self.stack.frames[self.frame];
        match has_another {
            true => frame.step = first + 1,
            false => frame.done = true,
        }
        Ok(node.steps.get(usize::from(frame.step)))
    }

    /// Carries out a step that takes no time.
    #[inline(always)]
    pub(super) fn perform(&mut self, step: &'a Step) -> Result<(), Fault> {
        match step {
            Step::Bind(binding) => self.bind(binding),
            Step::Do(formula) => match &self.open(formula).op {
                Op::Host(function, arguments) if !T::IS_ON && self.is_action(*function) => {
                    self.call_host(*function, arguments).map(drop)
                }
                _ => self.value(&formula.expr).map(drop),
            },
            Step::Start { .. } | Step::Wait(_) | Step::Call(_) | Step::Each(_) => Ok(()),
        }
    }

    #[inline]
    fn is_action(&self, function: u32) -> bool {
        self.code.functions[function as usize].returns.is_none()
    }

    fn call(&mut self, call: &'a Call, interruption: Option<Interruption>) -> Result<(), Fault> {
        self.gather(&call.arguments)?;
        let node = self.globals().choose(call.behavior)?;
        if interruption.is_none() {
            self.stack.clear_ending(self.frame);
        }
        self.push(
            node,
            if interruption.is_some() { Origin::Handler } else { Origin::Called },
            interruption,
        )?;
        if !self.scratch.arguments.is_empty() {
            self.stack.pass(self.code, self.scratch.arguments.drain(..));
        }
        Ok(())
    }

    /// Runs the node that an interrupt led to, while the interrupted frame stays as it was.
    pub(super) fn start_handler(&mut self, interruption: Interruption) -> Result<bool, Fault> {
        let Interruption { owner, node } = interruption;
        let is_a_call = self.code.node(node).kind == NodeKind::Call;
        let Some((Step::Call(call), bindings)) =
            self.code.node(node).steps.split_last().filter(|_| is_a_call)
        else {
            self.push(node, Origin::Aside, Some(interruption))?;
            return self.execute();
        };
        self.frame = owner;
        self.emit(|code| Event::Ran(code.site(node), NodeIndex(node)));
        match bindings
            .iter()
            .try_for_each(|step| self.perform(step))
            .and_then(|()| self.call(call, Some(interruption)))
        {
            Ok(()) => Ok(true),
            Err(fault) => self.raise_at(owner, node, fault).map(|()| false),
        }
    }

    fn start_action(&mut self, function: u32, arguments: &'a [Formula]) -> Result<(), Fault> {
        self.gather(arguments)?;
        let id = self.next_action();
        self.host.start(
            id,
            HostCall {
                agent: self.agent,
                function: function as usize,
                arguments: &self.scratch.arguments,
            },
        )?;
        self.scratch.arguments.clear();
        self.take_up_action(id, function);
        Ok(())
    }

    pub(super) fn next_action(&mut self) -> ActionId {
        self.state.last_action += 1;
        ActionId(self.state.last_action)
    }

    /// Makes an action that has just started the running frame's.
    pub(super) fn take_up_action(&mut self, id: ActionId, function: u32) {
        let action = Action { id, function, is_suspended: false };
        self.emit(|code| Event::Started(id, action.name(code)));
        self.stack.detail_mut(self.frame).action = Some(action);
        self.stack.frames[self.frame].has_action = true;
        self.stack.clear_ending(self.frame);
    }

    /// Asks after the top frame's lasting action. Its end counts as a return, so this says whether another pass is due.
    #[inline]
    pub(super) fn poll(&mut self) -> bool {
        if !self.stack.frames.last().is_some_and(|top| top.has_action) {
            return false;
        }
        let index = self.stack.frames.len() - 1;
        let Some(action) = self.stack.detail_mut(index).action else { return false };
        let progress = match action.is_the_hosts() {
            true => {
                self.host.poll_after(self.agent, action.id, self.code.rules.seconds_in(self.gap))
            }
            false => self.poll_wait(index),
        };
        progress != Progress::Running && self.end_action(progress)
    }

    /// Ends the top frame's action. Says whether another pass is due.
    pub(super) fn end_action(&mut self, progress: Progress) -> bool {
        let index = self.stack.frames.len() - 1;
        if let Some(action) = self.stack.take_action(index) {
            self.emit(|_| Event::Ended(action.id, progress));
        }
        let frame = &mut self.stack.frames[index];
        (frame.done, frame.failed) = (true, progress == Progress::Failed);
        self.end_item(index);
        self.stack.mode() != Mode::OneTick
    }

    #[inline]
    pub(super) fn cancel_action(&mut self, frame: usize) {
        if let Some(action) = self.stack.take_action(frame) {
            if action.is_the_hosts() {
                self.host.cancel(self.agent, action.id);
            }
            self.emit(|_| Event::Cancelled(action.id));
        }
    }

    /// Suspends or resumes the top frame's action. An action runs only while its frame is on top.
    #[inline]
    pub(super) fn set_action_suspended(&mut self, is_suspended: bool) {
        if !self.stack.frames.last().is_some_and(|top| top.has_action) {
            return;
        }
        let action = &mut self.stack.detail_mut(self.stack.frames.len() - 1).action;
        if let Some(action) = action.as_mut().filter(|action| action.is_suspended != is_suspended) {
            action.is_suspended = is_suspended;
            match is_suspended {
                _ if !action.is_the_hosts() => {}
                true => self.host.suspend(self.agent, action.id),
                false => self.host.resume(self.agent, action.id),
            }
        }
    }
}

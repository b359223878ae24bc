//! The first half of a pass: running the current node, and the lasting action that it may start.

use std::ops::Range;

use super::Machine;
use crate::bytecode::{Address, Boxed, END, Registers, SCAN, Scope};
use crate::code::{Call, Mode, Node, NodeIndex, NodeKind, Step};
use crate::globals::Globals;
use crate::stack::{Action, Interruption, Origin, Phase};
use crate::{ActionId, Event, Fault, Host, HostCall, Progress, Tracer, Value};

impl<'a, H: Host, T: Tracer> Machine<'a, H, T> {
    /// The address at which the rest of this pass is code alone, if it is: the top frame's steps, if any are due, and a scan.
    #[inline(always)]
    pub(super) fn begin_plain_pass(&mut self) -> Option<Address> {
        let index = self.stack.frames.len() - 1;
        let top = &mut self.stack.frames[index];
        if !top.has_work() {
            return Some(SCAN);
        }
        let (node, pass) = (top.node, top.begin_plain_pass(&self.lowered.nodes)?);
        (self.cursor.frame, self.cursor.locals) = (index, top.numbers);
        self.emit(|code| Event::Ran(code.site(node), NodeIndex(node)));
        Some(pass)
    }

    /// Runs the top frame's node, unless it has run. Returns whether another pass is due.
    #[inline(never)]
    pub(super) fn execute(&mut self) -> Result<bool, Fault> {
        let index = self.stack.frames.len() - 1;
        let frame = self.stack.frames[index];
        if !frame.has_work() {
            return Ok(false);
        }
        self.cursor.frame = index;
        if frame.phase == Phase::Entered {
            self.emit(|code| Event::Ran(code.site(frame.node), NodeIndex(frame.node)));
        }
        if frame.phase == Phase::Ran || self.code.node(frame.node).kind == NodeKind::Final {
            return self.finish();
        }
        self.run_steps().or_else(|fault| self.raise_at(index, frame.node, fault).map(|()| false))
    }

    #[inline]
    fn run_steps(&mut self) -> Result<bool, Fault> {
        let index = self.cursor.frame;
        let frame = &mut self.stack.frames[index];
        let (node_index, node) = (frame.node, self.code.node(frame.node));
        let is_compound = node.kind == NodeKind::Compound;
        frame.phase = if is_compound { Phase::InProgress } else { Phase::Ran };
        while let Some(step) = self.next_step(node)? {
            let position = self.stack.frames[index].step;
            self.stack.frames[index].step += 1;
            if let Step::Each(_) = step {
                self.stack.clear_ending(index);
            }
            let results = self.evaluate(node_index, position)?;
            match step {
                Step::Bind(_) | Step::Do(_) => {}
                Step::Start { function, .. } => {
                    return self.start_action(*function, results).map(|()| false);
                }
                Step::Wait(_) => {
                    self.start_waiting(self.results(results)[0].number());
                    return Ok(false);
                }
                Step::Call(call) => return self.call(call, results, None).map(|()| !is_compound),
                Step::Each(each) => {
                    if !self.begin_round(each, self.results(results)[0].clone())? {
                        let frame = &mut self.stack.frames[index];
                        (frame.step, frame.done) = (node.steps.len() as u16, true);
                        break;
                    }
                }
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
        let step = node.steps.get(usize::from(self.stack.frames[self.cursor.frame].step));
        let (None, Some((first, each))) = (step, node.each()) else { return Ok(step) };
        self.spend_item()?;
        let has_another = self.advance(each);
        let frame = &mut self.stack.frames[self.cursor.frame];
        match has_another {
            true => frame.step = first + 1,
            false => frame.done = true,
        }
        Ok(node.steps.get(usize::from(frame.step)))
    }

    /// Runs the code of a node's step with the running frame's variables, and says where its results are.
    #[inline(always)]
    fn evaluate(&mut self, node: u32, step: u16) -> Result<&'a Range<Boxed>, Fault> {
        let lowered = self.lowered;
        let step =
            &lowered.steps[lowered.nodes[node as usize].first_step as usize + usize::from(step)];
        if step.start != END {
            self.cursor.locals = self.stack.frames[self.cursor.frame].numbers;
            self.interpret(step.start).map_err(|(fault, _)| fault)?;
        }
        Ok(&step.results)
    }

    fn results(&self, results: &Range<Boxed>) -> &[Value] {
        Registers::values_in(&self.registers, results)
    }

    fn call(
        &mut self,
        call: &Call,
        arguments: &Range<Boxed>,
        interruption: Option<Interruption>,
    ) -> Result<(), Fault> {
        let node = Globals::of(self).choose(call.behavior)?;
        if interruption.is_none() {
            self.stack.clear_ending(self.cursor.frame);
        }
        self.push(
            node,
            if interruption.is_some() { Origin::Handler } else { Origin::Called },
            interruption,
        )?;
        if !arguments.is_empty() {
            self.stack.pass(self.code, Registers::values_in(&self.registers, arguments));
        }
        Ok(())
    }

    /// Runs the node that an interrupt led to, while the interrupted frame stays as it was.
    #[inline(never)]
    pub(super) fn start_handler(&mut self, interruption: Interruption) -> Result<bool, Fault> {
        let Interruption { owner, node } = interruption;
        let is_a_call = self.code.node(node).kind == NodeKind::Call;
        let Some((Step::Call(call), bindings)) =
            self.code.node(node).steps.split_last().filter(|_| is_a_call)
        else {
            self.push(node, Origin::Aside, Some(interruption))?;
            return self.execute();
        };
        self.cursor.frame = owner;
        self.emit(|code| Event::Ran(code.site(node), NodeIndex(node)));
        let last = bindings.len() as u16;
        let arguments = (0..last)
            .try_for_each(|step| self.evaluate(node, step).map(drop))
            .and_then(|()| self.evaluate(node, last));
        match arguments.and_then(|arguments| self.call(call, arguments, Some(interruption))) {
            Ok(()) => Ok(true),
            Err(fault) => self.raise_at(owner, node, fault).map(|()| false),
        }
    }

    fn start_action(&mut self, function: u32, arguments: &Range<Boxed>) -> Result<(), Fault> {
        let id = self.next_action();
        let arguments = Registers::values_in(&self.registers, arguments);
        self.host.start(id, HostCall::new(self.agent, function as usize, arguments))?;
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
        self.stack.set_action(action);
        self.stack.clear_ending(self.cursor.frame);
    }

    /// Asks after the top frame's lasting action. Its end counts as a return, so this says whether another pass is due.
    #[inline(always)]
    pub(super) fn poll(&mut self) -> bool {
        let Some(&mut action) = self.stack.top_action_mut() else { return false };
        let progress = match action.is_the_hosts() {
            true => {
                let seconds = if self.gap == 1 {
                    self.tick_seconds
                } else {
                    self.code.rules.seconds_in(self.gap)
                };
                self.host.poll_after(self.agent, action.id, seconds)
            }
            false => self.poll_wait(self.stack.frames.len() - 1),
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
        let action = self.stack.top_action_mut();
        if let Some(action) = action.filter(|action| action.is_suspended != is_suspended) {
            action.is_suspended = is_suspended;
            match is_suspended {
                _ if !action.is_the_hosts() => {}
                true => self.host.suspend(self.agent, action.id),
                false => self.host.resume(self.agent, action.id),
            }
        }
    }
}

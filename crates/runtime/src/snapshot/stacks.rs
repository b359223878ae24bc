//! Puts saved frames back on a stack, as far as the program still allows.

use super::SavedFrame;
use super::renames::{Namespace, Renames};
use super::variables::Carried;
use crate::code::{Code, NodeKind, Step, Variant};
use crate::globals::Globals;
use crate::stack::{Action, Caught, Interruption, Origin, Phase, Stack};
use crate::{AgentId, Host};

pub(super) struct StackRestorer<'a> {
    code: &'a Code,
    renames: Renames<'a>,
    agent: AgentId,
    stack: Stack,
}

/// Why a frame cannot go on where it was.
enum Obstacle {
    /// Its node, or the call or interrupt that led to it, is gone or does something else.
    Chart,
    /// It has lost a value, so nothing that it has worked out can be trusted. This is the cause, as a clause.
    Value(String),
}

impl<'a> StackRestorer<'a> {
    pub fn new(renames: Renames<'a>, agent: AgentId) -> Self {
        Self { code: renames.code, renames, agent, stack: Stack::default() }
    }

    /// Gives the stack and, if a frame could not go on, its depth, its behavior and the cause.
    pub fn restore(
        mut self,
        saved: &'a [SavedFrame],
        globals: Globals,
        host: &mut impl Host,
    ) -> (Stack, Option<(usize, &'a str, String)>) {
        for (depth, frame) in saved.iter().enumerate() {
            let has_callee =
                saved.get(depth + 1).is_some_and(|above| above.origin == Origin::Called);
            let Err(obstacle) = self.push_as_it_was(frame, has_callee) else { continue };
            let actions = saved[depth..].iter().rev().filter_map(|frame| frame.action.as_ref());
            for action in actions.filter(|action| action.is_the_hosts()) {
                host.cancel(self.agent, action.id);
            }
            if self.start_again(frame, &obstacle, globals).is_none() {
                self.go_on_below(frame, host);
            }
            let cause = match obstacle {
                Obstacle::Value(cause) => cause,
                Obstacle::Chart if self.behavior_of(frame).is_none() => "it is gone".to_owned(),
                Obstacle::Chart => {
                    format!("its node `{}` or the way to it has changed", frame.node)
                }
            };
            return (self.stack, Some((depth, self.renames.behavior(&frame.behavior), cause)));
        }
        (self.stack, None)
    }

    fn push_as_it_was(&mut self, saved: &'a SavedFrame, has_callee: bool) -> Result<(), Obstacle> {
        let code = self.code;
        let behavior = self.behavior_of(saved).ok_or(Obstacle::Chart)?;
        let interruption = self.link(saved, behavior).ok_or(Obstacle::Chart)?;
        let node = self.find_node(behavior, saved).ok_or(Obstacle::Chart)?;
        let carried = self.carry(saved, node);
        if let Some(clause) = carried.lost.first() {
            return Err(Obstacle::Value(format!("its variable {clause}")));
        }
        if let Some(name) = self.parameter_without_value(saved, node, &carried) {
            return Err(Obstacle::Value(format!("its parameter `{name}` has no saved value")));
        }
        let caught = saved.caught.as_ref().map(|caught| {
            let gone = || {
                Obstacle::Value(format!("the node `{}` of its caught error is gone", caught.node))
            };
            let node = node_in(code, code.variant_of(node), &caught.node).ok_or_else(gone)?;
            let step = caught.step.min(code.node(node).steps.len() as u16);
            Ok(Caught { node, step, done: caught.done, fault: caught.fault.clone() })
        });
        let caught = caught.transpose()?;
        let (step, action) = self.progress(saved, node, has_callee).ok_or(Obstacle::Chart)?;

        let top = self.push(saved, node, interruption, carried);
        let frame = &mut self.stack.frames[top];
        (frame.phase, frame.step) = (saved.phase, step);
        (frame.done, frame.failed, frame.always_entered) =
            (saved.done, saved.failed, saved.always_entered);
        action.into_iter().for_each(|action| self.stack.set_action(action));
        if caught.is_some() || saved.pending.is_some() {
            let detail = self.stack.detail_mut(top);
            (detail.caught, detail.pending) = (caught.map(Box::new), saved.pending.clone());
        }
        Ok(())
    }

    /// The node's next step and its lasting action, unless the node now does something else.
    fn progress(
        &self,
        saved: &'a SavedFrame,
        node: u32,
        has_callee: bool,
    ) -> Option<(u16, Option<Action>)> {
        let node = self.code.node(node);
        let is_compound = node.kind == NodeKind::Compound;
        let step = match saved.phase {
            // An Each node may be between two items, or between two rounds.
            Phase::Entered if let Some((first, _)) = node.each() => {
                saved.step.min(first + 1).into()
            }
            Phase::Entered => 0,
            Phase::Ran if node.kind == NodeKind::Final => return None,
            Phase::Ran => node.steps.len(),
            Phase::InProgress => Some(usize::from(saved.step))
                .filter(|step| is_compound && *step <= node.steps.len())?,
        };
        let action = match (&saved.action, node.steps[..step].last()) {
            (None, _) => None,
            (Some(action), Some(Step::Wait(_))) if !action.is_the_hosts() => {
                let (id, is_suspended) = (action.id, action.is_suspended);
                Some(Action { id, function: Action::WAIT, is_suspended })
            }
            (Some(action), Some(&Step::Start { function, .. }))
                if self.code.functions[function as usize].name
                    == self.renames.action(&action.name) =>
            {
                Some(Action { id: action.id, function, is_suspended: action.is_suspended })
            }
            _ => return None,
        };
        // A node that has become a call since it ran would wait for a callee that it never had.
        let is_stuck = saved.phase == Phase::Ran
            && node.waits()
            && !saved.done
            && action.is_none()
            && !has_callee;
        (!is_stuck).then_some((step as u16, action))
    }

    /// Runs the frame's node again, or its behavior from the start if that node is gone or a value is lost.
    /// None if it cannot, or if it lacks an argument that the frame below can give by calling it again.
    fn start_again(
        &mut self,
        saved: &'a SavedFrame,
        obstacle: &Obstacle,
        globals: Globals,
    ) -> Option<()> {
        let behavior = self.behavior_of(saved)?;
        let interruption = self.link(saved, behavior)?;
        let own_node =
            self.find_node(behavior, saved).filter(|_| matches!(obstacle, Obstacle::Chart));
        let node = own_node.or_else(|| globals.choose(behavior).ok())?;
        let mut carried = self.carry(saved, node);
        if saved.origin != Origin::Placed
            && self.parameter_without_value(saved, node, &carried).is_some()
        {
            return None;
        }
        if matches!(obstacle, Obstacle::Value(_)) {
            let parameters = &self.code.behaviors[behavior as usize].parameters.variables;
            carried
                .values
                .retain(|(slot, _)| parameters.iter().any(|parameter| parameter.1 == *slot));
        }
        self.push(saved, node, interruption, carried);
        Some(())
    }

    /// Without the lost frame, its caller calls again, and any other frame below it takes up its action.
    fn go_on_below(&mut self, lost: &SavedFrame, host: &mut impl Host) {
        if let (Origin::Called, Some(caller)) = (lost.origin, self.stack.frames.last_mut()) {
            (caller.phase, caller.step) = (Phase::Entered, 0);
        } else if let Some(action) = self.stack.top_action_mut() {
            action.is_suspended = false;
            if action.is_the_hosts() {
                host.resume(self.agent, action.id);
            }
        }
    }

    /// Gives the frame's position.
    fn push(
        &mut self,
        saved: &SavedFrame,
        node: u32,
        interruption: Option<Interruption>,
        carried: Carried,
    ) -> usize {
        let top = self.stack.frames.len();
        self.stack.push(self.code, node, saved.origin, saved.visit, interruption);
        carried.values.into_iter().for_each(|(slot, value)| self.stack.write(top, slot, value));
        top
    }

    /// An aside has no variables of its own.
    fn carry(&self, saved: &'a SavedFrame, node: u32) -> Carried {
        if saved.origin == Origin::Aside {
            return Carried::default();
        }
        let variant = self.code.variant_of(node);
        let namespace =
            Namespace::of_frame(saved, &self.code.behavior_of(variant).name, variant.position);
        self.renames.carry(namespace, &variant.variables, &saved.variables)
    }

    fn parameter_without_value(
        &self,
        saved: &SavedFrame,
        node: u32,
        carried: &Carried,
    ) -> Option<&'a str> {
        let parameters = &self.code.behavior_of(self.code.variant_of(node)).parameters;
        // Of two parameters with one name, a snapshot holds one.
        let has_value = |name: &str| {
            carried.values.iter().any(|(slot, _)| parameters.find(name) == Some(*slot))
        };
        let mut names = parameters.variables.iter().map(|(name, _)| name.as_str());
        names.find(|name| saved.origin != Origin::Aside && !has_value(name))
    }

    fn behavior_of(&self, saved: &'a SavedFrame) -> Option<u32> {
        self.code.find_behavior(self.renames.behavior(&saved.behavior)).ok()
    }

    /// Whether what put the frame on the stack would still do so, and if that was an interrupt, which.
    fn link(&self, saved: &'a SavedFrame, behavior: u32) -> Option<Option<Interruption>> {
        let (code, frames) = (self.code, &self.stack.frames);
        let calls_it = |step: Option<&Step>| matches!(step, Some(Step::Call(call)) if call.behavior == behavior);
        match (&saved.interruption, frames.last()) {
            (Some((owner, id)), _) => {
                let node = node_in(code, code.variant_of(frames[*owner].node), id)?;
                let holds = match saved.origin {
                    Origin::Aside => self.find_node(behavior, saved) == Some(node),
                    _ => calls_it(code.node(node).steps.last()),
                };
                holds.then_some(Some(Interruption { owner: *owner, node }))
            }
            (None, Some(caller)) if saved.origin == Origin::Called => {
                calls_it(code.node(caller.node).steps[..caller.step.into()].last()).then_some(None)
            }
            (None, _) => Some(None),
        }
    }

    /// Looks in the variant that has the same descriptors, or in any if those have been changed.
    fn find_node(&self, behavior: u32, saved: &'a SavedFrame) -> Option<u32> {
        let code = self.code;
        let look_in = |index: u32| node_in(code, &code.variants[index as usize], &saved.node);
        match self.renames.variant(behavior, &saved.when) {
            Some(variant) => look_in(variant),
            None => code.behaviors[behavior as usize].variants.iter().copied().find_map(look_in),
        }
    }
}

fn node_in(code: &Code, variant: &Variant, id: &str) -> Option<u32> {
    variant.nodes.clone().find(|node| code.node(*node).id == id)
}

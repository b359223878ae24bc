//! From a snapshot to a run, in a program that may have been edited since.

use super::save::descriptors;
use super::{Restart, SavedAgent, SavedFrame, Snapshot, VERSION, Variables};
use crate::agent::{Agent, Extras, Message};
use crate::code::{Code, Layout, NodeKind, Slot, Step, Variant};
use crate::evaluate::Globals;
use crate::saved::SavedValue;
use crate::stack::{Action, Caught, Interruption, Origin, Phase, Stack};
use crate::state::State;
use crate::{AgentId, Fault, Host, Program, Runtime, Status, Value};

impl Runtime {
    /// Goes on from a snapshot, exactly as the run would have if the program is the same.
    ///
    /// In an edited program, each frame stays where its node still exists. The others start again
    /// and are listed, and the host is told to cancel their actions. A snapshot that is damaged, or
    /// from a newer Sandtable, is refused before the host hears anything.
    pub fn restore(
        program: Program,
        snapshot: &Snapshot,
        host: &mut impl Host,
    ) -> Result<(Self, Vec<Restart>), Fault> {
        check(snapshot)?;
        let code = program.code();
        let Snapshot { seed, tick, last_agent, last_action, .. } = *snapshot;
        let mut state = State {
            seed,
            tick,
            last_agent,
            last_action,
            groups: snapshot.groups.clone(),
            ..State::default()
        };
        for (name, board) in &snapshot.boards {
            state.boards.insert(
                name.clone(),
                board.iter().map(|(key, it)| (key.clone(), it.value(code))).collect(),
            );
        }
        let mut restarts = Vec::new();
        for saved in &snapshot.agents {
            restore_agent(code, saved, &mut state, host, &mut restarts);
        }
        Ok((Self::with_state(program, state), restarts))
    }
}

fn check(snapshot: &Snapshot) -> Result<(), Fault> {
    if snapshot.version > VERSION {
        let version = snapshot.version;
        return Err(Fault::new(format!(
            "this snapshot has version {version}; restore it with a newer Sandtable"
        )));
    }
    let frame_is_sound = |(index, frame): (usize, &SavedFrame)| {
        let owner = frame.interruption.as_ref().map(|(owner, _)| *owner);
        // A later action would be given the same id.
        if frame.action.as_ref().is_some_and(|action| action.id.0 > snapshot.last_action) {
            return false;
        }
        match frame.origin {
            Origin::Handler | Origin::Aside => owner.is_some_and(|owner| owner < index),
            Origin::Called => owner.is_none() && index > 0,
            Origin::Placed => owner.is_none(),
            Origin::Aborted => false,
        }
    };
    let horizon = snapshot.tick.saturating_add(u16::MAX.into());
    let agent_is_sound = |agent: &SavedAgent| {
        (1..=snapshot.last_agent).contains(&agent.id.0)
            && agent
                .schedule
                .is_none_or(|it| it.frequency <= 100 && it.next.is_none_or(|next| next <= horizon))
            && !agent.stacks.is_empty()
            && agent
                .stacks
                .iter()
                .all(|it| it.len() <= u16::MAX.into() && it.iter().enumerate().all(frame_is_sound))
    };
    let is_sound = snapshot.tick.max(snapshot.last_action) < u64::MAX / 2
        && snapshot.agents.is_sorted_by(|a, b| a.id < b.id)
        && snapshot.agents.iter().all(agent_is_sound);
    if is_sound {
        Ok(())
    } else {
        Err(Fault::new("this snapshot is damaged; restore an earlier one"))
    }
}

fn restore_agent(
    code: &Code,
    saved: &SavedAgent,
    state: &mut State,
    host: &mut impl Host,
    restarts: &mut Vec<Restart>,
) {
    let (mut numbers, mut values) = (code.globals.numbers.clone(), code.globals.values.clone());
    for (slot, value) in surviving(code, &code.globals, &saved.globals) {
        slot.write(&mut numbers, &mut values, value);
    }
    let mut stacks = saved.stacks.iter().map(|frames| {
        let globals = Globals { code, numbers: &numbers, values: &values };
        let (stack, restarted) = restore_stack(globals, saved.id, frames, host);
        restarts.extend(restarted.map(|behavior| Restart { agent: saved.id, behavior }));
        stack
    });
    let SavedAgent { id, priority, visits, draws, status, schedule, .. } = *saved;
    let mut agent = Agent {
        priority,
        visits,
        draws,
        status,
        main: stacks.next().unwrap_or_default(),
        ..Agent::new(id)
    };
    let message = |(sender, kind, data): &(_, SavedValue, SavedValue)| Message {
        sender: *sender,
        kind: kind.value(code),
        data: data.value(code),
    };
    let extras = Extras {
        name: saved.name.clone(),
        parallel: stacks.collect(),
        messages: saved.messages.iter().map(message).collect(),
        schedule,
        fault: saved.fault.clone(),
    };
    let is_plain =
        extras.name.is_none() && extras.parallel.is_empty() && extras.messages.is_empty();
    if !is_plain || schedule.is_some() || extras.fault.is_some() {
        agent.extras = Some(Box::new(extras));
    }
    if status == Status::Running && agent.stacks().all(|stack| stack.frames.is_empty()) {
        agent.status = Status::Stopped;
        agent.extras_mut().fault =
            Some(Fault::new("the behavior that it was running can no longer start"));
    }
    if let Some(next) =
        schedule.and_then(|schedule| schedule.next).filter(|next| *next > state.tick)
    {
        state.calendar.add((next - state.tick) as usize);
    }
    state.agents.push(agent);
    state.numbers.append(&mut numbers);
    state.values.append(&mut values);
}

/// Gives the stack, and the behavior that had to start again, if one did.
fn restore_stack(
    mut globals: Globals,
    agent: AgentId,
    saved: &[SavedFrame],
    host: &mut impl Host,
) -> (Stack, Option<String>) {
    let code = globals.code;
    let mut stack = Stack::default();
    let has_callee =
        |index: usize| saved.get(index + 1).is_some_and(|above| above.origin == Origin::Called);
    let is_lost = |index: &usize| {
        restore_frame(code, &mut stack, &saved[*index], has_callee(*index)).is_none()
    };
    let Some(lost) = (0..saved.len()).find(is_lost) else {
        return (stack, None);
    };
    for action in saved[lost..].iter().rev().filter_map(|frame| frame.action.as_ref()) {
        host.cancel(agent, action.id);
    }
    let frame = &saved[lost];
    let behavior = code.find_behavior(&frame.behavior).ok();
    let start = behavior.and_then(|behavior| {
        let link = link(code, &stack, frame, behavior)?;
        Some((find_node(code, behavior, frame).or_else(|| globals.choose(behavior).ok())?, link))
    });
    let top = stack.frames.len().saturating_sub(1);
    if let Some((node, link)) = start {
        push(code, &mut stack, frame, node, link);
    } else if let (Origin::Called, Some(caller)) = (frame.origin, stack.frames.last_mut()) {
        (caller.phase, caller.step) = (Phase::Entered, 0);
    } else if stack.frames.last().is_some_and(|top| top.has_action)
        && let Some(action) = &mut stack.detail_mut(top).action
    {
        action.is_suspended = false;
        host.resume(agent, action.id);
    }
    (stack, Some(frame.behavior.clone()))
}

/// Pushes the frame exactly as it was, unless the program no longer allows that.
fn restore_frame(
    code: &Code,
    stack: &mut Stack,
    saved: &SavedFrame,
    has_callee: bool,
) -> Option<()> {
    let behavior = code.find_behavior(&saved.behavior).ok()?;
    let link = link(code, stack, saved, behavior)?;
    let index = find_node(code, behavior, saved)?;
    let node = code.node(index);
    let is_compound = node.kind == NodeKind::Compound;
    let step = match saved.phase {
        Phase::Entered => 0,
        Phase::Ran if node.kind == NodeKind::Final => return None,
        Phase::Ran => node.steps.len(),
        Phase::InProgress => {
            Some(usize::from(saved.step)).filter(|step| is_compound && *step <= node.steps.len())?
        }
    };
    let action = match (&saved.action, node.steps[..step].last()) {
        (None, _) => None,
        (Some(it), Some(&Step::Start { function, .. }))
            if code.functions[function as usize].name == it.name =>
        {
            Some(Action { id: it.id, function, is_suspended: it.is_suspended })
        }
        _ => return None,
    };
    // A node that has become a call since it ran would wait for a callee that it never had.
    if saved.phase == Phase::Ran && node.waits() && !saved.done && action.is_none() && !has_callee {
        return None;
    }
    let caught = saved.caught.as_ref().and_then(|it| {
        let node = node_in(code, code.variant_of(index), &it.node)?;
        let step = it.step.min(code.node(node).steps.len() as u16);
        Some(Caught { node, step, done: it.done, fault: it.fault.clone() })
    });

    let top = stack.frames.len();
    push(code, stack, saved, index, link);
    let frame = &mut stack.frames[top];
    (frame.phase, frame.step, frame.has_action) = (saved.phase, step as u16, action.is_some());
    (frame.done, frame.failed, frame.always_entered) =
        (saved.done, saved.failed, saved.always_entered);
    if action.is_some() || caught.is_some() || saved.pending.is_some() {
        let detail = stack.detail_mut(top);
        (detail.action, detail.caught, detail.pending) = (action, caught, saved.pending.clone());
    }
    Some(())
}

fn push(
    code: &Code,
    stack: &mut Stack,
    saved: &SavedFrame,
    node: u32,
    interruption: Option<Interruption>,
) {
    stack.push(code, node, saved.origin, saved.visit, interruption);
    for (slot, value) in surviving(code, &code.variant_of(node).variables, &saved.variables) {
        stack.write(stack.frames.len() - 1, slot, value);
    }
}

/// Whether what put the frame on the stack would still do so, and if that was an interrupt, which.
fn link(
    code: &Code,
    stack: &Stack,
    saved: &SavedFrame,
    behavior: u32,
) -> Option<Option<Interruption>> {
    let calls_it =
        |step: Option<&Step>| matches!(step, Some(Step::Call(call)) if call.behavior == behavior);
    match (&saved.interruption, stack.frames.last()) {
        (Some((owner, id)), _) => {
            let node = node_in(code, code.variant_of(stack.frames[*owner].node), id)?;
            let holds = match saved.origin {
                Origin::Aside => find_node(code, behavior, saved) == Some(node),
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
fn find_node(code: &Code, behavior: u32, saved: &SavedFrame) -> Option<u32> {
    let mut variants = code.behaviors[behavior as usize]
        .variants
        .iter()
        .map(|index| &code.variants[*index as usize]);
    match variants.clone().find(|variant| descriptors(code, variant) == saved.when) {
        Some(variant) => node_in(code, variant, &saved.node),
        None => variants.find_map(|variant| node_in(code, variant, &saved.node)),
    }
}

fn node_in(code: &Code, variant: &Variant, id: &str) -> Option<u32> {
    variant.nodes.clone().find(|node| code.node(*node).id == id)
}

/// The saved variables that are still declared, with a type that can hold their value.
fn surviving(
    code: &Code,
    layout: &Layout,
    saved: &Variables,
) -> impl Iterator<Item = (Slot, Value)> {
    layout.variables.iter().filter_map(|(name, slot)| {
        Some((*slot, code.convert(saved.get(name.as_str())?.value(code), slot.ty).ok()?))
    })
}

//! From a run to its snapshot.

use super::{
    BUILT_IN_WAIT, SavedAction, SavedAgent, SavedCatch, SavedFrame, SavedMessage, Snapshot,
    VERSION, Variables, descriptors, events, outcomes, timers,
};
use crate::agent::{Agent, Extras};
use crate::code::{Code, Layout};
use crate::message::Message;
use crate::saved::SavedValue;
use crate::stack::{Detail, Origin, Seen, Stack};
use crate::state::State;
use crate::{AgentId, Value};

pub(crate) fn save(code: &Code, state: &State) -> Snapshot {
    let boards = state.boards.iter().map(|(name, board)| {
        (
            name.clone(),
            board.iter().map(|(key, entry)| (key.clone(), SavedValue::of(code, entry))).collect(),
        )
    });
    Snapshot {
        version: VERSION,
        seed: state.seed,
        tick: state.tick,
        last_agent: state.last_agent,
        last_action: state.last_action,
        agents: (0..state.agents.len()).map(|seat| agent(code, state, seat)).collect(),
        groups: state.groups.clone(),
        boards: boards.collect(),
        ticks_per_second: Some(code.rules.ticks_per_second),
        renamed: code.renamed.clone(),
        seen: state.agents.iter().flat_map(|agent| seen(code, agent)).collect(),
        timers: timers::save(code, state),
        cooldowns: timers::save_cooldowns(code, state),
        outcomes: outcomes::save(state),
        events: events::save(code, state),
        part_of_a_tick: state.part_of_a_tick,
    }
}

fn agent(code: &Code, state: &State, seat: usize) -> SavedAgent {
    let agent = &state.agents[seat];
    let no_extras = Extras::default();
    let extras = agent.extras.as_deref().unwrap_or(&no_extras);
    let globals = state.globals(code, seat);
    let frames =
        |stack: &Stack| (0..stack.frames.len()).map(|index| frame(code, stack, index)).collect();
    SavedAgent {
        id: agent.id,
        name: extras.name.clone(),
        priority: extras.priority,
        visits: agent.visits,
        draws: agent.draws,
        status: agent.status,
        fault: extras.fault.clone(),
        schedule: extras.schedule,
        globals: variables(code, &code.globals, (globals.numbers, globals.values)),
        messages: extras.messages.iter().map(|unread| message(code, unread)).collect(),
        stacks: agent.stacks().map(frames).collect(),
    }
}

fn message(code: &Code, message: &Message) -> SavedMessage {
    (message.sender, SavedValue::of(code, &message.kind), SavedValue::of(code, &message.data))
}

fn seen(
    code: &Code,
    agent: &Agent,
) -> impl Iterator<Item = (AgentId, usize, Option<SavedMessage>)> {
    let running = agent.stacks().enumerate().filter(|(_, stack)| !stack.frames.is_empty());
    running.filter_map(|(lane, stack)| match stack.seen() {
        Seen::Nothing => None,
        Seen::Oldest => Some((agent.id, lane, None)),
        Seen::Dropped(dropped) => Some((agent.id, lane, Some(message(code, dropped)))),
    })
}

fn frame(code: &Code, stack: &Stack, index: usize) -> SavedFrame {
    let frame = &stack.frames[index];
    let variant = code.variant_of(frame.node);
    let Detail { caught, pending, .. } = stack.detail(index).cloned().unwrap_or_default();
    let (action, interruption) = (stack.action(index), stack.interruption(index));
    let id = |node: u32| code.node(node).id.clone();
    SavedFrame {
        behavior: code.behavior_of(variant).name.clone(),
        when: descriptors(code, variant),
        node: id(frame.node),
        step: frame.step,
        visit: frame.visit,
        phase: frame.phase,
        origin: frame.origin,
        done: frame.done,
        failed: frame.failed,
        always_entered: frame.always_entered,
        variables: match frame.origin {
            Origin::Aside => Variables::new(),
            _ => variables(code, &variant.variables, stack.variables(index)),
        },
        action: action.map(|action| SavedAction {
            id: action.id,
            name: if action.is_the_hosts() { action.name(code) } else { BUILT_IN_WAIT }.to_owned(),
            is_suspended: action.is_suspended,
        }),
        interruption: interruption.map(|interruption| (interruption.owner, id(interruption.node))),
        caught: caught.map(|it| SavedCatch {
            node: id(it.node),
            step: it.step,
            done: it.done,
            fault: it.fault,
        }),
        pending,
    }
}

fn variables(code: &Code, layout: &Layout, (numbers, values): (&[f64], &[Value])) -> Variables {
    // Of two variables with one name, expressions see the first, so that one is written last.
    layout
        .variables
        .iter()
        .rev()
        .map(|(name, slot)| {
            (name.as_str().into(), SavedValue::of(code, &slot.read(numbers, values)))
        })
        .collect()
}

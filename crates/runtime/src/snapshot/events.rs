//! The events that wait for agents, and those that their stacks last took, in a snapshot.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use super::Variables;
use super::renames::{Namespace, Renames};
use crate::AgentId;
use crate::code::Code;
use crate::loss::Loss;
use crate::occurrence::{Occurrence, Waiting};
use crate::saved::SavedValue;
use crate::state::State;

/// The events of an agent that has any.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct SavedEvents {
    agent: AgentId,
    /// Each in its queue, with the positions of the stacks that have taken it, and whether any ever has.
    waiting: Vec<(SavedOccurrence, Vec<usize>, bool)>,
    /// Each that a stack has last taken, after the position of that stack.
    taken: Vec<(usize, SavedOccurrence)>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct SavedOccurrence {
    event: String,
    sender: Option<AgentId>,
    tick: u64,
    arguments: Variables,
}

pub(super) fn save(code: &Code, state: &State) -> Vec<SavedEvents> {
    let saved = |Occurrence { event, sender, tick, arguments }: &Occurrence| {
        let declared = &code.events[*event];
        let names = declared.parameters.variables.iter().map(|(name, _)| name.as_str().into());
        let arguments = names.zip(SavedValue::all(code, arguments)).collect();
        SavedOccurrence { event: declared.name.clone(), sender: *sender, tick: *tick, arguments }
    };
    let of_agents = state.agents.iter().map(|agent| {
        let waiting = |it: &Waiting| {
            let lanes = (0..agent.stack_count()).filter(|lane| it.is_taken_by(*lane));
            (saved(&it.occurrence), lanes.collect(), it.was_taken)
        };
        let taken = agent.stacks().enumerate().flat_map(|(lane, stack)| {
            stack.taken_events().iter().map(move |occurrence| (lane, saved(occurrence)))
        });
        let queue = agent.extras.iter().flat_map(|extras| &extras.events);
        SavedEvents {
            agent: agent.id,
            waiting: queue.map(waiting).collect(),
            taken: taken.collect(),
        }
    });
    of_agents.filter(|it| !it.waiting.is_empty() || !it.taken.is_empty()).collect()
}

impl SavedEvents {
    /// `at_rate` gives the tick of the restored run for one of the snapshot's.
    pub fn restore(
        &self,
        renames: Renames,
        at_rate: impl Fn(u64) -> u64,
        state: &mut State,
        losses: &mut Vec<Loss>,
    ) {
        let Some(seat) = state.seat(self.agent) else { return };
        let agent = &mut state.agents[seat];
        let mut restored = |saved: &SavedOccurrence| {
            let mut lose =
                |message| losses.push(Loss { agent: Some(self.agent), restart: None, message });
            let name = renames.event(&saved.event);
            let Some(event) = renames.code.events.iter().position(|it| it.name == name) else {
                lose(format!("the event `{name}` is gone"));
                return None;
            };
            let parameters = &renames.code.events[event].parameters;
            let carried = renames.carry(
                Namespace::of_event(&saved.event, name),
                parameters,
                &saved.arguments,
            );
            carried.lost.iter().for_each(|clause| lose(format!("in the event `{name}`, {clause}")));
            let arguments = parameters.variables.iter().map(|(_, slot)| {
                let given = carried.values.iter().find(|(other, _)| other == slot);
                given.map_or_else(|| parameters.first_value(*slot), |(_, value)| value.clone())
            });
            let (sender, tick) = (saved.sender, at_rate(saved.tick));
            Some(Arc::new(Occurrence { event, sender, tick, arguments: arguments.collect() }))
        };
        for (saved, lanes, was_taken) in &self.waiting {
            let Some(occurrence) = restored(saved) else { continue };
            let mut waiting = Waiting { occurrence, taken_by: 0, was_taken: *was_taken };
            lanes.iter().for_each(|lane| waiting.take(*lane));
            agent.extras_mut().events.push_back(waiting);
        }
        for (lane, saved) in &self.taken {
            if let Some(occurrence) = restored(saved).filter(|_| *lane < agent.stack_count()) {
                agent.stack_mut(*lane).take_event(occurrence);
            }
        }
    }
}

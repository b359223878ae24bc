//! The events and messages that pass from one agent to another.

use std::sync::Arc;

use sandtable_runtime::probe::RuntimeView;
use sandtable_runtime::{AgentId, Event, Value};

/// Of a crowd that is sent one event, only so many are noted.
const MOST_RECEIVERS: usize = 16;

#[derive(Clone, Debug, PartialEq)]
pub struct Delivery {
    pub tick: u64,
    pub from: AgentId,
    pub to: AgentId,
    /// The event's name, or the message's type.
    pub name: Arc<str>,
}

/// What an agent delivers to others by an event of a tick.
pub(crate) fn of(run: RuntimeView, from: AgentId, event: Event) -> Vec<Delivery> {
    let (name, receivers): (Arc<str>, Vec<AgentId>) = match event {
        Event::Sent(name, _, Value::Text(group)) => {
            (name.into(), run.members_of(group).take(MOST_RECEIVERS + 1).collect())
        }
        Event::Sent(name, _, to) => (name.into(), to.as_agent().into_iter().collect()),
        Event::Messaged(to, kind) => (run.code.print(kind).into(), vec![to]),
        _ => return Vec::new(),
    };
    let others = receivers.into_iter().filter(|to| *to != from);
    others.map(|to| Delivery { tick: run.tick(), from, to, name: name.clone() }).collect()
}

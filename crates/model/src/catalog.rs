//! What a host can do and answer, declared as data.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Attribute, Variable, is_default};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Catalog {
    #[serde(skip_serializing_if = "is_default")]
    pub enums: Vec<Enumeration>,
    #[serde(skip_serializing_if = "is_default")]
    pub handles: Vec<Handle>,
    #[serde(skip_serializing_if = "is_default")]
    pub attributes: Vec<Attribute>,
    #[serde(skip_serializing_if = "is_default")]
    pub actions: Vec<Action>,
    #[serde(skip_serializing_if = "is_default")]
    pub predicates: Vec<Predicate>,
    #[serde(skip_serializing_if = "is_default")]
    pub groups: Vec<Group>,
    #[serde(skip_serializing_if = "is_default")]
    pub events: Vec<Event>,
}

/// Agents that hear the same events and share variables.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Group {
    pub name: String,
    /// An expression such as `MyTeam()`. If it is given, each of its values has a group of its own.
    #[serde(default, skip_serializing_if = "is_default")]
    pub per: String,
    /// The variables of which the whole group has one copy.
    #[serde(default, skip_serializing_if = "is_default")]
    pub shared: Vec<Variable>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
    /// Its earlier names, the oldest first, under which snapshots may know it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
}

/// Something that agents and the game can send, and that a condition can wait for.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Event {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub parameters: Vec<Parameter>,
    /// How it reads where it is sent.
    #[serde(default, skip_serializing_if = "is_default")]
    pub phrase: String,
    /// How many seconds it waits to be taken, if not [`Self::USUAL_KEEPS`].
    #[serde(default, skip_serializing_if = "is_default")]
    pub keeps: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
    /// Its earlier names, the oldest first, under which snapshots may know it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    /// How many parameters it has had at most, if it now has fewer. A new one in such a place needs a label.
    #[serde(default, skip_serializing_if = "is_default")]
    pub had_parameters: usize,
}

impl Event {
    pub const USUAL_KEEPS: f64 = 2.0;
    /// The part that every event has besides its parameters.
    pub const SENDER: &str = "sender";
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Action {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub parameters: Vec<Parameter>,
    /// How a call of it reads on a chart.
    #[serde(default, skip_serializing_if = "is_default")]
    pub phrase: String,
    /// Whether it runs over several ticks, and ends as done, failed or cancelled.
    #[serde(default, skip_serializing_if = "is_default")]
    pub lasting: bool,
    /// The heading under which it is listed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub folder: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
    /// Its earlier names, the oldest first, under which snapshots may know it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    /// How many parameters it has had at most, if it now has fewer. A new one in such a place needs a label.
    #[serde(default, skip_serializing_if = "is_default")]
    pub had_parameters: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Predicate {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub parameters: Vec<Parameter>,
    pub returns: String,
    /// How a call of it reads on a chart.
    #[serde(default, skip_serializing_if = "is_default")]
    pub phrase: String,
    /// How a call of it reads after `!`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub negation: String,
    /// The heading under which it is listed.
    #[serde(default, skip_serializing_if = "is_default")]
    pub folder: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
    /// Its earlier names, the oldest first, by which a call from another branch is recognised.
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    /// How many parameters it has had at most, if it now has fewer. A new one in such a place needs a label.
    #[serde(default, skip_serializing_if = "is_default")]
    pub had_parameters: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Parameter {
    pub name: String,
    #[serde(rename = "type")]
    pub type_name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub direction: Direction,
    /// The expression that stands in for a missing argument. If empty, the argument is required.
    #[serde(default, skip_serializing_if = "is_default")]
    pub default: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
    /// Its earlier names, the oldest first, under which snapshots may know it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    /// Its first position, counted from 1, if it has moved. Its argument then needs a label, so that a call which was written before cannot pass for a later one. It is 0 if the parameter was added in a place that another has had.
    #[serde(default, skip_serializing_if = "is_default")]
    pub moved_from: Option<usize>,
}

/// Which way a value passes. Only behaviors hand values back through parameters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Direction {
    #[default]
    In,
    Out,
    InOut,
}

/// A type with a fixed list of named values.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Enumeration {
    pub name: String,
    pub values: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
    /// Its earlier names, the oldest first, under which snapshots may know it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
    /// The earlier names of each value that has had any.
    #[serde(default, skip_serializing_if = "is_default")]
    pub values_formerly: BTreeMap<String, Vec<String>>,
}

/// A type whose values only the host understands, such as a door.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Handle {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
    /// Its earlier names, the oldest first, under which snapshots may know it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub formerly: Vec<String>,
}

impl Catalog {
    /// The name and the parameters of each action, and then of each predicate.
    pub fn functions(&self) -> impl Iterator<Item = (&String, &Vec<Parameter>)> {
        let actions = self.actions.iter().map(|it| (&it.name, &it.parameters));
        actions.chain(self.predicates.iter().map(|it| (&it.name, &it.parameters)))
    }

    /// The parameters of an action, a predicate or an event, and how many it has had.
    pub fn signature_mut(&mut self, name: &str) -> Option<(&mut Vec<Parameter>, &mut usize)> {
        let actions = self
            .actions
            .iter_mut()
            .map(|it| (&it.name, &mut it.parameters, &mut it.had_parameters));
        let predicates = self
            .predicates
            .iter_mut()
            .map(|it| (&it.name, &mut it.parameters, &mut it.had_parameters));
        let events =
            self.events.iter_mut().map(|it| (&it.name, &mut it.parameters, &mut it.had_parameters));
        actions.chain(predicates).chain(events).find(|it| it.0 == name).map(|it| (it.1, it.2))
    }

    /// The same to be changed, and then those of each event.
    pub fn functions_mut(&mut self) -> impl Iterator<Item = (&String, &mut Vec<Parameter>)> {
        let actions = self.actions.iter_mut().map(|it| (&it.name, &mut it.parameters));
        let predicates = self.predicates.iter_mut().map(|it| (&it.name, &mut it.parameters));
        actions
            .chain(predicates)
            .chain(self.events.iter_mut().map(|it| (&it.name, &mut it.parameters)))
    }
}

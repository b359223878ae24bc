//! Looks at an agent, and changes nothing.

use std::borrow::Cow;

use crate::agent::Agent;
use crate::bytecode::Scope;
use crate::code::{Code, Site};
use crate::probe::RuntimeView;
use crate::stack::Stack;
use crate::{AgentId, Fault, Status, Value};

/// An agent as it is between two ticks, from [`Runtime::agent`](crate::Runtime::agent).
#[derive(Clone, Copy)]
pub struct AgentView<'a> {
    pub(crate) run: RuntimeView<'a>,
    pub(crate) seat: usize,
}

/// One behavior on an agent's stack.
#[derive(Clone, Copy)]
pub struct FrameView<'a> {
    code: &'a Code,
    stack: &'a Stack,
    index: usize,
}

impl<'a> AgentView<'a> {
    fn agent(self) -> &'a Agent {
        &self.run.state.agents[self.seat]
    }

    /// What the runtime and the host know it by.
    pub fn id(self) -> AgentId {
        self.agent().id
    }

    /// How many ticks there are from its last turn to its next. That is 1 unless it has an update frequency.
    #[doc(hidden)]
    pub fn ticks_between_turns(self) -> u64 {
        let schedule = self.agent().extras.as_ref().and_then(|extras| extras.schedule);
        schedule.map_or(1, |schedule| schedule.gap.into())
    }

    /// The name that it was given, or else `agent-` and its id.
    pub fn name(self) -> Cow<'a, str> {
        self.agent().name()
    }

    /// Whether it still runs.
    pub fn status(self) -> Status {
        self.agent().status
    }

    /// What stopped it.
    pub fn fault(self) -> Option<&'a Fault> {
        self.agent().extras.as_ref()?.fault.as_ref()
    }

    /// Its globals, attributes and descriptors by name. Descriptors have their rules applied.
    pub fn globals(self) -> impl Iterator<Item = (&'a str, Value)> {
        let code = self.run.code;
        code.globals.variables.iter().map(move |(name, slot)| (name.as_str(), self.read(*slot)))
    }

    /// Its [globals](Self::globals), without those that the compiler generated.
    #[doc(hidden)]
    pub fn authored_globals(self) -> impl Iterator<Item = (&'a str, Value)> {
        self.run.code.globals.authored().map(move |(name, slot)| (name.as_str(), self.read(*slot)))
    }

    pub(crate) fn read(self, slot: crate::code::Slot) -> Value {
        let code = self.run.code;
        let globals = self.run.state.globals(code, self.seat);
        let category = code.categories.iter().position(|category| category.slot == slot);
        let descriptor = category.and_then(|category| globals.descriptor(category as u32).ok());
        descriptor.map_or_else(|| globals.read(slot), |it| Value::from_number(it.into(), slot.ty))
    }

    /// One of its [`globals`](Self::globals).
    pub fn global(self, name: &str) -> Option<Value> {
        Some(self.read(self.run.code.global_called(name)?))
    }

    /// Its stacks in the order in which they run, each from its base frame upward. The first is the main one.
    pub fn stacks(self) -> impl Iterator<Item = impl DoubleEndedIterator<Item = FrameView<'a>>> {
        let code = self.run.code;
        self.agent().stacks().map(move |stack| {
            (0..stack.frames.len()).map(move |index| FrameView { code, stack, index })
        })
    }
}

impl<'a> FrameView<'a> {
    /// Its current node.
    pub fn site(self) -> Site<'a> {
        self.code.site(self.stack.frames[self.index].node)
    }

    /// Its current node's text.
    pub fn label(self) -> &'a str {
        &self.code.node(self.stack.frames[self.index].node).label
    }

    /// The name of the lasting action that it has under way.
    pub fn action(self) -> Option<&'a str> {
        Some(self.stack.action(self.index)?.name(self.code))
    }

    /// Whether it is waiting for an interrupt's handler to end.
    pub fn is_suspended(self) -> bool {
        self.stack.frames[self.index].suspended
    }

    /// Its parameters and locals by name.
    pub fn variables(self) -> impl Iterator<Item = (&'a str, Value)> {
        let layout = &self.code.variant_of(self.stack.frames[self.index].node).variables;
        layout
            .variables
            .iter()
            .map(move |(name, slot)| (name.as_str(), self.stack.read(self.index, *slot)))
    }

    /// Its [variables](Self::variables), without those that the compiler generated.
    #[doc(hidden)]
    pub fn authored_variables(self) -> impl Iterator<Item = (&'a str, Value)> {
        let layout = &self.code.variant_of(self.stack.frames[self.index].node).variables;
        layout
            .authored()
            .map(move |(name, slot)| (name.as_str(), self.stack.read(self.index, *slot)))
    }
}

#[doc(hidden)]
impl<'a> RuntimeView<'a> {
    pub fn agent(self, agent: AgentId) -> Option<AgentView<'a>> {
        self.state.seat(agent).map(|seat| AgentView { run: self, seat })
    }

    /// An agent's name. One that has gone is called by its id.
    pub fn name_of(self, agent: AgentId) -> String {
        self.agent(agent).map_or_else(|| format!("agent-{agent}"), |it| it.name().into_owned())
    }

    pub fn agents(self) -> impl Iterator<Item = AgentView<'a>> {
        (0..self.state.agents.len()).map(move |seat| AgentView { run: self, seat })
    }
}

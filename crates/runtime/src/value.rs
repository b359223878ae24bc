//! The values that behaviors and hosts exchange.

use std::fmt;
use std::ops::Deref;
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::Fault;

/// Names an agent. Ids are counted from 1 in order of creation, and never used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(transparent)]
pub struct AgentId(pub u32);

impl fmt::Display for AgentId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

/// What an argument, an answer or a variable holds.
///
/// ```
/// use sandtable_runtime::{AgentId, Value};
///
/// assert_eq!(Value::from(3).as_float(), Some(3.0));
/// assert_eq!(Value::from("Halt!").as_text(), Some("Halt!"));
/// assert_eq!(Value::from(None::<AgentId>), Value::Null);
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub enum Value {
    /// Nothing, which also stands for no agent and no handle.
    #[default]
    Null,
    /// A `bool`.
    Bool(bool),
    /// An `int`.
    Int(i32),
    /// A `float`.
    Float(f64),
    /// A `text`.
    Text(Arc<str>),
    /// A `vector`, as x, y and z.
    Vector([f64; 3]),
    /// A `list`.
    List(List),
    /// An `agent`, which may have been removed since.
    Agent(AgentId),
    /// A value of one of the catalog's enums, or a descriptor.
    Choice(Choice),
    /// One of the catalog's handles.
    Handle(Handle),
}

/// One value of an enum, or one descriptor of a category.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Choice {
    /// The index of its type. It is absent while the value comes from a host, until the place that it goes to gives it one.
    pub(crate) of: Option<u32>,
    pub(crate) index: u32,
}

/// Something of the host's, which behaviors can only keep, compare and hand back.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Handle {
    /// The index of its type. It is absent while the value comes from a host, until the place that it goes to gives it one.
    pub(crate) of: Option<u32>,
    pub(crate) id: u64,
}

/// A list that never changes, so copies share it.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct List {
    items: Arc<[Value]>,
    /// Its items and bytes of text at every depth, which bounds the work of printing or comparing it.
    weight: u32,
    depth: u8,
}

impl Choice {
    /// The value at this position in the enum's declaration, counted from 0.
    pub fn new(index: u32) -> Self {
        Self { of: None, index }
    }

    /// Its position in the declaration, counted from 0.
    pub fn index(self) -> u32 {
        self.index
    }

    #[doc(hidden)]
    pub fn from_parts(of: Option<u32>, index: u32) -> Self {
        Self { of, index }
    }

    #[doc(hidden)]
    pub fn of(self) -> Option<u32> {
        self.of
    }
}

impl Handle {
    /// The id is any number that means something to the host.
    pub fn new(id: u64) -> Self {
        Self { of: None, id }
    }

    /// The number that the host gave it.
    pub fn id(self) -> u64 {
        self.id
    }

    #[doc(hidden)]
    pub fn from_parts(of: Option<u32>, id: u64) -> Self {
        Self { of, id }
    }

    #[doc(hidden)]
    pub fn of(self) -> Option<u32> {
        self.of
    }
}

impl List {
    const MOST_WEIGHT: usize = 100_000;
    const MOST_DEPTH: u8 = 16;

    /// Fails if the list would hold more than 100,000 items and bytes of text, or nest more than 16 deep.
    pub fn new(items: Vec<Value>) -> Result<Self, Fault> {
        let (mut weight, mut depth) = (items.len(), 0);
        for item in &items {
            match item {
                Value::List(inner) => {
                    (weight, depth) = (weight + inner.weight as usize, depth.max(inner.depth + 1))
                }
                Value::Text(text) => weight += text.len(),
                _ => {}
            }
        }
        if weight > Self::MOST_WEIGHT || depth >= Self::MOST_DEPTH {
            let (items, levels) = (Self::MOST_WEIGHT, Self::MOST_DEPTH);
            return Err(Fault::new(format!(
                "a list may hold {items} items and bytes of text, {levels} levels deep"
            )));
        }
        Ok(Self { items: items.into(), weight: weight as u32, depth })
    }

    /// A list of plain values that is only gone through, and so needs no limit.
    pub(crate) fn of_any_length(items: Arc<[Value]>) -> Self {
        Self { items, ..Self::default() }
    }
}

impl Deref for List {
    type Target = [Value];

    fn deref(&self) -> &[Value] {
        &self.items
    }
}

impl Value {
    /// An int or a float, as a float.
    pub fn as_float(&self) -> Option<f64> {
        match *self {
            Self::Int(int) => Some(int.into()),
            Self::Float(float) => Some(float),
            _ => None,
        }
    }

    /// The agent that it is. Null and any other kind of value give none.
    pub fn as_agent(&self) -> Option<AgentId> {
        if let Self::Agent(agent) = *self { Some(agent) } else { None }
    }

    /// The text that it is. Any other kind of value, also a choice, gives none.
    pub fn as_text(&self) -> Option<&str> {
        if let Self::Text(text) = self { Some(text) } else { None }
    }

    /// The number that a variable holds for this value, if its type is kept as one.
    #[inline]
    pub(crate) fn number(&self) -> f64 {
        match *self {
            Self::Bool(flag) => f64::from(u8::from(flag)),
            Self::Int(int) => int.into(),
            Self::Float(float) => float,
            Self::Agent(agent) => agent.0.into(),
            Self::Choice(choice) => choice.index.into(),
            _ => 0.0,
        }
    }

    /// The text that a variable holds for this value, if its type is text.
    pub(crate) fn text(&self) -> Arc<str> {
        if let Self::Text(text) = self { text.clone() } else { Arc::default() }
    }

    pub(crate) fn items(&self) -> &[Value] {
        if let Self::List(list) = self { list } else { &[] }
    }
}

macro_rules! value_from {
    ($($variant:ident($source:ty)),*) => {$(
        impl From<$source> for Value {
            #[inline(always)]
            fn from(source: $source) -> Self {
                Self::$variant(source.into())
            }
        }
    )*};
}

value_from!(
    Bool(bool),
    Int(i32),
    Float(f64),
    Text(&str),
    Text(String),
    Vector([f64; 3]),
    List(List),
    Agent(AgentId),
    Choice(Choice),
    Handle(Handle)
);

impl<T: Into<Value>> From<Option<T>> for Value {
    #[inline(always)]
    fn from(source: Option<T>) -> Self {
        match source {
            Some(source) => source.into(),
            None => Self::Null,
        }
    }
}

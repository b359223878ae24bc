//! A value as libraries, snapshots and traces store it.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::code::{Code, Type};
use crate::printing::print_number;
use crate::{AgentId, Choice, Handle, List, Value};

/// Floats are kept as text, because JSON has neither NaN nor infinity.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(crate) enum SavedValue {
    Null,
    Bool(bool),
    Int(i32),
    Float(String),
    Text(Arc<str>),
    Vector([String; 3]),
    List(Vec<SavedValue>),
    Agent(AgentId),
    /// An enum's value, by the names of the enum and of itself.
    Choice(String, String),
    /// A host's choice that has no type yet.
    Position(u32),
    Handle(Option<String>, u64),
}

impl SavedValue {
    pub fn of(code: &Code, live: &Value) -> Self {
        let float = |it: f64| match it == 0.0 && it.is_sign_negative() {
            true => "-0".to_owned(),
            false => print_number(it),
        };
        match live {
            Value::Null => Self::Null,
            Value::Bool(flag) => Self::Bool(*flag),
            Value::Int(int) => Self::Int(*int),
            Value::Float(number) => Self::Float(float(*number)),
            Value::Text(text) => Self::Text(text.clone()),
            Value::Vector(parts) => Self::Vector(parts.map(float)),
            Value::List(items) => Self::List(Self::all(code, items)),
            Value::Agent(agent) => Self::Agent(*agent),
            Value::Choice(choice) => match choice.of.zip(code.as_text(live)) {
                Some((of, name)) => Self::Choice(code.enums[of as usize].name.clone(), name.into()),
                None => Self::Position(choice.index),
            },
            Value::Handle(handle) => Self::Handle(
                handle.of.and_then(|of| code.handles.get(of as usize)).cloned(),
                handle.id,
            ),
        }
    }

    pub fn all(code: &Code, live: &[Value]) -> Vec<Self> {
        live.iter().map(|it| Self::of(code, it)).collect()
    }

    /// A choice that the program no longer has becomes its name.
    pub fn choice(code: &Code, of: &str, name: &str) -> Value {
        let of = code.enums.iter().position(|declared| declared.name == of);
        of.and_then(|of| code.convert(name.into(), Type::Enum(of as u32)).ok())
            .unwrap_or_else(|| name.into())
    }

    pub fn value(&self, code: &Code) -> Value {
        let float = |text: &String| text.parse().unwrap_or(f64::NAN);
        match self {
            Self::Null => Value::Null,
            Self::Bool(flag) => Value::Bool(*flag),
            Self::Int(int) => Value::Int(*int),
            Self::Float(text) => Value::Float(float(text)),
            Self::Text(text) => Value::Text(text.clone()),
            Self::Vector(parts) => Value::Vector(parts.each_ref().map(float)),
            Self::List(items) => {
                List::new(items.iter().map(|it| it.value(code)).collect()).ok().into()
            }
            Self::Agent(agent) => Value::Agent(*agent),
            Self::Choice(of, name) => Self::choice(code, of, name),
            Self::Position(index) => Value::Choice(Choice::new(*index)),
            Self::Handle(of, id) => {
                let of = code.handles.iter().position(|name| Some(name) == of.as_ref());
                Value::Handle(Handle { of: of.map(|of| of as u32), id: *id })
            }
        }
    }
}

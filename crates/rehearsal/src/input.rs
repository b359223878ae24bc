//! What the author does to a world.

use serde::Serialize;
use serde::de::DeserializeOwned;
use std::sync::Arc;

/// Something that the author does to a world, as the JSON that a recording stores of it.
#[derive(Clone, Debug, PartialEq)]
pub struct Input(Arc<str>);

impl Input {
    pub fn new(input: &impl Serialize) -> Self {
        Self(serde_json::to_string(input).expect("an input is plain data").into())
    }

    /// The input that a text is the JSON of.
    pub fn of_json(text: &str) -> Self {
        Self(text.into())
    }

    pub fn json(&self) -> &str {
        &self.0
    }

    /// The input as a type, if it is one of that type's.
    pub fn read<T: DeserializeOwned>(&self) -> Option<T> {
        serde_json::from_str(&self.0).ok()
    }
}

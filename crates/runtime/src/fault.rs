//! What goes wrong while a program runs.

use std::fmt;

use serde::{Deserialize, Serialize};

/// An error in a run, or the reason why a file or a request was refused.
///
/// A catch node may handle one that arises in a behavior; otherwise it stops its agent.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Fault(Box<Details>);

/// Boxed, so that the result of every operation stays small.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Details {
    message: String,
    location: Option<Location>,
    is_fatal: bool,
}

/// The element or connector at which a fault arose.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Location {
    /// The behavior's name.
    pub behavior: String,
    /// The variant's position in its behavior, counted from 0.
    pub variant: usize,
    /// The id that it has in the behavior's file.
    pub id: String,
}

impl Fault {
    /// An error for a host to raise. The runtime adds the location.
    #[cold]
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Details { message: message.into(), location: None, is_fatal: false }))
    }

    /// A fault that no catch node may handle, because a budget is spent.
    #[cold]
    pub(crate) fn fatal(message: String) -> Self {
        Self(Box::new(Details { message, location: None, is_fatal: true }))
    }

    /// What went wrong, without the location.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where it arose, if that was in a behavior.
    pub fn location(&self) -> Option<&Location> {
        self.0.location.as_ref()
    }

    /// Whether it is a spent budget, which no catch node can handle.
    #[doc(hidden)]
    pub fn is_fatal(&self) -> bool {
        self.0.is_fatal
    }

    /// Gives it a location, unless it has one from deeper down.
    #[cold]
    pub(crate) fn at(mut self, place: impl Into<Location>) -> Self {
        self.0.location.get_or_insert_with(|| place.into());
        self
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.location() {
            Some(location) => write!(f, "{} (in {})", self.message(), location.behavior),
            None => f.write_str(self.message()),
        }
    }
}

impl std::error::Error for Fault {}

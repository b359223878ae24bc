//! Why an edit was not made.

use std::fmt;

/// Why an edit was not made. Its text gives the cause and the remedy.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub cause: String,
    pub remedy: String,
}

impl Refusal {
    pub fn new(cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { cause: cause.into(), remedy: remedy.into() }
    }

    /// The refusal of an edit that was prepared before what it concerns went away.
    pub(crate) fn gone(what: impl fmt::Display) -> Self {
        Self::new(format!("The project has no {what}."), "Choose one that it has.")
    }

    pub(crate) fn taken(name: &str, by: &str) -> Self {
        Self::new(format!("`{name}` is already the name of {by}."), "Choose another name.")
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.cause, self.remedy)
    }
}

impl std::error::Error for Refusal {}

/// A name as the author typed it, without the blanks around it.
pub(crate) fn usable_name(name: &str) -> Result<&str, Refusal> {
    match name.trim() {
        "" => Err(Refusal::new("A name cannot be empty.", "Type at least one character.")),
        name if name.contains(char::is_control) => {
            Err(Refusal::new("A name cannot hold a line break or a tab.", "Use spaces."))
        }
        name => Ok(name),
    }
}

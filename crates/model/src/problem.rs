//! Something wrong in a project: its place, its cause and its remedy.

use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Severity {
    Error,
    /// Probably a mistake, but it never stops a run.
    Warning,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Problem {
    pub severity: Severity,
    /// The name of the check that found it, such as `unknown-name`.
    pub rule: &'static str,
    pub place: Place,
    pub cause: String,
    pub remedy: String,
}

impl Problem {
    pub fn error(
        rule: &'static str,
        place: Place,
        cause: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        Self { severity: Severity::Error, rule, place, cause: cause.into(), remedy: remedy.into() }
    }

    pub fn warning(
        rule: &'static str,
        place: Place,
        cause: impl Into<String>,
        remedy: impl Into<String>,
    ) -> Self {
        Self { severity: Severity::Warning, ..Self::error(rule, place, cause, remedy) }
    }

    pub fn is_error(&self) -> bool {
        self.severity == Severity::Error
    }

    /// Whether it is a setting of the whole project, or a number of its world, that is out of range. No run starts with one.
    pub fn is_a_wrong_setting(&self) -> bool {
        self.is_error() && ["setting", "numbers"].contains(&self.rule)
    }
}

/// A part of a document. It is found by structure, so it holds for unsaved edits too.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    /// The path within the project, with `/` between folders.
    pub file: String,
    pub pointer: Pointer,
    /// Bytes within the text that the pointer leads to, or within the file if there is no pointer.
    pub span: Option<Range<usize>>,
}

/// The way from a document's root to one of its values, by the names that the file uses.
pub type Pointer = Vec<Key>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Field(&'static str),
    Index(usize),
    /// The value that a map holds under this key.
    Entry(String),
}

impl Place {
    pub fn file(path: &str) -> Self {
        Self { file: path.to_owned(), ..Self::default() }
    }

    pub fn field(&self, name: &'static str) -> Self {
        self.then([Key::Field(name)])
    }

    pub fn item(&self, list: &'static str, index: usize) -> Self {
        self.then([Key::Field(list), Key::Index(index)])
    }

    pub fn entry(&self, map: &'static str, key: &str) -> Self {
        self.then([Key::Field(map), Key::Entry(key.to_owned())])
    }

    pub fn within(&self, span: Range<usize>) -> Self {
        Self { span: Some(span), ..self.clone() }
    }

    /// Whether this is the other place, or a part of it.
    pub fn is_within(&self, other: &Self) -> bool {
        self.file == other.file && self.pointer.starts_with(&other.pointer)
    }

    /// Which item of the named list the pointer passes through, if it does.
    pub fn index_in(&self, list: &str) -> Option<usize> {
        self.pointer.windows(2).find_map(|pair| match pair {
            [Key::Field(name), Key::Index(index)] if *name == list => Some(*index),
            _ => None,
        })
    }

    fn then<const N: usize>(&self, keys: [Key; N]) -> Self {
        let pointer = self.pointer.iter().cloned().chain(keys).collect();
        Self { file: self.file.clone(), pointer, span: None }
    }
}

//! Something wrong in a project: its place, its cause and its remedy.

use std::fmt;
use std::ops::Range;

use crate::ChartEdit;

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
    pub kind: ProblemKind,
    /// Whether it only advises on a chart's shape, so that the chart runs just as it is drawn.
    pub is_advice: bool,
    pub place: Place,
    pub cause: String,
    pub remedy: String,
}

/// What code may know of a problem. Fixes and completion read this, and never the wording.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum ProblemKind {
    /// A problem that only a person can act on.
    #[default]
    Other,
    UnknownName(Box<UnknownName>),
    /// A name that is probably declared in the file at this path, which cannot be read.
    InUnreadableFile(String),
    /// A name that exists, in a text whose role may not use it.
    NotAllowedHere,
    /// Any of these edits of the problem's chart fixes it. Each has the text of its button, and the likeliest is first.
    Fixable(Vec<(String, ChartEdit)>),
    /// The expression that is `written` at the problem's place should be the one that is `meant`, or nothing.
    Miswritten {
        written: String,
        meant: String,
    },
    MissingVariant,
    /// A condition that reads what a call hands back, and does not wait for its end.
    EarlyResult,
    /// A step that compares, where it was probably to bind.
    OnlyCompares,
}

/// A name that was looked up and not found.
#[derive(Clone, Debug, PartialEq)]
pub struct UnknownName {
    pub of: NameKind,
    pub name: String,
    /// The name that the author probably meant. That of a function ends in `()` if the brackets are missing too.
    pub meant: Option<String>,
}

/// What an unknown name was expected to stand for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum NameKind {
    Variable,
    /// An action, a predicate or a behavior.
    Callable,
    Behavior,
    Event,
    Group,
    /// An element of the problem's own chart, by its id.
    Element,
    Other,
}

impl ProblemKind {
    pub fn unknown_name(&self) -> Option<&UnknownName> {
        if let Self::UnknownName(unknown) = self { Some(unknown) } else { None }
    }
}

/// The advice for a problem, with the kind of problem that it was worded from.
#[derive(Clone, Debug, PartialEq)]
pub struct Remedy {
    pub kind: ProblemKind,
    pub text: String,
}

impl Remedy {
    pub fn new(kind: ProblemKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into() }
    }

    /// The advice for an unknown name that resembles no other.
    pub fn for_unknown(name: &str, text: impl Into<String>) -> Self {
        let unknown = UnknownName { of: NameKind::Other, name: name.into(), meant: None };
        Self::new(ProblemKind::UnknownName(unknown.into()), text)
    }

    /// The advice to write `meant` in place of an unknown name.
    pub fn respell(name: &str, meant: &str) -> Self {
        let unknown =
            UnknownName { of: NameKind::Other, name: name.into(), meant: Some(meant.into()) };
        Self::new(ProblemKind::UnknownName(unknown.into()), format!("Did you mean `{meant}`?"))
    }

    /// Offers an edit of the problem's chart as a fix, after those that are offered already.
    pub fn with_fix(mut self, label: impl Into<String>, edit: ChartEdit) -> Self {
        match &mut self.kind {
            ProblemKind::Fixable(fixes) => fixes.push((label.into(), edit)),
            other => *other = ProblemKind::Fixable(vec![(label.into(), edit)]),
        }
        self
    }

    /// Offers another expression in place of the one that the problem is about.
    pub fn with_rewrite(self, written: impl ToString, meant: impl Into<String>) -> Self {
        let kind = ProblemKind::Miswritten { written: written.to_string(), meant: meant.into() };
        Self { kind, ..self }
    }

    /// Says what the unknown name was expected to stand for.
    pub fn expecting(mut self, of: NameKind) -> Self {
        if let ProblemKind::UnknownName(unknown) = &mut self.kind {
            unknown.of = of;
        }
        self
    }
}

impl<Text: Into<String>> From<Text> for Remedy {
    fn from(text: Text) -> Self {
        Self::new(ProblemKind::Other, text)
    }
}

impl fmt::Display for Remedy {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.text)
    }
}

impl Problem {
    pub fn error(
        rule: &'static str,
        place: Place,
        cause: impl Into<String>,
        remedy: impl Into<Remedy>,
    ) -> Self {
        let Remedy { kind, text: remedy } = remedy.into();
        Self {
            severity: Severity::Error,
            rule,
            kind,
            is_advice: false,
            place,
            cause: cause.into(),
            remedy,
        }
    }

    pub fn warning(
        rule: &'static str,
        place: Place,
        cause: impl Into<String>,
        remedy: impl Into<Remedy>,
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

    /// Each item of a list, with its place.
    pub fn items<Items: IntoIterator>(
        &self,
        list: &'static str,
        items: Items,
    ) -> impl Iterator<Item = (Self, Items::Item)> + use<Items> {
        let owner = self.clone();
        items.into_iter().enumerate().map(move |(index, item)| (owner.item(list, index), item))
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

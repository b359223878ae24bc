//! Something wrong in a project: its place, its cause and its remedy.

use std::fmt;

use crate::ChartEdit;
use crate::place::Place;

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

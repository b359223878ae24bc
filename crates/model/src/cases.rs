//! Deciding from experience: what an agent can observe, what it will not have, and what it has learnt to do.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::expression::{ExprKind, Statement, Unary, parse_statements, quote_name};
use crate::is_default;

/// Stands for any value of an argument, as leaving it out does.
pub const WILDCARD: &str = "All";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Casebook {
    /// The seconds from one look round to the next.
    #[serde(skip_serializing_if = "is_default")]
    pub period: Option<f64>,
    #[serde(skip_serializing_if = "is_default")]
    pub cues: Vec<Cue>,
    /// An agent has the first whose condition holds.
    #[serde(skip_serializing_if = "is_default")]
    pub goals: Vec<Goal>,
    #[serde(skip_serializing_if = "is_default")]
    pub sets: Vec<CaseSet>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Cue {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub about: Option<About>,
    /// The condition under which it is observed. Empty for always.
    #[serde(default, skip_serializing_if = "is_default")]
    pub when: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub arguments: Vec<Argument>,
}

/// What a cue is about. The cue's conditions know it by its name.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct About {
    pub name: String,
    #[serde(rename = "type")]
    pub type_name: String,
    /// Whether `value` is a list, with an observation for each of its items.
    #[serde(default, skip_serializing_if = "is_default")]
    pub each: bool,
    pub value: String,
}

/// An argument of a cue. It has the first of its values whose condition holds, and with none it is unknown.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Argument {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub values: Vec<Level>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Level {
    pub name: String,
    /// The condition for this value. An empty one always holds.
    #[serde(rename = "if", default, skip_serializing_if = "is_default")]
    pub condition: String,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Goal {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
    /// The condition for this goal. An empty one always holds.
    #[serde(rename = "while", default, skip_serializing_if = "is_default")]
    pub condition: String,
    /// Its constraints. An observation that fits one of these patterns is evidence.
    #[serde(default, skip_serializing_if = "is_default")]
    pub never: Vec<String>,
    /// What the agent does while no case matches.
    #[serde(default, skip_serializing_if = "is_default")]
    pub default: String,
}

/// A descriptor of the category `Cases`, which limits an agent to some of the cases.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaseSet {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub cases: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Case {
    pub name: String,
    #[serde(default, skip_serializing_if = "is_default")]
    pub help: String,
    /// How urgent the case is. It pre-empts a running case that is less so.
    #[serde(default, skip_serializing_if = "is_default")]
    pub urgency: u8,
    /// Patterns that the evidence must have.
    #[serde(default, skip_serializing_if = "is_default")]
    pub needs: Vec<String>,
    /// Patterns that make the match more specific, if the evidence has them.
    #[serde(default, skip_serializing_if = "is_default")]
    pub hints: Vec<String>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub steps: Vec<CaseStep>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct CaseStep {
    /// The call of an action or a behavior, written as in a node.
    #[serde(rename = "do")]
    pub text: String,
    /// Its post-conditions: patterns to be observed at its end, or with `!`, at no time while it runs.
    #[serde(default, skip_serializing_if = "is_default")]
    pub expect: Vec<String>,
    /// The seconds from its start that its post-conditions have to come true. None fails sooner.
    #[serde(default, skip_serializing_if = "is_default")]
    pub within: Option<f64>,
}

/// A cue with some of its values, as in `Bot(Militant)`, `!Hit` or `sniper = Bot(Militant, SniperGun)`.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Pattern {
    /// The name by which steps know what the cue is about, or nothing.
    pub subject: String,
    pub is_negated: bool,
    pub cue: String,
    /// The names of its cases, in any order.
    pub values: Vec<String>,
}

impl Pattern {
    pub fn parse(text: &str) -> Option<Self> {
        let statements = parse_statements(text).ok()?;
        let (subject, expression) = match statements.as_slice() {
            [Statement::Binding(name, value)] => (name.text.clone(), value),
            [Statement::Expr(value)] => (String::new(), value),
            _ => return None,
        };
        let (is_negated, cue) = match &expression.kind {
            ExprKind::Unary(Unary::Not, inner) => (true, &**inner),
            _ => (false, expression),
        };
        let (cue, arguments) = match cue.as_call() {
            Some(call) => (call.name.text.as_str(), call.arguments.as_slice()),
            None => (cue.as_name()?, [].as_slice()),
        };
        let mut values: Vec<String> =
            arguments.iter().map(|it| it.as_name().map(str::to_owned)).collect::<Option<_>>()?;
        values.retain(|it| it != WILDCARD);
        Some(Self { subject, is_negated, cue: cue.to_owned(), values })
    }
}

impl fmt::Display for Pattern {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        if !self.subject.is_empty() {
            write!(f, "{} = ", quote_name(&self.subject))?;
        }
        write!(f, "{}{}", if self.is_negated { "!" } else { "" }, quote_name(&self.cue))?;
        if self.values.is_empty() {
            return Ok(());
        }
        write!(
            f,
            "({})",
            self.values.iter().map(|it| quote_name(it)).collect::<Vec<_>>().join(", ")
        )
    }
}

impl Cue {
    /// The position of the argument that has a value.
    pub fn argument_with(&self, value: &str) -> Option<usize> {
        self.arguments.iter().position(|it| it.values.iter().any(|it| it.name == value))
    }
}

impl Case {
    pub fn patterns_mut(&mut self) -> impl Iterator<Item = &mut String> {
        let expected = self.steps.iter_mut().flat_map(|it| &mut it.expect);
        self.needs.iter_mut().chain(&mut self.hints).chain(expected)
    }
}

//! Where each name stands in the book, and who uses it.

use std::collections::{BTreeMap, BTreeSet};

use maud::{Markup, Render, html};
use sandtable_compiler::Symbols;
use sandtable_model::cases::{Case, Casebook};
use sandtable_model::expression::{Token, TokenKind, tokens};
use sandtable_model::{Behavior, Descriptors, Globals, Project};

use crate::markup::joined;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Kind {
    Chapter,
    /// A behavior, an action or a predicate.
    Call,
    Variable,
    Category,
    Case,
    Cue,
    Goal,
    Population,
}

impl Kind {
    /// Different names give different anchors, which need no escaping.
    pub fn anchor(self, name: &str) -> String {
        let plain = |c: char| {
            if c.is_ascii_alphanumeric() { c.into() } else { format!("_{:x}_", c as u32) }
        };
        format!("{self:?}-").to_lowercase() + &name.chars().map(plain).collect::<String>()
    }

    pub fn link(self, name: &str) -> Markup {
        html! { a href={ "#" (self.anchor(name)) } { (name) } }
    }

    /// A name in a table, to which links lead.
    pub fn target(self, name: &str, shown: &str) -> Markup {
        html! { code id=(self.anchor(name)) { (shown) } }
    }
}

#[derive(Default)]
pub(super) struct Links {
    /// Everything that is called and exists, with what calls it.
    users: BTreeMap<String, BTreeSet<(Kind, String)>>,
    /// The anchors of the names that are not called.
    values: BTreeMap<String, String>,
    cues: BTreeSet<String>,
}

fn takes_a_behavior(function: &str) -> bool {
    sandtable_compiler::core_catalog().functions().any(|(name, parameters)| {
        name == function && parameters.iter().any(|it| it.name == "behavior")
    })
}

/// Each name in an expression, with its span and whether it is called. `StartParallel("Listen")` calls `Listen` too.
fn names(text: &str) -> Vec<(String, std::ops::Range<usize>, bool)> {
    let tokens = tokens(text);
    let is = |index: Option<usize>, symbol| {
        index.and_then(|it| tokens.get(it)).is_some_and(|it| it.kind == TokenKind::Symbol(symbol))
    };
    let is_handed_over = |index: usize| {
        let opening = (0..index).rfind(|it| is(Some(*it), "("));
        let function = opening.and_then(|it| tokens.get(it.checked_sub(1)?));
        matches!(function, Some(Token { kind: TokenKind::Name(name), .. }) if takes_a_behavior(name))
    };
    let name = |(index, token): (usize, &Token)| match &token.kind {
        TokenKind::Text(name) if is_handed_over(index) => {
            Some((name.clone(), token.span.clone(), true))
        }
        TokenKind::Name(name) if !is(index.checked_sub(1), ".") => {
            Some((name.clone(), token.span.clone(), is(Some(index + 1), "(")))
        }
        _ => None,
    };
    tokens.iter().enumerate().filter_map(name).collect()
}

impl Links {
    pub fn new(project: &Project, symbols: &Symbols) -> Self {
        let mut links = Self::default();
        let mut note = |kind: Kind, user: &str, text: &str| {
            for (name, ..) in names(text).into_iter().filter(|it| it.2) {
                if symbols.callable(&name).is_some() {
                    links.users.entry(name).or_default().insert((kind, user.to_owned()));
                }
            }
        };
        for (_, behavior) in project.all::<Behavior>() {
            for variant in &behavior.variants {
                variant.texts().for_each(|it| note(Kind::Call, &behavior.name, it));
            }
        }
        for (_, case) in project.all::<Case>() {
            case.steps.iter().for_each(|it| note(Kind::Case, &case.name, &it.text));
        }
        for (_, book) in project.all::<Casebook>() {
            for goal in &book.goals {
                note(Kind::Goal, &goal.name, &goal.condition);
                note(Kind::Goal, &goal.name, &goal.default);
            }
            for cue in &book.cues {
                let levels = cue.arguments.iter().flat_map(|it| &it.values).map(|it| &it.condition);
                let texts = levels.chain([&cue.when]).chain(cue.about.iter().map(|it| &it.value));
                texts.for_each(|it| note(Kind::Cue, &cue.name, it));
                links.cues.insert(cue.name.clone());
            }
        }

        for category in project.all::<Descriptors>().flat_map(|it| &it.1.categories) {
            let descriptors = category.walk().into_iter().map(|it| it.1.name.as_str());
            let anchor = Kind::Category.anchor(&category.name);
            let names = descriptors.chain([category.variable_name()]);
            links.values.extend(names.map(|it| (it.to_owned(), anchor.clone())));
        }
        let globals =
            project.all::<Globals>().flat_map(|(_, it)| it.constants.iter().chain(&it.variables));
        let variables = globals.map(|it| &it.name).chain(symbols.attributes());
        links.values.extend(variables.map(|it| (it.clone(), Kind::Variable.anchor(it))));
        links
    }

    pub fn called(&self) -> impl Iterator<Item = &str> {
        self.users.keys().map(String::as_str)
    }

    pub fn is_used(&self, name: &str) -> bool {
        self.users.contains_key(name)
    }

    pub fn users_of(&self, name: &str) -> Markup {
        let users = self.users.get(name).into_iter().flatten();
        joined(users.map(|(kind, name)| kind.link(name)), ", ")
    }

    pub fn expression(&self, text: &str) -> Markup {
        self.among_locals(text, &[])
    }

    /// Locals hide what else has their names.
    pub fn among_locals(&self, text: &str, locals: &[&str]) -> Markup {
        linked(text, |name, is_called| match is_called {
            true => self.is_used(name).then(|| Kind::Call.anchor(name)),
            false => self.values.get(name).filter(|_| !locals.contains(&name)).cloned(),
        })
    }

    pub fn patterns(&self, patterns: &[String]) -> Markup {
        let cue = |name: &str, _| self.cues.contains(name).then(|| Kind::Cue.anchor(name));
        joined(patterns.iter().map(|it| linked(it, cue)), ", ")
    }
}

fn linked(text: &str, anchor_of: impl Fn(&str, bool) -> Option<String>) -> Markup {
    let (mut parts, mut done) = (Vec::new(), 0);
    for (name, span, is_called) in names(text) {
        if let Some(anchor) = anchor_of(&name, is_called) {
            parts.push(text[done..span.start].render());
            done = span.end;
            parts.push(html! { a href={ "#" (anchor) } { (&text[span]) } });
        }
    }
    html! { @if !text.is_empty() { code { (joined(parts, "")) (&text[done..]) } } }
}

//! What each token is, for its colour.

use std::ops::Range;

use sandtable_compiler::{Callable, CallableKind, Scope, Symbols};
use sandtable_model::expression::{Token, TokenKind, tokens};

use crate::syntax::{callee, punctuation, receiver_at_end};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Class {
    Behavior,
    /// An action or a predicate.
    Function,
    Variable,
    /// An enum value or a descriptor, or the type that qualifies one.
    Choice,
    Number,
    Text,
    Keyword,
    Operator,
    Unknown,
}

impl Class {
    pub(super) fn of(callable: &Callable) -> Self {
        if callable.kind == CallableKind::Behavior { Self::Behavior } else { Self::Function }
    }
}

/// In order, with nothing for blanks and comments.
pub fn classify(symbols: &Symbols, scope: &Scope, text: &str) -> Vec<(Range<usize>, Class)> {
    let tokens = tokens(text);
    let classified = |(index, token): (usize, &Token)| {
        let class = match &token.kind {
            TokenKind::Name(name) => {
                let receiver = receiver_at_end(&tokens[..index]);
                class_of_name(symbols, scope, receiver, name, punctuation(tokens.get(index + 1)))
            }
            TokenKind::Keyword(_) => Class::Keyword,
            TokenKind::Int(_) | TokenKind::Float(_) => Class::Number,
            TokenKind::Text(_) => Class::Text,
            TokenKind::Symbol(_) => Class::Operator,
            _ if text[token.span.clone()].starts_with(['"', '\'']) => Class::Text,
            TokenKind::Invalid { .. } => Class::Unknown,
        };
        (token.span.clone(), class)
    };
    tokens.iter().enumerate().map(classified).collect()
}

fn class_of_name(
    symbols: &Symbols,
    scope: &Scope,
    receiver: Option<&str>,
    name: &str,
    next: &str,
) -> Class {
    let is_type = |name: &str| symbols.type_names().any(|it| it == name);
    let is_choice = || scope.choices().any(|it| it == name);
    match receiver {
        _ if next == "(" => callee(symbols, receiver, name).map_or(Class::Unknown, Class::of),
        Some(of) if is_type(of) && is_choice() => Class::Choice,
        Some(_) if ["x", "y", "z"].contains(&name) => Class::Variable,
        Some(_) => Class::Unknown,
        None if scope.variables().any(|(it, _)| it == name) => Class::Variable,
        None if next == "." && name == "Core" => Class::Keyword,
        None if is_choice() || (next == "." && is_type(name)) => Class::Choice,
        None => Class::Unknown,
    }
}

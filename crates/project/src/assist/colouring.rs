//! What each token is, for its colour.

use std::collections::BTreeMap;
use std::ops::Range;

use sandtable_compiler::{Callable, CallableKind, ITEM, Reference, Referent, Scope, Symbols};
use sandtable_model::expression::{Token, TokenKind, tokens};
use sandtable_model::sentence::{Span, Tone};

use crate::syntax::{OPERATOR_WORDS, punctuation, references};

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
    pub fn tone(self) -> Tone {
        match self {
            Self::Behavior => Tone::Behavior,
            Self::Function => Tone::Function,
            Self::Variable | Self::Unknown => Tone::Plain,
            Self::Choice | Self::Number | Self::Keyword => Tone::Constant,
            Self::Text => Tone::Text,
            Self::Operator => Tone::Operator,
        }
    }

    pub(super) fn of(callable: &Callable) -> Self {
        if callable.kind == CallableKind::Behavior { Self::Behavior } else { Self::Function }
    }
}

/// The span and class of each token, in order. Blanks and comments are no tokens.
pub fn classify(symbols: &Symbols, scope: &Scope, text: &str) -> Vec<(Range<usize>, Class)> {
    let tokens = tokens(text);
    // Of several references at one place, the first counts.
    let names: BTreeMap<usize, Class> = (references(&mut scope.clone(), text, None).iter().rev())
        .filter_map(|name| Some((name.span.start, class_of(name, symbols, scope)?)))
        .collect();
    let classified = |(index, token): (usize, &Token)| {
        let class = match &token.kind {
            TokenKind::Name(_) if let Some(class) = names.get(&token.span.start) => *class,
            TokenKind::Name(name)
                if name == "Core" && punctuation(tokens.get(index + 1)) == "." =>
            {
                Class::Keyword
            }
            TokenKind::Name(name) if OPERATOR_WORDS.contains(&name.as_str()) => Class::Operator,
            TokenKind::Name(name) if name == ITEM => Class::Variable,
            TokenKind::Keyword(_) => Class::Keyword,
            TokenKind::Int(_) | TokenKind::Float(_) => Class::Number,
            TokenKind::Text(_) => Class::Text,
            TokenKind::Symbol(_) => Class::Operator,
            _ if text[token.span.clone()].starts_with(['"', '\'']) => Class::Text,
            TokenKind::Name(_) | TokenKind::Invalid { .. } => Class::Unknown,
        };
        (token.span.clone(), class)
    };
    tokens.iter().enumerate().map(classified).collect()
}

/// The whole text, as spans in the colours of its tokens.
pub fn coloured(scope: &Scope, text: &str) -> Vec<Span> {
    let (mut spans, mut done) = (Vec::new(), 0);
    for (bytes, class) in classify(scope.symbols(), scope, text) {
        let text = &text[std::mem::replace(&mut done, bytes.end)..bytes.end];
        spans.push(Span { tone: class.tone(), ..Span::plain(text) });
    }
    spans.push(Span::plain(&text[done..]));
    spans
}

fn class_of(
    Reference { name, to, .. }: &Reference,
    symbols: &Symbols,
    scope: &Scope,
) -> Option<Class> {
    match to {
        Referent::Variable | Referent::Type if scope.is_variable(name) => Some(Class::Variable),
        Referent::Variable | Referent::Global => None,
        Referent::Callable => symbols.callable(name).map(Class::of),
        Referent::HiddenBuiltIn | Referent::Event => Some(Class::Function),
        Referent::EventPart(_) => Some(Class::Variable),
        Referent::Outcome(_) => None,
        Referent::Type | Referent::Choice(_) | Referent::AmbiguousChoice => Some(Class::Choice),
    }
}

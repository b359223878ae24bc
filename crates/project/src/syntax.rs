//! What can be told from an expression's tokens alone, and so also from one that is half typed.

use std::collections::BTreeSet;
use std::ops::Range;

use sandtable_model::expression::{Token, TokenKind, quote_name, tokens};
use sandtable_model::{Element, ElementKind, Place, Variant};

/// The punctuation that a token is, or else nothing.
pub(crate) fn punctuation(token: Option<&Token>) -> &'static str {
    match token {
        Some(Token { kind: TokenKind::Symbol(symbol), .. }) => symbol,
        _ => "",
    }
}

/// The names that are neither called nor stand after a dot.
pub(crate) fn plain_names(text: &str) -> Vec<(String, Range<usize>)> {
    let tokens = tokens(text);
    let plain = |(index, token): (usize, &Token)| {
        let TokenKind::Name(name) = &token.kind else { return None };
        let is_plain =
            punctuation(tokens[..index].last()) != "." && punctuation(tokens.get(index + 1)) != "(";
        is_plain.then(|| (name.clone(), token.span.clone()))
    };
    tokens.iter().enumerate().filter_map(plain).collect()
}

/// An element's expressions, in the order in which they run.
pub(crate) fn texts_of(element: &Element) -> impl Iterator<Item = &String> {
    element.bindings.iter().chain(match &element.kind {
        ElementKind::Node(text) | ElementKind::Condition(text) => std::slice::from_ref(text),
        ElementKind::Compound(steps) => steps.as_slice(),
        ElementKind::Final | ElementKind::Note(_) => &[],
    })
}

pub(crate) fn chart_texts(variant: &Variant) -> impl Iterator<Item = &String> {
    let bindings = variant.connectors.iter().flat_map(|connector| &connector.bindings);
    variant.elements.iter().flat_map(texts_of).chain(bindings)
}

/// Every name on a chart that a local would take for its own.
pub(crate) fn variable_names(variant: &Variant) -> BTreeSet<String> {
    chart_texts(variant).flat_map(|text| plain_names(text)).map(|(name, _)| name).collect()
}

pub(crate) fn rename_variable(variant: &mut Variant, from: &str, to: &str) {
    for (_, _, text) in variant.texts_mut(&Place::default()) {
        for (_, span) in plain_names(text).into_iter().rev().filter(|(name, _)| name == from) {
            text.replace_range(span, &quote_name(to));
        }
    }
}

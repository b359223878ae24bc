//! A text as a chart shows it, in words or as a coloured formula. It is made when needed, and never stored.

use std::ops::Range;

/// A few characters that are drawn alike.
#[derive(Clone, Debug, PartialEq)]
pub struct Span {
    pub text: String,
    pub tone: Tone,
    /// The bytes of the formula that these words stand for, which a slot's menu replaces.
    pub source: Option<Range<usize>>,
}

/// What a span is, which decides its colour.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tone {
    Plain,
    /// A value that fills a place in a sentence.
    Slot,
    Behavior,
    Function,
    Constant,
    Text,
    Operator,
    /// The outcome that a connector waits for, counted among those of its node.
    Outcome(usize),
    /// The outcome `Failed`.
    Failure,
}

impl Span {
    pub fn plain(text: &str) -> Self {
        Self { text: text.to_owned(), tone: Tone::Plain, source: None }
    }

    /// The characters of some spans, with nothing between them.
    pub fn joined(spans: &[Self]) -> String {
        spans.iter().map(|span| span.text.as_str()).collect()
    }
}

/// A name as separate words in small letters, such as "engage enemy" for `EngageEnemy`.
pub fn words_of(name: &str) -> String {
    let words = heck::ToSnakeCase::to_snake_case(name).replace('_', " ");
    if words.is_empty() { name.to_owned() } else { words }
}

/// The text with a capital as its first letter.
pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().into_iter().flat_map(char::to_uppercase).chain(characters).collect()
}

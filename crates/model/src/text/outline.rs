//! The shape of a RON text: where each value and comment stands. It gives no meaning to any of them.

use std::ops::Range;

use crate::limits;

pub(crate) const MOST_DEPTH: usize = 48;

pub(crate) struct Outline<'a> {
    pub root: Value<'a>,
    pub comments: Vec<Range<usize>>,
    /// Whether the text has more values than a file may, so that the rest were not read.
    pub is_cut_short: bool,
}

pub(crate) struct Value<'a> {
    /// A literal as it is written, or the name before a bracket.
    pub word: &'a str,
    /// The opening bracket, if it holds other values.
    pub bracket: Option<char>,
    pub entries: Vec<Entry<'a>>,
    pub span: Range<usize>,
}

pub(crate) struct Entry<'a> {
    /// A field's name, or a map's key as it is written.
    pub key: Option<&'a str>,
    pub value: Value<'a>,
    pub span: Range<usize>,
}

impl<'a> Value<'a> {
    pub fn field(&self, name: &str) -> Option<&Value<'a>> {
        self.entries.iter().find(|entry| entry.key == Some(name)).map(|entry| &entry.value)
    }
}

/// What a string literal says, or any other word as it stands.
pub(crate) fn unquoted(word: &str) -> String {
    ron::from_str(word).unwrap_or_else(|_| word.to_owned())
}

pub(crate) fn closing(bracket: char) -> char {
    match bracket {
        '(' => ')',
        '[' => ']',
        _ => '}',
    }
}

/// Reads as much as makes sense, so that a broken file still shows its first word and its version.
pub(crate) fn parse(text: &str) -> Outline<'_> {
    scan(text, limits::VALUES)
}

/// Parses with no limit on the count of values, for a text that Sandtable has written.
pub(crate) fn parse_all(text: &str) -> Outline<'_> {
    scan(text, usize::MAX)
}

fn scan(text: &str, most_values: usize) -> Outline<'_> {
    let mut scanner = Scanner { text, at: 0, comments: Vec::new(), values: 0, most_values };
    scanner.skip_blank();
    while scanner.rest().starts_with("#!") {
        scanner.at += scanner.rest().find(']').map_or(2, |end| end + 1);
        scanner.skip_blank();
    }
    let root = scanner.value(0);
    scanner.skip_blank();
    Outline { root, comments: scanner.comments, is_cut_short: scanner.values > most_values }
}

struct Scanner<'a> {
    text: &'a str,
    at: usize,
    comments: Vec<Range<usize>>,
    values: usize,
    most_values: usize,
}

impl<'a> Scanner<'a> {
    fn rest(&self) -> &'a str {
        &self.text[self.at..]
    }

    fn skip_blank(&mut self) {
        loop {
            self.at = self.text.len() - self.rest().trim_start_matches(is_blank).len();
            let rest = self.rest();
            let length = match rest.as_bytes() {
                [b'/', b'/', ..] => rest.find('\n').unwrap_or(rest.len()),
                [b'/', b'*', ..] => block_comment_length(rest),
                _ => return,
            };
            self.comments.push(self.at..self.at + length);
            self.at += length;
        }
    }

    fn eat(&mut self, expected: char) -> bool {
        self.skip_blank();
        let found = self.rest().starts_with(expected);
        self.at += usize::from(found);
        found
    }

    fn value(&mut self, depth: usize) -> Value<'a> {
        self.skip_blank();
        let start = self.at;
        let word = &self.rest()[..word_length(self.rest())];
        self.at += word.len();
        let mut value = Value { word, bracket: None, entries: Vec::new(), span: start..self.at };
        if depth < MOST_DEPTH {
            value.bracket = ['(', '[', '{'].into_iter().find(|bracket| self.eat(*bracket));
        }
        if let Some(bracket) = value.bracket {
            while self.values <= self.most_values && !self.eat(closing(bracket)) {
                let entry = self.entry(depth + 1);
                if entry.span.is_empty() {
                    break;
                }
                value.entries.push(entry);
                self.values += 1;
                self.eat(',');
            }
            value.span.end = self.at;
        }
        value
    }

    fn entry(&mut self, depth: usize) -> Entry<'a> {
        let first = self.value(depth);
        if !self.eat(':') {
            return Entry { key: None, span: first.span.clone(), value: first };
        }
        let value = self.value(depth);
        Entry { key: Some(first.word), span: first.span.start..value.span.end, value }
    }
}

/// RON also counts the two marks of writing direction as white space.
fn is_blank(c: char) -> bool {
    c.is_whitespace() || c == '\u{200e}' || c == '\u{200f}'
}

fn word_length(text: &str) -> usize {
    if let Some(body) = text.strip_prefix('"') {
        let mut escaped = false;
        let end = body.find(|c| {
            let ends = c == '"' && !escaped;
            escaped = c == '\\' && !escaped;
            ends
        });
        return end.map_or(text.len(), |end| end + 2);
    }
    if let Some(opening) = raw_opening_length(text) {
        let ending = format!("\"{}", "#".repeat(opening - 2));
        return text[opening..]
            .find(&ending)
            .map_or(text.len(), |end| opening + end + ending.len());
    }
    text.find(|c: char| is_blank(c) || "()[]{},:/\"".contains(c)).unwrap_or(text.len())
}

/// The length of `r#"`, if the text opens a raw string.
pub(crate) fn raw_opening_length(text: &str) -> Option<usize> {
    let body = text.strip_prefix('r')?.trim_start_matches('#').strip_prefix('"')?;
    Some(text.len() - body.len())
}

fn block_comment_length(text: &str) -> usize {
    let (mut depth, mut at) = (1, 2);
    while depth > 0 && at < text.len() {
        match text.as_bytes()[at..] {
            [b'/', b'*', ..] => (depth, at) = (depth + 1, at + 2),
            [b'*', b'/', ..] => (depth, at) = (depth - 1, at + 2),
            _ => at += 1,
        }
    }
    at
}

/// Whether an entry's value takes several lines.
pub(crate) fn is_block(entry: &Entry) -> bool {
    let value = &entry.value;
    let has_fields = |entry: &Entry| entry.value.entries.iter().any(|inner| inner.key.is_some());
    match (entry.key, value.bracket) {
        _ if value.entries.is_empty() => false,
        (Some("positions" | "bends" | "settings" | "set" | "rows"), _) => true,
        (_, Some('[')) => entry.key == Some("variants") || value.entries.iter().any(has_fields),
        _ => value.entries.iter().any(is_block),
    }
}

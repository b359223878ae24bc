//! Finds a [`Place`] in a file's text.

use std::cell::OnceCell;
use std::ops::Range;

use crate::roster::Table;
use crate::text::outline;
use crate::text::outline::Value;
use crate::{Key, Place};

/// A file's text, read once for any number of places.
pub struct Locator<'a> {
    text: &'a str,
    root: Value<'a>,
    table: OnceCell<Option<Table>>,
}

impl<'a> Locator<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, root: outline::parse(text).root, table: OnceCell::new() }
    }

    /// The bytes to underline. A value that the file leaves out is shown by what would hold it.
    pub fn find(&self, place: &Place) -> Range<usize> {
        if let (true, Some(span)) = (place.pointer.is_empty(), &place.span) {
            return span.clone();
        }
        if crate::Roster::is_at(&place.file) {
            let table = self.table.get_or_init(|| Table::of(self.text));
            return table.as_ref().and_then(|it| it.locate(self.text, place)).unwrap_or_default();
        }
        let mut value = &self.root;
        for key in &place.pointer {
            let next = match key {
                Key::Field(name) => value.field(name),
                Key::Index(index) => value.entries.get(*index).map(|entry| &entry.value),
                Key::Entry(name) => {
                    let is_named = |key: &str| outline::unquoted(key) == *name;
                    value
                        .entries
                        .iter()
                        .find(|entry| entry.key.is_some_and(is_named))
                        .map(|entry| &entry.value)
                }
            };
            match next {
                Some(next) => value = next,
                None => return self.first_line(value),
            }
        }
        match &place.span {
            Some(span) if value.word.ends_with(['"', '#']) => {
                let at = |offset| value.span.start + offset_in_literal(value.word, offset);
                at(span.start)..at(span.end)
            }
            _ => self.first_line(value),
        }
    }

    fn first_line(&self, value: &Value) -> Range<usize> {
        let line = self.text[value.span.clone()].lines().next().unwrap_or_default();
        value.span.start..value.span.start + line.len()
    }
}

/// The line and column of a byte, both counted from 1.
pub fn line_and_column(text: &str, offset: usize) -> (usize, usize) {
    let before = &text[..text.floor_char_boundary(offset)];
    let line = before.rsplit('\n').next().unwrap_or_default();
    (before.matches('\n').count() + 1, line.chars().count() + 1)
}

/// Where a byte of a string's value stands in its literal, whose escapes take more room.
fn offset_in_literal(literal: &str, offset: usize) -> usize {
    if let Some(opening) = outline::raw_opening_length(literal) {
        return literal.floor_char_boundary(opening + offset);
    }
    let mut at = 1;
    for (_, character) in
        outline::unquoted(literal).char_indices().take_while(|(index, _)| *index < offset)
    {
        let rest = literal.get(at..).unwrap_or_default();
        at += match rest.as_bytes() {
            [b'\\', b'u', b'{', ..] => rest.find('}').map_or(2, |end| end + 1),
            [b'\\', b'x', ..] => 4 * character.len_utf8(),
            [b'\\', ..] => 2,
            _ => character.len_utf8(),
        };
    }
    literal.floor_char_boundary(at)
}

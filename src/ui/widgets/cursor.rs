//! A text field's cursor, in bytes of its text.

use std::ops::Range;

use egui::text::{CCursor, CCursorRange};
use egui::{Id, TextEdit};

/// Selects bytes of a field's text, or puts the cursor at an empty range.
pub fn place_cursor(ctx: &egui::Context, field: Id, text: &str, bytes: Range<usize>) {
    let cursor = |byte: usize| CCursor::new(text[..text.floor_char_boundary(byte)].chars().count());
    let mut state = TextEdit::load_state(ctx, field).unwrap_or_default();
    state.cursor.set_char_range(Some(CCursorRange::two(cursor(bytes.start), cursor(bytes.end))));
    state.store(ctx, field);
}

pub fn cursor_byte(ctx: &egui::Context, field: Id, text: &str) -> usize {
    let range = TextEdit::load_state(ctx, field).and_then(|state| state.cursor.char_range());
    range
        .and_then(|range| text.char_indices().nth(range.primary.index.0))
        .map_or(text.len(), |(byte, _)| byte)
}

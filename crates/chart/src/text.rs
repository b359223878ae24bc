//! Measures and wraps monospace text without a font.

use glam::Vec2;
use unicode_width::UnicodeWidthChar;

/// The width of one column, as a fraction of the font size.
pub(crate) const ADVANCE_EM: f32 = 0.602;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Main,
    Binding,
    /// Stands in for text that the author has not written.
    Placeholder,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub text: String,
    pub role: Role,
    pub centre: Vec2,
    pub font_size: f32,
}

impl Line {
    pub fn width(&self) -> f32 {
        self.text.chars().map(columns).sum::<usize>() as f32 * ADVANCE_EM * self.font_size
    }

    /// The height of a line. It is even, so that the edges of shapes fall on whole points.
    fn height(&self) -> f32 {
        (self.font_size * 0.68).round() * 2.0
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Style {
    role: Role,
    font_size: f32,
    max_columns: usize,
    max_lines: usize,
}

impl Style {
    pub const MAIN: Self =
        Self { role: Role::Main, font_size: 13.0, max_columns: 40, max_lines: 5 };
    pub const STEPS: Self = Self { max_lines: 12, ..Self::MAIN };
    pub const NOTE: Self = Self { max_columns: 28, max_lines: 16, ..Self::MAIN };
    pub const PLACEHOLDER: Self = Self { role: Role::Placeholder, ..Self::MAIN };
    pub const BINDINGS: Self =
        Self { role: Role::Binding, font_size: 11.0, max_columns: 44, max_lines: 6 };
    pub const LABEL: Self = Self { max_columns: 32, max_lines: 4, ..Self::BINDINGS };
}

/// Lines one above the other.
#[derive(Default)]
pub(crate) struct Block {
    lines: Vec<Line>,
}

impl Block {
    /// Adds paragraphs that each start a line, and an ellipsis if they do not all fit.
    pub fn push<'a>(&mut self, paragraphs: impl IntoIterator<Item = &'a str>, style: Style) {
        let mut rows: Vec<String> = paragraphs
            .into_iter()
            .flat_map(|paragraph| wrap(paragraph, style))
            .take(style.max_lines + 1)
            .collect();
        if rows.len() > style.max_lines {
            rows.pop();
            if let Some(last) = rows.last_mut() {
                last.push('…');
            }
        }
        let Style { role, font_size, .. } = style;
        let lines = rows.into_iter().map(|text| Line { text, role, centre: Vec2::ZERO, font_size });
        self.lines.extend(lines);
    }

    pub fn is_empty(&self) -> bool {
        self.lines.is_empty()
    }

    pub fn size(&self) -> Vec2 {
        let width = self.lines.iter().map(Line::width).fold(0.0, f32::max);
        Vec2::new(width, self.lines.iter().map(Line::height).sum())
    }

    /// The lines, with the block's centre at the origin.
    pub fn into_lines(mut self, flush_left: bool) -> Vec<Line> {
        let mut corner = -self.size() / 2.0;
        for line in &mut self.lines {
            let x = if flush_left { corner.x + line.width() / 2.0 } else { 0.0 };
            line.centre = Vec2::new(x, corner.y + line.height() / 2.0);
            corner.y += line.height();
        }
        self.lines
    }
}

fn columns(character: char) -> usize {
    character.width().unwrap_or(0)
}

/// A blank paragraph gives no rows. Stops one row past what the style can show.
fn wrap(paragraph: &str, style: Style) -> Vec<String> {
    let words: Vec<&str> = paragraph
        .split(|character: char| character.is_whitespace() || character.is_control())
        .filter(|word| !word.is_empty())
        .collect();
    let text = words.join(" ");
    let mut rest = text.as_str();
    let mut rows = Vec::new();
    while !rest.is_empty() && rows.len() <= style.max_lines {
        let (row, after) = rest.split_at(row_end(rest, style.max_columns));
        rows.push(row.trim_end().to_owned());
        rest = after.trim_start();
    }
    rows
}

/// The byte at which the first row ends: the best break, weighed against how full the row is.
fn row_end(text: &str, max_columns: usize) -> usize {
    let mut used = 0;
    let mut previous = ' ';
    let mut best = (0, 0);
    for (byte, character) in text.char_indices() {
        let merit = used + break_merit(previous, &text[byte..]);
        if used > 0 && columns(character) > 0 && merit >= best.0 {
            best = (merit, byte);
        }
        used += columns(character);
        if used > max_columns {
            return best.1;
        }
        previous = character;
    }
    text.len()
}

/// How many columns a row may give up in order to end here.
fn break_merit(previous: char, rest: &str) -> usize {
    match previous {
        _ if rest.starts_with(" &&") || rest.starts_with(" ||") => 48,
        ',' | ';' if rest.starts_with(' ') => 34,
        _ if rest.starts_with(' ') => 28,
        '(' | '[' | ',' if !rest.starts_with([')', ']']) => 22,
        _ if rest.starts_with('.') && previous.is_alphabetic() => 12,
        _ => 0,
    }
}

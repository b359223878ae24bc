//! Measures and wraps text without a font.

use std::ops::Range;

use glam::Vec2;
use sandtable_model::sentence::{Span, Tone};
use unicode_width::UnicodeWidthChar;

use crate::Rect;

/// The width of one column of monospace text, as a fraction of the font size.
pub(crate) const ADVANCE_EM: f32 = 0.602;
/// The width of each character from the space to the tilde in the font Inter, in hundredths of the font size.
const INTER_ADVANCES: [u8; 95] = [
    28, 29, 47, 63, 64, 98, 64, 30, 36, 36, 50, 66, 29, 46, 29, 36, 63, 41, 61, 62, 65, 59, 62, 57,
    62, 62, 29, 30, 66, 66, 66, 51, 97, 69, 65, 73, 72, 60, 59, 75, 74, 27, 57, 67, 57, 90, 75, 76,
    64, 76, 64, 64, 65, 74, 69, 99, 68, 68, 63, 36, 36, 36, 47, 46, 32, 56, 61, 57, 61, 58, 37, 61,
    59, 24, 24, 55, 24, 88, 59, 60, 61, 61, 38, 53, 33, 59, 56, 82, 55, 56, 55, 43, 33, 43, 66,
];
/// How much wider Inter's bold is.
const BOLD_WIDENING: f32 = 1.04;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Role {
    Title,
    Main,
    /// A sentence under its title.
    Subtitle,
    Binding,
    /// Stands in for text that the author has not written.
    Placeholder,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Font {
    pub size: f32,
    pub is_monospace: bool,
    pub is_bold: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Line {
    pub text: String,
    pub role: Role,
    pub centre: Vec2,
    pub font: Font,
    /// The stretches that make up the text, in order.
    pub runs: Vec<Run>,
}

/// The characters of a line that come from one span.
#[derive(Clone, Debug, PartialEq)]
pub struct Run {
    pub bytes: Range<usize>,
    pub tone: Tone,
    /// The position of its formula among the element's texts, and the bytes there that it stands for.
    pub source: Option<(usize, Range<usize>)>,
}

impl Font {
    pub const fn monospace(size: f32) -> Self {
        Self { size, is_monospace: true, is_bold: false }
    }

    fn advance(self, character: char) -> f32 {
        let columns = character.width().unwrap_or(0) as f32;
        let inter = (character as usize).checked_sub(32).and_then(|it| INTER_ADVANCES.get(it));
        let em = inter
            .filter(|_| !self.is_monospace)
            .map_or(columns * ADVANCE_EM, |it| f32::from(*it) / 100.0);
        em * self.size * if self.is_bold && !self.is_monospace { BOLD_WIDENING } else { 1.0 }
    }

    fn width(self, text: &str) -> f32 {
        text.chars().map(|character| self.advance(character)).sum()
    }
}

impl Line {
    pub fn plain(text: &str, centre: Vec2, font: Font) -> Self {
        let runs = vec![Run { bytes: 0..text.len(), tone: Tone::Plain, source: None }];
        Self { text: text.to_owned(), role: Role::Main, centre, font, runs }
    }

    pub fn width(&self) -> f32 {
        self.font.width(&self.text)
    }

    /// The height of a line. It is even, so that the edges of shapes fall on whole points.
    pub(crate) fn height(&self) -> f32 {
        (self.font.size * 0.68).round() * 2.0
    }

    /// The runs that are slots of a formula, each with its area.
    pub fn slots(&self) -> impl Iterator<Item = (&Run, Rect)> {
        self.placed_runs().filter(|(run, _)| run.tone == Tone::Slot && run.source.is_some())
    }

    /// Each run, with the area that it covers.
    pub fn placed_runs(&self) -> impl Iterator<Item = (&Run, Rect)> {
        let mut min = self.centre - Vec2::new(self.width(), self.height()) / 2.0;
        self.runs.iter().map(move |run| {
            let size = Vec2::new(self.font.width(&self.text[run.bytes.clone()]), self.height());
            min.x += size.x;
            (run, Rect::from_centre(min + Vec2::new(-size.x, size.y) / 2.0, size))
        })
    }
}

#[derive(Clone, Copy)]
pub(crate) struct Style {
    role: Role,
    font: Font,
    max_width: f32,
    max_lines: usize,
}

impl Style {
    pub const MAIN: Self = Self::formula(Role::Main, 13.0, 40, 5);
    pub const STEPS: Self = Self::formula(Role::Main, 13.0, 40, 12);
    pub const NOTE: Self = Self::formula(Role::Main, 13.0, 28, 16);
    pub const PLACEHOLDER: Self = Self::formula(Role::Placeholder, 13.0, 40, 5);
    pub const BINDINGS: Self = Self::formula(Role::Binding, 11.0, 44, 6);
    pub const LABEL: Self = Self::formula(Role::Binding, 11.0, 32, 4);
    pub const TITLE: Self = Self {
        role: Role::Title,
        font: Font { size: 13.5, is_monospace: false, is_bold: true },
        max_width: 240.0,
        max_lines: 3,
    };
    pub const CONNECTOR_TITLE: Self =
        Self { font: Font { size: 11.0, ..Self::TITLE.font }, max_width: 160.0, ..Self::TITLE };

    const fn formula(role: Role, size: f32, columns: u8, max_lines: usize) -> Self {
        let max_width = (columns as f32 + 0.5) * ADVANCE_EM * size;
        Self { role, font: Font::monospace(size), max_width, max_lines }
    }

    /// The same for a sentence, which takes more lines than its formula.
    pub fn for_words(self, max_width: f32) -> Self {
        let font = Font { is_monospace: false, ..self.font };
        Self { font, max_width, max_lines: 2 * self.max_lines, ..self }
    }

    /// The same under a title.
    pub fn as_subtitle(self) -> Self {
        Self {
            role: Role::Subtitle,
            font: Font { size: 12.0, is_bold: false, ..self.font },
            ..self
        }
    }

    pub fn bold_if(self, is_bold: bool) -> Self {
        Self { font: Font { is_bold, ..self.font }, ..self }
    }
}

/// Lines one above the other.
#[derive(Default)]
pub(crate) struct Block {
    lines: Vec<Line>,
    /// How many paragraphs have been pushed.
    paragraphs: usize,
}

impl Block {
    /// Adds text that stands for no formula, in paragraphs that each start a line.
    pub fn push_plain<'a>(&mut self, paragraphs: impl IntoIterator<Item = &'a str>, style: Style) {
        let formulas = self.paragraphs;
        self.push(paragraphs.into_iter().map(|text| vec![Span::plain(text)]), style);
        self.paragraphs = formulas;
    }

    /// Adds one line in a colour, which stands for no formula.
    pub fn push_toned(&mut self, text: &str, tone: Tone, style: Style) {
        self.push([vec![Span { tone, ..Span::plain(text) }]].into_iter(), style);
        self.paragraphs -= 1;
    }

    /// Adds the next of an element's texts, and an ellipsis if they do not all fit.
    pub fn push(&mut self, paragraphs: impl Iterator<Item = Vec<Span>>, style: Style) {
        let mut rows = Vec::new();
        for spans in paragraphs {
            if rows.len() <= style.max_lines {
                rows.extend(wrap(&spans, self.paragraphs, style));
            }
            self.paragraphs += 1;
        }
        if rows.len() > style.max_lines {
            rows.truncate(style.max_lines);
            if let Some(Line { text, runs, .. }) = rows.last_mut() {
                text.push('…');
                runs.last_mut().into_iter().for_each(|run| run.bytes.end = text.len());
            }
        }
        self.lines.extend(rows);
    }

    /// Adds the next of an element's texts as a heading, and the rest of its sentence below.
    pub fn push_headed(&mut self, [heading, rest]: [Vec<Span>; 2], style: Style) {
        self.push([heading].into_iter(), Style { max_width: style.max_width, ..Style::TITLE });
        self.paragraphs -= 1;
        self.push([rest].into_iter(), style.as_subtitle());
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

/// A blank paragraph gives no lines. Stops one line past what the style can show.
fn wrap(spans: &[Span], paragraph: usize, style: Style) -> Vec<Line> {
    // The text with each stretch of blanks as one space, and where each span ends in it.
    let (mut text, mut ends) = (String::new(), Vec::new());
    for span in spans {
        for character in span.text.chars() {
            if !character.is_whitespace() && !character.is_control() {
                text.push(character);
            } else if !text.is_empty() && !text.ends_with(' ') {
                text.push(' ');
            }
        }
        ends.push(text.len());
    }
    let (mut start, mut lines) = (0, Vec::new());
    while start < text.len() && lines.len() <= style.max_lines {
        let end = start + row_end(&text[start..], style);
        let row = text[start..end].trim_end();
        let mut from = 0;
        let run = |(span, end): (&Span, &usize)| {
            let to = end.saturating_sub(start).min(row.len());
            let (bytes, source) = (std::mem::replace(&mut from, to)..to, span.source.clone());
            (!bytes.is_empty()).then(|| Run {
                bytes,
                tone: span.tone,
                source: source.map(|it| (paragraph, it)),
            })
        };
        let runs = spans.iter().zip(&ends).filter_map(run).collect();
        lines.push(Line {
            text: row.to_owned(),
            role: style.role,
            centre: Vec2::ZERO,
            font: style.font,
            runs,
        });
        start = text.len() - text[end..].trim_start().len();
    }
    lines
}

/// The byte at which the first row ends: the best break, weighed against how full the row is.
fn row_end(text: &str, Style { font, max_width, .. }: Style) -> usize {
    let (mut used, mut previous, mut best) = (0.0, ' ', (0.0, text.len()));
    for (byte, character) in text.char_indices() {
        let advance = font.advance(character);
        let gain = match font.is_monospace {
            true => break_merit(previous, &text[byte..]) as f32 * ADVANCE_EM * font.size,
            false => word_break_merit(previous, &text[byte..]) * max_width,
        };
        if used > 0.0 && advance > 0.0 && used + gain >= best.0 - 0.01 {
            best = (used + gain, byte);
        }
        used += advance;
        if used > max_width && best.1 < text.len() {
            return best.1;
        }
        previous = character;
    }
    text.len()
}

/// How much of its width a row of words may give up in order to end here.
fn word_break_merit(previous: char, rest: &str) -> f32 {
    match previous {
        _ if rest.starts_with(" and ") || rest.starts_with(" or ") => 1.6,
        ',' | ':' if rest.starts_with(' ') => 1.3,
        // A number keeps its unit.
        '0'..='9' if matches!(rest.split([' ', ',', ')']).nth(1), Some("s" | "m")) => 0.0,
        _ if rest.starts_with(' ') => 1.0,
        _ => 0.0,
    }
}

/// How many columns a row may give up in order to end here.
fn break_merit(previous: char, rest: &str) -> usize {
    match previous {
        _ if rest.starts_with(" &&") || rest.starts_with(" ||") => 64,
        ',' | ';' if rest.starts_with(' ') => 50,
        _ if rest.starts_with(' ') => 28,
        '(' | '[' | ',' if !rest.starts_with([')', ']']) => 22,
        _ if rest.starts_with('.') && previous.is_alphabetic() => 12,
        _ => 0,
    }
}

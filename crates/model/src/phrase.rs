//! How a function reads on a chart, as in `walk to {place}[ at a {pace}]`.

use std::ops::Range;

/// A stretch of a phrase. One in square brackets is left out while its arguments are at their defaults.
#[derive(Debug, Default, PartialEq)]
pub struct Clause<'a> {
    pub is_optional: bool,
    pub pieces: Vec<Piece<'a>>,
}

#[derive(Debug, PartialEq)]
pub enum Piece<'a> {
    Words(&'a str),
    Slot(Slot<'a>),
}

/// A parameter in curly brackets, as in `{pace}`, or with words for some of its values, as in `{side|1: right|-1: left}`.
#[derive(Debug, PartialEq)]
pub struct Slot<'a> {
    pub name: &'a str,
    /// Where the name is in the phrase.
    pub bytes: Range<usize>,
    wordings: &'a str,
}

impl<'a> Slot<'a> {
    fn read(phrase: &'a str, inside: Range<usize>) -> Self {
        let text = &phrase[inside.clone()];
        let (name, wordings) = text.split_once('|').unwrap_or((text, ""));
        Self { name, bytes: inside.start..inside.start + name.len(), wordings }
    }

    /// The words that the phrase has for a value, which is written as in a formula.
    pub fn words_for(&self, value: &str) -> Option<&'a str> {
        let number = |text: &str| text.parse::<f64>().ok();
        let is_it =
            |it: &str| it == value || number(it).is_some_and(|it| Some(it) == number(value));
        self.wordings().find(|(it, _)| is_it(it)).map(|(_, words)| words)
    }

    /// Each value that has words of its own, with those.
    pub fn wordings(&self) -> impl Iterator<Item = (&'a str, &'a str)> + use<'a> {
        let pairs = self.wordings.split('|').filter_map(|it| it.split_once(':'));
        pairs.map(|(value, words)| (value.trim(), words.trim()))
    }
}

/// Reads a phrase. A bracket that is never closed is an ordinary character.
pub fn clauses(phrase: &str) -> Vec<Clause<'_>> {
    let clause = |(bytes, is_optional): (Range<usize>, bool)| {
        let piece = |(bytes, is_name): (Range<usize>, bool)| match is_name {
            true => Piece::Slot(Slot::read(phrase, bytes)),
            false => Piece::Words(&phrase[bytes]),
        };
        Clause {
            is_optional,
            pieces: split(phrase, bytes, ['{', '}']).into_iter().map(piece).collect(),
        }
    };
    // Square brackets inside a slot are a list's, as in `{places|[]: nowhere}`.
    let mut outline = phrase.to_owned();
    for (bytes, _) in split(phrase, 0..phrase.len(), ['{', '}']).into_iter().filter(|it| it.1) {
        outline.replace_range(bytes.clone(), &"_".repeat(bytes.len()));
    }
    split(&outline, 0..outline.len(), ['[', ']']).into_iter().map(clause).collect()
}

/// The parameters that a phrase names, each with its bytes.
pub fn parameters(phrase: &str) -> impl DoubleEndedIterator<Item = (&str, Range<usize>)> {
    slots(phrase).map(|slot| (slot.name, slot.bytes))
}

pub fn slots(phrase: &str) -> impl DoubleEndedIterator<Item = Slot<'_>> {
    clauses(phrase).into_iter().flat_map(|clause| clause.pieces).filter_map(|piece| match piece {
        Piece::Slot(slot) => Some(slot),
        Piece::Words(_) => None,
    })
}

/// Cuts some bytes of a text at a pair of brackets, and says of each stretch whether it lies between them.
fn split(
    text: &str,
    mut rest: Range<usize>,
    [open, close]: [char; 2],
) -> Vec<(Range<usize>, bool)> {
    let mut stretches = Vec::new();
    while let Some(start) = text[rest.clone()].find(open).map(|at| rest.start + at)
        && let Some(end) = text[start..rest.end].find(close).map(|at| start + at)
    {
        stretches.extend([(rest.start..start, false), (start + 1..end, true)]);
        rest.start = end + 1;
    }
    stretches.push((rest, false));
    stretches.retain(|(bytes, _)| !bytes.is_empty());
    stretches
}

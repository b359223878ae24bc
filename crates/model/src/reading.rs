//! From a file's bytes to its document, or to a problem that says where and why not.

use std::ops::Range;

use ron::error::{Error, Position, SpannedError};

use crate::limits::{self, grouped};
use crate::text::outline::Value;
use crate::text::{Decoded, Refusal, outline};
use crate::{Document, FORMAT_VERSION, MANIFEST_PATH, Problem, Roster, did_you_mean};

const CURLY_QUOTES: [char; 5] = ['“', '”', '‘', '’', '„'];
const USE_STRAIGHT_QUOTES: &str = "Use straight quotation marks: \".";

pub(crate) fn read(
    path: &str,
    Decoded { text, damage, .. }: &Decoded,
) -> Result<Document, Refusal> {
    check_size(text)?;
    check_is_text(text)?;
    match *damage {
        Some(at) => Err(Refusal(
            at..text.ceil_char_boundary(at + 1),
            "the bytes here are no character in this file's encoding".into(),
            "Type the character anew, and save the file as UTF-8.".into(),
        )),
        None if Roster::is_at(path) => read_roster(text).map(Document::from),
        None => understand(path, text),
    }
}

/// What would keep a text that we have written from being read again.
pub(crate) fn obstacle(path: &str, text: &str) -> Option<Problem> {
    let outcome = check_size(text).and_then(|()| match Roster::is_at(path) {
        true => check_is_text(text).and_then(|()| read_roster(text)).map(drop),
        false => {
            let outline = outline::parse(text);
            check_counts(&outline).and_then(|()| check_values(&outline.root))
        }
    });
    outcome.err().map(|it| it.of(path))
}

fn read_roster(text: &str) -> Result<Roster, Refusal> {
    conflict_marker(text).map_or_else(|| Roster::read(text), Err)
}

fn check_size(text: &str) -> Result<(), Refusal> {
    if text.len() <= limits::DOCUMENT_BYTES {
        return Ok(());
    }
    let cause = format!("this file is larger than {} MB", limits::DOCUMENT_BYTES >> 20);
    Err(Refusal(0..0, cause, "Split it into several.".into()))
}

/// A workbook and UTF-16 have zeros from the beginning, and a crash can leave them anywhere.
fn check_is_text(text: &str) -> Result<(), Refusal> {
    const BEGINNING_BYTES: usize = 16;
    let Some(at) = text.find('\0') else { return Ok(()) };
    if at >= BEGINNING_BYTES
        && let Some(refusal) = invisible(text, &(at..at))
    {
        return Err(refusal);
    }
    let cause = "this file is not plain text, or is UTF-16 without a byte-order mark";
    Err(Refusal(0..0, cause.into(), "Save it again as text or CSV, in UTF-8.".into()))
}

/// Refuses a file with too many values. Nothing has been built from them yet, so the refusal is quick.
fn check_counts(outline: &outline::Outline) -> Result<(), Refusal> {
    fn check_lists(value: &Value, field: &str, depth: usize) -> Result<(), Refusal> {
        if depth == outline::MOST_DEPTH {
            let cause = format!("these brackets nest more than {} deep", depth - 1);
            return Err(Refusal(value.span.clone(), cause, "Flatten this tree.".into()));
        }
        for entry in &value.entries {
            check_lists(&entry.value, entry.key.unwrap_or(field), depth + 1)?;
        }
        let most = limits::items(field);
        if let Some(extra) = value.entries.get(most) {
            let cause = format!("`{field}` has more than {} items", grouped(most));
            let at = extra.span.start;
            return Err(Refusal(at..at, cause, "Use fewer, or split them among files.".into()));
        }
        Ok(())
    }
    check_lists(&outline.root, outline.root.word, 0)?;
    if !outline.is_cut_short {
        return Ok(());
    }
    let cause = format!("this file has more than {} values", grouped(limits::VALUES));
    Err(Refusal(0..0, cause, "Split it into several.".into()))
}

pub(crate) fn format_version(manifest: &str) -> Option<u64> {
    outline::parse(manifest).root.field("format")?.word.parse().ok()
}

pub(crate) fn claimed_kind(text: &str) -> Option<&'static str> {
    let word = outline::parse(text).root.word;
    crate::closest(word, Document::WORDS.iter().copied())
}

fn understand(path: &str, text: &str) -> Result<Document, Refusal> {
    let outline = outline::parse(text);
    check_counts(&outline)?;
    let root = outline.root;
    let first_word = root.span.start..root.span.start + root.word.len();
    let allowed = Document::WORDS
        .iter()
        .copied()
        .filter(|word| (*word == "Project") == (path == MANIFEST_PATH));
    let parsed = allowed
        .clone()
        .find(|word| *word == root.word)
        .and_then(|word| Document::from_ron(word, &crate::text::options(), text));
    let refusal = match parsed {
        Some(Ok(Document::Manifest(manifest))) if manifest.format > FORMAT_VERSION => Refusal(
            root.field("format").map_or(first_word, |it| it.span.clone()),
            format!(
                "this project has format {}, and this Sandtable reads up to format {FORMAT_VERSION}",
                manifest.format
            ),
            "Open it with a newer Sandtable.".into(),
        ),
        Some(Ok(document)) => return check_values(&root).map(|()| document),
        Some(Err(error)) => explain(text, error),
        None => {
            let choices = format!(
                "Begin the file with {}.",
                either(allowed.clone().map(|word| format!("{word}(")))
            );
            let cause = "this file does not begin by saying what it holds".into();
            Refusal(first_word, cause, did_you_mean(root.word, allowed, &choices).text)
        }
    };
    let likelier = conflict_marker(text)
        .or_else(|| curly_ending(text, &root).filter(|it| it.0.start <= refusal.0.end))
        .or_else(|| invisible(text, &refusal.0));
    Err(likelier.unwrap_or(refusal))
}

/// A text that opens with a straight quotation mark and closes with a curly one runs on to the next straight one.
fn curly_ending(text: &str, value: &Value) -> Option<Refusal> {
    let is_followed =
        text[value.span.end..].trim_start().starts_with([',', ':', ')', ']', '}', '/']);
    let ends_a_value = |(at, mark): &(usize, &str)| {
        value.word[at + mark.len()..].starts_with([',', ':', ')', ']', '}', '\n'])
    };
    let found = value.word.match_indices(CURLY_QUOTES).find(ends_a_value);
    match found.filter(|_| value.word.starts_with('"') && !is_followed) {
        Some((at, mark)) => Some(Refusal(
            value.span.start + at..value.span.start + at + mark.len(),
            "a curly quotation mark does not end a text".into(),
            USE_STRAIGHT_QUOTES.into(),
        )),
        None => value.entries.iter().find_map(|it| curly_ending(text, &it.value)),
    }
}

fn conflict_marker(text: &str) -> Option<Refusal> {
    const MARKER: &str = "<<<<<<<";
    let (at, _) =
        text.match_indices(MARKER).find(|(at, _)| *at == 0 || text[..*at].ends_with('\n'))?;
    let remedy = "Settle it in the window's Changes panel. Or keep the lines that you want, and delete the markers.";
    Some(Refusal(at..at + MARKER.len(), "a merge left a conflict here".into(), remedy.into()))
}

/// A character at or beside the trouble that an editor does not show, as text from a web page often has.
fn invisible(text: &str, near: &Range<usize>) -> Option<Refusal> {
    let is_blank = |c: char| c.is_whitespace() || c.is_control() || "\u{200b}\u{feff}".contains(c);
    let start = text[..near.start].trim_end_matches(is_blank).len();
    let end = text.len() - text[near.end..].trim_start_matches(is_blank).len();
    let mut characters = text[start..end].char_indices();
    let (at, found) = characters.find(|(_, c)| is_blank(*c) && !c.is_ascii_whitespace())?;
    Some(Refusal(
        start + at..start + at + found.len_utf8(),
        format!("there is an invisible character here, U+{:04X}", u32::from(found)),
        "Delete it, or type an ordinary space in its place.".into(),
    ))
}

/// Refuses what ron lets through although it would be lost or could not be written back.
fn check_values(value: &Value) -> Result<(), Refusal> {
    if value.word.parse::<f64>().is_ok_and(|number| !number.is_finite()) {
        let cause = format!("`{}` is not a usable number", value.word);
        return Err(Refusal(value.span.clone(), cause, "Write an ordinary number.".into()));
    }
    let mut keys = std::collections::BTreeSet::new();
    for entry in &value.entries {
        if let (Some('{'), Some(key)) = (value.bracket, entry.key)
            && !keys.insert(outline::unquoted(key))
        {
            return Err(Refusal(
                entry.span.clone(),
                format!("{key} is given twice"),
                "Delete one of the two.".into(),
            ));
        }
        check_values(&entry.value)?;
    }
    Ok(())
}

fn explain(text: &str, SpannedError { code, span }: SpannedError) -> Refusal {
    let end = offset(text, span.end);
    let start = offset(text, span.start).min(end);
    let mut span = end - text[start..end].trim_start().len()..end;
    let unknown = |what: &str, found: &str, expected: &[&'static str]| {
        let choices = format!("Write {}.", either(expected.iter().map(ToString::to_string)));
        (
            format!("there is no {what} `{found}` here"),
            did_you_mean(found, expected.iter().copied(), &choices).text,
        )
    };
    let (cause, remedy) = match code {
        Error::NoSuchStructField { expected, found, .. } => unknown("field", &found, expected),
        Error::NoSuchEnumVariant { expected, found, .. } => unknown("choice", &found, expected),
        Error::MissingStructField { field, .. } => (
            format!("the field `{field}` is missing"),
            format!("Add `{field}: …` before this bracket closes."),
        ),
        Error::DuplicateStructField { field, .. } => {
            (format!("the field `{field}` is given twice"), "Delete one of the two.".into())
        }
        Error::SuggestRawIdentifier(word) if word.starts_with(|it: char| it.is_ascii_digit()) => (
            format!("`{word}` stands where a field's name should"),
            "For a fraction, write a point and not a comma: 2.5.".into(),
        ),
        // A document's own refusal has its remedy as a second sentence.
        Error::Message(ref message) if let Some((cause, remedy)) = message.split_once(". ") => {
            (cause.to_owned(), remedy.to_owned())
        }
        other => {
            // ron's span covers what it last understood; the trouble is what comes next.
            let rest = text[end..].trim_start();
            let next = rest.chars().next();
            if !matches!(other, Error::InvalidValueForType { .. } | Error::IntegerOutOfBounds) {
                let at = text.len() - rest.len();
                span = next.map_or(span, |next| at..at + next.len_utf8());
            }
            let remedy = match (&other, next) {
                (_, Some(next)) if CURLY_QUOTES.contains(&next) => USE_STRAIGHT_QUOTES,
                (_, Some('#')) => "Begin a comment with `//`.",
                (Error::ExpectedString, _) => "Put names and expressions in quotation marks.",
                (Error::ExpectedIdentifier, Some('"')) => {
                    "Write this word without quotation marks."
                }
                (Error::ExpectedIdentifier, Some('(')) => {
                    "Say what this is before its bracket, as in `Node(…)` or `Condition(…)`."
                }
                (Error::ExpectedComma, Some('.')) => "Write a whole number here.",
                (Error::ExpectedComma, _) if text[..text.len() - rest.len()].ends_with('"') => {
                    "For a quotation mark within a text, write \\\" or use single ones: \"Say('Halt')\"."
                }
                (Error::ExpectedComma, _) => {
                    "Add a comma before this, or close an open quotation mark."
                }
                (Error::Eof | Error::ExpectedStringEnd, _) | (_, None) => {
                    "Close every bracket and quotation mark."
                }
                (Error::ExpectedInteger | Error::IntegerOutOfBounds, _) => {
                    "Write a whole number that is in range."
                }
                _ => "Check the brackets, commas and quotation marks here.",
            };
            let message = other.to_string();
            let first = message.chars().next().map_or(0, char::len_utf8);
            (message[..first].to_lowercase() + &message[first..], remedy.into())
        }
    };
    Refusal(span, cause, remedy)
}

fn either(choices: impl Iterator<Item = String>) -> String {
    let choices: Vec<String> = choices.map(|choice| format!("`{choice}`")).collect();
    match choices.as_slice() {
        [others @ .., last] if !others.is_empty() => format!("{} or {last}", others.join(", ")),
        _ => choices.concat(),
    }
}

fn offset(text: &str, Position { line, col }: Position) -> usize {
    let line_start: usize =
        text.split_inclusive('\n').take(line.saturating_sub(1)).map(str::len).sum();
    let column = text[line_start..].char_indices().nth(col.saturating_sub(1));
    column.map_or(text.len(), |(at, _)| line_start + at)
}

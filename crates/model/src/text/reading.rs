//! From a file's bytes to its document, or to a problem that says where and why not.

use std::ops::Range;

use ron::error::{Error, Position, SpannedError};

use super::outline::{self, Value};
use crate::{Document, MANIFEST_PATH, Place, Problem, Roster, did_you_mean};

/// A problem whose file is not yet known.
struct Refusal(Range<usize>, String, String);

/// Also says whether some bytes made no sense.
pub(crate) fn decode(bytes: &[u8]) -> (String, bool) {
    decode_as(encoding_rs::UTF_8, bytes)
}

/// A byte-order mark counts over the encoding.
fn decode_as(encoding: &'static encoding_rs::Encoding, bytes: &[u8]) -> (String, bool) {
    let (decoded, _, had_errors) = encoding.decode(bytes);
    // ron would keep the carriage return inside a string that spans lines, and would not end a comment at one.
    (decoded.replace("\r\n", "\n").replace('\r', "\n"), had_errors)
}

pub(crate) fn read(path: &str, bytes: &[u8]) -> (String, Result<Document, Problem>) {
    let (text, had_errors) = decode(bytes);
    if Roster::is_at(path) {
        // What a spreadsheet on Windows saves, unless it is told otherwise.
        let text = if had_errors { decode_as(encoding_rs::WINDOWS_1252, bytes).0 } else { text };
        return match Roster::read(path, &text) {
            Ok(roster) => (text, Ok(roster.into())),
            Err(problem) => (text, Err(*problem)),
        };
    }
    let document = match text.find(char::REPLACEMENT_CHARACTER).filter(|_| had_errors) {
        Some(at) => Err(Refusal(
            at..at + char::REPLACEMENT_CHARACTER.len_utf8(),
            "this file is not in UTF-8".into(),
            "Save it again with the encoding UTF-8.".into(),
        )),
        None => understand(path, &text),
    };
    let problem = |Refusal(span, cause, remedy)| {
        Problem::error("unreadable-file", Place::file(path).within(span), cause, remedy)
    };
    let document = document.map_err(problem);
    (text, document)
}

pub(crate) fn format_version(manifest: &str) -> Option<u64> {
    outline::parse(manifest).root.field("format")?.word.parse().ok()
}

fn understand(path: &str, text: &str) -> Result<Document, Refusal> {
    let root = outline::parse(text).root;
    let first_word = root.span.start..root.span.start + root.word.len();
    let allowed = Document::WORDS
        .iter()
        .copied()
        .filter(|word| (*word == "Project") == (path == MANIFEST_PATH));
    let parsed = allowed
        .clone()
        .find(|word| *word == root.word)
        .and_then(|word| Document::from_ron(word, &super::options(), text));
    let refusal = match parsed {
        Some(Ok(document)) => return check_values(&root, 0).map(|()| document),
        Some(Err(error)) => explain(text, error),
        None => {
            let choices = format!(
                "Begin the file with {}.",
                either(allowed.clone().map(|word| format!("{word}(")))
            );
            let cause = "this file does not begin by saying what it holds".into();
            Refusal(first_word, cause, did_you_mean(root.word, allowed, &choices))
        }
    };
    Err(conflict_marker(text).or_else(|| invisible(text, &refusal.0)).unwrap_or(refusal))
}

fn conflict_marker(text: &str) -> Option<Refusal> {
    const MARKER: &str = "<<<<<<<";
    let (at, _) =
        text.match_indices(MARKER).find(|(at, _)| *at == 0 || text[..*at].ends_with('\n'))?;
    let remedy = "Keep the lines that you want, and delete the three marker lines.";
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
fn check_values(value: &Value, depth: usize) -> Result<(), Refusal> {
    if depth == outline::MOST_DEPTH {
        let cause = format!("these brackets nest more than {} deep", depth - 1);
        return Err(Refusal(value.span.clone(), cause, "Flatten this tree.".into()));
    }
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
        check_values(&entry.value, depth + 1)?;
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
            did_you_mean(found, expected.iter().copied(), &choices),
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
        other => {
            // ron's span covers what it last understood; the trouble is what comes next.
            let rest = text[end..].trim_start();
            let next = rest.chars().next();
            if !matches!(other, Error::InvalidValueForType { .. } | Error::IntegerOutOfBounds) {
                let at = text.len() - rest.len();
                span = next.map_or(span, |next| at..at + next.len_utf8());
            }
            let remedy = match (&other, next) {
                (_, Some('“' | '”' | '‘' | '’' | '„')) => {
                    "Use straight quotation marks: \"."
                }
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

//! An author's text as XML and HTML can hold it, and in a tag.

pub(crate) fn escaped(text: &str) -> String {
    sandtable_model::escape_markup(&printable(text))
}

/// XML has no way to write most control characters.
pub(crate) fn printable(text: &str) -> String {
    let is_barred = |c: char| {
        (c.is_control() && !matches!(c, '\n' | '\t')) || matches!(c, '\u{fffe}' | '\u{ffff}')
    };
    text.replace('\r', "").replace(is_barred, "\u{fffd}")
}

/// Nothing, if there is no text.
pub(crate) fn tag(name: &str, text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("<{name}>{}</{name}>", escaped(text)) }
}

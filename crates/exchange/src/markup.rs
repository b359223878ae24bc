//! Keeps an author's words text, in XML and in HTML.

pub fn escaped(text: &str) -> String {
    sandtable_model::escape_markup(&printable(text))
}

/// XML has no way to write most control characters.
pub fn printable(text: &str) -> String {
    let is_barred = |c: char| {
        (c.is_control() && !matches!(c, '\n' | '\t')) || matches!(c, '\u{fffe}' | '\u{ffff}')
    };
    text.replace('\r', "").replace(is_barred, "\u{fffd}")
}

/// Nothing, if there is no text.
pub fn tag(name: &str, text: &str) -> String {
    if text.is_empty() { String::new() } else { format!("<{name}>{}</{name}>", escaped(text)) }
}

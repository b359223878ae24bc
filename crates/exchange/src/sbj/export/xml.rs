//! Writes the fields and records of SimBionic's XML.

use crate::markup::tag;

/// Nothing, if its text is empty.
pub(super) fn field(name: &str, text: impl ToString) -> String {
    tag(name, &text.to_string())
}

/// Nothing, if it has no fields.
pub(super) fn record(name: &str, fields: impl IntoIterator<Item = String>) -> String {
    let inner: String = fields.into_iter().collect();
    if inner.is_empty() { inner } else { format!("<{name}>{inner}</{name}>\n") }
}

/// The help, and the author's own name where it had to change.
pub(super) fn described(name: &str, original: &str, help: &str) -> String {
    let remark = if name == original { String::new() } else { format!("In Sandtable: {original}") };
    field("description", format!("{help}\n{remark}").trim())
}

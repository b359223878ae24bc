//! Writes the fields and records of SimBionic's XML.

use maud::{Markup, PreEscaped, Render, html};

use crate::markup::joined;

/// An element with text in it, or nothing if the text is empty.
pub(super) fn field(name: &'static str, text: impl ToString) -> Markup {
    element(name, &text.to_string().render(), "")
}

/// An element with others in it, or nothing if they are all empty.
pub(super) fn record(name: &'static str, fields: impl IntoIterator<Item = Markup>) -> Markup {
    element(name, &joined(fields, ""), "\n")
}

/// SimBionic's elements are chosen while the program runs, and `html!` takes only literal names.
fn element(name: &'static str, content: &Markup, line_end: &str) -> Markup {
    let [start, end] = [format!("<{name}>"), format!("</{name}>")].map(PreEscaped);
    html! { @if !content.0.is_empty() { (start) (content) (end) (line_end) } }
}

/// The help, and the author's own name where it had to change.
pub(super) fn described(name: &str, original: &str, help: &str) -> Markup {
    let remark = if name == original { String::new() } else { format!("In Sandtable: {original}") };
    field("description", format!("{help}\n{remark}").trim())
}

//! What the exports that are XML or HTML share.

use maud::{Markup, PreEscaped, Render, html};
use sandtable_model::printable;

pub(crate) fn xml_file(root: &Markup) -> String {
    printable(&html! { (PreEscaped("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n")) (root) }.0)
}

pub(crate) fn joined(parts: impl IntoIterator<Item: Render>, between: impl Render) -> Markup {
    html! { @for (index, part) in parts.into_iter().enumerate() { @if index > 0 { (between) } (part) } }
}

/// A `title` element, unless the text is empty.
pub(crate) fn title(text: &str) -> Markup {
    html! { @if !text.is_empty() { title { (text) } } }
}

//! A chart's elements as text, for the canvas and the inspector alike.

use sandtable_model::expression::Role;
use sandtable_model::{Element, ElementKind};
use sandtable_project::ChartEdit;

/// Whether connectors may leave an element.
pub fn can_lead_on(element: &Element) -> bool {
    !matches!(element.kind, ElementKind::Final | ElementKind::Note(_))
}

/// An element's text, and what kind of expression that is, if it is one.
pub fn text_of(element: &Element) -> (String, Option<Role>) {
    match &element.kind {
        ElementKind::Node(text) => (text.clone(), Some(Role::Node)),
        ElementKind::Condition(text) => (text.clone(), Some(Role::Condition)),
        ElementKind::Compound(steps) => (steps.join("\n"), Some(Role::Step)),
        ElementKind::Note(text) => (text.clone(), None),
        ElementKind::Final => (String::new(), None),
    }
}

pub fn with_text(element: &Element, text: &str) -> ChartEdit {
    let kind = match element.kind {
        ElementKind::Node(_) => ElementKind::Node(text.to_owned()),
        ElementKind::Condition(_) => ElementKind::Condition(text.to_owned()),
        ElementKind::Compound(_) => ElementKind::Compound(
            text.lines()
                .map(str::trim)
                .filter(|step| !step.is_empty())
                .map(str::to_owned)
                .collect(),
        ),
        ElementKind::Note(_) => ElementKind::Note(text.to_owned()),
        ElementKind::Final => ElementKind::Final,
    };
    ChartEdit::SetElement(Element { kind, ..element.clone() })
}

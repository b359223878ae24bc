//! A chart's elements as text, for the canvas and the inspector alike.

use sandtable_compiler::{Scope, words};
use sandtable_model::expression::Role;
use sandtable_model::{Element, ElementKind, Problem};
use sandtable_project::{ChartEdit, Edit, Symbol, assist};

use super::context::{Cx, OpenChart};
use crate::ui::widgets;

/// Whether connectors may leave an element.
pub fn can_lead_on(element: &Element) -> bool {
    !matches!(element.kind, ElementKind::Final(_) | ElementKind::Note(_))
}

/// An element on one line, in the view that the author has chosen.
pub fn label(cx: &Cx, element: &Element) -> String {
    if cx.view.shows_formulas { element.label() } else { words::of_element(cx.symbols(), element) }
}

/// A message that quotes formulas, as a sentence in the view that the author has chosen.
pub fn message(cx: &Cx, text: &str) -> String {
    match cx.view.shows_formulas {
        true => widgets::sentence(text),
        false => widgets::sentence(&words::of_message(cx.symbols(), text)),
    }
}

/// What is wrong. An error quotes the formula, since that is what must be mended.
pub fn cause(cx: &Cx, problem: &Problem) -> String {
    if problem.is_advice { message(cx, &problem.cause) } else { widgets::sentence(&problem.cause) }
}

/// The text that is typed into an element, and what kind of expression that is, if it is one.
pub fn text_of(element: &Element) -> (String, Option<Role>) {
    match &element.kind {
        ElementKind::Node(text) => (text.clone(), Some(Role::Node)),
        ElementKind::Each(each) => (each.body.clone(), Some(Role::Node)),
        ElementKind::Condition(text) => (text.clone(), Some(Role::Condition)),
        ElementKind::Compound(steps) => (steps.join("\n"), Some(Role::Step)),
        ElementKind::Note(text) | ElementKind::Final(text) => (text.clone(), None),
        ElementKind::Choice(_) => (String::new(), None),
    }
}

pub fn with_text(chart: &OpenChart, element: &Element, text: &str) -> Edit {
    let mut changed = element.clone();
    match &mut changed.kind {
        ElementKind::Final(old) if is_a_rename(chart, element, [old, text]) => {
            let symbol = Symbol::Outcome { of: chart.behavior.name.clone(), name: old.clone() };
            return Edit::Rename { symbol, to: text.to_owned() };
        }
        ElementKind::Node(own)
        | ElementKind::Condition(own)
        | ElementKind::Note(own)
        | ElementKind::Final(own) => text.clone_into(own),
        ElementKind::Each(each) => text.clone_into(&mut each.body),
        ElementKind::Compound(steps) => {
            *steps = text
                .lines()
                .map(str::trim)
                .filter(|step| !step.is_empty())
                .map(str::to_owned)
                .collect()
        }
        ElementKind::Choice(_) => {}
    }
    chart.edit(ChartEdit::SetElement(changed))
}

/// An element with what was chosen from a slot's menu as one of its texts. An Each node's first deed is done to its item.
pub fn with_formula(
    scope: &Scope,
    chart: &OpenChart,
    element: &Element,
    index: usize,
    formula: String,
) -> Edit {
    let mut changed = element.clone();
    if let Some((role, text)) = changed.text_mut(index) {
        *text = match &element.kind {
            ElementKind::Each(each) if role == Role::Node && text.is_empty() => {
                assist::with_item(scope, &formula, &each.item).unwrap_or(formula)
            }
            _ => formula,
        };
    }
    chart.edit(ChartEdit::SetElement(changed))
}

/// An edit of an element's text. If the element is new, it also moves aside, since it has its real size only now.
pub fn kept_clear_if(is_new: bool, edit: Edit) -> Edit {
    match edit {
        Edit::Chart(at, edit) if is_new => Edit::Chart(at, ChartEdit::KeepingClear(edit.into())),
        edit => edit,
    }
}

/// Whether a final node is the only one with its outcome, so that its callers' connectors should follow the new name.
fn is_a_rename(chart: &OpenChart, node: &Element, [old, new]: [&str; 2]) -> bool {
    let behavior = chart.behavior;
    let own = (0..behavior.variants.len())
        .filter(|variant| *variant == chart.at.variant || behavior.base_of(*variant).is_none());
    let alike = own
        .flat_map(|variant| &behavior.variants[variant].elements)
        .filter(|it| it.kind == node.kind);
    !old.is_empty() && !new.is_empty() && !behavior.outcomes().contains(new) && alike.count() == 1
}

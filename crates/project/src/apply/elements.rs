//! Adding, changing, marking and deleting elements.

use std::mem;

use sandtable_model::{Element, ElementId, ElementKind, Point, Variant, counted};

use super::chart::{Drawing, Drawn};
use super::geometry::on_canvas;
use crate::{Mark, Refusal, Selection};

impl Drawing<'_> {
    pub fn add(&mut self, kind: ElementKind, at: Point, from: Option<&ElementId>) -> Drawn {
        let name = format!("add {}", noun(&kind));
        let id = self.create(kind, at);
        if let Some(from) = from {
            self.connect(from, &id)?;
        }
        self.select([id]);
        Ok(name)
    }

    pub fn create(&mut self, kind: ElementKind, at: Point) -> ElementId {
        let id = self.ids.fresh(self.variant, &kind);
        let element = Element::new(&id, kind);
        if element.is_node() && !self.variant.elements.iter().any(Element::is_node) {
            self.variant.initial = Some(id.clone());
        }
        self.variant.elements.push(element);
        self.variant.positions.insert(id.clone(), on_canvas(at));
        id
    }

    pub fn set_element(&mut self, mut element: Element) -> Drawn {
        let old = self.element(&element.id)?;
        let was_a_choice = matches!(old.kind, ElementKind::Choice(_));
        if mem::discriminant(&old.kind) != mem::discriminant(&element.kind) {
            self.require_fit(&element)?;
        }
        // What a kind does not store would be gone once the file is read again.
        match &mut element.kind {
            ElementKind::Compound(steps) => drop(steps.splice(..0, element.bindings.drain(..))),
            ElementKind::Final(outcome) => {
                *outcome = outcome.trim().to_owned();
                element.bindings.clear()
            }
            ElementKind::Note(_) => {
                (element.title, element.bindings, element.comment) = Default::default()
            }
            _ => {}
        }
        if !matches!(element.kind, ElementKind::Choice(_)) && was_a_choice {
            let leaving = self.variant.connectors.iter_mut().filter(|it| it.from == element.id);
            leaving.for_each(|connector| connector.weight.clear());
        }
        let name = format!("change {}", noun(&element.kind));
        if let Some(old) = self.variant.element_mut(&element.id) {
            *old = element;
        }
        Ok(name)
    }

    pub fn mark(&mut self, mark: Mark, node: Option<ElementId>) -> Drawn {
        let word = ["initial", "catch", "always"][mark as usize];
        if let Some(id) = &node
            && !self.element(id)?.is_node()
        {
            let cause = format!("Only a node can have the {word} mark.");
            return Err(Refusal::new(cause, "Put a node before it, and mark that."));
        }
        let verb = if node.is_some() { "set" } else { "clear" };
        *self.variant.marks_mut()[mark as usize] = node;
        Ok(format!("{verb} the {word} mark"))
    }

    pub fn delete(&mut self, selection: &Selection) -> Drawn {
        remove(self.variant, selection);
        Ok(match selection.elements.len() {
            0 => format!("delete {}", counted(selection.connectors.len(), "connector")),
            count => format!("delete {}", counted(count, "element")),
        })
    }

    /// Refuses a change of kind that the element's connectors or marks rule out.
    fn require_fit(&mut self, element: &Element) -> Result<(), Refusal> {
        let id = &element.id;
        let is_left = self.variant.leaving(id).next().is_some();
        let is_entered = self.variant.connectors.iter().any(|connector| connector.to == *id);
        let is_marked = self.variant.marks_mut().iter().any(|mark| mark.as_ref() == Some(id));
        let (cause, remedy) = match element.kind {
            ElementKind::Note(_) if is_left || is_entered => {
                ("A note takes no connectors.", "Delete this element's connectors first.")
            }
            ElementKind::Final(_) if is_left => {
                ("No connector can leave a final node.", "Delete those that leave this one first.")
            }
            _ if is_marked && !element.is_node() => {
                ("Only a node can be initial, catch or always.", "Mark another node first.")
            }
            _ => return Ok(()),
        };
        Err(Refusal::new(cause, remedy))
    }
}

/// Takes parts off a chart, with everything that refers to them.
pub(super) fn remove(variant: &mut Variant, selection: &Selection) {
    let is_gone = |id: &ElementId| selection.elements.contains(id);
    variant.elements.retain(|element| !is_gone(&element.id));
    variant.positions.retain(|id, _| !is_gone(id));
    variant.connectors.retain(|it| {
        let goes = selection.connectors.contains(&it.id) || is_gone(&it.from) || is_gone(&it.to);
        if goes {
            variant.bends.remove(&it.id);
        }
        !goes
    });
    for mark in variant.marks_mut() {
        mark.take_if(|id| is_gone(id));
    }
}

pub(super) fn noun(kind: &ElementKind) -> &'static str {
    match kind {
        ElementKind::Node(_) => "a node",
        ElementKind::Compound(_) => "a compound node",
        ElementKind::Each(_) => "an Each node",
        ElementKind::Choice(_) => "a choice",
        ElementKind::Final(_) => "a final node",
        ElementKind::Condition(_) => "a condition",
        ElementKind::Note(_) => "a note",
    }
}

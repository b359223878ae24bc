//! Edits within one chart.

use std::cell::LazyCell;
use std::collections::BTreeSet;

use sandtable_model::{
    Behavior, Connector, ConnectorId, Element, ElementId, Parameter, Variable, Variant,
};

use super::behaviors::no_variant;
use super::{Done, Draft, Outcome};
use crate::fresh::Ids;
use crate::{ChartEdit, ChartRef, Refusal, Selection};

/// A variant that is being changed.
pub(super) struct Drawing<'a> {
    pub variant: &'a mut Variant,
    pub parameters: &'a [Parameter],
    pub ids: &'a mut Ids,
    pub is_behavior: &'a dyn Fn(&str) -> bool,
    pub created: Option<Selection>,
}

/// The name of the undo step.
pub(super) type Drawn = Result<String, Refusal>;

impl Draft<'_> {
    pub(super) fn edit_chart(&mut self, chart: &ChartRef, edit: ChartEdit) -> Outcome {
        let (path, mut behavior) = self.behavior(&chart.behavior)?;
        let session = self.session;
        let behaviors: LazyCell<BTreeSet<&str>, _> = LazyCell::new(|| {
            session.project().all::<Behavior>().map(|(_, it)| it.name.as_str()).collect()
        });
        let gone = || no_variant(&chart.behavior);
        let mut ids = self.ids.clone();
        let mut drawing = Drawing {
            variant: behavior.variants.get_mut(chart.variant).ok_or_else(gone)?,
            parameters: &behavior.parameters,
            ids: &mut ids,
            is_behavior: &|name| behaviors.contains(name),
            created: None,
        };
        if drawing.would_shift_shapes(&edit) {
            drawing.settle();
        }
        let before = drawing.variant.clone();
        let filled = changed_element(&edit).filter(|id| !self.is_saved(&path, id));
        let name = self.draw(chart, &mut drawing, edit)?;
        filled.into_iter().for_each(|id| drawing.renew_id(&id));
        let mut done = Done::named(name).at(Some(chart.clone()));
        done.applied.selection = drawing.created;
        if *drawing.variant != before {
            self.project.set(&path, behavior);
            self.ids = ids;
        }
        Ok(done)
    }

    /// Whether a behavior's file has an element, whose id other branches and saved games may then know.
    fn is_saved(&self, path: &str, id: &ElementId) -> bool {
        let saved = self.session.store.saved.get::<Behavior>(path);
        saved.is_some_and(|it| it.variants.iter().any(|variant| variant.element(id).is_some()))
    }

    fn draw(&mut self, chart: &ChartRef, drawing: &mut Drawing, edit: ChartEdit) -> Drawn {
        match edit {
            ChartEdit::Add { kind, at, from } => drawing.add(kind, at, from.as_ref()),
            ChartEdit::SetElement(element) => drawing.set_element(element),
            ChartEdit::KeepingClear(edit) => {
                let replaced = changed_element(&edit);
                let name = self.draw(chart, drawing, *edit)?;
                let added = drawing.created.as_ref().and_then(|it| it.elements.first().cloned());
                if let Some(id) = replaced.or(added) {
                    drawing.keep_clear(id, self.symbols());
                }
                Ok(name)
            }
            ChartEdit::Move(positions) => drawing.move_elements(positions),
            ChartEdit::Align(elements, alignment) => drawing.align(&elements, alignment),
            ChartEdit::Arrange => drawing.arrange(),
            ChartEdit::Mark(mark, node) => drawing.mark(mark, node),
            ChartEdit::Delete(selection) => drawing.delete(&selection),
            ChartEdit::Paste(clip, at) => drawing.paste(*clip, at),
            ChartEdit::Duplicate(selection) => drawing.duplicate(&selection),
            ChartEdit::Extract { elements, name } => self.extract(chart, drawing, &elements, &name),
            ChartEdit::Connect { from, to } => drawing.connect(&from, &to),
            ChartEdit::SetConnector(connector) => drawing.set_connector(connector),
            ChartEdit::SetPriority { connector, priority } => {
                drawing.set_priority(&connector, priority)
            }
            ChartEdit::Bend { connector, through } => drawing.bend(connector, through),
            ChartEdit::Insert { connector, element, at } => {
                drawing.insert(&connector, &element, at)
            }
            ChartEdit::InsertNew { connector, kind, at } => {
                drawing.insert_new(&connector, kind, at)
            }
            ChartEdit::SetLocals(locals) => self.set_locals(chart, drawing, locals),
            ChartEdit::SetDescriptors(when) => {
                drawing.variant.when = when;
                Ok("change the variant's descriptors".into())
            }
        }
    }

    fn set_locals(&self, chart: &ChartRef, drawing: &mut Drawing, locals: Vec<Variable>) -> Drawn {
        for local in locals.iter().filter(|local| !drawing.declares(&local.name)) {
            self.require_nothing_hidden(&local.name, &chart.behavior, drawing.variant)?;
        }
        drawing.variant.locals = locals;
        Ok("change the locals".into())
    }
}

fn changed_element(edit: &ChartEdit) -> Option<ElementId> {
    match edit {
        ChartEdit::SetElement(element) => Some(element.id.clone()),
        ChartEdit::KeepingClear(edit) => changed_element(edit),
        _ => None,
    }
}

impl Drawing<'_> {
    /// Gives an element that was added blank, and now has a text, an id that a reviewer can read.
    fn renew_id(&mut self, old: &ElementId) {
        let new = self.variant.element(old).and_then(crate::fresh::fuller_id);
        let Some(new) = new.filter(|id| self.variant.element(id).is_none()) else { return };
        let renew = |id: &mut ElementId| {
            if id == old {
                id.clone_from(&new)
            }
        };
        self.variant.elements.iter_mut().for_each(|it| renew(&mut it.id));
        self.variant.marks_mut().into_iter().flatten().for_each(renew);
        let position = self.variant.positions.remove(old);
        self.variant.positions.extend(position.map(|it| (new.clone(), it)));
        for connector in
            self.variant.connectors.iter_mut().filter(|it| it.from == *old || it.to == *old)
        {
            [&mut connector.from, &mut connector.to].into_iter().for_each(renew);
            let id = connector.id.replace(old.as_str(), new.as_str()).into();
            let bends = self.variant.bends.remove(&std::mem::replace(&mut connector.id, id));
            self.variant.bends.extend(bends.map(|it| (connector.id.clone(), it)));
        }
        self.created = Some(Selection::element(new));
    }

    pub fn element(&self, id: &ElementId) -> Result<&Element, Refusal> {
        self.variant.element(id).ok_or_else(|| Refusal::gone("such element on this chart"))
    }

    pub fn connector(&self, id: &ConnectorId) -> Result<&Connector, Refusal> {
        self.variant.connector(id).ok_or_else(|| Refusal::gone("such connector on this chart"))
    }

    pub fn declares(&self, name: &str) -> bool {
        self.parameters.iter().any(|it| it.name == name)
            || self.variant.locals.iter().any(|it| it.name == name)
    }

    pub fn select(&mut self, elements: impl IntoIterator<Item = ElementId>) {
        let elements = elements.into_iter().collect();
        self.created = Some(Selection { elements, ..Selection::default() });
    }

    /// An element without a position stands near what it connects to, so it would jump.
    fn would_shift_shapes(&self, edit: &ChartEdit) -> bool {
        match edit {
            ChartEdit::SetConnector(new) => self
                .variant
                .connector(&new.id)
                .is_some_and(|old| old.from != new.from || old.to != new.to),
            ChartEdit::SetElement(_)
            | ChartEdit::Mark(..)
            | ChartEdit::SetPriority { .. }
            | ChartEdit::SetLocals(_)
            | ChartEdit::SetDescriptors(_) => false,
            _ => true,
        }
    }
}

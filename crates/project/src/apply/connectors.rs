//! Drawing, changing, ordering and splitting connectors.

use sandtable_model::{ChoiceBy, Connector, ConnectorId, ElementId, ElementKind, Point};

use super::chart::{Drawing, Drawn};
use super::elements::noun;
use super::geometry::on_canvas;
use crate::{Refusal, Selection};

impl Drawing<'_> {
    pub fn connect(&mut self, from: &ElementId, to: &ElementId) -> Drawn {
        self.require_source(from)?;
        self.require_end(to)?;
        let weight = match self.element(from)?.kind {
            ElementKind::Choice(ChoiceBy::Chance) => "1",
            ElementKind::Choice(ChoiceBy::Score) => "0",
            _ => "",
        };
        let connector = self.variant.connect(from, to);
        weight.clone_into(&mut connector.weight);
        let id = connector.id.clone();
        // A file that was edited by hand may keep the bends of a connector that had this id.
        self.variant.bends.remove(&id);
        self.created = Some(Selection::connector(id));
        Ok("add a connector".into())
    }

    pub fn set_connector(&mut self, new: Connector) -> Drawn {
        let old = self.connector(&new.id)?;
        let (has_new_source, has_new_target) = (old.from != new.from, old.to != new.to);
        let has_gained_an_outcome = old.on.is_empty() && !new.on.is_empty();
        if has_new_source {
            self.require_source(&new.from)?;
        }
        if has_new_target {
            self.require_end(&new.to)?;
        }
        let is_moved = has_new_source || has_new_target;
        if is_moved {
            self.variant.bends.remove(&new.id);
        }
        let connectors = &mut self.variant.connectors;
        let mut index = connectors.iter().position(|it| it.id == new.id).unwrap_or_default();
        connectors.remove(index);
        if has_new_source {
            // It is tried last, so the source's other connectors keep their numbers.
            let last_sibling = connectors.iter().rposition(|it| it.from == new.from);
            index = last_sibling.map_or(index, |last| last + 1);
        }
        if has_gained_an_outcome {
            // A connector that leads straight on after any outcome would hide it.
            let is_a_node = |id: &ElementId| {
                self.variant.elements.iter().any(|it| it.id == *id && it.is_node())
            };
            let takes_any =
                |it: &Connector| it.from == new.from && it.on.is_empty() && is_a_node(&it.to);
            index = connectors[..index].iter().position(takes_any).unwrap_or(index);
        }
        connectors.insert(index, new);
        Ok(if is_moved { "reconnect a connector" } else { "change a connector" }.into())
    }

    pub fn set_priority(&mut self, id: &ConnectorId, priority: usize) -> Drawn {
        let from = self.connector(id)?.from.clone();
        let connectors = &mut self.variant.connectors;
        let siblings: Vec<usize> =
            (0..connectors.len()).filter(|index| connectors[*index].from == from).collect();
        let index = connectors.iter().position(|it| it.id == *id).unwrap_or_default();
        let moved = connectors.remove(index);
        connectors.insert(siblings[priority.clamp(1, siblings.len()) - 1], moved);
        Ok("change a priority".into())
    }

    pub fn bend(&mut self, id: ConnectorId, through: Vec<Point>) -> Drawn {
        self.connector(&id)?;
        if through.is_empty() {
            self.variant.bends.remove(&id);
            return Ok("straighten a connector".into());
        }
        self.variant.bends.insert(id, through.into_iter().map(on_canvas).collect());
        Ok("bend a connector".into())
    }

    pub fn insert(&mut self, connector: &ConnectorId, element: &ElementId, at: Point) -> Drawn {
        let old = self.connector(connector)?.clone();
        if old.from == *element || old.to == *element {
            let cause = "An element cannot be inserted into its own connector.";
            return Err(Refusal::new(cause, "Drop it on another one."));
        }
        if !self.variant.leaving(element).any(|it| it.to == old.to) {
            self.connect(element, &old.to)?;
        }
        self.set_connector(Connector { to: element.clone(), ..old })?;
        self.variant.positions.insert(element.clone(), on_canvas(at));
        self.part_round(element)?;
        self.select([element.clone()]);
        Ok(format!("insert {}", noun(&self.element(element)?.kind)))
    }

    pub fn insert_new(&mut self, connector: &ConnectorId, kind: ElementKind, at: Point) -> Drawn {
        let id = self.create(kind, at);
        self.insert(connector, &id, at)
    }

    fn require_source(&self, id: &ElementId) -> Result<(), Refusal> {
        if self.element(id)?.is_final() {
            let cause = "No connector can leave a final node, because the behavior ends there.";
            return Err(Refusal::new(cause, "Start from another element."));
        }
        self.require_end(id)
    }

    fn require_end(&self, id: &ElementId) -> Result<(), Refusal> {
        if let ElementKind::Note(_) = self.element(id)?.kind {
            let remedy = "Connect nodes and conditions.";
            return Err(Refusal::new("A note takes no connectors.", remedy));
        }
        Ok(())
    }
}

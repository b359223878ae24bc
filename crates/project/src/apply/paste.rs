//! Puts a clip on a chart.

use std::collections::BTreeMap;

use sandtable_model::{Connector, Element, Place, Point, Variant, counted};

use super::chart::{Drawing, Drawn};
use super::geometry::{middle, offset, on_canvas, shifted};
use crate::clip::settle;
use crate::fresh::free_name;
use crate::syntax::{rename_variable, variable_names};
use crate::{Clip, Selection};

impl Drawing<'_> {
    pub fn paste(&mut self, mut clip: Variant, at: Point) -> Drawn {
        settle(&mut clip, self.is_behavior);
        let shift = offset(middle(clip.positions.values().copied()), on_canvas(at));
        Ok(format!("paste {}", counted(self.merge(clip, shift), "element")))
    }

    pub fn duplicate(&mut self, selection: &Selection) -> Drawn {
        let clip = Clip::copy(self.variant, selection, self.is_behavior);
        let count = clip.map_or(0, |Clip(clip)| self.merge(clip, Point::default()));
        Ok(format!("duplicate {}", counted(count, "element")))
    }

    /// Gives the number of new elements.
    fn merge(&mut self, mut clip: Variant, shift: Point) -> usize {
        let shift = self.clear_of_others(&clip, shift);
        self.adopt_locals(&mut clip);
        let had_nodes = self.variant.elements.iter().any(Element::is_node);
        let mut new_ids = BTreeMap::new();
        for element in clip.elements {
            let at = clip.positions.get(&element.id).copied().unwrap_or_default();
            let id = self.create(element.kind.clone(), shifted(at, shift));
            new_ids.insert(element.id.clone(), id.clone());
            if let Some(created) = self.variant.elements.last_mut() {
                *created = Element { id, ..element };
            }
        }
        if let Some(initial) = clip.initial.and_then(|id| new_ids.get(&id)).filter(|_| !had_nodes) {
            self.variant.initial = Some(initial.clone());
        }
        let mut created = Selection::default();
        for old in clip.connectors {
            let (Some(from), Some(to)) = (new_ids.get(&old.from), new_ids.get(&old.to)) else {
                continue;
            };
            let bends = clip.bends.remove(&old.id);
            let new = self.variant.connect(from, to);
            let id = new.id.clone();
            *new = Connector { id: id.clone(), from: from.clone(), to: to.clone(), ..old };
            if let Some(bends) = bends {
                let bends = bends.into_iter().map(|bend| shifted(bend, shift)).collect();
                self.variant.bends.insert(id.clone(), bends);
            }
            created.connectors.insert(id);
        }
        let count = new_ids.len();
        created.elements.extend(new_ids.into_values());
        self.created = Some(created);
        count
    }

    fn adopt_locals(&mut self, clip: &mut Variant) {
        let ours = variable_names(self.variant);
        for mut local in std::mem::take(&mut clip.locals) {
            if self.declares(&local.name) {
                continue;
            }
            // The chart means something else by this name, which a new local would hide.
            if ours.contains(&local.name) {
                let theirs = variable_names(clip);
                let is_taken = |name: &str| {
                    ours.contains(name) || theirs.contains(name) || self.declares(name)
                };
                let name = free_name(&local.name, is_taken);
                for (_, _, text) in clip.texts_mut(&Place::default()) {
                    rename_variable(text, &local.name, &name);
                }
                local.name = name;
            }
            self.variant.locals.push(local);
        }
    }
}

//! How a variant differs from the one that it follows, which is all that its file holds of it.

use std::collections::{BTreeMap, BTreeSet};
use std::mem::discriminant;

use serde::{Deserialize, Serialize};

use super::{Connector, ConnectorId, Element, ElementId, ElementKind, Point, Variant, stored};
use crate::{Mark, Variable, is_default};

const MARKS: [Mark; 3] = [Mark::Initial, Mark::Catch, Mark::Always];

/// A variant as it is stored. One that follows no other overrides an empty one.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields, rename = "Variant")]
pub struct Overrides {
    #[serde(skip_serializing_if = "is_default")]
    pub(super) when: BTreeMap<String, String>,
    /// The `when` of the variant that it follows.
    #[serde(skip_serializing_if = "is_default")]
    pub(super) follows: Option<BTreeMap<String, String>>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) locals: Vec<Variable>,
    #[serde(skip_serializing_if = "is_default")]
    initial: Option<ElementId>,
    #[serde(skip_serializing_if = "is_default")]
    catch: Option<ElementId>,
    #[serde(skip_serializing_if = "is_default")]
    always: Option<ElementId>,
    #[serde(skip_serializing_if = "is_default")]
    pub(super) elements: Vec<Element>,
    #[serde(skip_serializing_if = "is_default", with = "stored::connectors")]
    pub(super) connectors: Vec<Connector>,
    #[serde(skip_serializing_if = "is_default")]
    removed: Removed,
    /// The connectors out of each element that tries them in an order of its own.
    #[serde(skip_serializing_if = "is_default")]
    order: BTreeMap<ElementId, Vec<ConnectorId>>,
    #[serde(skip_serializing_if = "is_default")]
    positions: BTreeMap<ElementId, Point>,
    /// An empty list straightens a connector that the base has bent.
    #[serde(skip_serializing_if = "is_default")]
    bends: BTreeMap<ConnectorId, Vec<Point>>,
}

/// What the base has and the variant does not. An element takes its connectors with it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct Removed {
    #[serde(skip_serializing_if = "is_default")]
    locals: BTreeSet<String>,
    #[serde(skip_serializing_if = "is_default")]
    marks: BTreeSet<Mark>,
    #[serde(skip_serializing_if = "is_default")]
    elements: BTreeSet<ElementId>,
    #[serde(skip_serializing_if = "is_default")]
    connectors: BTreeSet<ConnectorId>,
}

/// One thing in which a variant can differ from its base.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Difference {
    Element(ElementId),
    Connector(ConnectorId),
    /// The order of the connectors out of an element.
    Order(ElementId),
    Mark(Mark),
    Local(String),
    /// Where the base's elements stand, and how its connectors are bent.
    Layout,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Change {
    Added,
    Changed,
    Removed,
}

impl Overrides {
    /// All of a variant.
    pub(super) fn whole(variant: Variant) -> Self {
        let Variant {
            when,
            follows: _,
            locals,
            initial,
            catch,
            always,
            elements,
            connectors,
            positions,
            bends,
        } = variant;
        Self {
            when,
            locals,
            initial,
            catch,
            always,
            elements,
            connectors,
            positions,
            bends,
            ..Self::default()
        }
    }

    /// The variant that has only what is here.
    pub(super) fn alone(self) -> Variant {
        let Self {
            when,
            locals,
            initial,
            catch,
            always,
            elements,
            connectors,
            positions,
            bends,
            ..
        } = self;
        Variant {
            when,
            follows: None,
            locals,
            initial,
            catch,
            always,
            elements,
            connectors,
            positions,
            bends,
        }
    }

    /// Whether it takes anything away from a base or reorders it, which means nothing without one.
    pub(super) fn needs_a_base(&self) -> bool {
        !is_default(&self.removed) || !self.order.is_empty()
    }

    pub fn between(base: &Variant, variant: &Variant) -> Self {
        let mut own = Self::whole(variant.clone());
        own.removed.locals = keep_differing(&mut own.locals, &base.locals, |it| &it.name);
        own.removed.elements = keep_differing(&mut own.elements, &base.elements, |it| &it.id);
        let inherited = own.surviving(&base.connectors);
        own.removed.connectors = keep_differing(&mut own.connectors, &inherited, |it| &it.id);
        let marks = [&mut own.initial, &mut own.catch, &mut own.always];
        for ((own_mark, of_base), mark) in
            marks.into_iter().zip([&base.initial, &base.catch, &base.always]).zip(MARKS)
        {
            own.removed.marks.extend((own_mark.is_none() && of_base.is_some()).then_some(mark));
            own_mark.take_if(|id| of_base.as_ref() == Some(id));
        }
        own.positions.retain(|id, at| base.positions.get(id) != Some(at));
        own.bends.retain(|id, bends| base.bends.get(id) != Some(bends));
        let is_straightened = |id: &&ConnectorId| {
            !variant.bends.contains_key(*id) && variant.connector(*id).is_some()
        };
        own.bends
            .extend(base.bends.keys().filter(is_straightened).map(|id| (id.clone(), Vec::new())));
        let usual = exits(&own.apply(base).connectors);
        own.order = exits(&variant.connectors);
        own.order.retain(|from, order| usual.get(from) != Some(order));
        own
    }

    /// Lets a change of the base reach each field that a changed part has left as the base had it.
    pub(crate) fn rebase(&mut self, old: &Variant, new: &Variant) {
        macro_rules! inherit {
            ($own:expr, $old:expr, $new:expr, [$($field:ident),*]) => {{
                $(if $own.$field == $old.$field { $own.$field.clone_from(&$new.$field) })*
            }};
        }
        for own in &mut self.elements {
            let Some((old, new)) = old.element(&own.id).zip(new.element(&own.id)) else { continue };
            match (&mut own.kind, &old.kind, &new.kind) {
                (ElementKind::Each(own), ElementKind::Each(old), ElementKind::Each(new)) => {
                    inherit!(own, old, new, [item, of, body, forever, shuffle, resume])
                }
                _ => inherit!(own, old, new, [kind]),
            }
            inherit!(own, old, new, [title, comment]);
            // Some kinds have no bindings.
            if discriminant(&own.kind) == discriminant(&new.kind) {
                inherit!(own, old, new, [bindings]);
            }
        }
        for own in &mut self.connectors {
            let Some((old, new)) = old.connector(&own.id).zip(new.connector(&own.id)) else {
                continue;
            };
            inherit!(own, old, new, [from, to, title, interrupt, on, weight, bindings, comment]);
        }
    }

    /// The base's connectors whose ends have not been removed.
    fn surviving(&self, connectors: &[Connector]) -> Vec<Connector> {
        let gone = &self.removed.elements;
        connectors
            .iter()
            .filter(|it| !gone.contains(&it.from) && !gone.contains(&it.to))
            .cloned()
            .collect()
    }

    /// The whole variant. It does not say which it follows.
    pub fn apply(&self, base: &Variant) -> Variant {
        let removed = &self.removed;
        let mut variant = Variant {
            when: self.when.clone(),
            locals: merged(&base.locals, &self.locals, &removed.locals, |it| &it.name),
            elements: merged(&base.elements, &self.elements, &removed.elements, |it| &it.id),
            connectors: merged(
                &self.surviving(&base.connectors),
                &self.connectors,
                &removed.connectors,
                |it| &it.id,
            ),
            ..base.clone()
        };
        for ((node, own), mark) in variant
            .marks_mut()
            .into_iter()
            .zip([&self.initial, &self.catch, &self.always])
            .zip(MARKS)
        {
            node.take_if(|id| removed.marks.contains(&mark) || removed.elements.contains(id));
            *node = own.clone().or(node.take());
        }
        for (from, order) in &self.order {
            let places: Vec<usize> = (0..variant.connectors.len())
                .filter(|at| variant.connectors[*at].from == *from)
                .collect();
            let mut leaving: Vec<Connector> =
                places.iter().map(|at| variant.connectors[*at].clone()).collect();
            // One that the base has gained since is tried last.
            leaving.sort_by_cached_key(|it| {
                order.iter().position(|id| *id == it.id).unwrap_or(usize::MAX)
            });
            places
                .into_iter()
                .zip(leaving)
                .for_each(|(at, connector)| variant.connectors[at] = connector);
        }
        variant.positions.extend(self.positions.clone());
        variant.bends.extend(self.bends.clone());
        let elements: BTreeSet<&ElementId> = variant.elements.iter().map(|it| &it.id).collect();
        let connectors: BTreeSet<&ConnectorId> =
            variant.connectors.iter().map(|it| &it.id).collect();
        variant.positions.retain(|id, _| elements.contains(id));
        variant.bends.retain(|id, bends| !bends.is_empty() && connectors.contains(id));
        variant
    }

    /// What it adds to its base, changes and removes.
    pub fn differences(&self, base: &Variant) -> BTreeMap<Difference, Change> {
        let mut all = BTreeMap::new();
        let mut note = |difference, is_in_base| {
            all.insert(difference, if is_in_base { Change::Changed } else { Change::Added })
        };
        self.elements.iter().for_each(|it| {
            _ = note(Difference::Element(it.id.clone()), base.element(&it.id).is_some())
        });
        self.connectors.iter().for_each(|it| {
            _ = note(Difference::Connector(it.id.clone()), base.connector(&it.id).is_some())
        });
        for Variable { name, .. } in &self.locals {
            note(Difference::Local(name.clone()), base.locals.iter().any(|it| it.name == *name));
        }
        self.order.keys().for_each(|from| _ = note(Difference::Order(from.clone()), true));
        for (_, mark) in [&self.initial, &self.catch, &self.always]
            .into_iter()
            .zip(MARKS)
            .filter(|it| it.0.is_some())
        {
            note(Difference::Mark(mark), true);
        }
        if self.positions.keys().any(|id| base.positions.contains_key(id))
            || self.bends.keys().any(|id| base.connector(id).is_some())
        {
            note(Difference::Layout, true);
        }
        let Removed { locals, marks, elements, connectors } = self.removed.clone();
        let removed = (elements.into_iter().map(Difference::Element))
            .chain(connectors.into_iter().map(Difference::Connector))
            .chain(marks.into_iter().map(Difference::Mark))
            .chain(locals.into_iter().map(Difference::Local));
        all.extend(removed.map(|difference| (difference, Change::Removed)));
        all
    }

    /// Makes it like its base again in one thing. An element that it had added takes its connectors and marks with it.
    pub fn revert(&mut self, difference: &Difference, base: &Variant) {
        let marks = [&mut self.initial, &mut self.catch, &mut self.always];
        match difference {
            Difference::Element(id) => {
                self.elements.retain(|it| it.id != *id);
                if self.removed.elements.remove(id) {
                    let of_base = [&base.initial, &base.catch, &base.always];
                    self.removed.marks.retain(|mark| of_base[*mark as usize].as_ref() != Some(id));
                } else if base.element(id).is_none() {
                    self.connectors.retain(|it| it.from != *id && it.to != *id);
                    marks.into_iter().for_each(|mark| _ = mark.take_if(|node| node == id));
                }
            }
            Difference::Connector(id) => {
                self.connectors.retain(|it| it.id != *id);
                self.removed.connectors.remove(id);
            }
            Difference::Order(from) => _ = self.order.remove(from),
            Difference::Mark(mark) => {
                *marks[*mark as usize] = None;
                self.removed.marks.remove(mark);
            }
            Difference::Local(name) => {
                self.locals.retain(|it| it.name != *name);
                self.removed.locals.remove(name);
            }
            Difference::Layout => {
                self.positions.retain(|id, _| !base.positions.contains_key(id));
                self.bends.retain(|id, _| base.connector(id).is_none());
            }
        }
    }
}

/// Drops from `own` what the base has alike, and gives the keys that only the base has. Items that share a key all stay.
fn keep_differing<T: PartialEq, Key: Ord + Clone>(
    own: &mut Vec<T>,
    base: &[T],
    key: fn(&T) -> &Key,
) -> BTreeSet<Key> {
    let inherited: BTreeMap<&Key, &T> = base.iter().rev().map(|item| (key(item), item)).collect();
    let mut counts = BTreeMap::new();
    own.iter().for_each(|item| *counts.entry(key(item).clone()).or_insert(0) += 1);
    own.retain(|item| counts[key(item)] > 1 || inherited.get(key(item)) != Some(&item));
    inherited.into_keys().filter(|key| !counts.contains_key(*key)).cloned().collect()
}

/// The base's items in their order, each replaced by the own one of its key, and then the other own ones.
fn merged<T: Clone, Key: Ord>(
    base: &[T],
    own: &[T],
    removed: &BTreeSet<Key>,
    key: fn(&T) -> &Key,
) -> Vec<T> {
    let mut unused: Vec<Option<&T>> = own.iter().map(Some).collect();
    let first: BTreeMap<&Key, usize> =
        own.iter().enumerate().rev().map(|(at, item)| (key(item), at)).collect();
    let mut seen = BTreeSet::new();
    let inherited =
        base.iter().filter(|item| !removed.contains(key(item)) && seen.insert(key(item)));
    let replaced = |item| first.get(key(item)).and_then(|at| unused[*at].take()).unwrap_or(item);
    let mut items: Vec<T> = inherited.map(replaced).cloned().collect();
    items.extend(unused.into_iter().flatten().cloned());
    items
}

/// The ids of the connectors out of each element, in order.
fn exits(connectors: &[Connector]) -> BTreeMap<ElementId, Vec<ConnectorId>> {
    let mut exits: BTreeMap<_, Vec<_>> = BTreeMap::new();
    connectors.iter().for_each(|it| exits.entry(it.from.clone()).or_default().push(it.id.clone()));
    exits
}

//! Where a chart is cut in two.
//!
//! A chain of conditions is tested as one, on behalf of the node that it leaves. So the cut is made
//! between nodes: a condition goes with each node that tests it, and to both sides if need be.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_model::{Connector, Element, ElementId, ElementKind, Point, Variant};

pub(super) struct Cut<'a> {
    pub variant: &'a Variant,
    elements: BTreeMap<&'a ElementId, &'a Element>,
    leaving: BTreeMap<&'a ElementId, Vec<&'a Connector>>,
    /// What the new behavior gets.
    pub inside: BTreeSet<ElementId>,
    /// What the old chart loses: the inside, less the conditions that it still tests.
    pub removed: BTreeSet<ElementId>,
    /// The nodes inside that are reached from outside. There is at least one.
    pub entries: Vec<ElementId>,
    /// The nodes outside that are reached from inside.
    pub exits: Vec<ElementId>,
}

impl<'a> Cut<'a> {
    /// Cuts round the selection, unless no node would move. A final node never does, since it ends the behavior that it is in.
    pub fn new(variant: &'a Variant, selected: &BTreeSet<ElementId>) -> Option<Self> {
        let mut cut = Self {
            variant,
            elements: variant.elements.iter().rev().map(|it| (&it.id, it)).collect(),
            leaving: BTreeMap::new(),
            inside: BTreeSet::new(),
            removed: BTreeSet::new(),
            entries: Vec::new(),
            exits: Vec::new(),
        };
        for connector in &variant.connectors {
            cut.leaving.entry(&connector.from).or_default().push(connector);
        }
        let ids = || variant.elements.iter().map(|element| &element.id);
        let is_running = |id: &ElementId| cut.is_running(id);
        let first = ids().find(|id| selected.contains(*id) && is_running(id))?;
        let with_conditions = |starts: BTreeSet<&'a ElementId>| {
            let mut reached =
                cut.reach(starts.clone(), |id| cut.is_condition(id) || starts.contains(id));
            reached.retain(|id| cut.is_condition(id) || starts.contains(id));
            reached
        };
        let (moving, staying) =
            ids().filter(|id| is_running(id)).partition(|id| selected.contains(*id));
        let (mut inside, tested_outside) = (with_conditions(moving), with_conditions(staying));
        let is_loose = |id: &&ElementId| !tested_outside.contains(id) && !cut.is_node(id);
        inside.extend(with_conditions(
            ids().filter(is_loose).filter(|id| selected.contains(*id)).collect(),
        ));
        let kept = with_conditions(ids().filter(|id| !inside.contains(id)).collect());

        cut.removed = inside.difference(&kept).copied().cloned().collect();
        cut.inside = inside.iter().copied().cloned().collect();
        let entered =
            cut.connectors_outside().map(|it| &it.to).filter(|id| cut.removed.contains(*id));
        let initial = variant.initial.iter().filter(|id| cut.removed.contains(*id));
        let entries = distinct(initial.chain(entered).filter(|id| cut.is_node(id)));
        let left_for = cut.connectors_inside().map(|it| &it.to);
        cut.exits = distinct(left_for.filter(|id| !cut.inside.contains(*id) && cut.is_node(id)));
        cut.entries = if entries.is_empty() { vec![first.clone()] } else { entries };
        Some(cut)
    }

    pub fn element(&self, id: &ElementId) -> Option<&'a Element> {
        self.elements.get(id).copied()
    }

    pub fn kind(&self, id: &ElementId) -> Option<&'a ElementKind> {
        self.element(id).map(|element| &element.kind)
    }

    pub fn is_node(&self, id: &ElementId) -> bool {
        self.element(id).is_some_and(Element::is_node)
    }

    /// Whether it is a node that runs, which a final node does not.
    pub fn is_running(&self, id: &ElementId) -> bool {
        self.element(id).is_some_and(|element| element.is_node() && !element.is_final())
    }

    /// Whether paths pass through it, as they do through a choice too.
    pub fn is_condition(&self, id: &ElementId) -> bool {
        matches!(self.kind(id), Some(ElementKind::Condition(_) | ElementKind::Choice(_)))
    }

    pub fn position(&self, id: &ElementId) -> Point {
        self.variant.positions.get(id).copied().unwrap_or_default()
    }

    pub fn leaving(&self, id: &ElementId) -> &[&'a Connector] {
        self.leaving.get(id).map_or(&[], Vec::as_slice)
    }

    fn connectors_inside(&self) -> impl Iterator<Item = &'a Connector> {
        self.variant.connectors.iter().filter(|it| self.inside.contains(&it.from))
    }

    fn connectors_outside(&self) -> impl Iterator<Item = &'a Connector> {
        self.variant.connectors.iter().filter(|it| !self.removed.contains(&it.from))
    }

    /// The starts and all that they lead to, going on only from the elements that let it through.
    pub fn reach<'s>(
        &'s self,
        starts: impl IntoIterator<Item = &'s ElementId>,
        lets_through: impl Fn(&ElementId) -> bool,
    ) -> BTreeSet<&'a ElementId> {
        let mut reached = BTreeSet::new();
        let mut waiting: Vec<&ElementId> = starts.into_iter().collect();
        while let Some(id) = waiting.pop() {
            if self.element(id).is_some_and(|it| reached.insert(&it.id)) && lets_through(id) {
                waiting.extend(self.leaving(id).iter().map(|connector| &connector.to));
            }
        }
        reached
    }

    /// The expressions of an element, and then those of the connectors that leave it.
    pub fn texts(&self, id: &ElementId) -> impl Iterator<Item = &'a String> {
        let own = self.element(id).into_iter().flat_map(Element::texts);
        own.chain(self.leaving(id).iter().flat_map(|connector| connector.texts()))
    }
}

fn distinct<'a>(ids: impl Iterator<Item = &'a ElementId>) -> Vec<ElementId> {
    let mut seen = BTreeSet::new();
    ids.filter(|id| seen.insert(*id)).cloned().collect()
}

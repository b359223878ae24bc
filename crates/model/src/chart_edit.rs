//! The changes that can be made to a chart, as plain data. The window and the checks' fixes ask for them, and `project` makes them.

use std::collections::{BTreeMap, BTreeSet};

use crate::behavior::Mark;
use crate::{Connector, ConnectorId, Element, ElementId, ElementKind, Point, Variable, Variant};

/// Parts of one chart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    pub elements: BTreeSet<ElementId>,
    pub connectors: BTreeSet<ConnectorId>,
}

impl Selection {
    pub fn element(id: impl Into<ElementId>) -> Self {
        Self { elements: [id.into()].into(), ..Self::default() }
    }

    pub fn connector(id: impl Into<ConnectorId>) -> Self {
        Self { connectors: [id.into()].into(), ..Self::default() }
    }

    pub fn includes(&self, other: &Self) -> bool {
        other.elements.is_subset(&self.elements) && other.connectors.is_subset(&self.connectors)
    }
}

/// A change within one variant.
#[derive(Clone, Debug, PartialEq)]
pub enum ChartEdit {
    /// Adds an element with a fresh id, and a connector to it if `from` is given. A chart's first node becomes initial.
    Add {
        kind: ElementKind,
        at: Point,
        from: Option<ElementId>,
    },
    /// Replaces the element that has this id. Bindings go into the steps of a node that becomes a compound.
    SetElement(Element),
    /// Makes an edit that adds or replaces an element, and moves that aside if it touches another, in words or as a formula.
    KeepingClear(Box<ChartEdit>),
    /// Bends move too where both ends of their connector move alike.
    Move(BTreeMap<ElementId, Point>),
    Align(BTreeSet<ElementId>, Alignment),
    /// Lays the whole chart out afresh.
    Arrange,
    /// Sets or clears which node has a mark.
    Mark(Mark, Option<ElementId>),
    /// Takes an element's connectors with it.
    Delete(Selection),
    /// Adds a copied part of a chart, with its middle at this point.
    Paste(Box<Variant>, Point),
    Duplicate(Selection),
    /// Moves elements into a new behavior, and leaves a call of it in their place.
    Extract {
        elements: BTreeSet<ElementId>,
        name: String,
    },

    Connect {
        from: ElementId,
        to: ElementId,
    },
    /// Replaces the connector that has this id: its ends, its bindings, its comment, whether it interrupts.
    SetConnector(Connector),
    /// Gives a connector this place among those that leave its source, counted from 1.
    SetPriority {
        connector: ConnectorId,
        priority: usize,
    },
    /// Sets the points that a connector passes through. With none, it is routed freely again.
    Bend {
        connector: ConnectorId,
        through: Vec<Point>,
    },
    /// Leads a connector into an element that is on the chart, puts that at a point, and connects it on to the old target.
    Insert {
        connector: ConnectorId,
        element: ElementId,
        at: Point,
    },
    /// Inserts a new element into a connector.
    InsertNew {
        connector: ConnectorId,
        kind: ElementKind,
        at: Point,
    },

    /// Changes no use of any name.
    SetLocals(Vec<Variable>),
    SetDescriptors(BTreeMap<String, String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alignment {
    /// Centres above one another.
    Column,
    /// Centres side by side.
    Row,
    Left,
    Right,
    SpreadAcross,
    SpreadDown,
}

//! Which stretch of a program is each behavior's, and where in its file each part of that stands.

use std::ops::Range;
use std::sync::Arc;

use sandtable_model::{Place, Problem};
use sandtable_runtime::code::{Code, Condition, Connector, Node, Target, Variant};

use crate::mentions::Unit;

/// A program, and the way back from it to the project.
pub(crate) struct Lowered {
    pub code: Code,
    /// The behaviors' pieces, in the order in which they stand in the code.
    pub pieces: Vec<Piece>,
}

/// One behavior's variants, nodes, conditions and connectors.
pub(crate) struct Piece {
    pub behavior: u32,
    pub start: Counts,
    pub end: Counts,
    pub source: Arc<Source>,
    pub mentions: Arc<Unit>,
}

#[derive(Clone, Copy)]
pub(crate) struct Counts {
    pub variants: u32,
    pub nodes: u32,
    pub conditions: u32,
    pub connectors: u32,
}

/// What holds of a piece wherever it stands in the code.
#[derive(Default)]
pub(crate) struct Source {
    pub path: String,
    pub problems: Vec<Problem>,
    /// The part that each node, condition and connector comes from, with the position of its variant.
    pub nodes: Vec<(usize, Part)>,
    pub conditions: Vec<(usize, Part)>,
    pub connectors: Vec<(usize, Part)>,
}

/// A place within a variant. Few are ever spelt out, which costs more than lowering what is there.
#[derive(Clone, Copy)]
pub(crate) enum Part {
    Element(usize),
    Connector(usize),
    EndOfConnector(usize),
    Always,
}

impl Part {
    pub fn within(self, variant: &Place) -> Place {
        match self {
            Self::Element(index) => variant.item("elements", index),
            Self::Connector(index) => variant.item("connectors", index),
            Self::EndOfConnector(index) => variant.item("connectors", index).field("to"),
            Self::Always => variant.field("always"),
        }
    }
}

impl Counts {
    pub fn of(code: &Code) -> Self {
        Self {
            variants: code.variants.len() as u32,
            nodes: code.nodes.len() as u32,
            conditions: code.conditions.len() as u32,
            connectors: code.connectors.len() as u32,
        }
    }
}

impl Piece {
    fn variant_place(&self, position: usize) -> Place {
        Place::file(&self.source.path).item("variants", position)
    }

    fn place(&self, (position, part): (usize, Part)) -> Place {
        part.within(&self.variant_place(position))
    }

    /// Adds it, as it stands in one program, to the end of another with the same declarations.
    pub fn copy(&self, from: &Code, to: &mut Code) -> Self {
        let (old, new) = (self.start, Counts::of(to));
        let variant = |index: u32| index - old.variants + new.variants;
        let node = |index: u32| index - old.nodes + new.nodes;
        let condition = |index: u32| index - old.conditions + new.conditions;
        let connector = |index: u32| index - old.connectors + new.connectors;
        let exits = |exits: &Range<u32>| match exits.is_empty() {
            true => 0..0,
            false => connector(exits.start)..connector(exits.end),
        };
        let own = |count: fn(Counts) -> u32| count(old) as usize..count(self.end) as usize;

        to.variants.extend(from.variants[own(|it| it.variants)].iter().map(|it| Variant {
            nodes: node(it.nodes.start)..node(it.nodes.end),
            initial: it.initial.map(node),
            catch: it.catch.map(node),
            always: it.always.map(node),
            ..it.clone()
        }));
        to.nodes.extend(from.nodes[own(|it| it.nodes)].iter().map(|it| Node {
            variant: variant(it.variant),
            exits: exits(&it.exits),
            ..it.clone()
        }));
        let conditions = from.conditions[own(|it| it.conditions)].iter();
        to.conditions
            .extend(conditions.map(|it| Condition { exits: exits(&it.exits), ..it.clone() }));
        to.connectors.extend(from.connectors[own(|it| it.connectors)].iter().map(|it| Connector {
            target: match it.target {
                Target::Node(index) => Target::Node(node(index)),
                Target::Condition(index) => Target::Condition(condition(index)),
            },
            ..it.clone()
        }));
        let behavior = self.behavior as usize;
        to.behaviors[behavior].variants =
            from.behaviors[behavior].variants.iter().copied().map(variant).collect();
        Self {
            behavior: self.behavior,
            start: new,
            end: Counts::of(to),
            source: self.source.clone(),
            mentions: self.mentions.clone(),
        }
    }
}

impl Lowered {
    /// The piece that has an item of one of the code's lists, and which of its own that is.
    fn find(&self, index: u32, count: fn(Counts) -> u32) -> (&Piece, usize) {
        let piece = &self.pieces[self.pieces.partition_point(|it| count(it.end) <= index)];
        (piece, (index - count(piece.start)) as usize)
    }

    pub fn behavior(&self, index: u32) -> Place {
        let piece = self.pieces.iter().find(|it| it.behavior == index);
        piece.map(|it| Place::file(&it.source.path)).unwrap_or_default()
    }

    pub fn variant(&self, index: u32) -> Place {
        let (piece, position) = self.find(index, |it| it.variants);
        piece.variant_place(position)
    }

    pub fn node(&self, index: u32) -> Place {
        let (piece, own) = self.find(index, |it| it.nodes);
        piece.place(piece.source.nodes[own])
    }

    pub fn condition(&self, index: u32) -> Place {
        let (piece, own) = self.find(index, |it| it.conditions);
        piece.place(piece.source.conditions[own])
    }

    pub fn connector(&self, index: u32) -> Place {
        let (piece, own) = self.find(index, |it| it.connectors);
        piece.place(piece.source.connectors[own])
    }

    pub fn variant_of_condition(&self, index: u32) -> &Variant {
        let (piece, own) = self.find(index, |it| it.conditions);
        &self.code.variants[piece.start.variants as usize + piece.source.conditions[own].0]
    }
}

//! A chart in SimBionic's terms: its shapes and connectors.

use std::collections::BTreeMap;

use sandtable_runtime::code::{Node, NodeKind, Step};

use super::scope::{Binding, Local};
use super::survey::calls;

#[derive(Default)]
pub(super) struct Chart {
    pub locals: Vec<Local>,
    pub shapes: Vec<Shape>,
    /// The shape of each node.
    pub ends: BTreeMap<End, usize>,
    /// SimBionic repeats the bindings of a call unless the callee has as many parameters (B1).
    /// This has the callee and the count of bindings, for each call where that would show.
    pub parameters_needed: Vec<(u32, usize)>,
}

pub(super) struct Shape {
    pub kind: ShapeKind,
    pub text: String,
    pub bindings: Vec<Binding>,
    pub exits: Vec<Edge>,
    /// The author's element that it stands for.
    pub source_id: Option<String>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum ShapeKind {
    Action,
    Call,
    Compound,
    Final,
    Condition,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Edge {
    pub to: End,
    pub bindings: Vec<Binding>,
    /// Whether it passes only once the callee has ended.
    pub waits: bool,
    /// The program's connector that it stands for.
    pub source: Option<u32>,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum End {
    Node(u32),
    /// A node as an interrupt reaches it: with no connectors, and with no effect on the done flag.
    Handler(u32),
    Shape(usize),
}

impl Shape {
    pub fn new(kind: ShapeKind, text: impl Into<String>) -> Self {
        Self { kind, text: text.into(), bindings: Vec::new(), exits: Vec::new(), source_id: None }
    }
}

impl Chart {
    pub fn shape_at(&self, end: End) -> usize {
        if let End::Shape(shape) = end { shape } else { self.ends[&end] }
    }
}

/// A compound node with no call does the same as an action node, which has none of a compound's defects (B6, B7).
pub(super) fn stays_compound(node: &Node) -> bool {
    let is_binding = |step: &&Step| matches!(step, Step::Bind(_));
    let binds_late = node.steps.iter().skip_while(is_binding).any(|it| is_binding(&it));
    node.kind == NodeKind::Compound && (binds_late || calls(node).next().is_some())
}

/// The leading steps, which become bindings, and those that are left for an action node's text.
pub(super) fn split_actions(steps: &[Step]) -> (&[Step], &[Step]) {
    steps.split_at(
        steps.len() - steps.iter().rev().take_while(|it| matches!(it, Step::Do(_))).count(),
    )
}

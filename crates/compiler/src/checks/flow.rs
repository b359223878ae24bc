//! Where control can go, and the graph walks that several rules share.

use std::collections::BTreeSet;
use std::ops::Range;

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;
use sandtable_runtime::Value;
use sandtable_runtime::code::{Code, Step, Target, Variant};

use super::lists::Lists;
use crate::lower::Lowered;

/// How far a chain of constant conditions is followed before it is taken as doubtful.
const MOST_CHAIN: u32 = 8;

pub(super) struct Flow<'a> {
    pub code: &'a Code,
    pub places: &'a Lowered,
    /// By node.
    pub ways: Lists<Way>,
    callees: Lists<u32>,
    /// For each node, those about which a fact can rest on a fact about it.
    pub dependents: Lists<u32>,
}

/// A way from one node to another, through any number of conditions.
#[derive(Clone, Copy)]
pub(super) struct Way {
    pub to: u32,
    pub is_direct: bool,
    /// The connector that makes it an interrupt.
    pub interrupt: Option<u32>,
}

impl<'a> Flow<'a> {
    pub fn new(places: &'a Lowered) -> Self {
        let code = &places.code;
        let (count, mut waiting) = (code.nodes.len(), Vec::new());
        let ways = Lists::new(count, |node, found| {
            add_ways(code, code.node(node).exits.clone(), &mut waiting, found)
        });
        let callees = Lists::new(count, |node, found| {
            found.extend(code.node(node).steps.iter().filter_map(|step| match step {
                Step::Call(call) => Some(call.behavior),
                _ => None,
            }))
        });
        let mut flow = Self { code, places, ways, callees, dependents: Lists::new(0, |_, _| ()) };
        let grounds = Lists::new(count, |node, found| {
            found.extend(flow.next(node));
            flow.callees(node).for_each(|callee| found.extend(flow.starts(callee)));
        });
        flow.dependents = grounds.reversed();
        flow
    }

    pub fn nodes(&self) -> Range<u32> {
        0..self.code.nodes.len() as u32
    }

    /// The nodes that a frame can move to from a node.
    pub fn next(&self, node: u32) -> impl Iterator<Item = u32> {
        self.ways[node].iter().filter(|way| way.interrupt.is_none()).map(|way| way.to)
    }

    pub fn callees(&self, node: u32) -> impl Iterator<Item = u32> {
        self.callees[node].iter().copied()
    }

    pub fn variants(&self, behavior: u32) -> impl Iterator<Item = &'a Variant> {
        self.code.behaviors[behavior as usize]
            .variants
            .iter()
            .map(|index| &self.code.variants[*index as usize])
    }

    /// The initial node of each variant of a behavior.
    pub fn starts(&self, behavior: u32) -> impl Iterator<Item = u32> {
        self.variants(behavior).filter_map(|variant| variant.initial)
    }

    /// Whether a connector leads to a node whatever the state, once its source has stopped waiting.
    pub fn always_passes(&self, connector: u32) -> bool {
        self.passes_within(connector, MOST_CHAIN)
    }

    fn passes_within(&self, connector: u32, chain: u32) -> bool {
        match self.code.connectors[connector as usize].target {
            Target::Node(_) => true,
            Target::Condition(index) => {
                let mut exits =
                    self.code.conditions[index as usize].exits.clone().take(chain as usize);
                self.is_always_true(index) && exits.any(|exit| self.passes_within(exit, chain - 1))
            }
        }
    }

    pub fn is_always_true(&self, condition: u32) -> bool {
        self.code.conditions[condition as usize].test.expr.as_constant() == Some(Value::Bool(true))
    }
}

pub(super) fn ways(code: &Code, exits: Range<u32>) -> Vec<Way> {
    let mut found = Vec::new();
    add_ways(code, exits, &mut Vec::new(), &mut found);
    found
}

/// `waiting` is only room to work in.
fn add_ways(
    code: &Code,
    exits: Range<u32>,
    waiting: &mut Vec<(u32, bool, Option<u32>)>,
    found: &mut Vec<Way>,
) {
    let mut seen = BTreeSet::new();
    waiting.extend(exits.map(|connector| (connector, true, None)));
    while let Some((index, is_direct, interrupt)) = waiting.pop() {
        let connector = &code.connectors[index as usize];
        let interrupt = interrupt.or(connector.interrupt.then_some(index));
        match connector.target {
            Target::Node(to) => {
                let is_final = code.node(to).kind == sandtable_runtime::code::NodeKind::Final;
                found.push(Way { to, is_direct, interrupt: interrupt.filter(|_| !is_final) });
            }
            Target::Condition(condition) if seen.insert((condition, interrupt.is_some())) => {
                waiting.extend(
                    code.conditions[condition as usize]
                        .exits
                        .clone()
                        .map(|next| (next, false, interrupt)),
                );
            }
            Target::Condition(_) => {}
        }
    }
}

/// Finds a fact for each item, where it depends on the facts of others. All begin as `first`, and
/// each changes at most once.
pub(super) fn settle(
    dependents: &Lists<u32>,
    first: bool,
    holds: impl Fn(u32, &[bool]) -> bool,
) -> Vec<bool> {
    let count = dependents.count();
    let mut facts = vec![first; count];
    let mut waiting: Vec<u32> = (0..count as u32).collect();
    while let Some(item) = waiting.pop() {
        if facts[item as usize] == first && holds(item, &facts) != first {
            facts[item as usize] = !first;
            waiting.extend(&dependents[item]);
        }
    }
    facts
}

/// Whether each of so many items can be reached. `add_next` adds those that one leads to.
pub(super) fn reachable(
    count: usize,
    starts: impl IntoIterator<Item = u32>,
    add_next: impl Fn(u32, &mut Vec<u32>),
) -> Vec<bool> {
    let (mut is_reached, mut waiting) = (vec![false; count], Vec::from_iter(starts));
    while let Some(item) = waiting.pop() {
        if !std::mem::replace(&mut is_reached[item as usize], true) {
            add_next(item, &mut waiting);
        }
    }
    is_reached
}

/// Each set of items that lead round to one another, in the order of one walk through it.
pub(super) fn cycles(edges: impl IntoIterator<Item = (u32, u32)>) -> Vec<Vec<u32>> {
    let graph = DiGraphMap::<u32, ()>::from_edges(edges);
    let knots = kosaraju_scc(&graph)
        .into_iter()
        .filter(|knot| knot.len() > 1 || graph.contains_edge(knot[0], knot[0]));
    let walk = |knot: Vec<u32>| {
        let mut left = BTreeSet::from_iter(knot);
        let mut order: Vec<u32> = Vec::new();
        while let Some(first) = left.first().copied() {
            let next = order
                .last()
                .and_then(|last| graph.neighbors(*last).find(|next| left.contains(next)));
            order.extend(left.take(&next.unwrap_or(first)));
        }
        order
    };
    knots.map(walk).collect()
}

/// A cycle in words, back to where it began.
pub(super) fn round(cycle: &[u32], name: impl Fn(u32) -> String) -> String {
    const MOST_NAMES: usize = 8;
    let mut names: Vec<String> = cycle.iter().take(MOST_NAMES).map(|item| name(*item)).collect();
    names.extend((cycle.len() > MOST_NAMES).then(|| "…".to_owned()));
    names.push(name(cycle[0]));
    names.join(" > ")
}

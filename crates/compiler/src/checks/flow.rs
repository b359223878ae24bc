//! Where control can go, and the graph walks that several rules share.

use std::collections::BTreeSet;
use std::ops::Range;

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::{DiGraphMap, NodeTrait};
use petgraph::visit::Dfs;
use sandtable_runtime::Value;
use sandtable_runtime::code::{Code, Step, Target, Variant};

use crate::lower::Lowered;

/// How far a chain of constant conditions is followed before it is taken as doubtful.
const MOST_CHAIN: u32 = 8;

pub(super) struct Flow<'a> {
    pub code: &'a Code,
    pub places: &'a Lowered,
    /// By node.
    pub ways: Vec<Vec<Way>>,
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
        Self {
            code,
            places,
            ways: code.nodes.iter().map(|node| ways(code, node.exits.clone())).collect(),
        }
    }

    pub fn nodes(&self) -> Range<u32> {
        0..self.code.nodes.len() as u32
    }

    /// The nodes that a frame can move to from a node.
    pub fn next(&self, node: u32) -> impl Iterator<Item = u32> {
        self.ways[node as usize].iter().filter(|way| way.interrupt.is_none()).map(|way| way.to)
    }

    pub fn callees(&self, node: u32) -> impl Iterator<Item = u32> {
        let steps = self.code.node(node).steps.iter();
        steps
            .filter_map(|step| if let Step::Call(call) = step { Some(call.behavior) } else { None })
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

    /// Every node that a fact about this node can rest on.
    pub fn grounds(&self, node: u32) -> Vec<u32> {
        self.next(node).chain(self.callees(node).flat_map(|callee| self.starts(callee))).collect()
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
    let mut seen = BTreeSet::new();
    let mut waiting: Vec<_> = exits.map(|connector| (connector, true, None)).collect();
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
    found
}

/// Finds a fact for each item, where it depends on the facts of others. All begin as `first`, and
/// each changes at most once.
pub(super) fn settle(
    count: usize,
    first: bool,
    grounds: impl Fn(u32) -> Vec<u32>,
    holds: impl Fn(u32, &[bool]) -> bool,
) -> Vec<bool> {
    let mut dependents = vec![Vec::new(); count];
    for item in 0..count as u32 {
        grounds(item).into_iter().for_each(|ground| dependents[ground as usize].push(item));
    }
    let mut facts = vec![first; count];
    let mut waiting: Vec<u32> = (0..count as u32).collect();
    while let Some(item) = waiting.pop() {
        if facts[item as usize] == first && holds(item, &facts) != first {
            facts[item as usize] = !first;
            waiting.append(&mut dependents[item as usize]);
        }
    }
    facts
}

pub(super) fn reachable<N: NodeTrait>(
    graph: &DiGraphMap<N, ()>,
    starts: impl IntoIterator<Item = N>,
) -> BTreeSet<N> {
    let mut search = Dfs::empty(graph);
    search.stack.extend(starts);
    std::iter::from_fn(|| search.next(graph)).collect()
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

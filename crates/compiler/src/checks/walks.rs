//! The walks over graphs that several rules share.

use std::collections::BTreeSet;

use petgraph::algo::kosaraju_scc;
use petgraph::graphmap::DiGraphMap;

use super::lists::Lists;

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

//! Nodes and conditions that no path leads to.

use sandtable_model::{ChartEdit, Problem, Remedy, Selection};
use sandtable_runtime::code::{Condition, Node, NodeKind, Target};

use super::flow::FlowGraph;
use super::walks::reachable;

pub(super) fn check(flow: &FlowGraph) -> Vec<Problem> {
    let code = flow.code;
    let node_count = code.nodes.len() as u32;
    let count = node_count + code.conditions.len() as u32;
    let element = |number: u32| match number.checked_sub(node_count) {
        None => Target::Node(number),
        Some(condition) => Target::Condition(condition),
    };
    // Each element comes a second time for when an interrupt led to it, since a handler's node is never left by a connector.
    let state = |target: Target, is_interrupt: bool| {
        let number = match target {
            Target::Node(node) => node,
            Target::Condition(condition) => node_count + condition,
        };
        2 * number + u32::from(is_interrupt)
    };
    let marked = code.variants.iter().flat_map(|it| [it.initial, it.catch, it.always]).flatten();
    let starts = marked.map(|node| state(Target::Node(node), false));
    let is_reached = reachable(2 * count as usize, starts, |from, next| {
        let is_interrupt = from % 2 == 1;
        let exits = match element(from / 2) {
            Target::Node(node) if is_interrupt || code.node(node).kind == NodeKind::Final => 0..0,
            Target::Node(node) => code.node(node).exits.clone(),
            Target::Condition(condition) => code.conditions[condition as usize].exits.clone(),
        };
        let connectors = exits.map(|exit| &code.connectors[exit as usize]);
        next.extend(connectors.map(|it| state(it.target, is_interrupt || it.interrupt)));
    });

    let problem = |number: u32| {
        let (variant, id, label, place) = match element(number) {
            Target::Node(index) => {
                let Node { id, label, .. } = code.node(index);
                (code.variant_of(index), id, label, flow.places.node(index))
            }
            Target::Condition(index) => {
                let Condition { id, label, .. } = &code.conditions[index as usize];
                (flow.places.variant_of_condition(index), id, label, flow.places.condition(index))
            }
        };
        // With no initial node everything is unreachable, and that has its own error.
        variant.initial?;
        let cause = format!("`{label}` can never be reached");
        // The missing end of a connector is lowered to a condition with the connector's id.
        let is_element = place.index_in("elements").is_some();
        let part = if is_element { Selection::element(id) } else { Selection::connector(id) };
        let remedy = Remedy::from("Connect it from a node that runs, or delete it.")
            .with_fix("Delete it", ChartEdit::Delete(part));
        Some(Problem::warning("unreachable", place, cause, remedy))
    };
    let unreached = (0..).zip(is_reached.chunks(2)).filter(|(_, ways)| !ways.contains(&true));
    unreached.filter_map(|(number, _)| problem(number)).collect()
}

//! Nodes and conditions that no path leads to.

use petgraph::graphmap::DiGraphMap;
use sandtable_model::Problem;
use sandtable_runtime::code::{NodeKind, Target};

use super::flow::{Flow, reachable};

pub(super) fn check(flow: &Flow) -> Vec<Problem> {
    let code = flow.code;
    let nodes = (0..)
        .zip(&code.nodes)
        .map(|(index, node)| (Target::Node(index), &node.label, node.exits.clone()));
    let conditions = (0..)
        .zip(&code.conditions)
        .map(|(index, it)| (Target::Condition(index), &it.label, it.exits.clone()));
    let elements: Vec<_> = nodes.chain(conditions).collect();

    // An element is paired with whether an interrupt led to it, since a handler's node is never left by a connector.
    let mut graph = DiGraphMap::new();
    for (from, _, exits) in &elements {
        if matches!(from, Target::Node(node) if code.node(*node).kind == NodeKind::Final) {
            continue;
        }
        for connector in exits.clone().map(|index| &code.connectors[index as usize]) {
            graph.add_edge((*from, false), (connector.target, connector.interrupt), ());
            if let Target::Condition(_) = from {
                graph.add_edge((*from, true), (connector.target, true), ());
            }
        }
    }
    let marked = code
        .variants
        .iter()
        .flat_map(|variant| [variant.initial, variant.catch, variant.always])
        .flatten();
    let reached = reachable(&graph, marked.map(|node| (Target::Node(node), false)));

    // With no initial node everything is unreachable, and that has its own error.
    let lacking = code
        .variants
        .iter()
        .zip(&flow.places.variants)
        .filter(|(variant, _)| variant.initial.is_none());
    let unstartable: Vec<_> = lacking.map(|(_, place)| place).collect();
    let mut problems = Vec::new();
    for (element, label, _) in elements {
        let place = match element {
            Target::Node(node) => &flow.places.nodes[node as usize],
            Target::Condition(condition) => &flow.places.conditions[condition as usize],
        };
        let is_reached = reached.contains(&(element, false)) || reached.contains(&(element, true));
        if !is_reached && !unstartable.iter().any(|it| place.is_within(it)) {
            let cause = format!("`{label}` can never be reached");
            problems.push(Problem::warning(
                "unreachable",
                place.clone(),
                cause,
                "Connect it from a node that runs, or delete it.",
            ));
        }
    }
    problems
}

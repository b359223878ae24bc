//! Conditions that lead round to themselves with no node between.

use sandtable_model::Problem;
use sandtable_runtime::code::Target;

use super::flow::FlowGraph;
use super::walks::{cycles, round};

pub(super) fn check(flow: &FlowGraph) -> Vec<Problem> {
    let code = flow.code;
    let edges = (0..).zip(&code.conditions).flat_map(|(from, condition)| {
        condition.exits.clone().filter_map(move |exit| {
            match code.connectors[exit as usize].target {
                Target::Condition(to) => Some((from, to)),
                Target::Node(_) => None,
            }
        })
    });
    let problem = |cycle: Vec<u32>| {
        let round = round(&cycle, |condition| code.conditions[condition as usize].label.clone());
        let cause = format!("these conditions form a cycle with no node in it: {round}");
        let remedy = "Put a node into the cycle. While they all hold, the search goes round until it stops the agent.";
        Problem::warning("condition-cycle", flow.places.condition(cycle[0]), cause, remedy)
    };
    cycles(edges).into_iter().map(problem).collect()
}

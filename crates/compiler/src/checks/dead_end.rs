//! Conditions that lead nowhere.

use sandtable_model::Problem;
use sandtable_runtime::code::Condition;

use super::flow::FlowGraph;

pub(super) fn check(flow: &FlowGraph) -> Vec<Problem> {
    let problem = |(index, condition): (u32, &Condition)| {
        let place = flow.places.condition(index);
        // A condition that stands in for a connector's missing end has its own error.
        place.index_in("elements")?;
        let cause =
            format!("no connector leaves `{}`, so nothing follows when it holds", condition.label);
        Some(Problem::warning("dead-end", place, cause, "Connect it to a node, or delete it."))
    };
    let conditions = (0..).zip(&flow.code.conditions);
    conditions.filter(|(_, condition)| condition.exits.is_empty()).filter_map(problem).collect()
}

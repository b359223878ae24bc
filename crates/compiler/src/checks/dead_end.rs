//! Conditions that lead nowhere.

use sandtable_model::Problem;

use super::flow::Flow;

pub(super) fn check(flow: &Flow) -> Vec<Problem> {
    let conditions = flow.code.conditions.iter().zip(&flow.places.conditions);
    // A condition that stands in for a connector's missing end has its own error.
    let drawn = conditions.filter(|(_, place)| place.index_in("elements").is_some());
    let problem =
        |(condition, place): (&sandtable_runtime::code::Condition, &sandtable_model::Place)| {
            let cause = format!(
                "no connector leaves `{}`, so nothing follows when it holds",
                condition.label
            );
            Problem::warning(
                "dead-end",
                place.clone(),
                cause,
                "Connect it to a node, or delete it.",
            )
        };
    drawn.filter(|(condition, _)| condition.exits.is_empty()).map(problem).collect()
}

//! Choices by chance whose fixed weights shut a connector for good.

use sandtable_model::Problem;
use sandtable_runtime::code::ChoiceBy;

use super::flow::FlowGraph;

pub(super) fn check(flow: &FlowGraph) -> Vec<Problem> {
    let code = flow.code;
    let weight =
        |exit: u32| code.connectors[exit as usize].weight.as_ref()?.expr.as_constant()?.as_float();
    let mut problems = Vec::new();
    for (index, choice) in
        (0..).zip(&code.conditions).filter(|(_, it)| it.choice == Some(ChoiceBy::Chance))
    {
        for exit in choice
            .exits
            .clone()
            .filter(|exit| weight(*exit).is_some_and(|it| it < 0.0 || it.is_nan()))
        {
            let (cause, remedy) =
                ("a weight below 0 is never drawn", "Give a weight of 0 or more.");
            problems.push(Problem::warning(
                "choice",
                flow.places.connector(exit).field("weight"),
                cause,
                remedy,
            ));
        }
        if !choice.exits.is_empty() && choice.exits.clone().all(|exit| weight(exit) == Some(0.0)) {
            let cause = "every weight of this choice is 0, so no path passes through it";
            problems.push(Problem::warning(
                "choice",
                flow.places.condition(index),
                cause,
                "Give one of them more.",
            ));
        }
    }
    problems
}

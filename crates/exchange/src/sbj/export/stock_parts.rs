//! Refuses the parts of a chart that SimBionic has nothing like: Each nodes, choices, outcomes, events and shared variables.

use sandtable_runtime::code::{Core, Expr, NodeKind, Op};

use super::refusal::{Part, Refusal, Refused};
use super::survey::Survey;

pub(super) fn find(survey: &Survey) -> Vec<Refused> {
    let (code, mut refused) = (survey.code, Vec::new());
    for index in survey.live_nodes() {
        let (node, search) = (code.node(index), &survey.searches[index as usize]);
        let mut refuse = |part, (what, remedy): (&str, _)| {
            let refusal = Refusal { cause: format!("SimBionic has no {what}"), remedy };
            refused.push(Refused { variant: node.variant, part, refusal });
        };
        let outcomes = ("outcomes", "Hand the result back through an out parameter.");
        if node.kind == NodeKind::Each {
            refuse(
                Part::Node(index),
                ("Each nodes", "Draw the loop, with a local for the position."),
            );
        } else if node.outcome.is_some() {
            refuse(Part::Node(index), outcomes);
        }
        for &choice in
            search.conditions.iter().filter(|it| code.conditions[**it as usize].choice.is_some())
        {
            refuse(
                Part::Condition(choice),
                ("choices", "Use conditions with `Chance`, or compare the scores."),
            );
        }
        for &connector in
            search.connectors.iter().filter(|it| code.connectors[**it as usize].on.is_some())
        {
            refuse(Part::Connector(connector), outcomes);
        }
        for (part, expr) in survey.evaluated(index) {
            lacking_in(expr).into_iter().for_each(|lack| refuse(part, lack));
        }
    }
    refused
}

fn lacking_in(expr: &Expr) -> Option<(&'static str, &'static str)> {
    match &expr.op {
        Op::Core(Core::Send | Core::On | Core::EventPart, _) => {
            Some(("events", "Use `SendToGroup` and `HasMessage`."))
        }
        // Only the reading of a shared variable has a third operand, for its first value.
        Op::Core(Core::ReadBoard, operands) if operands.len() > 2 => {
            Some(("shared variables", "Use `PostToBoard` and `ReadBoard`."))
        }
        _ => None,
    }
}

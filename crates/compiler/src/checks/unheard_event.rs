//! Events that a chart sends and no condition waits for. The opposite is no mistake, since a game may send them.

use sandtable_model::Problem;
use sandtable_runtime::code::{Core, Expr, Op, Step};

use super::flow::FlowGraph;

pub(super) fn check(flow: &FlowGraph) -> Vec<Problem> {
    let code = flow.code;
    let mut problems = Vec::new();
    // A condition with an error may be the one that is meant to wait.
    let is_broken = |op: &Op| matches!(op, Op::Broken(_));
    if code.conditions.iter().any(|condition| condition.test.expr.any(&is_broken)) {
        return problems;
    }
    for (event, declared) in code.events.iter().enumerate() {
        let is_it =
            |operand: Option<&Expr>| operand.is_some_and(|it| it.op == Op::Number(event as f64));
        let awaits =
            |op: &Op| matches!(op, Op::Core(Core::On, operands) if is_it(operands.first()));
        let sends =
            |op: &Op| matches!(op, Op::Core(Core::Send, operands) if is_it(operands.get(1)));
        if code.conditions.iter().any(|condition| condition.test.expr.any(&awaits)) {
            continue;
        }
        let is_sending =
            |step: &Step| matches!(step, Step::Do(formula) if formula.expr.any(&sends));
        let name = &declared.name;
        problems.extend(
            flow.nodes().find(|node| code.node(*node).steps.iter().any(is_sending)).map(|node| {
                let cause = format!("`{name}` is sent, but no behavior waits for it");
                let remedy = format!(
                    "Put the condition `On({name})` into the chart of whoever should hear it."
                );
                Problem::warning("unheard-event", flow.places.node(node), cause, remedy)
            }),
        );
    }
    problems
}

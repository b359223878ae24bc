//! Conditions that read what a call hands back, before it has.

use sandtable_model::{Problem, ProblemKind, Remedy};
use sandtable_runtime::code::{Core, NodeKind, Op, Step, Target};

use super::flow::FlowGraph;

pub(super) fn check(flow: &FlowGraph) -> Vec<Problem> {
    let mut problems = Vec::new();
    for node in &flow.code.nodes {
        let Some(Step::Call(call)) = node.steps.last() else { continue };
        for exit in node.exits.clone() {
            let connector = &flow.code.connectors[exit as usize];
            let (Target::Condition(index), None) = (connector.target, &connector.on) else {
                continue;
            };
            let condition = &flow.code.conditions[index as usize];
            let has = |test: &dyn Fn(&Op) -> bool| condition.test.expr.any(&test);
            let read = call
                .outputs
                .iter()
                .find(|it| has(&|op| matches!(op, Op::Variable(slot) if *slot == it.slot)));
            let waits =
                node.kind != NodeKind::Call || has(&|op| matches!(op, Op::Core(Core::IsDone, _)));
            if let Some(output) = read.filter(|_| !waits) {
                let cause = format!(
                    "this is tested while `{}` is still running, when `{}` has its old value",
                    node.label, output.name
                );
                let remedy = Remedy::new(
                    ProblemKind::EarlyResult,
                    "Begin the condition with `IsDone() && `.",
                );
                let place = flow.places.condition(index);
                problems.push(Problem::warning("early-result", place, cause, remedy));
            }
        }
    }
    problems
}

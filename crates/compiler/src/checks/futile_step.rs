//! Steps that cannot do what they look as if they did.

use sandtable_model::{Problem, ProblemKind, Remedy};
use sandtable_runtime::code::{Comparison, Core, Op, Operator, Step};

use super::flow::FlowGraph;

pub(super) fn check(flow: &FlowGraph) -> Vec<Problem> {
    let mut problems = Vec::new();
    for (index, node) in (0..).zip(&flow.code.nodes) {
        let has_catch = flow.code.variants[node.variant as usize].catch.is_some();
        for step in &node.steps {
            let Step::Do(formula) = step else { continue };
            let (cause, remedy) = match &formula.expr.op {
                Op::Compare(Comparison::Equal, _)
                | Op::Dynamic(Operator::Compare(Comparison::Equal), _) => (
                    format!("`{}` only compares, and changes nothing", node.label),
                    Remedy::new(
                        ProblemKind::OnlyCompares,
                        "To set a variable, write a single `=`. To test it, use a condition.",
                    ),
                ),
                Op::Core(function @ (Core::Retry | Core::Resume | Core::Rethrow), _)
                    if !has_catch =>
                {
                    (
                        format!(
                            "`{function:?}()` has no error to act on, as this chart has no catch node"
                        ),
                        "Mark the first node of the block that handles errors as the catch node."
                            .into(),
                    )
                }
                _ => continue,
            };
            problems.push(Problem::warning("futile-step", flow.places.node(index), cause, remedy));
        }
    }
    problems
}

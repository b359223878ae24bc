//! Waits whose end no connector waits for, so that their seconds make no difference.

use sandtable_model::{Problem, ProblemKind, Remedy};
use sandtable_runtime::code::{Code, Core, NodeKind, Op, Step, Target};

use super::flow::FlowGraph;

/// A longer wait is probably meant as "until something happens".
const LONGEST_S: f64 = 30.0;

pub(super) fn check(flow: &FlowGraph) -> Vec<Problem> {
    let code = flow.code;
    let waits = code.nodes.iter().filter(|node| node.kind == NodeKind::Lasting);
    let problems = waits.filter_map(|node| {
        let seconds = seconds_of(code, node.steps.last()?).filter(|it| *it <= LONGEST_S)?;
        let [exit] = &code.connectors[node.exits.start as usize..node.exits.end as usize] else { return None };
        let (Target::Condition(index), None, false) = (exit.target, &exit.on, exit.interrupt) else {
            return None;
        };
        let condition = &code.conditions[index as usize];
        let leads_to_nodes = condition.exits.clone().all(|it| matches!(code.connectors[it as usize].target, Target::Node(_)));
        let minds_time = |op: &Op| matches!(op, Op::Core(Core::IsDone | Core::Failed | Core::After | Core::For, _) | Op::Broken(_));
        (leads_to_nodes && condition.choice.is_none() && !condition.test.expr.any(&minds_time)).then(|| {
            let cause = format!("the wait's {seconds} s make no difference, since this is tested as soon as it begins");
            let remedy = Remedy::new(ProblemKind::EarlyResult, "To wait first, begin the condition with `IsDone() && `. Otherwise the node needs no wait.");
            Problem::warning("unheeded-wait", flow.places.condition(index), cause, remedy)
        })
    });
    problems.collect()
}

/// The fixed seconds of the built-in `Wait`, or of the sandbox's.
fn seconds_of(code: &Code, step: &Step) -> Option<f64> {
    let seconds = match step {
        Step::Wait(seconds) => seconds,
        Step::Start { function, arguments }
            if code.functions[*function as usize].name == "Wait" =>
        {
            arguments.first()?
        }
        _ => return None,
    };
    seconds.expr.as_constant()?.as_float()
}

//! Interrupts whose handler cannot end, so that what they suspend never goes on.

use sandtable_model::Problem;
use sandtable_runtime::code::{Core, NodeKind, Op, Step};

use super::flow::FlowGraph;
use super::walks::settle;

pub(super) fn check(flow: &FlowGraph) -> Vec<Problem> {
    let code = flow.code;
    let can_end = settle(&flow.dependents, false, |node, can_end| {
        let callees_end = flow
            .callees(node)
            .all(|callee| flow.starts(callee).any(|start| can_end[start as usize]));
        let kind = code.node(node).kind;
        let is_open = |is_direct: bool| callees_end || (kind == NodeKind::Call && !is_direct);
        let mut ways =
            flow.ways[node].iter().filter(|way| way.interrupt.is_none() && is_open(way.is_direct));
        kind == NodeKind::Final
            || ways.any(|way| can_end[way.to as usize])
            || leaves_otherwise(flow, node)
    });
    let mut problems = Vec::new();
    for way in flow.ways.all() {
        let Some(connector) = way.interrupt else { continue };
        let handlers = flow.callees(way.to).flat_map(|callee| flow.variants(callee));
        for handler in
            handlers.filter(|variant| variant.initial.is_some_and(|start| !can_end[start as usize]))
        {
            let cause = format!(
                "this interrupt never returns, because `{}` cannot reach a final node",
                flow.code.variant_name(handler)
            );
            let remedy =
                "Give the handler a path to a final node, or make this an ordinary connector.";
            let place = flow.places.connector(connector);
            problems.push(Problem::warning("endless-handler", place, cause, remedy));
        }
    }
    problems
}

/// Whether a node may take its own frame off the stack without a final node.
fn leaves_otherwise(flow: &FlowGraph, node: u32) -> bool {
    let leaves = |op: &Op| {
        matches!(op, Op::Core(Core::SetBehavior | Core::DestroyAgent | Core::StopParallel, _))
    };
    flow.code
        .node(node)
        .steps
        .iter()
        .any(|step| matches!(step, Step::Do(formula) if formula.expr.any(&leaves)))
}

//! Connectors that are never followed, because an earlier one always is.

use std::ops::Range;

use sandtable_model::{ChartEdit, Problem, Remedy, Selection};
use sandtable_runtime::code::{Core, Expr, NodeKind, Op, Target};

use super::flow::FlowGraph;

pub(super) fn check(flow: &FlowGraph) -> Vec<Problem> {
    let mut problems = Vec::new();
    for node in &flow.code.nodes {
        if node.kind != NodeKind::Final {
            problems.extend(hidden(flow, &node.label, node.exits.clone(), node.waits()));
            continue;
        }
        for exit in node.exits.clone() {
            let cause = "this connector is never followed, because it leaves a final node";
            problems.push(warning(flow, exit, cause, "Delete it.".into()));
        }
    }
    for condition in flow.code.conditions.iter().filter(|condition| condition.choice.is_none()) {
        problems.extend(hidden(flow, &condition.label, condition.exits.clone(), false));
    }
    problems
}

/// The warning for a connector, whose last fix is to delete it.
fn warning(flow: &FlowGraph, exit: u32, cause: &str, remedy: Remedy) -> Problem {
    let connector = Selection::connector(&flow.code.connectors[exit as usize].id);
    let remedy = remedy.with_fix("Delete it", ChartEdit::Delete(connector));
    Problem::warning("hidden-connector", flow.places.connector(exit), cause, remedy)
}

fn implies_an_end(test: &Expr) -> bool {
    match &test.op {
        Op::And(pair) => pair.iter().any(implies_an_end),
        op => matches!(op, Op::Core(Core::IsDone | Core::Failed, _)),
    }
}

fn hidden(flow: &FlowGraph, source: &str, exits: Range<u32>, source_waits: bool) -> Vec<Problem> {
    let target = |exit: u32| flow.code.connectors[exit as usize].target;
    let has_an_outcome = |exit: u32| flow.code.connectors[exit as usize].on.is_some();
    let must_wait = |exit: u32| {
        source_waits && matches!(target(exit), Target::Node(_)) && !has_an_outcome(exit)
    };
    let ends_the_search = |exit: u32| match target(exit) {
        _ if has_an_outcome(exit) => false,
        Target::Condition(condition) if !flow.code.rules.backtracking => {
            flow.is_always_true(condition)
        }
        _ => flow.always_passes(exit),
    };
    let hides_all = exits.clone().find(|exit| ends_the_search(*exit) && !must_wait(*exit));
    // One that waits for its source's end hides only others that need that end too.
    let needs_the_end = |exit: u32| match target(exit) {
        _ if has_an_outcome(exit) => source_waits,
        Target::Condition(index) => {
            source_waits && implies_an_end(&flow.code.conditions[index as usize].test.expr)
        }
        Target::Node(_) => source_waits,
    };
    let hides_waiting = exits.clone().find(|exit| must_wait(*exit));
    let problem = |exit: u32| {
        let winner = [hides_all, hides_waiting.filter(|_| needs_the_end(exit))]
            .into_iter()
            .flatten()
            .min()
            .filter(|it| *it < exit)?;
        let (ours, theirs) = (exit - exits.start + 1, winner - exits.start + 1);
        let cause = format!(
            "connector {ours} out of `{source}` is never followed, because connector {theirs} always passes"
        );
        let mut remedy = Remedy::from(format!(
            "Move it before connector {theirs}, or give that one a condition."
        ));
        // One without a condition would only hide the other in its turn.
        let is_an_element = |index| flow.places.condition(index).index_in("elements").is_some();
        if has_an_outcome(exit)
            || matches!(target(exit), Target::Condition(index) if is_an_element(index))
        {
            let connector = flow.code.connectors[exit as usize].id.as_str().into();
            let edit = ChartEdit::SetPriority { connector, priority: theirs as usize };
            remedy = remedy.with_fix(format!("Try it before connector {theirs}"), edit);
        }
        Some(warning(flow, exit, &cause, remedy))
    };
    exits.clone().filter_map(problem).collect()
}

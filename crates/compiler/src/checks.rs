//! Warnings about the shape of charts, a file to a rule. They read the lowered program, in which
//! names are resolved and constant conditions are worked out. The rules about names read the documents.

mod busy_loop;
mod choices;
mod condition_cycle;
mod dead_end;
mod early_result;
mod endless_handler;
mod endless_recursion;
mod flow;
mod futile_step;
mod hidden_connector;
mod hidden_names;
mod lists;
mod map_names;
mod objectives;
mod outcomes;
mod reused_names;
mod shared_names;
mod unheard_event;
mod unheeded_wait;
mod unreachable;
mod variants;
mod walks;
mod wording;

use sandtable_model::Problem;

use crate::lower::Lowered;
use crate::{CompileCache, Symbols};
use flow::FlowGraph;

const RULES: &[fn(&FlowGraph) -> Vec<Problem>] = &[
    early_result::check,
    dead_end::check,
    futile_step::check,
    unreachable::check,
    hidden_connector::check,
    condition_cycle::check,
    busy_loop::check,
    endless_recursion::check,
    endless_handler::check,
    variants::check,
    outcomes::check,
    choices::check,
    unheard_event::check,
    unheeded_wait::check,
];

pub(crate) fn run(lowered: &Lowered, problems: &mut Vec<Problem>) {
    let flow = FlowGraph::new(lowered);
    let found = RULES.iter().flat_map(|rule| rule(&flow));
    // A variant that is drawn twice does not run as it is drawn.
    let is_advice = |problem: &Problem| !problem.is_error() && problem.rule != "duplicate-variant";
    problems.extend(found.map(|problem| Problem { is_advice: is_advice(&problem), ..problem }));
}

/// Checks the names that one document shares with another.
pub(crate) fn of_names(cache: &CompileCache, symbols: &Symbols) -> Vec<Problem> {
    let CompileCache { project, world, mentions, .. } = cache;
    let catalog = world.filter(|world| world.is_for_behaviors).map(|world| world.catalog);
    let mut problems = hidden_names::check(project, symbols, catalog);
    problems.extend(shared_names::check(mentions, symbols));
    problems.extend(reused_names::check(project));
    problems.extend(wording::check(project));
    problems.extend(objectives::check(project));
    problems.extend(map_names::check(mentions, project));
    problems
}

//! Warnings about the shape of charts, a file to a rule. They read the lowered program, in which
//! names are resolved and constant conditions are worked out.

mod busy_loop;
mod condition_cycle;
mod dead_end;
mod early_result;
mod endless_handler;
mod endless_recursion;
mod flow;
mod futile_step;
mod hidden_connector;
mod lists;
mod unreachable;
mod variants;
mod walks;

use sandtable_model::Problem;

use crate::lower::Lowered;
use flow::Flow;

const RULES: &[fn(&Flow) -> Vec<Problem>] = &[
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
];

pub(crate) fn run(lowered: &Lowered, problems: &mut Vec<Problem>) {
    let flow = Flow::new(lowered);
    problems.extend(RULES.iter().flat_map(|rule| rule(&flow)));
}

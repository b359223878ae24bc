//! Connectors that wait for an outcome which never comes, and outcomes that nothing takes.

use std::collections::BTreeSet;

use sandtable_model::{Problem, did_you_mean};
use sandtable_runtime::code::{Connector, Core, FAILED, Node, NodeKind, Op, Step, Target};

use super::flow::FlowGraph;

pub(super) fn check(flow: &FlowGraph) -> Vec<Problem> {
    let code = flow.code;
    let mut problems = Vec::new();
    // The ways in which each behavior can end. `None` is a final node with no outcome.
    let mut endings = vec![BTreeSet::new(); code.behaviors.len()];
    for variant in &code.variants {
        let in_the_always_block = always_block(flow, variant.always, variant.initial);
        let finals = variant
            .nodes
            .clone()
            .filter(|node| !in_the_always_block.contains(node))
            .map(|node| code.node(node));
        let outcomes =
            finals.filter(|node| node.kind == NodeKind::Final).map(|node| node.outcome.as_deref());
        endings[variant.behavior as usize].extend(outcomes);
    }
    let of_an_action = BTreeSet::from([None, Some(FAILED)]);
    for (index, node) in (0..).zip(&code.nodes) {
        let (name, endings) = match node.steps.last().filter(|_| node.waits()) {
            Some(Step::Call(call)) => {
                (&code.behaviors[call.behavior as usize].name, &endings[call.behavior as usize])
            }
            Some(Step::Start { function, .. }) => {
                (&code.functions[*function as usize].name, &of_an_action)
            }
            // What it was meant to wait for is unknown, and has its own error.
            _ if node.steps.iter().any(is_broken) => continue,
            _ => {
                problems.extend(node.exits.clone().filter_map(|exit| follows_no_call(flow, exit)));
                continue;
            }
        };
        let before = problems.len();
        problems
            .extend(node.exits.clone().filter_map(|exit| never_comes(flow, exit, name, endings)));
        // A misspelt outcome was probably meant for one that nothing else takes.
        let is_misspelt = problems.len() > before;
        if !is_misspelt && (!std::ptr::eq(endings, &of_an_action) || node.kind == NodeKind::Lasting)
        {
            problems.extend(not_taken(flow, (index, node), name, endings));
        }
    }
    let of_conditions = code.conditions.iter().flat_map(|condition| condition.exits.clone());
    problems.extend(of_conditions.filter_map(|exit| follows_no_call(flow, exit)));
    problems
}

/// The nodes that only the always node leads to.
fn always_block(flow: &FlowGraph, always: Option<u32>, initial: Option<u32>) -> BTreeSet<u32> {
    let reached_from = |start: Option<u32>| {
        let (mut reached, mut waiting) = (BTreeSet::new(), Vec::from_iter(start));
        while let Some(node) = waiting.pop() {
            if reached.insert(node) {
                waiting.extend(flow.next(node));
            }
        }
        reached
    };
    match always {
        Some(_) => &reached_from(always) - &reached_from(initial),
        None => BTreeSet::new(),
    }
}

fn is_broken(step: &Step) -> bool {
    matches!(step, Step::Do(formula) if matches!(formula.expr.op, Op::Broken(_)))
}

fn follows_no_call(flow: &FlowGraph, exit: u32) -> Option<Problem> {
    let on = flow.code.connectors[exit as usize].on.as_ref()?;
    let cause = format!(
        "this connector waits for the outcome `{on}`, but it leaves no call or lasting action"
    );
    let remedy = "Give the outcome to a connector that leaves the call itself, or take it away.";
    Some(Problem::error("outcome", flow.places.connector(exit).field("on"), cause, remedy))
}

fn never_comes(
    flow: &FlowGraph,
    exit: u32,
    name: &str,
    endings: &BTreeSet<Option<&str>>,
) -> Option<Problem> {
    let on = flow.code.connectors[exit as usize]
        .on
        .as_deref()
        .filter(|on| !endings.contains(&Some(on)))?;
    let named: Vec<&str> = endings.iter().flatten().copied().collect();
    let otherwise = match named.is_empty() {
        true => {
            format!("Give that outcome to a final node of `{name}`, or take it off this connector.")
        }
        false => format!("Use one of {}.", named.join(", ")),
    };
    let place = flow.places.connector(exit).field("on").within(0..on.len());
    let cause = format!("`{name}` never ends with the outcome `{on}`");
    Some(Problem::error("outcome", place, cause, did_you_mean(on, named, &otherwise)))
}

fn not_taken(
    flow: &FlowGraph,
    (index, node): (u32, &Node),
    name: &str,
    endings: &BTreeSet<Option<&str>>,
) -> Vec<Problem> {
    let code = flow.code;
    let exits: Vec<&Connector> =
        node.exits.clone().map(|exit| &code.connectors[exit as usize]).collect();
    let asks = |connector: &Connector, functions: &[Core]| match connector.target {
        Target::Condition(condition) => code.conditions[condition as usize]
            .test
            .expr
            .any(&|op| matches!(op, Op::Core(function, _) if functions.contains(function))),
        Target::Node(_) => false,
    };
    let waits_for_any_end =
        |it: &&Connector| it.on.is_none() && (!flow.can_cut_short(it) || asks(it, &[Core::IsDone]));
    let takes_any = exits.iter().any(waits_for_any_end);
    let takes = |ending: Option<&str>| {
        exits.iter().any(|it| {
            (it.on.is_some() && it.on.as_deref() == ending)
                || (ending == Some(FAILED) && asks(it, &[Core::Failed]))
        })
    };
    // An Each node goes on to its next item after any other outcome.
    let matters = |ending: &&Option<&str>| node.kind != NodeKind::Each || **ending == Some(FAILED);
    let problem = |ending: &Option<&str>| {
        let (cause, remedy) = match *ending {
            Some(FAILED) if takes_any && node.kind != NodeKind::Lasting => (
                format!("`{name}` can end as `Failed`, and this goes on as if all were well"),
                "Add a connector with the outcome `Failed`, and try it first.".to_owned(),
            ),
            _ if takes_any
                || exits.iter().all(|it| it.on.is_none())
                    && (exits.is_empty() || ending.is_none() || node.kind == NodeKind::Lasting) =>
            {
                return None;
            }
            Some(outcome) => (
                format!("`{name}` can end as `{outcome}`, and no connector takes that"),
                format!("Add a connector with the outcome `{outcome}`, or one with none."),
            ),
            None => (
                format!("`{name}` can end with no outcome, and no connector takes that"),
                "Add a connector with no outcome.".to_owned(),
            ),
        };
        Some(Problem::warning("outcome", flow.places.node(index), cause, remedy))
    };
    endings.iter().filter(matters).filter(|ending| !takes(**ending)).filter_map(problem).collect()
}

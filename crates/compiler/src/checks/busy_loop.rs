//! Loops that can neither wait for the next tick nor end.

use sandtable_model::Problem;
use sandtable_runtime::code::{Core, Mode, NodeKind, Op, Step, Target};

use super::flow::{FlowGraph, Transition, ways};
use super::walks::{cycles, reachable, round, settle};

pub(super) fn check(flow: &FlowGraph) -> Vec<Problem> {
    let code = flow.code;
    let is_final = |node: u32| {
        code.node(node).kind == NodeKind::Final && code.variant_of(node).always.is_none()
    };
    let all_next = |node: u32, facts: &[bool]| flow.next(node).all(|next| facts[next as usize]);

    // Whether a frame surely gets from a node to its end within the tick: first in a hurried mode, then a node at a time.
    let ends_hurried = settle(&flow.dependents, false, |node, ends| {
        is_final(node) || (passes_hurried(flow, node, ends) && all_next(node, ends))
    });
    let ends_unhurried = settle(&flow.dependents, false, |node, ends| {
        is_final(node)
            || (passes_unhurried(flow, node, &ends_hurried, ends) && all_next(node, ends))
    });

    let hurried = hurried_behaviors(flow);
    let is_hurried = |node: u32| hurried[code.variant_of(node).behavior as usize];
    let spins = settle(&flow.dependents, true, |node, spins| {
        let passes = match is_hurried(node) {
            true => passes_hurried(flow, node, &ends_hurried),
            false => passes_unhurried(flow, node, &ends_hurried, &ends_unhurried),
        };
        passes && all_next(node, spins)
    });

    let edges = flow
        .nodes()
        .filter(|node| spins[*node as usize])
        .flat_map(|node| flow.next(node).map(move |next| (node, next)));
    let problem = |cycle: Vec<u32>| {
        let why = match code.behavior_of(code.variant_of(cycle[0])).mode {
            Mode::MultiTick if is_hurried(cycle[0]) => {
                "when a compound node or a one-tick or until-blocked behavior calls it"
            }
            Mode::MultiTick => "since its calls return at once",
            _ => "in this behavior's mode",
        };
        let cause = format!(
            "this loop never waits for the next tick {why}: {}",
            round(&cycle, |node| code.node(node).label.clone())
        );
        let remedy = "Give it a way out, a lasting action or a condition to wait for, or run it in multi-tick mode.";
        Problem::warning("busy-loop", flow.places.node(cycle[0]), cause, remedy)
    };
    let mut problems: Vec<Problem> = cycles(edges).into_iter().map(problem).collect();
    problems.extend(
        flow.nodes()
            .filter_map(|node| restless_interrupt(flow, node, &ends_hurried, &ends_unhurried)),
    );
    let exits = code.nodes.iter().flat_map(|node| node.exits.clone());
    problems.extend(exits.filter_map(|exit| interrupt_after_a_time(flow, exit)));
    problems
}

/// An interrupt that waits only for an `After`, which no handler can make false again.
fn interrupt_after_a_time(flow: &FlowGraph, exit: u32) -> Option<Problem> {
    let code = flow.code;
    let Target::Condition(index) = code.connectors[exit as usize].target else { return None };
    let condition = &code.conditions[index as usize];
    let Op::Core(Core::After, arguments) = &condition.test.expr.op else { return None };
    let is_endless = arguments[0].as_constant().is_some()
        && condition.exits.clone().any(|onward| flow.always_passes(onward))
        && ways(code, exit..exit + 1).iter().all(|way| way.interrupt.is_some());
    is_endless.then(|| {
        let cause = "an interrupt does not restart `After`, so this one fires again whenever its handler returns";
        let remedy = "To interrupt at intervals, write `For(seconds, true)`.";
        Problem::warning("busy-loop", flow.places.condition(index), cause, remedy)
    })
}

/// An interrupt that is a node's first way out, always fires, and whose handler is back within the tick.
fn restless_interrupt(
    flow: &FlowGraph,
    node: u32,
    ends_hurried: &[bool],
    ends_unhurried: &[bool],
) -> Option<Problem> {
    let code = flow.code;
    flow.ways[node].iter().find(|way| way.interrupt.is_some())?;
    let first = code.node(node).exits.clone().next().filter(|exit| flow.always_passes(*exit))?;
    let is_back_at_once = |way: &Transition| {
        let mut callees = flow.callees(way.to);
        way.interrupt.is_some()
            && callees.next().is_some_and(|callee| match code.behaviors[callee as usize].mode {
                Mode::MultiTick => returns_at_once(flow, callee, ends_unhurried),
                _ => returns_at_once(flow, callee, ends_hurried),
            })
    };
    ways(code, first..first + 1).iter().all(is_back_at_once).then(|| {
        let cause = format!("this interrupt of `{}` fires again as soon as its handler returns, and never waits for the next tick", code.node(node).label);
        let remedy = "Give it a condition that the handler makes false.";
        Problem::warning("busy-loop", flow.places.connector(first), cause, remedy)
    })
}

/// Whether each behavior may run on within a tick, by its own mode or by a caller's.
fn hurried_behaviors(flow: &FlowGraph) -> Vec<bool> {
    let code = flow.code;
    let mut nodes_of = vec![0..0; code.behaviors.len()];
    for piece in &flow.places.pieces {
        nodes_of[piece.behavior as usize] = piece.start.nodes..piece.end.nodes;
    }
    let by_mode = (0..)
        .zip(&code.behaviors)
        .filter(|(_, it)| it.mode != Mode::MultiTick)
        .map(|(index, _)| index);
    let compounds = flow.nodes().filter(|node| code.node(*node).kind == NodeKind::Compound);
    let starts = by_mode.chain(compounds.flat_map(|node| flow.callees(node)));
    reachable(code.behaviors.len(), starts, |behavior, next| {
        next.extend(nodes_of[behavior as usize].clone().flat_map(|node| flow.callees(node)))
    })
}

fn surely_leaves(flow: &FlowGraph, node: u32) -> bool {
    let has_interrupt = flow.ways[node].iter().any(|way| way.interrupt.is_some());
    let node = flow.code.node(node);
    node.kind != NodeKind::Final
        && !has_interrupt
        && node.exits.clone().any(|exit| flow.always_passes(exit))
}

fn returns_at_once(flow: &FlowGraph, behavior: u32, ends: &[bool]) -> bool {
    flow.starts(behavior).next().is_some()
        && flow.starts(behavior).all(|start| ends[start as usize])
}

fn passes_hurried(flow: &FlowGraph, node: u32, ends: &[bool]) -> bool {
    let takes_no_time = |step: &Step| match step {
        Step::Start { .. } | Step::Wait(_) => false,
        Step::Call(call) => returns_at_once(flow, call.behavior, ends),
        Step::Each(each) => !each.forever,
        Step::Bind(_) | Step::Do(_) => true,
    };
    surely_leaves(flow, node) && flow.code.node(node).steps.iter().all(takes_no_time)
}

/// In multi-tick mode only calls and returns cost no tick, and after a one-tick callee the caller waits.
fn passes_unhurried(
    flow: &FlowGraph,
    node: u32,
    ends_hurried: &[bool],
    ends_unhurried: &[bool],
) -> bool {
    let costs_no_tick = |callee: u32| match flow.code.behaviors[callee as usize].mode {
        Mode::MultiTick => returns_at_once(flow, callee, ends_unhurried),
        Mode::UntilBlocked => returns_at_once(flow, callee, ends_hurried),
        Mode::OneTick => false,
    };
    flow.code.node(node).kind == NodeKind::Call
        && surely_leaves(flow, node)
        && flow.callees(node).all(costs_no_tick)
}

//! Behaviors that call themselves, directly or through others, on every path.

use sandtable_model::Problem;
use sandtable_runtime::code::{NodeKind, Variant};

use super::flow::FlowGraph;
use super::lists::Lists;
use super::walks::{cycles, round, settle};

pub(super) fn check(flow: &FlowGraph) -> Vec<Problem> {
    let code = flow.code;
    let variant = |index: u32| &code.variants[index as usize];
    let calls = Lists::new(code.variants.len(), |index, found| {
        variant(index).nodes.clone().for_each(|node| found.extend(called_variants(flow, node)))
    });
    let is_trapped = settle(&calls.reversed(), true, |index, trapped| {
        calls[index].iter().any(|callee| trapped[*callee as usize])
            && traps(flow, variant(index), trapped).is_some()
    });

    let traps_of = |(variant, is_in_a_trap): (&Variant, &bool)| {
        is_in_a_trap.then(|| traps(flow, variant, &is_trapped)).flatten().unwrap_or_default()
    };
    let found: Vec<_> = code.variants.iter().zip(&is_trapped).map(traps_of).collect();
    let edges =
        (0..).zip(&found).flat_map(|(from, traps)| traps.iter().map(move |(_, to)| (from, *to)));
    let problem = |cycle: Vec<u32>| {
        let (node, _) = found[cycle[0] as usize][0];
        let cause = format!(
            "this recursion has no way out: {}",
            round(&cycle, |index| flow.code.variant_name(variant(index)))
        );
        let remedy = "Add a path to a final node that does not make this call. To repeat, connect back to an earlier node.";
        Problem::warning("endless-recursion", flow.places.node(node), cause, remedy)
    };
    cycles(edges).into_iter().map(problem).collect()
}

/// The calls into trapped variants that every path runs into, each as node and callee, if every path does.
fn traps(flow: &FlowGraph, variant: &Variant, is_trapped: &[bool]) -> Option<Vec<(u32, u32)>> {
    let mut found = Vec::new();
    let mut waiting = vec![variant.initial?];
    let mut is_seen = vec![false; variant.nodes.len()];
    while let Some(node) = waiting.pop() {
        if std::mem::replace(&mut is_seen[(node - variant.nodes.start) as usize], true) {
            continue;
        }
        let kind = flow.code.node(node).kind;
        // An Each node's list may be empty.
        let can_abort = kind == NodeKind::Each
            || kind == NodeKind::Call && flow.ways[node].iter().any(|way| !way.is_direct);
        match called_variants(flow, node)
            .find(|callee| is_trapped[*callee as usize])
            .filter(|_| !can_abort)
        {
            Some(callee) => found.push((node, callee)),
            None if kind == NodeKind::Final || flow.next(node).next().is_none() => return None,
            None => waiting.extend(flow.next(node)),
        }
    }
    (!found.is_empty()).then_some(found)
}

/// The variant that each call of a node gets, for an agent that has the descriptors of the node's own variant.
fn called_variants(flow: &FlowGraph, node: u32) -> impl Iterator<Item = u32> {
    let code = flow.code;
    let own = &code.variant_of(node).when;
    let is_under =
        |category: u32, low: u32, high: u32| code.categories[category as usize].is_under(low, high);
    let own_descriptor = |category: u32| {
        own.iter().find(|(it, _)| *it == category).map_or(0, |(_, descriptor)| *descriptor)
    };
    let when = |index: &u32| code.variants[*index as usize].when.iter().copied();
    let fits = move |index: &u32| when(index).all(|(of, it)| is_under(of, own_descriptor(of), it));
    let may_fit = move |index: &u32| {
        when(index).all(|(of, it)| {
            is_under(of, own_descriptor(of), it) || is_under(of, it, own_descriptor(of))
        })
    };
    flow.callees(node).filter_map(move |callee| {
        let variants = code.behaviors[callee as usize].variants.iter().copied();
        variants.clone().find(fits).or_else(|| variants.clone().find(may_fit))
    })
}

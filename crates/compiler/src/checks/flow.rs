//! Where control can go, which is what every rule reads.

use std::collections::BTreeSet;
use std::ops::Range;

use sandtable_runtime::Value;
use sandtable_runtime::code::{Code, Connector, NodeKind, Step, Target, Variant};

use super::lists::Lists;
use crate::lower::Lowered;

/// How far a chain of constant conditions is followed before it is taken as doubtful.
const MOST_CHAIN: u32 = 8;

pub(super) struct FlowGraph<'a> {
    pub code: &'a Code,
    pub places: &'a Lowered,
    /// The ways out of each node.
    pub ways: Lists<Transition>,
    callees: Lists<u32>,
    /// For each node, the nodes that lead to it or call the behavior that it starts.
    pub dependents: Lists<u32>,
}

/// A way from one node to another, through any number of conditions.
#[derive(Clone, Copy)]
pub(super) struct Transition {
    pub to: u32,
    pub is_direct: bool,
    /// The connector that makes it an interrupt.
    pub interrupt: Option<u32>,
}

impl<'a> FlowGraph<'a> {
    pub fn new(places: &'a Lowered) -> Self {
        let code = &places.code;
        let (count, mut waiting) = (code.nodes.len(), Vec::new());
        let ways = Lists::new(count, |node, found| {
            add_ways(code, code.node(node).exits.clone(), &mut waiting, found)
        });
        let callees = Lists::new(count, |node, found| {
            found.extend(code.node(node).steps.iter().filter_map(|step| match step {
                Step::Call(call) => Some(call.behavior),
                _ => None,
            }))
        });
        let mut flow = Self { code, places, ways, callees, dependents: Lists::new(0, |_, _| ()) };
        let grounds = Lists::new(count, |node, found| {
            found.extend(flow.next(node));
            flow.callees(node).for_each(|callee| found.extend(flow.starts(callee)));
        });
        flow.dependents = grounds.reversed();
        flow
    }

    pub fn nodes(&self) -> Range<u32> {
        0..self.code.nodes.len() as u32
    }

    /// The nodes that a frame can move to from a node.
    pub fn next(&self, node: u32) -> impl Iterator<Item = u32> {
        self.ways[node].iter().filter(|way| way.interrupt.is_none()).map(|way| way.to)
    }

    pub fn callees(&self, node: u32) -> impl Iterator<Item = u32> {
        self.callees[node].iter().copied()
    }

    pub fn variants(&self, behavior: u32) -> impl Iterator<Item = &'a Variant> {
        self.code.behaviors[behavior as usize]
            .variants
            .iter()
            .map(|index| &self.code.variants[*index as usize])
    }

    /// The initial node of each variant of a behavior.
    pub fn starts(&self, behavior: u32) -> impl Iterator<Item = u32> {
        self.variants(behavior).filter_map(|variant| variant.initial)
    }

    /// Whether a connector leads to a node whatever the state, once its source has stopped waiting.
    pub fn always_passes(&self, connector: u32) -> bool {
        self.passes_within(connector, MOST_CHAIN)
    }

    fn passes_within(&self, connector: u32, chain: u32) -> bool {
        let connector = &self.code.connectors[connector as usize];
        match connector.target {
            _ if connector.on.is_some() => false,
            Target::Node(_) => true,
            Target::Condition(index) => {
                let mut exits =
                    self.code.conditions[index as usize].exits.clone().take(chain as usize);
                self.is_always_true(index) && exits.any(|exit| self.passes_within(exit, chain - 1))
            }
        }
    }

    pub fn is_always_true(&self, condition: u32) -> bool {
        let condition = &self.code.conditions[condition as usize];
        condition.choice.is_none()
            && condition.test.expr.as_constant() == Some(Value::Bool(true))
            && !condition.bindings.iter().any(Step::picks_an_item)
    }

    /// Whether a connector out of a call or a lasting action leads straight to a test, which is asked before that has ended.
    pub fn can_cut_short(&self, connector: &Connector) -> bool {
        let is_a_test = |condition: u32| self.code.conditions[condition as usize].choice.is_none();
        connector.on.is_none()
            && matches!(connector.target, Target::Condition(index) if is_a_test(index))
    }
}

pub(super) fn ways(code: &Code, exits: Range<u32>) -> Vec<Transition> {
    let mut found = Vec::new();
    add_ways(code, exits, &mut Vec::new(), &mut found);
    found
}

/// `waiting` is only room to work in.
fn add_ways(
    code: &Code,
    exits: Range<u32>,
    waiting: &mut Vec<(u32, bool, Option<u32>)>,
    found: &mut Vec<Transition>,
) {
    let mut seen = BTreeSet::new();
    waiting.extend(exits.map(|connector| (connector, true, None)));
    while let Some((index, is_direct, interrupt)) = waiting.pop() {
        let connector = &code.connectors[index as usize];
        let interrupt = interrupt.or(connector.interrupt.then_some(index));
        match connector.target {
            Target::Node(to) => {
                let is_final = code.node(to).kind == NodeKind::Final;
                found.push(Transition {
                    to,
                    is_direct,
                    interrupt: interrupt.filter(|_| !is_final),
                });
            }
            Target::Condition(condition) if seen.insert((condition, interrupt.is_some())) => {
                waiting.extend(
                    code.conditions[condition as usize]
                        .exits
                        .clone()
                        .map(|next| (next, false, interrupt)),
                );
            }
            Target::Condition(_) => {}
        }
    }
}

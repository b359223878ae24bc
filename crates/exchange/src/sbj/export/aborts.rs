//! Runs the always blocks that SimBionic skips when a frame is aborted (B2).
//!
//! The block's steps become bindings on each connector that can abort the frame. So the variables
//! that they use move to globals, and one more global says whose block is due: that of the variant
//! with this number, none (0), or none because it has just run (-1).

use std::collections::{BTreeMap, BTreeSet};

use sandtable_runtime::Value;
use sandtable_runtime::code::{Code, Core, NodeKind, Op, Slot, Step, Target, Variant};

use super::kinds::{PossibleKinds, Storage};
use super::names::Names;
use super::survey::{Manner, Survey, bound, parts_of_steps};

#[derive(Default)]
pub(super) struct Aborts {
    /// For each behavior whose always blocks are run in this way, the global that says whose is due.
    pub due: BTreeMap<u32, String>,
    pub moved: Vec<Moved>,
}

/// A parameter, or one variant's local, that has become a global.
pub(super) struct Moved {
    pub behavior: u32,
    pub variant: Option<u32>,
    slot: Slot,
    pub name: String,
    pub storage: Storage,
    pub first: Value,
}

/// The nodes of a variant's always block, or none if it branches, loops or calls.
pub(super) fn block(code: &Code, variant: &Variant) -> Option<Vec<u32>> {
    let (mut nodes, mut next) = (Vec::new(), variant.always);
    while let Some(index) = next.filter(|it| code.node(*it).kind != NodeKind::Final) {
        let node = code.node(index);
        let takes_time = node
            .steps
            .iter()
            .any(|it| matches!(it, Step::Call(_) | Step::Start { .. } | Step::Wait(_)));
        let changes_stack =
            parts_of_steps(&node.steps).any(|it| matches!(it.op, Op::Core(Core::PushBehavior, _)));
        if takes_time || changes_stack || nodes.contains(&index) {
            return None;
        }
        nodes.push(index);
        next = match node.exits.clone().next().map(|it| &code.connectors[it as usize]) {
            None => None,
            Some(exit) => match exit.target {
                Target::Node(to) if !exit.interrupt && exit.bindings.is_empty() => Some(to),
                _ => return None,
            },
        };
    }
    Some(nodes)
}

impl Survey<'_> {
    /// The behaviors with an always block that can be aborted at a node, the innermost first.
    pub fn aborted_at(&self, node: u32) -> Vec<u32> {
        let can_abort =
            self.searches[node as usize].ways.iter().any(|it| !it.is_interrupt && !it.waits);
        let links = self.links.iter().filter(|it| it.node == node);
        let links = links
            .filter(|it| it.manner == Manner::Push || (it.manner == Manner::Call && can_abort));
        let exposed: BTreeSet<u32> = links.flat_map(|it| self.exposed(it.to)).collect();
        let has_always =
            |behavior: &u32| self.variants(*behavior).any(|(_, it)| it.always.is_some());
        let mut found: Vec<u32> = exposed.into_iter().filter(has_always).collect();
        found.sort_by_cached_key(|it| self.above([*it], |_| true).len());
        found
    }

    /// Why a behavior's always blocks cannot be run from outside.
    pub fn obstacle(&self, behavior: u32) -> Option<&'static str> {
        let code = self.code;
        let callees = self.links.iter().filter(|it| it.from == behavior).map(|it| it.to);
        let starts_final =
            |it: &Variant| it.initial.is_some_and(|it| code.node(it).kind == NodeKind::Final);
        if self.variants(behavior).any(|(_, it)| block(code, it).is_none()) {
            Some("is more than a plain row of actions")
        } else if self.above(callees, |_| true).contains(&behavior)
            || self.intruders().contains(&behavior)
        {
            Some("could be due twice on one stack")
        } else if self.under_catch().contains(&behavior) {
            Some("could also be entered by an error that is caught")
        } else if self.variants(behavior).any(|(_, it)| it.always.is_some() && starts_final(it)) {
            Some("comes straight after a final initial node")
        } else {
            None
        }
    }
}

impl Aborts {
    pub fn of(survey: &Survey, possible_kinds: &PossibleKinds, names: &mut Names) -> Self {
        let (code, mut aborts) = (survey.code, Self::default());
        let aborted: BTreeSet<u32> =
            survey.visited.iter().flat_map(|it| survey.aborted_at(*it)).collect();
        for behavior in aborted.into_iter().filter(|it| survey.obstacle(*it).is_none()) {
            let mut claim = |name: &str| {
                names.taken.claim(&format!("{}_{name}", names.behaviors[behavior as usize]))
            };
            aborts.due.insert(behavior, claim("always"));
            let count = code.behaviors[behavior as usize].parameters.variables.len();
            for (order, (index, variant)) in survey.variants(behavior).enumerate() {
                let nodes = block(code, variant).unwrap_or_default();
                let is_used = |slot: Slot| {
                    nodes.iter().map(|it| &code.node(*it).steps).any(|steps| {
                        steps.iter().flat_map(bound).any(|it| it == slot)
                            || parts_of_steps(steps).any(|it| it.op == Op::Variable(slot))
                    })
                };
                for (position, (name, slot)) in variant.variables.variables.iter().enumerate() {
                    let is_local = position >= count;
                    if if is_local { is_used(*slot) } else { order == 0 } {
                        aborts.moved.push(Moved {
                            behavior,
                            variant: is_local.then_some(index),
                            slot: *slot,
                            name: claim(name),
                            storage: possible_kinds.storage(index, *slot),
                            first: variant.variables.first_value(*slot),
                        });
                    }
                }
            }
        }
        aborts
    }

    pub fn global(&self, behavior: u32, variant: u32, slot: Slot) -> Option<String> {
        let is_it = |it: &&Moved| {
            it.behavior == behavior && it.slot == slot && it.variant.is_none_or(|it| it == variant)
        };
        self.moved.iter().find(is_it).map(|it| it.name.clone())
    }
}

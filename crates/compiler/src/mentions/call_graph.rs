//! What each behavior and each scenario calls or starts.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_runtime::code::Origin;

use super::{Mentions, Owner, Unit};
use crate::Symbols;

/// Which behaviors lead to which, as the author knows them. Calls pass through the behaviors that the compiler wrote.
pub struct Calls<'a> {
    graph: CallGraph<'a>,
    symbols: &'a Symbols,
}

impl<'a> Calls<'a> {
    pub(crate) fn new(mentions: &'a Mentions, symbols: &'a Symbols) -> Self {
        Self { graph: CallGraph::of(mentions), symbols }
    }

    /// The behaviors that a behavior calls or starts.
    pub fn by_behavior(&self, name: &str) -> BTreeSet<&'a str> {
        self.by(Owner::Function(name.to_owned()))
    }

    /// The behaviors that a scenario's agents start with, also in its tests.
    pub fn by_scenario(&self, name: &str) -> BTreeSet<&'a str> {
        self.by(Owner::Scenario(name.to_owned()))
    }

    fn by(&self, owner: Owner) -> BTreeSet<&'a str> {
        let (mut found, mut callers) = (BTreeSet::new(), vec![owner]);
        while let Some(caller) = callers.pop() {
            for name in self.graph.units(&caller).iter().flat_map(|&unit| &unit.callees) {
                let is_new = self.symbols.is_behavior(name) && found.insert(name.as_str());
                if is_new && !Origin::of_name(name).is_authored() {
                    callers.push(Owner::Function(name.clone()));
                }
            }
        }
        found.retain(|name| Origin::of_name(name).is_authored());
        found
    }
}

/// A project's units, by their owner.
pub(super) struct CallGraph<'a>(BTreeMap<&'a Owner, Vec<&'a Unit>>);

impl<'a> CallGraph<'a> {
    pub fn of(mentions: &'a Mentions) -> Self {
        let mut units: BTreeMap<_, Vec<_>> = BTreeMap::new();
        mentions.units().for_each(|unit| units.entry(&unit.owner).or_default().push(unit));
        Self(units)
    }

    pub fn units(&self, owner: &Owner) -> &[&'a Unit] {
        self.0.get(owner).map_or(&[], Vec::as_slice)
    }

    /// The functions that an owner calls or starts itself, which are its children in the tree of calls.
    fn callees(&self, owner: &Owner) -> impl Iterator<Item = &'a String> {
        self.units(owner).iter().flat_map(|unit| &unit.callees)
    }

    /// The roots, and every function that they lead to.
    pub fn reached_from(&self, mut roots: Vec<Owner>) -> BTreeSet<Owner> {
        let (mut reached, mut seen) = (BTreeSet::new(), BTreeSet::new());
        while let Some(owner) = roots.pop() {
            let new = self.callees(&owner).filter(|callee| seen.insert(*callee));
            roots.extend(new.cloned().map(Owner::Function));
            reached.insert(owner);
        }
        reached
    }
}

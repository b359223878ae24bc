//! What each behavior and each scenario calls or starts.

use std::collections::{BTreeMap, BTreeSet};

use super::{Mentions, Owner, Unit};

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

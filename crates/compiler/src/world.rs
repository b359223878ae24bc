//! What a built-in world adds to the projects that use it.

use std::ptr;

use sandtable_model::{Catalog, Problem, Project};

use crate::symbols::Target;
use crate::{Callable, Constraint, Symbols, Takes};

#[derive(Clone, Copy)]
pub struct WorldRules {
    pub catalog: &'static Catalog,
    /// Whether behaviors can use that catalog too, and not only stand-ins.
    pub is_for_behaviors: bool,
    /// The parameters of that catalog which take less than their types allow.
    pub constraints: &'static [Constraint],
    /// The world's own checks. They must not read the behaviors' charts, as they are not run again when only those change.
    pub check: fn(&Project, &Symbols) -> Vec<Problem>,
}

impl PartialEq for WorldRules {
    fn eq(&self, other: &Self) -> bool {
        ptr::eq(self.catalog, other.catalog)
            && self.is_for_behaviors == other.is_for_behaviors
            && self.constraints == other.constraints
            && ptr::fn_addr_eq(self.check, other.check)
    }
}

impl Symbols {
    /// Takes on the world's constraints, but for those of functions that `own` hides.
    pub(crate) fn constrain<'a>(
        &mut self,
        world: WorldRules,
        own: impl Iterator<Item = &'a Catalog>,
    ) {
        let hidden: Vec<&String> = own.flat_map(Catalog::functions).map(|(name, _)| name).collect();
        self.constraints = world.constraints.to_vec();
        self.constraints.retain(|(function, ..)| hidden.iter().all(|name| name != function));
        self.world_attributes = &world.catalog.attributes;
    }

    pub fn constraint(&self, callable: &Callable, parameter: &str) -> Option<Takes> {
        let Target::Host(_) = callable.target else { return None };
        let is_for_it =
            |(function, name, _): &&Constraint| *function == callable.name && *name == parameter;
        self.constraints.iter().find(is_for_it).map(|(.., takes)| *takes)
    }
}

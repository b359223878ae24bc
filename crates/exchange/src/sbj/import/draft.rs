//! The project while it is being imported.

use std::collections::BTreeSet;

use sandtable_model::expression::Role;
use sandtable_model::{Behavior, Catalog, Descriptors, Globals, Manifest, Place, Problem, Project};

pub(super) const CATALOG_PATH: &str = "behaviors/catalog.ron";
pub(super) const DESCRIPTORS_PATH: &str = "behaviors/descriptors.ron";
pub(super) const GLOBALS_PATH: &str = "behaviors/globals.ron";

pub(super) struct Draft {
    pub manifest: Manifest,
    pub catalog: Catalog,
    pub descriptors: Descriptors,
    pub globals: Globals,
    /// The behaviors, each with its path.
    pub behaviors: Vec<(String, Behavior)>,
    /// The texts that were kept as they are, because they need Java or JavaScript.
    pub foreign: BTreeSet<String>,
    pub report: Vec<Problem>,
}

impl Draft {
    pub fn project(&self) -> Project {
        let mut project = Project::new(self.manifest.clone());
        if self.catalog != Catalog::default() {
            project.set(CATALOG_PATH, self.catalog.clone());
        }
        if self.descriptors != Descriptors::default() {
            project.set(DESCRIPTORS_PATH, self.descriptors.clone());
        }
        if self.globals != Globals::default() {
            project.set(GLOBALS_PATH, self.globals.clone());
        }
        for (path, behavior) in &self.behaviors {
            project.set(path, behavior.clone());
        }
        project
    }

    /// Every expression of the charts, and the first values of globals and constants.
    pub fn texts_mut(&mut self) -> Vec<(Place, Role, &mut String)> {
        let mut texts = Vec::new();
        for (list, variables) in
            [("constants", &mut self.globals.constants), ("variables", &mut self.globals.variables)]
        {
            let place = |index| Place::file(GLOBALS_PATH).item(list, index).field("value");
            texts.extend(
                variables
                    .iter_mut()
                    .enumerate()
                    .map(|(index, it)| (place(index), Role::FirstValue, &mut it.value)),
            );
        }
        for (path, behavior) in &mut self.behaviors {
            for (index, variant) in behavior.variants.iter_mut().enumerate() {
                texts.extend(variant.texts_mut(&Place::file(path).item("variants", index)));
            }
        }
        texts
    }
}

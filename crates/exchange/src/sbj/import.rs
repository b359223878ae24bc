//! Imports a SimBionic project.
//!
//! Its expressions are JavaScript with no types. They are carried over in steps: [`idioms`] changes
//! what is only spelt differently, [`nulls`] finds the variables that must stay able to be null,
//! [`functions`] declares what the host must supply, and [`types`] makes the rest fit our types.

mod charts;
mod declarations;
mod functions;
mod helpers;
mod idioms;
mod nulls;
mod types;
mod xml;

use std::collections::BTreeSet;

use sandtable_model::expression::{Role, Statement, parse_statements};
use sandtable_model::{Behavior, Catalog, Descriptors, Globals, Manifest, Place, Problem, Project};

use super::{ImportError, archive};

pub struct Imported {
    pub project: Project,
    /// What needs the author's attention: what was not carried over, and then what the checker finds.
    pub report: Vec<Problem>,
}

const CATALOG_PATH: &str = "behaviors/catalog.ron";
const DESCRIPTORS_PATH: &str = "behaviors/descriptors.ron";
const GLOBALS_PATH: &str = "behaviors/globals.ron";

/// The project while it is being carried over.
struct Draft {
    manifest: Manifest,
    catalog: Catalog,
    descriptors: Descriptors,
    globals: Globals,
    /// Each with its path.
    behaviors: Vec<(String, Behavior)>,
    /// The texts that were kept as they are, because they need Java or JavaScript.
    foreign: BTreeSet<String>,
    report: Vec<Problem>,
}

/// Reads a `.sbj` archive, or the bare XML of one. The name is for a project that gives none itself.
pub fn import(bytes: &[u8], name: &str) -> Result<Imported, ImportError> {
    let decoded = archive::unpack(bytes)?;
    let document = xml::parse(&decoded.text)?;
    let mut draft = declarations::read(xml::Record::root(&document)?, name)?;
    let manifest = Place::file(sandtable_model::MANIFEST_PATH);
    draft.report.extend(decoded.guess.map(|guess| guess.warning("the imported file", manifest)));
    let declared_types = nulls::loosen(&mut draft);
    let declared_parameters = functions::declare(&mut draft);
    let argument_types = types::fit(&mut draft, &declared_types);
    functions::tighten(&mut draft.catalog, declared_parameters, &argument_types);
    draft.make_room();
    let imported = draft.finish();
    let obstacle = imported.project.files().find_map(|(path, file)| file.obstacle(path));
    obstacle.map_or(Ok(imported), |Problem { place, cause, .. }| {
        let cause = format!("{} could not be opened afterwards: {cause}", place.file);
        Err(ImportError { cause, remedy: ImportError::SPLIT_IT })
    })
}

impl Draft {
    fn project(&self) -> Project {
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
    fn texts_mut(&mut self) -> Vec<(Place, Role, &mut String)> {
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

    /// Our shapes are larger than SimBionic's.
    fn make_room(&mut self) {
        let names: BTreeSet<String> =
            self.behaviors.iter().map(|(_, behavior)| behavior.name.clone()).collect();
        for variant in self.behaviors.iter_mut().flat_map(|(_, behavior)| &mut behavior.variants) {
            variant.positions = sandtable_chart::make_room(variant, &|name| names.contains(name));
        }
    }

    fn finish(mut self) -> Imported {
        let project = self.project();
        let (foreign, mut report) =
            (std::mem::take(&mut self.foreign), std::mem::take(&mut self.report));
        let kept: Vec<Place> = self
            .texts_mut()
            .into_iter()
            .filter(|it| foreign.contains(it.2))
            .map(|it| it.0)
            .collect();
        let is_kept = |problem: &Problem| kept.iter().any(|it| problem.place.is_within(it));
        let found: Vec<Problem> = sandtable_compiler::compile(&project, None)
            .problems
            .into_iter()
            .filter(|it| !is_kept(it))
            .collect();
        report.extend(kept.into_iter().map(|place| {
            let cause =
                "this needs Java or JavaScript, so it is kept as text and fails when it is reached";
            Problem::error(
                "import",
                place,
                cause,
                "Write it anew, with an action or predicate of the catalog for that part.",
            )
        }));
        report.extend(found);
        Imported { project, report }
    }
}

/// A text's statements, or none if it cannot be read.
fn statements(text: &str) -> Vec<Statement> {
    parse_statements(text).unwrap_or_default()
}

fn print(statements: &[Statement]) -> String {
    statements.iter().map(ToString::to_string).collect::<Vec<_>>().join("; ")
}

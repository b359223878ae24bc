//! Imports a SimBionic project.
//!
//! Its expressions are JavaScript with no types. They are carried over in steps: [`idioms`] changes
//! what is only spelt differently, [`nulls`] finds the variables that must stay able to be null,
//! [`functions`] declares what the host must supply, and [`types`] makes the rest fit our types.

mod charts;
mod declarations;
mod draft;
mod functions;
mod helpers;
mod idioms;
mod nulls;
mod syntax;
mod types;
mod variables;
mod xml;

use std::collections::BTreeSet;

use sandtable_model::{Place, Problem, Project};

use super::{ImportError, archive};
use draft::Draft;

pub struct Imported {
    pub project: Project,
    /// What needs the author's attention: what was not carried over, and then what the checker finds.
    pub report: Vec<Problem>,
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
            let remedy = "Write it anew, with an action or predicate of the catalog for that part.";
            Problem::error("import", place, cause, remedy)
        }));
        report.extend(found);
        Imported { project, report }
    }
}

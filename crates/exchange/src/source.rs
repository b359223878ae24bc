//! What an export is made from.

use std::collections::BTreeMap;

use sandtable_compiler::Compiled;
use sandtable_model::{Document, Problem, Project};

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub project: &'a Project,
    pub compiled: &'a Compiled,
    /// Gives the files of the traces, by their paths. Only the formats that carry traces ask.
    pub record: &'a dyn Fn() -> BTreeMap<String, String>,
}

/// The errors in what is exported. One in a scenario, say, only costs that its trace.
pub fn errors<'a>(project: &Project, compiled: &'a Compiled) -> Vec<&'a Problem> {
    use Document::{Experiment, Map, Numbers, Roster, Scenario, StandIns};
    let is_exported = |it: &&Problem| {
        let document = project.file(&it.place.file).and_then(|it| it.document());
        !matches!(
            document,
            Some(Experiment(_) | Map(_) | Numbers(_) | Roster(_) | Scenario(_) | StandIns(_))
        )
    };
    compiled.problems.iter().filter(|it| it.is_error()).filter(is_exported).collect()
}

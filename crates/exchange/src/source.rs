//! What an export is made from.

use std::collections::BTreeMap;

use sandtable_compiler::Compiled;
use sandtable_model::training::{Objective, Standing};
use sandtable_model::{Document, Problem, Project};

#[derive(Clone, Copy)]
pub struct Source<'a> {
    pub project: &'a Project,
    pub compiled: &'a Compiled,
    /// The prefix, namespace or package of the generated code, in place of the format's usual one.
    pub name: Option<&'a str>,
    /// Gives the files of the traces, by their paths. Only the formats that carry traces ask.
    pub record: &'a dyn Fn() -> BTreeMap<String, String>,
    /// Runs an objective's tests, and gives its standing with the reason. Only the book asks.
    pub test: &'a dyn Fn(&Objective) -> (Standing, String),
}

/// The errors in what is exported. One in a scenario, say, only costs that its trace.
pub fn errors<'a>(project: &Project, compiled: &'a Compiled) -> Vec<&'a Problem> {
    let is_in_the_library = |it: &&Problem| {
        project.file(&it.place.file).and_then(|it| it.document()).is_none_or(is_exported)
    };
    compiled.problems.iter().filter(|it| it.is_error()).filter(is_in_the_library).collect()
}

pub(crate) fn is_exported(document: &Document) -> bool {
    use Document::{Experiment, Map, Numbers, Roster, Scenario, StandIns};
    !matches!(document, Experiment(_) | Map(_) | Numbers(_) | Roster(_) | Scenario(_) | StandIns(_))
}

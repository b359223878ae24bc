//! Compiles cues, goals and cases by writing them out as ordinary behaviors and globals.
//!
//! So the runtime needs to know nothing of them, and snapshots, the debugger and exports cover
//! them as they cover any chart. All that is written out is named `Snap` or `Snap.…`, but for the cases.

mod deciding;
mod library;
mod observing;
pub mod ranking;

use sandtable_model::{Category, Descriptor, Descriptors, Globals, Project, Variable};

use crate::generated::GeneratedFile;
pub use library::{Fit, KnownCase, KnownGoal, Library};

/// The behavior by which a chart hands control to the cases.
pub const SNAP: &str = "Snap";
/// The category whose descriptors are the sets of cases. An agent at its root holds them all.
pub const SETS: &str = "Cases";
/// The set that every project has.
pub const NO_CASES: &str = "NoCases";

/// The id of a step's node in its case's chart. Steps count from 1.
pub fn id_of_step(number: usize) -> String {
    format!("step {number}")
}

/// The globals in which an agent keeps the results of its last look round.
pub mod mind {
    /// Each observation is a list: the cue's name, what it is about, and each argument's value or null.
    pub const OBSERVATIONS: &str = "Snap.observations";
    pub const EVIDENCE: &str = "Snap.evidence";
    /// The names of the goal, the best match and the running case are each empty for none.
    pub const GOAL: &str = "Snap.goal";
    pub const MATCH: &str = "Snap.match";
    pub const RUNNING: &str = "Snap.running";
    /// The step of the running case, counted from 1.
    pub const STEP: &str = "Snap.step";
    /// The names of the cases that have failed, and whose evidence has not gone since.
    pub const SHELVED: &str = "Snap.shelved";
    /// The latest failure: a list of the case, the step, and the post-condition or nothing if the action failed.
    pub const FAILURE: &str = "Snap.failure";
    pub const FAILURES: &str = "Snap.failures";
    pub(super) const HAS_FAILED: &str = "Snap.has failed";
    /// The urgency and the subjects of the best match.
    pub(super) const URGENCY: &str = "Snap.urgency";
    pub(super) const SUBJECTS: &str = "Snap.subjects";
}

pub(crate) fn generate(_: &Project, library: &Library) -> Vec<GeneratedFile> {
    let Some(home) = &library.home else { return Vec::new() };
    let path = |name: &str| format!("cases/Cases/{name}.ron");
    let globals = Globals { variables: variables(library), ..Globals::default() };
    let sets = Descriptors { categories: vec![category(library)] };
    let charts =
        observing::charts(library, home).into_iter().chain(deciding::charts(library, home));
    let charts =
        charts.enumerate().map(|(index, chart)| chart.finish(path(&format!("{index:06}"))));
    let declarations = [
        GeneratedFile::new(path("globals"), globals, home),
        GeneratedFile::new(path("sets"), sets, home),
    ];
    charts.chain(declarations).collect()
}

fn variables(library: &Library) -> Vec<Variable> {
    use mind::*;
    let lists = [OBSERVATIONS, EVIDENCE, SHELVED, FAILURE, SUBJECTS].map(|it| (it, "list"));
    let texts = [GOAL, MATCH, RUNNING].map(|it| (it, "text"));
    let numbers = [(STEP, "int"), (FAILURES, "int"), (URGENCY, "int"), (HAS_FAILED, "bool")];
    let fixed =
        lists.into_iter().chain(texts).chain(numbers).map(|(name, ty)| Variable::new(name, ty));
    fixed.chain(library.expected().iter().map(|it| Variable::new(&it.flag(), "bool"))).collect()
}

fn category(library: &Library) -> Category {
    let descriptor = |name: &str| Descriptor { name: name.to_owned(), ..Descriptor::default() };
    let descriptors = library.sets.iter().map(|it| descriptor(&it.name)).collect();
    Category { name: SETS.to_owned(), descriptors, ..Category::default() }
}

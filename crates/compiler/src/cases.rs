//! Compiles cues, goals and cases by writing them out as ordinary behaviors and globals.
//!
//! So the runtime needs to know nothing of them, and snapshots, the debugger and exports cover
//! them as they cover any chart. All that is written out is named `Snap` or `Snap.…`, but for the cases.

mod charts;
mod deciding;
mod library;
mod looking;

use std::collections::BTreeMap;

use sandtable_model::cases::{Case, Casebook};
use sandtable_model::{
    Category, Descriptor, Descriptors, Globals, Place, Problem, Project, Variable,
};

use crate::lower::{Lowered, Part};
use charts::Origin;
pub use library::{Fit, KnownCase, KnownGoal, Library};

/// The behavior by which a chart hands control to the cases.
pub const SNAP: &str = "Snap";
/// The category whose descriptors are the sets of cases. An agent at its root holds them all.
pub const SETS: &str = "Cases";
/// The set that every project has.
pub const NO_CASES: &str = "NoCases";

/// In its case's chart. Steps count from 1.
pub fn id_of_step(number: usize) -> String {
    format!("step {number}")
}

/// Whether an element of a chart was written by the compiler and stands for nothing of the author's.
pub fn is_scaffolding(library: &Library, behavior: &str, id: &str) -> bool {
    match behavior {
        _ if library.goals.is_empty() && library.cases.is_empty() => false,
        SNAP => !id.starts_with("default "),
        _ if library.case(behavior).is_some() => !id.starts_with("step ") || id.contains('>'),
        _ => sandtable_runtime::code::is_machinery(behavior),
    }
}

/// The globals in which an agent keeps what it has made of its last look round.
pub mod mind {
    /// Lists of lists: the cue's name, what it is about, and each argument's value or null.
    pub const OBSERVATIONS: &str = "Snap.observations";
    pub const EVIDENCE: &str = "Snap.evidence";
    /// Names, which are empty for none.
    pub const GOAL: &str = "Snap.goal";
    pub const MATCH: &str = "Snap.match";
    pub const RUNNING: &str = "Snap.running";
    /// Of the running case, counted from 1.
    pub const STEP: &str = "Snap.step";
    /// The names of the cases that have failed, and whose evidence has not gone since.
    pub const SHELVED: &str = "Snap.shelved";
    /// The latest: a list of the case, the step, and the post-condition or nothing if the action failed.
    pub const FAILURE: &str = "Snap.failure";
    pub const FAILURES: &str = "Snap.failures";
    pub(super) const HAS_FAILED: &str = "Snap.has failed";
    /// Both are of the match.
    pub(super) const URGENCY: &str = "Snap.urgency";
    pub(super) const SUBJECTS: &str = "Snap.subjects";
}

/// No project's path begins so, and it sorts after them all, so that the author's names come first.
const FOLDER: &str = "~cases/Cases";

/// Where in the author's files each thing that was written out comes from.
#[derive(Clone, Debug, Default)]
pub(crate) struct Origins {
    /// By the path that was made up for it: the origin of the whole, and of each element.
    files: BTreeMap<String, (Place, Vec<Origin>)>,
}

pub(crate) struct Elaborated {
    pub project: Project,
    pub library: Library,
    pub origins: Origins,
}

/// None for a project without cases.
pub(crate) fn elaborate(project: &Project, problems: &mut Vec<Problem>) -> Option<Elaborated> {
    let books = project.all::<Casebook>().map(|it| it.0);
    let home = Place::file(books.chain(project.all::<Case>().map(|it| it.0)).next()?);
    let library = Library::of(project, problems);
    let mut all = Elaborated { project: project.clone(), library, origins: Origins::default() };
    let mut charts = looking::charts(&all.library, &home);
    charts.extend(deciding::charts(&all.library, &home));
    for (index, chart) in charts.into_iter().enumerate() {
        let path = format!("{FOLDER}/{index:06}.ron");
        let (behavior, source, origins) = chart.finish();
        all.project.set(&path, behavior);
        all.origins.files.insert(path, (source, origins));
    }
    let [globals, sets] = ["globals", "sets"].map(|it| format!("{FOLDER}/{it}.ron"));
    all.project.set(&globals, Globals { variables: variables(&all.library), ..Globals::default() });
    all.project.set(&sets, Descriptors { categories: vec![category(&all.library)] });
    all.origins.files.extend([globals, sets].map(|path| (path, (home.clone(), Vec::new()))));
    Some(all)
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

impl Origins {
    /// The author's place for one in what was written out. Any other stays as it is.
    pub fn source_of(&self, place: &Place) -> Place {
        let Some((whole, elements)) = self.files.get(&place.file) else { return place.clone() };
        match place.index_in("elements").and_then(|it| elements.get(it)) {
            Some(origin) => origin.narrowed(place),
            None => whole.clone(),
        }
    }

    /// The shape of a chart that nobody drew is nothing to warn of.
    pub(crate) fn carry_back(&self, problems: &mut Vec<Problem>) {
        problems.retain(|it| {
            // A case's parameters only repeat the types of its cues.
            !self.files.contains_key(&it.place.file)
                || (it.is_error() || it.rule == "duplicate-name" || it.place.span.is_some())
                    && it.place.index_in("parameters").is_none()
        });
        problems.iter_mut().for_each(|it| it.place = self.source_of(&it.place));
    }

    /// Gives nodes and conditions words in place of the expressions that were written for them.
    pub(crate) fn label(&self, lowered: &mut Lowered) {
        let Lowered { code, pieces } = lowered;
        for piece in pieces.iter() {
            let Some((_, origins)) = self.files.get(&piece.source.path) else { continue };
            let nodes = code.nodes[piece.start.nodes as usize..].iter_mut();
            let nodes = nodes.map(|it| &mut it.label).zip(&piece.source.nodes);
            let conditions = code.conditions[piece.start.conditions as usize..].iter_mut();
            let conditions = conditions.map(|it| &mut it.label).zip(&piece.source.conditions);
            for (label, (_, part)) in nodes.chain(conditions) {
                if let Part::Element(index) = part
                    && let Some(words) = origins.get(*index).and_then(|it| it.label.as_ref())
                {
                    label.clone_from(words);
                }
            }
        }
    }
}

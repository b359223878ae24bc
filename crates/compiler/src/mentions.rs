//! Where the texts of a project go: into variables and parameters, and on to the functions that take them as names.
//!
//! The checker records the flows of a chart while it is lowered. They follow no order of execution. A text that is bound to a variable anywhere may be there wherever that is read.

mod call_graph;
mod documents;
mod map_parts;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use call_graph::Calls;
pub use map_parts::MapMention;
use sandtable_model::{File, Project};

use crate::Symbols;
use crate::typing::holders::Flow;

/// The flows of texts and the calls in a whole project.
#[derive(Clone, Default)]
pub(crate) struct Mentions {
    /// What each file has outside its charts, by its path.
    files: BTreeMap<String, Arc<[Unit]>>,
    /// What each behavior has in its charts.
    pub charts: Vec<Arc<Unit>>,
}

/// Expressions that take part in a run together, or not at all.
pub(crate) struct Unit {
    pub owner: Owner,
    pub flows: Vec<Flow>,
    /// The behaviors that it calls or starts, and the catalog's functions that it calls.
    pub callees: BTreeSet<String>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Owner {
    /// The globals, which are in every run.
    Project,
    /// A behavior, or one of the catalog's functions with its stand-in.
    Function(String),
    Scenario(String),
}

impl Unit {
    pub fn new(owner: Owner) -> Self {
        Self { owner, flows: Vec::new(), callees: BTreeSet::new() }
    }
}

impl Mentions {
    pub fn of(project: &Project, symbols: &Symbols) -> Self {
        let mut mentions = Self::default();
        project.files().for_each(|(path, file)| mentions.read(path, file, symbols));
        mentions
    }

    /// Reads one file, in place of what it held before.
    pub fn read(&mut self, path: &str, file: &File, symbols: &Symbols) {
        let units = file.document().map(|document| documents::read(path, document, symbols));
        self.files.insert(path.to_owned(), units.unwrap_or_default().into());
    }

    fn units(&self) -> impl Iterator<Item = &Unit> {
        self.files
            .values()
            .flat_map(|units| units.iter())
            .chain(self.charts.iter().map(Arc::as_ref))
    }

    pub fn flows(&self) -> impl Iterator<Item = &Flow> {
        self.units().flat_map(|unit| &unit.flows)
    }
}

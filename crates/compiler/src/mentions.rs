//! Where the texts of a project go: into variables and parameters, and on to the functions that take them as names.
//!
//! It follows no order of execution. A text that is bound to a variable anywhere may be there wherever that is read.

mod documents;
mod expressions;
mod map_parts;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

pub use map_parts::MapMention;
use sandtable_model::map::NamedPart;
use sandtable_model::{File, Place, Project};

use crate::Symbols;

/// The units of each file, by its path.
#[derive(Clone, Default)]
pub(crate) struct Mentions(BTreeMap<String, Arc<[Unit]>>);

/// Expressions that take part in a run together, or not at all.
struct Unit {
    owner: Owner,
    flows: Vec<Flow>,
    /// The behaviors that it calls or starts, and the catalog's functions that it calls.
    callees: BTreeSet<String>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Owner {
    /// The globals, which are in every run.
    Project,
    /// A behavior, or one of the catalog's functions with its stand-in.
    Function(String),
    Scenario(String),
}

/// One text's way into a holder.
pub(crate) struct Flow {
    pub from: Source,
    pub to: Holder,
    pub how: How,
    /// Where the text is written. Empty for what one variable only hands to another.
    pub place: Place,
}

pub(crate) enum Source {
    Literal(String),
    Variable(Holder),
    /// A text that is only known in the run, but for how it begins.
    Computed {
        beginning: String,
    },
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) enum How {
    Given,
    /// As a variable's first value, which may be replaced before it is read.
    First,
    /// It is only compared with what the holder has.
    Compared,
}

/// Something that a text can go into.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Holder {
    /// A global, a constant, or a value of the stand-ins.
    Global(String),
    Local {
        behavior: String,
        variant: usize,
        name: String,
    },
    Parameter {
        function: String,
        name: String,
    },
    /// A parameter's default, which only the calls that leave the argument out pass on.
    Default {
        function: String,
        name: String,
    },
    Map(NamedPart),
    Shared(Shared, Side),
}

/// The kinds of name by which agents reach one another.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Shared {
    Group,
    Board,
    Key,
    MessageType,
}

/// Whether a function brings such a name into being, or counts on its being there.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Side {
    Makes,
    Uses,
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
        self.0.insert(path.to_owned(), units.unwrap_or_default().into());
    }

    fn units(&self) -> impl Iterator<Item = &Unit> {
        self.0.values().flat_map(|units| units.iter())
    }

    pub fn flows(&self) -> impl Iterator<Item = &Flow> {
        self.units().flat_map(|unit| &unit.flows)
    }
}

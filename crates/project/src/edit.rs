//! Every change that an author can make.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_model::cases::{Case, Casebook};
use sandtable_model::experiment::Experiment;
use sandtable_model::scenario::Numbers;
use sandtable_model::{
    Catalog, Connector, ConnectorId, Descriptors, Element, ElementId, ElementKind, Globals,
    Manifest, Map, Mode, Parameter, Place, Point, Population, Project, Roster, Scenario, StandIns,
    Variable,
};

use crate::drafting::Part;
use crate::{Clip, Refusal, Symbol};

/// One variant's chart.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ChartRef {
    pub behavior: String,
    pub variant: usize,
}

/// Parts of one chart.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selection {
    pub elements: BTreeSet<ElementId>,
    pub connectors: BTreeSet<ConnectorId>,
}

impl Selection {
    pub fn includes(&self, other: &Self) -> bool {
        other.elements.is_subset(&self.elements) && other.connectors.is_subset(&self.connectors)
    }
}

#[derive(Clone, Debug)]
pub enum Edit {
    Chart(ChartRef, ChartEdit),
    /// Changes the declaration and every use. The folder of a behavior stays, and its file follows its name.
    Rename {
        symbol: Symbol,
        to: String,
    },
    /// Replaces the bytes of an expression or a name that the place's span covers, or all of it if there is no span.
    ReplaceText {
        place: Place,
        with: String,
    },

    /// Makes a behavior with one variant that has an empty initial node. The folder is below `behaviors/`, with `/` between its parts.
    NewBehavior {
        name: String,
        folder: String,
    },
    DuplicateBehavior {
        behavior: String,
    },
    DeleteBehavior {
        behavior: String,
    },
    MoveBehavior {
        behavior: String,
        folder: String,
    },
    SetHelp {
        behavior: String,
        help: String,
    },
    SetMode {
        behavior: String,
        mode: Mode,
    },
    SetInterruptible {
        behavior: String,
        interruptible: bool,
    },
    /// Copies a behavior from another project, with all that it needs and this one lacks.
    BringIn {
        from: Project,
        behavior: String,
    },

    /// The edits of parameters are for a behavior, or for an action or predicate of the project's own catalog.
    AddParameter {
        of: String,
        parameter: Parameter,
    },
    /// Changes all but its name.
    SetParameter {
        of: String,
        index: usize,
        parameter: Parameter,
    },
    /// Takes its argument out of every call.
    RemoveParameter {
        of: String,
        index: usize,
    },
    /// Moves its argument in every call.
    MoveParameter {
        of: String,
        index: usize,
        to: usize,
    },

    /// A copy of another variant, or else one with an empty initial node.
    AddVariant {
        behavior: String,
        when: BTreeMap<String, String>,
        copy_of: Option<usize>,
    },
    DeleteVariant(ChartRef),

    /// These replace a whole document, making it if need be, and change no use of any name in it.
    SetGlobals {
        path: String,
        globals: Globals,
    },
    SetCatalog {
        path: String,
        catalog: Catalog,
    },
    SetDescriptors {
        path: String,
        descriptors: Descriptors,
    },
    SetManifest(Manifest),
    SetScenario {
        path: String,
        scenario: Scenario,
    },
    SetMap {
        path: String,
        map: Box<Map>,
    },
    SetNumbers {
        path: String,
        numbers: Numbers,
    },
    SetStandIns {
        path: String,
        stand_ins: StandIns,
    },
    Cases(CaseEdit),
    SetExperiment {
        path: String,
        experiment: Experiment,
    },
    NewExperiment {
        name: String,
        experiment: Experiment,
    },
    RenameExperiment {
        path: String,
        to: String,
    },
    DeleteExperiment {
        path: String,
    },
    SetPopulation {
        path: String,
        population: Population,
    },
    NewPopulation {
        name: String,
    },
    /// The scenarios that use it follow.
    RenamePopulation {
        path: String,
        to: String,
    },
    DeletePopulation {
        path: String,
    },
    SetRoster {
        path: String,
        roster: Roster,
    },
    NewRoster {
        name: String,
        roster: Roster,
    },
    /// The scenarios that use it follow.
    RenameRoster {
        path: String,
        to: String,
    },
    DeleteRoster {
        path: String,
    },
    /// What was typed into a field makes no edit, for this reason.
    Refused(Refusal),
    /// Replacements of whole documents, as one step of this name.
    Together {
        name: String,
        edits: Vec<Edit>,
    },

    /// An empty one. A project that has no catalog at all gets the sandbox's.
    NewMap {
        name: String,
    },
    /// The scenarios on it follow.
    RenameMap {
        path: String,
        to: String,
    },
    /// A marker, a patrol or a door. The scenarios on the map follow.
    RenameOnMap {
        path: String,
        part: Part,
        to: String,
    },
    DeleteMap {
        path: String,
    },
    /// Makes a scenario with one agent that starts with a behavior, on the map of the first scenario, or any other, or a new and empty one.
    /// A project that uses its own catalog alone gets no new map, and one with no catalog at all gets the sandbox's.
    NewScenario {
        name: String,
        behavior: String,
    },
    RenameScenario {
        path: String,
        to: String,
    },
    DeleteScenario {
        path: String,
    },
    /// The behavior that one agent of a scenario starts with.
    AssignBehavior {
        scenario: String,
        agent: usize,
        behavior: String,
    },
}

#[derive(Clone, Debug)]
pub enum ChartEdit {
    /// Adds an element with a fresh id, and a connector to it if `from` is given. A chart's first node becomes initial.
    Add {
        kind: ElementKind,
        at: Point,
        from: Option<ElementId>,
    },
    /// Replaces the element that has this id. Bindings go into the steps of a node that becomes a compound.
    SetElement(Element),
    /// Bends move too where both ends of their connector move alike.
    Move(BTreeMap<ElementId, Point>),
    Align(BTreeSet<ElementId>, Alignment),
    /// Lays the whole chart out afresh.
    Arrange,
    /// Sets or clears which node has a mark.
    Mark(Mark, Option<ElementId>),
    /// Takes an element's connectors with it.
    Delete(Selection),
    /// The middle of the clip goes to this point.
    Paste(Clip, Point),
    Duplicate(Selection),
    /// Moves elements into a new behavior, and leaves a call of it in their place.
    Extract {
        elements: BTreeSet<ElementId>,
        name: String,
    },

    Connect {
        from: ElementId,
        to: ElementId,
    },
    /// Replaces the connector that has this id: its ends, its bindings, its comment, whether it interrupts.
    SetConnector(Connector),
    /// Gives a connector this place among those that leave its source, counted from 1.
    SetPriority {
        connector: ConnectorId,
        priority: usize,
    },
    /// Sets the points that a connector passes through. With none, it is routed freely again.
    Bend {
        connector: ConnectorId,
        through: Vec<Point>,
    },
    /// Leads a connector into an element that is on the chart, puts that at a point, and connects it on to the old target.
    Insert {
        connector: ConnectorId,
        element: ElementId,
        at: Point,
    },
    /// Inserts a new element into a connector.
    InsertNew {
        connector: ConnectorId,
        kind: ElementKind,
        at: Point,
    },

    /// Changes no use of any name.
    SetLocals(Vec<Variable>),
    SetDescriptors(BTreeMap<String, String>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mark {
    Initial,
    Catch,
    Always,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Alignment {
    /// Centres above one another.
    Column,
    /// Centres side by side.
    Row,
    Left,
    Right,
    SpreadAcross,
    SpreadDown,
}

/// A rename reaches every pattern or expression that has the name.
#[derive(Clone, Debug)]
pub enum CaseEdit {
    SetBook {
        path: String,
        book: Casebook,
    },
    SetCase {
        path: String,
        case: Case,
    },
    /// Makes a case, which joins the set of this name if there is one.
    NewCase {
        case: Case,
        set: String,
    },
    /// Deletes a case, and takes it out of its sets.
    DeleteCase {
        path: String,
    },
    RenameCue {
        cue: String,
        to: String,
    },
    RenameValue {
        cue: String,
        value: String,
        to: String,
    },
    RenameAbout {
        cue: String,
        to: String,
    },
    RenameSubject {
        path: String,
        subject: String,
        to: String,
    },
}

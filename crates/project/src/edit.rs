//! Every change that an author can make.

use std::collections::BTreeMap;

use sandtable_model::cases::{Case, Casebook};
use sandtable_model::experiment::Experiment;
use sandtable_model::scenario::Numbers;
use sandtable_model::{
    Catalog, ChartEdit, Descriptors, Difference, File, Globals, Manifest, Map, Mode, Parameter,
    Place, Population, Project, Roster, Scenario, Selection, StandIns,
};

use crate::drafting::Part;
use crate::{ChartRef, Found, Refusal, Symbol};

/// What the window should show after an edit, an undo or a redo.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Applied {
    /// The chart that was made or changed.
    pub chart: Option<ChartRef>,
    /// What was created on it.
    pub selection: Option<Selection>,
    /// What the author is told, if the edit changed more than was asked for.
    pub note: Option<String>,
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
    /// Gives another key to the entry of a map that is at this place.
    ReplaceKey {
        place: Place,
        with: String,
    },
    /// Replaces what a search finds, in one of its results or in all. A declared name is renamed, with its uses.
    Replace {
        query: String,
        with: String,
        only: Option<Box<Found>>,
    },

    /// Makes a behavior with one variant that has an empty initial node. The folder is below `behaviors/`, with `/` between its parts.
    NewBehavior {
        name: String,
        folder: String,
        parameters: Vec<Parameter>,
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
    SetPhrase {
        behavior: String,
        phrase: String,
    },
    SetColour {
        behavior: String,
        colour: String,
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
    /// Puts the parameters of these names in this order.
    SortParameters {
        of: String,
        names: Vec<String>,
    },

    /// Adds a variant that follows another, or else one with an empty initial node.
    AddVariant {
        behavior: String,
        when: BTreeMap<String, String>,
        copy_of: Option<usize>,
    },
    DeleteVariant(ChartRef),
    /// Makes a variant follow another, or with none, makes it a full copy. What it does stays the same.
    Follow {
        chart: ChartRef,
        base: Option<usize>,
    },
    /// Makes a variant like the one that it follows again, in one thing.
    Revert(ChartRef, Difference),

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
    /// Puts whole files at their paths, or removes them, as one step of this name. It changes nothing else.
    ReplaceFiles {
        name: String,
        files: Vec<(String, Option<File>)>,
    },
    /// Gives the numbers of the experiment at a path the values that a calibration has found.
    ApplyValues {
        experiment: String,
        values: Vec<(sandtable_model::experiment::Vary, f64)>,
    },
    /// What was typed into a field makes no edit, for this reason.
    Refused(Refusal),
    /// Replacements of whole documents or of texts, as one step of this name.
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

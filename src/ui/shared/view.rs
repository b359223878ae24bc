//! What the author is looking at and has selected. None of it is part of the project.

use std::sync::Arc;

use sandtable_model::{Behavior, Catalog, ConnectorId, ElementId};
use sandtable_project::drafting::Part;
use sandtable_project::{ChartRef, Selection, Session};
use sandtable_rehearsal::Landmark;

use crate::review::Review;

#[derive(Default)]
pub struct View {
    /// The chart that selection and commands apply to.
    pub chart: Option<ChartRef>,
    /// Another variant of the same behavior, shown side by side with it.
    pub beside: Option<usize>,
    /// The charts whose calls led here, outermost first.
    pub callers: Vec<ChartRef>,
    pub selection: Selection,
    pub subject: Subject,
    /// Whether the chart goes where the selected agent goes.
    pub follows_agent: bool,
    /// Whether charts show formulas, and not words.
    pub shows_formulas: bool,
    /// The path of the map that was chosen for the map editor and the planner.
    pub map: Option<String>,
    pub map_selection: MapSelection,
    pub landmarks: Landmarks,
    /// What the Changes panel last listed, which the charts mark while it is shown.
    pub review: Option<Arc<Review>>,
    back: Vec<Visit>,
    forward: Vec<Visit>,
}

/// The parts that are selected on one map.
#[derive(Default)]
pub struct MapSelection {
    path: String,
    pub parts: Vec<Part>,
    /// The floor that is shown, on which a paste lands.
    pub floor: u8,
}

/// What the sentences on the screen name on the map. The map shows those of the last frame, as it may be drawn first.
#[derive(Default)]
pub struct Landmarks {
    pub named: Vec<Landmark>,
    pub shown: Vec<Landmark>,
}

impl Landmarks {
    /// Says whether they have changed.
    pub fn end_frame(&mut self) -> bool {
        let named = std::mem::take(&mut self.named);
        std::mem::replace(&mut self.shown, named) != self.shown
    }
}

impl MapSelection {
    /// The selected parts of the map at a path. Turning to another map empties the selection.
    pub fn on(&mut self, path: &str) -> &mut Vec<Part> {
        if self.path != path {
            *self = Self { path: path.to_owned(), ..Self::default() };
        }
        &mut self.parts
    }
}

/// What the inspector shows. Declarations are named by file and position, which a rename leaves alone.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum Subject {
    /// The selection, or with none, the open behavior.
    #[default]
    Chart,
    Project,
    Objective(usize),
    Globals(String),
    Category(String, usize),
    Declared(String, Declared, usize),
    /// An action or predicate of the world or the core.
    Provided(String),
    Scenario(String),
    /// A test, by its scenario's path and its index.
    Test(String, usize),
    Case(String),
    /// A cue, by its casebook's path and its index, as are a goal and a set.
    Cue(String, usize),
    Goal(String, usize),
    CaseSet(String, usize),
    Experiment(String),
    Population(String),
    Roster(String),
    /// The map editor's selection, or with none, its map.
    Map,
    Numbers,
    StandIns(String),
}

/// The lists of a catalog.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Declared {
    Action,
    Predicate,
    Event,
    Group,
    Enum,
    Handle,
    Attribute,
}

impl Declared {
    pub const ALL: [Self; 7] = [
        Self::Action,
        Self::Predicate,
        Self::Event,
        Self::Group,
        Self::Enum,
        Self::Handle,
        Self::Attribute,
    ];

    pub fn word(self) -> &'static str {
        ["action", "predicate", "event", "group", "enum", "handle", "attribute"][self as usize]
    }

    pub fn names(self, catalog: &Catalog) -> Vec<&str> {
        match self {
            Self::Action => catalog.actions.iter().map(|it| it.name.as_str()).collect(),
            Self::Predicate => catalog.predicates.iter().map(|it| it.name.as_str()).collect(),
            Self::Event => catalog.events.iter().map(|it| it.name.as_str()).collect(),
            Self::Group => catalog.groups.iter().map(|it| it.name.as_str()).collect(),
            Self::Enum => catalog.enums.iter().map(|it| it.name.as_str()).collect(),
            Self::Handle => catalog.handles.iter().map(|it| it.name.as_str()).collect(),
            Self::Attribute => catalog.attributes.iter().map(|it| it.name.as_str()).collect(),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Navigation {
    Open(ChartRef),
    /// Opens a behavior that the open chart calls.
    Enter(ChartRef),
    /// Opens a chart, by way of these callers.
    Through(Vec<ChartRef>, ChartRef),
    Back,
    Forward,
    Beside(Option<usize>),
}

/// An entry of the history that Back and Forward go through.
#[derive(Clone)]
struct Visit {
    chart: ChartRef,
    callers: Vec<ChartRef>,
}

impl View {
    pub fn can_go_back(&self) -> bool {
        !self.back.is_empty()
    }

    pub fn can_go_forward(&self) -> bool {
        !self.forward.is_empty()
    }

    pub fn select(&mut self, selection: Selection) {
        (self.selection, self.subject) = (selection, Subject::Chart);
    }

    pub fn go(&mut self, navigation: Navigation) {
        let here = self.chart.clone().map(|chart| Visit { chart, callers: self.callers.clone() });
        let stays_in = |chart: &ChartRef| {
            self.chart.as_ref().is_some_and(|open| open.behavior == chart.behavior)
        };
        let (visit, is_new) = match navigation {
            Navigation::Beside(variant) => return self.beside = variant,
            Navigation::Open(chart) => (
                Visit {
                    callers: if stays_in(&chart) { self.callers.clone() } else { vec![] },
                    chart,
                },
                true,
            ),
            Navigation::Enter(chart) => (
                Visit {
                    chart,
                    callers: self.callers.iter().cloned().chain(self.chart.clone()).collect(),
                },
                true,
            ),
            Navigation::Through(callers, chart) => (Visit { chart, callers }, true),
            Navigation::Back | Navigation::Forward => {
                let (from, to) = match navigation {
                    Navigation::Back => (&mut self.back, &mut self.forward),
                    _ => (&mut self.forward, &mut self.back),
                };
                let Some(visit) = from.pop() else { return };
                to.extend(here.clone());
                (visit, false)
            }
        };
        if let Some(here) = here.filter(|here| is_new && here.chart != visit.chart) {
            self.back.push(here);
            self.forward.clear();
        }
        self.subject = Subject::Chart;
        self.open_unrecorded(visit.callers, visit.chart);
    }

    /// Opens a chart without leaving a mark in the history.
    pub fn open_unrecorded(&mut self, callers: Vec<ChartRef>, chart: ChartRef) {
        match self.chart.replace(chart.clone()) {
            Some(old) if old == chart => return self.callers = callers,
            Some(old) if old.behavior != chart.behavior => self.beside = None,
            Some(old) if self.beside == Some(chart.variant) => self.beside = Some(old.variant),
            _ => {}
        }
        (self.callers, self.selection) = (callers, Selection::default());
    }

    /// Lets go of whatever an edit has taken away.
    pub fn forget_deleted(&mut self, session: &Session) {
        let exists = |chart: &ChartRef| session.variant(chart).is_some();
        if self
            .chart
            .as_ref()
            .is_none_or(|chart| session.project().behavior(&chart.behavior).is_none())
        {
            let first = session
                .project()
                .behavior("Main")
                .or_else(|| session.project().all::<Behavior>().next());
            self.chart =
                first.map(|(_, behavior)| ChartRef { behavior: behavior.name.clone(), variant: 0 });
            self.callers.clear();
        }
        if let Some(chart) = self.chart.as_mut().filter(|chart| !exists(chart)) {
            chart.variant = 0;
        }
        let is_other = |chart: &ChartRef, variant| {
            variant != chart.variant && exists(&ChartRef { variant, ..chart.clone() })
        };
        self.beside = self
            .beside
            .filter(|variant| self.chart.as_ref().is_some_and(|chart| is_other(chart, *variant)));
        self.callers.retain(exists);
        for visits in [&mut self.back, &mut self.forward] {
            visits.retain(|visit| exists(&visit.chart));
        }
        let variant = self.chart.as_ref().and_then(|chart| session.variant(chart));
        self.selection
            .elements
            .retain(|id| variant.is_some_and(|variant| variant.element(id).is_some()));
        self.selection
            .connectors
            .retain(|id| variant.is_some_and(|variant| variant.connector(id).is_some()));
    }
}

pub fn only_element(selection: &Selection) -> Option<&ElementId> {
    selection
        .elements
        .first()
        .filter(|_| selection.elements.len() == 1 && selection.connectors.is_empty())
}

pub fn only_connector(selection: &Selection) -> Option<&ConnectorId> {
    selection
        .connectors
        .first()
        .filter(|_| selection.connectors.len() == 1 && selection.elements.is_empty())
}

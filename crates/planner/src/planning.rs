//! The stages of a plan: check the question, search ever wider windows, fall back on a coarse plan, smooth.

mod coarse;
mod cost_model;
mod cover;
#[cfg(test)]
mod exactness;
mod graph;
mod grid;
mod guided;
mod node_cache;
mod relaxation;
mod smoothing;
mod threat_view;
mod window;

use cost_model::{CostModel, PathPoint};
use cover::Objective;
use graph::RouteGraph;
use grid::Grid;
use window::Window;

use crate::search::{Ending, Search};
use crate::terrain::OUTSIDE;
use crate::{Action, NoRoute, Outcome, Position, Settings, Subject, Survey, Terrain};

/// The state of one request for a route, across all its searches.
struct Planning<'a> {
    cost_model: CostModel<'a>,
    budget: usize,
    survey: Option<&'a mut Survey>,
}

/// Why a stage gave no path.
enum SearchFailure {
    /// The grid holds no path. If the search never came to the map's edge, the start is shut in.
    Exhausted {
        has_reached_the_edge: bool,
    },
    OutOfBudget,
    /// The window is too small: the cheapest path runs along its rim.
    Outgrown,
}

impl Terrain {
    /// The cheapest route from one position to another.
    pub fn plan(&self, start: Position, goal: Position, settings: &Settings) -> Outcome {
        self.answer(start, goal, settings, None).unwrap_or_else(Outcome::NoRoute)
    }

    /// Plans as [`plan`](Self::plan) does, and also tells where the search looked.
    #[doc(hidden)]
    pub fn survey(
        &self,
        start: Position,
        goal: Position,
        settings: &Settings,
    ) -> (Outcome, Survey) {
        let mut survey = Survey::default();
        let outcome = self.answer(start, goal, settings, Some(&mut survey));
        (outcome.unwrap_or_else(Outcome::NoRoute), survey)
    }

    fn answer(
        &self,
        start: Position,
        goal: Position,
        settings: &Settings,
        survey: Option<&mut Survey>,
    ) -> Result<Outcome, NoRoute> {
        self.check_footing(start, Subject::Start)?;
        self.check_footing(goal, Subject::Goal)?;
        let mut planning = Planning::new(self, settings, survey)?;
        if planning.cost_model.is_too_steep(goal) && start != goal {
            return Err(NoRoute::TooSteep);
        }
        let sealed = match planning.path(start, goal) {
            Ok((path, is_guided)) => {
                return Ok(Outcome::Route(smoothing::route(
                    &planning.cost_model,
                    &path,
                    is_guided,
                )));
            }
            Err(SearchFailure::OutOfBudget | SearchFailure::Outgrown) => {
                return Ok(Outcome::OutOfBudget);
            }
            Err(SearchFailure::Exhausted { has_reached_the_edge: true }) => Subject::Goal,
            Err(SearchFailure::Exhausted { has_reached_the_edge: false }) => Subject::Start,
        };
        Err(planning.hindrance(start, goal).unwrap_or(NoRoute::SealedOff(sealed)))
    }
}

impl<'a> Planning<'a> {
    fn new(
        terrain: &'a Terrain,
        settings: &'a Settings,
        survey: Option<&'a mut Survey>,
    ) -> Result<Self, NoRoute> {
        settings.validate()?;
        for (index, threat) in settings.threats.iter().enumerate() {
            let (position, subject) = (threat.eyes.position, Subject::Threat(index));
            match terrain.check_on_the_map(position, subject) {
                Err(NoRoute::OffTheMap(_)) if threat.may_be_off_the_map => {}
                verdict => verdict?,
            }
        }
        Ok(Self { cost_model: CostModel::new(terrain, settings), budget: settings.budget, survey })
    }

    /// The best path that can be found, and whether a coarse plan led the way.
    fn path(
        &mut self,
        start: Position,
        goal: Position,
    ) -> Result<(Vec<PathPoint>, bool), SearchFailure> {
        self.check_rooms_connect(start, goal)?;
        match self.in_widening_windows(start, goal) {
            Ok(path) => Ok((path, false)),
            Err(SearchFailure::Exhausted { .. }) => Ok((self.guided(start, goal)?, true)),
            Err(SearchFailure::OutOfBudget | SearchFailure::Outgrown) => {
                let near = self.within_a_window(start, goal);
                let cost =
                    |planning: &Self, path: &[PathPoint]| planning.cost_model.cost_of(path).total();
                match (near, self.guided(start, goal)) {
                    (Ok(near), Ok(far)) if cost(self, &far) < cost(self, &near) => Ok((far, true)),
                    (Ok(near), _) => Ok((near, false)),
                    (Err(_), far) => Ok((far?, true)),
                }
            }
        }
    }

    /// The cheapest path on the whole map. A window's rim is no dearer than any way outside it, so
    /// a cheapest path that keeps off the rim cannot be beaten from outside.
    fn in_widening_windows(
        &mut self,
        start: Position,
        goal: Position,
    ) -> Result<Vec<PathPoint>, SearchFailure> {
        let fixed = &*self.cost_model.terrain.fixed;
        let first = Window::between(fixed, start.at(), goal.at());
        for (nth, window) in std::iter::successors(first, |window| window.widened()).enumerate() {
            // A large search leaves half of the budget for the stages that stand in if it fails.
            let reserve = if nth == 0 && window.is_of_usual_size() { 0 } else { self.budget / 2 };
            self.survey.iter_mut().for_each(|survey| **survey = Survey::default());
            self.budget -= reserve;
            let grid = Grid::with_a_rim(fixed, window, self.floors_with_cells([start, goal]));
            let found = self.search(grid, start, Objective::Reach(goal));
            self.budget += reserve;
            if !matches!(found, Err(SearchFailure::Outgrown)) {
                return found;
            }
        }
        Err(SearchFailure::Outgrown)
    }

    /// The cheapest path that stays in one window of the usual size.
    fn within_a_window(
        &mut self,
        start: Position,
        goal: Position,
    ) -> Result<Vec<PathPoint>, SearchFailure> {
        let fixed = &*self.cost_model.terrain.fixed;
        let window = Window::between(fixed, start.at(), goal.at());
        let window =
            window.filter(|window| window.is_of_usual_size()).ok_or(SearchFailure::Outgrown)?;
        self.search(
            Grid::window(fixed, window, self.floors_with_cells([start, goal])),
            start,
            Objective::Reach(goal),
        )
    }

    /// How many floors need cells: the ground, and those up to either end if their rooms may.
    fn floors_with_cells(&self, [start, goal]: [Position; 2]) -> u8 {
        1 + if self.cost_model.may_have_cells_indoors() { start.floor.max(goal.floor) } else { 0 }
    }

    fn search(
        &mut self,
        grid: Grid,
        start: Position,
        objective: Objective,
    ) -> Result<Vec<PathPoint>, SearchFailure> {
        let mut graph = RouteGraph::new(&self.cost_model, grid, start, objective);
        let start = (graph.start(), self.cost_model.first_run(&self.cost_model.step_to(start)));
        let ending = Search::borrowed(graph.node_count(), graph.step_cost(), |search| {
            search.run(&mut graph, start, &mut self.budget)
        });
        if let Some(survey) = &mut self.survey {
            graph.report_to(survey);
        }
        match ending {
            Ending::Found { path, .. } if graph.touches_the_rim(&path) => {
                Err(SearchFailure::Outgrown)
            }
            Ending::Found { path, .. } => Ok(graph.steps_along(&path)),
            Ending::OutOfBudget => Err(SearchFailure::OutOfBudget),
            Ending::Exhausted => {
                Err(SearchFailure::Exhausted { has_reached_the_edge: graph.has_reached_the_edge() })
            }
        }
    }

    /// Fails at once for a room with no way in, which spares a search of the whole map.
    fn check_rooms_connect(&self, start: Position, goal: Position) -> Result<(), SearchFailure> {
        let cost_model = &self.cost_model;
        let regions_from = |end| {
            cost_model
                .terrain
                .fixed
                .regions_from(cost_model.regions_of(end), |action| cost_model.may(action))
        };
        let (wanted, mut gets_outside) = (cost_model.regions_of(goal), false);
        for region in regions_from(start) {
            gets_outside |= region == OUTSIDE;
            if wanted.contains(&region) {
                return Ok(());
            }
        }
        // Every way into a room is also a way out of it.
        match gets_outside && regions_from(goal).any(|region| region == OUTSIDE) {
            true => Ok(()),
            false => Err(SearchFailure::Exhausted { has_reached_the_edge: gets_outside }),
        }
    }

    /// The first barred door or steep ground on the route that there would be if neither were a hindrance.
    fn hindrance(&self, start: Position, goal: Position) -> Option<NoRoute> {
        let cost_model = &self.cost_model;
        let is_barred = |door: usize| !cost_model.may(Action::GoThroughDoor(door));
        let (mut opened, doors) =
            (cost_model.terrain.clone(), 0..cost_model.terrain.door_states().len());
        (doors.clone().any(is_barred) || cost_model.has_steep_ground()).then_some(())?;
        doors.for_each(|door| opened.set_door(door, crate::DoorState::Open));
        let settings = Settings {
            threats: Vec::new(),
            steepest_degrees: 90.0,
            budget: self.budget,
            ..cost_model.settings.clone()
        };
        let (path, _) = Planning::new(&opened, &settings, None).ok()?.path(start, goal).ok()?;
        let door = path.iter().find_map(|step| match step.action {
            Action::GoThroughDoor(door) if is_barred(door) => Some(NoRoute::BarredByDoor(door)),
            _ => None,
        });
        door.or(cost_model.has_steep_ground().then_some(NoRoute::TooSteep))
    }
}

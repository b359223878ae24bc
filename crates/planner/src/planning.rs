//! The stages of a plan: check the question, search a window, fall back on a coarse plan, polish.

mod cover;
#[cfg(test)]
mod exactness;
mod footings;
mod grid;
mod guided;
mod polish;
mod space;
mod surveyor;
mod switchbacks;
mod watcher;

use std::collections::BTreeSet;

use grid::Grid;
use space::{Aim, Space};
use surveyor::{Step, Surveyor};

use crate::search::{Ending, Search};
use crate::terrain::{OUTSIDE, Region};
use crate::{Action, NoRoute, Outcome, Position, Settings, Subject, Survey, Terrain};

/// As a multiple of a route's walking time.
const DIRE_EXPOSURE: f64 = 5.0;
/// A detour must bring the cost down to this share.
const WORTHWHILE_SHARE: f64 = 0.5;

/// One question being answered.
struct Planning<'a> {
    surveyor: Surveyor<'a>,
    budget: usize,
    /// Whether the last search, while keeping out of sight, came to the rim of its grid.
    was_hemmed_in: bool,
    survey: Option<&'a mut Survey>,
}

/// Why a stage gave no path.
enum Setback {
    /// There is none within its grid. If it never came to the map's edge, the start is shut in.
    Exhausted {
        has_reached_the_edge: bool,
    },
    OutOfBudget,
}

impl Terrain {
    /// The cheapest route from one position to another.
    pub fn plan(&self, start: Position, goal: Position, settings: &Settings) -> Outcome {
        self.answer(start, goal, settings, None).unwrap_or_else(Outcome::NoRoute)
    }

    /// The same as [`plan`](Self::plan), and also where the search looked.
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
        let sealed = match planning.path(start, goal) {
            Ok((path, is_guided)) => {
                return Ok(Outcome::Route(polish::route(&planning.surveyor, &path, is_guided)));
            }
            Err(Setback::OutOfBudget) => return Ok(Outcome::OutOfBudget),
            Err(Setback::Exhausted { has_reached_the_edge: true }) => Subject::Goal,
            Err(Setback::Exhausted { has_reached_the_edge: false }) => Subject::Start,
        };
        Err(planning
            .barring_door(start, goal)
            .map_or(NoRoute::SealedOff(sealed), NoRoute::BarredByDoor))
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
            terrain.check_on_the_map(position, subject)?;
        }
        Ok(Self {
            surveyor: Surveyor::new(terrain, settings),
            budget: settings.budget,
            was_hemmed_in: false,
            survey,
        })
    }

    /// Also says whether a coarse plan led the way.
    fn path(&mut self, start: Position, goal: Position) -> Result<(Vec<Step>, bool), Setback> {
        self.check_rooms_connect(start, goal)?;
        match self.within_a_window(start, goal) {
            Err(Setback::Exhausted { .. }) => Ok((self.guided(start, goal)?, true)),
            Err(Setback::OutOfBudget) => Err(Setback::OutOfBudget),
            Ok(path) => Ok(self.wide_detour(&path).map_or((path, false), |detour| (detour, true))),
        }
    }

    /// A cheaper way outside the window, which is sought only if the best within it is dire.
    fn wide_detour(&mut self, path: &[Step]) -> Option<Vec<Step>> {
        let cost = self.surveyor.cost_of(path);
        if !self.was_hemmed_in || cost.exposure < DIRE_EXPOSURE * cost.distance {
            return None;
        }
        let detour = self.guided(path[0].position, path[path.len() - 1].position).ok()?;
        (self.surveyor.cost_of(&detour).total() < cost.total() * WORTHWHILE_SHARE).then_some(detour)
    }

    fn within_a_window(&mut self, start: Position, goal: Position) -> Result<Vec<Step>, Setback> {
        let too_far = Setback::Exhausted { has_reached_the_edge: false };
        let grid =
            Grid::window(&self.surveyor.terrain.fixed, start.at(), goal.at()).ok_or(too_far)?;
        self.search(grid, start, Aim::Reach(goal))
    }

    fn search(&mut self, grid: Grid, start: Position, aim: Aim) -> Result<Vec<Step>, Setback> {
        let mut space = Space::new(&self.surveyor, grid, start, aim);
        let start = (space.start(), self.surveyor.first_run(&self.surveyor.step_to(start)));
        let ending = Search::borrowed(space.node_count(), space.step_cost(), |search| {
            search.run(&mut space, start, &mut self.budget)
        });
        self.was_hemmed_in = space.is_hemmed_in();
        if let Some(survey) = &mut self.survey {
            space.report_to(survey);
        }
        match ending {
            Ending::Found { path, .. } => Ok(space.steps_along(&path)),
            Ending::OutOfBudget => Err(Setback::OutOfBudget),
            Ending::Exhausted => {
                Err(Setback::Exhausted { has_reached_the_edge: space.has_reached_the_edge() })
            }
        }
    }

    /// Spares a search of the whole map in the commonest failure, a room with no way in.
    fn check_rooms_connect(&self, start: Position, goal: Position) -> Result<(), Setback> {
        let landmarks = self.surveyor.terrain.landmarks();
        let wanted = self.surveyor.regions_of(goal);
        let mut waiting = self.surveyor.regions_of(start);
        let mut reached = BTreeSet::<Region>::new();
        while let Some(region) = waiting.pop() {
            if wanted.contains(&region) {
                return Ok(());
            }
            if !reached.insert(region) {
                continue;
            }
            let passages =
                landmarks.by_region[region].iter().flat_map(|it| &landmarks.all[*it].passages);
            for (next, _) in passages.filter(|(_, action)| self.surveyor.may(*action)) {
                let next = &landmarks.all[*next];
                let beyond = next.passages.iter().map(|(it, _)| &landmarks.all[*it]);
                waiting.extend(beyond.chain([next]).filter_map(|it| it.region));
            }
        }
        Err(Setback::Exhausted { has_reached_the_edge: reached.contains(&OUTSIDE) })
    }

    /// The first door that may not be passed, on the route that there would be if all could.
    fn barring_door(&self, start: Position, goal: Position) -> Option<usize> {
        let is_barred = |door: &usize| !self.surveyor.may(Action::GoThroughDoor(*door));
        let mut opened = self.surveyor.terrain.clone();
        (0..opened.door_states().len()).find(is_barred)?;
        (0..opened.door_states().len())
            .for_each(|door| opened.set_door(door, crate::DoorState::Open));
        let settings = Settings { budget: self.budget, ..Settings::default() };
        let (path, _) = Planning::new(&opened, &settings, None).ok()?.path(start, goal).ok()?;
        path.iter().find_map(|step| match step.action {
            Action::GoThroughDoor(door) => Some(door).filter(is_barred),
            _ => None,
        })
    }
}

//! What a place is like for the one who is moving, and what a step to it costs.

use std::cell::RefCell;
use std::collections::BTreeMap;

use glam::DVec2;

use super::threat_view::ThreatView;
use crate::geometry::{Segment, box_around};
use crate::search::ExposedRun;
use crate::terrain::{NavId, Region, Role, STAIRS_SPEED, Solidity, uphill_delay};
use crate::{Action, Cost, Cover, DoorState, Feature, Position, Posture, Settings, Terrain};

/// The cost of the first, second and later exposed cells in a row, as multiples of the time to walk
/// them. At a rush, two cells take about half a second.
const EXPOSED_FACTORS: [f64; 7] = [1.2, 1.5, 3.0, 6.0, 12.0, 25.0, 50.0];
const LONGEST_RUN: ExposedRun = EXPOSED_FACTORS.len() as ExposedRun;
/// How many lengths a run can have, from none.
pub(super) const RUNS: usize = LONGEST_RUN as usize + 1;
/// The run with which one leaves prone cover, as getting up takes about as long as rushing this many
/// cells. Otherwise the cheapest path would weave along the cover's edge, to be crawled in full view.
const RUN_OF_GETTING_UP: ExposedRun = 4;
/// A step of up to this counts as one cell, so a diagonal does.
const LONGEST_STEP_M: f64 = 1.5;
/// How many times its time a stretch in single file counts for a unit.
const SINGLE_FILE_WEIGHT: f64 = 1.5;

#[derive(Clone, Copy, Debug)]
pub(super) struct Footing {
    pub altitude_m: f64,
    /// The share of full speed, lessened where the mover would rather not be. It is 0 where the ground is too steep.
    pub speed: f64,
    pub cover: Cover,
}

/// A point of a path, and how it is reached from the one before.
#[derive(Clone, Copy, Debug)]
pub(super) struct PathPoint {
    pub position: Position,
    pub footing: Footing,
    pub action: Action,
}

pub(super) struct CostModel<'a> {
    pub terrain: &'a Terrain,
    pub settings: &'a Settings,
    threat_views: Vec<ThreatView<'a>>,
    /// What each length of run adds, as a multiple of the walking time.
    exposure_prices: [f64; EXPOSED_FACTORS.len()],
    /// What crawling adds, as such a multiple, unless being seen matters too little to crawl at all.
    crawling_price: Option<f64>,
    /// The greatest rise over run that can be crossed, if any ground is steeper.
    steepest: Option<f64>,
    /// Whether anything but the ground's own speed counts underfoot.
    has_preferences: bool,
    /// Whether each room that has been asked about is dearer in some places than in others.
    uneven_rooms: RefCell<BTreeMap<Region, bool>>,
}

impl<'a> CostModel<'a> {
    pub fn new(terrain: &'a Terrain, settings: &'a Settings) -> Self {
        let threat_views = settings.threats.iter().map(|it| ThreatView::new(terrain, it));
        let exposure_prices = EXPOSED_FACTORS.map(|it| (it - 1.0) * settings.exposure_weight);
        let crawling_price = Some(settings.walk_m_per_s / settings.crawl_m_per_s - 1.0)
            .filter(|price| *price < exposure_prices[usize::from(RUN_OF_GETTING_UP)])
            .filter(|_| !terrain.fixed.is_for_a_vehicle);
        let steepest = Some(libm::tan(settings.steepest_degrees.to_radians()))
            .filter(|it| *it < terrain.fixed.steepest);
        Self {
            terrain,
            settings,
            threat_views: threat_views.collect(),
            exposure_prices,
            crawling_price,
            steepest,
            has_preferences: steepest.is_some()
                || terrain.fixed.is_for_a_vehicle
                || settings.formation_width_m > 0.0,
            uneven_rooms: RefCell::default(),
        }
    }

    pub fn minds_sight(&self) -> bool {
        !self.threat_views.is_empty() && self.settings.exposure_weight > 0.0
    }

    pub fn has_steep_ground(&self) -> bool {
        self.steepest.is_some()
    }

    pub fn is_too_steep(&self, position: Position) -> bool {
        let relief = self.steepest.zip(self.terrain.layout().relief.as_ref());
        position.floor == 0
            && relief.is_some_and(|(steepest, relief)| relief.slope_at(position.at()) > steepest)
    }

    /// Whether a unit must be in single file at a place: for want of room, or to keep its flanks as hidden as its middle.
    pub fn is_tight(&self, position: Position) -> bool {
        let (fixed, half_m) = (&self.terrain.fixed, self.settings.formation_width_m / 2.0);
        let is_hemmed_in = || {
            let mut near =
                fixed.barriers.within(Segment::point(position.at()), position.floor, half_m);
            near.any(|it| it.solidity.is_planned() && !matches!(it.feature, Feature::Tree(_)))
        };
        let shows_a_flank = || {
            let posture = match self.cover(position.at(), self.terrain.altitude(position)) {
                Cover::Concealed => Posture::Standing,
                Cover::Prone => Posture::Prone,
                Cover::Exposed => return false,
            };
            self.settings.threats.iter().zip(&self.threat_views).any(|(threat, view)| {
                let nearer =
                    (threat.eyes.position.at() - position.at()).normalize_or_zero() * half_m;
                let flanks = [nearer.perp(), -nearer.perp(), nearer]
                    .map(|aside| Position::of(position.at() + aside, position.floor));
                flanks.iter().any(|flank| view.sees(self.terrain.in_space(flank.eyes(posture))))
            })
        };
        half_m > 0.0 && (is_hemmed_in() || (self.minds_sight() && shows_a_flank()))
    }

    /// A [`Footing`]'s speed.
    #[inline(always)]
    pub fn speed_at(&self, position: Position) -> f64 {
        let speed = self.terrain.ground_speed(position);
        if self.has_preferences { speed / self.weight_of(position) } else { speed }
    }

    fn weight_of(&self, position: Position) -> f64 {
        let fixed = &self.terrain.fixed;
        let is_on_a_road =
            || fixed.ground_at(position).is_some_and(|it| fixed.layout.grounds[it].is_road);
        match () {
            () if self.is_too_steep(position) => f64::INFINITY,
            () if fixed.is_for_a_vehicle && fixed.grounds.has_roads && !is_on_a_road() => {
                self.settings.off_road_weight
            }
            () if self.is_tight(position) => SINGLE_FILE_WEIGHT,
            () => 1.0,
        }
    }

    /// Whether a region is searched by cells. A room needs them only if some places in it are dearer than others.
    pub fn has_cells(&self, region: Region) -> bool {
        let Some(number) = region.checked_sub(1) else { return true };
        let fixed = &self.terrain.fixed;
        let is_uneven = || {
            let room = &fixed.rooms.all[number];
            let bounds = box_around(&room.outline);
            let is_slow = |ground: &usize| fixed.layout.grounds[*ground].speed < 1.0;
            if !self.minds_sight()
                && !fixed
                    .grounds
                    .outlines
                    .near(bounds, bounds.vector().min_element())
                    .iter()
                    .any(is_slow)
            {
                return false;
            }
            let [columns, rows] = bounds.vector().ceil().to_array().map(|it| it as u32);
            let points = (0..columns * rows).map(|nth| {
                bounds.from + DVec2::new((nth % columns).into(), (nth / columns).into()) + 0.5
            });
            let places = points.map(|point| Position::of(point, room.floor));
            let mut kinds =
                places.filter(|place| fixed.rooms.at(*place) == Some(number)).map(|place| {
                    let cover = self
                        .minds_sight()
                        .then(|| self.cover(place.at(), self.terrain.altitude(place)));
                    (cover, self.terrain.ground_speed(place))
                });
            kinds.next().is_some_and(|first| kinds.any(|kind| kind != first))
        };
        self.may_have_cells_indoors()
            && *self.uneven_rooms.borrow_mut().entry(region).or_insert_with(is_uneven)
    }

    pub fn may_have_cells_indoors(&self) -> bool {
        self.minds_sight() || !self.terrain.fixed.grounds.edges.is_empty()
    }

    #[inline]
    pub fn is_seen(&self, at: DVec2, altitude_m: f64, posture: Posture) -> bool {
        let head = at.extend(altitude_m + posture.height_m());
        self.threat_views.iter().any(|it| it.sees(head))
    }

    /// A place that is in sight on a short step whose ends are not, as where a threat looks through a slit.
    pub fn glimpse(&self, step: [Position; 2], posture: Posture) -> Option<Position> {
        let heads = step.map(|it| self.terrain.in_space(it.eyes(posture)));
        let share = self.threat_views.iter().find_map(|it| it.glimpse(heads))?;
        Some(Position::of(step[0].at().lerp(step[1].at(), share), step[0].floor))
    }

    #[inline(always)]
    fn cover(&self, at: DVec2, altitude_m: f64) -> Cover {
        let [standing, prone] =
            [Posture::Standing, Posture::Prone].map(|it| at.extend(altitude_m + it.height_m()));
        for threat_view in &self.threat_views {
            if threat_view.sees(standing) {
                // Whoever sees the one is likeliest to see the other.
                let is_exposed =
                    threat_view.sees(prone) || self.is_seen(at, altitude_m, Posture::Prone);
                return if is_exposed { Cover::Exposed } else { Cover::Prone };
            }
        }
        Cover::Concealed
    }

    #[inline(always)]
    pub fn footing(&self, position: Position) -> Footing {
        let altitude_m = self.terrain.altitude(position);
        Footing {
            altitude_m,
            speed: self.speed_at(position),
            cover: self.cover(position.at(), altitude_m),
        }
    }

    pub fn step_to(&self, position: Position) -> PathPoint {
        PathPoint { position, footing: self.footing(position), action: Action::Move }
    }

    pub fn crawls(&self, step: &PathPoint) -> bool {
        self.price_of_crawling(step.footing, step.action).is_some()
    }

    fn price_of_crawling(&self, footing: Footing, action: Action) -> Option<f64> {
        let is_possible = footing.cover == Cover::Prone && !action.is_done_upright();
        self.crawling_price.filter(|_| is_possible)
    }

    pub fn may(&self, action: Action) -> bool {
        self.wait_for(action).is_some()
    }

    /// Whether a nav point is of any use. The start of a climb that may not be made is not.
    pub fn leads_on(&self, nav_point: NavId) -> bool {
        let fixed = &self.terrain.fixed;
        fixed.nav_point(nav_point).role != Role::TakeOff
            || fixed.passages(nav_point).any(|(_, action)| self.may(action))
    }

    /// The seconds that an action takes besides the walking, or none if it may not be done.
    #[inline]
    pub fn wait_for(&self, action: Action) -> Option<f64> {
        match action {
            Action::Move => Some(0.0),
            Action::GoThroughDoor(door) => match self.terrain.door_states()[door] {
                DoorState::Open => Some(0.0),
                DoorState::Shut => self.settings.door_opening_s,
                DoorState::Locked => None,
            },
            Action::TakeStairs(_) => (!self.terrain.fixed.is_for_a_vehicle).then_some(0.0),
            Action::StepOver => self.settings.stepping_over_s,
            Action::Vault => self.settings.vaulting_s,
            Action::ClimbThroughWindow(_) => self.settings.window_climbing_s,
        }
    }

    /// The time to walk a step as if it were level, and the time that its slope adds.
    #[inline]
    pub fn times(&self, run_m: f64, from_altitude_m: f64, to: Footing, action: Action) -> [f64; 2] {
        let rise_m = to.altitude_m - from_altitude_m;
        let length_m = if rise_m == 0.0 { run_m } else { DVec2::new(run_m, rise_m).length() };
        let (speed, delay) = match action {
            Action::TakeStairs(_) => (STAIRS_SPEED, 0.0),
            _ => (to.speed, uphill_delay(rise_m, run_m)),
        };
        let level_s = length_m / (self.settings.walk_m_per_s * speed);
        [level_s, level_s * delay]
    }

    /// The cost of a step, and the exposed run after it.
    #[inline]
    pub fn price(
        &self,
        run_m: f64,
        from_altitude_m: f64,
        to: Footing,
        action: Action,
        run: ExposedRun,
    ) -> (Cost, ExposedRun) {
        if to.speed == 0.0 {
            return (Cost { distance: f64::INFINITY, ..Cost::default() }, run);
        }
        let [level_s, uphill_s] = self.times(run_m, from_altitude_m, to, action);
        let (price, run) = match self.price_of_crawling(to, action) {
            Some(price) => (price, RUN_OF_GETTING_UP),
            None if to.cover == Cover::Concealed || self.settings.exposure_weight == 0.0 => {
                (0.0, 0)
            }
            None => {
                let cells = if run_m > LONGEST_STEP_M { run_m.round() as ExposedRun } else { 1 };
                let run = run.saturating_add(cells).min(LONGEST_RUN);
                (self.exposure_prices[usize::from(run - 1)], run)
            }
        };
        let wait_s = self.wait_for(action).unwrap_or(0.0);
        let (opening_s, climbing_s) =
            if action.is_a_climb() { (0.0, wait_s) } else { (wait_s, 0.0) };
        let cost = Cost {
            distance: level_s + opening_s,
            slope: uphill_s * self.settings.slope_weight,
            exposure: (level_s + uphill_s + climbing_s) * price,
            climbing: climbing_s * self.settings.climbing_weight,
        };
        (cost, run)
    }

    /// The cost of steps in a row, and the exposed run after them.
    pub fn price_all(
        &self,
        from: PathPoint,
        steps: impl Iterator<Item = PathPoint>,
        run: ExposedRun,
    ) -> (Cost, ExposedRun) {
        let (cost, run, _) = steps.fold((Cost::default(), run, from), |(sum, run, from), to| {
            let run_m = from.position.at().distance(to.position.at());
            let (cost, run) =
                self.price(run_m, from.footing.altitude_m, to.footing, to.action, run);
            (sum.plus(cost), run, to)
        });
        (cost, run)
    }

    pub fn cost_of(&self, path: &[PathPoint]) -> Cost {
        self.price_all(path[0], path[1..].iter().copied(), self.first_run(&path[0])).0
    }

    /// The cost of walking a line, in pieces that end wherever the ground changes and are at most `step_m` long.
    /// If sight counts, the line is taken to begin after a long exposed run.
    pub fn cost_along(&self, line: Segment, floor: u8, step_m: f64, counts_sight: bool) -> f64 {
        let (length_m, at) = (line.length(), |share| Position::of(line.along(share), floor));
        let count = (length_m / step_m).ceil().max(1.0);
        let mut changes: Vec<f64> = self.terrain.fixed.grounds.changes_along(line, floor).collect();
        // The slope changes at the relief's lines. A piece across one would cut the corner, and seem cheaper than it is.
        let relief = self.terrain.layout().relief.iter().filter(|it| it.spacing_m >= step_m);
        changes.extend(relief.flat_map(|relief| relief.lines_along(line)));
        changes.sort_by(|a, b| b.total_cmp(a));
        let (mut sum, mut run, mut share, mut nth) = (0.0, LONGEST_RUN, 0.0, 1.0);
        let mut altitude_m = self.terrain.altitude(at(0.0));
        while nth <= count && sum < f64::INFINITY {
            let next = changes.pop_if(|change| *change < nth / count).unwrap_or_else(|| {
                nth += 1.0;
                (nth - 1.0) / count
            });
            if (next - share) * length_m > 1e-6 {
                let (middle, next_altitude_m) =
                    (at(f64::midpoint(share, next)), self.terrain.altitude(at(next)));
                let cover = match counts_sight {
                    true => self.cover(middle.at(), self.terrain.altitude(middle)),
                    false => Cover::Concealed,
                };
                let to =
                    Footing { altitude_m: next_altitude_m, speed: self.speed_at(middle), cover };
                let (cost, next_run) =
                    self.price((next - share) * length_m, altitude_m, to, Action::Move, run);
                (sum, run, share, altitude_m) =
                    (sum + cost.total(), next_run, next, next_altitude_m);
            }
        }
        sum
    }

    /// The longest step that misses nothing of the relief, or of what the mover prefers.
    pub fn step_for_the_ground_m(&self) -> f64 {
        let of_the_relief_m =
            self.terrain.layout().relief.as_ref().map_or(f64::INFINITY, |it| it.spacing_m / 2.0);
        if self.settings.formation_width_m > 0.0 {
            of_the_relief_m.min(self.settings.formation_width_m)
        } else {
            of_the_relief_m
        }
        .max(1.0)
    }

    /// The exposed run with which a path begins. In prone cover, it begins lying down.
    pub fn first_run(&self, start: &PathPoint) -> ExposedRun {
        if self.crawls(start) { RUN_OF_GETTING_UP } else { 0 }
    }

    /// A straight line as steps of a cell or less, without its start.
    pub fn steps_between(&self, from: PathPoint, to: PathPoint) -> impl Iterator<Item = PathPoint> {
        let line = Segment::new(from.position.at(), to.position.at());
        let is_one_step = line.length() <= LONGEST_STEP_M || to.action.is_a_climb();
        let count = if is_one_step { 1 } else { line.length().ceil() as u32 };
        let step = move |nth: u32| {
            let share = f64::from(nth) / f64::from(count);
            let floor = if share <= 0.5 { from.position.floor } else { to.position.floor };
            let position = Position::of(line.along(share), floor);
            let Action::TakeStairs(_) = to.action else { return self.step_to(position) };
            let rise_m = to.footing.altitude_m - from.footing.altitude_m;
            let altitude_m = from.footing.altitude_m + rise_m * share;
            let footing =
                Footing { altitude_m, speed: 1.0, cover: self.cover(position.at(), altitude_m) };
            PathPoint { position, footing, action: to.action }
        };
        (1..count).map(step).chain([to])
    }

    /// Whether a route may go straight between two points. A doorway is passed only by a line that
    /// begins or ends in it, so that no route goes through one without saying so.
    pub fn is_straight_way(&self, from: Position, to: Position) -> bool {
        let line = Segment::new(from.at(), to.at());
        let radius_m = self.terrain.layout().body_radius_m;
        let is_in_doorway = |door, leaf: Segment| {
            self.may(Action::GoThroughDoor(door))
                && line.ends().iter().any(|end| Segment::point(*end).comes_within(leaf, radius_m))
        };
        from.floor == to.floor && self.terrain.fixed.is_clear(line, from.floor, is_in_doorway)
    }

    /// The regions that a position is in. A doorway is in those on both of its sides.
    pub fn regions_of(&self, position: Position) -> Vec<Region> {
        let (fixed, at) = (&self.terrain.fixed, position.at());
        let radius_m = fixed.layout.body_radius_m;
        let touched = fixed.barriers.within(Segment::point(at), position.floor, radius_m);
        let sides =
            touched.filter(|it| matches!(it.solidity, Solidity::Leaf(_))).flat_map(|door| {
                let normal = door.edge.vector().perp().normalize() * radius_m;
                [normal, -normal].map(|outward| door.edge.nearest(at) + outward)
            });
        let points = sides.chain([at]).map(|at| Position::of(at, position.floor));
        let mut regions: Vec<Region> = points.filter_map(|it| fixed.rooms.region_at(it)).collect();
        regions.sort_unstable();
        regions.dedup();
        regions
    }
}

//! What a place is like for the one who is moving, and what a step to it costs.

use glam::DVec2;

use super::threat_view::ThreatView;
use crate::geometry::Segment;
use crate::search::ExposedRun;
use crate::terrain::{Region, STAIRS_SPEED, Solidity, uphill_delay};
use crate::{Action, Cost, Cover, DoorState, Position, Posture, Settings, Terrain};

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

#[derive(Clone, Copy, Debug)]
pub(super) struct Footing {
    pub altitude_m: f64,
    /// The share of full speed.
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
}

impl<'a> CostModel<'a> {
    pub fn new(terrain: &'a Terrain, settings: &'a Settings) -> Self {
        let threat_views = settings.threats.iter().map(|it| ThreatView::new(terrain, it));
        let exposure_prices = EXPOSED_FACTORS.map(|it| (it - 1.0) * settings.exposure_weight);
        let crawling_price = Some(settings.walk_m_per_s / settings.crawl_m_per_s - 1.0)
            .filter(|price| *price < exposure_prices[usize::from(RUN_OF_GETTING_UP)]);
        Self {
            terrain,
            settings,
            threat_views: threat_views.collect(),
            exposure_prices,
            crawling_price,
        }
    }

    #[inline]
    pub fn is_seen(&self, at: DVec2, altitude_m: f64, posture: Posture) -> bool {
        let head = at.extend(altitude_m + posture.height_m());
        self.threat_views.iter().any(|it| it.sees(head))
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
        let speed = self.terrain.ground_speed(position);
        Footing { altitude_m, speed, cover: self.cover(position.at(), altitude_m) }
    }

    pub fn step_to(&self, position: Position) -> PathPoint {
        PathPoint { position, footing: self.footing(position), action: Action::Move }
    }

    pub fn crawls(&self, step: &PathPoint) -> bool {
        self.price_of_crawling(step.footing, step.action).is_some()
    }

    fn price_of_crawling(&self, footing: Footing, action: Action) -> Option<f64> {
        let is_possible = footing.cover == Cover::Prone && !matches!(action, Action::TakeStairs(_));
        self.crawling_price.filter(|_| is_possible)
    }

    pub fn may(&self, action: Action) -> bool {
        self.wait_for(action).is_some()
    }

    /// The seconds spent opening a door, or none if it stays shut.
    pub fn wait_for(&self, action: Action) -> Option<f64> {
        let Action::GoThroughDoor(door) = action else { return Some(0.0) };
        match self.terrain.door_states()[door] {
            DoorState::Open => Some(0.0),
            DoorState::Shut => self.settings.door_opening_s,
            DoorState::Locked => None,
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
        let cost = Cost {
            distance: level_s + self.wait_for(action).unwrap_or(0.0),
            slope: uphill_s * self.settings.slope_weight,
            exposure: (level_s + uphill_s) * price,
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

    /// The exposed run with which a path begins. In prone cover, it begins lying down.
    pub fn first_run(&self, start: &PathPoint) -> ExposedRun {
        if self.crawls(start) { RUN_OF_GETTING_UP } else { 0 }
    }

    /// A straight line as steps of a cell or less, without its start.
    pub fn steps_between(&self, from: PathPoint, to: PathPoint) -> impl Iterator<Item = PathPoint> {
        let line = Segment::new(from.position.at(), to.position.at());
        let count = if line.length() > LONGEST_STEP_M { line.length().ceil() as u32 } else { 1 };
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

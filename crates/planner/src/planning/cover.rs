//! Finding a place that no threat sees.

use glam::DVec2;

use super::cost_model::CostModel;
use super::grid::Grid;
use super::{Planning, SearchFailure, smoothing};
use crate::geometry::Segment;
use crate::{NoRoute, Outcome, Position, Posture, Settings, Subject, Terrain};

/// How much more than a body's radius a spot keeps from what hides it.
const GAP_M: f64 = 0.1;
const SPOT_SPACING_M: f64 = 0.75;
const MOST_SPOTS: usize = 48;

/// What counts as cover.
#[derive(Clone, Copy)]
pub(super) struct CoverCriteria {
    near: Position,
    within_m: f64,
    lowest: Posture,
}

impl Terrain {
    /// The cheapest route to a place that hides a whole body from every threat, in a posture no
    /// lower than `lowest`, and no more than `within_m` (at most 99) from the start. The route's
    /// `posture_at_goal` is the highest that is hidden there.
    ///
    /// ```
    /// use sandtable_planner::{Layout, Outcome, Position, Posture, Settings, Terrain, Threat, Wall};
    ///
    /// let mut layout = Layout::new([0.0, 0.0], [40.0, 40.0]);
    /// layout.walls.push(Wall::new([15.0, 12.0], [25.0, 12.0]).with_height(2.0));
    /// let terrain = Terrain::new(layout)?;
    /// let (start, threat) = (Position::new(10.0, 10.0), Threat::new(Position::new(20.0, 35.0)));
    /// let mut settings = Settings::default();
    /// settings.threats.push(threat);
    ///
    /// let outcome = terrain.find_cover(start, 15.0, Posture::Crouching, &settings);
    /// let Outcome::Route(route) = outcome else { panic!("{outcome:?}") };
    /// assert!(terrain.can_see(threat.eyes, start.eyes(Posture::Crouching)));
    /// assert!(!terrain.can_see(threat.eyes, route.goal.eyes(route.posture_at_goal)));
    /// # Ok::<(), sandtable_planner::LayoutError>(())
    /// ```
    pub fn find_cover(
        &self,
        start: Position,
        within_m: f64,
        lowest: Posture,
        settings: &Settings,
    ) -> Outcome {
        let find = || {
            self.check_footing(start, Subject::Start)?;
            if !(0.0..=99.0).contains(&within_m) {
                return Err(NoRoute::BadSetting("cover must be sought within 0 to 99 m"));
            }
            let mut planning = Planning::new(self, settings, None)?;
            let criteria = CoverCriteria { near: start, within_m, lowest };
            let grid = Grid::around(
                &self.fixed,
                start.at(),
                within_m,
                planning.floors_with_cells([start; 2]),
            );
            match planning.search(grid, start, Objective::Hide(criteria)) {
                Ok(path) => {
                    let mut route = smoothing::route(&planning.cost_model, &path, false);
                    route.posture_at_goal =
                        criteria.posture_at(&planning.cost_model, route.goal).unwrap_or(lowest);
                    Ok(Outcome::Route(route))
                }
                Err(SearchFailure::OutOfBudget) => Ok(Outcome::OutOfBudget),
                Err(SearchFailure::Exhausted { .. } | SearchFailure::Outgrown) => {
                    Err(NoRoute::NoCover)
                }
            }
        };
        find().unwrap_or_else(Outcome::NoRoute)
    }
}

impl CoverCriteria {
    /// The highest posture in which a body is hidden to both shoulders, if this place will do.
    pub fn posture_at(self, cost_model: &CostModel, position: Position) -> Option<Posture> {
        let (terrain, at) = (cost_model.terrain, position.at());
        if at.distance(self.near.at()) > self.within_m {
            return None;
        }
        let shoulders = cost_model.settings.threats.iter().flat_map(|threat| {
            let across = (threat.eyes.position.at() - at).normalize_or_zero().perp();
            [1.0, -1.0].map(|side| at + across * side * terrain.layout().body_radius_m * 0.9)
        });
        let altitude_m = terrain.altitude(position);
        let is_hidden = |posture: &Posture| {
            let mut parts = std::iter::once(at).chain(shoulders.clone());
            !parts.any(|part| cost_model.is_seen(part, altitude_m, *posture))
        };
        let postures = [Posture::Standing, Posture::Crouching, Posture::Prone].into_iter();
        let posture =
            postures.filter(|it| it.height_m() >= self.lowest.height_m()).find(is_hidden)?;
        terrain.check_footing(position, Subject::Goal).is_ok().then_some(posture)
    }

    /// The nearest good places right beside walls and obstacles. Rooms have no cells to offer them,
    /// and outside the cells may miss the shadow of something narrow.
    pub fn spots_by_obstacles(self, cost_model: &CostModel) -> Vec<Position> {
        let (fixed, near) = (&cost_model.terrain.fixed, self.near);
        let distance_m = fixed.layout.body_radius_m + GAP_M;
        let edges = fixed.barriers.within(
            Segment::point(near.at()),
            near.floor,
            self.within_m + distance_m,
        );
        let beside = |edge: Segment| {
            let count = (edge.length() / SPOT_SPACING_M).ceil() as u32;
            let outward = edge.vector().perp().normalize() * distance_m;
            let feet =
                (0..count).map(move |nth| edge.along((f64::from(nth) + 0.5) / f64::from(count)));
            let in_the_lee = cost_model.settings.threats.iter().flat_map(move |threat| {
                let behind = |it: DVec2| {
                    it + (it - threat.eyes.position.at()).normalize_or_zero() * distance_m
                };
                [edge.from, edge.along(0.5)].map(behind)
            });
            feet.flat_map(move |foot| [foot + outward, foot - outward]).chain(in_the_lee)
        };
        let spots = edges.flat_map(|barrier| beside(barrier.edge));
        let spots = spots.map(|it| [it.distance(near.at()), it.x, it.y]);
        let mut spots: Vec<[f64; 3]> = spots.filter(|it| it[0] <= self.within_m).collect();
        spots.sort_unstable_by(|a, b| a.partial_cmp(b).unwrap_or(std::cmp::Ordering::Equal));
        spots.dedup();

        let spots = spots.into_iter().map(|[_, x, y]| Position::of(DVec2::new(x, y), near.floor));
        // Those beyond a wall are near but may be a long walk away, so they must not crowd out the rest.
        let region = fixed.rooms.region_at(near);
        let (here, beyond): (Vec<_>, Vec<_>) =
            spots.partition(|it| fixed.rooms.region_at(*it) == region);
        let best = |spots: Vec<Position>| {
            spots
                .into_iter()
                .filter(|it| self.posture_at(cost_model, *it).is_some())
                .take(MOST_SPOTS)
        };
        best(here).chain(best(beyond)).collect()
    }
}

pub(super) enum Objective {
    Reach(Position),
    Hide(CoverCriteria),
}

//! Where a person can step over something, vault it, or climb through a window.

use glam::DVec2;

use super::barrier::Barrier;
use super::{MARGIN_M, Solidity, StaticTerrain};
use crate::geometry::{SLACK, Segment, sides};
use crate::{Action, Feature, Position};

/// Each way over a wall or an obstacle, with the greatest height and depth that it crosses.
const WAYS_OVER: [(Action, f64, f64); 2] =
    [(Action::StepOver, 0.5, 3.0), (Action::Vault, 1.3, 0.5)];
const SPACING_M: f64 = 1.5;
const MOST_TO_A_SIDE: f64 = 2_000.0;

impl StaticTerrain {
    /// The two ends of each climb that begins at a barrier, with its action.
    pub(super) fn climbs_over(&self, barrier: &Barrier) -> Vec<([Position; 2], Action)> {
        let height_m = barrier.height_m();
        let way_over = WAYS_OVER
            .into_iter()
            .find(|(_, most_m, _)| (SLACK..most_m + SLACK).contains(&height_m));
        let way = match barrier.feature {
            _ if self.is_for_a_vehicle => None,
            Feature::Window(window) if !self.layout.windows[window].is_barred => {
                Some((Action::ClimbThroughWindow(window), height_m, 0.0))
            }
            Feature::Wall(_) | Feature::Obstacle(_) => way_over,
            _ => None,
        };
        let Some((action, highest_m, deepest_m)) = way else { return Vec::new() };
        let (edge, floor, clearance_m) =
            (barrier.edge, barrier.floor, self.layout.body_radius_m + MARGIN_M);
        let is_crossed = |other: Barrier| {
            let is_low = matches!(other.feature, Feature::Wall(_) | Feature::Obstacle(_))
                && other.solidity == Solidity::Solid
                && (SLACK..highest_m + SLACK).contains(&other.height_m());
            is_low || other.feature == barrier.feature
        };
        let can_stand = |at: DVec2| {
            self.struck(Segment::point(at), floor).next().is_none()
                && self.region_if_free(Position::of(at, floor)).is_some()
        };
        let climb = |(foot, across): (DVec2, DVec2)| {
            let from = Some(foot - across * clearance_m).filter(|from| can_stand(*from))?;
            let beyond = foot + across * self.depth_m(barrier, foot, across, deepest_m)?;
            // The far side may slant, and then takes longer to get clear of.
            let to = [1.0, 2.0]
                .map(|times| beyond + across * clearance_m * times)
                .into_iter()
                .find(|to| can_stand(*to))?;
            let is_open = self.struck(Segment::new(from, to), floor).all(is_crossed);
            is_open.then_some(([from, to].map(|end| Position::of(end, floor)), action))
        };
        let (count, normal) = (
            (edge.length() / SPACING_M).ceil().min(MOST_TO_A_SIDE),
            edge.vector().perp().normalize(),
        );
        let feet = (0..count as u32).map(|nth| edge.along((f64::from(nth) + 0.5) / count));
        feet.flat_map(|foot| [(foot, normal), (foot, -normal)]).filter_map(climb).collect()
    }

    /// How far it is through a barrier's wall or obstacle, unless that is more than `most_m`.
    fn depth_m(&self, barrier: &Barrier, foot: DVec2, across: DVec2, most_m: f64) -> Option<f64> {
        let Feature::Obstacle(obstacle) = barrier.feature else { return Some(0.0) };
        let through = Segment::new(foot, foot + across * (most_m + SLACK));
        let crossings = sides(&self.layout.obstacles[obstacle].outline)
            .filter_map(|side| through.crossing(side));
        crossings.map(|share| share * most_m).filter(|depth_m| *depth_m > 1e-6).reduce(f64::min)
    }
}

//! What a new route has to reckon with: the shapes, and the routes laid before it.
//!
//! Costs are in points of length that a route would go out of its way to avoid the thing.

use glam::Vec2;

use crate::index::Index;
use crate::route::{length, segments};
use crate::{Rect, Shape};

pub(super) const BEND_COST: f32 = 50.0;
pub(super) const CROSSING_COST: f32 = 280.0;
/// The cost of lying on another route. No tidy route costs this much in crossings.
pub(super) const SHARING_COST: f32 = 5_000.0;
const COLLISION_COST: f32 = 50_000.0;
/// Parallel lines that are closer than this read as one.
pub(super) const MIN_LANE_GAP: f32 = 9.0;
const MIN_SHAPE_GAP: f32 = 4.0;

/// Effort is counted in index entries looked at, which keeps the result free of the clock.
const BASE_EFFORT: usize = 40_000_000;
const EFFORT_PER_ROUTE: usize = 20_000;

pub(super) struct Field {
    pub obstacles: Index,
    pub lanes: Index,
    spent: usize,
    budget: usize,
}

impl Field {
    pub fn new(shapes: &[Shape], route_count: usize) -> Self {
        Self {
            obstacles: Index::of(shapes.iter().flat_map(Shape::rects)),
            lanes: Index::new(2 * route_count),
            spent: 0,
            budget: BASE_EFFORT + EFFORT_PER_ROUTE * route_count,
        }
    }

    /// Returns the lanes' numbers, by which they can be lifted again.
    pub fn lay(&mut self, points: &[Vec2]) -> Vec<usize> {
        segments(points).map(|segment| self.lanes.insert(segment)).collect()
    }

    pub fn lift(&mut self, lanes: &[usize]) {
        lanes.iter().for_each(|&lane| self.lanes.remove(lane));
    }

    pub fn spend(&mut self, effort: usize) {
        self.spent = self.spent.saturating_add(effort);
    }

    pub fn effort(&self) -> usize {
        self.obstacles.effort() + self.lanes.effort() + self.spent
    }

    pub fn has_budget(&self) -> bool {
        self.effort() < self.budget
    }

    /// The cost of what the polyline runs into.
    pub fn penalty(&self, points: &[Vec2]) -> f32 {
        segments(points).map(|segment| self.segment_penalty(segment)).sum()
    }

    /// The best of the candidates and its penalty. Each comes with a cost of its own.
    pub fn cheapest(&self, mut candidates: Vec<(f32, Vec<Vec2>)>) -> Option<(f32, Vec<Vec2>)> {
        candidates.sort_by(|a, b| a.0.total_cmp(&b.0));
        let mut best = None;
        let mut best_total = f32::INFINITY;
        for (cost, points) in candidates {
            if cost >= best_total {
                break;
            }
            if !self.has_budget() {
                return best.or(Some((0.0, points)));
            }
            let penalty = self.penalty(&points);
            if cost + penalty < best_total {
                best_total = cost + penalty;
                best = Some((penalty, points));
            }
        }
        best
    }

    fn segment_penalty(&self, segment: Rect) -> f32 {
        let axis = axis_of(segment);
        let across = Vec2::AXES[1 - axis];
        let collisions = self.obstacles.overlapping(segment.padded(across * MIN_SHAPE_GAP)).count();
        let lanes = self.lanes.overlapping(segment.padded(across * MIN_LANE_GAP).grown(0.5));
        let cost = |lane| if axis_of(lane) == axis { SHARING_COST } else { CROSSING_COST };
        collisions as f32 * COLLISION_COST + lanes.map(cost).sum::<f32>()
    }
}

/// The cost of a polyline's own length and bends.
pub(super) fn form_cost(points: &[Vec2]) -> f32 {
    length(points) + BEND_COST * points.len().saturating_sub(2) as f32
}

/// The axis along which a segment runs.
pub(super) fn axis_of(segment: Rect) -> usize {
    usize::from(segment.min.x == segment.max.x)
}

//! What is underfoot, and the narrow strips of quicker ground that cells may miss, such as a plank over a stream.

use glam::DVec2;

use super::StaticTerrain;
use crate::geometry::{Polygons, SLACK, Segment, SpatialIndex, sides};
use crate::{Layout, Position};

/// A strip that is this wide always has a row of cells on it.
const AMPLE_M: f64 = 1.5;
/// How far from an outline the ground on each side of it is tried.
const BESIDE_M: f64 = 0.05;
const SPACING_M: f64 = 1.0;
const MOST_TRIES_TO_A_SIDE: f64 = 2_000.0;
const MOST_POINTS_TO_A_STRIP: usize = 64;

#[derive(Debug)]
pub(crate) struct Grounds {
    pub outlines: Polygons,
    /// The sides of all outlines, each with its floor. There are none if all ground is alike.
    pub edges: Vec<(Segment, u8)>,
    pub edge_index: SpatialIndex,
    pub has_roads: bool,
}

impl Grounds {
    pub fn new(layout: &Layout) -> Self {
        let grounds = &layout.grounds;
        let varies = grounds.iter().any(|ground| ground.speed < 1.0 || ground.is_road);
        let edges = grounds
            .iter()
            .flat_map(|ground| sides(&ground.outline).map(|side| (side, ground.floor)));
        let edges: Vec<(Segment, u8)> =
            edges.filter(|(edge, _)| varies && edge.length() > SLACK).collect();
        Self {
            outlines: Polygons::new(grounds.iter().map(|ground| &ground.outline[..])),
            edge_index: SpatialIndex::for_long_lines(
                &edges.iter().map(|it| it.0).collect::<Vec<_>>(),
                0.0,
            ),
            edges,
            has_roads: grounds.iter().any(|ground| ground.is_road),
        }
    }

    /// How far along a line, from 0 to 1, the ground may change. One place may be given twice.
    pub fn changes_along(&self, line: Segment, floor: u8) -> impl Iterator<Item = f64> {
        let near = self.edge_index.near(line, SLACK).map(|edge| self.edges[edge]);
        near.filter_map(move |(edge, on)| line.crossing(edge).filter(|_| on == floor))
    }
}

impl StaticTerrain {
    /// Which of the layout's grounds is underfoot.
    #[inline]
    pub fn ground_at(&self, position: Position) -> Option<usize> {
        let grounds = &self.layout.grounds;
        if grounds.is_empty() {
            return None;
        }
        self.grounds
            .outlines
            .at(position.at())
            .filter(|ground| grounds[*ground].floor == position.floor)
            .max()
    }

    #[inline]
    pub(super) fn ground_speed(&self, position: Position) -> f64 {
        self.ground_at(position).map_or(1.0, |ground| self.layout.grounds[ground].speed)
    }

    /// Points along the middle of each narrow strip beside an edge that has slower ground on both sides.
    pub(super) fn strips_along(&self, edge: Segment) -> Vec<Vec<DVec2>> {
        let count = (edge.length() / SPACING_M).ceil().min(MOST_TRIES_TO_A_SIDE);
        let (normal, step) = (edge.vector().perp().normalize(), edge.vector() / count);
        let tried = (0..count as u32).map(|nth| edge.from + step * (f64::from(nth) + 0.5));
        let middles: Vec<Option<DVec2>> =
            tried.map(|point| self.middle_of_strip(point, normal)).collect();
        let strip = |run: &[Option<DVec2>]| {
            // One more step at each end leads onto the bank.
            let ends = [run[0]? - step, run[run.len() - 1]? + step];
            let inner = run.iter().flatten().step_by(run.len().div_ceil(MOST_POINTS_TO_A_STRIP));
            Some([ends[0]].into_iter().chain(inner.copied()).chain([ends[1]]).collect())
        };
        middles.chunk_by(|a, b| a.is_some() == b.is_some()).filter_map(strip).collect()
    }

    /// The middle of the strip that begins at this point of an outline, if a narrow one does.
    fn middle_of_strip(&self, point: DVec2, normal: DVec2) -> Option<DVec2> {
        let speed_at =
            |offset_m: f64| self.ground_speed(Position::of(point + normal * offset_m, 0));
        let (left, right) = (speed_at(BESIDE_M), speed_at(-BESIDE_M));
        let (quick, side) = if left > right { (left, 1.0) } else { (right, -1.0) };
        if left == right || speed_at(side * AMPLE_M) >= quick {
            return None;
        }
        let (mut on_m, mut off_m) = (BESIDE_M, AMPLE_M);
        while off_m - on_m > BESIDE_M {
            let between_m = f64::midpoint(on_m, off_m);
            *if speed_at(side * between_m) >= quick { &mut on_m } else { &mut off_m } = between_m;
        }
        Some(point + normal * side * on_m / 2.0)
    }
}

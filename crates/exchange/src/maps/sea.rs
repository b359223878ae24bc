//! Makes the sea of a coastline, which by OpenStreetMap's rule has the water on its right.

use std::collections::BTreeMap;

use glam::DVec2;
use sandtable_planner::Point;
use sandtable_planner::geometry::Polygons;

use super::shapes::{self, Area};

/// The width of the cut that parts the sea from the land.
const CUT_M: f64 = 0.1;
/// A coast that ends this near the map's edge is drawn on to it.
const NEAR_THE_EDGE_M: f64 = 25.0;

/// The parts of a map that lie on the seaward side of some lines. There are none if the lines do not divide it.
pub(super) fn areas(coasts: &[Vec<Point>], extent: [DVec2; 2]) -> Vec<Area> {
    let mut ends: BTreeMap<[u64; 2], usize> = BTreeMap::new();
    for end in coasts.iter().flat_map(|line| [line[0], line[line.len() - 1]]) {
        *ends.entry(end.map(f64::to_bits)).or_default() += 1;
    }
    let loose = ends.iter().filter(|it| *it.1 == 1).map(|it| DVec2::from(it.0.map(f64::from_bits)));
    let to_the_edge = loose.filter_map(|end| {
        let beyond = [extent[0] - 1.0, extent[1] + 1.0]
            .into_iter()
            .flat_map(|it| [end.with_x(it.x), end.with_y(it.y)]);
        let nearest = beyond.min_by(|a, b| a.distance(end).total_cmp(&b.distance(end)))?;
        (nearest.distance(end) < NEAR_THE_EDGE_M).then(|| vec![end.into(), nearest.into()])
    });
    let lines: Vec<Vec<Point>> = coasts.iter().cloned().chain(to_the_edge).collect();
    let cuts = lines.iter().flat_map(|line| shapes::band(line, CUT_M)).collect();
    let parts = shapes::without(&vec![shapes::rectangle(extent)], &cuts);
    let outlines = shapes::outlines(&parts);
    let polygons = Polygons::new(outlines.iter().map(Vec::as_slice));
    // For each part, the metres of coast that have it on their left and on their right.
    let mut shores = vec![[0.0; 2]; parts.len()];
    for pair in coasts.iter().flat_map(|line| line.windows(2)) {
        let [from, to] = [pair[0], pair[1]].map(DVec2::from);
        let left = (to - from).perp().normalize_or_zero() * 2.0 * CUT_M;
        for (side, offset) in [left, -left].into_iter().enumerate() {
            polygons
                .at(from.midpoint(to) + offset)
                .for_each(|part| shores[part][side] += from.distance(to));
        }
    }
    let is_sea = |[left, right]: [f64; 2]| right > 10.0 * left;
    parts.into_iter().zip(shores).filter(|it| is_sea(it.1)).map(|it| it.0).collect()
}

//! Lines of equal height, by marching squares.

use glam::DVec2;
use sandtable_planner::{Point, Terrain};

const MOST_LEVELS: f64 = 24.0;

pub(super) fn interval_m(terrain: &Terrain) -> Option<f64> {
    let heights = &terrain.layout().relief.as_ref()?.heights_m;
    let range =
        heights.iter().fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(*it), high.max(*it)));
    let least_m = ((range.1 - range.0) / MOST_LEVELS).max(0.2);
    (range.1 > range.0).then(|| super::round_length_m(least_m * 2.5))
}

pub(super) fn lines(terrain: &Terrain) -> Vec<[Point; 2]> {
    let (Some(relief), Some(interval_m)) = (&terrain.layout().relief, interval_m(terrain)) else {
        return Vec::new();
    };
    let (columns, mut lines) = (relief.columns, Vec::new());
    let corner = |index: usize| {
        let offset =
            DVec2::new((index % columns) as f64, (index / columns) as f64) * relief.spacing_m;
        (DVec2::from(relief.origin) + offset, relief.heights_m[index] / interval_m)
    };
    let [least, greatest] = terrain.layout().extent.map(DVec2::from);
    for first in (0..relief.heights_m.len() - columns).filter(|it| it % columns + 1 < columns) {
        let corners = [first, first + 1, first + columns + 1, first + columns].map(corner);
        let (low, high) = corners
            .iter()
            .fold((f64::MAX, f64::MIN), |(low, high), it| (low.min(it.1), high.max(it.1)));
        // Halfway between round heights, or level ground would be all contour.
        for level in
            ((low - 0.5).ceil() as i64..=(high - 0.5).floor() as i64).map(|it| it as f64 + 0.5)
        {
            let crossing = |side: usize| {
                let ((from, below), (to, above)) = (corners[side], corners[(side + 1) % 4]);
                ((below < level) != (above < level))
                    .then(|| from.lerp(to, (level - below) / (above - below)))
            };
            let crossings: Vec<DVec2> = (0..4).filter_map(crossing).collect();
            let pairs = crossings
                .chunks_exact(2)
                .filter(|it| it[0].cmpge(least).all() && it[0].cmple(greatest).all());
            lines.extend(pairs.map(|it| [it[0].into(), it[1].into()]));
        }
    }
    lines
}

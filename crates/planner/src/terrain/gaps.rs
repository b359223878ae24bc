//! The places between two barriers that a body fits through, but that cells may miss.

use glam::DVec2;

use super::StaticTerrain;
use super::barrier::Barrier;
use crate::geometry::{SLACK, Segment};

/// With this much room beyond a body's width, there is always a cell to step on.
const AMPLE_M: f64 = 1.5;
/// Two edges make a lane if the cosine of their angle is above this. A wider funnel has cells near its neck.
const LEAST_COSINE: f64 = 0.5;
const SPACING_M: f64 = 1.5;
const MOST_POINTS_TO_A_LANE: f64 = 64.0;

impl StaticTerrain {
    pub(super) fn widest_gap_m(&self) -> f64 {
        2.0 * self.layout.body_radius_m + AMPLE_M
    }

    /// The walls that would keep the middle of a body on the map.
    fn borders(&self) -> [Segment; 4] {
        let corners = self.corners();
        std::array::from_fn(|side| {
            let edge = Segment::new(corners[side], corners[(side + 1) % 4]);
            let outward = -edge.vector().perp().normalize() * self.layout.body_radius_m;
            Segment::new(edge.from + outward, edge.to + outward)
        })
    }

    /// The way from a vertex across each gap beside it.
    pub(super) fn gaps_at(&self, vertex: DVec2, floor: u8) -> Vec<DVec2> {
        let widths_m = 2.0 * self.layout.body_radius_m - SLACK..self.widest_gap_m();
        let near = self.barriers.within(Segment::point(vertex), floor, widths_m.end);
        let edges =
            near.filter(|barrier| barrier.solidity.is_planned()).map(|barrier| barrier.edge);
        let ways = edges.chain(self.borders()).map(|edge| edge.nearest(vertex) - vertex);
        ways.filter(|way| widths_m.contains(&way.length())).collect()
    }

    /// Points along the middle of each narrow lane between an edge on the ground and a later one. Not all are free.
    pub(super) fn lanes_beside(&self, first: Barrier) -> impl Iterator<Item = Vec<DVec2>> {
        let near = self.barriers.planned_near(first.edge, self.widest_gap_m());
        let later = near.filter(move |second| second.floor == 0 && second.number > first.number);
        let others = later.map(|second| second.edge).chain(self.borders());
        let sides = others.flat_map(|second| [second, Segment::new(second.to, second.from)]);
        sides.filter_map(move |second| self.lane(first.edge, second))
    }

    /// The lane between an edge and the left side of another, where they face each other.
    fn lane(&self, first: Segment, second: Segment) -> Option<Vec<DVec2>> {
        let along = second.vector().normalize();
        let cosine =
            Some(along.dot(first.vector().normalize()).abs()).filter(|it| *it > LEAST_COSINE)?;
        let width_m = |point: DVec2| along.perp_dot(point - second.from);
        let facing = part_where(first, |point| second.share_at(point), [0.0, 1.0])?;
        let widths_m = [2.0 * self.layout.body_radius_m - SLACK, self.widest_gap_m()];
        let narrow = part_where(facing, width_m, widths_m)?;
        let count = (narrow.length() / SPACING_M).ceil().clamp(1.0, MOST_POINTS_TO_A_LANE);
        // On a long lane they are further apart, but the first and last stay near its mouths.
        let inset = (SPACING_M / 2.0 / narrow.length()).min(0.5 / count);
        let middle = |nth: u32| {
            let share = inset + (1.0 - 2.0 * inset) * f64::from(nth) / (count - 1.0).max(1.0);
            let point = narrow.along(share);
            point - along.perp() * width_m(point) / (1.0 + cosine)
        };
        Some((0..count as u32).map(middle).collect())
    }
}

/// The part of a segment on which a linear measure is within bounds.
fn part_where(
    line: Segment,
    measure: impl Fn(DVec2) -> f64,
    [least, most]: [f64; 2],
) -> Option<Segment> {
    let [first, last] = line.ends().map(measure);
    if first.max(last) < least || first.min(last) > most {
        return None;
    }
    let share = |end: f64| (end.clamp(least, most) - first) / (last - first);
    let shares = if first == last { [0.0, 1.0] } else { [share(first), share(last)] };
    Some(Segment::new(line.along(shares[0]), line.along(shares[1])))
        .filter(|it| it.length() > SLACK)
}

/// A convex outline round the origin, without what is more than halfway across a gap. The outline
/// round the gap's other side gives way as much, so the two never close the gap between them.
pub(super) fn kept_to_its_half(outline: Vec<DVec2>, across: &DVec2) -> Vec<DVec2> {
    let beyond_m = |point: DVec2| point.dot(across.normalize()) - across.length() / 2.0;
    if outline.iter().all(|point| beyond_m(*point) <= SLACK) {
        return outline;
    }
    let mut kept = Vec::new();
    for (from, to) in outline.iter().zip(outline.iter().cycle().skip(1)) {
        let [before, after] = [*from, *to].map(beyond_m);
        kept.extend((before <= 0.0).then_some(*from));
        kept.extend((before * after < 0.0).then(|| from.lerp(*to, before / (before - after))));
    }
    kept.dedup_by(|point, before| point.distance(*before) < SLACK);
    kept
}

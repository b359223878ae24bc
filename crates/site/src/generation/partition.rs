//! Divides a floor into rooms by straight walls. Each wall has one door, so every room can be reached.

use std::ops::Range;

use crate::bounds;
use glam::DVec2;
use rand::RngExt;
use rand_pcg::Pcg32;
use sandtable_planner::geometry::{are_within, share_along, signed_area};

/// An outline's corners, anticlockwise.
pub(super) type Ring = Vec<DVec2>;

pub(super) const DOOR_M: f64 = 0.9;
/// How far a new wall keeps from a door or a flight of stairs.
const CLEARANCE_M: f64 = 0.8;
/// The least depth of a room, on average and at any corner.
const LEAST_DEPTHS_M: [f64; 2] = [2.2, 1.2];
const TRIES: usize = 12;

pub(super) fn sides(ring: &[DVec2]) -> impl Iterator<Item = [DVec2; 2]> {
    (0..ring.len()).map(|side| [ring[side], ring[(side + 1) % ring.len()]])
}

pub(super) fn area_m2(ring: &[DVec2]) -> f64 {
    signed_area(&ring.iter().map(DVec2::to_array).collect::<Vec<_>>())
}

/// Whether a body can step through a door on a line, without meeting a side of an outline.
pub(super) fn has_a_doorstep(ring: &[DVec2], middle: DVec2, inward: DVec2) -> bool {
    sides(ring).all(|side| !are_within(side, [middle + inward * 0.5, middle + inward * 0.7], 0.4))
}

#[derive(Default)]
pub(super) struct Partition {
    /// The unit direction that walls are along or square to.
    pub axis: DVec2,
    /// What no wall may come near: the doors so far, and the stairs.
    pub kept_clear: Vec<[DVec2; 2]>,
    pub rooms: Vec<Ring>,
    /// Each wall, with its door.
    pub walls: Vec<[[DVec2; 2]; 2]>,
}

impl Partition {
    /// Divides an area until each room is smaller than a size that is drawn from a range.
    pub fn divide(&mut self, rng: &mut Pcg32, ring: Ring, room_m2: &Range<f64>) {
        let tries = if area_m2(&ring) > rng.random_range(room_m2.clone()) { TRIES } else { 0 };
        match (0..tries).find_map(|nth| self.cut(rng, &ring, nth >= TRIES / 2)) {
            Some(parts) => parts.into_iter().for_each(|part| self.divide(rng, part, room_m2)),
            None => self.rooms.push(ring),
        }
    }

    /// Tries one wall, across the longer way of an area unless `is_lengthwise`. Gives the two parts if it fits.
    fn cut(&mut self, rng: &mut Pcg32, ring: &[DVec2], is_lengthwise: bool) -> Option<[Ring; 2]> {
        let [least, greatest] =
            bounds(ring.iter().map(|it| DVec2::new(self.axis.dot(*it), self.axis.perp_dot(*it))));
        let way = usize::from(((greatest - least).y > (greatest - least).x) != is_lengthwise);
        let normal = [self.axis, self.axis.perp()][way];
        let level = ((least[way] + (greatest - least)[way] * rng.random_range(0.3..0.7)) * 10.0)
            .round()
            / 10.0;

        let crossing = |(side, [from, to]): (usize, [DVec2; 2])| {
            let [before, after] = [from, to].map(|end| normal.dot(end) - level);
            ((before > 0.0) != (after > 0.0))
                .then(|| (side, from.lerp(to, before / (before - after))))
        };
        let mut crossings: Vec<(usize, DVec2)> =
            sides(ring).enumerate().filter_map(crossing).collect();
        crossings.sort_by(|a, b| normal.perp_dot(a.1).total_cmp(&normal.perp_dot(b.1)));
        let span_m = |pair: &&[(usize, DVec2); 2]| pair[0].1.distance(pair[1].1);
        let mut ends =
            *crossings.as_chunks::<2>().0.iter().max_by(|a, b| span_m(a).total_cmp(&span_m(b)))?;
        ends.sort_by_key(|(side, _)| *side);
        let [(first, from), (second, to)] = ends;
        let (wall, length_m) = ([from, to], from.distance(to));
        let parts = [
            [&[from], &ring[first + 1..=second], &[to]].concat(),
            [&[to], &ring[second + 1..], &ring[..=first], &[from]].concat(),
        ];

        let is_beside = |corner: &DVec2| {
            (0.3..length_m - 0.3).contains(&(share_along(wall, *corner) * length_m))
        };
        let fits = length_m >= 2.0
            && parts.iter().all(|part| area_m2(part) >= length_m * LEAST_DEPTHS_M[0])
            && ring
                .iter()
                .filter(|it| is_beside(it))
                .all(|corner| (normal.dot(*corner) - level).abs() >= LEAST_DEPTHS_M[1])
            && ring.iter().all(|corner| wall.iter().all(|end| end.distance(*corner) > 0.2))
            && self.kept_clear.iter().all(|line| !are_within(*line, wall, CLEARANCE_M));
        let along = fits.then(|| (to - from) / length_m)?;
        let middle = from + along * (rng.random_range(0.8..length_m - 0.8) * 20.0).round() / 20.0;
        [normal, -normal]
            .iter()
            .all(|inward| has_a_doorstep(ring, middle, *inward))
            .then_some(())?;
        let door = [-0.5, 0.5].map(|share| middle + along * DOOR_M * share);
        self.kept_clear.push(door);
        self.walls.push([wall, door]);
        Some(parts)
    }
}

//! The exact points at which routes turn: doorways, the ends of stairs, and corners.

use std::collections::BTreeSet;
use std::f64::consts::{FRAC_PI_2, PI, TAU};
use std::sync::OnceLock;

use glam::DVec2;

use super::{Fixed, OUTSIDE, Region, Solidity};
use crate::geometry::{Buckets, SLACK, Segment, angle_of, direction_of};
use crate::{Action, Position};

/// How much more than a body's radius a landmark keeps from what it skirts.
const MARGIN_M: f64 = 0.05;
/// A doorway is entered squarely, from this far beyond a body's radius if there is room.
const DOORSTEP_M: f64 = 0.25;

#[derive(Debug)]
pub(crate) struct Landmark {
    pub position: Position,
    pub role: Role,
    /// None for a doorway, which lies between two.
    pub region: Option<Region>,
    /// The landmarks to which a door or stairs lead from here.
    pub passages: Vec<(usize, Action)>,
    straight_ways: OnceLock<Vec<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    /// With the two directions in which one would go on round it.
    Corner([DVec2; 2]),
    /// Before a door, or at an end of stairs.
    Entrance,
    Doorway,
}

#[derive(Debug)]
pub(crate) struct Landmarks {
    pub all: Vec<Landmark>,
    pub by_region: Vec<Vec<usize>>,
    /// Those outside that are no corners, and an index of them.
    entrances: Vec<usize>,
    index: Buckets,
}

impl Landmarks {
    pub fn new(fixed: &Fixed) -> Self {
        let (by_region, index) =
            (vec![Vec::new(); fixed.rooms.all.len() + 1], Buckets::of_boxes(&[]));
        let mut landmarks = Self { all: Vec::new(), by_region, entrances: Vec::new(), index };
        let mut seen = BTreeSet::new();
        for barrier in fixed.barriers.all() {
            if let Solidity::Leaf(door) = barrier.solidity {
                landmarks.add_door(fixed, door, barrier.edge, barrier.floor);
            }
            for end in barrier.edge.ends().into_iter().filter(|_| is_planned(barrier.solidity)) {
                if seen.insert((barrier.floor, (end * 1e4).round().to_array().map(|it| it as i64)))
                {
                    landmarks.add_corner(fixed, end, barrier.floor);
                }
            }
        }
        (0..fixed.layout.stairs.len()).for_each(|flight| landmarks.add_stairs(fixed, flight));
        let Self { all, by_region, .. } = landmarks;
        let entrances: Vec<usize> = by_region[OUTSIDE]
            .iter()
            .copied()
            .filter(|it| all[*it].role == Role::Entrance)
            .collect();
        let points: Vec<Segment> =
            entrances.iter().map(|it| Segment::point(all[*it].position.at())).collect();
        Self { all, by_region, entrances, index: Buckets::of_boxes(&points) }
    }

    /// At least the doorsteps and stairs outside that are within a distance of a line.
    pub fn entrances_near(&self, line: Segment, distance_m: f64) -> Vec<usize> {
        self.index.near(line, distance_m).map(|it| self.entrances[it]).collect()
    }

    /// The landmarks of the same region that can be walked to in a straight line. Outside, where
    /// they are many, only by lines that a taut string would follow.
    pub fn straight_ways(&self, fixed: &Fixed, from: usize) -> &[usize] {
        let here = &self.all[from];
        let is_reached = |other: &usize| {
            let there = &self.all[*other];
            let line = Segment::new(here.position.at(), there.position.at());
            let grazes = |it: &Landmark| match it.role {
                Role::Corner(onward) => {
                    let [a, b] = onward.map(|it| line.vector().perp_dot(it));
                    a.min(b) > -1e-3 || a.max(b) < 1e-3
                }
                Role::Entrance | Role::Doorway => true,
            };
            *other != from
                && (here.region != Some(OUTSIDE) || (grazes(here) && grazes(there)))
                && fixed.is_clear(line, here.position.floor, |_, _| false)
        };
        here.straight_ways.get_or_init(|| {
            let others = here.region.iter().flat_map(|region| &self.by_region[*region]);
            others.copied().filter(is_reached).collect()
        })
    }

    fn add(&mut self, position: Position, role: Role, region: Option<Region>) -> usize {
        if let Some(region) = region {
            self.by_region[region].push(self.all.len());
        }
        let (passages, straight_ways) = (Vec::new(), OnceLock::new());
        self.all.push(Landmark { position, role, region, passages, straight_ways });
        self.all.len() - 1
    }

    /// A wide door is crossed at its middle, by either jamb, and about every metre between.
    fn add_door(&mut self, fixed: &Fixed, door: usize, leaf: Segment, floor: u8) {
        const MOST_TO_A_SIDE: f64 = 12.0;
        let spare_m = leaf.length() / 2.0 - fixed.layout.body_radius_m - MARGIN_M;
        let to_a_side = spare_m.round().clamp(0.0, MOST_TO_A_SIDE) as i32;
        for nth in -to_a_side..=to_a_side {
            let aside_m = spare_m * f64::from(nth) / f64::from(to_a_side.max(1));
            self.add_crossing(
                fixed,
                door,
                leaf,
                Position::of(leaf.along(0.5 + aside_m / leaf.length()), floor),
            );
        }
    }

    fn add_crossing(&mut self, fixed: &Fixed, door: usize, leaf: Segment, crossing: Position) {
        let (middle, floor, normal) =
            (crossing.at(), crossing.floor, leaf.vector().perp().normalize());
        let doorsteps = [normal, -normal].map(|outward| {
            [DOORSTEP_M, MARGIN_M].into_iter().find_map(|gap_m| {
                let at = middle + outward * (fixed.layout.body_radius_m + gap_m);
                let position = Position::of(at, floor);
                let region = region_if_free(fixed, position)?;
                // A breach may overlap a door.
                let is_this =
                    |_, other: Segment| other.distance_to(middle) < fixed.layout.body_radius_m;
                fixed
                    .is_clear(Segment::new(middle, at), floor, is_this)
                    .then_some((position, region))
            })
        });
        if doorsteps.iter().all(Option::is_some) {
            let doorway = self.add(crossing, Role::Doorway, None);
            for (position, region) in doorsteps.into_iter().flatten() {
                let doorstep = self.add(position, Role::Entrance, Some(region));
                self.all[doorstep].passages.push((doorway, Action::GoThroughDoor(door)));
                self.all[doorway].passages.push((doorstep, Action::Move));
            }
        }
    }

    fn add_stairs(&mut self, fixed: &Fixed, flight: usize) {
        let stairs = &fixed.layout.stairs[flight];
        let middle = Segment::new(stairs.ends[0], stairs.ends[1]).along(0.5);
        let ends = [0, 1].map(|up: u8| {
            let position = Position::of(stairs.ends[usize::from(up)].into(), stairs.floor + up);
            let is_clear =
                fixed.is_clear(Segment::new(position.at(), middle), position.floor, |_, _| false);
            Some((position, region_if_free(fixed, position).filter(|_| is_clear)?))
        });
        if let [Some(foot), Some(head)] = ends {
            let [foot, head] =
                [foot, head].map(|(at, region)| self.add(at, Role::Entrance, Some(region)));
            self.all[foot].passages.push((head, Action::TakeStairs(flight)));
            self.all[head].passages.push((foot, Action::TakeStairs(flight)));
        }
    }

    /// Where more than a half turn is free round a vertex, puts one or two landmarks so that the
    /// lines between them clear it.
    fn add_corner(&mut self, fixed: &Fixed, vertex: DVec2, floor: u8) {
        let meeting = fixed.barriers.within(Segment::point(vertex), floor, 1e-3);
        let far_ends = meeting.filter(|it| is_planned(it.solidity)).flat_map(|it| it.edge.ends());
        let mut bearings: Vec<f64> = far_ends
            .filter(|end| end.distance(vertex) > 1e-3)
            .map(|end| angle_of(end - vertex))
            .collect();
        bearings.sort_by(f64::total_cmp);
        bearings.extend(bearings.first().map(|first| first + TAU));
        let Some(free) = bearings.windows(2).find(|pair| pair[1] - pair[0] > PI + 1e-3) else {
            return;
        };
        let whole_turn = free[1] - free[0] - PI;
        let count = if whole_turn > FRAC_PI_2 + SLACK { 2 } else { 1 };
        let half_turn = whole_turn / f64::from(count) / 2.0;
        for nth in 0..count {
            let bearing = free[0] + FRAC_PI_2 + half_turn * f64::from(2 * nth + 1);
            let distance_m = (fixed.layout.body_radius_m + MARGIN_M) / libm::cos(half_turn);
            let position = Position::of(vertex + direction_of(bearing) * distance_m, floor);
            let onward =
                [-1.0, 1.0].map(|way| direction_of(bearing + way * (FRAC_PI_2 + half_turn)));
            if let Some(region) = region_if_free(fixed, position) {
                self.add(position, Role::Corner(onward), Some(region));
            }
        }
    }
}

fn is_planned(solidity: Solidity) -> bool {
    matches!(solidity, Solidity::Solid | Solidity::Leaf(_))
}

fn region_if_free(fixed: &Fixed, position: Position) -> Option<Region> {
    let is_free = fixed.is_on_the_map(position.at())
        && fixed.barriers.block_at(position).is_none()
        && fixed.is_clear(Segment::point(position.at()), position.floor, |_, _| false);
    fixed.rooms.region_at(position).filter(|_| is_free)
}

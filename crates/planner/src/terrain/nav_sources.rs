//! Where the nav points of one barrier, flight or edge of ground go.

use std::f64::consts::{FRAC_PI_2, FRAC_PI_6, PI, TAU};
use std::sync::OnceLock;

use glam::DVec2;

use super::barrier::Barrier;
use super::gaps::kept_to_its_half;
use super::{NavPoint, OUTSIDE, Region, Role, Solidity, StaticTerrain};
use crate::geometry::{SLACK, Segment, angle_of, direction_of};
use crate::{Action, Position};

/// How much more than a body's radius a nav point keeps from what it skirts.
pub(crate) const MARGIN_M: f64 = 0.05;
/// A doorway is entered squarely, from this far beyond a body's radius if there is room.
const DOORSTEP_M: f64 = 0.25;

pub(super) struct NavSource<'a> {
    fixed: &'a StaticTerrain,
    pub all: Vec<NavPoint>,
}

impl<'a> NavSource<'a> {
    pub fn new(fixed: &'a StaticTerrain) -> Self {
        Self { fixed, all: Vec::new() }
    }

    fn add(&mut self, position: Position, role: Role, region: Option<Region>) -> usize {
        let (passages, straight_ways) = (Vec::new(), OnceLock::new());
        self.all.push(NavPoint { position, role, region, passages, straight_ways });
        self.all.len() - 1
    }

    fn join(&mut self, from: usize, to: usize, action: Action) {
        self.all[from].passages.push((to as u32, action));
    }

    pub fn add_barrier(&mut self, number: usize) {
        let (fixed, mut vertices) = (self.fixed, Vec::new());
        for barrier @ Barrier { edge, floor, .. } in fixed.barriers.planned(number) {
            if let Solidity::Leaf(door) = barrier.solidity {
                self.add_door(door, edge, floor);
            }
            for vertex in edge.ends() {
                // A vertex belongs to the first barrier that ends at it.
                let is_earlier = |other: Barrier| {
                    other.number < barrier.number
                        && other.solidity.is_planned()
                        && other.edge.ends().iter().any(|end| end.distance(vertex) < 1e-4)
                };
                if !vertices.contains(&vertex)
                    && !fixed.barriers.within(Segment::point(vertex), floor, 1e-3).any(is_earlier)
                {
                    vertices.push(vertex);
                    self.add_corner(vertex, floor);
                }
            }
            if floor == 0 {
                fixed.lanes_beside(barrier).for_each(|lane| self.add_lane(lane));
            }
            for ([from, to], action) in fixed.climbs_over(&barrier) {
                let take_off = self.add(from, Role::TakeOff, fixed.rooms.region_at(from));
                let landing = self.add(to, Role::Landing, fixed.rooms.region_at(to));
                self.join(take_off, landing, action);
            }
        }
    }

    pub fn add_strips(&mut self, edge: usize) {
        if let (edge, 0) = self.fixed.grounds.edges[edge] {
            self.fixed.strips_along(edge).into_iter().for_each(|strip| self.add_lane(strip));
        }
    }

    /// Adds a door's crossings: at its middle, and if it is wide, by either jamb and about every metre.
    fn add_door(&mut self, door: usize, leaf: Segment, floor: u8) {
        const MOST_TO_A_SIDE: f64 = 12.0;
        let spare_m = leaf.length() / 2.0 - self.fixed.layout.body_radius_m - MARGIN_M;
        let to_a_side = spare_m.round().clamp(0.0, MOST_TO_A_SIDE) as i32;
        for nth in -to_a_side..=to_a_side {
            let aside_m = spare_m * f64::from(nth) / f64::from(to_a_side.max(1));
            self.add_crossing(
                door,
                leaf,
                Position::of(leaf.along(0.5 + aside_m / leaf.length()), floor),
            );
        }
    }

    fn add_crossing(&mut self, door: usize, leaf: Segment, crossing: Position) {
        let (middle, floor, normal) =
            (crossing.at(), crossing.floor, leaf.vector().perp().normalize());
        let doorsteps = [normal, -normal].map(|outward| {
            [DOORSTEP_M, MARGIN_M, 0.0].into_iter().find_map(|gap_m| {
                let at = middle + outward * (self.fixed.layout.body_radius_m + gap_m);
                let position = Position::of(at, floor);
                let region = self.fixed.region_if_free(position)?;
                // A breach may overlap a door.
                let is_this =
                    |_, other: Segment| other.distance_to(middle) < self.fixed.layout.body_radius_m;
                self.fixed
                    .is_clear(Segment::new(middle, at), floor, is_this)
                    .then_some((position, region))
            })
        });
        if doorsteps.iter().all(Option::is_some) {
            let doorway = self.add(crossing, Role::Doorway, None);
            for (position, region) in doorsteps.into_iter().flatten() {
                let doorstep = self.add(position, Role::Entrance, Some(region));
                self.join(doorstep, doorway, Action::GoThroughDoor(door));
                self.join(doorway, doorstep, Action::Move);
            }
        }
    }

    pub fn add_stairs(&mut self, flight: usize) {
        let stairs = &self.fixed.layout.stairs[flight];
        let middle = Segment::new(stairs.ends[0], stairs.ends[1]).along(0.5);
        let ends = [0, 1].map(|up: u8| {
            let position = Position::of(stairs.ends[usize::from(up)].into(), stairs.floor + up);
            let is_clear =
                self.fixed
                    .is_clear(Segment::new(position.at(), middle), position.floor, |_, _| false);
            Some((position, self.fixed.region_if_free(position).filter(|_| is_clear)?))
        });
        if let [Some(foot), Some(head)] = ends {
            let [foot, head] =
                [foot, head].map(|(at, region)| self.add(at, Role::Entrance, Some(region)));
            self.join(foot, head, Action::TakeStairs(flight));
            self.join(head, foot, Action::TakeStairs(flight));
        }
    }

    /// Adds a lane's points, and links each to the next, however far that is.
    fn add_lane(&mut self, points: Vec<DVec2>) {
        let mut last: Option<usize> = None;
        for position in points.into_iter().map(|point| Position::of(point, 0)) {
            if self.fixed.region_if_free(position) != Some(OUTSIDE) {
                continue;
            }
            let next = self.add(position, Role::Lane, Some(OUTSIDE));
            if let Some(last) = last.replace(next)
                && self.fixed.is_clear(
                    Segment::new(self.all[last].position.at(), position.at()),
                    0,
                    |_, _| false,
                )
            {
                self.join(last, next, Action::Move);
                self.join(next, last, Action::Move);
            }
        }
    }

    /// Where more than a half turn is free round a vertex, puts nav points so that the lines between
    /// them clear it: one or two, or more if they must keep close to pass through a gap.
    fn add_corner(&mut self, vertex: DVec2, floor: u8) {
        let meeting = self.fixed.barriers.within(Segment::point(vertex), floor, 1e-3);
        let far_ends = meeting.filter(|it| it.solidity.is_planned()).flat_map(|it| it.edge.ends());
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
        let (first, clearance_m) =
            (free[0] + FRAC_PI_2, self.fixed.layout.body_radius_m + MARGIN_M);
        let turns = (0..count).map(|nth| {
            direction_of(first + half_turn * f64::from(2 * nth + 1))
                * (clearance_m / libm::cos(half_turn))
        });
        let [before, after] = [first, first + whole_turn].map(|it| direction_of(it) * clearance_m);
        let roomy: Vec<DVec2> =
            [DVec2::ZERO, before].into_iter().chain(turns).chain([after]).collect();

        let gaps = self.fixed.gaps_at(vertex, floor);
        let outline = gaps.iter().fold(roomy.clone(), kept_to_its_half);
        // A way that leads into the vertex's own wall or obstacle, or nearly along it, crosses no gap.
        let open = FRAC_PI_6..free[1] - free[0] - FRAC_PI_6;
        let is_at_a_gap =
            gaps.iter().any(|across| open.contains(&(angle_of(*across) - free[0]).rem_euclid(TAU)));
        // With room to spare, the path goes straight on at the first and the last.
        let turning = if outline == roomy { 2..outline.len() - 1 } else { 1..outline.len() };
        for nth in turning {
            let position = Position::of(vertex + outline[nth], floor);
            let Some(region) = self.fixed.region_if_free(position) else { continue };
            self.add(position, if is_at_a_gap { Role::Gap } else { Role::Corner }, Some(region));
        }
    }
}

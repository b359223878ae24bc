//! Nav points, the exact places at which routes turn: doorways, the ends of stairs, corners and narrow lanes.

use std::collections::BTreeSet;
use std::f64::consts::{FRAC_PI_2, FRAC_PI_6, PI, TAU};
use std::sync::OnceLock;

use glam::DVec2;

use super::gaps::{is_planned, kept_to_its_half};
use super::{OUTSIDE, Region, Solidity, StaticTerrain};
use crate::geometry::{SLACK, Segment, SpatialIndex, angle_of, direction_of};
use crate::{Action, Position};

/// How much more than a body's radius a nav point keeps from what it skirts.
const MARGIN_M: f64 = 0.05;
/// A doorway is entered squarely, from this far beyond a body's radius if there is room.
const DOORSTEP_M: f64 = 0.25;

#[derive(Debug)]
pub(crate) struct NavPoint {
    pub position: Position,
    pub role: Role,
    /// The region that it is in. A doorway lies between two, and has none.
    pub region: Option<Region>,
    /// The nav points to which a door, stairs or a lane lead from here.
    pub passages: Vec<(usize, Action)>,
    straight_ways: OnceLock<Vec<usize>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Role {
    /// A corner, with the two directions in which one would go on round it.
    Corner([DVec2; 2]),
    /// A point before a door, or at an end of stairs.
    Entrance,
    Doorway,
    /// The middle of a narrow lane or strip outside. A plan that turns at every corner has no use for it.
    Lane,
}

#[derive(Debug)]
pub(crate) struct NavPoints {
    pub all: Vec<NavPoint>,
    pub by_region: Vec<Vec<usize>>,
    /// The nav points outside that cells cannot stand in for, at doors, stairs and gaps.
    among_cells: Vec<usize>,
    index: SpatialIndex,
}

impl NavPoints {
    pub fn new(fixed: &StaticTerrain) -> Self {
        let (by_region, index) =
            (vec![Vec::new(); fixed.rooms.all.len() + 1], SpatialIndex::of_boxes(&[]));
        let mut nav_points = Self { all: Vec::new(), by_region, among_cells: Vec::new(), index };
        let mut seen = BTreeSet::new();
        for barrier in fixed.barriers.all() {
            if let Solidity::Leaf(door) = barrier.solidity {
                nav_points.add_door(fixed, door, barrier.edge, barrier.floor);
            }
            for end in barrier.edge.ends().into_iter().filter(|_| is_planned(barrier.solidity)) {
                if seen.insert((barrier.floor, (end * 1e4).round().to_array().map(|it| it as i64)))
                {
                    nav_points.add_corner(fixed, end, barrier.floor);
                }
            }
        }
        (0..fixed.layout.stairs.len()).for_each(|flight| nav_points.add_stairs(fixed, flight));
        fixed.lanes().chain(fixed.strips()).for_each(|lane| nav_points.add_lane(fixed, lane));
        let places = nav_points.among_cells.iter().map(|it| nav_points.all[*it].position.at());
        let points: Vec<Segment> = places.map(Segment::point).collect();
        Self { index: SpatialIndex::of_boxes(&points), ..nav_points }
    }

    /// The nav points among cells that are within a distance of a line, and perhaps a few more.
    pub fn among_cells_near(&self, line: Segment, distance_m: f64) -> impl Iterator<Item = usize> {
        self.index.near(line, distance_m).map(|it| self.among_cells[it])
    }

    /// The nav points at both ends of each door or flight that may be taken from one.
    pub fn across(
        &self,
        from: usize,
        passes: impl Fn(Action) -> bool,
    ) -> impl Iterator<Item = usize> {
        let passages = self.all[from].passages.iter().filter(move |(_, action)| passes(*action));
        passages.flat_map(|(next, _)| {
            self.all[*next].passages.iter().map(|(far, _)| *far).chain([*next])
        })
    }

    /// Some regions, and each that doors and stairs join to them, with or without the outside.
    pub fn regions_from(
        &self,
        mut waiting: Vec<Region>,
        goes_outside: bool,
        passes: impl Fn(Action) -> bool,
    ) -> impl Iterator<Item = Region> {
        let (mut reached, mut last) = (BTreeSet::new(), None::<Region>);
        std::iter::from_fn(move || {
            let inner = last.iter().flat_map(|region| &self.by_region[*region]);
            let beyond = inner.flat_map(|inner| self.across(*inner, &passes));
            waiting.extend(beyond.filter_map(|nav_point| self.all[nav_point].region));
            last = std::iter::from_fn(|| waiting.pop())
                .find(|region| (goes_outside || *region != OUTSIDE) && reached.insert(*region));
            last
        })
    }

    /// The nav points of the same region that can be walked to in a straight line. Outside, where
    /// they are many, only by lines that a taut string would follow.
    pub fn straight_ways(&self, fixed: &StaticTerrain, from: usize) -> &[usize] {
        let here = &self.all[from];
        let is_reached = |other: &usize| {
            let there = &self.all[*other];
            let line = Segment::new(here.position.at(), there.position.at());
            let grazes = |it: &NavPoint| match it.role {
                Role::Corner(onward) => {
                    let [a, b] = onward.map(|it| line.vector().perp_dot(it));
                    a.min(b) > -1e-3 || a.max(b) < 1e-3
                }
                Role::Entrance | Role::Doorway | Role::Lane => true,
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
        if let Some(region) = region.filter(|_| role != Role::Lane) {
            self.by_region[region].push(self.all.len());
        }
        if region == Some(OUTSIDE) && matches!(role, Role::Entrance | Role::Lane) {
            self.among_cells.push(self.all.len());
        }
        let (passages, straight_ways) = (Vec::new(), OnceLock::new());
        self.all.push(NavPoint { position, role, region, passages, straight_ways });
        self.all.len() - 1
    }

    /// Adds a door's crossings: at its middle, and if it is wide, by either jamb and about every metre.
    fn add_door(&mut self, fixed: &StaticTerrain, door: usize, leaf: Segment, floor: u8) {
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

    fn add_crossing(
        &mut self,
        fixed: &StaticTerrain,
        door: usize,
        leaf: Segment,
        crossing: Position,
    ) {
        let (middle, floor, normal) =
            (crossing.at(), crossing.floor, leaf.vector().perp().normalize());
        let doorsteps = [normal, -normal].map(|outward| {
            [DOORSTEP_M, MARGIN_M, 0.0].into_iter().find_map(|gap_m| {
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

    fn add_stairs(&mut self, fixed: &StaticTerrain, flight: usize) {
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

    /// Adds a lane's points, and links each to the next, however far that is.
    fn add_lane(&mut self, fixed: &StaticTerrain, points: Vec<DVec2>) {
        let mut last: Option<usize> = None;
        for position in points.into_iter().map(|point| Position::of(point, 0)) {
            if region_if_free(fixed, position) != Some(OUTSIDE) {
                continue;
            }
            let next = self.add(position, Role::Lane, Some(OUTSIDE));
            if let Some(last) = last.replace(next)
                && fixed.is_clear(
                    Segment::new(self.all[last].position.at(), position.at()),
                    0,
                    |_, _| false,
                )
            {
                self.all[last].passages.push((next, Action::Move));
                self.all[next].passages.push((last, Action::Move));
            }
        }
    }

    /// Where more than a half turn is free round a vertex, puts nav points so that the lines between
    /// them clear it: one or two, or more if they must keep close to pass through a gap.
    fn add_corner(&mut self, fixed: &StaticTerrain, vertex: DVec2, floor: u8) {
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
        let (first, clearance_m) = (free[0] + FRAC_PI_2, fixed.layout.body_radius_m + MARGIN_M);
        let turns = (0..count).map(|nth| {
            direction_of(first + half_turn * f64::from(2 * nth + 1))
                * (clearance_m / libm::cos(half_turn))
        });
        let [before, after] = [first, first + whole_turn].map(|it| direction_of(it) * clearance_m);
        let roomy: Vec<DVec2> =
            [DVec2::ZERO, before].into_iter().chain(turns).chain([after]).collect();

        let gaps = fixed.gaps_at(vertex, floor);
        let outline = gaps.iter().fold(roomy.clone(), kept_to_its_half);
        // A way that leads into the vertex's own wall or obstacle, or nearly along it, crosses no gap.
        let open = FRAC_PI_6..free[1] - free[0] - FRAC_PI_6;
        let is_at_a_gap =
            gaps.iter().any(|across| open.contains(&(angle_of(*across) - free[0]).rem_euclid(TAU)));
        // With room to spare, the path goes straight on at the first and the last.
        let turning = if outline == roomy { 2..outline.len() - 1 } else { 1..outline.len() };
        for nth in turning {
            let position = Position::of(vertex + outline[nth], floor);
            let Some(region) = region_if_free(fixed, position) else { continue };
            let onward = [nth - 1, (nth + 1) % outline.len()]
                .map(|next| (outline[next] - outline[nth]).normalize_or_zero());
            let corner = self.add(position, Role::Corner(onward), Some(region));
            self.among_cells.extend((is_at_a_gap && region == OUTSIDE).then_some(corner));
        }
    }
}

fn region_if_free(fixed: &StaticTerrain, position: Position) -> Option<Region> {
    let is_free = fixed.is_on_the_map(position.at())
        && fixed.barriers.block_at(position).is_none()
        && fixed.is_clear(Segment::point(position.at()), position.floor, |_, _| false);
    fixed.rooms.region_at(position).filter(|_| is_free)
}

//! The places in a room that behaviors ask about: its middle, its corners, its windows and its ways in.

use std::collections::BTreeSet;

use glam::DVec2;
use sandtable_model::map::Material;
use sandtable_planner::{Feature, Position, Subject, Way};

use super::Site;
use crate::Planar;
use crate::plane::{bounds, on_floor};

/// How far from the walls one stands in a corner or at a window.
const CLEARANCE_M: f64 = 0.6;
/// A room's middle is sought among this many points each way.
const SAMPLES: u8 = 24;
const STEP_M: f64 = 0.1;

fn either_side(from: DVec2, to: DVec2, floor: u8) -> [Position; 2] {
    let across = (to - from).perp().normalize_or_zero() * CLEARANCE_M;
    [across, -across].map(|it| on_floor(floor, from.midpoint(to) + it))
}

impl Site {
    pub(super) fn can_stand(&self, place: Position, room: Option<usize>) -> bool {
        self.terrain.check_footing(place, Subject::Goal).is_ok()
            && self.terrain.room_at(place) == room
    }

    /// About the nearest place to a room's centre of gravity where one can stand.
    pub fn middle_of(&self, room: usize) -> Option<Position> {
        let it = &self.terrain.rooms()[room];
        let corners: Vec<DVec2> = it.outline.iter().copied().map(DVec2::from).collect();
        let sides = corners.iter().zip(corners.iter().cycle().skip(1));
        let centre =
            sides.map(|(a, b)| (a + b) * a.perp_dot(*b)).sum::<DVec2>() / (6.0 * it.area_m2());
        let [least, greatest] = bounds(corners.iter().copied());
        let shares = || (0..SAMPLES).map(|nth| (f64::from(nth) + 0.5) / f64::from(SAMPLES));
        let mut points: Vec<DVec2> = shares()
            .flat_map(|y| shares().map(move |x| least + (greatest - least) * DVec2::new(x, y)))
            .collect();
        points.sort_by(|a, b| a.distance_squared(centre).total_cmp(&b.distance_squared(centre)));
        let places = std::iter::once(centre).chain(points).map(|at| on_floor(it.floor, at));
        { places }.find(|place| self.can_stand(*place, Some(room)))
    }

    /// Where one stands in each corner that points outward.
    pub fn corners_of(&self, room: usize) -> Vec<Position> {
        const LEAST_TURN_SINE: f64 = 0.3;
        let it = &self.terrain.rooms()[room];
        let corner = |nth: usize| DVec2::from(it.outline[nth % it.outline.len()]);
        let place = |nth: usize| {
            let [into, out] =
                [nth, nth + 1].map(|side| (corner(side + 1) - corner(side)).normalize_or_zero());
            let sine = Some(into.perp_dot(out)).filter(|it| *it > LEAST_TURN_SINE)?;
            let place = on_floor(it.floor, corner(nth + 1) + (out - into) * CLEARANCE_M / sine);
            self.terrain.nearest_footing(place, 2.0).filter(|it| self.can_stand(*it, Some(room)))
        };
        (0..it.outline.len()).filter_map(place).collect()
    }

    /// Where one stands against each side of its furniture.
    pub fn furniture_of(&self, room: usize) -> Vec<Position> {
        let floor = self.terrain.rooms()[room].floor;
        let mut places = Vec::new();
        for obstacle in self.terrain.layout().obstacles.iter().filter(|it| it.floor == floor) {
            let corners = obstacle.outline.iter().copied().map(DVec2::from);
            for (from, to) in corners.clone().zip(corners.cycle().skip(1)) {
                places.extend(
                    either_side(from, to, floor)
                        .into_iter()
                        .filter(|it| self.can_stand(*it, Some(room))),
                );
            }
        }
        places
    }

    /// Where one stands to look out of each of a room's windows.
    pub fn windows_of(&self, room: usize) -> Vec<Position> {
        let windows = self.terrain.layout().windows.iter();
        let places =
            windows.flat_map(|it| either_side(it.ends[0].into(), it.ends[1].into(), it.floor));
        places.filter(|it| self.can_stand(*it, Some(room))).collect()
    }

    /// Where one stands, outside a room, to breach each of its walls that is not of concrete.
    pub fn outside_the_walls_of(&self, room: usize) -> Vec<Position> {
        const NARROWEST_M: f64 = 1.6;
        let floor = self.terrain.rooms()[room].floor;
        let pieces = self.terrain.wall_pieces().filter(|(wall, [from, to])| {
            self.terrain.layout().walls[*wall].floor == floor
                && DVec2::from(*from).distance((*to).into()) >= NARROWEST_M
                && self.material_of(Feature::Wall(*wall)) != Material::Concrete
        });
        let sides = pieces.map(|(_, [from, to])| either_side(from.into(), to.into(), floor));
        let pairs = sides.flat_map(|[a, b]| [[a, b], [b, a]]);
        let is_fit = |[inside, outside]: &[Position; 2]| {
            let beyond = self.terrain.room_at(*outside);
            self.can_stand(*inside, Some(room))
                && beyond != Some(room)
                && self.can_stand(*outside, beyond)
        };
        pairs.filter(is_fit).map(|[_, outside]| outside).collect()
    }

    /// Where someone on each flight comes onto the room's floor.
    pub fn stairs_of(&self, room: usize) -> Vec<Position> {
        let places = self.terrain.layout().stairs.iter().flat_map(|flight| {
            let [foot, head] = flight.ends.map(DVec2::from);
            [0, 1].map(|up| on_floor(flight.floor + up, foot.midpoint(head)))
        });
        places.filter(|it| self.terrain.room_at(*it) == Some(room)).collect()
    }

    /// The rooms that the map's doors and stairs join to this one, with itself.
    pub fn building_of(&self, room: usize) -> BTreeSet<usize> {
        let pairs = self.connections().into_iter().filter_map(|(_, [a, b])| Some([a?, b?]));
        let (pairs, mut rooms) = (pairs.collect::<Vec<_>>(), BTreeSet::from([room]));
        while let Some(pair) = pairs.iter().find(|[a, b]| rooms.contains(a) != rooms.contains(b)) {
            rooms.extend(pair);
        }
        rooms
    }

    /// A place by a door, as seen by someone who is about to go through it toward `inside`. It
    /// stops short of whatever is in the way.
    pub fn beside_door(
        &self,
        door: usize,
        inside: Position,
        right_m: f64,
        ahead_m: f64,
    ) -> Position {
        const THRESHOLD_M: f64 = 0.45;
        let (it, room) = (&self.terrain.layout().doors[door], self.terrain.room_at(inside));
        let across = (DVec2::from(it.ends[1]) - DVec2::from(it.ends[0])).perp().normalize();
        let is_across = match self.rooms_beside(door).map(|it| it == room) {
            [this, other] if this != other => this,
            _ => across.dot(inside.at() - it.middle().at()) >= 0.0,
        };
        let ahead = if is_across { across } else { -across };
        let threshold =
            it.middle().moved_to(it.middle().at() + ahead * THRESHOLD_M.copysign(ahead_m));
        let side = self.terrain.room_at(threshold);
        let advance = |from: Position, way: DVec2| {
            let steps = (way.length() / STEP_M).ceil() as u32;
            let places = (1..=steps)
                .map(|step| from.moved_to(from.at() + way * f64::from(step) / f64::from(steps)));
            let is_free = |it: &Position| {
                self.can_stand(*it, side)
                    && !matches!(self.terrain.way(from, it.point()), Way::Blocked(_))
            };
            places.take_while(is_free).last().unwrap_or(from)
        };
        let aside = advance(threshold, -ahead.perp() * right_m);
        advance(aside, it.middle().at() + ahead * ahead_m - threshold.at())
    }
}

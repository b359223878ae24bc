//! Rooms are not drawn: they are whatever the walls of buildings enclose.

use std::collections::BTreeSet;

use super::JOINT_TOLERANCE_M;
use crate::geometry::{Polygons, Segment, SpatialIndex, box_around, faces, sides, signed_area};
use crate::{Layout, Point, Position, Terrain};

/// Less than this is a sliver between walls that nearly meet.
const LEAST_AREA_M2: f64 = 0.25;

/// A room on the ground that is larger, or has more corners, is searched by cells as the open air is.
/// The lines between all of its corners would be too many.
const LARGEST_M2: f64 = 2_500.0;
const MOST_CORNERS: usize = 100;

/// The open air with the halls that count as such, or else a room's number plus one.
pub(crate) type Region = usize;
pub(crate) const OUTSIDE: Region = 0;

/// An area that walls and doors enclose.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Room {
    /// The corners, anticlockwise. A smaller room may stand within them.
    pub outline: Vec<Point>,
    /// The floor that it is on, where 0 is the ground.
    pub floor: u8,
    /// Whether it has a ceiling. A balcony, or a roof with a parapet, has none.
    pub has_ceiling: bool,
}

#[derive(Debug)]
pub(crate) struct Rooms {
    /// The rooms by floor, and then from the west, so that moving a wall seldom renumbers them.
    pub all: Vec<Room>,
    pub outlines: Polygons,
    areas_m2: Vec<f64>,
}

impl Room {
    /// The area within the room's whole outline.
    pub fn area_m2(&self) -> f64 {
        signed_area(&self.outline)
    }
}

impl Rooms {
    pub fn new(layout: &Layout) -> Self {
        let floors: BTreeSet<u8> = layout.walls.iter().map(|wall| wall.floor).collect();
        let mut all: Vec<Room> = floors.into_iter().flat_map(|it| rooms_on(layout, it)).collect();
        all.sort_by_cached_key(|room| {
            (room.floor, box_around(&room.outline).from.to_array().map(|it| (it * 100.0) as i64))
        });
        let outlines = Polygons::new(all.iter().map(|room| &room.outline[..]));
        Self { areas_m2: all.iter().map(Room::area_m2).collect(), all, outlines }
    }

    pub fn at(&self, position: Position) -> Option<usize> {
        let holding =
            self.outlines.at(position.at()).filter(|room| self.all[*room].floor == position.floor);
        holding.min_by(|a, b| self.areas_m2[*a].total_cmp(&self.areas_m2[*b]))
    }

    pub fn region_of(&self, room: usize) -> Region {
        let Room { floor, outline, .. } = &self.all[room];
        let is_a_hall =
            *floor == 0 && (self.areas_m2[room] > LARGEST_M2 || outline.len() > MOST_CORNERS);
        if is_a_hall { OUTSIDE } else { room + 1 }
    }

    /// The region that a position is in, or none if it is in the air.
    pub fn region_at(&self, position: Position) -> Option<Region> {
        self.at(position)
            .map(|room| self.region_of(room))
            .or((position.floor == 0).then_some(OUTSIDE))
    }
}

/// The rooms of one floor. A wall with a height is a fence on the ground, and a parapet higher up.
fn rooms_on(layout: &Layout, floor: u8) -> Vec<Room> {
    let walls = |is_low: bool| {
        let walls = layout.walls.iter().filter(move |it| it.height_m.is_some() == is_low);
        walls.map(|it| (it.floor, it.ends))
    };
    let on_this_floor =
        |(on, ends): (u8, [Point; 2])| (on == floor).then(|| Segment::new(ends[0], ends[1]));
    let parapets: Vec<Segment> =
        walls(true).filter(|_| floor > 0).filter_map(on_this_floor).collect();
    let bounds: Vec<Segment> = walls(false)
        .chain(layout.doors.iter().map(|it| (it.floor, it.ends)))
        .chain(layout.windows.iter().map(|it| (it.floor, it.ends)))
        .filter_map(on_this_floor)
        .chain(parapets.iter().copied())
        .collect();
    let index = SpatialIndex::of_segments(&parapets, 1e-3);
    let is_parapet = |side: Segment| {
        index.at(side.along(0.5)).any(|it| parapets[it].distance_to(side.along(0.5)) < 1e-3)
    };
    faces(&bounds, JOINT_TOLERANCE_M)
        .into_iter()
        .filter(|outline| signed_area(outline) >= LEAST_AREA_M2)
        .map(|outline| {
            let has_ceiling = !sides(&outline).any(is_parapet);
            Room { outline: corners_of(&outline), floor, has_ceiling }
        })
        .collect()
}

/// An outline without the points at which it goes straight on, as it does at every jamb.
fn corners_of(outline: &[Point]) -> Vec<Point> {
    let mut corners = outline.to_vec();
    for index in (0..outline.len()).rev() {
        let [before, after] =
            [corners.len() - 1, 1].map(|step| corners[(index + step) % corners.len()]);
        if Segment::new(before, after).distance_to(corners[index].into()) < 1e-3 {
            corners.remove(index);
        }
    }
    corners
}

impl Terrain {
    /// The areas that the walls of buildings enclose, on every floor. Walls that come within 0.1 m of each
    /// other count as meeting.
    pub fn rooms(&self) -> &[Room] {
        &self.fixed.rooms.all
    }

    /// Which of the [`rooms`](Self::rooms) a position is in.
    pub fn room_at(&self, position: Position) -> Option<usize> {
        self.fixed.rooms.at(position)
    }
}

//! Rooms are not drawn: they are whatever the walls of buildings enclose.

use std::collections::BTreeSet;

use super::JOINT_TOLERANCE_M;
use crate::geometry::{Segment, SpatialIndex, box_around, contains, faces, sides, signed_area};
use crate::{Layout, Point, Position, Terrain};

/// Less than this is a sliver between walls that nearly meet.
const LEAST_AREA_M2: f64 = 0.25;

/// The open air, or else a room's number plus one.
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
    index: SpatialIndex,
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
        let boxes: Vec<Segment> = all.iter().map(|room| box_around(&room.outline)).collect();
        Self { all, index: SpatialIndex::of_boxes(&boxes) }
    }

    pub fn at(&self, position: Position) -> Option<usize> {
        let holds =
            |room: &Room| room.floor == position.floor && contains(&room.outline, position.at());
        let holding = self.index.at(position.at()).filter(|room| holds(&self.all[*room]));
        holding.min_by(|a, b| self.all[*a].area_m2().total_cmp(&self.all[*b].area_m2()))
    }

    /// The region that a position is in, or none if it is in the air.
    pub fn region_at(&self, position: Position) -> Option<Region> {
        self.at(position).map(|room| room + 1).or((position.floor == 0).then_some(OUTSIDE))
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
    let is_parapet =
        |side: Segment| parapets.iter().any(|it| it.distance_to(side.along(0.5)) < 1e-3);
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

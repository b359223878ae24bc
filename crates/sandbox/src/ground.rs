//! The map's geometry, and what it lets through.

use glam::DVec2;
use sandtable_model::Map;
use serde::Serialize;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Segment {
    pub from: DVec2,
    pub to: DVec2,
}

#[derive(Clone, Debug, Serialize)]
pub struct Door {
    /// Where it lies when shut, from its hinge.
    pub span: Segment,
    pub is_open: bool,
}

#[derive(Clone, Debug, Serialize)]
pub struct Ground {
    pub walls: Vec<Segment>,
    pub doors: Vec<Door>,
    /// Low boxes, each from its least corner to its greatest.
    pub cover: Vec<Segment>,
}

pub(crate) fn angle_of(direction: DVec2) -> f64 {
    libm::atan2(direction.y, direction.x)
}

pub(crate) fn direction_of(angle: f64) -> DVec2 {
    DVec2::new(libm::cos(angle), libm::sin(angle))
}

/// The shorter turn from one angle to another, anticlockwise if positive.
pub(crate) fn turn_between(from: f64, to: f64) -> f64 {
    libm::remainder(to - from, std::f64::consts::TAU)
}

impl Segment {
    pub fn new(from: impl Into<DVec2>, to: impl Into<DVec2>) -> Self {
        Self { from: from.into(), to: to.into() }
    }

    pub fn middle(self) -> DVec2 {
        self.from.midpoint(self.to)
    }

    /// How far along this segment, from 0 to 1, the other crosses it.
    fn crossing(self, other: Self) -> Option<f64> {
        let (ours, theirs, between) =
            (self.to - self.from, other.to - other.from, other.from - self.from);
        let slant = ours.perp_dot(theirs);
        let (along_ours, along_theirs) =
            (between.perp_dot(theirs) / slant, between.perp_dot(ours) / slant);
        ((0.0..=1.0).contains(&along_ours) && (0.0..=1.0).contains(&along_theirs))
            .then_some(along_ours)
    }

    pub(crate) fn distance_to(self, point: DVec2) -> f64 {
        let along = self.to - self.from;
        let share = if along == DVec2::ZERO {
            0.0
        } else {
            (point - self.from).dot(along) / along.length_squared()
        };
        point.distance(self.from + along * share.clamp(0.0, 1.0))
    }

    pub(crate) fn gap_to(self, other: Self) -> f64 {
        let ends = [
            self.distance_to(other.from),
            self.distance_to(other.to),
            other.distance_to(self.from),
            other.distance_to(self.to),
        ];
        if self.crossing(other).is_some() {
            0.0
        } else {
            ends.into_iter().fold(f64::INFINITY, f64::min)
        }
    }

    /// The sides of the box that has this segment as its diagonal.
    fn box_sides(self) -> [Self; 4] {
        let corners = [
            self.from,
            DVec2::new(self.to.x, self.from.y),
            self.to,
            DVec2::new(self.from.x, self.to.y),
        ];
        [0, 1, 2, 3].map(|side| Self::new(corners[side], corners[(side + 1) % 4]))
    }
}

impl Ground {
    pub(crate) fn new(map: &Map) -> Self {
        let ordered = |diagonal: Segment| {
            Segment::new(diagonal.from.min(diagonal.to), diagonal.from.max(diagonal.to))
        };
        Self {
            walls: map.walls.iter().map(|wall| Segment::new(wall.from, wall.to)).collect(),
            doors: map
                .doors
                .iter()
                .map(|door| Door { span: Segment::new(door.from, door.to), is_open: door.open })
                .collect(),
            cover: map
                .cover
                .iter()
                .map(|cover| ordered(Segment::new(cover.from, cover.to)))
                .collect(),
        }
    }

    /// What is in the way at head height, or near the floor.
    pub(crate) fn obstacles(&self, is_low: bool) -> impl Iterator<Item = Segment> {
        let shut = self.doors.iter().filter(|door| !door.is_open).map(|door| door.span);
        let cover = self.cover.iter().filter(move |_| is_low).flat_map(|cover| cover.box_sides());
        self.walls.iter().copied().chain(shut).chain(cover)
    }

    /// How far along a line, from 0 to 1, the first obstacle stands.
    pub(crate) fn first_obstacle(&self, line: Segment, is_low: bool) -> Option<f64> {
        self.obstacles(is_low).filter_map(|obstacle| line.crossing(obstacle)).min_by(f64::total_cmp)
    }

    /// Where a line from a place in a direction ends.
    pub fn reach(&self, from: DVec2, angle: f64, range: f64, is_low: bool) -> DVec2 {
        let line = Segment::new(from, from + direction_of(angle) * range);
        from.lerp(line.to, self.first_obstacle(line, is_low).unwrap_or(1.0))
    }
}

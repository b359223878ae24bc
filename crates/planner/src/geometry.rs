//! Segments, polygons and angles in the plane. Trigonometry comes from `libm`, so that a run is the same everywhere.

mod crossings;
mod faces;
mod polygons;
mod spatial_index;

pub(crate) use crossings::Crossings;
pub(crate) use faces::faces;
use glam::DVec2;
pub use polygons::Polygons;
pub(crate) use spatial_index::{Raster, SpatialIndex};

use crate::Point;

/// Far below anything drawn, and far above the rounding of any coordinate on a map.
pub(crate) const SLACK: f64 = 1e-7;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Segment {
    pub from: DVec2,
    pub to: DVec2,
}

impl Segment {
    pub fn new(from: impl Into<DVec2>, to: impl Into<DVec2>) -> Self {
        Self { from: from.into(), to: to.into() }
    }

    pub fn point(at: DVec2) -> Self {
        Self { from: at, to: at }
    }

    /// The diagonal of the box round some points, from its least corner to its greatest.
    pub fn around(points: impl IntoIterator<Item = DVec2>) -> Self {
        let nothing = Self::new(DVec2::INFINITY, DVec2::NEG_INFINITY);
        points.into_iter().fold(nothing, |all, it| Self::new(all.from.min(it), all.to.max(it)))
    }

    pub fn ends(self) -> [DVec2; 2] {
        [self.from, self.to]
    }

    pub fn vector(self) -> DVec2 {
        self.to - self.from
    }

    pub fn length(self) -> f64 {
        self.vector().length()
    }

    pub fn along(self, share: f64) -> DVec2 {
        self.from.lerp(self.to, share)
    }

    /// How far along this segment, from 0 to 1, the other crosses it. The other counts as a hair
    /// longer than it is, so that nothing slips through the joint of two walls.
    #[inline]
    pub fn crossing(self, other: Self) -> Option<f64> {
        let (ours, theirs, between) = (self.vector(), other.vector(), other.from - self.from);
        let slant = ours.perp_dot(theirs);
        let along_theirs = between.perp_dot(ours) / slant;
        if !(-SLACK..=1.0 + SLACK).contains(&along_theirs) || slant.abs() < 1e-12 {
            return None;
        }
        Some(between.perp_dot(theirs) / slant).filter(|share| (0.0..=1.0).contains(share))
    }

    /// Where a point's foot lies on this segment's line: 0 at `from` and 1 at `to`.
    pub fn share_at(self, point: DVec2) -> f64 {
        let squared = self.vector().length_squared();
        if squared == 0.0 { 0.0 } else { (point - self.from).dot(self.vector()) / squared }
    }

    pub fn nearest(self, point: DVec2) -> DVec2 {
        self.along(self.share_at(point).clamp(0.0, 1.0))
    }

    pub fn distance_to(self, point: DVec2) -> f64 {
        self.nearest(point).distance(point)
    }

    /// Whether the two come closer than a distance. Exactly that far is not closer.
    #[inline]
    pub fn comes_within(self, other: Self, distance: f64) -> bool {
        let corners = |it: Self| (it.from.min(it.to), it.from.max(it.to));
        let (ours, theirs) = (corners(self), corners(other));
        let gap = (ours.0 - theirs.1).max(theirs.0 - ours.1);
        !(gap.x >= distance || gap.y >= distance) && self.is_closer_than(other, distance)
    }

    fn is_closer_than(self, other: Self, distance: f64) -> bool {
        let limit = (distance - SLACK) * (distance - SLACK);
        let is_near = |segment: Self, point| segment.nearest(point).distance_squared(point) < limit;
        is_near(other, self.from)
            || is_near(other, self.to)
            || is_near(self, other.from)
            || is_near(self, other.to)
            || self.crossing(other).is_some()
    }
}

pub(crate) fn sides(outline: &[Point]) -> impl Iterator<Item = Segment> {
    let next = outline.iter().cycle().skip(1);
    outline.iter().zip(next).map(|(from, to)| Segment::new(*from, *to))
}

pub(crate) fn box_around(outline: &[Point]) -> Segment {
    Segment::around(outline.iter().copied().map(DVec2::from))
}

pub fn contains(outline: &[Point], point: DVec2) -> bool {
    enclose(sides(outline), point)
}

/// Whether an odd number of an outline's sides pass to the east of a point.
#[inline]
fn enclose(sides: impl Iterator<Item = Segment>, point: DVec2) -> bool {
    let passes_east = |side: &Segment| {
        (side.from.y > point.y) != (side.to.y > point.y)
            && (side.vector().perp_dot(point - side.from) > 0.0) == (side.to.y > side.from.y)
    };
    sides.filter(passes_east).count() % 2 == 1
}

/// An outline's area, which is positive if it runs anticlockwise.
pub fn signed_area(outline: &[Point]) -> f64 {
    sides(outline).map(|side| side.from.perp_dot(side.to)).sum::<f64>() / 2.0
}

/// Where a point's foot lies on a line: 0 at its first end and 1 at its second.
pub fn share_along([from, to]: [impl Into<DVec2>; 2], point: DVec2) -> f64 {
    Segment::new(from, to).share_at(point)
}

pub fn nearest_on([from, to]: [impl Into<DVec2>; 2], point: DVec2) -> DVec2 {
    Segment::new(from, to).nearest(point)
}

/// How far along a line, from 0 to 1, another crosses it.
pub fn crossing_of([from, to]: [DVec2; 2], [a, b]: [DVec2; 2]) -> Option<f64> {
    Segment::new(from, to).crossing(Segment::new(a, b))
}

/// Whether two lines come closer than a distance.
pub fn are_within([from, to]: [DVec2; 2], [a, b]: [DVec2; 2], distance: f64) -> bool {
    Segment::new(from, to).comes_within(Segment::new(a, b), distance)
}

pub fn angle_of(direction: DVec2) -> f64 {
    libm::atan2(direction.y, direction.x)
}

pub fn direction_of(angle: f64) -> DVec2 {
    DVec2::new(libm::cos(angle), libm::sin(angle))
}

/// Finds the lines that come near another.
pub struct LineIndex(SpatialIndex);

impl LineIndex {
    /// `reach_m` is how near.
    pub fn new(lines: impl Iterator<Item = [Point; 2]>, reach_m: f64) -> Self {
        let segments: Vec<Segment> = lines.map(|[from, to]| Segment::new(from, to)).collect();
        Self(SpatialIndex::of_segments(&segments, reach_m))
    }

    /// Their positions in order, and perhaps those of a few more.
    pub fn near(&self, [from, to]: [impl Into<DVec2>; 2]) -> Vec<usize> {
        self.0.each_near(Segment::new(from, to), SLACK)
    }
}

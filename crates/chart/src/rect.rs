//! Upright rectangles.

use glam::Vec2;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Rect {
    pub min: Vec2,
    pub max: Vec2,
}

impl Rect {
    pub fn from_centre(centre: Vec2, size: Vec2) -> Self {
        Self { min: centre - size / 2.0, max: centre + size / 2.0 }
    }

    /// The rectangle with these two opposite corners.
    pub fn spanning(a: Vec2, b: Vec2) -> Self {
        Self { min: a.min(b), max: a.max(b) }
    }

    pub fn centre(self) -> Vec2 {
        (self.min + self.max) / 2.0
    }

    pub fn size(self) -> Vec2 {
        self.max - self.min
    }

    pub fn grown(self, margin: f32) -> Self {
        self.padded(Vec2::splat(margin))
    }

    pub fn union(self, other: Self) -> Self {
        Self { min: self.min.min(other.min), max: self.max.max(other.max) }
    }

    /// A point on the edge counts.
    pub fn contains(self, point: Vec2) -> bool {
        self.min.cmple(point).all() && point.cmple(self.max).all()
    }

    /// Rectangles that only touch do not overlap.
    pub fn overlaps(self, other: Self) -> bool {
        self.min.cmplt(other.max).all() && other.min.cmplt(self.max).all()
    }

    pub(crate) fn padded(self, margin: Vec2) -> Self {
        Self { min: self.min - margin, max: self.max + margin }
    }

    pub(crate) fn moved(self, by: Vec2) -> Self {
        Self { min: self.min + by, max: self.max + by }
    }

    pub(crate) fn nearest_to(self, point: Vec2) -> Vec2 {
        point.max(self.min).min(self.max)
    }

    /// The free space between the two along each axis, negative where they overlap on it.
    pub(crate) fn gap_to(self, other: Self) -> Vec2 {
        (other.min - self.max).max(self.min - other.max)
    }
}

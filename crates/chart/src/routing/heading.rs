//! The four directions in which a route can run.

use glam::Vec2;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Heading {
    Right,
    Down,
    Left,
    Up,
}

impl Heading {
    pub const ALL: [Self; 4] = [Self::Right, Self::Down, Self::Left, Self::Up];

    /// The one nearest to the vector.
    pub fn of(vector: Vec2) -> Self {
        match (vector.x.abs() > vector.y.abs(), vector.x > 0.0, vector.y >= 0.0) {
            (true, true, _) => Self::Right,
            (true, false, _) => Self::Left,
            (false, _, true) => Self::Down,
            (false, _, false) => Self::Up,
        }
    }

    pub fn vector(self) -> Vec2 {
        [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y][self as usize]
    }

    /// 0 for x and 1 for y.
    pub fn axis(self) -> usize {
        self as usize % 2
    }

    pub fn opposite(self) -> Self {
        Self::ALL[(self as usize + 2) % 4]
    }

    /// The fewest bends with which a route can cover the offset and end up with another heading.
    pub fn bends_to(self, offset: Vec2, last: Self) -> f32 {
        let is_ahead = offset.dot(self.vector()) >= 0.0;
        if last == self.opposite() {
            2.0
        } else if last != self {
            if is_ahead && offset.dot(last.vector()) >= 0.0 { 1.0 } else { 3.0 }
        } else if !is_ahead {
            4.0
        } else if offset[1 - self.axis()] == 0.0 {
            0.0
        } else {
            2.0
        }
    }
}

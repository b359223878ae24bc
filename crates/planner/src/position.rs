//! Where someone is, and how high their eyes are.

use std::fmt;

use glam::DVec2;

/// A place on the map, in metres east and north.
pub type Point = [f64; 2];

/// The height from one floor of a building to the next.
pub const FLOOR_HEIGHT_M: f64 = 3.0;

/// A place to stand.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Position {
    /// The distance east, in metres.
    pub x: f64,
    /// The distance north, in metres.
    pub y: f64,
    /// The floor, where 0 is the ground, indoors and out.
    pub floor: u8,
}

/// How a body is held.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum Posture {
    /// Upright, with the eyes at 1.6 m.
    #[default]
    Standing,
    /// Crouched, with the eyes at 1.1 m. Cover may call for it, but no leg of a route does.
    Crouching,
    /// Lying down, with the eyes at 0.3 m.
    Prone,
}

/// One end of a sight line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// The place that the viewpoint is above.
    pub position: Position,
    /// The height above the floor.
    pub height_m: f64,
}

impl Position {
    /// A position on the ground.
    pub fn new(x: f64, y: f64) -> Self {
        Self { x, y, floor: 0 }
    }

    /// The same point on another floor.
    pub fn on_floor(self, floor: u8) -> Self {
        Self { floor, ..self }
    }

    /// The coordinates, without the floor.
    pub fn point(self) -> Point {
        [self.x, self.y]
    }

    /// The eyes of someone here.
    pub fn eyes(self, posture: Posture) -> Viewpoint {
        Viewpoint { position: self, height_m: posture.height_m() }
    }

    pub(crate) fn of(at: DVec2, floor: u8) -> Self {
        Self { x: at.x, y: at.y, floor }
    }

    pub(crate) fn at(self) -> DVec2 {
        DVec2::new(self.x, self.y)
    }
}

impl Posture {
    /// The height at which a body sees and is seen. It is one height, so that sight is mutual.
    pub fn height_m(self) -> f64 {
        match self {
            Self::Standing => 1.6,
            Self::Crouching => 1.1,
            Self::Prone => 0.3,
        }
    }
}

impl fmt::Display for Posture {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(match self {
            Self::Standing => "standing",
            Self::Crouching => "crouching",
            Self::Prone => "prone",
        })
    }
}

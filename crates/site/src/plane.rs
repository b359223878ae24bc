//! Places and angles. Trigonometry comes from `libm`, so that a run is the same everywhere.

use glam::DVec2;
use sandtable_model::map::{Location, Spot};

use sandtable_planner::{FLOOR_HEIGHT_M, Position};

pub trait Planar: Copy {
    fn at(self) -> DVec2;
    /// Another place on the same floor.
    fn moved_to(self, at: DVec2) -> Self;
    /// The distance to another place, with the floors between them counted.
    fn distance_to(self, other: Self) -> f64;
}

impl Planar for Position {
    fn at(self) -> DVec2 {
        self.point().into()
    }

    fn moved_to(self, at: DVec2) -> Self {
        Self { x: at.x, y: at.y, ..self }
    }

    fn distance_to(self, other: Self) -> f64 {
        let up_m = f64::from(self.floor.abs_diff(other.floor)) * FLOOR_HEIGHT_M;
        (self.at() - other.at()).extend(up_m).length()
    }
}

pub fn position_of(Location { at: (x, y), floor }: Location) -> Position {
    Position { x, y, floor }
}

pub fn location_of(Position { x, y, floor }: Position) -> Location {
    Location { at: (x, y), floor }
}

pub fn on_floor(floor: u8, at: DVec2) -> Position {
    Position { x: at.x, y: at.y, floor }
}

/// The shorter turn from one angle to another, anticlockwise if positive.
pub fn turn_between(from: f64, to: f64) -> f64 {
    libm::remainder(to - from, std::f64::consts::TAU)
}

/// A point as a map stores it, to the millimetre.
pub fn spot_of(point: DVec2) -> Spot {
    ((point * 1_000.0).round() / 1_000.0 + 0.0).into()
}

/// The least and the greatest corner of the box round some points. With none, both are the origin.
pub fn bounds(points: impl IntoIterator<Item = impl Into<DVec2>>) -> [DVec2; 2] {
    let boxes = points.into_iter().map(|point| [point.into(); 2]);
    boxes.reduce(|[a, b], [c, d]| [a.min(c), b.max(d)]).unwrap_or_default()
}

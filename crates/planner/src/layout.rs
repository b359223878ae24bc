//! A place as it is described: what stands where.

mod relief;
mod validity;

use std::fmt;

pub use relief::Relief;
pub use validity::LayoutError;

use crate::{Point, Position};

/// Everything that a [`Terrain`](crate::Terrain) is made from. Lengths are in metres, and heights
/// are taken from the floor that a thing stands on.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Layout {
    /// The south-west and north-east corners of the map.
    pub extent: [Point; 2],
    /// How far the middle of a body keeps from anything solid: 0.05 to 0.5, and 0.25 at first.
    pub body_radius_m: f64,
    /// The heights of the ground. Without them, it is level.
    pub relief: Option<Relief>,
    /// The patches of slow ground. Where two overlap, the later one counts.
    pub grounds: Vec<Ground>,
    /// The walls. Whatever those of buildings enclose is a room.
    pub walls: Vec<Wall>,
    /// The doors, each of which cuts its opening in the walls that it lies on.
    pub doors: Vec<Door>,
    /// The windows, each of which cuts its opening in the walls that it lies on.
    pub windows: Vec<Window>,
    /// The obstacles, including furniture.
    pub obstacles: Vec<Obstacle>,
    /// The trees, which stand on the ground.
    pub trees: Vec<Tree>,
    /// The flights of stairs, which are the only way to another floor.
    pub stairs: Vec<Stairs>,
}

/// One part of a [`Layout`], by its position in its list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each is named after its list")]
pub enum Feature {
    /// The extent, or the size of a body.
    Map,
    /// The ground itself, as a hill.
    Relief,
    Ground(usize),
    Wall(usize),
    Door(usize),
    Window(usize),
    Obstacle(usize),
    Tree(usize),
    Stairs(usize),
    /// The floor or the ceiling of one of [`Terrain::rooms`](crate::Terrain::rooms).
    Room(usize),
}

/// A patch that is slow to cross. For one that cannot be crossed, use an [`Obstacle`] of no height.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Ground {
    /// The corners, of which there are at least three.
    pub outline: Vec<Point>,
    /// The floor that it is on, where 0 is the ground.
    pub floor: u8,
    /// The share of full speed that it allows: 0.01 to 1.
    pub speed: f64,
    /// Whether vehicles prefer it.
    pub is_road: bool,
}

/// A straight wall of no thickness.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Wall {
    /// The wall's two ends.
    pub ends: [Point; 2],
    /// The floor that it is on, where 0 is the ground.
    pub floor: u8,
    /// The height of a wall in the open. A building's wall has none, and reaches the ceiling.
    pub height_m: Option<f64>,
}

/// A doorway, 2.1 m high.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Door {
    /// The door's two jambs.
    pub ends: [Point; 2],
    /// The floor that it is on, where 0 is the ground.
    pub floor: u8,
    /// How it is at first.
    pub state: DoorState,
}

/// What a door lets through.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[non_exhaustive]
pub enum DoorState {
    /// The door lets bodies and sight through.
    Open,
    /// The door lets nothing through, but a route may open it.
    Shut,
    /// The door lets nothing through, and no route opens it.
    Locked,
}

/// An opening from 1 m to 2.1 m above the floor.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Window {
    /// The window's two jambs.
    pub ends: [Point; 2],
    /// The floor that it is on, where 0 is the ground.
    pub floor: u8,
    /// Whether nobody can climb through it.
    pub is_barred: bool,
}

/// A solid polygon. A person steps over a low and narrow one, but never over one of no height.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Obstacle {
    /// The corners, of which there are at least three.
    pub outline: Vec<Point>,
    /// The floor that it is on, where 0 is the ground.
    pub floor: u8,
    /// The height above which sight lines pass.
    pub height_m: f64,
}

/// A solid trunk, and a crown from 2.5 m up that blocks sight.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Tree {
    /// The middle of the trunk.
    pub at: Point,
    /// The radius of the trunk: 0.25 at first.
    pub trunk_radius_m: f64,
    /// The radius of the crown: 2 at first.
    pub crown_radius_m: f64,
    /// The height of the whole tree: 8 at first.
    pub height_m: f64,
}

/// A straight flight. Its lower half belongs to the floor below, and its upper half to the one above.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Stairs {
    /// Where one steps on, then where one steps off a floor higher.
    pub ends: [Point; 2],
    /// The floor of its foot.
    pub floor: u8,
}

impl Layout {
    /// Level, empty ground between two corners.
    pub fn new(south_west: Point, north_east: Point) -> Self {
        Self {
            extent: [south_west, north_east],
            body_radius_m: 0.25,
            relief: None,
            grounds: Vec::new(),
            walls: Vec::new(),
            doors: Vec::new(),
            windows: Vec::new(),
            obstacles: Vec::new(),
            trees: Vec::new(),
            stairs: Vec::new(),
        }
    }
}

impl Ground {
    /// A patch on the ground floor, with the share of full speed that it allows.
    pub fn new(outline: Vec<Point>, speed: f64) -> Self {
        Self { outline, floor: 0, speed, is_road: false }
    }

    /// Makes it a road.
    pub fn as_road(self) -> Self {
        Self { is_road: true, ..self }
    }

    /// Moves it to another floor.
    pub fn on_floor(self, floor: u8) -> Self {
        Self { floor, ..self }
    }
}

impl Wall {
    /// A building's wall on the ground floor.
    pub fn new(from: Point, to: Point) -> Self {
        Self { ends: [from, to], floor: 0, height_m: None }
    }

    /// Makes it a wall in the open, such as a garden's or a parapet.
    pub fn with_height(self, height_m: f64) -> Self {
        Self { height_m: Some(height_m), ..self }
    }

    /// Moves it to another floor.
    pub fn on_floor(self, floor: u8) -> Self {
        Self { floor, ..self }
    }
}

impl Door {
    /// A door on the ground floor.
    pub fn new(from: Point, to: Point, state: DoorState) -> Self {
        Self { ends: [from, to], floor: 0, state }
    }

    /// Moves it to another floor.
    pub fn on_floor(self, floor: u8) -> Self {
        Self { floor, ..self }
    }

    /// The position halfway between the jambs.
    pub fn middle(&self) -> Position {
        Position::of(glam::DVec2::from(self.ends[0]).midpoint(self.ends[1].into()), self.floor)
    }
}

impl Window {
    /// A window on the ground floor.
    pub fn new(from: Point, to: Point) -> Self {
        Self { ends: [from, to], floor: 0, is_barred: false }
    }

    /// Makes it one that lets only sight through.
    pub fn barred(self) -> Self {
        Self { is_barred: true, ..self }
    }

    /// Moves it to another floor.
    pub fn on_floor(self, floor: u8) -> Self {
        Self { floor, ..self }
    }
}

impl Obstacle {
    /// An obstacle on the ground floor.
    pub fn new(outline: Vec<Point>, height_m: f64) -> Self {
        Self { outline, floor: 0, height_m }
    }

    /// Moves it to another floor.
    pub fn on_floor(self, floor: u8) -> Self {
        Self { floor, ..self }
    }
}

impl Tree {
    /// A tree of the usual size.
    pub fn new(at: Point) -> Self {
        Self { at, trunk_radius_m: 0.25, crown_radius_m: 2.0, height_m: 8.0 }
    }
}

impl Stairs {
    /// A flight from the ground floor to the one above.
    pub fn new(foot: Point, head: Point) -> Self {
        Self { ends: [foot, head], floor: 0 }
    }

    /// Moves its foot to another floor.
    pub fn on_floor(self, floor: u8) -> Self {
        Self { floor, ..self }
    }
}

/// Messages count from 1, as people do.
impl fmt::Display for Feature {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let (noun, index) = match *self {
            Self::Map => return f.write_str("the edge of the map"),
            Self::Relief => return f.write_str("the ground"),
            Self::Room(_) => return f.write_str("a floor or a roof"),
            Self::Ground(index) => ("ground", index),
            Self::Wall(index) => ("wall", index),
            Self::Door(index) => ("door", index),
            Self::Window(index) => ("window", index),
            Self::Obstacle(index) => ("obstacle", index),
            Self::Tree(index) => ("tree", index),
            Self::Stairs(index) => ("stairs", index),
        };
        write!(f, "{noun} {}", index + 1)
    }
}

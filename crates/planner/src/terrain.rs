//! A layout made ready for questions.

mod barrier;
mod barriers;
mod climbs;
mod gaps;
mod grounds;
mod nav_point;
mod nav_points;
mod nav_sources;
mod occluders;
mod radial_index;
mod rooms;
mod sight;
mod trees;
mod walking;

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

pub(crate) use barrier::Barrier;
pub(crate) use barrier::Solidity;
pub(crate) use barriers::Barriers;
use glam::DVec2;
pub(crate) use nav_point::{NavId, NavPoint, Role};
pub(crate) use nav_sources::MARGIN_M;
pub(crate) use radial_index::RadialIndex;
pub use rooms::Room;
pub(crate) use rooms::{OUTSIDE, Region};
pub use sight::Obstruction;
pub use walking::Way;
pub(crate) use walking::{STAIRS_SPEED, uphill_delay};

use crate::geometry::Segment;
use crate::{Door, DoorState, FLOOR_HEIGHT_M, Feature, Layout, LayoutError, Point, Position};

/// A place in which routes are planned. Clones share all but the states of the doors, so they are cheap.
///
/// ```
/// use sandtable_planner::{Door, DoorState, Layout, NoRoute, Outcome, Position, Settings, Terrain, Wall};
///
/// let mut layout = Layout::new([0.0, 0.0], [20.0, 20.0]);
/// let corners = [[5.0, 5.0], [15.0, 5.0], [15.0, 15.0], [5.0, 15.0], [5.0, 5.0]];
/// layout.walls.extend(corners.windows(2).map(|pair| Wall::new(pair[0], pair[1])));
/// layout.doors.push(Door::new([9.0, 5.0], [11.0, 5.0], DoorState::Locked));
/// let mut terrain = Terrain::new(layout)?;
///
/// let (outside, inside) = (Position::new(10.0, 2.0), Position::new(10.0, 10.0));
/// let plan = |terrain: &Terrain| terrain.plan(outside, inside, &Settings::default());
/// assert_eq!(terrain.room_at(inside), Some(0));
/// assert_eq!(plan(&terrain), Outcome::NoRoute(NoRoute::BarredByDoor(0)));
///
/// terrain.set_door(0, DoorState::Shut);
/// assert!(matches!(plan(&terrain), Outcome::Route(_)));
/// # Ok::<(), sandtable_planner::LayoutError>(())
/// ```
#[derive(Clone, Debug)]
pub struct Terrain {
    pub(crate) fixed: Arc<StaticTerrain>,
    doors: Vec<DoorState>,
}

/// The part of a terrain that no door changes.
#[derive(Debug)]
pub(crate) struct StaticTerrain {
    pub layout: Layout,
    pub barriers: Barriers,
    pub rooms: rooms::Rooms,
    pub grounds: grounds::Grounds,
    /// An upper bound on the ground's slope, as rise over run.
    pub steepest: f64,
    pub is_for_a_vehicle: bool,
    nav_points: OnceLock<nav_points::NavPoints>,
    /// The same place for the last width of vehicle that was asked for.
    for_a_vehicle: Mutex<Option<Arc<Self>>>,
}

impl Terrain {
    /// Cuts the openings into the walls, and finds the rooms.
    pub fn new(layout: Layout) -> Result<Self, LayoutError> {
        layout.validate()?;
        let doors = layout.doors.iter().map(|door| door.state).collect();
        Ok(Self { fixed: Arc::new(StaticTerrain::new(layout, false)), doors })
    }

    /// The same place for a vehicle, whose width is taken as at least 0.5 m and at most 4 m. Its routes
    /// keep to gaps that it fits, prefer roads, go round even small things, and never climb or take stairs.
    ///
    /// ```
    /// use sandtable_planner::{Layout, Outcome, Position, Settings, Terrain, Wall};
    ///
    /// let mut layout = Layout::new([0.0, 0.0], [20.0, 20.0]);
    /// layout.walls.extend([Wall::new([0.0, 10.0], [9.5, 10.0]), Wall::new([10.5, 10.0], [20.0, 10.0])]);
    /// let terrain = Terrain::new(layout)?;
    /// let plan = |it: &Terrain| it.plan(Position::new(10.0, 3.0), Position::new(10.0, 17.0), &Settings::default());
    /// assert!(matches!(plan(&terrain), Outcome::Route(_)));
    /// assert!(matches!(plan(&terrain.for_vehicle(2.0)), Outcome::NoRoute(_)));
    /// # Ok::<(), sandtable_planner::LayoutError>(())
    /// ```
    pub fn for_vehicle(&self, width_m: f64) -> Self {
        let body_radius_m = if width_m >= 0.5 { width_m.min(4.0) / 2.0 } else { 0.25 };
        let mut kept = self.fixed.for_a_vehicle.lock().unwrap_or_else(PoisonError::into_inner);
        kept.take_if(|fixed| fixed.layout.body_radius_m != body_radius_m);
        let fixed = kept.get_or_insert_with(|| {
            Arc::new(StaticTerrain::new(Layout { body_radius_m, ..self.layout().clone() }, true))
        });
        Self { fixed: fixed.clone(), doors: self.doors.clone() }
    }

    /// What it was made from, with a door added for each breach.
    pub fn layout(&self) -> &Layout {
        &self.fixed.layout
    }

    /// The present state of each of the layout's doors.
    pub fn door_states(&self) -> &[DoorState] {
        &self.doors
    }

    /// Opens, shuts or locks one of the layout's doors. It does nothing if there is no such door.
    pub fn set_door(&mut self, door: usize, state: DoorState) {
        if let Some(present) = self.doors.get_mut(door) {
            *present = state;
        }
    }

    /// Breaks a hole in one of the layout's walls, as near to a point as the wall's length allows.
    /// The hole is a new open door, and this gives its number.
    pub fn breach(&mut self, wall: usize, near: Point, width_m: f64) -> Option<usize> {
        let wall = self.layout().walls.get(wall)?;
        let line = Segment::new(wall.ends[0], wall.ends[1]);
        let half = (width_m / line.length() / 2.0).min(0.5);
        let middle = line.share_at(near.into()).max(half).min(1.0 - half);
        let [from, to] = [middle - half, middle + half].map(|it| line.along(it).to_array());
        let mut layout = self.layout().clone();
        layout.doors.push(Door::new(from, to, DoorState::Open).on_floor(wall.floor));
        self.fixed = Self::new(layout).ok()?.fixed;
        self.doors.push(DoorState::Open);
        Some(self.doors.len() - 1)
    }

    /// What is left of the walls once the openings are cut: each piece with its wall's number.
    #[doc(hidden)]
    pub fn wall_pieces(&self) -> impl Iterator<Item = (usize, [Point; 2])> {
        self.fixed.barriers.all().iter().filter_map(|barrier| match barrier.feature {
            Feature::Wall(wall) if barrier.solidity != Solidity::Overhead => {
                Some((wall, barrier.edge.ends().map(Point::from)))
            }
            _ => None,
        })
    }

    /// The height of the ground.
    pub fn elevation(&self, point: Point) -> f64 {
        self.layout().relief.as_ref().map_or(0.0, |relief| relief.height_at(point))
    }

    /// Which of the layout's grounds is underfoot.
    #[doc(hidden)]
    pub fn ground_at(&self, position: Position) -> Option<usize> {
        self.fixed.ground_at(position)
    }

    /// The height of a floor. Buildings follow the ground that they stand on.
    pub(crate) fn altitude(&self, position: Position) -> f64 {
        self.elevation(position.point()) + f64::from(position.floor) * FLOOR_HEIGHT_M
    }

    pub(crate) fn ground_speed(&self, position: Position) -> f64 {
        self.fixed.ground_speed(position)
    }

    /// Whether it is the leaf of an open door.
    fn stands_open(&self, barrier: &Barrier) -> bool {
        matches!(barrier.solidity, Solidity::Leaf(door) if self.doors[door] == DoorState::Open)
    }
}

impl StaticTerrain {
    fn new(layout: Layout, is_for_a_vehicle: bool) -> Self {
        let rooms = rooms::Rooms::new(&layout);
        let mut barriers = Barriers::new(&layout);
        if !is_for_a_vehicle {
            barriers.mark_the_small(&layout, &rooms);
        }
        Self {
            barriers,
            rooms,
            grounds: grounds::Grounds::new(&layout),
            steepest: layout.relief.as_ref().map_or(0.0, |relief| relief.steepest()),
            is_for_a_vehicle,
            nav_points: OnceLock::new(),
            for_a_vehicle: Mutex::default(),
            layout,
        }
    }

    /// The map's corners, anticlockwise.
    pub fn corners(&self) -> [DVec2; 4] {
        let [[west, south], [east, north]] = self.layout.extent;
        [[west, south], [east, south], [east, north], [west, north]].map(DVec2::from)
    }

    pub fn is_near_the_edge(&self, point: DVec2, distance_m: f64) -> bool {
        !self.is_on_the_map(point - distance_m) || !self.is_on_the_map(point + distance_m)
    }

    pub fn is_on_the_map(&self, point: DVec2) -> bool {
        let [least, greatest] = self.layout.extent.map(DVec2::from);
        point.cmpge(least).all() && point.cmple(greatest).all()
    }
}

/// How far an end may miss a wall and still be on it.
const JOINT_TOLERANCE_M: f64 = 0.1;

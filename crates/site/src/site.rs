//! A map made into the planner's terrain, with what the planner has no use for: materials and names.

mod positions;
pub mod relief;
mod rooms;

use std::collections::BTreeSet;
use std::sync::Arc;

use glam::DVec2;
use sandtable_model::map::{self, Map, Material, Outline, Surface};
use sandtable_model::{Place, Problem};
use sandtable_planner::{
    Door, DoorState, Feature, Ground, Layout, NoRoute, Obstacle, Point, Position, Stairs, Subject,
    Terrain, Tree, Wall, Window,
};
use serde::{Serialize, Serializer};

use crate::plane::{bounds, on_floor};
use crate::{Numbers, Planar};
use sandtable_planner::geometry::{nearest_on, share_along};

/// A map with no extent reaches this far beyond all that is on it.
const OPEN_COUNTRY_M: f64 = 100.0;
const FURTHEST_M: f64 = 50_000.0;

/// A map as it is built for a run, with its terrain and its rooms.
#[derive(Clone, Debug)]
pub struct Site {
    pub map: Arc<Map>,
    pub terrain: Terrain,
    /// The doorways that have nothing to close them: from the start, or since a breach.
    pub doorless: BTreeSet<usize>,
    /// The doors that have ever changed, and so may not be as someone believes.
    pub changed_doors: BTreeSet<usize>,
    /// Each hole that has been broken: its wall, the point aimed at, and its width in metres.
    pub breaches: Vec<(usize, [f64; 2], f64)>,
}

/// Writes only what a run can change.
impl Serialize for Site {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let breaches = &self.terrain.layout().doors[self.map.doors.len()..];
        let breaches: Vec<_> = breaches.iter().map(|it| (it.ends, it.floor)).collect();
        (self.terrain.door_states(), &self.doorless, &self.changed_doors, breaches)
            .serialize(serializer)
    }
}

impl Site {
    /// Builds a map's site. `path` is the map's, for the problems that keep it from being built.
    pub fn new(path: &str, map: &Map, numbers: &Numbers) -> Result<Self, Vec<Problem>> {
        let file = Place::file(path);
        let mut layout = layout(map, numbers);
        layout.relief = relief::of(map, &file)?;
        let problem = |(feature, rule): (Feature, &str)| {
            Problem::error("map", place_of(&file, feature), rule, "Correct it, or delete it.")
        };
        let terrain = Terrain::new(layout)
            .map_err(|it| it.faults.into_iter().map(problem).collect::<Vec<_>>())?;
        let is_doorless = |door: &usize| map.doors[*door].state == map::DoorState::Doorless;
        let doorless = (0..map.doors.len()).filter(is_doorless).collect();
        Ok(Self {
            map: Arc::new(map.clone()),
            terrain,
            doorless,
            changed_doors: BTreeSet::new(),
            breaches: Vec::new(),
        })
    }

    pub fn is_open(&self, door: usize) -> bool {
        self.terrain.door_states()[door] == DoorState::Open
    }

    /// The rooms to either side of a door. The outside is none.
    pub fn rooms_beside(&self, door: usize) -> [Option<usize>; 2] {
        const THRESHOLD_M: f64 = 0.3;
        let door = &self.terrain.layout().doors[door];
        let (middle, across) = (
            door.middle(),
            (DVec2::from(door.ends[1]) - DVec2::from(door.ends[0])).perp().normalize(),
        );
        [THRESHOLD_M, -THRESHOLD_M]
            .map(|by| self.terrain.room_at(middle.moved_to(middle.at() + across * by)))
    }

    /// Each door and flight of stairs, with the two rooms that it joins.
    pub fn connections(&self) -> Vec<(Feature, [Option<usize>; 2])> {
        let layout = self.terrain.layout();
        let doors =
            (0..layout.doors.len()).map(|door| (Feature::Door(door), self.rooms_beside(door)));
        let stairs = layout.stairs.iter().enumerate().map(|(flight, it)| {
            let end = |up: u8| on_floor(it.floor + up, it.ends[usize::from(up)].into());
            (Feature::Stairs(flight), [0, 1].map(|up| self.terrain.room_at(end(up))))
        });
        doors.chain(stairs).collect()
    }

    /// The flight that someone is on: its lower half from the floor below, or its upper from above.
    pub fn flight_under(&self, position: Position) -> Option<usize> {
        const HALF_WIDTH_M: f64 = 0.6;
        self.terrain.layout().stairs.iter().position(|stairs| {
            let (at, share) = (position.at(), share_along(stairs.ends, position.at()));
            position.floor == stairs.floor + u8::from(share > 0.5)
                && (0.0..=1.0).contains(&share)
                && nearest_on(stairs.ends, at).distance(at) <= HALF_WIDTH_M
        })
    }

    pub fn set_door(&mut self, door: usize, state: map::DoorState) {
        if state == map::DoorState::Doorless {
            self.doorless.insert(door);
        }
        let state = if self.doorless.contains(&door) { DoorState::Open } else { door_state(state) };
        self.terrain.set_door(door, state);
        self.changed_doors.insert(door);
    }

    /// Breaks a hole in a wall, and gives the door that it is.
    pub fn breach(&mut self, wall: usize, near: [f64; 2], width_m: f64) -> Option<usize> {
        let door = self.terrain.breach(wall, near, width_m)?;
        self.breaches.push((wall, near, width_m));
        Some(door)
    }

    /// A door's state as everyone knows it when a run begins. A breach is not there yet.
    pub fn first_state(&self, door: usize) -> DoorState {
        self.map.doors.get(door).map_or(DoorState::Locked, |it| door_state(it.state))
    }

    pub fn surface_at(&self, position: Position) -> Surface {
        let bare = || {
            if self.terrain.room_at(position).is_some() { Surface::Boards } else { Surface::Earth }
        };
        self.terrain
            .ground_at(position)
            .map_or_else(bare, |ground| self.map.grounds[ground].surface)
    }

    pub fn material_of(&self, feature: Feature) -> Material {
        match feature {
            Feature::Wall(wall) => self.map.walls[wall].material,
            Feature::Obstacle(obstacle) => self.map.obstacles[obstacle].material,
            Feature::Door(_) => Material::Wood,
            Feature::Window(_) | Feature::Tree(_) => Material::Brick,
            _ => Material::Concrete,
        }
    }

    /// A feature's name, as an author would say it.
    pub fn name_of(&self, feature: Feature) -> String {
        match feature {
            Feature::Door(door) => match self.map.doors.get(door) {
                Some(it) if !it.name.is_empty() => format!("the door `{}`", it.name),
                Some(_) => feature.to_string(),
                None => "the wall above a breach".to_owned(),
            },
            Feature::Window(_) => format!("the wall at {feature}"),
            _ => feature.to_string(),
        }
    }

    /// The floor of a feature, and the points that outline it.
    pub fn outline_of(&self, feature: Feature) -> Option<(u8, Vec<Point>)> {
        let layout = self.terrain.layout();
        Some(match feature {
            Feature::Wall(wall) => (layout.walls[wall].floor, layout.walls[wall].ends.into()),
            Feature::Door(door) => (layout.doors[door].floor, layout.doors[door].ends.into()),
            Feature::Window(window) => {
                (layout.windows[window].floor, layout.windows[window].ends.into())
            }
            Feature::Obstacle(obstacle) => {
                (layout.obstacles[obstacle].floor, layout.obstacles[obstacle].outline.clone())
            }
            Feature::Tree(tree) => (0, vec![layout.trees[tree].at]),
            _ => return None,
        })
    }

    /// Why there is no route, with doors called by their names.
    pub fn explain(&self, reason: NoRoute) -> String {
        match reason {
            NoRoute::BarredByDoor(door) if door < self.map.doors.len() => {
                let state = if self.terrain.door_states()[door] == DoorState::Locked {
                    "locked"
                } else {
                    "shut"
                };
                format!(
                    "the goal is sealed off, as {} is {state}",
                    self.name_of(Feature::Door(door))
                )
            }
            NoRoute::BarredByDoor(_) => NoRoute::SealedOff(Subject::Goal).to_string(),
            _ => reason.to_string(),
        }
    }

    /// Why there is no footing for something that is neither a start nor a goal.
    pub fn explain_as(&self, reason: NoRoute, subject: &str) -> String {
        match reason {
            NoRoute::Inside(_, feature) => {
                format!("{subject} is inside {}, or too close to it", self.name_of(feature))
            }
            NoRoute::InTheAir(_) => {
                format!("{subject} is in the air, as that floor has no room there")
            }
            _ => format!("{subject} is off the map"),
        }
    }

    pub fn clamped(&self, position: Position) -> Position {
        let [least, greatest] = self.terrain.layout().extent;
        let (x, y) =
            (position.x.clamp(least[0], greatest[0]), position.y.clamp(least[1], greatest[1]));
        Position { x, y, ..position }
    }
}

fn place_of(file: &Place, feature: Feature) -> Place {
    match feature {
        Feature::Ground(index) => file.item("grounds", index),
        Feature::Wall(index) => file.item("walls", index),
        Feature::Door(index) => file.item("doors", index),
        Feature::Window(index) => file.item("windows", index),
        Feature::Obstacle(index) => file.item("obstacles", index),
        Feature::Tree(index) => file.item("trees", index),
        Feature::Stairs(index) => file.item("stairs", index),
        Feature::Relief => file.field("relief"),
        _ => file.field("extent"),
    }
}

fn door_state(state: map::DoorState) -> DoorState {
    match state {
        map::DoorState::Shut => DoorState::Shut,
        map::DoorState::Locked => DoorState::Locked,
        map::DoorState::Open | map::DoorState::Doorless => DoorState::Open,
    }
}

fn extent(map: &Map) -> [Point; 2] {
    let corners = match map.extent {
        Some((a, b)) => bounds([a, b]),
        None => {
            let [least, greatest] = bounds(map.spots().chain([(0.0, 0.0)]));
            let limit = DVec2::splat(FURTHEST_M);
            [(least - OPEN_COUNTRY_M).max(-limit), (greatest + OPEN_COUNTRY_M).min(limit)]
        }
    };
    corners.map(Point::from)
}

fn layout(map: &Map, numbers: &Numbers) -> Layout {
    let [south_west, north_east] = extent(map);
    let mut layout = Layout::new(south_west, north_east);
    let corners = |outline: &Outline| outline.corners().into_iter().map(Point::from).collect();
    layout.body_radius_m = numbers.body_radius_m;
    for it in &map.grounds {
        let mut ground = Ground::new(corners(&it.outline), numbers.speed_on(it.surface));
        ground.is_road = it.surface == Surface::Road;
        layout.grounds.push(ground.on_floor(it.floor));
    }
    for it in &map.walls {
        let mut wall = Wall::new(it.from.into(), it.to.into()).on_floor(it.floor);
        wall.height_m = it.height;
        layout.walls.push(wall);
    }
    for it in &map.doors {
        let door = Door::new(it.from.into(), it.to.into(), door_state(it.state));
        layout.doors.push(door.on_floor(it.floor));
    }
    for it in &map.windows {
        let window = Window::new(it.from.into(), it.to.into()).on_floor(it.floor);
        layout.windows.push_mut(window).is_barred = it.barred;
    }
    for it in &map.stairs {
        layout.stairs.push(Stairs::new(it.from.into(), it.to.into()).on_floor(it.floor));
    }
    for it in &map.obstacles {
        layout.obstacles.push(Obstacle::new(corners(&it.outline), it.height).on_floor(it.floor));
    }
    for it in &map.trees {
        let mut tree = Tree::new(it.at.into());
        let scale = it.height.map_or(1.0, |height_m| height_m / tree.height_m);
        tree.height_m *= scale;
        tree.trunk_radius_m *= scale.clamp(0.2, 10.0);
        tree.crown_radius_m *= scale.clamp(0.2, 10.0);
        layout.trees.push(tree);
    }
    layout
}

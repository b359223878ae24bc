//! The map editor's tools, and what each adds to a drawing.

use egui_phosphor::regular as icons;
use glam::DVec2;
use sandtable_model::Participant;
use sandtable_model::map::{
    Device, Door, Ground, Lamp, Location, Marker, Material, Obstacle, Outline, Patrol, Span, Spot,
    Tree, Wall, Window,
};
use sandtable_planner::geometry::nearest_on;
use sandtable_project::drafting::{Drawing, Kind, Part, add_room, opening_near};
use sandtable_project::free_name;

use super::Options;

const DOOR_WIDTH_M: f64 = 1.0;
const WINDOW_WIDTH_M: f64 = 1.5;
const NARROWEST_M: f64 = 0.09;
const LOW_WALL_M: f64 = 1.0;
const FURNITURE_M: f64 = 0.8;
const OBSTACLE_M: f64 = 2.0;
const LAMP_RADIUS_M: f64 = 5.0;
const DEVICE_S: f64 = 1.0;
const SPARE_MAGAZINES: u16 = 2;
const GROUP_SIZE: usize = 4;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Tool {
    #[default]
    Select,
    Room,
    Wall,
    LowWall,
    Door,
    Window,
    Stairs,
    Furniture,
    Obstacle,
    Tree,
    Ground,
    Elevation,
    RoomName,
    Item,
    Device,
    Lamp,
    Marker,
    Patrol,
    Agent,
    Group,
}

/// How a tool is worked.
#[derive(Clone, Copy, PartialEq)]
pub enum Stroke {
    Select,
    Click,
    /// A drag, or two clicks, from one point to another.
    Span,
    /// A click at each corner, or a drag for just two.
    Chain,
    /// A drag round an area, or a click in a room.
    Lasso,
    Brush,
}

/// What a tool needs to know besides its points.
pub struct ToolContext {
    pub floor: u8,
    pub options: Options,
    /// How far from a wall a click still means it.
    pub reach_m: f64,
    /// What a new agent starts with.
    pub behavior: String,
}

impl Tool {
    pub const ALL: [Self; 20] = [
        Self::Select,
        Self::Room,
        Self::Wall,
        Self::LowWall,
        Self::Door,
        Self::Window,
        Self::Stairs,
        Self::Furniture,
        Self::Obstacle,
        Self::Tree,
        Self::Ground,
        Self::Elevation,
        Self::RoomName,
        Self::Item,
        Self::Device,
        Self::Lamp,
        Self::Marker,
        Self::Patrol,
        Self::Agent,
        Self::Group,
    ];

    #[rustfmt::skip]
    fn facts(self) -> (&'static str, &'static str, Stroke, &'static str) {
        match self {
            Self::Select => ("Select", icons::CURSOR, Stroke::Select, "Click or box to select, and drag to move. The right button pans."),
            Self::Room => ("Room", icons::SQUARE, Stroke::Span, "Drag from corner to corner. A wall that is already there is shared."),
            Self::Wall => ("Wall", icons::WALL, Stroke::Chain, "Drag one, or click at each corner and press Enter. Alt frees it from the grid."),
            Self::LowWall => ("Low wall", icons::MINUS, Stroke::Chain, "Drag one, or click at each corner and press Enter. It hides someone prone."),
            Self::Door => ("Door", icons::DOOR, Stroke::Click, "Click on a wall."),
            Self::Window => ("Window", icons::GRID_FOUR, Stroke::Click, "Click on a wall."),
            Self::Stairs => ("Stairs", icons::STAIRS, Stroke::Span, "Drag from the foot to the head, which needs a room on the floor above."),
            Self::Furniture => ("Furniture", icons::COUCH, Stroke::Span, "Drag from corner to corner."),
            Self::Obstacle => ("Obstacle", icons::POLYGON, Stroke::Chain, "Drag a box, or click at each corner and press Enter."),
            Self::Tree => ("Tree", icons::TREE, Stroke::Click, "Click to plant one."),
            Self::Ground => ("Ground", icons::PAINT_BRUSH, Stroke::Lasso, "Click in a room to give it this floor, or drag round an area, or straight across a box."),
            Self::Elevation => ("Elevation", icons::MOUNTAINS, Stroke::Brush, "Hold the button down to raise the ground, and with Shift to lower it."),
            Self::RoomName => ("Room name", icons::TEXT_T, Stroke::Click, "Click in a room to name it."),
            Self::Item => ("Item", icons::DIAMOND, Stroke::Click, "Click to put down something that agents can carry and throw."),
            Self::Device => ("Device", icons::TOGGLE_RIGHT, Stroke::Click, "Click to place something that agents can use, such as a switch or an alarm."),
            Self::Lamp => ("Lamp", icons::LIGHTBULB, Stroke::Click, "Click to light a place at night."),
            Self::Marker => ("Marker", icons::MAP_PIN, Stroke::Click, "Click to name a place for orders, events and behaviors."),
            Self::Patrol => ("Patrol", icons::PATH, Stroke::Chain, "Click at each point of the route and press Enter."),
            Self::Agent => ("Agent", icons::USER, Stroke::Click, "Click to place an agent. It starts with the behavior that is open."),
            Self::Group => ("Group", icons::USERS_THREE, Stroke::Click, "Click to place a group of like agents."),
        }
    }

    pub fn name(self) -> &'static str {
        self.facts().0
    }

    pub fn icon(self) -> &'static str {
        self.facts().1
    }

    pub fn stroke(self) -> Stroke {
        self.facts().2
    }

    pub fn hint(self) -> &'static str {
        self.facts().3
    }

    /// The name of the edit, as Undo shows it.
    pub fn undo_name(self, options: Options) -> String {
        match self {
            Self::Ground => format!("paint {}", options.surface_name()),
            Self::Elevation => "shape the ground".to_owned(),
            Self::Stairs | Self::Furniture => format!("add {}", self.name().to_lowercase()),
            Self::Agent | Self::Obstacle | Self::Item => {
                format!("add an {}", self.name().to_lowercase())
            }
            _ => format!("add a {}", self.name().to_lowercase()),
        }
    }

    /// Gives the new parts, which are none if the points make nothing.
    pub fn add(self, drawing: &mut Drawing, points: &[Spot], context: &ToolContext) -> Vec<Part> {
        let (Some(&from), Some(&to)) = (points.first(), points.last()) else { return Vec::new() };
        let ToolContext { floor, options, reach_m, .. } = *context;
        let (Drawing { map, scenario }, here) = (drawing, Location { at: to, floor });
        // A stroke that went straight means a box, as it encloses nothing.
        let is_straight = |it: &Spot| {
            nearest_on([from, to], (*it).into()).distance((*it).into()) <= reach_m / 2.0
        };
        let ends = [from, to];
        let points =
            if self == Self::Ground && points.iter().all(is_straight) { &ends } else { points };
        let has_area = if points.len() == 2 {
            (from.0 - to.0).abs().min((from.1 - to.1).abs()) >= NARROWEST_M
        } else {
            points.len() > 2
        };
        let outline = Outline(
            points.strip_suffix(&[from]).filter(|it| it.len() > 2).unwrap_or(points).into(),
        );
        let model = Wall {
            floor,
            material: options.material,
            height: (self == Self::LowWall).then_some(LOW_WALL_M),
            ..Wall::default()
        };
        fn added<T>(
            list: &mut Vec<T>,
            kind: Kind,
            items: impl IntoIterator<Item = T>,
        ) -> Vec<Part> {
            let first = list.len();
            list.extend(items);
            (first..list.len()).map(|index| Part(kind, index)).collect()
        }
        let opening = |width_m| opening_near(map, DVec2::from(to), floor, width_m, reach_m);
        match self {
            Self::Room if has_area => {
                let first = map.walls.len();
                add_room(map, [from, to], &model);
                (first..map.walls.len()).map(|index| Part(Kind::Wall, index)).collect()
            }
            Self::Wall | Self::LowWall => added(
                &mut map.walls,
                Kind::Wall,
                points.windows(2).map(|it| Wall { from: it[0], to: it[1], ..model.clone() }),
            ),
            Self::Door => {
                let door = opening(DOOR_WIDTH_M).map(|[from, to]| Door {
                    name: free_name("door", |name| map.door(name).is_some()),
                    from,
                    to,
                    floor,
                    ..Door::default()
                });
                added(&mut map.doors, Kind::Door, door)
            }
            Self::Window => {
                let window = opening(WINDOW_WIDTH_M).map(|[from, to]| Window {
                    from,
                    to,
                    floor,
                    barred: false,
                });
                added(&mut map.windows, Kind::Window, window)
            }
            Self::Stairs if from != to => {
                added(&mut map.stairs, Kind::Stairs, [Span { from, to, floor }])
            }
            Self::Furniture | Self::Obstacle if has_area => {
                let (height, material) = if self == Self::Furniture {
                    (FURNITURE_M, Material::Wood)
                } else {
                    (OBSTACLE_M, Material::Brick)
                };
                added(
                    &mut map.obstacles,
                    Kind::Obstacle,
                    [Obstacle { outline, height, floor, material }],
                )
            }
            Self::Tree if floor == 0 => {
                added(&mut map.trees, Kind::Tree, [Tree { at: to, height: None }])
            }
            Self::Ground if has_area => added(
                &mut map.grounds,
                Kind::Ground,
                [Ground { surface: options.surface, outline, floor }],
            ),
            Self::Marker | Self::RoomName | Self::Item => {
                let (list, kind) = match self {
                    Self::RoomName => (&mut map.rooms, Kind::Room),
                    Self::Item => (&mut map.items, Kind::Item),
                    _ => (&mut map.markers, Kind::Marker),
                };
                let name = free_name(kind.noun(), |name| list.iter().any(|it| it.name == name));
                added(list, kind, [Marker { name, at: here }])
            }
            Self::Device => {
                let name = free_name("switch", |name| map.devices.iter().any(|it| it.name == name));
                added(
                    &mut map.devices,
                    Kind::Device,
                    [Device { name, at: here, seconds: DEVICE_S, ..Device::default() }],
                )
            }
            Self::Lamp => added(
                &mut map.lamps,
                Kind::Lamp,
                [Lamp { at: here, radius: LAMP_RADIUS_M, ..Lamp::default() }],
            ),
            Self::Patrol if points.len() > 1 => {
                let name = free_name("patrol", |name| map.patrol(name).is_some());
                let points = points.iter().map(|at| Location { at: *at, floor }).collect();
                added(&mut map.patrols, Kind::Patrol, [Patrol { name, points }])
            }
            Self::Agent | Self::Group => {
                let agent = Participant {
                    name: free_name(&self.name().to_lowercase(), |name| {
                        scenario.agents.iter().any(|it| it.name == name)
                    }),
                    count: (self == Self::Group).then_some(GROUP_SIZE),
                    side: scenario.agents.last().map_or("blue", |it| &it.side).to_owned(),
                    at: here,
                    weapons: Some(Vec::new()),
                    spare_magazines: SPARE_MAGAZINES,
                    behavior: context.behavior.clone(),
                    ..Participant::default()
                };
                added(&mut scenario.agents, Kind::Agent, [agent])
            }
            _ => Vec::new(),
        }
    }
}

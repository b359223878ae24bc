//! A map: the ground and what stands on it. It is named by its file's stem.

use std::collections::BTreeMap;
use std::fmt;

use serde::de::{self, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::is_default;

/// A point of a map, in metres east and north.
pub type Spot = (f64, f64);

/// A point on a floor, written `(east, north)` on the ground and `(east, north, floor)` above it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Location {
    pub at: Spot,
    pub floor: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Map {
    #[serde(skip_serializing_if = "is_default")]
    pub help: String,
    /// Whose data it is made from. Every picture of the map shows this.
    #[serde(skip_serializing_if = "is_default")]
    pub credit: String,
    #[serde(skip_serializing_if = "is_default")]
    pub source: Option<Source>,
    /// Two opposite corners.
    #[serde(skip_serializing_if = "is_default")]
    pub extent: Option<(Spot, Spot)>,
    #[serde(skip_serializing_if = "is_default")]
    pub hills: Vec<Hill>,
    #[serde(skip_serializing_if = "is_default")]
    pub grounds: Vec<Ground>,
    #[serde(skip_serializing_if = "is_default")]
    pub walls: Vec<Wall>,
    #[serde(skip_serializing_if = "is_default")]
    pub doors: Vec<Door>,
    #[serde(skip_serializing_if = "is_default")]
    pub windows: Vec<Window>,
    /// The stairs, each from its foot on its own floor to its head on the floor above.
    #[serde(skip_serializing_if = "is_default")]
    pub stairs: Vec<Span>,
    #[serde(skip_serializing_if = "is_default")]
    pub obstacles: Vec<Obstacle>,
    #[serde(skip_serializing_if = "is_default")]
    pub trees: Vec<Tree>,
    #[serde(skip_serializing_if = "is_default")]
    pub markers: Vec<Marker>,
    #[serde(skip_serializing_if = "is_default")]
    pub patrols: Vec<Patrol>,
    /// The names of rooms, each at some point in its room.
    #[serde(skip_serializing_if = "is_default")]
    pub rooms: Vec<Marker>,
    /// What can be picked up, where it lies at first.
    #[serde(skip_serializing_if = "is_default")]
    pub items: Vec<Marker>,
    #[serde(skip_serializing_if = "is_default")]
    pub devices: Vec<Device>,
    #[serde(skip_serializing_if = "is_default")]
    pub lamps: Vec<Lamp>,
    #[serde(skip_serializing_if = "is_default")]
    pub pictures: Vec<Picture>,
    #[serde(skip_serializing_if = "is_default")]
    pub example: Option<Example>,
    #[serde(skip_serializing_if = "is_default")]
    pub relief: Option<Relief>,
}

/// How a map was imported or generated, so that doing it again keeps what the author has added.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Source {
    /// The name of the file. A generated map has none.
    #[serde(skip_serializing_if = "is_default")]
    pub file: String,
    #[serde(skip_serializing_if = "is_default")]
    pub options: ImportOptions,
    /// The point of the file, in its own coordinates, that is (0, 0) on the map.
    #[serde(skip_serializing_if = "is_default")]
    pub origin: Option<Spot>,
    /// The metres to a unit of the file, as it was imported.
    #[serde(skip_serializing_if = "is_default")]
    pub scale: Option<f64>,
    /// For each list, how many of its first items came from the source, and their checksum.
    #[serde(skip_serializing_if = "is_default")]
    pub parts: BTreeMap<String, (usize, String)>,
}

/// What an author can choose about an import. Tiles are named as Tiled numbers them, and after the first tileset as `tileset:number`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ImportOptions {
    /// The metres to one tile, square or unit of the file.
    #[serde(skip_serializing_if = "is_default")]
    pub scale: Option<f64>,
    /// The seed of whatever is made up.
    #[serde(skip_serializing_if = "is_default")]
    pub seed: Option<u64>,
    /// Whether each of these layers is solid, whatever the file says.
    #[serde(skip_serializing_if = "is_default")]
    pub solid_layers: BTreeMap<String, bool>,
    /// Whether each of these tiles is solid, whatever its layer is.
    #[serde(skip_serializing_if = "is_default")]
    pub solid_tiles: BTreeMap<String, bool>,
}

/// A smooth mound, or with a negative height, a hollow.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Hill {
    pub at: Spot,
    pub radius: f64,
    pub height: f64,
}

/// Heights on a square grid, to which the hills are added.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Relief {
    /// The south-west point.
    pub origin: Spot,
    pub spacing: f64,
    /// The rows of heights, from the north, so that the file looks like the map.
    pub rows: Vec<Vec<f64>>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Ground {
    pub surface: Surface,
    pub outline: Outline,
    #[serde(default, skip_serializing_if = "is_default")]
    pub floor: u8,
}

/// The corners of a polygon, or two opposite corners of a box.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Outline(pub Vec<Spot>);

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Wall {
    pub from: Spot,
    pub to: Spot,
    #[serde(default, skip_serializing_if = "is_default")]
    pub floor: u8,
    /// A building's wall has none, and reaches the ceiling.
    #[serde(default, skip_serializing_if = "is_default")]
    pub height: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub material: Material,
}

/// Lies on a wall, and is hinged at `from`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Door {
    #[serde(default, skip_serializing_if = "is_default")]
    pub name: String,
    pub from: Spot,
    pub to: Spot,
    #[serde(default, skip_serializing_if = "is_default")]
    pub floor: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pub state: DoorState,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Span {
    pub from: Spot,
    pub to: Spot,
    #[serde(default, skip_serializing_if = "is_default")]
    pub floor: u8,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Window {
    pub from: Spot,
    pub to: Spot,
    #[serde(default, skip_serializing_if = "is_default")]
    pub floor: u8,
    /// Whether nobody can climb through it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub barred: bool,
}

/// Furniture, a rock, or with no height, water too deep to wade.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Obstacle {
    pub outline: Outline,
    pub height: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub floor: u8,
    #[serde(default, skip_serializing_if = "is_default")]
    pub material: Material,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tree {
    pub at: Spot,
    /// The crown and the trunk are in proportion to it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub height: Option<f64>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Marker {
    pub name: String,
    pub at: Location,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Patrol {
    pub name: String,
    pub points: Vec<Location>,
}

/// Something that is on or off, such as a switch or an alarm. Using it turns it the other way.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Device {
    pub name: String,
    pub at: Location,
    /// How long it takes to use.
    #[serde(default, skip_serializing_if = "is_default")]
    pub seconds: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub on: bool,
    /// Whether it sounds a siren while it is on.
    #[serde(default, skip_serializing_if = "is_default")]
    pub siren: bool,
}

/// At night, whatever a lamp shines on is seen as by day.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Lamp {
    pub at: Location,
    pub radius: f64,
    /// The device that it is lit by. Without one it is always lit.
    #[serde(default, skip_serializing_if = "is_default")]
    pub switch: String,
}

/// A floor plan to trace over. Only the map editor shows it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Picture {
    /// The picture's path, from the project's folder unless it is absolute.
    pub file: String,
    /// Its south-west corner.
    pub at: Spot,
    pub width: f64,
    #[serde(default, skip_serializing_if = "is_default")]
    pub floor: u8,
}

/// The question that the planner view opens with.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Example {
    pub from: Location,
    pub to: Location,
    #[serde(default, skip_serializing_if = "is_default")]
    pub threats: Vec<Location>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub exposure_cost: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub slope_cost: Option<f64>,
    /// The width of a unit's formation, if the route is for one.
    #[serde(default, skip_serializing_if = "is_default")]
    pub formation_width: Option<f64>,
    #[serde(default, skip_serializing_if = "is_default")]
    pub vehicle: bool,
}

choices! {
    Surface: Earth, Road, Sand, Brush, Mud, Water, Boards, Tile, Carpet;
    Material: Brick, Concrete, Plaster, Wood;
    DoorState: Shut, Open, Locked, Doorless;
}

/// The kinds of a map's parts that have names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum NamedPart {
    Marker,
    Door,
    Patrol,
    Room,
    Item,
    Device,
}

impl NamedPart {
    pub const ALL: [Self; 6] =
        [Self::Marker, Self::Door, Self::Patrol, Self::Room, Self::Item, Self::Device];

    pub fn noun(self) -> &'static str {
        ["marker", "door", "patrol", "room", "item", "device"][self as usize]
    }

    /// Its list, as files name it.
    pub fn list(self) -> &'static str {
        ["markers", "doors", "patrols", "rooms", "items", "devices"][self as usize]
    }
}

impl Outline {
    pub fn corners(&self) -> Vec<Spot> {
        match self.0[..] {
            [a, b] => vec![a, (b.0, a.1), b, (a.0, b.1)],
            _ => self.0.clone(),
        }
    }
}

impl Map {
    /// Every point by which something on it is placed.
    pub fn spots(&self) -> impl Iterator<Item = Spot> {
        let spans = self
            .windows
            .iter()
            .map(|it| [it.from, it.to])
            .chain(self.stairs.iter().map(|it| [it.from, it.to]));
        let lines = (self.walls.iter().map(|it| [it.from, it.to]))
            .chain(self.doors.iter().map(|it| [it.from, it.to]))
            .chain(spans)
            .chain(
                self.hills
                    .iter()
                    .map(|it| [-it.radius, it.radius].map(|by| (it.at.0 + by, it.at.1 + by))),
            )
            .chain(self.relief.iter().map(|it| [it.origin, it.north_east()]));
        let outlines = self.grounds.iter().map(|it| &it.outline);
        let outlines = outlines.chain(self.obstacles.iter().map(|it| &it.outline));
        let locations = self.patrols.iter().flat_map(|it| &it.points);
        let named =
            [&self.markers, &self.rooms, &self.items].into_iter().flatten().map(|it| &it.at);
        let fittings =
            self.devices.iter().map(|it| &it.at).chain(self.lamps.iter().map(|it| &it.at));
        (lines.flatten())
            .chain(outlines.flat_map(|it| it.0.iter().copied()))
            .chain(self.trees.iter().map(|it| it.at))
            .chain(locations.chain(named).chain(fittings).map(|it| it.at))
    }

    /// The places of its markers, patrols, names of rooms, items, devices and lamps.
    pub fn locations_mut(&mut self) -> impl Iterator<Item = &mut Location> {
        let named = [&mut self.markers, &mut self.rooms, &mut self.items].into_iter().flatten();
        (named.map(|it| &mut it.at))
            .chain(self.patrols.iter_mut().flat_map(|it| &mut it.points))
            .chain(self.devices.iter_mut().map(|it| &mut it.at))
            .chain(self.lamps.iter_mut().map(|it| &mut it.at))
    }

    /// The highest floor that anything is on or leads to.
    pub fn top_floor(&self) -> u8 {
        let heads = self.stairs.iter().map(|it| it.floor.saturating_add(1));
        self.walls.iter().map(|it| it.floor).chain(heads).max().unwrap_or(0)
    }

    pub fn marker(&self, name: &str) -> Option<Location> {
        self.markers.iter().find(|it| it.name == name).map(|it| it.at)
    }

    pub fn patrol(&self, name: &str) -> Option<&Patrol> {
        self.patrols.iter().find(|it| it.name == name)
    }

    /// The names of one kind of part, in the order of their list. A door that has none gives an empty name.
    pub fn names(&self, part: NamedPart) -> Vec<&str> {
        match part {
            NamedPart::Marker => self.markers.iter().map(|it| it.name.as_str()).collect(),
            NamedPart::Door => self.doors.iter().map(|it| it.name.as_str()).collect(),
            NamedPart::Patrol => self.patrols.iter().map(|it| it.name.as_str()).collect(),
            NamedPart::Room => self.rooms.iter().map(|it| it.name.as_str()).collect(),
            NamedPart::Item => self.items.iter().map(|it| it.name.as_str()).collect(),
            NamedPart::Device => self.devices.iter().map(|it| it.name.as_str()).collect(),
        }
    }

    pub fn name_mut(&mut self, part: NamedPart, index: usize) -> &mut String {
        match part {
            NamedPart::Marker => &mut self.markers[index].name,
            NamedPart::Door => &mut self.doors[index].name,
            NamedPart::Patrol => &mut self.patrols[index].name,
            NamedPart::Room => &mut self.rooms[index].name,
            NamedPart::Item => &mut self.items[index].name,
            NamedPart::Device => &mut self.devices[index].name,
        }
    }

    pub fn door_names(&self) -> impl Iterator<Item = &str> {
        self.doors.iter().map(|it| it.name.as_str()).filter(|name| !name.is_empty())
    }

    pub fn door(&self, name: &str) -> Option<usize> {
        self.doors.iter().position(|it| !name.is_empty() && it.name == name)
    }
}

impl Relief {
    /// The greatest height or depth.
    pub fn highest(&self) -> f64 {
        self.rows.iter().flatten().fold(0.0, |most, it| it.abs().max(most))
    }
    pub fn north_east(&self) -> Spot {
        let reach = |points: usize| points.saturating_sub(1) as f64 * self.spacing;
        let columns = self.rows.first().map_or(0, Vec::len);
        (self.origin.0 + reach(columns), self.origin.1 + reach(self.rows.len()))
    }
}

impl From<Spot> for Location {
    fn from(at: Spot) -> Self {
        Self { at, floor: 0 }
    }
}

impl Serialize for Location {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.floor {
            0 => self.at.serialize(serializer),
            floor => (self.at.0, self.at.1, floor).serialize(serializer),
        }
    }
}

impl<'de> Deserialize<'de> for Location {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Numbers;
        impl<'de> Visitor<'de> for Numbers {
            type Value = Location;

            fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
                f.write_str("(east, north) or (east, north, floor)")
            }

            fn visit_seq<A: SeqAccess<'de>>(self, mut numbers: A) -> Result<Location, A::Error> {
                let mut coordinate = |index| {
                    numbers.next_element()?.ok_or_else(|| de::Error::invalid_length(index, &self))
                };
                let at = (coordinate(0)?, coordinate(1)?);
                Ok(Location { at, floor: numbers.next_element()?.unwrap_or(0) })
            }
        }
        deserializer.deserialize_tuple(3, Numbers)
    }
}

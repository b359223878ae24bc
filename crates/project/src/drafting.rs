//! What the map editor's tools do to a map. Each works on a copy, which then becomes one edit.

mod building;
mod copying;
mod sculpting;

pub use building::{add_room, opening_near};
use glam::DVec2;
use sandtable_model::map::{Location, Map, NamedPart, Spot, Wall};
use sandtable_model::{Place, Scenario};
use sandtable_planner::geometry::nearest_on;
pub use sculpting::{relief_from, rescale, sculpt};
use std::collections::BTreeSet;

/// How near an end must be to a wall to be joined to it.
const JOINED_M: f64 = 0.02;

/// The kinds of part, in the order in which a click prefers them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Kind {
    Agent,
    Item,
    Device,
    Lamp,
    Marker,
    Room,
    Door,
    Window,
    Tree,
    Hill,
    Wall,
    Patrol,
    Stairs,
    Obstacle,
    Ground,
    Picture,
}

/// One thing on a map, or one of the agents on it, by its position in its list.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Part(pub Kind, pub usize);

/// A map with the scenario that is shown on it, which may be an empty one.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Drawing {
    pub map: Map,
    pub scenario: Scenario,
}

/// Where a part is.
#[derive(Clone, Debug, PartialEq)]
pub struct Shape {
    pub points: Vec<Spot>,
    pub is_closed: bool,
    /// The lowest and the highest that it is on.
    pub floors: [u8; 2],
}

impl Kind {
    pub const ALL: [Self; 16] = [
        Self::Agent,
        Self::Item,
        Self::Device,
        Self::Lamp,
        Self::Marker,
        Self::Room,
        Self::Door,
        Self::Window,
        Self::Tree,
        Self::Hill,
        Self::Wall,
        Self::Patrol,
        Self::Stairs,
        Self::Obstacle,
        Self::Ground,
        Self::Picture,
    ];

    /// Its list, as files name it.
    pub fn list(self) -> &'static str {
        [
            "agents",
            "items",
            "devices",
            "lamps",
            "markers",
            "rooms",
            "doors",
            "windows",
            "trees",
            "hills",
            "walls",
            "patrols",
            "stairs",
            "obstacles",
            "grounds",
            "pictures",
        ][self as usize]
    }

    /// The kind as scenarios and behaviors name it, if they do.
    pub fn named(self) -> Option<NamedPart> {
        NamedPart::ALL.into_iter().find(|part| part.list() == self.list())
    }

    pub fn noun(self) -> &'static str {
        if self == Self::Stairs { "stairs" } else { self.list().trim_end_matches('s') }
    }
}

impl Part {
    /// The part that a problem is in.
    pub fn at(place: &Place) -> Option<Self> {
        Kind::ALL.into_iter().find_map(|kind| Some(Self(kind, place.index_in(kind.list())?)))
    }
}

pub fn to_the_centimetre(point: DVec2) -> Spot {
    ((point * 100.0).round() / 100.0 + 0.0).into()
}

fn is_joined_to(from: Spot, to: Spot, spot: Spot) -> bool {
    nearest_on([from, to], spot.into()).distance(spot.into()) <= JOINED_M
}

impl Shape {
    pub fn is_on(&self, floor: u8) -> bool {
        (self.floors[0]..=self.floors[1]).contains(&floor)
    }

    fn is_hit(&self, point: DVec2, tolerance_m: f64) -> bool {
        let next = self.points.iter().cycle().skip(1);
        let count =
            if self.is_closed { usize::MAX } else { self.points.len().saturating_sub(1).max(1) };
        let sides = self.points.iter().zip(next).take(count);
        let passes_east = |(a, b): &(&Spot, &Spot)| {
            (a.1 > point.y) != (b.1 > point.y)
                && point.x < a.0 + (point.y - a.1) / (b.1 - a.1) * (b.0 - a.0)
        };
        sides.clone().any(|(a, b)| nearest_on([*a, *b], point).distance(point) <= tolerance_m)
            || (self.is_closed && sides.filter(passes_east).count() % 2 == 1)
    }
}

impl Drawing {
    pub fn shape(&self, Part(kind, index): Part) -> Option<Shape> {
        let map = &self.map;
        let point = |it: Location| (vec![it.at], [it.floor; 2]);
        let (points, floors) = match kind {
            Kind::Agent => self.scenario.agents.get(index).map(|it| point(it.at)),
            Kind::Marker => map.markers.get(index).map(|it| point(it.at)),
            Kind::Room => map.rooms.get(index).map(|it| point(it.at)),
            Kind::Item => map.items.get(index).map(|it| point(it.at)),
            Kind::Device => map.devices.get(index).map(|it| point(it.at)),
            Kind::Lamp => map.lamps.get(index).map(|it| point(it.at)),
            Kind::Door => map.doors.get(index).map(|it| (vec![it.from, it.to], [it.floor; 2])),
            Kind::Window => map.windows.get(index).map(|it| (vec![it.from, it.to], [it.floor; 2])),
            Kind::Tree => map.trees.get(index).map(|it| (vec![it.at], [0; 2])),
            Kind::Hill => map.hills.get(index).map(|it| (vec![it.at], [0; 2])),
            Kind::Wall => map.walls.get(index).map(|it| (vec![it.from, it.to], [it.floor; 2])),
            Kind::Patrol => map.patrols.get(index).map(|it| {
                let floors = it.points.iter().map(|it| it.floor);
                let floors = [floors.clone().min(), floors.max()].map(Option::unwrap_or_default);
                (it.points.iter().map(|it| it.at).collect(), floors)
            }),
            Kind::Stairs => map
                .stairs
                .get(index)
                .map(|it| (vec![it.from, it.to], [it.floor, it.floor.saturating_add(1)])),
            Kind::Obstacle => {
                map.obstacles.get(index).map(|it| (it.outline.corners(), [it.floor; 2]))
            }
            Kind::Ground => map.grounds.get(index).map(|it| (it.outline.corners(), [it.floor; 2])),
            Kind::Picture => map.pictures.get(index).map(|it| (vec![it.at], [it.floor; 2])),
        }?;
        Some(Shape { points, is_closed: matches!(kind, Kind::Obstacle | Kind::Ground), floors })
    }

    pub fn parts_on(&self, floor: u8) -> impl Iterator<Item = (Part, Shape)> {
        self.parts().filter(move |(_, shape)| shape.is_on(floor))
    }

    fn parts(&self) -> impl Iterator<Item = (Part, Shape)> {
        let of_kind = move |kind| {
            (0..).map_while(move |index| Some((Part(kind, index), self.shape(Part(kind, index))?)))
        };
        Kind::ALL.into_iter().flat_map(of_kind)
    }

    /// The part at a point. Of two of a kind it is the later, which is drawn on top.
    pub fn part_at(&self, point: DVec2, floor: u8, tolerance_m: f64) -> Option<Part> {
        let reach_m = |kind| if kind == Kind::Stairs { tolerance_m.max(0.55) } else { tolerance_m };
        let hit = self.parts_on(floor).filter(|(part, shape)| shape.is_hit(point, reach_m(part.0)));
        hit.map(|(part, _)| part).min_by_key(|Part(kind, index)| (*kind, std::cmp::Reverse(*index)))
    }

    /// The points that place a part, as they are stored.
    fn spots_mut(&mut self, Part(kind, index): Part) -> Vec<&mut Spot> {
        let map = &mut self.map;
        let spots = match kind {
            Kind::Agent => self.scenario.agents.get_mut(index).map(|it| vec![&mut it.at.at]),
            Kind::Marker => map.markers.get_mut(index).map(|it| vec![&mut it.at.at]),
            Kind::Room => map.rooms.get_mut(index).map(|it| vec![&mut it.at.at]),
            Kind::Item => map.items.get_mut(index).map(|it| vec![&mut it.at.at]),
            Kind::Device => map.devices.get_mut(index).map(|it| vec![&mut it.at.at]),
            Kind::Lamp => map.lamps.get_mut(index).map(|it| vec![&mut it.at.at]),

            Kind::Door => map.doors.get_mut(index).map(|it| vec![&mut it.from, &mut it.to]),
            Kind::Window => map.windows.get_mut(index).map(|it| vec![&mut it.from, &mut it.to]),
            Kind::Tree => map.trees.get_mut(index).map(|it| vec![&mut it.at]),
            Kind::Hill => map.hills.get_mut(index).map(|it| vec![&mut it.at]),
            Kind::Wall => map.walls.get_mut(index).map(|it| vec![&mut it.from, &mut it.to]),
            Kind::Patrol => map
                .patrols
                .get_mut(index)
                .map(|it| it.points.iter_mut().map(|it| &mut it.at).collect()),
            Kind::Stairs => map.stairs.get_mut(index).map(|it| vec![&mut it.from, &mut it.to]),
            Kind::Obstacle => {
                map.obstacles.get_mut(index).map(|it| it.outline.0.iter_mut().collect())
            }
            Kind::Ground => map.grounds.get_mut(index).map(|it| it.outline.0.iter_mut().collect()),
            Kind::Picture => map.pictures.get_mut(index).map(|it| vec![&mut it.at]),
        };
        spots.unwrap_or_default()
    }

    /// The doors, windows and walls that have an end on a wall.
    fn attached_to(&self, wall: usize) -> Vec<(Part, [bool; 2])> {
        let Some(wall) = self.map.walls.get(wall) else { return Vec::new() };
        let is_on_it = |spot: Spot| is_joined_to(wall.from, wall.to, spot);
        let lines = self
            .parts_on(wall.floor)
            .filter(|(part, _)| matches!(part.0, Kind::Door | Kind::Window | Kind::Wall));
        let ends = lines
            .map(|(part, shape)| (part, [is_on_it(shape.points[0]), is_on_it(shape.points[1])]));
        ends.filter(
            |(part, ends)| {
                if part.0 == Kind::Wall { ends[0] || ends[1] } else { ends[0] && ends[1] }
            },
        )
        .collect()
    }

    /// A room's floor has its corners on the walls, and follows them.
    fn ground_corners(&mut self, floor: u8) -> impl Iterator<Item = &mut Spot> {
        self.map
            .grounds
            .iter_mut()
            .filter(move |it| it.floor == floor)
            .flat_map(|it| &mut it.outline.0)
    }

    /// A lone wall takes its doors and windows along, and stretches the walls that meet it. A lone
    /// door or window goes to the wall nearest to where it is dropped.
    pub fn shift(&mut self, parts: &[Part], by: DVec2) {
        let shifted = |spot: &mut Spot| *spot = to_the_centimetre(DVec2::from(*spot) + by);
        match *parts {
            [Part(Kind::Wall, wall)] => {
                let Some(Wall { from, to, floor, .. }) = self.map.walls.get(wall).cloned() else {
                    return;
                };
                let is_on_it = |it: &&mut Spot| is_joined_to(from, to, **it);
                self.ground_corners(floor).filter(is_on_it).for_each(shifted);
                for (part, ends) in self.attached_to(wall) {
                    self.spots_mut(part)
                        .into_iter()
                        .zip(ends)
                        .filter(|it| it.1)
                        .for_each(|it| shifted(it.0));
                }
            }
            [part @ Part(Kind::Door | Kind::Window, _)] => {
                let Some(Shape { points, floors, .. }) = self.shape(part) else { return };
                let [from, to] = [points[0], points[1]].map(|it| DVec2::from(it) + by);
                let mut ends =
                    opening_near(&self.map, from.midpoint(to), floors[0], from.distance(to), 1.0)
                        .unwrap_or([from, to].map(to_the_centimetre));
                if (DVec2::from(ends[1]) - DVec2::from(ends[0])).dot(to - from) < 0.0 {
                    ends.reverse();
                }
                self.spots_mut(part).into_iter().zip(ends).for_each(|(spot, end)| *spot = end);
            }
            _ => parts.iter().for_each(|part| self.spots_mut(*part).into_iter().for_each(shifted)),
        }
    }

    /// Moves one of the points of a part's [`Shape`]. A box stays a box, and walls stay joined.
    pub fn reshape(&mut self, part: Part, point: usize, to: Spot) {
        let Some(shape) = self.shape(part).filter(|it| point < it.points.len()) else { return };
        let old = shape.points[point];
        if part.0 == Kind::Wall {
            self.ground_corners(shape.floors[0]).filter(|it| **it == old).for_each(|it| *it = to);
            let ends = self
                .map
                .walls
                .iter_mut()
                .filter(|it| it.floor == shape.floors[0])
                .flat_map(|it| [&mut it.from, &mut it.to]);
            return ends
                .filter(|it| DVec2::from(**it).distance(old.into()) <= JOINED_M)
                .for_each(|it| *it = to);
        }
        match &mut self.spots_mut(part)[..] {
            [first, second] if shape.is_closed => {
                (**first, **second) = (shape.points[(point + 2) % 4], to)
            }
            spots => *spots[point] = to,
        }
    }

    /// Some parts, with the doors and windows of those that are walls.
    fn with_openings(&self, parts: &[Part]) -> Vec<Part> {
        let walls = parts.iter().filter(|it| it.0 == Kind::Wall);
        let openings = walls
            .flat_map(|it| self.attached_to(it.1))
            .map(|it| it.0)
            .filter(|it| it.0 != Kind::Wall);
        BTreeSet::from_iter(openings.chain(parts.iter().copied())).into_iter().collect()
    }

    /// A wall takes its doors and windows with it.
    pub fn delete(&mut self, parts: &[Part]) {
        let doomed = self.with_openings(parts);
        fn keep<T>(list: &mut Vec<T>, kind: Kind, doomed: &[Part]) {
            let mut indices = 0..;
            list.retain(|_| {
                !indices.next().is_some_and(|index| doomed.contains(&Part(kind, index)))
            });
        }
        let map = &mut self.map;
        keep(&mut self.scenario.agents, Kind::Agent, &doomed);
        keep(&mut map.markers, Kind::Marker, &doomed);
        keep(&mut map.rooms, Kind::Room, &doomed);
        keep(&mut map.items, Kind::Item, &doomed);
        keep(&mut map.devices, Kind::Device, &doomed);
        keep(&mut map.lamps, Kind::Lamp, &doomed);

        keep(&mut map.doors, Kind::Door, &doomed);
        keep(&mut map.windows, Kind::Window, &doomed);
        keep(&mut map.trees, Kind::Tree, &doomed);
        keep(&mut map.hills, Kind::Hill, &doomed);
        keep(&mut map.walls, Kind::Wall, &doomed);
        keep(&mut map.patrols, Kind::Patrol, &doomed);
        keep(&mut map.stairs, Kind::Stairs, &doomed);
        keep(&mut map.obstacles, Kind::Obstacle, &doomed);
        keep(&mut map.grounds, Kind::Ground, &doomed);
        keep(&mut map.pictures, Kind::Picture, &doomed);
    }

    /// The end of a wall within reach, also on the floor below so that storeys line up, or else the
    /// nearest point of a grid.
    pub fn snapped(&self, point: DVec2, floor: u8, grid_m: f64, reach_m: f64) -> Spot {
        let walls = self
            .map
            .walls
            .iter()
            .filter(|it| (floor.saturating_sub(1)..=floor).contains(&it.floor));
        let distance = |spot: &Spot| DVec2::from(*spot).distance(point);
        let on_the_grid = (point / grid_m).round() * grid_m;
        let feet =
            walls.clone().map(|it| to_the_centimetre(nearest_on([it.from, it.to], on_the_grid)));
        let nearest = |spots: &mut dyn Iterator<Item = Spot>| {
            spots
                .filter(|it| distance(it) <= reach_m)
                .min_by(|a, b| distance(a).total_cmp(&distance(b)))
        };
        (nearest(&mut walls.flat_map(|it| [it.from, it.to])))
            .or_else(|| nearest(&mut { feet }))
            .unwrap_or(to_the_centimetre(on_the_grid))
    }
}

//! Gives a building's outline its walls, doors, stairs, rooms and windows.

use std::ops::Range;

use glam::DVec2;
use rand::RngExt;
use rand_pcg::Pcg32;
use sandtable_model::Map;
use sandtable_model::map::{Door, Material, Span, Wall, Window};
use sandtable_planner::geometry::{are_within, nearest_on};

use super::partition::{DOOR_M, Partition, Ring, area_m2, has_a_doorstep, sides};
use super::{has_room, is_in};
use crate::spot_of;

const FLIGHT_M: f64 = 3.0;
/// From a wall to the middle of a flight along it.
const FLIGHT_ASIDE_M: f64 = 0.7;
const WINDOW_M: f64 = 1.0;
const WALL_TO_A_WINDOW_M: f64 = 3.5;
/// A building that is larger than this gets a back door.
const AREA_FOR_A_BACK_DOOR_M2: f64 = 120.0;
/// However large a floor is, it has about this many rooms at most.
const MOST_ROOMS: f64 = 16.0;

/// What is known of a building.
pub struct Shell<'a> {
    /// Its corners, anticlockwise.
    pub outline: &'a [DVec2],
    /// It gets one floor only, if no stairs fit.
    pub floors: u8,
    /// The places of the doors that are known.
    pub entrances: &'a [DVec2],
    /// What a made-up front door should be near.
    pub street: Option<DVec2>,
    /// Whether a point outside it is open ground, and not a neighbour.
    pub is_open: &'a dyn Fn(DVec2) -> bool,
    /// The sizes above which a room is divided.
    pub room_m2: Range<f64>,
}

/// What was made of a shell.
pub struct Interior {
    pub(super) rooms: Vec<(u8, Ring)>,
    pub(super) flights: Vec<(u8, [DVec2; 2])>,
    /// How many of the known entrances have become doors.
    pub known_doors: usize,
}

impl Shell<'_> {
    /// Adds the building to a map. Its outer doors come first, and have the inside on their left.
    pub fn build(&self, rng: &mut Pcg32, map: &mut Map) -> Interior {
        let mut doors: Vec<[DVec2; 2]> = Vec::new();
        for entrance in self.entrances {
            let door =
                self.door_near(*entrance, &doors).filter(|door| door[0].distance(*entrance) < 3.0);
            doors.extend(door);
        }
        let known_doors = doors.len();
        if doors.is_empty() {
            self.make_up_doors(rng, &mut doors);
        }
        let flight = self.flight(rng, &doors).filter(|_| self.floors > 1);
        let floors = if flight.is_some() { self.floors } else { 1 };
        let longest = sides(self.outline)
            .map(|[from, to]| to - from)
            .max_by(|a, b| a.length().total_cmp(&b.length()));
        let least_m2 = self.room_m2.start.max(area_m2(self.outline) / MOST_ROOMS);
        let room_m2 = least_m2..least_m2 / self.room_m2.start * self.room_m2.end;

        let mut interior = Interior { rooms: Vec::new(), flights: Vec::new(), known_doors };
        for floor in 0..floors {
            let doors = if floor == 0 { &doors[..] } else { &[] };
            let axis = longest.unwrap_or_default().normalize_or(DVec2::X);
            let mut partition = Partition {
                axis,
                kept_clear: doors.iter().copied().chain(flight).collect(),
                ..Partition::default()
            };
            partition.divide(rng, self.outline.to_vec(), &room_m2);

            let wall = |[from, to]: [DVec2; 2], material| Wall {
                from: spot_of(from),
                to: spot_of(to),
                floor,
                height: None,
                material,
            };
            map.walls.extend(sides(self.outline).map(|side| wall(side, Material::Brick)));
            map.walls
                .extend(partition.walls.iter().map(|[line, _]| wall(*line, Material::Plaster)));
            let all_doors = doors.iter().chain(partition.walls.iter().map(|[_, door]| door));
            map.doors.extend(all_doors.map(|[from, to]| Door {
                from: spot_of(*from),
                to: spot_of(*to),
                floor,
                ..Door::default()
            }));
            let windows = partition
                .rooms
                .iter()
                .flat_map(|room| sides(room))
                .flat_map(|side| self.windows_in(side, doors));
            map.windows.extend(windows.map(|[from, to]| Window {
                from: spot_of(from),
                to: spot_of(to),
                floor,
                barred: false,
            }));
            if let Some(line @ [from, to]) = flight.filter(|_| floor + 1 < floors) {
                map.stairs.push(Span { from: spot_of(from), to: spot_of(to), floor });
                interior.flights.push((floor, line));
            }
            interior.rooms.extend(partition.rooms.into_iter().map(|room| (floor, room)));
        }
        interior
    }

    fn faces_the_open(&self, [from, to]: [DVec2; 2]) -> bool {
        let outward = -(to - from).perp().normalize();
        let beyond =
            [from, to].into_iter().flat_map(|end| [0.3, 0.9].map(|metres| end + outward * metres));
        { beyond }.all(|point| (self.is_open)(point) && !is_in(self.outline, point))
    }

    /// The nearest place to a point for a door that leads in from open ground, and that is clear of other doors.
    fn door_near(&self, point: DVec2, others: &[[DVec2; 2]]) -> Option<[DVec2; 2]> {
        let doors = sides(self.outline)
            .filter(|[from, to]| from.distance(*to) >= DOOR_M + 0.2)
            .flat_map(|[from, to]| {
                let (along, inset_m) =
                    ((to - from).normalize(), (from.distance(to) / 2.0).min(1.0));
                let middles = [
                    nearest_on([from + along * inset_m, to - along * inset_m], point),
                    from.midpoint(to),
                ];
                middles.map(|middle| [-0.5, 0.5].map(|share| middle + along * DOOR_M * share))
            });
        let mut doors: Vec<[DVec2; 2]> = doors.collect();
        doors.sort_by(|a, b| {
            a[0].midpoint(a[1]).distance(point).total_cmp(&b[0].midpoint(b[1]).distance(point))
        });
        doors.into_iter().find(|&door @ [from, to]| {
            others.iter().all(|other| !are_within(*other, door, 0.5))
                && has_a_doorstep(self.outline, from.midpoint(to), (to - from).perp().normalize())
                && self.faces_the_open(door)
        })
    }

    fn make_up_doors(&self, rng: &mut Pcg32, doors: &mut Vec<[DVec2; 2]>) {
        let front = self
            .street
            .unwrap_or_else(|| self.outline[0].lerp(self.outline[1], rng.random_range(0.2..0.8)));
        doors.extend(self.door_near(front, &[]));
        if area_m2(self.outline) > AREA_FOR_A_BACK_DOOR_M2 {
            let middles = sides(self.outline).map(|[from, to]| from.midpoint(to));
            let back = middles.max_by(|a, b| a.distance(front).total_cmp(&b.distance(front)));
            doors.extend(back.and_then(|back| self.door_near(back, doors)));
        }
    }

    /// A flight along an outer wall, which is in the same place on every floor.
    fn flight(&self, rng: &mut Pcg32, doors: &[[DVec2; 2]]) -> Option<[DVec2; 2]> {
        const LANDING_M: f64 = 0.9;
        let long = sides(self.outline)
            .filter(|[from, to]| from.distance(*to) >= FLIGHT_M + 2.0 * LANDING_M);
        let flights = long.flat_map(|[from, to]| {
            let (along, aside) =
                ((to - from).normalize(), (to - from).normalize().perp() * FLIGHT_ASIDE_M);
            [(from, along), (to, -along)].map(|(corner, away)| {
                [FLIGHT_M, 0.0].map(|metres| corner + aside + away * (LANDING_M + metres))
            })
        });
        let fits = |flight: &[DVec2; 2]| {
            has_room(self.outline, *flight, FLIGHT_ASIDE_M - 0.1)
                && doors.iter().all(|door| !are_within(*door, *flight, 1.2))
        };
        let flights: Vec<[DVec2; 2]> =
            flights.filter(|flight| is_in(self.outline, flight[0]) && fits(flight)).collect();
        (!flights.is_empty()).then(|| flights[rng.random_range(0..flights.len())])
    }

    /// The windows in one side of a room, if that is an outer wall.
    fn windows_in(&self, [from, to]: [DVec2; 2], doors: &[[DVec2; 2]]) -> Vec<[DVec2; 2]> {
        let is_outer = !has_room(self.outline, [from.midpoint(to); 2], 0.01);
        let count =
            if is_outer { (from.distance(to) / WALL_TO_A_WINDOW_M + 0.4).floor() } else { 0.0 };
        let middles = (0..count as u32).map(|nth| from.lerp(to, (f64::from(nth) + 0.5) / count));
        let windows = middles.map(|middle| {
            [-0.5, 0.5].map(|share| middle + (to - from).normalize() * WINDOW_M * share)
        });
        windows
            .filter(|window| {
                doors.iter().all(|door| !are_within(*door, *window, 0.4))
                    && self.faces_the_open(*window)
            })
            .collect()
    }
}

//! Buildings that are made up from a seed: the inside of a given outline, or a whole one.

mod interior;
mod partition;

use glam::DVec2;
pub use interior::{Interior, Shell};
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_model::Map;
use sandtable_model::map::{Ground, Location, Marker, Material, Obstacle, Outline, Surface, Tree};
use sandtable_planner::geometry::{are_within, contains};

use crate::{bounds, spot_of};
use partition::{Ring, sides};

/// The ground between a whole building and the origin, to its south and west.
const GARDEN_M: f64 = 12.0;
/// The room that furniture leaves all round it, so that it never blocks a way.
const AISLE_M: f64 = 1.1;
/// The half length, half width and height of a table, a desk and a cupboard.
const FURNITURE_M: [[f64; 3]; 3] = [[0.8, 0.45, 0.8], [0.6, 0.35, 0.8], [0.5, 0.3, 1.9]];

/// A whole building in a garden, with the markers `outside` and `inside` and a door named `front`.
pub fn building(seed: u64) -> Map {
    let rng = &mut Pcg32::seed_from_u64(seed);
    let outline = footprint(rng);
    let floors = [1, 1, 2, 2, 3][rng.random_range(0..5)];
    let shell = Shell {
        outline: &outline,
        floors,
        entrances: &[],
        street: None,
        is_open: &|_| true,
        room_m2: 20.0..45.0,
    };
    let mut map = Map::default();
    let interior = shell.build(rng, &mut map);
    for (floor, room) in &interior.rooms {
        let surface = [Surface::Boards, Surface::Boards, Surface::Tile, Surface::Carpet]
            [rng.random_range(0..4)];
        let outline = Outline(room.iter().copied().map(spot_of).collect());
        map.grounds.extend((surface != Surface::Boards).then_some(Ground {
            surface,
            outline,
            floor: *floor,
        }));
    }

    "front".clone_into(&mut map.doors[0].name);
    let [hinge, latch] = [map.doors[0].from, map.doors[0].to].map(DVec2::from);
    let outward = -(latch - hinge).perp().normalize();
    let mut before =
        (2..=8).rev().map(|metres| hinge.midpoint(latch) + outward * f64::from(metres));
    let outside =
        before.find(|point| has_room(&outline, [*point; 2], 1.5) && !is_in(&outline, *point));
    let outside = outside.unwrap_or(hinge.midpoint(latch) + outward);
    let mut taken: Vec<(u8, [DVec2; 2])> = interior
        .flights
        .iter()
        .flat_map(|&(floor, line)| [(floor, line), (floor + 1, line)])
        .collect();
    let inside = interior.rooms.iter().rev().find_map(|(floor, room)| {
        Some((*floor, free_line(rng, room, (*floor, &taken), DVec2::ZERO, 0.8)?))
    });
    map.markers.push(Marker { name: "outside".into(), at: spot_of(outside).into() });
    if let Some((floor, [at, _])) = inside {
        map.markers.push(Marker { name: "inside".into(), at: Location { at: spot_of(at), floor } });
    }
    taken.extend(inside);
    for (floor, room) in &interior.rooms {
        (0..rng.random_range(0..=2))
            .for_each(|_| map.obstacles.extend(furniture(rng, room, *floor, &mut taken)));
    }
    for _ in 0..rng.random_range(2..8) {
        let at = DVec2::from([48.0, 40.0].map(|most| rng.random_range(0.0_f64..most).round()));
        let is_apart = |other: DVec2| other.distance(at) > 4.0;
        if has_room(&outline, [at; 2], 5.0)
            && !is_in(&outline, at)
            && is_apart(outside)
            && map.trees.iter().all(|it| is_apart(it.at.into()))
        {
            map.trees.push(Tree { at: spot_of(at), height: None });
        }
    }
    map
}

/// A rectangle, an L, a T or a U, anticlockwise.
fn footprint(rng: &mut Pcg32) -> Ring {
    let [width, depth] = [12..=24, 10..=16].map(|range| f64::from(rng.random_range(range)));
    let [wing, notch] = [width / 3.0, depth * rng.random_range(0.3..0.5)].map(f64::round);
    let (neck, east) = (depth - notch, width - wing);
    let back = match rng.random_range(0..4) {
        0 => vec![[width, depth], [0.0, depth]],
        1 => vec![[width, neck], [east, neck], [east, depth], [0.0, depth]],
        2 => vec![
            [width, neck],
            [east, neck],
            [east, depth],
            [wing, depth],
            [wing, neck],
            [0.0, neck],
        ],
        _ => vec![
            [width, depth],
            [east, depth],
            [east, neck],
            [wing, neck],
            [wing, depth],
            [0.0, depth],
        ],
    };
    [[0.0, 0.0], [width, 0.0]]
        .into_iter()
        .chain(back)
        .map(|corner| DVec2::from(corner) + GARDEN_M)
        .collect()
}

fn is_in(ring: &[DVec2], point: DVec2) -> bool {
    contains(&ring.iter().map(DVec2::to_array).collect::<Vec<_>>(), point)
}

fn has_room(ring: &[DVec2], line: [DVec2; 2], distance_m: f64) -> bool {
    sides(ring).all(|side| !are_within(side, line, distance_m))
}

/// A line in a room that reaches `half` to either side of its middle, and keeps clear of the walls and what is taken.
fn free_line(
    rng: &mut Pcg32,
    room: &[DVec2],
    (floor, taken): (u8, &[(u8, [DVec2; 2])]),
    half: DVec2,
    clearance_m: f64,
) -> Option<[DVec2; 2]> {
    let [least, greatest] = bounds(room.iter().copied());
    let middles = (0..20)
        .map(|_| (least + (greatest - least) * DVec2::new(rng.random(), rng.random())) * 10.0);
    middles.map(|middle| [-half, half].map(|by| middle.round() / 10.0 + by)).find(|line| {
        is_in(room, line[0])
            && has_room(room, *line, clearance_m)
            && taken
                .iter()
                .all(|(on, other)| *on != floor || !are_within(*other, *line, clearance_m + 0.5))
    })
}

fn furniture(
    rng: &mut Pcg32,
    room: &[DVec2],
    floor: u8,
    taken: &mut Vec<(u8, [DVec2; 2])>,
) -> Option<Obstacle> {
    let [length_m, width_m, height] = FURNITURE_M[rng.random_range(0..FURNITURE_M.len())];
    let along = if rng.random() { DVec2::X } else { DVec2::Y };
    let line @ [from, to] =
        free_line(rng, room, (floor, taken), along * length_m, width_m + AISLE_M)?;
    taken.push((floor, line));
    let outline =
        Outline(vec![spot_of(from - along.perp() * width_m), spot_of(to + along.perp() * width_m)]);
    Some(Obstacle { outline, height, floor, material: Material::Wood })
}

//! A scenario on other ground than it was drawn on: its map turned and mirrored, or a made-up building.

use std::collections::BTreeMap;

use glam::{DMat2, DVec2};
use rand::seq::SliceRandom;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_model::map::{Location, Outline, Relief, Spot, Wall};
use sandtable_model::test::Maps;
use sandtable_model::{Map, Participant, Problem, Scenario};
use sandtable_planner::geometry::{angle_of, direction_of};
use sandtable_planner::{Position, Subject};

use crate::bounds;
use crate::site::relief;
use crate::{Numbers, Planar, Site, generation, location_of, on_floor, places_of, position_of};

/// The map and the scenario of one run of a test. `drawn` is the site of the scenario's own map.
pub fn varied(
    drawn: &Site,
    scenario: &Scenario,
    numbers: &Numbers,
    seed: u64,
) -> Result<(Map, Scenario), Vec<Problem>> {
    let (mut scenario, rng) = (scenario.clone(), &mut Pcg32::seed_from_u64(seed));
    let map = match scenario.maps {
        Maps::AsDrawn => Map::clone(&drawn.map),
        Maps::Turned => {
            turned(drawn, &mut scenario, rng.random_range(0.0..360.0), seed.is_multiple_of(2))
        }
        Maps::TurnedBy { degrees, mirrored } => turned(drawn, &mut scenario, degrees, mirrored),
        Maps::Generated => {
            let built = Site::new("", &generation::building(seed), numbers)?;
            Move { drawn, built: &built, rng, rooms: BTreeMap::new(), places: Vec::new() }
                .carry_out(&mut scenario)
        }
    };
    Ok((map, scenario))
}

fn turned(drawn: &Site, scenario: &mut Scenario, degrees: f64, is_mirrored: bool) -> Map {
    let mut map = Map { pictures: Vec::new(), example: None, ..Map::clone(&drawn.map) };
    let ([least, greatest], east) =
        (bounds(map.spots().map(DVec2::from)), direction_of(degrees.to_radians()));
    let (middle, turn) = (
        least.midpoint(greatest),
        DMat2::from_cols(if is_mirrored { -east } else { east }, east.perp()),
    );
    let moved = |spot: Spot| middle + turn * (DVec2::from(spot) - middle);
    let corners = |[a, b]: [Spot; 2]| Outline(vec![a, b]).corners();
    if let Some((a, b)) = map.extent {
        // A wall of no height stands for the old edge, so that no new way opens round what ended there.
        let corners = corners([a, b]);
        let outward = |corner: Spot| {
            DVec2::from(corner)
                + (DVec2::from(corner) - DVec2::from(a).midpoint(b.into())).signum()
                    * drawn.terrain.layout().body_radius_m
        };
        let edge = |side: usize| Wall {
            from: outward(corners[side]).into(),
            to: outward(corners[(side + 1) % 4]).into(),
            height: Some(0.0),
            ..Wall::default()
        };
        map.walls.extend((0..4).map(edge));
        map.extent = Some(bounds(corners.into_iter().map(moved)).map(Spot::from).into());
    }
    if let Some(old) = &map.relief {
        let heights = relief::of_the_grid(old);
        let [origin, far] = bounds(corners([old.origin, old.north_east()]).into_iter().map(moved));
        let [columns, rows] = ((far - origin) / old.spacing).ceil().to_array().map(|it| it as u32);
        let height = |column: u32, row: u32| {
            let point = origin + DVec2::new(column.into(), row.into()) * old.spacing;
            heights.height_at((middle + turn.transpose() * (point - middle)).into())
        };
        let rows = (0..=rows)
            .rev()
            .map(|row| (0..=columns).map(|column| height(column, row)).collect())
            .collect();
        map.relief = Some(Relief { origin: origin.into(), spacing: old.spacing, rows });
    }
    let outlines = map
        .grounds
        .iter_mut()
        .map(|it| &mut it.outline)
        .chain(map.obstacles.iter_mut().map(|it| &mut it.outline));
    outlines.for_each(|outline| {
        outline.0 = outline.corners().into_iter().map(|corner| moved(corner).into()).collect()
    });
    let spots = (map.walls.iter_mut().flat_map(|it| [&mut it.from, &mut it.to]))
        .chain(map.doors.iter_mut().flat_map(|it| [&mut it.from, &mut it.to]))
        .chain(map.windows.iter_mut().flat_map(|it| [&mut it.from, &mut it.to]))
        .chain(map.stairs.iter_mut().flat_map(|it| [&mut it.from, &mut it.to]))
        .chain(map.hills.iter_mut().map(|it| &mut it.at))
        .chain(map.trees.iter_mut().map(|it| &mut it.at));
    spots.for_each(|spot| *spot = moved(*spot).into());
    map.locations_mut().for_each(|it| it.at = moved(it.at).into());
    for agent in &mut scenario.agents {
        agent.at.at = moved(agent.at.at).into();
        agent.facing = angle_of(turn * direction_of(agent.facing.to_radians())).to_degrees();
    }
    map
}

/// Moves all that has a name or a place from a drawn map to a made-up building.
struct Move<'a> {
    drawn: &'a Site,
    built: &'a Site,
    rng: &'a mut Pcg32,
    /// The room that each drawn room has become.
    rooms: BTreeMap<usize, usize>,
    /// What has been moved, so that things that were in one place still are.
    places: Vec<(Location, Position)>,
}

impl Move<'_> {
    fn carry_out(mut self, scenario: &mut Scenario) -> Map {
        for agent in &mut scenario.agents {
            agent.at = self.place(agent.at, agent.count);
        }
        let Map { markers, patrols, rooms, items, devices, lamps, .. } =
            Map::clone(&self.drawn.map);
        let mut map =
            Map { markers, patrols, rooms, items, devices, lamps, ..Map::clone(&self.built.map) };
        map.locations_mut().for_each(|it| *it = self.place(*it, None));
        map.doors.iter_mut().for_each(|door| door.name.clear());
        for (index, old) in
            self.drawn.map.doors.iter().enumerate().filter(|(_, it)| !it.name.is_empty())
        {
            let was_beside = self.drawn.rooms_beside(index);
            let rating = |door: &usize| {
                let beside = self.built.rooms_beside(*door);
                let shared = was_beside
                    .iter()
                    .flatten()
                    .filter_map(|room| self.rooms.get(room))
                    .filter(|room| beside.contains(&Some(**room)));
                (beside.contains(&None) != was_beside.contains(&None), 2 - shared.count())
            };
            if let Some(door) = (0..map.doors.len())
                .filter(|door| map.doors[*door].name.is_empty())
                .min_by_key(rating)
            {
                (map.doors[door].name, map.doors[door].state) = (old.name.clone(), old.state);
            }
        }
        map
    }

    fn place(&mut self, old: Location, count: Option<usize>) -> Location {
        if let Some((_, new)) =
            self.places.iter().find(|(known, _)| *known == old && count.is_none())
        {
            return location_of(*new);
        }
        let new = match self.drawn.terrain.room_at(position_of(old)) {
            Some(room) => self.indoors(room, old.floor, count),
            None => self.outdoors(old.at.into()),
        };
        self.places.push((old, new));
        location_of(new)
    }

    /// A place in the room that a drawn one has become. That is a room not yet taken, and on the same floor, if there is one.
    fn indoors(&mut self, old: usize, floor: u8, count: Option<usize>) -> Position {
        let (built, terrain) = (self.built, &self.built.terrain);
        let mut rooms: Vec<usize> = (0..terrain.rooms().len()).collect();
        rooms.shuffle(self.rng);
        rooms.sort_by_key(|room| {
            (self.rooms.values().any(|it| it == room), terrain.rooms()[*room].floor.abs_diff(floor))
        });
        let number = *self.rooms.entry(old).or_insert(rooms[0]);
        let room = &terrain.rooms()[number];
        let [least, greatest] = bounds(room.outline.iter().copied().map(DVec2::from));
        let mut tries = (0..200).map(|_| {
            on_floor(
                room.floor,
                least + (greatest - least) * DVec2::new(self.rng.random(), self.rng.random()),
            )
        });
        let fits = |place: &Position| {
            let around = [DVec2::ONE, DVec2::NEG_ONE, DVec2::ONE.perp(), -DVec2::ONE.perp()]
                .map(|by| place.moved_to(place.at() + by * 0.35));
            let group = Participant { at: location_of(*place), count, ..Participant::default() };
            terrain.room_at(*place) == Some(number)
                && around.iter().all(|it| terrain.check_footing(*it, Subject::Goal).is_ok())
                && built.flight_under(*place).is_none()
                && self.places.iter().all(|(_, other)| other.distance_to(*place) > 0.8)
                && places_of(built, &group).len() == count.unwrap_or(1)
        };
        tries.find(fits).or_else(|| built.middle_of(number)).unwrap_or_default()
    }

    /// A place on the same side of the building, and as far from it.
    fn outdoors(&self, point: DVec2) -> Position {
        const AWAY_M: f64 = 4.0;
        let walls_of = |site: &Site| {
            bounds(
                site.map
                    .walls
                    .iter()
                    .filter(|it| it.height.is_none())
                    .flat_map(|it| [it.from, it.to])
                    .map(DVec2::from),
            )
        };
        let ([old_least, old_greatest], [least, greatest]) =
            (walls_of(self.drawn), walls_of(self.built));
        let nearest = point.clamp(old_least, old_greatest);
        let share = (nearest - old_least) / (old_greatest - old_least).max(DVec2::ONE);
        let mut new = least + (greatest - least) * share + (point - nearest);
        // It was in a yard, or between two buildings.
        if point == nearest {
            new.y = least.y - AWAY_M * (1.0 + share.y);
        }
        self.built.terrain.nearest_footing(on_floor(0, new), AWAY_M).unwrap_or(on_floor(0, new))
    }
}

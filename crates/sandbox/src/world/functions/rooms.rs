//! What the map says of rooms and of lines of sight. A room is named by any place in it.

use sandtable_planner::{Action, DoorState, Leg, Outcome, Position, Posture, Way};

use super::Function::Ask;
use super::body::POSTURES;
use super::{Answer, Arguments, Table, handle, list, place};
use crate::world::journey::GOAL_LEEWAY_M;
use crate::{Body, Sandbox};
use sandtable_site::{Planar, Site};

/// How far round a place firing positions can be sought.
const MOST_SOUGHT_M: f64 = 30.0;

fn of_room(
    world: &Sandbox,
    given: Arguments,
    places: impl Fn(&Site, usize) -> Vec<Position>,
) -> Answer {
    let room = world.site.terrain.room_at(given.place(0)?);
    list(room.into_iter().flat_map(|room| places(&world.site, room)).map(place))
}

/// Whether the place that is the first argument passes a test. None does that is below the ground.
fn holds_at(given: Arguments, test: impl FnOnce(Position) -> bool) -> Answer {
    Ok(given.place_above_ground(0)?.is_some_and(test).into())
}

/// The quickest way there, if locks did not count.
fn way_to(world: &Sandbox, me: &Body, goal: Position) -> Vec<Leg> {
    let mut terrain = world.believed_terrain(me);
    for door in (0..world.site.map.doors.len())
        .filter(|it| world.believed_state(me, *it) == DoorState::Locked)
    {
        terrain.set_door(door, DoorState::Shut);
    }
    let [start, goal] =
        [me.position, goal].map(|it| terrain.nearest_footing(it, GOAL_LEEWAY_M).unwrap_or(it));
    let outcome = terrain.plan(start, goal, &world.settings_for(me, 0.0));
    world.route_of(me, outcome).map(|route| route.legs).unwrap_or_default()
}

#[rustfmt::skip]
pub(super) const ALL: Table = &[
    ("IsIndoors", Ask(|world, _, given| holds_at(given, |place| world.site.terrain.room_at(place).is_some()))),
    ("InMyRoom", Ask(|world, me, given| {
        let terrain = &world.site.terrain;
        holds_at(given, |place| terrain.room_at(place) == terrain.room_at(me.position))
    })),
    ("RoomAt", Ask(|world, _, given| {
        let at = given.place(0)?;
        Ok(place(world.site.terrain.room_at(at).and_then(|room| world.site.middle_of(room)).unwrap_or(at)))
    })),
    ("CornersOfRoom", Ask(|world, _, given| of_room(world, given, Site::corners_of))),
    ("FurnitureOfRoom", Ask(|world, _, given| of_room(world, given, Site::furniture_of))),
    ("WindowsOfRoom", Ask(|world, _, given| of_room(world, given, Site::windows_of))),
    ("StairsOfRoom", Ask(|world, _, given| of_room(world, given, Site::stairs_of))),
    ("WaysIntoRoom", Ask(|world, me, given| of_room(world, given, |site, room| {
        let doors = world.known_doors(me).filter(|(door, _)| site.rooms_beside(*door).contains(&Some(room)));
        doors.map(|(_, it)| it.middle()).chain(site.stairs_of(room)).collect()
    }))),
    ("RoomsOfBuilding", Ask(|world, _, given| of_room(world, given, |site, room| {
        site.building_of(room).into_iter().filter_map(|it| site.middle_of(it)).collect()
    }))),
    ("RoomsOnWayTo", Ask(|world, me, given| {
        let legs = way_to(world, me, given.place(0)?);
        let midway = |leg: &Leg| leg.to.moved_to(leg.from.at().midpoint(leg.to.at()));
        let places = legs.iter().map(|it| if let Action::TakeStairs(_) = it.action { it.to } else { midway(it) });
        let mut rooms: Vec<usize> = places.filter_map(|it| world.site.terrain.room_at(it)).collect();
        rooms.dedup();
        list(rooms.into_iter().filter_map(|it| world.site.middle_of(it)).map(place))
    })),
    ("DoorInto", Ask(|world, me, given| {
        let last = way_to(world, me, given.place(0)?).iter().map(|it| it.action).rfind(|it| *it != Action::Move);
        Ok(if let Some(Action::GoThroughDoor(door)) = last { Some(handle(door)) } else { None }.into())
    })),
    ("UncheckedCorners", Ask(|world, me, _| {
        let is_scored = world.scored_body() == world.index_of(me.agent);
        Ok(i32::try_from(world.corner_checks.missed * usize::from(is_scored)).unwrap_or(i32::MAX).into())
    })),
    ("CanGetTo", Ask(|world, me, given| holds_at(given, |goal| {
        let terrain = world.terrain_for_routes(me);
        let [start, goal] = [me.position, goal].map(|it| world.footing_near(me, &terrain, it));
        matches!(terrain.plan(start, goal, &world.settings_for(me, 0.0)), Outcome::Route(_))
    }))),
    ("PlacesToBreach", Ask(|world, me, given| of_room(world, given, |site, room| {
        let mut places = site.outside_the_walls_of(room);
        places.sort_by(|a, b| a.distance_to(me.position).total_cmp(&b.distance_to(me.position)));
        places
    }))),
    ("PlaceOnWay", Ask(|world, me, given| {
        let (terrain, mut left_m) = (world.terrain_for_routes(me), given.amount(2, "distance")?);
        let [from, to] = [given.place(0)?, given.place(1)?].map(|it| world.footing_near(me, &terrain, it));
        let route = world.route_of(me, terrain.plan(from, to, &world.settings_for(me, 1.0)));
        for leg in route.map(|it| it.legs).unwrap_or_default() {
            let length_m = leg.from.at().distance(leg.to.at());
            if length_m > left_m && leg.action == Action::Move {
                return Ok(place(leg.to.moved_to(leg.from.at().lerp(leg.to.at(), left_m / length_m))));
            }
            left_m = (left_m - length_m).max(0.0);
        }
        Ok(place(to))
    })),
    ("Approaches", Ask(|world, _, given| list(world.site.approaches(given.place(0)?).into_iter().map(place)))),
    ("FiringPositions", Ask(|world, _, given| {
        let within_m = given.number_within(2, "within", 0.0..=MOST_SOUGHT_M)?;
        list(world.site.firing_positions(given.place(0)?, given.place(1)?, within_m).into_iter().map(place))
    })),
    ("CanStepTo", Ask(|world, me, given| holds_at(given, |goal| {
        goal.floor == me.position.floor && world.believed_terrain(me).way(me.position, goal.point()) == Way::Clear
    }))),
    ("HasLineTo", Ask(|world, me, given| holds_at(given, |place| {
        world.believed_terrain(me).can_see(me.eyes(), place.eyes(Posture::Standing))
    }))),
    ("WouldSee", Ask(|world, me, given| {
        let (own, other, seen) = (given.choice(2, POSTURES)?, given.choice(3, POSTURES)?, given.place_above_ground(1)?);
        holds_at(given, |from| seen.is_some_and(|seen| world.believed_terrain(me).can_see(from.eyes(own), seen.eyes(other))))
    })),
    ("CanShootThrough", Ask(|world, me, given| holds_at(given, |place| {
        let in_the_way = world.believed_terrain(me).obstructions(me.eyes(), place.eyes(Posture::Crouching));
        in_the_way.iter().map(|it| world.numbers.stops(world.site.material_of(it.feature))).sum::<f64>() < 1.0
    }))),
];

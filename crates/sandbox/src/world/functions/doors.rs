//! Doors. Every agent knows the map as it was when the run began.

use sandtable_planner::{DoorState, Position};
use sandtable_runtime::Fault;

use super::Function::{Ask, Start};
use super::{Answer, Arguments, Table, given_null, handle, list, place};
use crate::Sandbox;
use crate::world::activity::Activity;
use sandtable_site::Planar;

/// The furthest that a place beside a door may be, since the way there is tried in small steps.
const FURTHEST_BESIDE_M: f64 = 1_000.0;

fn door(world: &Sandbox, given: Arguments) -> Option<usize> {
    given
        .handle(0)
        .map(|door| door as usize)
        .filter(|door| *door < world.site.terrain.door_states().len())
}

fn work(world: &Sandbox, given: Arguments, opens: bool) -> Result<Activity, Fault> {
    Ok(door(world, given).map_or(Activity::Impossible, |door| Activity::Door { door, opens }))
}

fn metres(given: Arguments, index: usize, name: &str) -> Result<f64, Fault> {
    given.number_within(index, name, -FURTHEST_BESIDE_M..=FURTHEST_BESIDE_M)
}

/// A place to the right of the door and beyond it, for someone who goes through toward `inside`.
fn beside(
    world: &Sandbox,
    given: Arguments,
    function: &str,
    inside: Position,
    [right_m, ahead_m]: [f64; 2],
) -> Answer {
    let door = door(world, given).ok_or_else(|| given_null(function))?;
    Ok(place(world.site.beside_door(door, inside, right_m, ahead_m)))
}

#[rustfmt::skip]
pub(super) const ALL: Table = &[
    ("OpenDoor", Start(|world, _, given| work(world, given, true))),
    ("CloseDoor", Start(|world, _, given| work(world, given, false))),
    ("Breach", Start(|_, _, given| Ok(Activity::Breach(given.place(0)?)))),
    ("NearestDoor", Ask(|world, me, _| {
        Ok(world.doors_around(me).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| handle(it.0)).into())
    })),
    ("DoorAt", Ask(|world, me, given| {
        let at = given.place(0)?;
        let doors = world.known_doors(me).map(|(door, it)| (door, it.middle().distance_to(at)));
        Ok(doors.filter(|it| it.1 <= world.numbers.reach_m).min_by(|a, b| a.1.total_cmp(&b.1)).map(|it| handle(it.0)).into())
    })),
    ("DoorNamed", Ask(|world, _, given| Ok(world.site.map.door(given.text(0)?).map(handle).into()))),
    ("DoorsOfRoom", Ask(|world, me, _| {
        let room = world.site.terrain.room_at(me.position);
        let opens_here = |(door, _): &(usize, f64)| world.site.rooms_beside(*door).contains(&room);
        let mut doors: Vec<(usize, f64)> = world.doors_around(me).filter(opens_here).collect();
        doors.sort_by(|a, b| a.1.total_cmp(&b.1));
        list(doors.into_iter().map(|it| handle(it.0)))
    })),
    ("DoorPosition", Ask(|world, _, given| {
        let door = door(world, given).ok_or_else(|| given_null("DoorPosition"))?;
        Ok(place(world.site.terrain.layout().doors[door].middle()))
    })),
    ("IsOpen", Ask(|world, me, given| {
        Ok(door(world, given).is_some_and(|door| world.believed_state(me, door) == DoorState::Open).into())
    })),
    ("Charges", Ask(|_, me, _| Ok(i32::from(me.charges).into()))),
    ("BesideDoor", Ask(|world, _, given| {
        beside(world, given, "BesideDoor", given.place(1)?, [metres(given, 2, "right")?, metres(given, 3, "ahead")?])
    })),
    ("InsideDoor", Ask(|world, _, given| {
        beside(world, given, "InsideDoor", given.place(1)?, [metres(given, 3, "right")?, metres(given, 2, "depth")?])
    })),
    ("OutsideDoor", Ask(|world, _, given| {
        beside(world, given, "OutsideDoor", given.place(1)?, [metres(given, 3, "right")?, -metres(given, 2, "depth")?])
    })),
    ("PastDoor", Ask(|world, me, given| {
        beside(world, given, "PastDoor", me.position, [metres(given, 2, "left")?, -metres(given, 1, "depth")?])
    })),
];

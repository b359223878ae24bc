//! What an agent was told before the run: its side, its team, its orders and the map's named places.

use super::Function::Ask;
use super::{Answer, Table, list, part_named, place};
use crate::Sandbox;
use sandtable_model::map::NamedPart;
use sandtable_site::position_of;

fn marker(world: &Sandbox, name: &str) -> Answer {
    Ok(place(position_of(world.site.map.markers[part_named(world, NamedPart::Marker, name)?].at)))
}

fn patrol(world: &Sandbox, name: &str) -> Answer {
    let points = &world.site.map.patrols[part_named(world, NamedPart::Patrol, name)?].points;
    list(points.iter().map(|it| place(position_of(*it))))
}

#[rustfmt::skip]
pub(super) const ALL: Table = &[
    ("MySide", Ask(|_, me, _| Ok(me.role.side.as_str().into()))),
    ("MyTeam", Ask(|_, me, _| Ok(me.role.team.as_str().into()))),
    ("Teammates", Ask(|world, me, _| {
        let team = (&me.role.side, &me.role.team);
        let mates = world.bodies.iter().filter(|it| it.agent != me.agent && (&it.role.side, &it.role.team) == team);
        list(mates.filter(|_| !me.role.team.is_empty()).map(|it| it.agent.into()))
    })),
    ("IsEnemy", Ask(|world, me, given| {
        Ok(given.body(0, world).is_some_and(|it| me.is_opposed_to(&world.bodies[it])).into())
    })),
    ("IsSenior", Ask(|_, me, given| Ok(given.get(0).as_agent().is_some_and(|who| who < me.agent).into()))),
    ("IsCivilian", Ask(|world, _, given| {
        Ok(given.body(0, world).is_some_and(|it| world.bodies[it].role.civilian).into())
    })),
    ("Marker", Ask(|world, _, given| marker(world, given.text(0)?))),
    ("RoomNamed", Ask(|world, _, given| {
        let at = position_of(world.site.map.rooms[given.part(0, world, NamedPart::Room)?].at);
        Ok(place(world.site.terrain.room_at(at).and_then(|room| world.site.middle_of(room)).unwrap_or(at)))
    })),
    ("PatrolRoute", Ask(|world, _, given| patrol(world, given.text(0)?))),
    ("OrderedTask", Ask(|_, me, _| Ok(me.orders.task.as_str().into()))),
    ("OrderedPlace", Ask(|world, me, _| match me.orders.marker.as_str() {
        "" => Ok(place(position_of(me.role.at))),
        name => marker(world, name),
    })),
    ("OrderedPatrol", Ask(|world, me, _| match me.orders.patrol.as_str() {
        "" => list(std::iter::empty()),
        name => patrol(world, name),
    })),
];

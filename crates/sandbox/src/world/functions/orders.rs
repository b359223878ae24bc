//! What an agent was told before the run: its side, its team, its orders and the map's named places.

use sandtable_model::did_you_mean;
use sandtable_runtime::Fault;

use super::Function::Ask;
use super::{Answer, Table, list, place};
use crate::Sandbox;
use sandtable_site::position_of;

fn unknown<'a>(kind: &str, name: &str, names: impl Iterator<Item = &'a String>) -> Fault {
    let remedy = did_you_mean(name, names.map(String::as_str), "Add it to the map.");
    Fault::new(format!("the map has no {kind} `{name}`. {}", remedy.text.trim_end_matches('.')))
}

fn marker(world: &Sandbox, name: &str) -> Answer {
    let map = &world.site.map;
    let found = map.marker(name).map(|it| place(position_of(it)));
    found.ok_or_else(|| unknown("marker", name, map.markers.iter().map(|it| &it.name)))
}

fn patrol(world: &Sandbox, name: &str) -> Answer {
    let map = &world.site.map;
    let found = map
        .patrol(name)
        .ok_or_else(|| unknown("patrol", name, map.patrols.iter().map(|it| &it.name)));
    list(found?.points.iter().map(|it| place(position_of(*it))))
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

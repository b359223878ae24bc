//! What an agent has been told: its side, its team, its tasks and the map's named places.

use super::Function::{Ask, Do};
use super::{Answer, Table, list, part_named, place};
use crate::body::TaskState;
use crate::{Body, Sandbox};
use sandtable_model::map::NamedPart;
use sandtable_site::position_of;

fn marker(world: &Sandbox, name: &str) -> Answer {
    Ok(place(position_of(world.site.map.markers[part_named(world, NamedPart::Marker, name)?].at)))
}

fn patrol(world: &Sandbox, name: &str) -> Answer {
    let points = &world.site.map.patrols[part_named(world, NamedPart::Patrol, name)?].points;
    list(points.iter().map(|it| place(position_of(*it))))
}

fn ordered_place(world: &Sandbox, me: &Body) -> Answer {
    match (me.progress.place, me.task().marker.as_str()) {
        (None, "") => Ok(place(position_of(me.role.at))),
        (None, name) => marker(world, name),
        (Some(position), _) => Ok(place(position)),
    }
}

fn reports(world: &Sandbox, me: &Body, have_failed: bool) -> Answer {
    let count = world.reports_of(me).filter(|report| report.has_failed == have_failed).count();
    Ok(i32::try_from(count).unwrap_or(i32::MAX).into())
}

#[rustfmt::skip]
pub(super) const ALL: Table = &[
    ("MySide", Ask(|_, me, _| Ok(me.role.side.as_str().into()))),
    ("MyTeam", Ask(|_, me, _| Ok(me.role.team.as_str().into()))),
    ("Teammates", Ask(|world, me, _| {
        list(world.bodies.iter().filter(|it| it.agent != me.agent && me.is_teammate_of(it)).map(|it| it.agent.into()))
    })),
    ("IsEnemy", Ask(|world, me, given| {
        Ok(given.body(0, world).is_some_and(|it| me.is_opposed_to(&world.bodies[it])).into())
    })),
    ("IsSenior", Ask(|_, me, given| Ok(given.get(0).as_agent().is_some_and(|who| who < me.agent).into()))),
    ("SharesTaskWith", Ask(|world, me, given| {
        Ok(given.body(0, world).is_some_and(|it| me.shares_task_with(&world.bodies[it])).into())
    })),
    ("AnswersRadio", Ask(|world, me, given| {
        let other = given.body(0, world).map(|it| &world.bodies[it]);
        Ok(other.is_some_and(|it| it.role.side == me.role.side && it.is_alive()).into())
    })),
    ("IsCivilian", Ask(|world, _, given| {
        Ok(given.body(0, world).is_some_and(|it| world.bodies[it].role.civilian).into())
    })),
    ("Marker", Ask(|world, _, given| marker(world, given.text(0)?))),
    ("RoomNamed", Ask(|world, _, given| {
        let at = position_of(world.site.map.rooms[given.part(0, world, NamedPart::Room)?].at);
        Ok(place(world.site.terrain.room_at(at).and_then(|room| world.site.middle_of(room)).unwrap_or(at)))
    })),
    ("PatrolRoute", Ask(|world, _, given| patrol(world, given.text(0)?))),
    ("OrderedTask", Ask(|_, me, _| Ok(me.task().task.as_str().into()))),
    ("OrderedPlace", Ask(|world, me, _| ordered_place(world, me))),
    ("OrderedToward", Ask(|world, me, _| match me.task().toward.as_str() {
        "" => ordered_place(world, me),
        name => marker(world, name),
    })),
    ("IsEnemyExpected", Ask(|_, me, _| Ok((!me.task().toward.is_empty()).into()))),
    ("HasTask", Ask(|_, me, _| Ok(me.has_a_task().into()))),
    ("TaskNumber", Ask(|_, me, _| Ok(i32::try_from(me.progress.changes).unwrap_or(i32::MAX).saturating_add(1).into()))),
    ("IsCalledOff", Ask(|_, me, _| Ok((me.progress.state == TaskState::CalledOff).into()))),
    ("HasTimeLimit", Ask(|_, me, _| Ok(me.task().until.is_some().into()))),
    ("MayOpenFire", Ask(|world, me, _| Ok(world.may_open_fire(me).into()))),
    ("TasksDone", Ask(|world, me, _| reports(world, me, false))),
    ("TasksFailed", Ask(|world, me, _| reports(world, me, true))),
    ("LastReport", Ask(|world, me, _| Ok(world.reports_of(me).last().map_or("", |it| &it.words).into()))),
    ("BeginTask", Do(|world, own, _| {
        let me = &mut world.bodies[own];
        me.progress.is_taken_up = me.has_a_task();
        Ok(())
    })),
    ("ReportDone", Do(|world, own, given| given.text(0).map(|words| world.report(own, false, words)))),
    ("ReportFailed", Do(|world, own, given| given.text(0).map(|words| world.report(own, true, words)))),
    ("OrderedPatrol", Ask(|world, me, _| match me.task().patrol.as_str() {
        "" => list(std::iter::empty()),
        name => patrol(world, name),
    })),
];

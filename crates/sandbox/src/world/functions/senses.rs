//! What an agent has seen, heard and felt. All of it is read from its memory.

use sandtable_model::Choices;
use sandtable_model::scenario::Sound;
use sandtable_planner::Posture;
use sandtable_runtime::{Fault, Value};

use super::Function::Ask;
use super::{Answer, Arguments, Table, choice, given_null, list, place};
use crate::memory::Gunfire;
use crate::{Body, Contact, Heard, Sandbox};
use sandtable_planner::geometry::{nearest_on, share_along};
use sandtable_rehearsal::Condition;
use sandtable_site::Planar;

/// What `HeardEnemy` counts as just now.
const JUST_NOW_S: f64 = 1.0;
/// How far beyond its target a round that misses still counts as a danger to a friend.
const OVERSHOOT_M: f64 = 5.0;
/// The seconds since something that has never happened.
const NEVER_S: f64 = 1e9;

fn contact<'a>(world: &Sandbox, me: &'a Body, given: Arguments) -> Option<&'a Contact> {
    me.memory.contacts.get(&given.body(0, world)?)
}

/// Someone's condition as last seen. An agent knows its own, and takes anyone unseen to be unhurt.
pub(super) fn condition(world: &Sandbox, me: &Body, given: Arguments) -> Option<Condition> {
    let other = &world.bodies[given.body(0, world)?];
    let seen = || contact(world, me, given).map_or(Condition::Unhurt, |it| it.condition);
    Some(if other.agent == me.agent { me.condition() } else { seen() })
}

/// The enemies that a body sees, the nearest first.
fn visible_enemies(world: &Sandbox, me: &Body) -> impl Iterator<Item = Value> + use<> {
    let seen = world.known_threats(me).filter(|(other, ..)| me.memory.sees(*other));
    let mut seen: Vec<_> = seen
        .map(|(other, at, _)| (at.distance_to(me.position), world.bodies[other].agent))
        .collect();
    seen.sort_by(|a, b| a.0.total_cmp(&b.0));
    seen.into_iter().map(|(_, agent)| agent.into())
}

fn heard<'a>(me: &'a Body, given: Arguments) -> Result<Option<&'a Heard>, Fault> {
    Ok(me.memory.heard.get(&given.choice(0, Sound::ALL)?))
}

/// The shots that seemed to come from nearest to a place, and of those the latest.
fn gunfire_at<'a>(me: &'a Body, given: Arguments) -> Result<Option<&'a Gunfire>, Fault> {
    let place = given.place(0)?;
    let off_m = |it: &Gunfire| it.position.distance_to(place);
    Ok(me
        .memory
        .gunfire
        .values()
        .min_by(|a, b| off_m(a).total_cmp(&off_m(b)).then(b.tick.cmp(&a.tick))))
}

fn is_within(world: &Sandbox, tick: Option<u64>, seconds: f64) -> Answer {
    Ok(tick.is_some_and(|tick| world.seconds_since(tick) <= seconds).into())
}

fn count(number: Option<u32>) -> Answer {
    Ok(i32::try_from(number.unwrap_or(0)).unwrap_or(i32::MAX).into())
}

#[rustfmt::skip]
pub(super) const ALL: Table = &[
    ("CanSee", Ask(|world, me, given| Ok(given.body(0, world).is_some_and(|it| me.memory.sees(it)).into()))),
    ("VisibleEnemy", Ask(|world, me, _| Ok(visible_enemies(world, me).next().into()))),
    ("VisibleEnemies", Ask(|world, me, _| list(visible_enemies(world, me)))),
    ("SeesEnemyWithin", Ask(|world, me, given| {
        let (range_m, here) = (given.amount(0, "range")?, me.position);
        let mut seen = world.known_threats(me).filter(|(other, ..)| me.memory.sees(*other));
        Ok(seen.any(|(_, at, _)| at.distance_to(here) < range_m).into())
    })),
    ("VisibleAgents", Ask(|world, me, _| {
        list(me.memory.in_sight().map(|(it, _)| world.bodies[*it].agent.into()))
    })),
    ("LastSeenEnemy", Ask(|world, me, _| {
        let latest = world.known_threats(me).max_by_key(|(other, ..)| me.memory.contacts[other].tick);
        Ok(latest.map(|(other, ..)| world.bodies[other].agent).into())
    })),
    ("HasSeen", Ask(|world, me, given| Ok(contact(world, me, given).is_some().into()))),
    ("SecondsSinceSeen", Ask(|world, me, given| {
        Ok(contact(world, me, given).map_or(NEVER_S, |it| world.seconds_since(it.tick)).into())
    })),
    ("PositionOf", Ask(|world, me, given| {
        let other = &world.bodies[given.body(0, world).ok_or_else(|| given_null("PositionOf"))?];
        let seen = contact(world, me, given).map(|it| it.position);
        let forgotten = |most| format!(", or not among the {most} whom it remembers in a crowd");
        let unknown = || {
            let or_else = world.most_remembered().map(forgotten).unwrap_or_default();
            Fault::new(format!("{} has never seen {}{or_else}; test with `HasSeen` first", me.name, other.name))
        };
        (other.agent == me.agent).then_some(me.position).or(seen).map(place).ok_or_else(unknown)
    })),
    ("PostureOf", Ask(|world, me, given| {
        Ok(super::body::posture(contact(world, me, given).map_or(Posture::Standing, |it| it.posture)))
    })),
    ("IsFriendInLine", Ask(|world, me, given| {
        let way = given.place(0)?.at() - me.position.at();
        let end = me.position.at() + way + way.normalize_or_zero() * OVERSHOOT_M;
        let (line, margin_m) = ([me.position.point(), end.into()], 2.0 * world.numbers.body_radius_m);
        let seen = me.memory.in_sight().filter(|(_, it)| it.condition != Condition::Down);
        let mut friends = seen.filter(|(other, it)| !me.is_opposed_to(&world.bodies[**other]) || it.condition.is_out()).map(|(_, it)| it.position);
        Ok(friends.any(|it| it.floor == me.position.floor && share_along(line, it.at()) > 0.0 && nearest_on(line, it.at()).distance(it.at()) < margin_m).into())
    })),
    ("IsAlive", Ask(|world, me, given| Ok(condition(world, me, given).is_some_and(|it| it != Condition::Down).into()))),
    ("HasGivenUp", Ask(|world, me, given| Ok((condition(world, me, given) == Some(Condition::Surrendered)).into()))),
    ("LooksArmed", Ask(|world, me, given| Ok(contact(world, me, given).is_some_and(|it| it.weapon.is_some()).into()))),
    ("WeaponOf", Ask(|world, me, given| Ok(choice(contact(world, me, given).and_then(|it| it.weapon).map_or(0, |it| it.index()))))),
    ("IsVehicle", Ask(|world, _, given| Ok(given.body(0, world).is_some_and(|it| world.bodies[it].role.vehicle).into()))),
    ("FirePlaces", Ask(|world, me, given| {
        let within_s = given.amount(0, "within")?;
        let recent = me.memory.gunfire.values().filter(|it| world.seconds_since(it.tick) <= within_s);
        let mut places: Vec<_> = recent.map(|it| it.position).collect();
        places.sort_by(|a, b| a.distance_to(me.position).total_cmp(&b.distance_to(me.position)));
        list(places.into_iter().map(place))
    })),
    ("Shooters", Ask(|world, me, given| {
        let within_s = given.amount(0, "within")?;
        let recent = me.memory.gunfire.iter().filter(|(_, it)| world.seconds_since(it.tick) <= within_s);
        list(recent.map(|(shooter, _)| world.bodies[*shooter].agent.into()))
    })),
    ("FirePlaceOf", Ask(|world, me, given| {
        let heard = given.body(0, world).and_then(|shooter| me.memory.gunfire.get(&shooter));
        Ok(place(heard.map_or(me.position, |it| it.position)))
    })),
    ("Suppression", Ask(|world, me, _| Ok(world.suppression(me).into()))),
    ("WeaponHeardAt", Ask(|_, me, given| Ok(choice(gunfire_at(me, given)?.map_or(0, |it| it.weapon.index()))))),
    ("WasShotAtFrom", Ask(|world, me, given| is_within(world, gunfire_at(me, given)?.and_then(|it| it.last_near), given.amount(1, "within")?))),
    ("IsNight", Ask(|world, _, _| Ok(world.is_night.into()))),
    ("HeardEnemy", Ask(|world, me, _| is_within(world, me.memory.last_heard().map(|it| it.tick), JUST_NOW_S))),
    ("NoisePosition", Ask(|_, me, _| Ok(place(me.memory.last_heard().map_or(me.position, |it| it.position))))),
    ("Heard", Ask(|world, me, given| is_within(world, heard(me, given)?.map(|it| it.tick), given.amount(1, "within")?))),
    ("SoundPosition", Ask(|_, me, given| Ok(place(heard(me, given)?.map_or(me.position, |it| it.position))))),
    ("SoundIsExact", Ask(|_, me, given| Ok(heard(me, given)?.is_some_and(|it| it.is_exact).into()))),
    ("TimesHeard", Ask(|_, me, given| count(heard(me, given)?.map(|it| it.bouts)))),
    ("EngagementsHeard", Ask(|_, me, _| count(me.memory.engagements.map(|it| it.0)))),
    ("WordsHeard", Ask(|_, me, _| Ok((*me.memory.words).into()))),
    ("WasHit", Ask(|world, me, given| is_within(world, me.memory.injury.map(|it| it.0), given.amount(0, "within")?))),
    ("AttackDirection", Ask(|_, me, _| {
        Ok(Value::Vector(me.memory.injury.map_or([0.0; 3], |(_, from)| [from.x, from.y, 0.0])))
    })),
];

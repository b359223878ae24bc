//! Moving, turning, speaking, and how the body is.

use sandtable_planner::Posture;
use sandtable_runtime::Value;

use super::Function::{Ask, Do, Start, Wait};
use super::{Table, choice, place};
use crate::Gait;
use crate::world::activity::Activity;
use crate::world::formation::Formation;
use crate::world::journey::Journey;
use crate::world::march::Marcher;
use sandtable_planner::geometry::direction_of;
use sandtable_site::{Planar, turn_between};

pub(super) const GAITS: &[Gait] = &[Gait::Walk, Gait::Run, Gait::Creep];
pub(super) const POSTURES: &[Posture] = &[Posture::Standing, Posture::Crouching, Posture::Prone];

pub(super) fn posture(posture: Posture) -> Value {
    choice(POSTURES.iter().position(|it| *it == posture).unwrap_or(0))
}

#[rustfmt::skip]
pub(super) const ALL: Table = &[
    ("Wait", Wait),
    ("Say", Do(|world, own, given| {
        let name = given.body(0, world).map(|it| world.bodies[it].name.clone());
        world.say(own, &name.unwrap_or_else(|| world.program.print(given.get(0))));
        Ok(())
    })),
    ("MoveTo", Start(|_, _, given| {
        let gait = given.choice(1, GAITS)?;
        let stealth = given.number_within(2, "stealth", 0.0..=1_000.0)?;
        let Some(place) = given.place_above_ground(0)? else { return Ok(Activity::MoveBelowGround) };
        Ok(Activity::Move(Box::new(Journey::to(place, gait, stealth, given.is_true(3)?))))
    })),
    ("MoveInFormation", Start(|_, _, given| {
        let formation = given.choice(1, &[Formation::File, Formation::Wedge, Formation::Line])?;
        let (gait, stealth) = (given.choice(2, GAITS)?, given.number_within(3, "stealth", 0.0..=1_000.0)?);
        let Some(place) = given.place_above_ground(0)? else { return Ok(Activity::MoveBelowGround) };
        Ok(Activity::March(Box::new(Marcher::new(place, formation, gait, stealth))))
    })),
    ("TakeCover", Start(|_, _, given| {
        Ok(Activity::Move(Box::new(Journey::to_cover(given.place(0)?, given.choice(1, POSTURES)?))))
    })),
    ("KeepOutOfSightOf", Do(|world, own, given| {
        world.bodies[own].memory.suspected = given.places(0)?;
        Ok(())
    })),
    ("TurnTo", Start(|_, _, given| Ok(Activity::TurnTo(given.place(0)?)))),
    ("SetPosture", Do(|world, own, given| {
        world.bodies[own].posture = given.choice(0, POSTURES)?;
        Ok(())
    })),
    ("RaiseHands", Do(|world, own, _| {
        if !std::mem::replace(&mut world.bodies[own].has_given_up, true) {
            world.tell(own, "surrenders".into());
        }
        Ok(())
    })),
    ("MyPosition", Ask(|_, me, _| Ok(place(me.position)))),
    ("MyPosture", Ask(|_, me, _| Ok(posture(me.posture)))),
    ("MySpeed", Ask(|world, me, _| Ok(me.motion_at(world.tick).velocity.length().into()))),
    ("Facing", Ask(|_, me, _| Ok(Value::Vector(direction_of(me.facing).extend(0.0).into())))),
    ("AngleTo", Ask(|_, me, given| {
        Ok(turn_between(me.facing, me.bearing_to(given.place(0)?.at())).abs().to_degrees().into())
    })),
    ("Health", Ask(|_, me, _| Ok(me.health.into()))),
    ("IsStunned", Ask(|world, me, _| Ok(world.is_stunned(me).into()))),
    ("IsDeafened", Ask(|world, me, _| Ok(world.is_deaf(me).into()))),
    ("HasCoverFrom", Ask(|world, me, given| {
        Ok(world.cover_for(me, given.place(0)?, given.choice(1, POSTURES)?).is_ok().into())
    })),
    ("CoverFrom", Ask(|world, me, given| {
        let route = world.cover_for(me, given.place(0)?, given.choice(1, POSTURES)?);
        Ok(place(route.map_or(me.position, |route| route.goal)))
    })),
];

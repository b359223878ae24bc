//! Following, catching and escorting.

use sandtable_rehearsal::Condition;

use super::Function::{Ask, Do, Start};
use super::Table;
use super::body::GAITS;
use super::senses::condition;
use crate::world::activity::Activity;
use crate::world::custody::Pursuit;
use crate::world::journey::Journey;

#[rustfmt::skip]
pub(super) const ALL: Table = &[
    ("FollowAgent", Start(|world, _, given| {
        let (gait, keeps_m) = (given.choice(1, GAITS)?, given.amount(2, "distance")?);
        Ok(given.body(0, world).map_or(Activity::Impossible, |target| Activity::Pursue(Pursuit::new(target, gait, Some(keeps_m)).into())))
    })),
    ("CatchAgent", Start(|world, _, given| {
        let gait = given.choice(1, GAITS)?;
        Ok(given.body(0, world).map_or(Activity::Impossible, |target| Activity::Pursue(Pursuit::new(target, gait, None).into())))
    })),
    ("EscortAgent", Start(|world, _, given| {
        let journey = Journey::to(given.place(1)?, given.choice(2, GAITS)?, 0.0, true);
        Ok(given.body(0, world).map_or(Activity::Impossible, |captive| Activity::Escort(captive, journey.into())))
    })),
    ("ReleaseAgent", Do(|world, own, given| {
        given.body(0, world).into_iter().for_each(|captive| world.release(own, captive));
        Ok(())
    })),
    ("IsCaught", Ask(|world, me, given| Ok((condition(world, me, given) == Some(Condition::Caught)).into()))),
    ("HasCaught", Ask(|world, me, given| {
        Ok(given.body(0, world).is_some_and(|other| world.captor_of(other) == world.index_of(me.agent)).into())
    })),
];

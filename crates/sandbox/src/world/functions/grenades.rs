//! Throwing grenades, and noticing them.

use sandtable_model::Choices;
use sandtable_model::scenario::Grenade;

use super::Function::{Ask, Start};
use super::{Arguments, Table, choice, handle, place};
use crate::Body;
use crate::memory::SeenGrenade;
use crate::world::activity::Activity;
use sandtable_site::Planar;

fn seen<'a>(me: &'a Body, given: Arguments) -> Option<&'a SeenGrenade> {
    me.memory.grenades.get(&given.handle(0)?)
}

#[rustfmt::skip]
pub(super) const ALL: Table = &[
    ("ThrowGrenade", Start(|_, _, given| {
        let (kind, is_soft) = (given.choice(0, Grenade::ALL)?, given.choice(2, &[false, true])?);
        Ok(Activity::Throw { kind, toward: given.place(1)?, is_soft })
    })),
    ("ThrowBack", Start(|_, _, given| {
        let toward = given.place(1)?;
        Ok(given.handle(0).map_or(Activity::Impossible, |id| Activity::ThrowBack { id, toward }))
    })),
    ("GrenadesLeft", Ask(|_, me, given| {
        Ok(i32::from(*me.grenades.get(&given.choice(0, Grenade::ALL)?).unwrap_or(&0)).into())
    })),
    ("NearestGrenade", Ask(|_, me, given| {
        let within_m = given.amount(0, "within")?;
        let known = me.memory.grenades.iter().map(|(id, it)| (*id, it.position.distance_to(me.position)));
        let nearest = known.filter(|it| it.1 <= within_m).min_by(|a, b| a.1.total_cmp(&b.1));
        Ok(nearest.map(|(id, _)| handle(id as usize)).into())
    })),
    ("IsLive", Ask(|_, me, given| Ok(seen(me, given).is_some().into()))),
    ("GrenadePosition", Ask(|_, me, given| Ok(place(seen(me, given).map_or(me.position, |it| it.position))))),
    ("KindOfGrenade", Ask(|_, me, given| Ok(choice(seen(me, given).map_or(0, |it| it.kind.index()))))),
    ("WasThrownSoftly", Ask(|_, me, given| Ok(seen(me, given).is_some_and(|it| it.is_soft).into()))),
];

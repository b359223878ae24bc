//! Choosing, aiming, firing and reloading.

use sandtable_model::Choices;
use sandtable_model::scenario::Weapon;

use super::Function::{Ask, Do, Start};
use super::{Table, choice};
use crate::Body;
use crate::arms::{AimPoint, FireMode};
use crate::world::activity::Activity;

/// All the rounds that a weapon gets off in a time.
fn rounds_in(seconds: f64, rounds_per_s: f64) -> u32 {
    (seconds * rounds_per_s - 1e-9).ceil() as u32
}

#[rustfmt::skip]
pub(super) const ALL: Table = &[
    ("ChooseWeapon", Start(|_, _, given| Ok(Activity::Choose(given.choice(0, Weapon::ALL)?)))),
    ("SetFireMode", Do(|world, own, given| {
        world.bodies[own].arms.mode = given.choice(0, &[FireMode::Single, FireMode::Burst, FireMode::Automatic])?;
        Ok(())
    })),
    ("SetAimPoint", Do(|world, own, given| {
        world.bodies[own].arms.aim_point = given.choice(0, &[AimPoint::Chest, AimPoint::Head, AimPoint::Legs])?;
        Ok(())
    })),
    ("TurnToTarget", Start(|world, _, given| {
        let (error_degrees, haste) = (given.amount(1, "error")?, given.number_within(2, "haste", 0.25..=4.0)?);
        let turn = |target| Activity::TurnToTarget { target, error_degrees, haste };
        Ok(given.body(0, world).map_or(Activity::Impossible, turn))
    })),
    ("Aim", Start(|world, _, given| Ok(given.body(0, world).map_or(Activity::Impossible, Activity::Aim)))),
    ("FireShot", Start(|world, own, _| {
        let Some(weapon) = world.weapon_of(own) else { return Ok(Activity::Impossible) };
        let rounds = match world.bodies[own].arms.mode {
            FireMode::Single => 1,
            FireMode::Burst => world.numbers.burst_rounds as u32,
            FireMode::Automatic => rounds_in(world.numbers.automatic_s, weapon.rounds_per_s).max(1),
        };
        Ok(Activity::Fire { rounds, seconds: world.numbers.single_shot_s, arc_degrees: None, fired: 0 })
    })),
    ("SprayFire", Start(|world, own, given| {
        let (seconds, arc_degrees) = (given.amount(0, "seconds")?, Some(given.number_within(1, "arc", 0.0..=360.0)?));
        let spray = |rate| Activity::Fire { rounds: rounds_in(seconds, rate), seconds, arc_degrees, fired: 0 };
        Ok(world.weapon_of(own).map_or(Activity::Impossible, |it| spray(it.rounds_per_s)))
    })),
    ("Reload", Start(|world, own, given| {
        let chance = given.number_within(0, "fumble", 0.0..=1.0)?;
        Ok(Activity::Reload { fumbles: chance > 0.0 && world.bodies[own].roll().abs() <= chance })
    })),
    ("DropWeapon", Do(|world, own, _| {
        let Body { arms, position, .. } = &mut world.bodies[own];
        if let Some(held) = arms.held.take() {
            arms.dropped = Some((arms.carried.remove(held), *position));
            world.tell(own, "drops the weapon".into());
        }
        Ok(())
    })),
    ("PickUpWeapon", Start(|_, _, _| Ok(Activity::PickUp))),
    ("RoundsFired", Ask(|_, me, _| Ok(i32::try_from(me.arms.rounds_fired).unwrap_or(i32::MAX).into()))),
    ("HasAmmoFor", Ask(|_, me, given| {
        let weapon = given.choice(0, Weapon::ALL)?;
        Ok(me.arms.carried.iter().any(|it| it.weapon == weapon && it.has_ammo()).into())
    })),
    ("IsArmed", Ask(|_, me, _| Ok(me.arms.in_hand().is_some().into()))),
    ("Carries", Ask(|_, me, given| {
        let weapon = given.choice(0, Weapon::ALL)?;
        Ok(me.arms.carried.iter().any(|it| it.weapon == weapon).into())
    })),
    ("WeaponInHand", Ask(|_, me, _| Ok(choice(me.arms.in_hand().map_or(0, |it| it.weapon.index()))))),
    ("RemainingAmmoInClip", Ask(|_, me, _| Ok(i32::from(me.arms.in_hand().map_or(0, |it| it.rounds)).into()))),
    ("SpareMagazines", Ask(|_, me, _| Ok(i32::from(me.arms.in_hand().map_or(0, |it| it.spare_magazines)).into()))),
    ("IsSurprisedBy", Ask(|world, me, given| {
        let both = world.index_of(me.agent).zip(given.body(0, world));
        Ok(both.is_some_and(|(own, other)| world.is_surprised(own, other)).into())
    })),
];

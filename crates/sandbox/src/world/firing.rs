//! Aiming and firing, and where a round goes.

use glam::DVec2;
use sandtable_model::scenario::Sound;
use sandtable_planner::{FLOOR_HEIGHT_M, Position, Posture, Viewpoint};
use sandtable_runtime::Runtime;
use serde::{Deserialize, Serialize};

use crate::Sandbox;
use crate::arms::AimPoint;
use sandtable_planner::geometry::direction_of;
use sandtable_site::numbers::WeaponNumbers;
use sandtable_site::{Planar, on_floor, turn_between};

/// How far a body reaches above its eyes.
const CROWN_M: f64 = 0.15;
/// The shares of a body's height at which its legs end and its head begins.
const HIPS: f64 = 0.45;
const NECK: f64 = 0.85;
/// The upward error of aim, as a share of the sideways one.
const UPWARD_ERROR: f64 = 0.25;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Shot {
    pub from: Position,
    pub to: DVec2,
    pub shooter: usize,
    pub has_hit: bool,
    pub tick: u64,
}

impl Sandbox {
    pub(crate) fn weapon_of(&self, body: usize) -> Option<WeaponNumbers> {
        Some(self.numbers.weapon(self.bodies[body].arms.in_hand()?.weapon))
    }

    fn altitude(&self, Viewpoint { position, height_m }: Viewpoint) -> f64 {
        self.site.terrain.elevation(position.point())
            + f64::from(position.floor) * FLOOR_HEIGHT_M
            + height_m
    }

    pub(crate) fn is_surprised(&self, body: usize, by: usize) -> bool {
        let surprise = self.bodies[body].memory.contacts.get(&by).and_then(|it| it.surprise);
        surprise.is_some_and(|tick| self.seconds_since(tick) <= self.numbers.surprise_s)
    }

    /// The chosen part of someone as last seen, or the head if only that shows.
    pub(crate) fn aim_point(&self, body: usize, target: usize) -> Option<Viewpoint> {
        let me = &self.bodies[body];
        let contact = me.memory.contacts.get(&target)?;
        let eyes = contact.position.eyes(contact.posture);
        let share = match me.arms.aim_point {
            AimPoint::Head => return Some(eyes),
            AimPoint::Chest => f64::midpoint(HIPS, NECK),
            AimPoint::Legs => HIPS / 2.0,
        };
        let part = Viewpoint { height_m: (eyes.height_m + CROWN_M) * share, ..eyes };
        let is_covered = me.memory.sees(target) && !self.site.terrain.can_see(me.eyes(), part);
        Some(if is_covered { eyes } else { part })
    }

    /// Draws how far off a turn to a point will end. `target` is whoever is there.
    pub(crate) fn draw_error(
        &mut self,
        runtime: &Runtime,
        body: usize,
        point: Viewpoint,
        target: Option<usize>,
        added_degrees: f64,
    ) {
        let (me, numbers) = (&self.bodies[body], &self.numbers);
        let turn = turn_between(me.facing - me.arms.error, me.bearing_to(point.position.at()));
        let accuracy = match () {
            () if target.is_some_and(|it| self.is_surprised(body, it)) => "quick_accuracy",
            () if turn.abs() < numbers.still_degrees.to_radians() => "still_accuracy",
            () => "moving_accuracy",
        };
        let skill = self.attribute(runtime, body, accuracy);
        let (me, numbers) = (&self.bodies[body], &self.numbers);
        let degrees = numbers.worst_aim_degrees
            + (numbers.best_aim_degrees - numbers.worst_aim_degrees) * skill
            + if self.is_stunned(me) { numbers.stunned_degrees } else { 0.0 };
        self.bodies[body].arms.error = self.bodies[body].stray(degrees + added_degrees);
    }

    /// Turns toward a point, off by the error of aim, and says whether it has arrived.
    pub(crate) fn track(&mut self, body: usize, point: Viewpoint, haste: f64) -> bool {
        let me = &self.bodies[body];
        let run_m = me.position.at().distance(point.position.at()).max(self.numbers.body_radius_m);
        let pitch = (self.altitude(point) - self.altitude(me.eyes())) / run_m;
        let most = self.numbers.turn_degrees_per_s.to_radians() * haste * self.tick_seconds;
        self.hold_aim(body);
        let me = &mut self.bodies[body];
        me.arms.pitch = pitch + me.arms.error * UPWARD_ERROR;
        me.turn_toward(me.bearing_to(point.position.at()) + me.arms.error, most)
    }

    /// Whether a body has already turned to a point, so that its error of aim belongs to that.
    pub(crate) fn is_aimed_at(&self, body: usize, point: Viewpoint) -> bool {
        let me = &self.bodies[body];
        let turn = turn_between(me.facing - me.arms.error, me.bearing_to(point.position.at()));
        me.arms.error != 0.0 && turn.abs() < self.numbers.still_degrees.to_radians()
    }

    fn hold_aim(&mut self, body: usize) {
        self.bodies[body].arms.aims_until = self.tick + self.ticks(self.numbers.single_shot_s) + 2;
    }

    /// Ends a body's surrender, because it attacks.
    pub(crate) fn take_up_arms(&mut self, body: usize) {
        if std::mem::take(&mut self.bodies[body].has_given_up) {
            self.tell(body, "fights on".into());
        }
    }

    /// Fires one round, up to this many degrees to either side, and says whether there was one.
    pub(crate) fn fire(&mut self, shooter: usize, sweep_degrees: f64) -> bool {
        let Some(weapon) = self.weapon_of(shooter) else { return false };
        let (me, numbers) = (&mut self.bodies[shooter], &self.numbers);
        let Some(carried) = me.arms.in_hand_mut().filter(|it| it.rounds > 0) else { return false };
        carried.rounds -= 1;
        let (is_empty, kind) = (carried.rounds == 0, carried.weapon);
        let steadiness = match me.posture {
            Posture::Prone => numbers.prone_scatter,
            Posture::Crouching => numbers.crouching_scatter,
            _ => 1.0,
        };
        let scatter = weapon.scatter_degrees * steadiness
            + numbers.on_the_move_degrees * me.motion_at(self.tick).velocity.length();
        let direction = direction_of(me.facing + me.stray(sweep_degrees) + me.stray(scatter));
        let pitch = me.arms.pitch + me.stray(scatter) * UPWARD_ERROR;
        me.arms.rounds_fired = me.arms.rounds_fired.saturating_add(1);
        let from = me.position;
        self.hold_aim(shooter);
        self.take_up_arms(shooter);

        let (distance_m, victim) = self.flight(shooter, direction, pitch, weapon.range_m);
        let to = from.at() + direction * distance_m;
        self.shots.push(Shot { from, to, shooter, has_hit: victim.is_some(), tick: self.tick });
        if let Some((victim, force)) = victim {
            self.wound(victim, weapon.damage * force, -direction);
            let victim_body = &self.bodies[victim];
            self.tell(
                shooter,
                format!("hits {}, whose health is now {:.0}", victim_body.name, victim_body.health),
            );
            self.note_if_down(victim);
        }
        self.make_noise(Sound::Gunfire, from, Some(shooter)).round = Some((kind, to));
        if is_empty {
            self.tell(shooter, "has emptied the magazine".into());
        }
        true
    }

    /// How far a round gets, and whom it hits with what share of its damage.
    fn flight(
        &self,
        shooter: usize,
        direction: DVec2,
        pitch: f64,
        range_m: f64,
    ) -> (f64, Option<(usize, f64)>) {
        let muzzle = self.bodies[shooter].eyes();
        let (start, altitude_m) = (muzzle.position.at(), self.altitude(muzzle));
        let far = on_floor(0, start + direction * range_m);
        let height_m = altitude_m + pitch * range_m - self.site.terrain.elevation(far.point());
        // The force that is left beyond each thing in the way.
        let (mut forces, mut end_m) = (vec![(0.0, 1.0)], range_m);
        for obstruction in
            self.site.terrain.obstructions(muzzle, Viewpoint { position: far, height_m })
        {
            let force = forces[forces.len() - 1].1
                - self.numbers.stops(self.site.material_of(obstruction.feature));
            if force <= 1e-9 {
                end_m = obstruction.share * range_m;
                break;
            }
            forces.push((obstruction.share * range_m, force));
        }

        let (end, numbers) = (start + direction * end_m, &self.numbers);
        let hit = |index: usize| {
            let other = &self.bodies[index];
            let radius_m =
                if other.role.vehicle { numbers.vehicle_radius_m } else { numbers.body_radius_m };
            let offset = other.position.at() - start;
            let distance_m = direction.dot(offset);
            let feet_m = self.altitude(Viewpoint { position: other.position, height_m: 0.0 });
            let height =
                (altitude_m + pitch * distance_m - feet_m) / (other.posture.height_m() + CROWN_M);
            let is_hit = index != shooter
                && other.is_alive()
                && (0.0..=end_m).contains(&distance_m)
                && direction.perp_dot(offset).abs() <= radius_m
                && (0.0..=1.0).contains(&height);
            is_hit.then_some((distance_m, index, height))
        };
        let in_the_way =
            self.nearby.between(start.min(end) - 1.0, start.max(end) + 1.0).filter_map(hit);
        let Some((distance_m, victim, height)) = in_the_way.min_by(|a, b| a.0.total_cmp(&b.0))
        else {
            return (end_m, None);
        };
        let force = forces.iter().rfind(|(from_m, _)| *from_m <= distance_m).map_or(1.0, |it| it.1);
        let part = match height {
            ..HIPS => self.numbers.leg_damage,
            NECK.. => self.numbers.head_damage,
            _ => 1.0,
        };
        (distance_m, Some((victim, force * part)))
    }

    /// Takes health from a body. `from` is the direction in which the attack's source lies.
    pub(crate) fn wound(&mut self, victim: usize, damage: f64, from: DVec2) {
        let body = &mut self.bodies[victim];
        let damage = damage * (1.0 - body.role.armor.clamp(0.0, 1.0));
        body.health = (body.health - damage).max(0.0);
        body.is_wounded |= damage > 0.0;
        body.memory.injury = Some((self.tick, from));
    }

    pub(crate) fn note_if_down(&mut self, body: usize) {
        if !self.bodies[body].is_alive() {
            self.bodies[body].posture = Posture::Prone;
            self.tell(body, "goes down".into());
        }
    }
}

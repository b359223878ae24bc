//! What a grenade, a bomb or a charge does when it goes off.

use glam::DVec2;
use sandtable_model::scenario::{Grenade, Sound};
use sandtable_planner::{Position, Viewpoint};
use serde::{Deserialize, Serialize};

use super::grenades::words;
use crate::{Body, Sandbox};
use sandtable_site::Planar;
use sandtable_site::numbers::BlastNumbers;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Blast {
    pub position: Position,
    pub reach_m: f64,
    pub tick: u64,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Cloud {
    pub position: Position,
    pub tick: u64,
}

impl Sandbox {
    pub fn radius_of(&self, cloud: &Cloud) -> f64 {
        let age_s = self.seconds_since(cloud.tick);
        let share =
            age_s.min(self.numbers.smoke_s - age_s) / self.numbers.smoke_growing_s.max(1e-9);
        self.numbers.smoke_radius_m * share.clamp(0.0, 1.0)
    }

    pub(crate) fn set_off(&mut self, kind: Grenade, at: Viewpoint) {
        self.announce(format!("{} goes off", words(kind)));
        match self.numbers.blast(kind) {
            Some(numbers) => {
                self.shake(at, numbers, |_| true);
                self.make_noise(Sound::Blast, at.position, None);
            }
            None => self.clouds.push(Cloud { position: at.position, tick: self.tick }),
        }
    }

    /// Hurts and stuns those in a blast's line, and deafens those in its line or its room.
    pub(crate) fn shake(
        &mut self,
        at: Viewpoint,
        numbers: BlastNumbers,
        is_open_to_it: impl Fn(&Body) -> bool,
    ) {
        self.blasts.push(Blast {
            position: at.position,
            reach_m: numbers.reach_m,
            tick: self.tick,
        });
        let within = self
            .nearby
            .around(at.position.at(), numbers.reach_m.max(self.numbers.deafening_m) + 1.0);
        for index in within.collect::<Vec<_>>() {
            let (body, terrain) = (&self.bodies[index], &self.site.terrain);
            if !body.is_alive() || !is_open_to_it(body) {
                continue;
            }
            let (distance_m, from) =
                (body.position.distance_to(at.position), at.position.at() - body.position.at());
            let is_in_line = terrain.can_see(at, body.eyes());
            let room = terrain.room_at(at.position);
            let shares_the_room = room.is_some() && room == terrain.room_at(body.position);
            if distance_m <= self.numbers.deafening_m && (is_in_line || shares_the_room) {
                self.bodies[index].deaf_until = self.tick + self.ticks(self.numbers.deaf_s);
            }
            let force = 1.0 - distance_m / numbers.reach_m;
            if !(is_in_line && force > 0.0) {
                continue;
            }
            if numbers.damage > 0.0 {
                self.wound(index, numbers.damage * force, from.normalize_or(DVec2::X));
                self.tell(
                    index,
                    format!(
                        "is caught by the blast, and has health {:.0}",
                        self.bodies[index].health
                    ),
                );
                self.note_if_down(index);
            }
            let until = self.tick + self.ticks(numbers.stun_s * force);
            if self.bodies[index].is_alive()
                && until > self.bodies[index].stunned_until.max(self.tick)
            {
                self.bodies[index].stunned_until = until;
                self.tell(index, format!("is stunned for {:.1} s", numbers.stun_s * force));
            }
        }
    }
}

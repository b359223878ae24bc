//! Bombs that a scenario plants or drops.

use std::f64::consts::PI;

use rand::RngExt;
use rand_pcg::Pcg32;
use sandtable_model::scenario::{Grenade, Sound};
use sandtable_planner::{Position, Posture};

use crate::Sandbox;
use sandtable_planner::geometry::direction_of;
use sandtable_site::Planar;

/// The first random stream for air strikes, far above the bodies' streams, which go by their ids.
const FIRST_STREAM: u64 = 1 << 40;

impl Sandbox {
    /// Calls an air strike. The aircraft is heard at once, and its bombs fall after the warning time.
    pub(crate) fn call_air_strike(&mut self, target: Position) {
        self.make_noise(Sound::Aircraft, target, None);
        let mut luck = Pcg32::new(self.scenario.script.seed, FIRST_STREAM + self.tick);
        for nth in 0..self.numbers.strike_bombs as u32 {
            let distance_m = self.numbers.strike_radius_m * luck.random::<f64>().sqrt();
            let offset = direction_of(luck.random_range(-PI..PI)) * distance_m;
            let seconds =
                self.numbers.strike_warning_s + f64::from(nth) * self.numbers.strike_gap_s;
            let place = self.site.clamped(target.on_floor(0).moved_to(target.at() + offset));
            self.falling.push((self.tick + self.ticks(seconds), place));
        }
    }

    /// Sets off the bombs that are due. One that meets a building goes off on its roof.
    pub(crate) fn drop_bombs(&mut self) {
        let tick = self.tick;
        for (_, mut place) in self.falling.extract_if(.., |it| it.0 <= tick).collect::<Vec<_>>() {
            let terrain = &self.site.terrain;
            while terrain.room_at(place).is_some_and(|room| terrain.rooms()[room].has_ceiling) {
                place.floor += 1;
            }
            self.set_off(Grenade::Bomb, place.eyes(Posture::Prone));
        }
    }
}

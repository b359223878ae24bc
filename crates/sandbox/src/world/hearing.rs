//! Noises, who hears them, and why not.

use std::f64::consts::PI;
use std::sync::Arc;

use glam::DVec2;
use sandtable_model::Choices;
use sandtable_model::scenario::{Sound, Weapon};
use sandtable_planner::{Feature, Position, Posture};
use sandtable_runtime::Runtime;
use serde::{Deserialize, Serialize};

use crate::memory::{Gunfire, Unheard};
use crate::nearby::Nearby;
use crate::{Body, Heard, Sandbox};
use sandtable_planner::geometry::{direction_of, nearest_on};
use sandtable_site::Planar;

/// With `hearing` at 1, sounds carry this many times as far as the table says.
const KEENEST: f64 = 2.0;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Noise {
    pub sound: Sound,
    pub position: Position,
    /// How far the noise carries in the open, to ordinary ears.
    pub range_m: f64,
    pub tick: u64,
    pub maker: Option<usize>,
    /// The door that it tells of.
    pub(crate) door: Option<usize>,
    /// For a shot: the weapon, and where its round ended.
    pub(crate) round: Option<(Weapon, DVec2)>,
    /// What is said, which all listeners share.
    pub words: Arc<str>,
}

fn is_loud(sound: Sound) -> bool {
    matches!(sound, Sound::Gunfire | Sound::Blast | Sound::Breaching)
}

/// Whether a side knows this sound for its own. Nobody can tell whose grenade or charge went off.
fn is_recognisable(sound: Sound) -> bool {
    !matches!(sound, Sound::Blast | Sound::Breaching)
}

/// Whether it is a sound of moving, which nobody heeds of their own side.
fn is_of_moving(sound: Sound) -> bool {
    matches!(sound, Sound::Footsteps | Sound::Engine)
}

impl Sandbox {
    /// Makes a noise, which is heard at the end of the tick.
    pub(crate) fn make_noise(
        &mut self,
        sound: Sound,
        position: Position,
        maker: Option<usize>,
    ) -> &mut Noise {
        let (range_m, tick) = (self.numbers.range_m(sound), self.tick);
        self.fresh_noises.push_mut(Noise {
            sound,
            position,
            range_m,
            tick,
            maker,
            door: None,
            round: None,
            words: Arc::default(),
        })
    }

    pub(crate) fn say(&mut self, speaker: usize, words: &str) {
        self.tell(speaker, format!("says \"{words}\""));
        self.make_noise(Sound::Voice, self.bodies[speaker].position, Some(speaker)).words =
            words.into();
    }

    /// How many walls a noise came through, if it is heard.
    fn hearing(&self, listener: &Body, keenness: f64, noise: &Noise) -> Result<u32, Unheard> {
        if self.is_deaf(listener) {
            return Err(Unheard::Deafened);
        }
        let distance_m = listener.position.distance_to(noise.position);
        let (mut range_m, mut walls) = (noise.range_m * keenness * KEENEST, 0);
        if distance_m <= range_m {
            let [ears, source] =
                [listener.position, noise.position].map(|it| it.eyes(Posture::Standing));
            for obstruction in self.site.terrain.obstructions(ears, source) {
                if !matches!(obstruction.feature, Feature::Obstacle(_) | Feature::Tree(_)) {
                    (range_m, walls) = (range_m * self.numbers.through_a_wall, walls + 1);
                }
            }
        }
        if distance_m <= range_m {
            Ok(walls)
        } else {
            Err(Unheard::TooFar { distance_m, range_m, walls })
        }
    }

    pub(crate) fn spread_noises(&mut self, runtime: &Runtime) {
        let (noises, mut too_many) = (std::mem::take(&mut self.fresh_noises), Vec::new());
        if let Some(attention) = self.attention() {
            for sound in Sound::ALL {
                let alike: Vec<&Noise> =
                    noises.iter().filter(|noise| noise.sound == *sound).collect();
                if alike.len() > attention {
                    self.spread_to_the_nearest(&alike, attention, runtime);
                    too_many.push(*sound);
                }
            }
        }
        for noise in noises.iter().filter(|noise| !too_many.contains(&noise.sound)) {
            let within_earshot = self.nearby.around(noise.position.at(), noise.range_m * KEENEST);
            let listeners = within_earshot.filter(|listener| self.is_heeded(*listener, noise));
            for listener in listeners.collect::<Vec<_>>() {
                let keenness = self.attribute(runtime, listener, "hearing");
                self.listen(listener, keenness, noise);
            }
        }
        let tick = self.tick;
        self.noises.extend(noises.into_iter().map(|noise| Noise { tick, ..noise }));
    }

    /// Of many noises of a kind, each listener hears the nearest: so many of its own side's, and so
    /// many of the rest. The very nearest is heard last, and so is the one that it remembers.
    fn spread_to_the_nearest(&mut self, noises: &[&Noise], attention: usize, runtime: &Runtime) {
        let side = |noise: &Noise| self.known_side(noise).unwrap_or(usize::MAX);
        let index = Nearby::of(noises.len(), |nth| (noises[nth].position, side(noises[nth])));
        let range_m = noises.iter().map(|noise| noise.range_m * KEENEST).fold(0.0, f64::max);
        let has_own = is_recognisable(noises[0].sound) && !is_of_moving(noises[0].sound);
        for listener in 0..self.bodies.len() {
            let (me, mut heard) = (&self.bodies[listener], Vec::new());
            for is_own in
                [false, true].into_iter().filter(|is_own| me.is_alive() && (has_own || !is_own))
            {
                let is_wanted = |nth: usize, _| {
                    self.is_friendly(me, noises[nth]) == is_own
                        && self.is_heeded(listener, noises[nth])
                };
                let own_side = (!is_own).then_some(me.allegiance.side);
                heard.extend(
                    index.nearest_first(me.position, range_m, own_side, is_wanted).take(attention),
                );
            }
            if !heard.is_empty() {
                let keenness = self.attribute(runtime, listener, "hearing");
                heard
                    .into_iter()
                    .rev()
                    .for_each(|nth| self.listen(listener, keenness, noises[nth]));
            }
        }
    }

    /// The side that would know a noise for its own.
    fn known_side(&self, noise: &Noise) -> Option<usize> {
        let maker = noise.maker.filter(|_| is_recognisable(noise.sound))?;
        Some(self.bodies[maker].allegiance.side)
    }

    fn is_friendly(&self, listener: &Body, noise: &Noise) -> bool {
        self.known_side(noise) == Some(listener.allegiance.side)
    }

    fn is_heeded(&self, listener: usize, noise: &Noise) -> bool {
        let me = &self.bodies[listener];
        Some(listener) != noise.maker
            && me.is_alive()
            && !(is_of_moving(noise.sound) && self.is_friendly(me, noise))
    }

    fn listen(&mut self, index: usize, keenness: f64, noise: &Noise) {
        let listener = &self.bodies[index];
        let is_friendly = self.is_friendly(listener, noise);
        let hearing = self.hearing(listener, keenness, noise);
        if !is_friendly {
            self.bodies[index].memory.sources.insert(noise.sound, noise.position);
        }
        match hearing {
            Ok(walls) => self.hear(index, noise, walls, is_friendly),
            Err(_) if is_friendly => {}
            Err(reason) => {
                self.bodies[index].memory.missed.insert(noise.sound, (self.tick, reason));
            }
        }
    }

    fn hear(&mut self, index: usize, noise: &Noise, walls: u32, is_friendly: bool) {
        let (tick, gap) = (self.tick, self.ticks(self.numbers.bout_gap_s));
        let count = |last: Option<(u32, u64)>| {
            last.map_or(1, |(bouts, heard)| bouts.saturating_add((tick - heard > gap).into()))
        };
        if let Some(door) = noise.door {
            self.learn_of_door(index, door);
        }
        let me = &mut self.bodies[index];
        if is_loud(noise.sound) {
            me.memory.engagements = Some((count(me.memory.engagements), tick));
        }
        if noise.sound == Sound::Voice {
            me.memory.words.clone_from(&noise.words);
        }
        if is_friendly {
            return;
        }
        let distance_m = me.position.distance_to(noise.position);
        let is_exact =
            is_loud(noise.sound) && walls <= 1 && distance_m <= self.numbers.exact_within_m;
        let mut position = noise.position;
        if !is_exact {
            let error =
                direction_of(me.roll() * PI) * me.roll() * distance_m * self.numbers.rough_share;
            position = self.site.clamped(position.moved_to(position.at() + error));
        }
        if let (Some((weapon, end)), Some(shooter)) = (noise.round, noise.maker) {
            let passed = nearest_on([noise.position.point(), end.into()], me.position.at());
            let is_near = passed.distance(me.position.at()) <= self.numbers.near_miss_m;
            let earlier = me.memory.gunfire.get(&shooter).and_then(|it| it.last_near);
            let last_near = is_near.then_some(tick).or(earlier);
            me.memory.gunfire.insert(shooter, Gunfire { position, weapon, tick, last_near });
        }
        let bouts = count(me.memory.heard.get(&noise.sound).map(|it| (it.bouts, it.tick)));
        me.memory.heard.insert(noise.sound, Heard { position, is_exact, tick, bouts });
        me.memory.last_warning = Some(tick);
        self.forget_gunfire(index);
    }
}

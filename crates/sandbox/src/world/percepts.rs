//! What an agent is sensing, in words, for the marks on a timeline.

use sandtable_model::scenario::{Grenade, Sound};
use sandtable_rehearsal::Percept;

use crate::{Body, Sandbox};
use sandtable_site::Planar;

/// How long a sound or a hit goes on counting, so that a burst or a walk is one percept.
const LINGERS_S: f64 = 1.5;
/// A grenade that lies this near is worth a mark even if it goes unnoticed.
const NEAR_GRENADE_M: f64 = 12.0;

pub(crate) fn words(sound: Sound) -> &'static str {
    match sound {
        Sound::Gunfire => "gunfire",
        Sound::Voice => "a voice",
        Sound::Blast => "a blast",
        Sound::Breaching => "a breach",
        Sound::DoorNoise => "a door",
        Sound::Footsteps => "footsteps",
        Sound::Engine => "an engine",
        Sound::Aircraft => "an aircraft",
        Sound::Clatter => "a clatter",
        Sound::Siren => "a siren",
    }
}

impl Sandbox {
    pub(crate) fn tell_percepts(&self, me: &Body, tell: &mut dyn FnMut(Percept)) {
        let memory = &me.memory;
        let lingers = |tick| self.seconds_since(tick) < LINGERS_S;
        let sensed = |verb, object| Percept { verb, object, is_missed: false };
        for (other, contact) in &memory.contacts {
            let other = &self.bodies[*other];
            if lingers(contact.tick) && me.is_opposed_to(other) {
                tell(sensed("sees", &other.name));
            }
        }
        for (sound, _) in memory.heard.iter().filter(|it| lingers(it.1.tick)) {
            tell(sensed("hears", words(*sound)));
        }
        if memory.injury.is_some_and(|it| lingers(it.0)) {
            tell(sensed("is", "hit"));
        }
        for grenade in &self.grenades {
            let object = if grenade.kind == Grenade::Bomb { "a bomb" } else { "a grenade" };
            if memory.has_seen_grenade(grenade.id) {
                tell(sensed("notices", object));
            } else if grenade.has_landed()
                && grenade.position.distance_to(me.position) <= NEAR_GRENADE_M
            {
                tell(Percept { verb: "misses", object, is_missed: true });
            }
        }
    }
}

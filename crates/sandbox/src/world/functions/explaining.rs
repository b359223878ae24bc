//! Why a sense or the planner answers as it does. Unlike those, this may tell what the agent does not know.

use sandtable_model::Choices;
use sandtable_model::scenario::Sound;
use sandtable_planner::{Posture, Way};
use sandtable_runtime::Value;

use super::Arguments;
use super::body::POSTURES;
use crate::{Body, Sandbox, Unseen};
use sandtable_site::Planar;

impl Sandbox {
    pub(crate) fn reason_for(&self, me: &Body, predicate: &str, given: &[Value]) -> Option<String> {
        let given = Arguments(given);
        match predicate {
            "CanSee" | "HasSeen" | "SecondsSinceSeen" => self.unseen(me, given.body(0, self)?),
            "VisibleEnemy" | "VisibleEnemies" | "LastSeenEnemy" => self.unseen_enemy(me),
            "NearestGrenade" => self.unseen_grenade(me, given.number(0).ok()?),
            "Heard" | "TimesHeard" => Some(self.unheard(me, &[given.choice(0, Sound::ALL).ok()?])),
            "HeardEnemy" => Some(self.unheard(me, Sound::ALL)),
            "WasHit" => Some(match me.memory.injury {
                Some((tick, _)) => format!("last hit {}", self.ago(tick)),
                None => "never hit".to_owned(),
            }),
            "HasCoverFrom" | "CoverFrom" => {
                let cover =
                    self.cover_for(me, given.place(0).ok()?, given.choice(1, POSTURES).ok()?);
                Some(format!("the planner finds no cover: {}", cover.err()?))
            }
            "CanStepTo" => {
                match self.believed_terrain(me).way(me.position, given.place(0).ok()?.point()) {
                    Way::Blocked(feature) => {
                        Some(format!("{} is in the way", self.site.name_of(feature)))
                    }
                    _ => None,
                }
            }
            "HasLineTo" => {
                let target = given.place(0).ok()?.eyes(Posture::Standing);
                let first = *self.believed_terrain(me).obstructions(me.eyes(), target).first()?;
                Some(self.explain_unseen(me, Unseen::Behind(first.feature)))
            }
            "InMyRoom" => {
                let (place, terrain) = (given.place(0).ok()?, &self.site.terrain);
                let (distance_m, room) = (place.distance_to(me.position), terrain.room_at(place));
                let there = if room.is_some() { "in another room" } else { "outdoors" };
                (room != terrain.room_at(me.position))
                    .then(|| format!("that place is {there}, {distance_m:.1} m away"))
            }
            _ => None,
        }
    }

    fn ago(&self, tick: u64) -> String {
        format!("{:.1} s ago", self.seconds_since(tick))
    }

    fn why_unseen(&self, me: &Body, what: &str, sight: Result<(), Unseen>) -> String {
        match sight {
            Ok(()) => format!("{what} is in view, and is seen at the next glance"),
            Err(reason) => format!("{what} is not seen: {}", self.explain_unseen(me, reason)),
        }
    }

    fn unseen(&self, me: &Body, other: usize) -> Option<String> {
        let body = &self.bodies[other];
        (!me.memory.sees(other) && body.agent != me.agent)
            .then(|| self.why_unseen(me, &body.name, self.sight_of(me, body)))
    }

    fn unseen_enemy(&self, me: &Body) -> Option<String> {
        let is_enemy = |(_, it): &(usize, &Body)| me.is_threatened_by(it);
        let enemies = || self.bodies.iter().enumerate().filter(is_enemy);
        if enemies().any(|(index, _)| me.memory.sees(index)) {
            return None;
        }
        let distance_m = |(_, it): &(usize, &Body)| it.position.distance_to(me.position);
        match enemies().min_by(|a, b| distance_m(a).total_cmp(&distance_m(b))) {
            Some((_, it)) => Some(self.why_unseen(
                me,
                &format!("the nearest enemy, {},", it.name),
                self.sight_of(me, it),
            )),
            None => Some("no enemy is left fighting".to_owned()),
        }
    }

    fn unseen_grenade(&self, me: &Body, within_m: f64) -> Option<String> {
        let by_distance = self.grenades.iter().map(|it| (it.position.distance_to(me.position), it));
        let Some((distance_m, grenade)) = by_distance.min_by(|a, b| a.0.total_cmp(&b.0)) else {
            return Some("there is no live grenade".to_owned());
        };
        let what = format!("the grenade {distance_m:.1} m away");
        match me.memory.grenades.get(&grenade.id).map(|it| it.position.distance_to(me.position)) {
            None => Some(self.why_unseen(me, &what, self.sight(me, grenade.viewpoint()))),
            Some(seen_m) => (seen_m > within_m).then(|| {
                format!("the grenade was last seen {seen_m:.1} m away, needed within {within_m} m")
            }),
        }
    }

    fn unheard(&self, me: &Body, sounds: &[Sound]) -> String {
        let memory = &me.memory;
        let heard = sounds.iter().filter_map(|it| Some((memory.heard.get(it)?.tick, it))).max();
        let missed = sounds.iter().filter_map(|it| Some((memory.missed.get(it)?, it)));
        let named = |sound: &Sound| crate::world::percepts::words(*sound);
        let was = |sound: &Sound| if *sound == Sound::Footsteps { "were" } else { "was" };
        match (missed.max_by_key(|it| it.0.0), heard) {
            (Some(((tick, reason), sound)), heard) if heard.is_none_or(|it| it.0 < *tick) => {
                format!("{} {} {} not heard: {reason}", named(sound), self.ago(*tick), was(sound))
            }
            (_, Some((tick, sound))) => {
                format!("{} {} last heard {}", named(sound), was(sound), self.ago(tick))
            }
            _ => "no other side has made such a sound within earshot".to_owned(),
        }
    }
}

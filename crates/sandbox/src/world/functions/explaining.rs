//! Why a sense or the planner answers as it does. Unlike those, this may tell what the agent does not know.

use sandtable_model::Choices;
use sandtable_model::scenario::Sound;
use sandtable_planner::{Posture, Way};
use sandtable_runtime::Value;

use super::Arguments;
use super::body::POSTURES;
use crate::world::items;
use crate::{Body, Item, Sandbox, Unseen};
use sandtable_planner::{Feature, Position};
use sandtable_rehearsal::{Explanation, Landmark};
use sandtable_site::Planar;

fn at(place: Position, clause: String) -> Explanation {
    Explanation {
        clause,
        landmark: Some(Landmark { floor: place.floor, points: vec![place.point()], behind: None }),
    }
}

impl Sandbox {
    pub(crate) fn reason_for(
        &self,
        me: &Body,
        predicate: &str,
        given: &[Value],
    ) -> Option<Explanation> {
        let given = Arguments(given);
        match predicate {
            "CanSee" | "HasSeen" | "SecondsSinceSeen" | "IsSeenCarrying" => {
                self.unseen(me, given.body(0, self)?)
            }
            "VisibleEnemy" | "VisibleEnemies" | "LastSeenEnemy" | "SeesEnemyWithin" => {
                self.unseen_enemy(me)
            }
            "IsMissing" => self.unnoticed_loss(me, given.item(0, self).ok()?),
            "IsCarrying" => {
                let item = given.item(0, self).ok()?;
                let (name, Item { position, carrier, .. }) =
                    (self.item_name(item), self.items[item]);
                Some(at(
                    position,
                    match carrier {
                        Some(body) => format!("{} is carrying the {name}", self.bodies[body].name),
                        None => format!(
                            "the {name} lies {:.1} m away",
                            position.distance_to(me.position)
                        ),
                    },
                ))
            }
            "IsOn" => {
                let device = given.device(0, self).ok()?;
                let (name, state) = (
                    &self.site.map.devices[device].name,
                    if self.devices[device] { "on" } else { "off" },
                );
                Some(at(self.device_position(device), format!("the {name} is {state}")))
            }
            "IsLit" => {
                let place = given.place(0).ok()?;
                (!self.is_lit(place))
                    .then(|| at(place, "it is night, and no lamp shines there".to_owned()))
            }
            "IsCaught" | "HasCaught" => {
                let other = given.body(0, self)?;
                let state = self.captor_of(other).map_or("free".to_owned(), |captor| {
                    format!("held by {}", self.bodies[captor].name)
                });
                Some(at(
                    self.bodies[other].position,
                    format!("{} is {state}", self.bodies[other].name),
                ))
            }
            "NearestGrenade" => self.unseen_grenade(me, given.number(0).ok()?),
            "Heard" | "TimesHeard" => Some(self.unheard(me, &[given.choice(0, Sound::ALL).ok()?])),
            "HeardEnemy" => Some(self.unheard(me, Sound::ALL)),
            "WasHit" => Some(
                match me.memory.injury {
                    Some((tick, _)) => format!("last hit {}", self.ago(tick)),
                    None => "never hit".to_owned(),
                }
                .into(),
            ),
            "HasCoverFrom" | "CoverFrom" => {
                let cover =
                    self.cover_for(me, given.place(0).ok()?, given.choice(1, POSTURES).ok()?);
                Some(format!("the planner finds no cover: {}", cover.err()?).into())
            }
            "CanStepTo" => {
                match self.believed_terrain(me).way(me.position, given.place(0).ok()?.point()) {
                    Way::Blocked(feature) => {
                        Some(self.naming(
                            feature,
                            format!("{} is in the way", self.site.name_of(feature)),
                        ))
                    }
                    _ => None,
                }
            }
            "HasLineTo" => {
                let target = given.place(0).ok()?.eyes(Posture::Standing);
                let first = *self.believed_terrain(me).obstructions(me.eyes(), target).first()?;
                Some(
                    self.naming(
                        first.feature,
                        self.explain_unseen(me, Unseen::Behind(first.feature)),
                    ),
                )
            }
            "InMyRoom" => {
                let (place, terrain) = (given.place(0).ok()?, &self.site.terrain);
                let (distance_m, room) = (place.distance_to(me.position), terrain.room_at(place));
                let there = if room.is_some() { "in another room" } else { "outdoors" };
                (room != terrain.room_at(me.position))
                    .then(|| at(place, format!("that place is {there}, {distance_m:.1} m away")))
            }
            _ => None,
        }
    }

    fn ago(&self, tick: u64) -> String {
        format!("{:.1} s ago", self.seconds_since(tick))
    }

    fn naming(&self, feature: Feature, clause: String) -> Explanation {
        let landmark = self.site.outline_of(feature).map(|(floor, points)| Landmark {
            floor,
            points,
            behind: None,
        });
        Explanation { clause, landmark }
    }

    /// It names what hides a thing, or else the thing itself.
    fn why_unseen(
        &self,
        me: &Body,
        (what, place): (&str, Position),
        sight: Result<(), Unseen>,
    ) -> Explanation {
        let clause = match sight {
            Ok(()) => format!("{what} is in view, and is seen at the next glance"),
            Err(reason) => format!("{what} is not seen: {}", self.explain_unseen(me, reason)),
        };
        if let Err(Unseen::Behind(feature)) = sight {
            let Explanation { clause, landmark } = self.naming(feature, clause);
            Explanation {
                clause,
                landmark: landmark.map(|it| Landmark { behind: Some(place.point()), ..it }),
            }
        } else {
            at(place, clause)
        }
    }

    fn unnoticed_loss(&self, me: &Body, item: usize) -> Option<Explanation> {
        let (name, believed) =
            (self.item_name(item), self.believed_item(&me.memory, item).position);
        if self.knows_to_be_missing(me, item) {
            None
        } else if self.items[item] == Item::lying_at(believed) {
            Some(at(believed, format!("the {name} is in its place")))
        } else {
            let what = format!("the {name} is gone, but its place");
            Some(self.why_unseen(me, (&what, believed), self.sight(me, items::viewpoint(believed))))
        }
    }

    fn unseen(&self, me: &Body, other: usize) -> Option<Explanation> {
        let body = &self.bodies[other];
        (!me.memory.sees(other) && body.agent != me.agent)
            .then(|| self.why_unseen(me, (&body.name, body.position), self.sight_of(me, body)))
    }

    fn unseen_enemy(&self, me: &Body) -> Option<Explanation> {
        let is_enemy = |(_, it): &(usize, &Body)| me.is_threatened_by(it);
        let enemies = || self.bodies.iter().enumerate().filter(is_enemy);
        if enemies().any(|(index, _)| me.memory.sees(index)) {
            return None;
        }
        let distance_m = |(_, it): &(usize, &Body)| it.position.distance_to(me.position);
        match enemies().min_by(|a, b| distance_m(a).total_cmp(&distance_m(b))) {
            Some((_, it)) => Some(self.why_unseen(
                me,
                (&format!("the nearest enemy, {},", it.name), it.position),
                self.sight_of(me, it),
            )),
            None => Some("no enemy is left fighting".to_owned().into()),
        }
    }

    fn unseen_grenade(&self, me: &Body, within_m: f64) -> Option<Explanation> {
        let by_distance = self.grenades.iter().map(|it| (it.position.distance_to(me.position), it));
        let Some((distance_m, grenade)) = by_distance.min_by(|a, b| a.0.total_cmp(&b.0)) else {
            return Some("there is no live grenade".to_owned().into());
        };
        let what = format!("the grenade {distance_m:.1} m away");
        match me.memory.grenades.get(&grenade.id).map(|it| it.position.distance_to(me.position)) {
            None => Some(self.why_unseen(
                me,
                (&what, grenade.position),
                self.sight(me, grenade.viewpoint()),
            )),
            Some(seen_m) => (seen_m > within_m).then(|| {
                at(
                    grenade.position,
                    format!(
                        "the grenade was last seen {seen_m:.1} m away, needed within {within_m} m"
                    ),
                )
            }),
        }
    }

    fn unheard(&self, me: &Body, sounds: &[Sound]) -> Explanation {
        let memory = &me.memory;
        let heard = sounds.iter().filter_map(|it| Some((memory.heard.get(it)?.tick, it))).max();
        let missed = sounds.iter().filter_map(|it| Some((memory.missed.get(it)?, it)));
        let named = |sound: &Sound| crate::world::percepts::words(*sound);
        let was = |sound: &Sound| if *sound == Sound::Footsteps { "were" } else { "was" };
        let (sound, clause) = match (missed.max_by_key(|it| it.0.0), heard) {
            (Some(((tick, reason), sound)), heard) if heard.is_none_or(|it| it.0 < *tick) => (
                sound,
                format!("{} {} {} not heard: {reason}", named(sound), self.ago(*tick), was(sound)),
            ),
            (_, Some((tick, sound))) => {
                (sound, format!("{} {} last heard {}", named(sound), was(sound), self.ago(tick)))
            }
            _ => return "no other side has made such a sound within earshot".to_owned().into(),
        };
        match memory.sources.get(sound) {
            Some(source) => at(*source, clause),
            None => clause.into(),
        }
    }
}

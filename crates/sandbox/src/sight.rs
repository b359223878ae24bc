//! Who sees what, and why not.

use glam::DVec2;
use sandtable_planner::{DoorState, FLOOR_HEIGHT_M, Feature, Position, Posture, Viewpoint};

use crate::memory::SeenGrenade;
use crate::plane::{direction_of, turn_between};
use crate::{Body, Contact, Memory, Planar, Sandbox};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unseen {
    Down,
    TooFar { distance_m: f64, range_m: f64 },
    OutOfView { degrees: f64 },
    Behind(Feature),
    InSmoke,
}

/// One body's eyes for one look.
struct Look<'a> {
    world: &'a Sandbox,
    eyes: Viewpoint,
    ahead: DVec2,
    range_m: f64,
    /// The cosine of the widest angle.
    edge_of_view: f64,
}

impl Look<'_> {
    fn is_in_range(&self, target: Position) -> bool {
        self.eyes.position.distance_to(target) <= self.range_m
    }

    fn is_in_view(&self, target: Position) -> bool {
        let offset = target.at() - self.eyes.position.at();
        self.ahead.dot(offset) >= (self.edge_of_view - 1e-12) * offset.length()
    }

    /// One branch for both tests, as neither can be predicted.
    fn takes_in(&self, target: Position) -> bool {
        self.is_in_range(target) & self.is_in_view(target)
    }

    fn reaches(&self, target: Viewpoint) -> bool {
        self.world.site.terrain.can_see(self.eyes, target)
            && !self.world.is_smoke_between(self.eyes, target)
    }

    fn sees(&self, target: Viewpoint) -> bool {
        self.takes_in(target.position) && self.reaches(target)
    }
}

impl Sandbox {
    /// How far anyone sees who is not stunned.
    pub fn daylight_m(&self) -> f64 {
        if self.is_night { self.numbers.night_sight_m } else { self.numbers.sight_m }
    }

    pub fn sight_range_m(&self, body: &Body) -> f64 {
        let stunned_m = if self.is_stunned(body) { self.numbers.stunned_sight_m } else { f64::MAX };
        self.daylight_m().min(stunned_m)
    }

    fn look(&self, body: &Body) -> Look<'_> {
        Look {
            world: self,
            eyes: body.eyes(),
            ahead: direction_of(body.facing),
            range_m: self.sight_range_m(body),
            edge_of_view: libm::cos(self.numbers.view_degrees.to_radians()),
        }
    }

    /// Whether a body would see something if it looked now, and if not, the first reason.
    pub fn sight(&self, body: &Body, target: Viewpoint) -> Result<(), Unseen> {
        let look = self.look(body);
        let obstruction = || self.site.terrain.obstructions(look.eyes, target).first().copied();
        if !body.is_alive() {
            Err(Unseen::Down)
        } else if !look.is_in_range(target.position) {
            let distance_m = body.position.distance_to(target.position);
            Err(Unseen::TooFar { distance_m, range_m: look.range_m })
        } else if let Some(obstruction) = obstruction() {
            // Before the field of view, as turning round would not help.
            Err(Unseen::Behind(obstruction.feature))
        } else if !look.is_in_view(target.position) {
            let turn = turn_between(body.facing, body.bearing_to(target.position.at()));
            Err(Unseen::OutOfView { degrees: turn.abs().to_degrees() })
        } else if self.is_smoke_between(look.eyes, target) {
            Err(Unseen::InSmoke)
        } else {
            Ok(())
        }
    }

    pub fn explain_unseen(&self, body: &Body, reason: Unseen) -> String {
        match reason {
            Unseen::Down => format!("{} is down", body.name),
            Unseen::TooFar { distance_m, range_m } => {
                let cause = match () {
                    () if range_m < self.daylight_m() => " while stunned",
                    () if self.is_night => " at night",
                    () => "",
                };
                format!("{distance_m:.1} m away, and sight reaches {range_m} m{cause}")
            }
            Unseen::OutOfView { degrees } => {
                format!(
                    "{degrees:.0}° from straight ahead, and the view reaches {}°",
                    self.numbers.view_degrees
                )
            }
            Unseen::Behind(feature @ Feature::Door(door))
                if door < self.site.map.doors.len() && !self.site.is_open(door) =>
            {
                let name = self.site.name_of(feature);
                format!("behind the shut {}", name.trim_start_matches("the "))
            }
            Unseen::Behind(feature) => format!("behind {}", self.site.name_of(feature)),
            Unseen::InSmoke => "hidden by smoke".to_owned(),
        }
    }

    /// A cloud does not spread through walls or floors.
    pub fn is_smoke_between(&self, from: Viewpoint, to: Viewpoint) -> bool {
        if self.clouds.is_empty() {
            return false;
        }
        let (start, length_m) = (from.position.at(), from.position.at().distance(to.position.at()));
        let along = (to.position.at() - start).normalize_or_zero();
        let [low, high] =
            [from, to].map(|it| f64::from(it.position.floor) * FLOOR_HEIGHT_M + it.height_m);
        let depths = self.clouds.iter().map(|cloud| {
            let offset = cloud.position.at() - start;
            let (aside_m, radius_m) = (along.perp_dot(offset), self.radius_of(cloud));
            let half_chord_m = (radius_m * radius_m - aside_m * aside_m).max(0.0).sqrt();
            let [enters, leaves] = [-half_chord_m, half_chord_m]
                .map(|it| (along.dot(offset) + it).clamp(0.0, length_m));
            let middle_m = f64::midpoint(enters, leaves);
            let position = cloud.position.on_floor(0).moved_to(start + along * middle_m);
            let within = Viewpoint { position, height_m: low + (high - low) * middle_m / length_m };
            let is_reached = leaves > enters
                && self.site.terrain.can_see(cloud.position.eyes(Posture::Standing), within);
            if is_reached { leaves - enters } else { 0.0 }
        });
        depths.sum::<f64>() > self.numbers.smoke_sight_m
    }

    /// Each body looks round now and then, and they take turns so that no tick bears them all.
    pub(crate) fn glance_in_turn(&mut self) {
        let period = self.ticks(self.numbers.glance_s).max(1);
        let first = (period - self.tick % period) % period;
        for index in (first as usize..self.bodies.len()).step_by(period as usize) {
            self.glance(index);
        }
    }

    /// The bodies must have been filed where they are.
    pub(crate) fn glance(&mut self, index: usize) {
        let mut memory = std::mem::take(&mut self.bodies[index].memory);
        memory.grenades.retain(|id, _| self.grenades.iter().any(|it| it.id == *id));
        memory.last_glance = self.tick;
        let me = &self.bodies[index];
        let look = self.look(me);
        if me.is_alive() {
            self.notice_bodies(index, &look, &mut memory);
            self.notice_grenades(me, &look, &mut memory);
        }
        let news = self.news_of_doors(&look, &memory);
        self.bodies[index].memory = memory;
        news.into_iter().for_each(|door| self.learn_of_door(index, door));
    }

    fn notice_bodies(&self, index: usize, look: &Look, memory: &mut Memory) {
        let (me, tick) = (&self.bodies[index], self.tick);
        let is_alert =
            memory.last_warning.is_some_and(|it| self.seconds_since(it) <= self.numbers.alert_s);
        let at = me.position.at();
        let nearby = self.nearby.places_between(at - look.range_m, at + look.range_m);
        nearby.filter(|(seen, place)| look.takes_in(*place) && *seen != index).for_each(
            |(seen, _)| {
                let other = &self.bodies[seen];
                if !look.reaches(other.eyes()) {
                    return;
                }
                let (position, posture, condition) =
                    (other.position, other.posture, other.condition());
                let is_enemy = me.is_opposed_to(other) && !condition.is_out();
                let surprise = (is_enemy && !is_alert).then_some(tick);
                let weapon = other.arms.in_hand().map(|it| it.weapon);
                let contact = Contact { position, posture, condition, weapon, tick, surprise };
                let known = memory.contacts.entry(seen).or_insert(contact);
                *known = Contact { surprise: surprise.or(known.surprise), ..contact };
                memory.last_warning = is_enemy.then_some(tick).or(memory.last_warning);
            },
        );
    }

    fn notice_grenades(&self, me: &Body, look: &Look, memory: &mut Memory) {
        for grenade in &self.grenades {
            let (position, place) = (grenade.position, grenade.viewpoint());
            let earshot_m =
                if self.is_deaf(me) { self.numbers.reach_m } else { self.numbers.clatter_m };
            let is_close = position.distance_to(me.position) <= earshot_m
                && self.site.terrain.can_see(look.eyes, place);
            if is_close || look.sees(place) {
                memory.grenades.insert(
                    grenade.id,
                    SeenGrenade { kind: grenade.kind, position, is_soft: grenade.is_soft },
                );
            }
        }
    }

    /// A look tells open from closed, but not shut from locked.
    pub(crate) fn notice_doors(&mut self, index: usize) {
        let me = &self.bodies[index];
        for door in self.news_of_doors(&self.look(me), &me.memory) {
            self.learn_of_door(index, door);
        }
    }

    fn news_of_doors(&self, look: &Look, memory: &Memory) -> Vec<usize> {
        let is_noticed = |middle: Position| {
            middle.distance_to(look.eyes.position) <= self.numbers.reach_m
                || look.sees(middle.eyes(Posture::Standing))
        };
        // Both are in order, which spares a search for each belief.
        let mut beliefs = memory.doors.iter().peekable();
        let is_news = |door: &usize| {
            while beliefs.next_if(|it| it.0 < door).is_some() {}
            let belief = beliefs.next_if(|it| it.0 == door);
            let believed = belief.map_or_else(|| self.site.first_state(*door), |(_, it)| it.0);
            (believed == DoorState::Open) != self.site.is_open(*door)
                && is_noticed(self.site.terrain.layout().doors[*door].middle())
        };
        self.site.changed_doors.iter().copied().filter(is_news).collect()
    }
}

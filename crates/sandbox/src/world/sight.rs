//! Who sees what, and why not.

use std::collections::BTreeSet;

use glam::DVec2;
use sandtable_planner::{DoorState, FLOOR_HEIGHT_M, Feature, Position, Posture, Viewpoint};

use crate::memory::SeenGrenade;
use crate::nearby::Nearby;
use crate::{Body, Contact, Memory, Sandbox, Thrown};
use sandtable_model::map::Lamp;
use sandtable_planner::geometry::direction_of;
use sandtable_site::{Planar, position_of, turn_between};

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Unseen {
    Down,
    TooFar {
        distance_m: f64,
        range_m: f64,
    },
    OutOfView {
        degrees: f64,
    },
    Behind(Feature),
    InSmoke,
    /// No lamp shines on it, and it is further than anyone sees in the dark.
    InTheDark {
        distance_m: f64,
        range_m: f64,
    },
    /// The body is in a crowd, and attends to only this many of the kind.
    Unnoticed(usize),
}

/// One body's eyes for one look.
struct Look<'a> {
    world: &'a Sandbox,
    eyes: Viewpoint,
    ahead: DVec2,
    range_m: f64,
    /// How far it sees what no lamp shines on.
    unlit_range_m: f64,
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

    /// Whether a target is in range and in view. It has one branch for both, as neither can be predicted.
    fn takes_in(&self, target: Position) -> bool {
        self.is_in_range(target) & self.is_in_view(target)
    }

    fn is_too_dark(&self, target: Position) -> bool {
        self.unlit_range_m < self.range_m
            && self.eyes.position.distance_to(target) > self.unlit_range_m
            && !self.world.is_lit(target)
    }

    fn reaches(&self, target: Viewpoint) -> bool {
        !self.is_too_dark(target.position)
            && self.world.site.terrain.can_see(self.eyes, target)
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

    /// How far a body sees what is lit, and what is not.
    pub fn sight_ranges_m(&self, body: &Body) -> [f64; 2] {
        let stunned_m = if self.is_stunned(body) { self.numbers.stunned_sight_m } else { f64::MAX };
        let by_day_m = body.role.sight.unwrap_or(self.numbers.sight_m);
        let unlit_m = if self.is_night {
            self.numbers.night_sight_m.min(body.role.sight.unwrap_or(f64::MAX))
        } else {
            by_day_m
        };
        let lit_m = if self.site.map.lamps.is_empty() { unlit_m } else { by_day_m.max(unlit_m) };
        [lit_m, unlit_m].map(|range_m| range_m.min(stunned_m))
    }

    /// How many degrees a body sees to either side.
    pub fn view_degrees(&self, body: &Body) -> f64 {
        body.role.view.unwrap_or(self.numbers.view_degrees)
    }

    pub fn is_shining(&self, lamp: &Lamp) -> bool {
        let mut devices = self.site.map.devices.iter().zip(&self.devices);
        devices.find(|(device, _)| device.name == lamp.switch).is_none_or(|(_, is_on)| *is_on)
    }

    /// Whether it is day, or a lamp shines on a place.
    pub fn is_lit(&self, place: Position) -> bool {
        let shines_on_it = |lamp: &Lamp| {
            let [from, to] = [position_of(lamp.at), place].map(|it| it.eyes(Posture::Standing));
            from.position.distance_to(place) <= lamp.radius
                && self.is_shining(lamp)
                && self.site.terrain.can_see(from, to)
        };
        !self.is_night || self.site.map.lamps.iter().any(shines_on_it)
    }

    fn look(&self, body: &Body) -> Look<'_> {
        let [range_m, unlit_range_m] = self.sight_ranges_m(body);
        Look {
            world: self,
            eyes: body.eyes(),
            ahead: direction_of(body.facing),
            range_m,
            unlit_range_m,
            edge_of_view: libm::cos(self.view_degrees(body).to_radians()),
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
        } else if look.is_too_dark(target.position) {
            let distance_m = body.position.distance_to(target.position);
            Err(Unseen::InTheDark { distance_m, range_m: look.unlit_range_m })
        } else if self.is_smoke_between(look.eyes, target) {
            Err(Unseen::InSmoke)
        } else {
            Ok(())
        }
    }

    /// Whether a body would see another, who may also be lost in a crowd.
    pub fn sight_of(&self, body: &Body, other: &Body) -> Result<(), Unseen> {
        self.sight(body, other.eyes())?;
        let distance_m = other.position.distance_to(body.position);
        let nearer = body.memory.in_sight().map(|(seen, _)| &self.bodies[*seen]).filter(|seen| {
            seen.agent != other.agent
                && body.is_threatened_by(seen) == body.is_threatened_by(other)
                && seen.position.distance_to(body.position) <= distance_m
        });
        let full = self.attention().filter(|attention| nearer.count() >= *attention);
        full.map_or(Ok(()), |attention| Err(Unseen::Unnoticed(attention)))
    }

    pub fn explain_unseen(&self, body: &Body, reason: Unseen) -> String {
        match reason {
            Unseen::Down => format!("{} is down", body.name),
            Unseen::TooFar { distance_m, range_m } => {
                let cause = match () {
                    () if self.is_stunned(body) && range_m == self.numbers.stunned_sight_m => {
                        " while stunned"
                    }
                    () if self.is_night && range_m == self.numbers.night_sight_m => " at night",
                    () => "",
                };
                format!("{distance_m:.1} m away, and sight reaches {range_m} m{cause}")
            }
            Unseen::OutOfView { degrees } => {
                format!(
                    "{degrees:.0}° from straight ahead, and the view reaches {}°",
                    self.view_degrees(body)
                )
            }
            Unseen::Behind(feature @ Feature::Door(door))
                if door < self.site.map.doors.len() && !self.site.is_open(door) =>
            {
                let name = self.site.name_of(feature);
                format!("behind the shut {}", name.trim_start_matches("the "))
            }
            Unseen::Behind(feature) => format!("behind {}", self.site.name_of(feature)),
            Unseen::InTheDark { distance_m, range_m } => format!(
                "in the dark {distance_m:.1} m away, and unlit things are seen only within {range_m} m"
            ),
            Unseen::InSmoke => "hidden by smoke".to_owned(),
            Unseen::Unnoticed(attention) => {
                format!("lost in the crowd, behind {attention} who are nearer")
            }
        }
    }

    /// Whether smoke hides one viewpoint from another. A cloud does not spread through walls or floors.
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

    /// Lets some of the bodies look round. They take turns, so that no tick bears them all.
    pub(crate) fn glance_in_turn(&mut self) {
        let period = self.ticks(self.numbers.glance_s).max(1);
        let first = (period - self.tick % period) % period;
        self.glance_round((first as usize..self.bodies.len()).step_by(period as usize));
    }

    /// Lets some bodies look round. They must have been filed where they are.
    pub(crate) fn glance_round(&mut self, bodies: impl Iterator<Item = usize>) {
        let live_grenades: BTreeSet<u32> = self.grenades.iter().map(|grenade| grenade.id).collect();
        if self.attention().is_some() {
            self.nearby_grenades =
                Nearby::of(self.grenades.len(), |nth| (self.grenades[nth].position, 0));
        }
        bodies.for_each(|body| self.glance(body, &live_grenades));
    }

    fn glance(&mut self, index: usize, live_grenades: &BTreeSet<u32>) {
        let mut memory = std::mem::take(&mut self.bodies[index].memory);
        memory.grenades.retain(|id, _| live_grenades.contains(id));
        memory.last_glance = self.tick;
        let me = &self.bodies[index];
        let look = self.look(me);
        if me.is_alive() {
            self.notice_bodies(index, &look, &mut memory);
            self.notice_grenades(me, &look, &mut memory);
            self.notice_items(index, &mut memory, |item| look.sees(item));
        }
        let news = self.news_of_doors(&look, &memory);
        self.bodies[index].memory = memory;
        news.into_iter().for_each(|door| self.learn_of_door(index, door));
    }

    fn notice_bodies(&self, index: usize, look: &Look, memory: &mut Memory) {
        let (me, tick) = (&self.bodies[index], self.tick);
        let is_alert =
            memory.last_warning.is_some_and(|it| self.seconds_since(it) <= self.numbers.alert_s);
        let is_in_view = |other: usize, place: Position| look.takes_in(place) && other != index;
        let is_unhidden = |other: &usize| look.reaches(self.bodies[*other].eyes());
        let mut notice = |seen: usize| {
            let other = &self.bodies[seen];
            let (position, posture, condition) = (other.position, other.posture, other.condition());
            let is_enemy = me.is_threatened_by(other);
            let surprise = (is_enemy && !is_alert).then_some(tick);
            let weapon = other.arms.in_hand().map(|it| it.weapon);
            let contact = Contact { position, posture, condition, weapon, tick, surprise };
            let known = memory.contacts.entry(seen).or_insert(contact);
            *known = Contact { surprise: surprise.or(known.surprise), ..contact };
            memory.last_warning = is_enemy.then_some(tick).or(memory.last_warning);
        };
        let Some(attention) = self.attention() else {
            let at = me.position.at();
            let nearby = self.nearby.places_between(at - look.range_m, at + look.range_m);
            let in_view = nearby.filter(|(other, place)| is_in_view(*other, *place));
            return in_view.map(|(other, _)| other).filter(is_unhidden).for_each(notice);
        };
        // Enemies have a share of their own, so that no number of friends hides one.
        for are_enemies in [true, false].into_iter().skip(me.allegiance.is_civilian.into()) {
            let is_wanted = |other, place| {
                is_in_view(other, place) && me.is_threatened_by(&self.bodies[other]) == are_enemies
            };
            let own_side = are_enemies.then_some(me.allegiance.side);
            let in_view = self.nearby.nearest_first(me.position, look.range_m, own_side, is_wanted);
            in_view.filter(is_unhidden).take(attention).for_each(&mut notice);
        }
        self.forget_contacts(me, memory);
    }

    fn notice_grenades(&self, me: &Body, look: &Look, memory: &mut Memory) {
        let earshot_m =
            if self.is_deaf(me) { self.numbers.reach_m } else { self.numbers.clatter_m };
        let distance_m = |position: Position| position.distance_to(me.position);
        let is_noticed = |grenade: &&Thrown| {
            let place = grenade.viewpoint();
            (distance_m(grenade.position) <= earshot_m
                && self.site.terrain.can_see(look.eyes, place))
                || look.sees(place)
        };
        let mut note = |&Thrown { id, kind, position, is_soft, .. }: &Thrown| {
            memory.grenades.insert(id, SeenGrenade { kind, position, is_soft });
        };
        let Some(attention) = self.attention() else {
            return self.grenades.iter().filter(is_noticed).for_each(note);
        };
        let range_m = look.range_m.max(earshot_m);
        let nearest = self.nearby_grenades.nearest_first(me.position, range_m, None, |_, _| true);
        nearest
            .map(|grenade| &self.grenades[grenade])
            .filter(is_noticed)
            .take(attention)
            .for_each(&mut note);
        self.forget_grenades(me, memory);
    }

    /// Lets a body learn of the doors in view. A look tells open from closed, but not shut from locked.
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

//! How grenades are thrown, and how they fly, bounce and roll.

use glam::DVec2;
use sandtable_model::Choices;
use sandtable_model::scenario::Grenade;
use sandtable_planner::{FLOOR_HEIGHT_M, Feature, NoRoute, Position, Posture, Subject, Viewpoint};
use serde::{Deserialize, Serialize};

use crate::Sandbox;
use sandtable_site::Planar;

const GRAVITY_M_PER_S2: f64 = 9.8;
/// How high the middle of one is that lies on the floor.
const RESTING_M: f64 = 0.1;
const HEADROOM_M: f64 = FLOOR_HEIGHT_M - 0.2;
/// Slower than this, a grenade rolls and does not bounce.
const LEAST_BOUNCE_M_PER_S: f64 = 0.8;
/// About this share of a throw is through the air. It bounces and rolls the rest.
const CARRY: f64 = 0.7;
const SHORTEST_FLIGHT_S: f64 = 0.35;
/// The arcs that are tried to clear a wall or find a window: times in the air, and multiples of the distance.
const OTHER_FLIGHTS_S: [f64; 10] = [0.4, 0.5, 0.6, 0.7, 0.85, 1.0, 1.2, 1.45, 1.75, 2.1];
const OVERSHOOTS: [f64; 3] = [1.0, 1.3, 1.8];

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Thrown {
    pub id: u32,
    pub kind: Grenade,
    pub position: Position,
    /// The grenade's height above its floor.
    pub height_m: f64,
    pub is_soft: bool,
    /// The tick on which it goes off.
    pub due: u64,
    velocity: DVec2,
    upward_m_per_s: f64,
}

pub(crate) fn words(kind: Grenade) -> String {
    format!(
        "a {}{}",
        kind.name().to_lowercase(),
        if kind == Grenade::Bomb { "" } else { " grenade" }
    )
}

impl Thrown {
    pub(crate) fn has_landed(&self) -> bool {
        self.upward_m_per_s == 0.0
    }
    pub fn viewpoint(&self) -> Viewpoint {
        Viewpoint { position: self.position, height_m: self.height_m }
    }
}

impl Sandbox {
    /// Throws one of a body's own, and says whether it had one.
    pub(crate) fn throw(
        &mut self,
        body: usize,
        kind: Grenade,
        toward: Position,
        is_soft: bool,
    ) -> bool {
        let Some(count) = self.bodies[body].grenades.get_mut(&kind).filter(|it| **it > 0) else {
            return false;
        };
        *count -= 1;
        self.grenades_thrown += 1;
        let (id, due) = (self.grenades_thrown, self.tick + self.ticks(self.numbers.fuse_s));
        let shortfall = self.launch(body, (id, kind, due), toward, is_soft);
        let manner = if is_soft { "softly" } else { "hard" };
        self.tell(body, format!("throws {} {manner}{shortfall}", words(kind)));
        true
    }

    pub(crate) fn plant_bomb(&mut self, position: Position, seconds: f64) {
        self.grenades_thrown += 1;
        self.grenades.push(Thrown {
            id: self.grenades_thrown,
            kind: Grenade::Bomb,
            position,
            height_m: RESTING_M,
            is_soft: false,
            due: self.tick.saturating_add(self.ticks(seconds)),
            velocity: DVec2::ZERO,
            upward_m_per_s: 0.0,
        });
    }

    /// Whether a body can pick a grenade up. Only one that was thrown softly lies still enough.
    pub(crate) fn can_pick_up(&self, body: usize, id: u32) -> bool {
        let me = &self.bodies[body];
        self.grenades.iter().any(|it| {
            it.id == id
                && it.is_soft
                && it.position.distance_to(me.position) <= self.numbers.reach_m
                && self.site.terrain.can_see(me.eyes(), it.viewpoint())
        })
    }

    pub(crate) fn throw_back(&mut self, body: usize, id: u32, toward: Position) {
        if let Some(index) = self.grenades.iter().position(|it| it.id == id) {
            let Thrown { kind, due, .. } = self.grenades.remove(index);
            let shortfall = self.launch(body, (id, kind, due), toward, false);
            self.tell(body, format!("throws the grenade back{shortfall}"));
        }
    }

    /// Launches a grenade on the usual arc, or if that is blocked, on the one that ends nearest beyond.
    /// Gives a clause for the story if the place is out of range.
    fn launch(
        &mut self,
        body: usize,
        (id, kind, due): (u32, Grenade, u64),
        toward: Position,
        is_soft: bool,
    ) -> String {
        let (Viewpoint { position, height_m }, numbers) = (self.bodies[body].eyes(), &self.numbers);
        let (m_per_s, range_m, least_s) = match is_soft {
            true => (numbers.soft_throw_m_per_s, numbers.soft_throw_m, SHORTEST_FLIGHT_S),
            false => (numbers.hard_throw_m_per_s, numbers.hard_throw_m, SHORTEST_FLIGHT_S / 2.0),
        };
        let way = (toward.at() - position.at()).clamp_length_max(range_m);
        let rise_m = (f64::from(toward.floor) - f64::from(position.floor)) * FLOOR_HEIGHT_M
            + RESTING_M
            - height_m;
        let arc = |seconds: f64, overshoot: f64| {
            let upward_m_per_s =
                (rise_m / seconds + GRAVITY_M_PER_S2 * seconds / 2.0).min(2.0 * m_per_s);
            let falling_m_per_s = GRAVITY_M_PER_S2 * seconds - upward_m_per_s;
            let velocity = way.normalize_or_zero()
                * self.speed_to_stop_at(way.length() * overshoot, seconds, falling_m_per_s);
            Thrown { id, kind, position, height_m, is_soft, due, velocity, upward_m_per_s }
        };
        let aim = toward.moved_to(position.at() + way);
        let miss_m = |arc: &Thrown| {
            let mut it = arc.clone();
            (self.tick..due).for_each(|_| self.fly(&mut it));
            let is_there = it.position.floor == aim.floor
                && self.site.terrain.can_see(it.viewpoint(), aim.eyes(Posture::Prone));
            is_there.then(|| it.position.distance_to(aim))
        };
        let usual = arc((way.length() * CARRY / m_per_s).max(least_s), 1.0);
        let others = OTHER_FLIGHTS_S
            .into_iter()
            .flat_map(|seconds| OVERSHOOTS.map(|overshoot| arc(seconds, overshoot)));
        let others = others
            .filter(|it| it.velocity.length() <= 2.0 * m_per_s)
            .filter_map(|it| Some((miss_m(&it)?, it)));
        let better =
            miss_m(&usual).is_none().then(|| others.min_by(|a, b| a.0.total_cmp(&b.0))).flatten();
        self.grenades.push(better.map_or(usual, |it| it.1));
        self.take_up_arms(body);
        match toward.at().distance(position.at()) {
            distance_m if distance_m > range_m => {
                format!(", but reaches only {range_m} m of the {distance_m:.1} m")
            }
            _ => String::new(),
        }
    }

    /// How fast a grenade leaves the floor that struck it at a speed.
    fn rebound(&self, falling_m_per_s: f64) -> Option<f64> {
        let bounce = self.numbers.bounce;
        Some(falling_m_per_s * bounce * bounce.sqrt()).filter(|it| *it > LEAST_BOUNCE_M_PER_S)
    }

    /// The level speed at which a flight, its bounces and its roll add up to a distance.
    fn speed_to_stop_at(&self, distance_m: f64, flight_s: f64, falling_m_per_s: f64) -> f64 {
        let (mut seconds, mut share) = (flight_s, 1.0);
        for upward in std::iter::successors(self.rebound(falling_m_per_s), |it| self.rebound(*it)) {
            share *= self.numbers.bounce;
            seconds += share * 2.0 * upward / GRAVITY_M_PER_S2;
        }
        let rolling = share * share / (2.0 * self.numbers.rolling_m_per_s2);
        2.0 * distance_m / (seconds + (seconds * seconds + 4.0 * rolling * distance_m).sqrt())
    }

    pub(crate) fn move_grenades(&mut self) {
        let mut grenades = std::mem::take(&mut self.grenades);
        grenades.iter_mut().for_each(|grenade| self.fly(grenade));
        let tick = self.tick;
        for grenade in grenades.extract_if(.., |it| it.due <= tick) {
            self.set_off(grenade.kind, grenade.viewpoint());
        }
        self.grenades = grenades;
    }

    fn fly(&self, it: &mut Thrown) {
        let (terrain, seconds, bounce) =
            (&self.site.terrain, self.tick_seconds, self.numbers.bounce);
        let next =
            self.site.clamped(it.position.moved_to(it.position.at() + it.velocity * seconds));
        let struck = terrain
            .obstructions(it.viewpoint(), Viewpoint { position: next, height_m: it.height_m });
        match struck.iter().map(|it| DVec2::from(it.normal)).find(|normal| *normal != DVec2::ZERO) {
            Some(normal) => it.velocity = it.velocity.reflect(normal) * bounce.sqrt(),
            None => it.position = next,
        }

        // Through a window it may leave a floor, or reach one.
        let above_ground_m = f64::from(it.position.floor) * FLOOR_HEIGHT_M + it.height_m;
        let mut floors = (1..=(above_ground_m / FLOOR_HEIGHT_M) as u8).rev();
        let floor = floors
            .find(|floor| terrain.room_at(it.position.on_floor(*floor)).is_some())
            .unwrap_or(0);
        (it.position.floor, it.height_m) =
            (floor, above_ground_m - f64::from(floor) * FLOOR_HEIGHT_M);

        let has_ceiling =
            terrain.room_at(it.position).is_some_and(|room| terrain.rooms()[room].has_ceiling);
        let is_on_the_roof = has_ceiling && it.height_m > FLOOR_HEIGHT_M;
        let top_m = match terrain.check_footing(it.position, Subject::Goal) {
            _ if is_on_the_roof => FLOOR_HEIGHT_M,
            Err(NoRoute::Inside(_, Feature::Obstacle(obstacle))) => {
                self.site.map.obstacles[obstacle].height
            }
            _ => 0.0,
        };
        let rest_m = RESTING_M + if top_m < it.height_m { top_m } else { 0.0 };
        it.height_m += (it.upward_m_per_s - GRAVITY_M_PER_S2 * seconds / 2.0) * seconds;
        it.upward_m_per_s -= GRAVITY_M_PER_S2 * seconds;
        if has_ceiling && !is_on_the_roof && it.height_m > HEADROOM_M {
            (it.height_m, it.upward_m_per_s) = (HEADROOM_M, -it.upward_m_per_s.abs() * bounce);
        }
        if it.height_m <= rest_m {
            (it.height_m, it.upward_m_per_s) =
                (rest_m, self.rebound(-it.upward_m_per_s).unwrap_or(0.0));
            it.velocity = match it.upward_m_per_s > 0.0 {
                true => it.velocity * bounce,
                false => {
                    it.velocity.move_towards(DVec2::ZERO, self.numbers.rolling_m_per_s2 * seconds)
                }
            };
        }
    }
}

//! Local avoidance: each step is the best of a fan of directions, given other bodies and small obstacles.

use glam::DVec2;
use sandtable_model::scenario::Sound;
use sandtable_planner::{Position, Posture, Way};
use sandtable_runtime::Runtime;
use serde::Serialize;

use crate::{Gait, Sandbox};
use sandtable_planner::geometry::{angle_of, direction_of};
use sandtable_site::Planar;

const FAN_STEP_DEGREES: f64 = 15.0;
const FAN_STEPS: i32 = 7;
const NOTICE_M: f64 = 3.0;
const LOOK_AHEAD_M: f64 = 1.2;
const HORIZON_S: f64 = 1.2;
/// What a collision at once counts against a full stride straight ahead.
const COLLISION_WEIGHT: f64 = 1.2;
/// Everyone keeps right, so that two who meet do not mirror each other.
const LEFTWARD_PENALTY: f64 = 0.04;
/// The least cosine between the headings of two who go the same way.
const SAME_WAY: f64 = 0.3;
const COMFORT_M: f64 = 0.1;
/// The share of a body's width that it needs when it turns side-on.
const SIDE_ON: f64 = 0.6;
/// After this long without headway a body turns side-on, then brushes past those who are not going
/// its way, then past anyone. So no crowd can lock a door.
pub(crate) const SQUEEZE_AFTER_S: [f64; 3] = [0.3, 1.5, 4.0];
const SQUEEZE_LASTS_S: f64 = 0.8;
/// A body stands this long before it dodges against its last step, or it would dither from tick to tick.
const ABOUT_TURN_S: f64 = 0.4;

/// How closely a body is willing to pass others.
#[derive(Clone, Copy, Debug, Default, Serialize)]
pub(crate) struct Squeeze {
    level: usize,
    seconds_left: f64,
}

impl Squeeze {
    /// Tightens or eases the squeeze. It does not ease while the body is passing someone.
    pub fn update(&mut self, stalled_s: f64, seconds: f64, is_pressed: impl FnOnce() -> bool) {
        let level = SQUEEZE_AFTER_S.iter().filter(|after_s| stalled_s >= **after_s).count();
        self.seconds_left -= seconds;
        if level >= self.level || (self.seconds_left <= 0.0 && !is_pressed()) {
            *self = Self { level, seconds_left: SQUEEZE_LASTS_S };
        }
    }

    pub fn has_begun(self) -> bool {
        self.level > 0
    }
}

struct Other {
    offset: DVec2,
    velocity: DVec2,
}

impl Other {
    /// When it would come within a distance of someone moving at a velocity.
    fn seconds_to_meet(&self, velocity: DVec2, distance_m: f64) -> Option<f64> {
        let closing = velocity - self.velocity;
        let (approach, gap) =
            (closing.dot(self.offset), self.offset.length_squared() - distance_m * distance_m);
        let discriminant = approach * approach - closing.length_squared() * gap;
        (approach > 1e-9 && discriminant > 0.0)
            .then(|| ((approach - discriminant.sqrt()) / closing.length_squared()).max(0.0))
    }
}

impl Sandbox {
    /// A body's speed on level, firm ground.
    pub(crate) fn speed_of(&mut self, runtime: &Runtime, body: usize, gait: Gait) -> f64 {
        let speed = self.attribute(runtime, body, "speed");
        let (me, numbers) = (&self.bodies[body], &self.numbers);
        if me.role.vehicle {
            return numbers.drive_m_per_s * if gait == Gait::Run { 2.0 } else { 1.0 };
        }
        let pace = match (me.posture, gait) {
            (Posture::Prone, _) => numbers.crawl_m_per_s,
            (Posture::Crouching, _) | (_, Gait::Creep) => numbers.creep_m_per_s,
            (_, Gait::Walk) => numbers.walk_m_per_s,
            (_, Gait::Run) => numbers.run_m_per_s,
        };
        let is_limping = me.is_wounded && me.health < numbers.limping_health;
        pace * (1.0 + (speed - 0.5) * numbers.speed_spread)
            * if is_limping { numbers.limping_speed } else { 1.0 }
            * if self.is_stunned(me) { numbers.stunned_speed } else { 1.0 }
    }

    fn others_near(
        &self,
        body: usize,
        position: Position,
        distance_m: f64,
    ) -> impl Iterator<Item = &crate::Body> {
        let others =
            self.nearby.around(position.at(), distance_m + 1.0).filter(move |it| *it != body);
        others.map(|it| &self.bodies[it]).filter(move |it| {
            it.is_alive()
                && it.custody.is_none()
                && it.position.floor == position.floor
                && it.position.distance_to(position) < distance_m
        })
    }

    /// Whether someone other than a body stands still on a place.
    pub(crate) fn is_taken(&self, place: Position, body: usize) -> bool {
        let mut others =
            self.others_near(body, place, 2.0 * self.numbers.body_radius_m + COMFORT_M);
        others.any(|it| it.motion_at(self.tick).heading == DVec2::ZERO)
    }

    /// Whether a body is in the middle of passing someone who is not going its way.
    pub(crate) fn is_pressed(&self, body: usize) -> bool {
        let (me, side_on_m) = (&self.bodies[body], 2.0 * self.numbers.body_radius_m * SIDE_ON);
        self.others_near(body, me.position, side_on_m)
            .any(|it| it.motion_at(self.tick).heading.dot(me.motion.heading) <= SAME_WAY)
    }

    /// Whether a step would take a body into another, even side-on.
    pub(crate) fn is_bumping(&self, body: usize, to: Position) -> bool {
        let from = self.bodies[body].position;
        let mut others = self.others_near(body, to, 2.0 * self.numbers.body_radius_m * SIDE_ON);
        others.any(|it| it.position.distance_to(to) < it.position.distance_to(from))
    }

    /// Where a body gets to that would like to step to `straight`, on its way to a point `distance_m` off.
    pub(crate) fn steer(
        &self,
        body: usize,
        straight: DVec2,
        distance_m: f64,
        m_per_s: f64,
        squeeze: Squeeze,
    ) -> Position {
        let (terrain, from) = (&self.site.terrain, self.bodies[body].position);
        let Some(wanted) = (straight - from.at()).try_normalize() else { return from };
        let stride_m = straight.distance(from.at());
        let others: Vec<Other> = (self.others_near(body, from, NOTICE_M))
            .map(|it| (it.position, it.motion_at(self.tick)))
            .filter(|(_, motion)| {
                squeeze.level < 2 || (squeeze.level == 2 && motion.heading.dot(wanted) > SAME_WAY)
            })
            .filter(|(position, _)| {
                terrain.can_see(from.eyes(Posture::Standing), position.eyes(Posture::Standing))
            })
            .map(|(position, motion)| Other {
                offset: position.at() - from.at(),
                velocity: motion.velocity,
            })
            .collect();
        let width_m =
            2.0 * self.numbers.body_radius_m * if squeeze.has_begun() { SIDE_ON } else { 1.0 };
        let horizon_s = HORIZON_S.min(distance_m / m_per_s);

        let judge = |direction: DVec2, aim: DVec2| {
            let ahead = from.at() + direction * LOOK_AHEAD_M.min(distance_m);
            if terrain.way(from, ahead.into()) == Way::Cluttered {
                return None;
            }
            let to = terrain.slide(from, aim.into());
            let (step, mut danger) = (to.at() - from.at(), 0.0_f64);
            for other in &others {
                let gap_m = other.offset.distance(step);
                // Of two who have got into each other, the one behind drops back.
                let is_ahead = other.offset.dot(wanted) > 0.0 && other.velocity.dot(wanted) > 0.0;
                if gap_m < width_m && (gap_m < other.offset.length() || is_ahead) {
                    return None;
                }
                let seconds = other.seconds_to_meet(step / stride_m * m_per_s, width_m + COMFORT_M);
                danger = danger.max(seconds.map_or(0.0, |seconds| 1.0 - seconds / horizon_s));
            }
            Some((to, step.dot(wanted) / stride_m, danger))
        };
        if let Some((to, _, 0.0)) = judge(wanted, straight) {
            return to;
        }
        // A step aside is better than none: standing would keep a small obstacle in the way for ever.
        let mut best = (from, -0.3);
        let last_step = self.bodies[body]
            .motion
            .last_step
            .filter(|(tick, _)| self.seconds_since(*tick) < ABOUT_TURN_S);
        let goes_on = |(to, ..): &(Position, f64, f64)| {
            last_step.is_none_or(|(_, last)| last.dot(to.at() - from.at()) >= 0.0)
        };
        // At a door it waits its turn, and does not dodge past the jamb.
        let is_walled = |place| {
            matches!(terrain.way(place, (from.at() + wanted * distance_m).into()), Way::Blocked(_))
        };
        let minds_walls = distance_m < NOTICE_M && !others.is_empty() && !is_walled(from);
        let strays = |to: Position| minds_walls && is_walled(to);
        for turn in -FAN_STEPS..=FAN_STEPS {
            let direction =
                wanted.rotate(direction_of((f64::from(turn) * FAN_STEP_DEGREES).to_radians()));
            let aim = if turn == 0 { straight } else { from.at() + direction * stride_m };
            if let Some((to, headway, danger)) = judge(direction, aim).filter(goes_on) {
                let score = headway
                    - COLLISION_WEIGHT * danger
                    - if turn > 0 { LEFTWARD_PENALTY } else { 0.0 };
                best = if score > best.1 && !strays(to) { (to, score) } else { best };
            }
        }
        best.0
    }

    /// Records a body's attempt to move, so that others reckon with its motion and hear its steps.
    pub(crate) fn note_motion(&mut self, body: usize, from: Position, heading: DVec2, gait: Gait) {
        let (tick, pause) = (self.tick, self.ticks(self.numbers.footstep_s));
        let me = &mut self.bodies[body];
        let (position, velocity) =
            (me.position, (me.position.at() - from.at()) / self.tick_seconds);
        (me.motion.tick, me.motion.velocity, me.motion.heading) = (Some(tick), velocity, heading);
        if velocity != DVec2::ZERO {
            me.motion.last_step = Some((tick, velocity));
        }
        if velocity == DVec2::ZERO || tick < me.motion.next_footstep {
            return;
        }
        me.motion.next_footstep = tick + pause;
        if me.role.vehicle {
            self.make_noise(Sound::Engine, position, Some(body));
            return;
        }
        let loudness = match (me.posture, gait) {
            (Posture::Standing, Gait::Walk) => 1.0,
            (Posture::Standing, Gait::Run) => self.numbers.running_footsteps,
            _ => self.numbers.creeping_footsteps,
        };
        let range_m = self.numbers.footsteps_m(self.site.surface_at(position)) * loudness;
        self.make_noise(Sound::Footsteps, position, Some(body)).range_m = range_m;
    }

    /// Turns a body toward its heading, unless it is keeping its weapon on something.
    pub(crate) fn face_the_way(&mut self, body: usize, heading: DVec2) {
        let (me, most) = (
            &mut self.bodies[body],
            self.numbers.turn_degrees_per_s.to_radians() * self.tick_seconds,
        );
        if self.tick >= me.arms.aims_until {
            me.turn_toward(angle_of(heading), most);
            (me.arms.pitch, me.arms.error) = (0.0, 0.0);
        }
    }
}

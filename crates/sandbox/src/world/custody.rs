//! Following someone, catching them, and leading them away.

use sandtable_planner::Posture;
use sandtable_runtime::{Progress, Runtime};
use sandtable_site::Planar;
use serde::Serialize;

use super::journey::Journey;
use crate::Sandbox;
use crate::body::{Custody, Gait};

/// How far behind its captor a captive walks.
const LEASH_M: f64 = 0.8;

/// A journey whose goal is wherever someone was last seen.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Pursuit {
    pub target: usize,
    pub gait: Gait,
    /// How near it keeps. Without that it closes in, and catches the target.
    pub keeps_m: Option<f64>,
    pub journey: Option<Journey>,
    /// For how many ticks it has stood where the target was last seen.
    lost_ticks: u64,
}

impl Pursuit {
    pub fn new(target: usize, gait: Gait, keeps_m: Option<f64>) -> Self {
        Self { target, gait, keeps_m, journey: None, lost_ticks: 0 }
    }

    /// Goes on for a tick. A failure is what the story tells, after the agent's name.
    pub fn advance(
        &mut self,
        world: &mut Sandbox,
        runtime: &Runtime,
        doer: usize,
    ) -> Result<Progress, String> {
        let (me, other) = (&world.bodies[doer], &world.bodies[self.target]);
        let contact = *me
            .memory
            .contacts
            .get(&self.target)
            .ok_or_else(|| format!("has never seen {}", other.name))?;
        let is_in_sight = me.memory.sees(self.target);
        if self.keeps_m.is_none() {
            if world.captor_of(self.target) == Some(doer) || world.catch(doer, self.target) {
                return Ok(Progress::Done);
            } else if is_in_sight && !world.can_be_caught(self.target) {
                return Err(format!(
                    "leaves {}, who is {}",
                    world.bodies[self.target].name,
                    contact.condition.word()
                ));
            }
        }
        let way = contact.position.at() - world.bodies[doer].position.at();
        let is_near =
            |keeps_m| contact.position.distance_to(world.bodies[doer].position) <= keeps_m;
        self.lost_ticks *= u64::from(!is_in_sight);
        if (is_in_sight && self.keeps_m.is_some_and(is_near)) || self.lost_ticks > 0 {
            (self.journey, self.lost_ticks) = (None, self.lost_ticks + u64::from(!is_in_sight));
            if is_in_sight {
                world.face_the_way(doer, way);
            }
        } else {
            let wanted = Journey::to(contact.position, self.gait, 0.0, true);
            let journey = self.journey.get_or_insert_with(|| wanted.clone());
            journey.redirect(&wanted, world, doer);
            let progress = journey
                .advance(world, runtime, doer)
                .map_err(|reason| format!("finds no route: {reason}"))?;
            self.lost_ticks = u64::from(progress == Progress::Done && !is_in_sight);
        }
        match self.lost_ticks > world.ticks(world.numbers.lost_s) {
            true => Err(format!("has lost {}", world.bodies[self.target].name)),
            false => Ok(Progress::Running),
        }
    }
}

impl Sandbox {
    pub fn captor_of(&self, body: usize) -> Option<usize> {
        self.bodies[body].custody.as_ref().map(|custody| custody.captor)
    }

    fn can_be_caught(&self, body: usize) -> bool {
        let body = &self.bodies[body];
        body.is_alive() && body.custody.is_none() && !body.role.vehicle
    }

    /// Takes hold of someone who is near enough, and says whether it has.
    pub(crate) fn catch(&mut self, captor: usize, target: usize) -> bool {
        let [own, theirs] = [captor, target].map(|body| self.bodies[body].position);
        let [eyes, other] = [own, theirs].map(|place| place.eyes(Posture::Standing));
        let succeeds = captor != target
            && self.can_be_caught(target)
            && own.distance_to(theirs) <= self.numbers.catch_m
            && self.site.terrain.can_see(eyes, other);
        if succeeds {
            self.bodies[target].custody = Some(Custody { captor, trail: [own].into() });
            self.tell(captor, format!("catches {}", self.bodies[target].name));
        }
        succeeds
    }

    pub(crate) fn release(&mut self, captor: usize, target: usize) {
        if self.bodies[target].custody.take_if(|custody| custody.captor == captor).is_some() {
            self.tell(captor, format!("lets {} go", self.bodies[target].name));
        }
    }

    /// Each captive follows in its captor's steps. One whose captor is out of the fight is free.
    pub(crate) fn lead_captives(&mut self) {
        for body in 0..self.bodies.len() {
            let Some(captor) = self.captor_of(body) else { continue };
            if self.bodies[captor].condition().is_out() || !self.bodies[body].is_alive() {
                self.release(captor, body);
                continue;
            }
            let (leader, from) = (self.bodies[captor].position, self.bodies[body].position);
            let Some(Custody { trail, .. }) = &mut self.bodies[body].custody else { continue };
            trail.extend((trail.back() != Some(&leader)).then_some(leader));
            let steps = trail.iter().zip(trail.iter().skip(1)).map(|(a, b)| a.distance_to(*b));
            let behind_m =
                trail.front().map_or(0.0, |first| from.distance_to(*first)) + steps.sum::<f64>();
            let (mut at, mut left_m) = (
                from,
                (behind_m - LEASH_M).min(self.numbers.run_m_per_s * 2.0 * self.tick_seconds),
            );
            while let Some(&next) = trail.front().filter(|_| left_m > 0.0) {
                let step_m = at.at().distance(next.at());
                at = next.moved_to(at.at().move_towards(next.at(), left_m));
                if step_m <= left_m {
                    trail.pop_front();
                }
                left_m -= step_m;
            }
            if let Some(heading) = (at.at() - from.at()).try_normalize() {
                (self.bodies[body].position, self.bodies[body].posture) = (at, Posture::Standing);
                self.note_motion(body, from, heading, Gait::Walk);
                self.face_the_way(body, heading);
            }
        }
    }
}

//! A lasting action that is cancelled and at once given again goes on as though it had been given once.
//!
//! A chart cancels on one tick and starts again on the next, so the ticks between are made up. They
//! are made up only after the action is given again, so one that stays cancelled does nothing more.

use std::mem::discriminant;

use sandtable_runtime::{Progress, Runtime};
use serde::Serialize;

use super::activity::{Activity, Running};
use super::doors::BREACH_AIM_M;
use crate::Sandbox;
use sandtable_site::Planar;

/// How many of its agent's turns may pass between the two.
const MOST_TURNS_BETWEEN: u64 = 4;

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Cancelled {
    pub running: Running,
    tick: u64,
}

impl Sandbox {
    /// Keeps a body's last cancelled action of each kind. A `Wait` is a timer, and starts anew.
    pub(crate) fn keep_cancelled(&mut self, running: Running) {
        let is_under_way = running.progress == Progress::Running && !running.is_suspended;
        let can_go_on = !matches!(running.activity, Activity::Wait { .. } | Activity::Impossible);
        if let Some(doer) = running.doer.filter(|_| is_under_way && can_go_on) {
            self.take_cancelled(doer, &running.activity);
            self.cancelled.entry(doer).or_default().push(Cancelled { running, tick: self.tick });
        }
    }

    fn take_cancelled(&mut self, doer: usize, kind: &Activity) -> Option<Cancelled> {
        let is_of_the_kind =
            |kept: &mut Cancelled| discriminant(&kept.running.activity) == discriminant(kind);
        self.cancelled.get_mut(&doer)?.extract_if(.., is_of_the_kind).next()
    }

    /// The cancelled action that this one repeats, or else a new one.
    pub(crate) fn begin_or_go_on(&mut self, doer: Option<usize>, activity: Activity) -> Running {
        if let Some(doer) = doer.filter(|doer| !self.is_played(*doer))
            && let Some(Cancelled { mut running, tick }) = self.take_cancelled(doer, &activity)
            && self.carry_over(doer, &mut running, &activity)
        {
            running.owed_ticks += self.tick - tick;
            running.is_repeated = true;
            return running;
        }
        Running::new(doer, activity)
    }

    /// Gives an earlier action the arguments of a later one, and says whether they are one task.
    fn carry_over(&self, doer: usize, earlier: &mut Running, later: &Activity) -> bool {
        use Activity::*;
        let is_one_task = match (&mut earlier.activity, later) {
            (Move(journey), Move(wanted)) => {
                journey.redirect(wanted, self, doer);
                return true;
            }
            (Escort(captive, journey), Escort(wanted_captive, wanted))
                if captive == wanted_captive =>
            {
                journey.redirect(wanted, self, doer);
                return true;
            }
            (March(marcher), March(wanted))
                if (marcher.goal, marcher.formation) == (wanted.goal, wanted.formation) =>
            {
                (marcher.gait, marcher.stealth) = (wanted.gait, wanted.stealth);
                return true;
            }
            (Pursue(pursuit), Pursue(wanted)) if pursuit.target == wanted.target => {
                (pursuit.gait, pursuit.keeps_m) = (wanted.gait, wanted.keeps_m);
                return true;
            }
            // Whether it fumbles was settled when it began.
            (Reload { .. }, Reload { .. }) => return true,
            (
                Fire { rounds, seconds, arc_degrees, fired },
                Fire { rounds: wanted, seconds: duration, arc_degrees: arc, .. },
            ) => {
                let is_one_task = arc_degrees.is_some() == arc.is_some()
                    && (rounds == wanted || *fired < *wanted);
                (*rounds, *seconds, *arc_degrees) = (*wanted, *duration, *arc);
                return is_one_task;
            }
            (
                TurnToTarget { target, error_degrees, haste },
                TurnToTarget { target: wanted, error_degrees: error, haste: speed },
            ) => {
                // Its error is drawn on its first tick.
                if (*error_degrees, *haste) != (*error, *speed) {
                    earlier.ticks = 0;
                }
                target == wanted
            }
            (TurnTo(_), TurnTo(_)) | (PickUp, PickUp) | (MoveBelowGround, MoveBelowGround) => true,
            (Aim(target), Aim(wanted)) | (Use(target), Use(wanted)) => target == wanted,
            (Handle(item, how), Handle(wanted, wanted_how)) => {
                item == wanted && discriminant(how) == discriminant(wanted_how)
            }
            (Door { door, opens }, Door { door: wanted, opens: is_to_open }) => {
                (*door, *opens) == (*wanted, *is_to_open)
            }
            (Breach(place), Breach(wanted)) => place.distance_to(*wanted) <= BREACH_AIM_M,
            (Choose(weapon), Choose(wanted)) => weapon == wanted,
            (Throw { kind, .. }, Throw { kind: wanted, .. }) => kind == wanted,
            (ThrowBack { id, .. }, ThrowBack { id: wanted, .. }) => id == wanted,
            _ => false,
        };
        earlier.activity = later.clone();
        is_one_task
    }

    /// Advances cancelled actions by the ticks that they are owed. One given on every tick gets on only here.
    pub(crate) fn make_up_for_the_cancelled(&mut self, runtime: &Runtime) {
        let mut cancelled = std::mem::take(&mut self.cancelled);
        cancelled.retain(|doer, actions| {
            let period = runtime
                .agent(self.bodies[*doer].agent)
                .map_or(0, |agent| agent.ticks_between_turns());
            actions.retain_mut(|Cancelled { running, tick }| {
                running.advance_by(0, self, runtime);
                running.progress == Progress::Running
                    && self.tick - *tick <= MOST_TURNS_BETWEEN * period
            });
            !actions.is_empty()
        });
        self.cancelled = cancelled;
    }
}

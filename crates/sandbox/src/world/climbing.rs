//! Stepping over, vaulting and climbing through windows.

use sandtable_planner::geometry::angle_of;
use sandtable_planner::{Action, Leg, Posture};
use sandtable_site::Planar;

use crate::body::Climb;
use crate::{Gait, Sandbox};

impl Sandbox {
    pub(crate) fn begin_climb(&mut self, doer: usize, leg: Leg) {
        self.bodies[doer].climb =
            Some(Climb { to: leg.to, ticks_left: self.ticks(leg.seconds).max(1) });
        let told = match leg.action {
            Action::Vault => "vaults a wall",
            Action::ClimbThroughWindow(_) => "climbs through a window",
            _ => "steps over something low",
        };
        self.tell(doer, told.into());
    }

    /// Moves each body that is climbing on by a tick. One that is down or caught drops on the far side.
    pub(crate) fn carry_on_climbing(&mut self) {
        for index in 0..self.bodies.len() {
            let body = &mut self.bodies[index];
            let Some(Climb { to, ticks_left }) = body.climb.take() else { continue };
            let (from, way) = (body.position, to.at() - body.position.at());
            if ticks_left > 1 && body.is_alive() && body.custody.is_none() {
                body.climb = Some(Climb { to, ticks_left: ticks_left - 1 });
                (body.position, body.posture) =
                    (from.moved_to(from.at() + way / ticks_left as f64), Posture::Standing);
                body.facing = angle_of(way);
            } else {
                body.position = to;
            }
            self.note_motion(index, from, way.normalize_or_zero(), Gait::Walk);
        }
    }
}

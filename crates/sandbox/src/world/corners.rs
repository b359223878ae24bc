//! Which corners the scored agent has looked into, in the rooms that it has entered.

use std::collections::BTreeMap;

use sandtable_planner::{Position, Posture};

use crate::Sandbox;

/// How far to either side a look counts as checking a corner. The edge of the eye does not.
const CHECKING_DEGREES: f64 = 40.0;

#[derive(Clone, Debug, Default)]
pub(crate) struct CornerChecks {
    /// The corners that it has not looked into, in each room that it has entered.
    unchecked: BTreeMap<usize, Vec<Position>>,
    /// The room that it is in, and the tick on which it came in.
    visit: Option<(usize, u64)>,
    /// How many corners it has had the time to check, and has not.
    pub missed: usize,
}

impl Sandbox {
    pub(crate) fn scored_body(&self) -> Option<usize> {
        let who = Some(&self.scenario.script.scored).filter(|who| !who.is_empty())?;
        self.bodies.iter().position(|body| body.name == *who)
    }

    pub(crate) fn check_corners(&mut self) {
        let Some(body) = self.scored_body().filter(|it| self.bodies[*it].is_alive()) else {
            return;
        };
        let (me, mut checks) = (&self.bodies[body], std::mem::take(&mut self.corner_checks));
        let room = self.site.terrain.room_at(me.position);
        // A step over a threshold and back is no visit.
        checks.visit =
            room.map(|room| checks.visit.filter(|it| it.0 == room).unwrap_or((room, self.tick)));
        if let Some((room, since)) = checks.visit {
            let corners =
                checks.unchecked.entry(room).or_insert_with(|| self.site.corners_of(room));
            corners.retain(|corner| {
                let turn =
                    sandtable_site::turn_between(me.facing, me.bearing_to(corner.point().into()));
                turn.abs() > CHECKING_DEGREES.to_radians()
                    || self.sight(me, corner.eyes(Posture::Standing)).is_err()
            });
            if self.seconds_since(since) >= self.numbers.corner_check_s {
                checks.missed += std::mem::take(corners).len();
            }
        }
        self.corner_checks = checks;
    }
}

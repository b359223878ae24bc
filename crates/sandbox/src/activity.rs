//! What a lasting action does on each tick.

use glam::DVec2;
use sandtable_runtime::Progress;
use serde::Serialize;

use crate::Sandbox;
use crate::ground::Segment;
use crate::numbers::{
    AIM_S, DOOR_NOISE_RANGE_M, DOOR_OPENING_S, DOOR_REACH_M, MAGAZINE_ROUNDS, RELOAD_S,
    SINGLE_SHOT_S, SPRAY_ROUNDS_PER_S,
};

/// Bodies are named by their index.
#[derive(Clone, Debug, Serialize)]
pub(crate) enum Activity {
    Wait {
        seconds: f64,
    },
    /// The route is found on the first tick, and again if an interrupt has moved the body off it.
    Move {
        goal: DVec2,
        speed: f64,
        route: Vec<DVec2>,
    },
    TurnTo(DVec2),
    TurnToTarget(usize),
    Aim(usize),
    OpenDoor(usize),
    FireShot,
    Spray {
        seconds: f64,
        arc_degrees: f64,
        fired: u32,
    },
    Reload,
    /// It was asked of something that is not there.
    Impossible,
}

fn done_if(is_done: bool) -> Progress {
    if is_done { Progress::Done } else { Progress::Running }
}

impl Activity {
    /// Carries on for one tick, which is the activity's `ticks`th.
    pub fn advance(&mut self, world: &mut Sandbox, doer: Option<usize>, ticks: u32) -> Progress {
        let step = world.tick_seconds;
        // Half a tick's allowance, so that a duration ends on the tick nearest to it.
        let has_lasted = |seconds: f64| (f64::from(ticks) + 0.5) * step > seconds;
        if let Self::Wait { seconds } = self {
            return done_if(has_lasted(*seconds));
        }
        let Some(doer) = doer.filter(|doer| world.bodies[*doer].is_alive()) else {
            return Progress::Failed;
        };
        match self {
            Self::Wait { .. } | Self::Impossible => Progress::Failed,
            Self::Move { goal, speed, route } => walk(world, doer, *goal, *speed * step, route),
            Self::TurnTo(place) => {
                let body = &mut world.bodies[doer];
                done_if(body.turn_toward(body.bearing_to(*place), step))
            }
            Self::TurnToTarget(target) => done_if(track(world, doer, *target)),
            Self::Aim(target) => {
                if has_lasted(AIM_S) {
                    world.bodies[doer].aim_error /= 2.0;
                }
                track(world, doer, *target);
                done_if(has_lasted(AIM_S))
            }
            Self::OpenDoor(door) => {
                let doorway = world.ground.doors[*door].span.middle();
                if world.bodies[doer].position.distance(doorway) > DOOR_REACH_M {
                    return Progress::Failed;
                }
                if has_lasted(DOOR_OPENING_S)
                    && !std::mem::replace(&mut world.ground.doors[*door].is_open, true)
                {
                    world.make_noise(doer, doorway, DOOR_NOISE_RANGE_M);
                    world.tell(doer, "opens the door".into());
                }
                done_if(world.ground.doors[*door].is_open)
            }
            Self::FireShot if ticks == 1 && !world.fire(doer, 0.0) => Progress::Failed,
            Self::FireShot => done_if(has_lasted(SINGLE_SHOT_S)),
            Self::Spray { seconds, arc_degrees, fired } => {
                while f64::from(*fired)
                    < (f64::from(ticks) * step).min(*seconds) * SPRAY_ROUNDS_PER_S - 1e-9
                {
                    if !world.fire(doer, *arc_degrees / 2.0) {
                        return Progress::Failed;
                    }
                    *fired += 1;
                }
                done_if(has_lasted(*seconds))
            }
            Self::Reload if world.bodies[doer].spare_magazines == 0 => Progress::Failed,
            Self::Reload if has_lasted(RELOAD_S) => {
                let body = &mut world.bodies[doer];
                (body.rounds, body.spare_magazines) = (MAGAZINE_ROUNDS, body.spare_magazines - 1);
                world.tell(doer, "has reloaded".into());
                Progress::Done
            }
            Self::Reload => Progress::Running,
        }
    }
}

/// Turns toward a target, off by the error of aim, and says whether it has arrived.
fn track(world: &mut Sandbox, doer: usize, target: usize) -> bool {
    let place = world.bodies[target].position;
    let body = &mut world.bodies[doer];
    let angle = if target == doer { body.facing } else { body.bearing_to(place) + body.aim_error };
    body.turn_toward(angle, world.tick_seconds)
}

fn walk(
    world: &mut Sandbox,
    doer: usize,
    goal: DVec2,
    mut stride: f64,
    route: &mut Vec<DVec2>,
) -> Progress {
    let body = &mut world.bodies[doer];
    if !route
        .last()
        .is_some_and(|next| world.ground.is_walkable(Segment::new(body.position, *next)))
    {
        match world.ground.route(body.position, goal) {
            Some(found) => *route = found,
            None => return Progress::Failed,
        }
    }
    while let Some(&next) = route.last() {
        let distance = body.position.distance(next);
        if distance > stride {
            body.turn_toward(body.bearing_to(next), world.tick_seconds);
            body.position = body.position.lerp(next, stride / distance);
            return Progress::Running;
        }
        (body.position, stride) = (next, stride - distance);
        route.pop();
    }
    Progress::Done
}

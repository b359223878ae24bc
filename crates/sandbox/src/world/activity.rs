//! What a lasting action does on each tick.

use sandtable_model::scenario::{Grenade, Weapon};
use sandtable_planner::{Position, Posture};
use sandtable_runtime::{Progress, Runtime};
use serde::Serialize;

use super::custody::Pursuit;
use super::journey::Journey;
use super::march::Marcher;
use crate::{Body, Sandbox};
use sandtable_site::Planar;

/// What a lasting action is doing. Bodies and doors are named by their index.
#[derive(Clone, Debug, Serialize)]
pub(crate) enum Activity {
    Wait {
        seconds: f64,
    },
    Move(Box<Journey>),
    March(Box<Marcher>),
    MoveBelowGround,
    TurnTo(Position),
    TurnToTarget {
        target: usize,
        error_degrees: f64,
        haste: f64,
    },
    Aim(usize),
    Door {
        door: usize,
        opens: bool,
    },
    Breach(Position),
    /// Fires some rounds as fast as the weapon can, and lasts at least some seconds.
    Fire {
        rounds: u32,
        seconds: f64,
        /// The arc that the fire sweeps. A pull of the trigger has none.
        arc_degrees: Option<f64>,
        fired: u32,
    },
    Reload {
        fumbles: bool,
    },
    Choose(Weapon),
    PickUp,
    Throw {
        kind: Grenade,
        toward: Position,
        is_soft: bool,
    },
    ThrowBack {
        id: u32,
        toward: Position,
    },
    Pursue(Box<Pursuit>),
    /// A journey that fails unless the doer holds someone.
    Escort(usize, Box<Journey>),
    /// Something done with an item, by its index.
    Handle(usize, Handling),
    Use(usize),
    /// An action on something that is not there.
    Impossible,
}

#[derive(Clone, Copy, Debug, Serialize)]
pub(crate) enum Handling {
    PickUp,
    HandOver(usize),
    Throw(Position),
}

impl Activity {
    pub fn journey(&self) -> Option<&Journey> {
        match self {
            Self::Move(journey) | Self::Escort(_, journey) => Some(journey),
            Self::Pursue(pursuit) => pursuit.journey.as_ref(),
            Self::March(marcher) => marcher.journey.as_ref(),
            _ => None,
        }
    }
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Running {
    pub doer: Option<usize>,
    pub activity: Activity,
    pub is_suspended: bool,
    pub progress: Progress,
    pub ticks: u32,
    /// The ticks that it has missed between being cancelled and being given again.
    pub owed_ticks: u64,
    /// Whether it has been given more than once.
    pub is_repeated: bool,
    /// Why it has failed.
    #[serde(skip)]
    excuse: String,
}

/// Why an action fails.
enum FailureReason {
    /// A reason that the story tells, after the agent's name.
    Told(String),
    /// A clause that only the debugger shows.
    Quiet(&'static str),
}

impl From<&'static str> for FailureReason {
    fn from(told: &'static str) -> Self {
        Self::Told(told.to_owned())
    }
}

const UNARMED: FailureReason = FailureReason::Quiet("it holds no weapon");
const NO_TARGET: FailureReason = FailureReason::Quiet("it has never seen the target");

fn no_route(reason: String) -> FailureReason {
    FailureReason::Told(format!("finds no route: {reason}"))
}

fn done_if(is_done: bool) -> Progress {
    if is_done { Progress::Done } else { Progress::Running }
}

impl Running {
    pub fn new(doer: Option<usize>, activity: Activity) -> Self {
        Self {
            doer,
            activity,
            is_suspended: false,
            progress: Progress::Running,
            ticks: 0,
            owed_ticks: 0,
            is_repeated: false,
            excuse: String::new(),
        }
    }

    /// Why it has failed, or what is left of it.
    pub fn explain(&self, world: &Sandbox) -> Option<String> {
        if self.progress != Progress::Running {
            return Some(self.excuse.clone()).filter(|it| !it.is_empty());
        }
        match (&self.activity, self.doer) {
            (_, Some(doer)) if world.is_played(doer) => {
                Some("you are playing this agent".to_owned())
            }
            (Activity::Wait { seconds }, _) => {
                let left_s = seconds - f64::from(self.ticks) * world.tick_seconds;
                Some(format!("{:.2} s of {seconds:.2} s are left", left_s.max(0.0)))
            }
            (Activity::Use(device), _) => {
                let seconds = world.site.map.devices[*device].seconds;
                Some(format!(
                    "it has used it for {:.1} of {seconds} s",
                    f64::from(self.ticks) * world.tick_seconds
                ))
            }
            (Activity::Pursue(pursuit), Some(doer)) => {
                let (me, other) = (&world.bodies[doer], &world.bodies[pursuit.target]);
                let contact = me.memory.contacts.get(&pursuit.target)?;
                let (away_m, ago_s) =
                    (contact.position.distance_to(me.position), world.seconds_since(contact.tick));
                Some(match me.memory.sees(pursuit.target) {
                    true => format!("{} is {away_m:.1} m away", other.name),
                    false => format!(
                        "{} was last seen {ago_s:.1} s ago, {away_m:.1} m from here",
                        other.name
                    ),
                })
            }
            (Activity::March(marcher), Some(doer)) => Some(match &marcher.journey {
                Some(journey) if journey.held_back > 0.9 => {
                    "it is waiting for the rest of its team".to_owned()
                }
                _ => format!(
                    "the goal is {:.0} m away",
                    marcher.goal.distance_to(world.bodies[doer].position)
                ),
            }),
            (Activity::Move(journey) | Activity::Escort(_, journey), Some(doer))
                if !journey.legs.is_empty() =>
            {
                let left_m = journey.left_m(world.bodies[doer].position);
                Some(format!("{left_m:.1} m of its route are left"))
            }
            _ => None,
        }
    }

    /// Goes on for some ticks, and for those that it is owed.
    pub fn advance_by(&mut self, ticks: u64, world: &mut Sandbox, runtime: &Runtime) {
        let ticks = ticks + std::mem::take(&mut self.owed_ticks);
        // Two stacks of one agent do not make it twice as fast.
        let has_moved = |doer: usize| world.bodies[doer].motion.tick == Some(world.tick);
        if self.activity.journey().is_some() && self.doer.is_some_and(has_moved) {
            return;
        }
        for _ in 0..ticks {
            if self.progress == Progress::Running {
                self.advance(world, runtime);
            }
        }
    }

    fn advance(&mut self, world: &mut Sandbox, runtime: &Runtime) {
        self.ticks = self.ticks.saturating_add(1);
        let outcome = self.attempt(world, runtime);
        self.progress = *outcome.as_ref().unwrap_or(&Progress::Failed);
        match outcome {
            Ok(_) => {}
            Err(FailureReason::Quiet(clause)) => clause.clone_into(&mut self.excuse),
            Err(FailureReason::Told(told)) => {
                self.excuse = format!("it {told}");
                self.doer.into_iter().for_each(|doer| world.tell(doer, told.clone()));
            }
        }
    }

    fn attempt(
        &mut self,
        world: &mut Sandbox,
        runtime: &Runtime,
    ) -> Result<Progress, FailureReason> {
        let (elapsed_s, is_first) = (f64::from(self.ticks) * world.tick_seconds, self.ticks == 1);
        // Half a tick's allowance, so that a duration ends on the tick nearest to it.
        let allowance_s = world.tick_seconds / 2.0;
        let has_lasted = |seconds: f64| elapsed_s + allowance_s > seconds;
        if let Activity::Wait { seconds } = self.activity {
            return Ok(done_if(has_lasted(seconds)));
        }
        let doer = self
            .doer
            .filter(|doer| world.bodies[*doer].is_alive())
            .ok_or(FailureReason::Quiet("it is down"))?;
        if world.captor_of(doer).is_some() {
            return Err(FailureReason::Quiet("it has been caught"));
        }
        let numbers = world.numbers.clone();
        let turn_to = |world: &mut Sandbox, place: Position| {
            world.bodies[doer].arms.error = 0.0;
            world.track(doer, place.eyes(Posture::Crouching), 1.0)
        };
        let is_done = match &mut self.activity {
            Activity::Wait { .. } | Activity::Impossible => {
                return Err(FailureReason::Quiet("it was given null"));
            }
            Activity::Pursue(pursuit) => {
                return pursuit.advance(world, runtime, doer).map_err(FailureReason::Told);
            }
            Activity::Escort(captive, _) if world.captor_of(*captive) != Some(doer) => {
                return Err(FailureReason::Quiet("it has not caught them"));
            }
            Activity::Handle(item, handling) => {
                let place = world
                    .place_of_handling(doer, *item, *handling)
                    .map_err(FailureReason::Quiet)?;
                let is_ready = turn_to(world, place) && has_lasted(numbers.handling_s);
                match *handling {
                    _ if !is_ready => {}
                    Handling::PickUp => world.pick_up(doer, *item),
                    Handling::HandOver(to) => world.hand_over(doer, *item, to),
                    Handling::Throw(toward) => world.throw_item(doer, *item, toward),
                }
                is_ready
            }
            Activity::Use(device) if !world.can_touch(doer, world.device_position(*device)) => {
                return Err(FailureReason::Quiet("the device is out of reach"));
            }
            Activity::Use(device) => {
                turn_to(world, world.device_position(*device));
                let is_due = has_lasted(world.site.map.devices[*device].seconds);
                if is_due {
                    world.use_device(doer, *device);
                }
                is_due
            }
            Activity::Move(journey) | Activity::Escort(_, journey) => {
                return journey.advance(world, runtime, doer).map_err(no_route);
            }
            Activity::March(marcher) => {
                return marcher.advance(world, runtime, doer).map_err(no_route);
            }
            Activity::MoveBelowGround => {
                return Err("finds no route: the goal is below the ground".into());
            }
            Activity::TurnTo(place) => turn_to(world, *place),
            Activity::TurnToTarget { target, error_degrees, haste } => {
                let point = world.aim_point(doer, *target).ok_or(NO_TARGET)?;
                if is_first {
                    let added_degrees =
                        *error_degrees + numbers.haste_degrees * (*haste - 1.0).max(0.0);
                    world.draw_error(runtime, doer, point, Some(*target), added_degrees);
                }
                world.track(doer, point, *haste)
            }
            Activity::Aim(target) => {
                let point = world.aim_point(doer, *target).ok_or(NO_TARGET)?;
                if is_first && !world.is_aimed_at(doer, point) {
                    world.draw_error(runtime, doer, point, Some(*target), 0.0);
                }
                if has_lasted(numbers.aim_s) {
                    world.bodies[doer].arms.error /= 2.0;
                }
                world.track(doer, point, 1.0);
                has_lasted(numbers.aim_s)
            }
            Activity::Door { door, .. } if !world.is_within_reach(doer, *door) => {
                return Err(FailureReason::Quiet("the door is out of reach"));
            }
            Activity::Door { door, opens } => {
                let is_due = world.site.is_open(*door) == *opens || has_lasted(numbers.door_s);
                is_due && world.work_door(doer, *door, *opens).map(|()| true)?
            }
            Activity::Breach(place) if has_lasted(numbers.breach_s) => {
                world.breach(doer, *place).map(|()| true)?
            }
            Activity::Breach(place) => {
                turn_to(world, *place);
                is_first && world.breachable(doer, *place).map(|_| false)?
            }
            Activity::Fire { rounds, seconds, arc_degrees, fired } => {
                let rounds_per_s = world.weapon_of(doer).ok_or(UNARMED)?.rounds_per_s;
                while *fired < *rounds && f64::from(*fired) < elapsed_s * rounds_per_s - 1e-9 {
                    world
                        .fire(doer, arc_degrees.unwrap_or(0.0) / 2.0)
                        .then_some(())
                        .ok_or(FailureReason::Quiet("the magazine is empty"))?;
                    *fired += 1;
                }
                *fired == *rounds && has_lasted(seconds.max(f64::from(*rounds) / rounds_per_s))
            }
            Activity::Reload { fumbles } => {
                let weapon = world.weapon_of(doer).ok_or(UNARMED)?;
                let carried = world.bodies[doer]
                    .arms
                    .in_hand_mut()
                    .filter(|it| it.spare_magazines > 0)
                    .ok_or(FailureReason::Quiet("it has no spare magazine"))?;
                if *fumbles {
                    return if has_lasted(numbers.fumble_s) {
                        Err("has fumbled the magazine".into())
                    } else {
                        Ok(Progress::Running)
                    };
                }
                if has_lasted(weapon.reload_s) {
                    (carried.rounds, carried.spare_magazines) =
                        (weapon.rounds, carried.spare_magazines - 1);
                    world.tell(doer, "has reloaded".into());
                }
                has_lasted(weapon.reload_s)
            }
            Activity::Choose(weapon) => {
                let arms = &mut world.bodies[doer].arms;
                // Of two of a kind, one that can fire.
                let of_the_kind =
                    (0..arms.carried.len()).filter(|nth| arms.carried[*nth].weapon == *weapon);
                let wanted = of_the_kind.min_by_key(|nth| !arms.carried[*nth].has_ammo());
                wanted.ok_or(FailureReason::Quiet("it carries no such weapon"))?;
                if has_lasted(numbers.change_weapon_s) {
                    arms.held = wanted;
                }
                arms.held == wanted
            }
            Activity::PickUp => {
                let Body { arms, position, .. } = &mut world.bodies[doer];
                arms.dropped
                    .as_ref()
                    .filter(|(_, at)| at.distance_to(*position) <= numbers.reach_m)
                    .ok_or(FailureReason::Quiet("no weapon of its own lies within reach"))?;
                if let Some((weapon, _)) = arms.dropped.take_if(|_| has_lasted(numbers.fumble_s)) {
                    arms.held = Some(arms.carried.len());
                    arms.carried.push(weapon);
                    world.tell(doer, "picks up the weapon".into());
                }
                has_lasted(numbers.fumble_s)
            }
            Activity::Throw { kind, .. }
                if world.bodies[doer].grenades.get(kind).is_none_or(|it| *it == 0) =>
            {
                return Err(FailureReason::Quiet("it has no such grenade"));
            }
            Activity::Throw { kind, toward, is_soft } => {
                turn_to(world, *toward)
                    && has_lasted(numbers.throw_s)
                    && world.throw(doer, *kind, *toward, *is_soft)
            }
            Activity::ThrowBack { id, .. } if !world.can_pick_up(doer, *id) => {
                return Err(FailureReason::Quiet(
                    "the grenade is gone, out of reach, or was thrown hard",
                ));
            }
            Activity::ThrowBack { id, toward } => {
                let is_ready = turn_to(world, *toward) && has_lasted(numbers.throw_s);
                if is_ready {
                    world.throw_back(doer, *id, *toward);
                }
                is_ready
            }
        };
        Ok(done_if(is_done))
    }
}

impl Sandbox {
    /// The place that a body turns to while it handles an item, or why it cannot.
    fn place_of_handling(
        &self,
        doer: usize,
        item: usize,
        handling: Handling,
    ) -> Result<Position, &'static str> {
        match handling {
            Handling::PickUp => {
                self.obstacle_to_taking(doer, item).map_or(Ok(self.items[item].position), Err)
            }
            _ if self.items[item].carrier != Some(doer) => Err("it is not carrying that item"),
            Handling::HandOver(to) => {
                let other = &self.bodies[to];
                (other.is_alive() && self.can_touch(doer, other.position))
                    .then_some(other.position)
                    .ok_or("the other is down or out of reach")
            }
            Handling::Throw(toward) => Ok(toward),
        }
    }
}

//! Following the planner's route, and planning again when what it rested on changes.

use std::collections::VecDeque;

use sandtable_planner::{Action, DoorState, Leg, Pace, Position, Posture, Way};
use sandtable_runtime::{Progress, Runtime};
use serde::{Deserialize, Serialize};

use crate::plane::share_along;
use crate::steering::{SQUEEZE_AFTER_S, Squeeze};
use crate::{Planar, Sandbox};

/// A goal that is in or against something is moved this far at most.
pub(crate) const GOAL_LEEWAY_M: f64 = 0.6;
/// A door is opened from here, and a waypoint counts as passed from here by someone who was jostled.
const NEAR_M: f64 = 0.8;
/// A known threat that has moved this far is planned for anew, but not at every step of its way.
const THREAT_MOVED_M: f64 = 3.0;
const THREAT_PATIENCE_S: f64 = 1.0;
/// How long a body makes no headway before it plans again: against a wall, and among other bodies.
const WALLED_S: f64 = 0.5;
const JAMMED_S: f64 = 8.0;
const UNDERFOOT_M: f64 = 0.5;
const MOST_JAMS: u8 = 3;
const MOST_STRIDES_NEEDED: f64 = 3.0;

/// How near will do, when others already stand at the goal.
const CROWDED_GOAL_M: f64 = 2.5;

/// How a body goes where it is not exposed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Gait {
    #[default]
    Walk,
    Run,
    Creep,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Journey {
    goal: Goal,
    gait: Gait,
    stealth: f64,
    opens_doors: bool,
    /// Something to hide from, besides the enemies that it knows of.
    danger: Option<Position>,
    pub legs: VecDeque<Leg>,
    basis: Option<Basis>,
    stint: Stint,
    /// Of the whole way that is left. It outlasts legs and plans, which a body that is getting
    /// nowhere may go through without end.
    stall: Stall,
    jams: u8,
    squeeze: Squeeze,
}

/// For how long a distance has not been shorter than ever.
#[derive(Clone, Copy, Debug, Default, Serialize)]
struct Stall {
    least_m: Option<f64>,
    seconds: f64,
}

impl Stall {
    fn note(&mut self, distance_m: f64, stride_m: f64, seconds: f64) {
        self.seconds += seconds;
        // After a wait it takes more, or inching forward would pass for getting on.
        let needed_m = stride_m * (self.seconds / seconds / 4.0).min(MOST_STRIDES_NEEDED);
        if self.least_m.is_none_or(|least_m| distance_m < least_m - needed_m) {
            *self = Self { least_m: Some(distance_m), seconds: 0.0 };
        }
    }
}

#[derive(Clone, Copy, Debug, Serialize)]
enum Goal {
    /// With the posture to take there.
    Place(Position, Option<Posture>),
    /// With the lowest posture that will do. It becomes a place once one is found.
    Cover(Posture),
}

/// What the present route was planned on.
#[derive(Clone, Debug, Serialize)]
struct Basis {
    planned: u64,
    /// Doors learnt of before this tick are allowed for.
    checked: u64,
    threats: Vec<(usize, Position)>,
    /// Where the journey left the body, which an interrupt or the director may since have moved.
    position: Position,
}

/// How it is getting on with the present leg.
#[derive(Clone, Debug, Default, Serialize)]
struct Stint {
    stall: Stall,
    opening_ticks: u64,
    was_jostled: bool,
}

/// Why a route is planned.
enum Cause {
    /// There is none yet, the body was moved, or a known threat has moved.
    Routine,
    News(&'static str),
    /// It was jostled to where a wall is between it and its waypoint.
    Walled,
    Jammed,
}

impl Journey {
    pub fn to(place: Position, gait: Gait, stealth: f64, opens_doors: bool) -> Self {
        let (goal, legs, stint) = (Goal::Place(place, None), VecDeque::new(), Stint::default());
        Self {
            goal,
            gait,
            stealth,
            opens_doors,
            danger: None,
            legs,
            basis: None,
            stint,
            stall: Stall::default(),
            jams: 0,
            squeeze: Squeeze::default(),
        }
    }

    /// It runs, by the quickest way.
    pub fn to_cover(danger: Position, lowest: Posture) -> Self {
        Self {
            goal: Goal::Cover(lowest),
            danger: Some(danger),
            ..Self::to(danger, Gait::Run, 0.0, true)
        }
    }

    /// A failure is the planner's reason.
    pub fn advance(
        &mut self,
        world: &mut Sandbox,
        runtime: &Runtime,
        doer: usize,
    ) -> Result<Progress, String> {
        // Two stacks of one agent do not make it twice as fast.
        if world.bodies[doer].motion.tick == Some(world.tick) {
            return Ok(Progress::Running);
        }
        if let Some(cause) = self.cause_to_plan(world, doer) {
            match cause {
                Cause::Walled => {}
                Cause::Jammed => (self.stall, self.jams) = (Stall::default(), self.jams + 1),
                Cause::Routine => self.stall = Stall::default(),
                Cause::News(news) => {
                    self.stall = Stall::default();
                    world.tell(doer, format!("plans again, as {news}"));
                }
            }
            self.plan(world, doer)?;
        }
        self.walk(world, runtime, doer);
        let body = &mut world.bodies[doer];
        if let Some(basis) = &mut self.basis {
            (basis.position, basis.checked) = (body.position, world.tick);
        }
        if !self.legs.is_empty() {
            return Ok(Progress::Running);
        }
        if let Goal::Place(_, Some(posture)) = self.goal {
            body.posture = posture;
        }
        Ok(Progress::Done)
    }

    fn cause_to_plan(&self, world: &Sandbox, doer: usize) -> Option<Cause> {
        let (me, Some(basis), Some(leg)) = (&world.bodies[doer], &self.basis, self.legs.front())
        else {
            return Some(Cause::Routine);
        };
        if me.position != basis.position {
            return Some(Cause::Routine);
        }
        for (door, (state, _)) in
            me.memory.doors.iter().filter(|(_, (_, tick))| *tick >= basis.checked)
        {
            let is_on_the_way =
                self.legs.iter().any(|it| it.action == Action::GoThroughDoor(*door));
            let is_new_way =
                world.site.first_state(*door) == DoorState::Locked || !self.opens_doors;
            match (is_on_the_way, state) {
                (true, DoorState::Locked) => return Some(Cause::News("a door is locked")),
                (true, DoorState::Shut) => return Some(Cause::News("a door has shut")),
                (false, DoorState::Open | DoorState::Shut)
                    if is_new_way && (self.opens_doors || *state == DoorState::Open) =>
                {
                    return Some(Cause::News("a new way has opened"));
                }
                _ => {}
            }
        }
        // A flight is finished first, as the planner starts on floors and not between them.
        if matches!(leg.action, Action::TakeStairs(_)) {
            return None;
        }
        let is_walled =
            || matches!(world.site.terrain.way(me.position, leg.to.point()), Way::Blocked(_));
        if self.stall.seconds > JAMMED_S {
            return Some(Cause::Jammed);
        }
        if self.stint.stall.seconds > WALLED_S && is_walled() {
            return Some(Cause::Walled);
        }
        if self.stealth <= 0.0 {
            return None;
        }
        let has_waited = world.seconds_since(basis.planned) >= THREAT_PATIENCE_S;
        world.known_threats(me).find_map(|(enemy, position, _)| {
            match basis.threats.iter().find(|(planned_for, _)| *planned_for == enemy) {
                None => Some(Cause::News("a threat has appeared")),
                Some((_, was)) => (has_waited && was.distance_to(position) > THREAT_MOVED_M)
                    .then_some(Cause::Routine),
            }
        })
    }

    fn plan(&mut self, world: &mut Sandbox, doer: usize) -> Result<(), String> {
        if self.jams > MOST_JAMS {
            return Err("the way stays blocked".into());
        }
        world.notice_doors(doer);
        let me = &world.bodies[doer];
        let terrain = world.believed_terrain(me);
        let start = terrain.nearest_footing(me.position, GOAL_LEEWAY_M).unwrap_or(me.position);
        let route = match self.goal {
            Goal::Cover(lowest) => {
                let route = world.cover_for(me, self.danger.unwrap_or(start), lowest)?;
                self.goal = Goal::Place(route.goal, Some(route.posture_at_goal));
                route
            }
            Goal::Place(place, _) => {
                let mut settings = world.settings_for(me, self.stealth);
                settings.door_opening_s = settings.door_opening_s.filter(|_| self.opens_doors);
                let goal = terrain.nearest_footing(place, GOAL_LEEWAY_M).unwrap_or(place);
                world.route_of(me, terrain.plan(start, goal, &settings))?
            }
        };
        let threats =
            world.known_threats(me).map(|(enemy, position, _)| (enemy, position)).collect();
        self.basis = Some(Basis {
            planned: world.tick,
            checked: world.tick,
            threats,
            position: me.position,
        });
        (self.legs, self.stint) = (route.legs.into(), Stint::default());
        // The planner leaves small obstacles to us, and may put a waypoint in one.
        for leg in self.legs.iter_mut().filter(|it| it.action == Action::Move) {
            leg.to = terrain.nearest_footing(leg.to, 1.5).unwrap_or(leg.to);
        }
        Ok(())
    }

    /// One tick's worth, which may span several legs.
    fn walk(&mut self, world: &mut Sandbox, runtime: &Runtime, doer: usize) {
        let (start, mut seconds) = (world.bodies[doer].position, world.tick_seconds);
        let (mut heading, mut gait) = (glam::DVec2::ZERO, self.gait);
        while let Some(&leg) = self.legs.front().filter(|_| seconds > 0.0) {
            let position = world.bodies[doer].position;
            heading = (leg.to.at() - position.at()).normalize_or(heading);
            if self.waits_at_a_door(world, doer, leg) {
                break;
            }
            gait = if leg.pace == Pace::Rush && self.gait == Gait::Walk {
                Gait::Run
            } else {
                self.gait
            };
            let upright = if gait == Gait::Creep { Posture::Crouching } else { Posture::Standing };
            world.bodies[doer].posture =
                if leg.posture == Posture::Prone { Posture::Prone } else { upright };
            let m_per_s = world.speed_of(runtime, doer, gait)
                * world.site.terrain.headway(position, leg.to.point(), leg.action);
            let distance_m = position.at().distance(leg.to.at());
            let stride_m = distance_m.min(m_per_s * seconds);
            if self.stride(world, doer, leg, stride_m, m_per_s) {
                self.legs.pop_front();
                self.stint = Stint::default();
            }
            let has_arrived = world.bodies[doer].position == leg.to;
            seconds = if has_arrived { seconds - stride_m / m_per_s } else { 0.0 };
        }
        world.note_motion(doer, start, heading, gait);
        // The bearing of a waypoint that is underfoot swings with every jostle, so it looks past that.
        let ways = self.legs.iter().map(|it| it.to.at() - world.bodies[doer].position.at());
        let ahead = { ways }.find(|it| it.length() > UNDERFOOT_M);
        if let Some(way) =
            ahead.or((heading != glam::DVec2::ZERO && !self.stint.was_jostled).then_some(heading))
        {
            world.face_the_way(doer, way);
        }
    }

    fn waits_at_a_door(&mut self, world: &mut Sandbox, doer: usize, leg: Leg) -> bool {
        let Action::GoThroughDoor(door) = leg.action else { return false };
        if world.site.is_open(door) || world.bodies[doer].position.distance_to(leg.to) > NEAR_M {
            return false;
        }
        self.stint.opening_ticks += 1;
        if !self.opens_doors {
            world.learn_of_door(doer, door);
        } else if self.stint.opening_ticks >= world.ticks(world.numbers.door_s) {
            // What it learns of a locked door makes it plan again.
            let _ = world.work_door(doer, door, true);
        }
        true
    }

    /// Takes a step toward a leg's waypoint, and says whether the leg is over.
    fn stride(
        &mut self,
        world: &mut Sandbox,
        doer: usize,
        leg: Leg,
        stride_m: f64,
        m_per_s: f64,
    ) -> bool {
        let (from, next) = (world.bodies[doer].position, self.legs.get(1));
        let distance_m = from.at().distance(leg.to.at());
        let straight = if stride_m < distance_m {
            from.at().move_towards(leg.to.at(), stride_m)
        } else {
            leg.to.at()
        };
        if let Action::TakeStairs(_) = leg.action {
            let is_past_halfway = share_along([leg.from.point(), leg.to.point()], straight) > 0.5;
            world.bodies[doer].position =
                if is_past_halfway { leg.to } else { leg.from }.moved_to(straight);
            return world.bodies[doer].position == leg.to;
        }
        // Stairs are entered exactly at their end, past whoever stands there.
        let leads_to_stairs = next.is_some_and(|it| matches!(it.action, Action::TakeStairs(_)));
        let is_at_stairs = leads_to_stairs && distance_m < NEAR_M;
        let stalled_s = self.stall.seconds.max(if is_at_stairs { SQUEEZE_AFTER_S[1] } else { 0.0 });
        self.squeeze.update(stalled_s, world.tick_seconds, || world.is_pressed(doer));
        let to = world.steer(doer, straight, distance_m, m_per_s, self.squeeze);
        world.bodies[doer].position = to;

        let (stint, left_m) = (&mut self.stint, to.at().distance(leg.to.at()));
        stint.was_jostled |= to.at() != straight;
        let beyond_m: f64 = self.legs.iter().skip(1).map(|it| it.from.distance_to(it.to)).sum();
        stint.stall.note(left_m, stride_m, world.tick_seconds);
        self.stall.note(left_m + beyond_m, stride_m, world.tick_seconds);
        let is_unwalled =
            |place: Position| !matches!(world.site.terrain.way(to, place.point()), Way::Blocked(_));
        match next {
            _ if left_m == 0.0 => true,
            _ if !stint.was_jostled || leads_to_stairs => false,
            Some(next) => left_m < NEAR_M && is_unwalled(next.to),
            None => {
                (left_m < NEAR_M || (left_m < CROWDED_GOAL_M && self.squeeze.has_begun()))
                    && is_unwalled(leg.to)
                    && world.is_taken(leg.to, doer)
            }
        }
    }
}

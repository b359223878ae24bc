//! Following the planner's route, and planning again when what it rested on changes.

mod redirecting;
mod routing;

use std::collections::VecDeque;

use sandtable_planner::{Action, DoorState, Leg, Position, Posture, Way};
use sandtable_runtime::{Progress, Runtime};
use serde::Serialize;

use super::steering::{SQUEEZE_AFTER_S, Squeeze};
use crate::Sandbox;
use crate::body::Gait;
use sandtable_planner::geometry::share_along;
use sandtable_site::Planar;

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

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Journey {
    goal: Goal,
    pub gait: Gait,
    stealth: f64,
    opens_doors: bool,
    /// What it hides from, besides the enemies that it knows of, and the lowest posture that will do.
    refuge: Option<(Position, Posture)>,
    pub legs: VecDeque<Leg>,
    basis: Option<Basis>,
    /// Whether it has been given again in a way that the route does not serve.
    is_outdated: bool,
    /// The door that it is opening, and for how many ticks it has been. It outlasts plans.
    opening: Option<(usize, u64)>,
    stint: LegProgress,
    /// The stall on the whole way that is left. It outlasts legs and plans, which a body that is getting
    /// nowhere may go through without end.
    stall: Stall,
    jams: u8,
    squeeze: Squeeze,
    /// The share of its speed that it gives up, to keep its place in a formation.
    #[serde(skip)]
    pub held_back: f64,
}

/// How long a body has come no nearer to its goal.
#[derive(Clone, Copy, Debug, Default, Serialize)]
struct Stall {
    least_m: Option<f64>,
    seconds: f64,
}

impl Stall {
    /// Allows for a way that grows or shrinks as its goal moves, which is neither headway nor a setback.
    fn allow_for(&mut self, added_m: f64) {
        self.least_m = self.least_m.map(|least_m| least_m + added_m);
    }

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
    /// A place, with the posture to take there.
    Place(Position, Option<Posture>),
    /// Cover from a danger, with the lowest posture that will do. It becomes a place once one is found.
    Cover(Position, Posture),
}

/// What the present route was planned on.
#[derive(Clone, Debug, Serialize)]
struct Basis {
    planned: u64,
    /// The tick before which all doors that were learnt of are allowed for.
    checked: u64,
    threats: Vec<(usize, Position)>,
    suspected: Vec<Position>,
    goal: Position,
    /// Where the journey left the body, which an interrupt or the director may since have moved.
    position: Position,
}

impl Basis {
    fn now(world: &Sandbox, doer: usize, goal: Position) -> Self {
        let me = &world.bodies[doer];
        Self {
            planned: world.tick,
            checked: world.tick,
            threats: world
                .known_threats(me)
                .map(|(enemy, position, _)| (enemy, position))
                .collect(),
            suspected: me.memory.suspected.clone(),
            goal,
            position: me.position,
        }
    }
}

/// How it is getting on with the present leg.
#[derive(Clone, Debug, Default, Serialize)]
struct LegProgress {
    stall: Stall,
    was_jostled: bool,
}

/// Why a route is planned.
enum Cause {
    /// There is no route yet, the body was moved, or a known threat has moved.
    Routine,
    News(&'static str),
    /// The body was jostled to where a wall is between it and its waypoint.
    Walled,
    Jammed,
    Redirected,
}

impl Journey {
    pub fn to(place: Position, gait: Gait, stealth: f64, opens_doors: bool) -> Self {
        let (goal, legs, stint) =
            (Goal::Place(place, None), VecDeque::new(), LegProgress::default());
        Self {
            goal,
            gait,
            stealth,
            opens_doors,
            refuge: None,
            legs,
            basis: None,
            is_outdated: false,
            opening: None,
            stint,
            stall: Stall::default(),
            jams: 0,
            squeeze: Squeeze::default(),
            held_back: 0.0,
        }
    }

    /// A run to cover, by the quickest way.
    pub fn to_cover(danger: Position, lowest: Posture) -> Self {
        Self {
            goal: Goal::Cover(danger, lowest),
            refuge: Some((danger, lowest)),
            ..Self::to(danger, Gait::Run, 0.0, true)
        }
    }

    /// Goes on for a tick, after planning anew if need be. A failure is the planner's reason.
    pub fn advance(
        &mut self,
        world: &mut Sandbox,
        runtime: &Runtime,
        doer: usize,
    ) -> Result<Progress, String> {
        if world.bodies[doer].climb.is_some() {
            return Ok(Progress::Running);
        }
        if let Some(cause) = self.cause_to_plan(world, doer) {
            match cause {
                Cause::Walled | Cause::Redirected => {}
                Cause::Jammed => (self.stall, self.jams) = (Stall::default(), self.jams + 1),
                Cause::Routine => self.stall = Stall::default(),
                Cause::News(news) => {
                    self.stall = Stall::default();
                    world.tell(doer, format!("plans again, as {news}"));
                }
            }
            let (position, is_redirected) = (world.bodies[doer].position, self.is_outdated);
            let before_m = self.left_m(position);
            self.plan(world, doer)?;
            if is_redirected {
                self.stall.allow_for(self.left_m(position) - before_m);
            }
        }
        self.walk(world, runtime, doer);
        let body = &mut world.bodies[doer];
        if let Some(basis) = &mut self.basis {
            (basis.position, basis.checked) =
                (body.climb.map_or(body.position, |it| it.to), world.tick);
        }
        if !self.legs.is_empty() || self.is_outdated || body.climb.is_some() {
            return Ok(Progress::Running);
        }
        if let Goal::Place(_, Some(posture)) = self.goal {
            body.posture = posture;
        }
        Ok(Progress::Done)
    }

    /// Adds a leg that begins where the route ends, and makes its end the goal.
    pub fn extend(&mut self, leg: Leg, world: &Sandbox, doer: usize) {
        self.basis.get_or_insert_with(|| Basis::now(world, doer, leg.to)).goal = leg.to;
        self.goal = Goal::Place(leg.to, None);
        self.stall.allow_for(leg.from.distance_to(leg.to));
        self.legs.push_back(leg);
    }

    /// How long the rest of the route is.
    pub fn left_m(&self, position: Position) -> f64 {
        let step =
            |(sum_m, from): (f64, Position), leg: &Leg| (sum_m + from.distance_to(leg.to), leg.to);
        self.legs.iter().fold((0.0, position), step).0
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
        // A flight is finished first, unless the goal now lies back the other way.
        if matches!(leg.action, Action::TakeStairs(_)) {
            let way = leg.to.floor.cmp(&leg.from.floor);
            let leads_on = matches!(self.goal, Goal::Place(place, _) if place.floor.cmp(&leg.from.floor) == way);
            return (self.is_outdated && !leads_on).then_some(Cause::Redirected);
        }
        let is_walled =
            || matches!(world.site.terrain.way(me.position, leg.to.point()), Way::Blocked(_));
        if self.stall.seconds > JAMMED_S {
            return Some(Cause::Jammed);
        }
        if self.is_outdated {
            return Some(Cause::Redirected);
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

    /// Moves a body for one tick, which may span several legs.
    fn walk(&mut self, world: &mut Sandbox, runtime: &Runtime, doer: usize) {
        let (start, mut seconds) = (world.bodies[doer].position, world.tick_seconds);
        let (mut heading, mut gait) = (glam::DVec2::ZERO, self.gait);
        while let Some(&leg) = self.legs.front().filter(|_| seconds > 0.0) {
            let position = world.bodies[doer].position;
            heading = (leg.to.at() - position.at()).normalize_or(heading);
            if leg.action.is_a_climb() {
                world.begin_climb(doer, leg);
                self.legs.pop_front();
                self.stall = Stall::default();
                break;
            } else if self.waits_at_a_door(world, doer, leg) {
                break;
            }
            gait = self.gait.on(&leg);
            let upright = if gait == Gait::Creep { Posture::Crouching } else { Posture::Standing };
            world.bodies[doer].posture =
                if leg.posture == Posture::Prone { Posture::Prone } else { upright };
            let m_per_s = world.speed_of(runtime, doer, gait)
                * (1.0 - self.held_back)
                * world.site.terrain.headway(position, leg.to.point(), leg.action);
            let distance_m = position.at().distance(leg.to.at());
            let stride_m = distance_m.min(m_per_s * seconds);
            if self.stride(world, doer, leg, stride_m, m_per_s) {
                self.legs.pop_front();
                self.stint = LegProgress::default();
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
        let ticks =
            1 + self.opening.filter(|(begun, _)| *begun == door).map_or(0, |(_, ticks)| ticks);
        self.opening = Some((door, ticks));
        if !self.opens_doors {
            world.learn_of_door(doer, door);
        } else if ticks >= world.ticks(world.numbers.door_s) {
            self.opening = None;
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
        // Stairs and climbs are begun exactly at their start, past whoever stands there.
        let ends_exactly = next
            .is_some_and(|it| it.action.is_a_climb() || matches!(it.action, Action::TakeStairs(_)));
        let is_nearly_there = ends_exactly && distance_m < NEAR_M;
        let stalled_s =
            self.stall.seconds.max(if is_nearly_there { SQUEEZE_AFTER_S[1] } else { 0.0 });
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
            _ if !stint.was_jostled || ends_exactly => false,
            // Whoever gets up short of a crawl's end is seen.
            Some(next)
                if leg.posture == Posture::Prone
                    && next.posture != Posture::Prone
                    && share_along([leg.from.point(), leg.to.point()], to.at()) < 1.0 =>
            {
                false
            }
            Some(next) => left_m < NEAR_M && is_unwalled(next.to),
            None => {
                (left_m < NEAR_M || (left_m < CROWDED_GOAL_M && self.squeeze.has_begun()))
                    && is_unwalled(leg.to)
                    && world.is_taken(leg.to, doer)
            }
        }
    }
}

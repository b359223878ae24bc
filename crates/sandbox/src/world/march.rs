//! A team that moves along one route in formation.
//!
//! The route is cut into short stages. Each member walks to its own slot at one stage after another, and slows
//! down while it is further on than the member who is furthest behind.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;
use sandtable_planner::{Action, Leg, Position, Posture, Subject, Terrain, Threat, Way};
use sandtable_runtime::{Progress, Runtime};
use sandtable_site::Planar;
use serde::Serialize;

use super::formation::{Formation, Slot};
use super::journey::Journey;
use crate::{Body, Gait, Sandbox};

const STAGE_M: f64 = 2.0;
/// A member may be this far ahead of its slot at full speed, and stands still at the second distance.
const AHEAD_M: [f64; 2] = [0.5, 2.5];
/// Nobody waits for the others in an enemy's sight. It gives up no more than this share of its speed there.
const MOST_HELD_BACK_IN_SIGHT: f64 = 0.3;
/// A member who has not marched for this long is no longer waited for.
const PATIENCE_S: f64 = 1.0;
/// A known threat that has moved this far is planned for anew, and no more often than so many seconds.
const THREAT_MOVED_M: f64 = 10.0;
const BETWEEN_PLANS_S: f64 = 1.0;
/// How often a member who cannot go on has the route planned anew, before it fails.
const MOST_SETBACKS: u8 = 3;
const WIDEST_M: f64 = 100.0;
/// How closely a member's way is tested for exposure.
const SIGHT_SPACING_M: f64 = 0.1;

/// What the members share.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct March {
    goal: Position,
    formation: Formation,
    /// The bodies, in the order of their slots.
    unit: Vec<usize>,
    /// The tick of the present plan, and how many there have been.
    planned: u64,
    plans: u32,
    /// The enemies whom it avoids, as any member has seen them.
    threats: BTreeMap<usize, (Position, Posture)>,
    #[serde(skip)]
    stages: Arc<[Stage]>,
    /// For each member on its way, how far along the route it would have the leading point be, and when it said so.
    leads: BTreeMap<usize, (f64, u64)>,
}

#[derive(Clone, Copy, Debug)]
pub(crate) struct Stage {
    pub leg: Leg,
    /// The length of the route up to its end.
    along_m: f64,
    /// How far the formation is spread at its end, from 0 to 1.
    spread: f64,
}

/// One member's part in a march.
#[derive(Clone, Debug, Serialize)]
pub(crate) struct Marcher {
    pub goal: Position,
    pub formation: Formation,
    pub gait: Gait,
    pub stealth: f64,
    pub journey: Option<Journey>,
    /// Which of the march's plans it follows, and the last stage that it has set out for.
    plan: (u64, u32),
    stage: usize,
    setbacks: u8,
}

fn stages_of(legs: &[Leg]) -> Vec<Stage> {
    let (mut stages, mut along_m) = (Vec::new(), 0.0);
    for whole in legs {
        let is_divisible = matches!(whole.action, Action::Move | Action::GoThroughDoor(_));
        let count = if is_divisible {
            (whole.from.distance_to(whole.to) / STAGE_M).ceil().max(1.0) as u32
        } else {
            1
        };
        let mut leg = *whole;
        for nth in 1..=count {
            let between = whole
                .to
                .moved_to(whole.from.at().lerp(whole.to.at(), f64::from(nth) / f64::from(count)));
            (leg.to, leg.action) =
                if nth == count { (whole.to, whole.action) } else { (between, Action::Move) };
            along_m += leg.from.distance_to(leg.to);
            stages.push(Stage { leg, along_m, spread: 1.0 });
            leg.from = leg.to;
        }
    }
    stages
}

/// A unit closes up and spreads out at half a right angle, so each stage minds the nearest tight one each way.
fn spread_out(mut stages: Vec<Stage>, reach_m: f64) -> Arc<[Stage]> {
    let is_tight = |stage: &Stage| stage.leg.is_single_file || stage.leg.action != Action::Move;
    let tight: Vec<f64> = stages
        .iter()
        .enumerate()
        .filter(|(nth, it)| is_tight(it) || stages.get(nth + 1).is_some_and(is_tight))
        .map(|(_, it)| it.along_m)
        .collect();
    for stage in &mut stages {
        let next = tight.partition_point(|along_m| *along_m < stage.along_m);
        let gaps = tight[next.saturating_sub(1)..tight.len().min(next + 1)]
            .iter()
            .map(|along_m| (along_m - stage.along_m).abs());
        stage.spread = gaps.map(|gap_m| gap_m / reach_m.max(STAGE_M)).fold(1.0, f64::min);
    }
    stages.into()
}

impl March {
    fn slot(&self, body: usize, stage: usize, world: &Sandbox) -> Slot {
        let rank = self.unit.iter().position(|it| *it == body).unwrap_or(0);
        self.formation.slot(rank, world.numbers.formation_spacing_m, self.stages[stage].spread)
    }

    /// The stage at which a member stops, so that the leading point is at the goal. Nobody stops in a doorway.
    fn last_stage(&self, body: usize, world: &Sandbox) -> usize {
        let end = self.stages.len() - 1;
        let along_m = self.stages[end].along_m - self.slot(body, end, world).behind_m;
        let first = self.stages.partition_point(|stage| stage.along_m < along_m - STAGE_M / 2.0);
        let is_a_stop =
            |stage: &usize| !matches!(self.stages[*stage].leg.action, Action::GoThroughDoor(_));
        if along_m < self.stages[end].along_m {
            (first..end).find(is_a_stop).unwrap_or(end)
        } else {
            end
        }
    }

    /// The stage after the one that a member is nearest to, without a wall between.
    fn stage_ahead_of(&self, position: Position, terrain: &Terrain) -> usize {
        const ROUND_A_WALL_M: f64 = 15.0;
        let gap_m = |stage: &usize| {
            let (start, gap_m) =
                (self.stages[*stage].leg.from, self.stages[*stage].leg.from.distance_to(position));
            let is_near = gap_m < ROUND_A_WALL_M
                && start.floor == position.floor
                && is_unwalled(terrain, position, start);
            if is_near { gap_m } else { gap_m + ROUND_A_WALL_M }
        };
        (0..self.stages.len())
            .map(|stage| (gap_m(&stage), stage))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map_or(0, |it| it.1)
    }

    /// Where a member's slot is at the end of a stage. It is nearer the route if something is in the way.
    fn place(&self, body: usize, stage: usize, world: &Sandbox) -> Position {
        let (terrain, left_m, leg) =
            (&world.site.terrain, self.slot(body, stage, world).left_m, self.stages[stage].leg);
        if leg.action != Action::Move {
            return leg.to;
        }
        // The route's direction is taken over a longer stretch for a slot further out, so that it rounds a corner.
        let span = (left_m.abs() / STAGE_M) as usize;
        let (before, after) = (
            self.stages[stage.saturating_sub(span)].leg.from,
            self.stages[(stage + span + 1).min(self.stages.len() - 1)].leg.to,
        );
        let left = (after.at() - before.at()).normalize_or(DVec2::X).perp();
        let mut places = [1.0, 0.5]
            .into_iter()
            .map(|share| leg.to.moved_to(leg.to.at() + left * left_m * share));
        let free = places.find(|it| {
            terrain.check_footing(*it, Subject::Goal).is_ok() && is_unwalled(terrain, leg.to, *it)
        });
        free.or_else(|| terrain.nearest_footing(leg.to, 1.5)).unwrap_or(leg.to)
    }

    /// Puts the unit in single file wherever the route is hidden and a member's own way beside it is not.
    fn close_up_where_seen(&mut self, world: &Sandbox, threats: &[Threat], reach_m: f64) {
        loop {
            let shows = |stage: usize, body: &usize| {
                let [from, to] = [stage - 1, stage].map(|it| self.place(*body, it, world));
                let count = (from.distance_to(to) / SIGHT_SPACING_M).ceil().max(1.0);
                (0..=count as u32).any(|nth| {
                    let place = to.moved_to(from.at().lerp(to.at(), f64::from(nth) / count));
                    threats.iter().any(|it| {
                        it.eyes.position.distance_to(place) <= it.range_m + SIGHT_SPACING_M
                            && world
                                .site
                                .terrain
                                .can_see(it.eyes, place.eyes(self.stages[stage].leg.posture))
                    })
                })
            };
            let is_hidden = |leg: &Leg| !leg.is_exposed && !leg.is_single_file;
            let seen: Vec<usize> = (1..self.stages.len())
                .filter(|stage| {
                    is_hidden(&self.stages[*stage].leg)
                        && self.unit.iter().any(|body| shows(*stage, body))
                })
                .collect();
            if seen.is_empty() {
                return;
            }
            let mut stages = self.stages.to_vec();
            seen.into_iter().for_each(|stage| stages[stage].leg.is_single_file = true);
            self.stages = spread_out(stages, reach_m);
        }
    }

    /// Whether a member knows of a threat that the route does not allow for.
    fn is_outdated_for(&self, me: &Body, world: &Sandbox) -> bool {
        world.seconds_since(self.planned) >= BETWEEN_PLANS_S
            && world.known_threats(me).any(|(enemy, position, _)| {
                me.memory.sees(enemy)
                    && self
                        .threats
                        .get(&enemy)
                        .is_none_or(|(was, _)| was.distance_to(position) > THREAT_MOVED_M)
            })
    }

    /// Plans from the first member who is on its way, with what the doer knows.
    fn plan(&mut self, world: &Sandbox, doer: usize, stealth: f64) -> Result<(), String> {
        let (me, numbers) = (&world.bodies[doer], &world.numbers);
        let first = self
            .unit
            .iter()
            .find(|body| self.leads.contains_key(body) || **body == doer)
            .unwrap_or(&doer);
        let start =
            world.bodies[*first].climb.map_or(world.bodies[*first].position, |climb| climb.to);
        let mut settings = world.settings_for(me, stealth);
        let own: BTreeMap<usize, _> = world
            .known_threats(me)
            .map(|(enemy, position, posture)| (enemy, (position, posture)))
            .collect();
        self.threats.retain(|enemy, _| !own.contains_key(enemy));
        let told = self.threats.values().filter(|_| stealth > 0.0);
        settings.threats.extend(told.map(|(position, posture)| world.threat(*position, *posture)));
        self.threats.extend(own);
        let reach_m = self.formation.reach_m(self.unit.len(), numbers.formation_spacing_m);
        settings.formation_width_m = if reach_m > 0.0 {
            (2.0 * (reach_m + numbers.body_radius_m)).min(WIDEST_M)
        } else {
            0.0
        };
        let terrain = world.terrain_for_routes(me);
        let [start, goal] = [start, self.goal].map(|end| world.footing_near(me, &terrain, end));
        self.stages = spread_out(
            stages_of(&world.route_of(me, terrain.plan(start, goal, &settings))?.legs),
            reach_m,
        );
        if reach_m > 0.0 && !settings.threats.is_empty() {
            self.close_up_where_seen(world, &settings.threats, reach_m);
        }
        (self.planned, self.plans) = (world.tick, self.plans + 1);
        // How far each has come was measured along the old route.
        self.leads.values_mut().for_each(|(lead_m, _)| *lead_m = f64::MAX);
        Ok(())
    }
}

fn is_unwalled(terrain: &Terrain, from: Position, to: Position) -> bool {
    !matches!(terrain.way(from, to.point()), Way::Blocked(_))
}

impl Marcher {
    pub fn new(goal: Position, formation: Formation, gait: Gait, stealth: f64) -> Self {
        Self { goal, formation, gait, stealth, journey: None, plan: (0, 0), stage: 0, setbacks: 0 }
    }

    fn march_in(&self, world: &Sandbox, doer: usize) -> Option<usize> {
        world.marches.iter().position(|it| {
            (it.goal, it.formation) == (self.goal, self.formation) && it.unit.contains(&doer)
        })
    }

    /// What is left of the unit's route beyond its own journey, if it is the first on its way.
    pub fn route_beyond<'a>(&self, world: &'a Sandbox, doer: usize) -> &'a [Stage] {
        let march = self.march_in(world, doer).map(|march| &world.marches[march]);
        let led = march.filter(|it| {
            (it.planned, it.plans) == self.plan
                && it.unit.iter().find(|body| it.leads.contains_key(body)) == Some(&doer)
        });
        led.and_then(|march| march.stages.get(self.stage + 1..)).unwrap_or_default()
    }

    /// Goes on for a tick. A failure is the planner's reason.
    pub fn advance(
        &mut self,
        world: &mut Sandbox,
        runtime: &Runtime,
        doer: usize,
    ) -> Result<Progress, String> {
        let mut march = match self.march_in(world, doer) {
            Some(march) => world.marches.swap_remove(march),
            None => {
                let (threats, stages, leads) = Default::default();
                let (goal, formation, unit) = (self.goal, self.formation, world.unit_of(doer));
                let mut march =
                    March { goal, formation, unit, planned: 0, plans: 0, threats, stages, leads };
                march.plan(world, doer, self.stealth)?;
                march
            }
        };
        let progress = self.keep_station(&mut march, world, runtime, doer);
        if progress != Ok(Progress::Running) {
            march.leads.remove(&doer);
        }
        world.marches.push(march);
        progress
    }

    fn keep_station(
        &mut self,
        march: &mut March,
        world: &mut Sandbox,
        runtime: &Runtime,
        doer: usize,
    ) -> Result<Progress, String> {
        if self.stealth > 0.0 && march.is_outdated_for(&world.bodies[doer], world) {
            world.tell(doer, "has the team plan again, as a threat has appeared or moved".into());
            march.plan(world, doer, self.stealth)?;
        }
        let me = &world.bodies[doer];
        if march.stages.is_empty() {
            return Ok(Progress::Done);
        } else if me.climb.is_some() {
            march.leads.entry(doer).and_modify(|(_, tick)| *tick = world.tick);
            return Ok(Progress::Running);
        }
        let (last, position) = (march.last_stage(doer, world), me.position);
        if std::mem::replace(&mut self.plan, (march.planned, march.plans)) != self.plan {
            self.journey = None;
            self.stage = march.stage_ahead_of(position, &world.site.terrain).min(last);
        }
        self.set_out(march, world, doer, last);
        let Some(journey) = &mut self.journey else { return Ok(Progress::Done) };

        let Stage { along_m, leg, .. } = march.stages[self.stage];
        let left_m = if journey.legs.is_empty() {
            position.distance_to(leg.to)
        } else {
            journey.left_m(position)
        };
        let lead_m = along_m - left_m + march.slot(doer, self.stage, world).behind_m;
        march.leads.insert(doer, (lead_m, world.tick));
        let ahead_m = lead_m - march.leads.values().map(|it| it.0).fold(lead_m, f64::min);
        let is_in_sight = journey.legs.front().is_some_and(|leg| leg.is_exposed);
        let most = if is_in_sight { MOST_HELD_BACK_IN_SIGHT } else { 1.0 };
        (journey.held_back, journey.gait) =
            (((ahead_m - AHEAD_M[0]) / (AHEAD_M[1] - AHEAD_M[0])).clamp(0.0, most), self.gait);
        if journey.held_back > 0.9 {
            return Ok(Progress::Running);
        }
        match journey.advance(world, runtime, doer) {
            Ok(Progress::Done) if self.stage == last => return Ok(Progress::Done),
            Ok(Progress::Done) => (self.journey, self.stage) = (None, self.stage + 1),
            Err(reason) if self.setbacks == MOST_SETBACKS => return Err(reason),
            Err(_) => {
                self.setbacks += 1;
                march.plan(world, doer, self.stealth)?;
            }
            Ok(_) => {}
        }
        Ok(Progress::Running)
    }

    /// Keeps two legs ahead in its journey, while the next slot can be walked straight to. Otherwise the journey plans the way.
    fn set_out(&mut self, march: &March, world: &Sandbox, doer: usize, last: usize) {
        let leg_to = |stage: usize, from: Position| {
            let (mut leg, to) = (march.stages[stage].leg, march.place(doer, stage, world));
            let is_direct = match leg.action {
                Action::Move => {
                    from.floor == to.floor && is_unwalled(&world.site.terrain, from, to)
                }
                _ => from.distance_to(leg.from) < 0.05,
            };
            (leg.from, leg.to) = (from, to);
            if is_direct { Ok(leg) } else { Err(to) }
        };
        let journey = self.journey.get_or_insert_with(|| {
            let first = leg_to(self.stage, world.bodies[doer].position);
            let mut journey =
                Journey::to(first.map_or_else(|place| place, |leg| leg.to), self.gait, 0.0, true);
            first.into_iter().for_each(|leg| journey.extend(leg, world, doer));
            journey
        });
        while let Some(end) =
            journey.legs.back().filter(|_| journey.legs.len() < 2 && self.stage < last)
            && let Ok(leg) = leg_to(self.stage + 1, end.to)
        {
            journey.extend(leg, world, doer);
            self.stage += 1;
        }
    }
}

impl Sandbox {
    /// Those of a body's team who can move, or with no team, of its group.
    fn unit_of(&self, body: usize) -> Vec<usize> {
        let role = &self.bodies[body].role;
        let is_with = |other: &Body| match role.team.as_str() {
            "" => other.role.name == role.name,
            team => (&other.role.side, other.role.team.as_str()) == (&role.side, team),
        };
        let marches = |other: &usize| {
            *other == body
                || (is_with(&self.bodies[*other]) && !self.bodies[*other].condition().is_out())
        };
        (0..self.bodies.len()).filter(marches).collect()
    }

    /// Forgets the members who have stopped marching, and the marches that have none left.
    pub(crate) fn forget_marchers(&mut self) {
        let oldest = self.tick.saturating_sub(self.ticks(PATIENCE_S).max(1));
        self.marches.retain_mut(|march| {
            march.leads.retain(|_, (_, tick)| *tick >= oldest);
            !march.leads.is_empty()
        });
    }
}

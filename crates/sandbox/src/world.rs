//! The sandbox's state, and how it moves on by a tick.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::DVec2;
use sandtable_rehearsal::World;
use sandtable_runtime::{ActionId, AgentId, Program, Progress, Runtime};
use serde::Serialize;

use crate::activity::Activity;
use crate::ground::Segment;
use crate::numbers::{
    BODY_RADIUS_M, HIT_DAMAGE, SCATTER_DEGREES, SHOT_NOISE_RANGE_M, SHOT_SHOWN_S, SIGHT_RANGE_M,
};
use crate::{Body, Ground};

#[derive(Clone, Debug, Serialize)]
pub struct Sandbox {
    pub ground: Ground,
    /// In the order of their agents' ids.
    pub bodies: Vec<Body>,
    /// Those of the last few ticks.
    pub shots: Vec<Shot>,
    pub(crate) tick: u64,
    pub(crate) tick_seconds: f64,
    pub(crate) running: BTreeMap<ActionId, Running>,
    #[serde(skip)]
    pub(crate) program: Program,
    #[serde(skip)]
    pub(crate) function_names: Arc<[String]>,
    #[serde(skip)]
    news: Vec<(AgentId, String)>,
}

#[derive(Clone, Debug, Serialize)]
pub struct Shot {
    pub line: Segment,
    pub has_hit: bool,
    tick: u64,
}

#[derive(Clone, Debug, Serialize)]
pub(crate) struct Running {
    pub doer: Option<usize>,
    pub activity: Activity,
    pub ticks: u32,
    pub is_suspended: bool,
    pub progress: Progress,
}

impl World for Sandbox {
    fn step(&mut self, runtime: &mut Runtime) -> Vec<(AgentId, String)> {
        self.tick += 1;
        let oldest_shown = self.tick.saturating_sub((SHOT_SHOWN_S / self.tick_seconds) as u64);
        self.shots.retain(|shot| shot.tick > oldest_shown);
        let mut running = std::mem::take(&mut self.running);
        for action in
            running.values_mut().filter(|it| !it.is_suspended && it.progress == Progress::Running)
        {
            action.ticks = action.ticks.saturating_add(1);
            action.progress = action.activity.advance(self, action.doer, action.ticks);
        }
        self.running = running;
        let news = std::mem::take(&mut self.news);
        // Whoever is down decides nothing more, but its body stays.
        for index in 0..self.bodies.len() {
            if !self.bodies[index].is_alive() {
                runtime.halt(self.bodies[index].agent, self);
            }
        }
        news
    }
}

impl Sandbox {
    pub(crate) fn new(ground: Ground, program: &Program) -> Self {
        Self {
            ground,
            bodies: Vec::new(),
            shots: Vec::new(),
            tick: 0,
            tick_seconds: 1.0 / f64::from(program.ticks_per_second()),
            running: BTreeMap::new(),
            program: program.clone(),
            function_names: program.functions().map(str::to_owned).collect(),
            news: Vec::new(),
        }
    }

    pub fn body(&self, agent: AgentId) -> Option<&Body> {
        self.index_of(agent).map(|index| &self.bodies[index])
    }

    pub(crate) fn index_of(&self, agent: AgentId) -> Option<usize> {
        self.bodies.binary_search_by_key(&agent, |body| body.agent).ok()
    }

    pub(crate) fn seconds_since(&self, tick: u64) -> f64 {
        (self.tick - tick) as f64 * self.tick_seconds
    }

    pub(crate) fn tell(&mut self, body: usize, text: String) {
        self.news.push((self.bodies[body].agent, text));
    }

    pub(crate) fn make_noise(&mut self, maker: usize, place: DVec2, range_m: f64) {
        for index in 0..self.bodies.len() {
            let listener = &self.bodies[index];
            if self.bodies[maker].is_enemy_of(listener)
                && listener.position.distance(place) <= range_m
            {
                self.bodies[index].last_noise = Some((self.tick, place));
            }
        }
    }

    /// Fires one round, up to this many degrees to either side, and says whether there was one.
    pub(crate) fn fire(&mut self, shooter: usize, sweep_degrees: f64) -> bool {
        let body = &mut self.bodies[shooter];
        let Some(rounds) = body.rounds.checked_sub(1) else { return false };
        body.rounds = rounds;
        let angle = body.facing + body.stray(sweep_degrees) + body.stray(SCATTER_DEGREES);
        let from = body.position;
        let mut line =
            Segment::new(from, self.ground.reach(from, angle, SIGHT_RANGE_M, body.is_crouching));

        let is_in_the_way = |index: &usize| {
            let other = &self.bodies[*index];
            let is_in_line = *index != shooter
                && other.is_alive()
                && line.distance_to(other.position) <= BODY_RADIUS_M;
            is_in_line && self.bodies[shooter].has_line_to(other, &self.ground)
        };
        let distance = |index: &usize| self.bodies[*index].position.distance(from);
        let victim = (0..self.bodies.len())
            .filter(is_in_the_way)
            .min_by(|a, b| distance(a).total_cmp(&distance(b)));
        if let Some(victim) = victim {
            line.to = from.move_towards(line.to, distance(&victim));
            self.wound(shooter, victim);
        }
        self.shots.push(Shot { line, has_hit: victim.is_some(), tick: self.tick });
        self.make_noise(shooter, from, SHOT_NOISE_RANGE_M);
        if rounds == 0 {
            self.tell(shooter, "has emptied the magazine".into());
        }
        true
    }

    fn wound(&mut self, shooter: usize, victim: usize) {
        let body = &mut self.bodies[victim];
        body.health = (body.health - HIT_DAMAGE * (1.0 - body.armor)).max(0.0);
        let text = format!("hits {}, whose health is now {:.0}", body.name, body.health);
        self.tell(shooter, text);
        if !self.bodies[victim].is_alive() {
            self.tell(victim, "goes down".into());
        }
    }
}

//! The sandbox's state, and how it moves on by a tick.

mod activity;
pub(crate) mod blasts;
mod bombs;
mod climbing;
mod corners;
mod crowd;
mod custody;
mod doors;
mod events;
pub(crate) mod firing;
mod formation;
mod functions;
pub(crate) mod grenades;
pub(crate) mod hearing;
mod hosting;
mod items;
mod journey;
mod march;
mod percepts;
pub(crate) mod play;
mod recorded_view;
mod repeating;
pub(crate) mod sight;
mod steering;
mod suppression;
mod tasks;
mod threats;

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use sandtable_planner::Leg;
use sandtable_rehearsal::scenario::ScenarioState;
use sandtable_rehearsal::{
    BodyView, Input, LogEntries, MappedWorld, Percept, ViewEncoder, World, run_events,
};
use sandtable_runtime::{ActionId, AgentId, Fault, HostCall, Program, Progress, Runtime, Value};
use serde::Serialize;

use crate::body::Allegiance;
use crate::nearby::Nearby;
use crate::{Blast, Body, Cloud, Gait, Item, Noise, Player, Shot, Thrown};
use activity::{Activity, Running};
use functions::Function;
use glam::DVec2;
use repeating::Cancelled;
use sandtable_model::expression::quote_text;
use sandtable_planner::Position;
use sandtable_rehearsal::Explanation;
use sandtable_site::{Numbers, Planar, Site, position_of};

/// How long shots, blasts and noises stay in the lists that the view draws.
const SHOWN_S: f64 = 2.0;

#[derive(Clone, Debug, Serialize)]
pub struct Sandbox {
    pub site: Site,
    /// The bodies, in the order of their agents' ids.
    pub bodies: Vec<Body>,
    pub grenades: Vec<Thrown>,
    pub clouds: Vec<Cloud>,
    pub shots: Vec<Shot>,
    pub blasts: Vec<Blast>,
    pub noises: Vec<Noise>,
    /// The map's items, in its order.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub items: Vec<Item>,
    /// Whether each of the map's devices is on.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub devices: Vec<bool>,
    pub player: Option<Player>,
    /// The bodies that have ever been played. No rule reads it, so it is no part of the state.
    #[serde(skip)]
    pub(crate) played: std::collections::BTreeSet<usize>,
    pub is_night: bool,
    #[serde(flatten)]
    pub(crate) scenario: ScenarioState,
    pub(crate) tick: u64,
    pub(crate) tick_seconds: f64,
    pub(crate) running: BTreeMap<ActionId, Running>,
    /// Each body's actions that may yet be given again.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(crate) cancelled: BTreeMap<usize, Vec<Cancelled>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) marches: Vec<march::March>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) reports: Vec<tasks::TaskReport>,
    /// What the scored agent has looked at. No rule reads it, so it is no part of the state.
    #[serde(skip)]
    pub(crate) corner_checks: corners::CornerChecks,
    /// The errors found in this tick that stop their agents.
    #[serde(skip)]
    faults: BTreeMap<AgentId, Fault>,
    /// The agents that have been stopped for an attribute, so that each is stopped once.
    #[serde(skip)]
    has_wrong_attribute: BTreeSet<AgentId>,
    pub(crate) fresh_noises: Vec<Noise>,
    pub(crate) grenades_thrown: u32,
    /// The bombs of air strikes, each with the tick on which it lands.
    pub(crate) falling: Vec<(u64, sandtable_planner::Position)>,
    #[serde(skip)]
    pub numbers: Arc<Numbers>,
    /// Where each of the cast starts.
    #[serde(skip)]
    pub(crate) starts: Arc<[Start]>,
    #[serde(skip)]
    pub(crate) program: Program,
    /// By the program's numbering. It may have functions that the sandbox lacks.
    #[serde(skip)]
    pub(crate) functions: Arc<[(String, Option<Function>)]>,
    #[serde(skip)]
    pub(crate) nearby: Nearby,
    /// Only a crowd needs it, and files it for each round of glances.
    #[serde(skip)]
    pub(crate) nearby_grenades: Nearby,
}

impl World for Sandbox {
    fn take_faults(&mut self) -> Vec<(AgentId, Fault)> {
        std::mem::take(&mut self.faults).into_iter().collect()
    }

    fn step(&mut self, runtime: &mut Runtime) -> LogEntries {
        self.tick += 1;
        self.forget_the_past();
        self.announce_a_crowd();
        self.forget_marchers();
        let mut running = std::mem::take(&mut self.running);
        for action in
            running.values_mut().filter(|it| !it.is_suspended && it.progress == Progress::Running)
        {
            if !action.doer.is_some_and(|doer| self.is_played(doer)) {
                action.advance_by(1, self, runtime);
            }
        }
        self.running = running;
        self.make_up_for_the_cancelled(runtime);
        self.move_the_player(runtime);
        self.carry_on_climbing();
        self.lead_captives();
        self.refile();
        self.move_items_and_devices();
        self.move_grenades();
        self.drop_bombs();
        self.glance_in_turn();
        self.with_stand_in_host(|it, sandbox| it.step(runtime, sandbox));
        run_events(self, runtime);
        self.follow_tasks();
        self.check_corners();
        self.suppress(runtime);
        self.spread_noises(runtime);
        // Whoever is down decides nothing more, but its body stays.
        for index in 0..self.bodies.len() {
            if !self.bodies[index].is_alive() {
                runtime.halt(self.bodies[index].agent, self);
            }
        }
        std::mem::take(&mut self.scenario.log_entries)
    }

    fn apply_input(&mut self, input: &Input) -> bool {
        input.read().map(|input| self.obey(&input)).is_some()
    }

    fn facts(&self, agent: AgentId) -> Vec<String> {
        let Some(own) = self.index_of(agent) else { return Vec::new() };
        let (map, call) =
            (&self.site.map, |function, name: &str| format!("{function}({})", quote_text(name)));
        let custody =
            if self.captor_of(own).is_some() { "IsCaught(Me())" } else { "not IsCaught(Me())" };
        let switched = map
            .devices
            .iter()
            .zip(&self.devices)
            .filter(|(device, is_on)| device.on != **is_on && self.played.contains(&own));
        let devices = switched
            .map(|(device, is_on)| call(if *is_on { "IsOn" } else { "not IsOn" }, &device.name));
        let custody = (self.played.contains(&own) || self.captor_of(own).is_some())
            .then(|| custody.to_owned());
        custody
            .into_iter()
            .chain(self.carried_by(own).map(|item| call("IsCarrying", self.item_name(item))))
            .chain(devices)
            .collect()
    }

    fn write_state(&self, out: &mut Vec<u8>) {
        #[derive(Serialize)]
        struct State<'a> {
            #[serde(flatten)]
            sandbox: &'a Sandbox,
            triggered: &'a [Option<(u64, bool)>],
        }
        let state = State { sandbox: self, triggered: &self.scenario.triggered };
        serde_json::to_writer(out, &state).expect("the sandbox's state is plain data");
    }

    fn scenario(&self) -> Option<&ScenarioState> {
        Some(&self.scenario)
    }

    fn scenario_mut(&mut self) -> Option<&mut ScenarioState> {
        Some(&mut self.scenario)
    }

    fn mapped_world(&self) -> &dyn MappedWorld {
        self
    }

    fn ask(&self, call: HostCall) -> Result<Value, Fault> {
        self.answer(call)
    }

    fn adopt(&mut self, program: &Program, edited: &dyn World) {
        self.program = program.clone();
        self.functions = functions_of(&self.program);
        let has_the_same_plot = self.scenario.adopt(edited.scenario());
        // The edit may have taken the scenario's map away.
        if let Some(edited) = edited.downcast::<Self>() {
            self.numbers = edited.numbers.clone();
            if has_the_same_plot {
                self.starts = edited.starts.clone();
            }
        }
    }

    fn view_encoder(&self) -> Option<Box<dyn ViewEncoder>> {
        Some(Box::<recorded_view::Encoder>::default())
    }

    fn apply_view(&mut self, changes: &str) -> bool {
        self.move_on_as_recorded(changes).is_some()
    }

    fn looks_like(&self, other: &dyn World) -> bool {
        let Some(other) = other.downcast::<Self>() else { return false };
        let look = |it: &Body| {
            (it.position, it.facing, it.posture, it.health, it.condition(), it.arms.rounds_fired)
        };
        let grenades =
            |world: &Self| world.grenades.iter().map(|it| it.position).collect::<Vec<_>>();
        self.bodies.iter().map(look).eq(other.bodies.iter().map(look))
            && grenades(self) == grenades(other)
            && (&self.items, &self.devices) == (&other.items, &other.devices)
            && self.site.terrain.door_states() == other.site.terrain.door_states()
    }

    fn percepts(&self, agent: AgentId, tell: &mut dyn FnMut(Percept)) {
        if let Some(me) = self.body(agent).filter(|it| it.is_alive()) {
            self.tell_percepts(me, tell);
        }
    }

    fn body_view(&self, agent: AgentId) -> Option<BodyView<'_>> {
        self.body(agent).map(|body| BodyView {
            name: &body.name,
            role: &body.role,
            condition: body.condition(),
            is_stunned: self.is_stunned(body),
            health: body.health,
            position: body.position.point(),
            floor: body.position.floor,
        })
    }

    fn played_agent(&self) -> Option<AgentId> {
        self.player.as_ref().map(|player| self.bodies[player.body].agent)
    }

    fn input_to_play(&self, agent: Option<AgentId>) -> Option<Input> {
        let Some(agent) = agent else { return Some(crate::Input::HandBack.into()) };
        self.body(agent)?.is_alive().then(|| crate::Input::TakeOver(agent).into())
    }

    fn explain_halt(&self, agent: AgentId) -> Option<String> {
        self.body(agent).filter(|it| !it.is_alive()).map(|_| "was down".to_owned())
    }

    fn explain_answer(
        &self,
        agent: AgentId,
        predicate: &str,
        given: &[Value],
    ) -> Option<Explanation> {
        let own =
            self.scenario.stand_in_host.explain_answer(agent, predicate).map(Explanation::from);
        own.or_else(|| self.reason_for(self.body(agent)?, predicate, given))
    }

    fn explain_action(&self, action: ActionId) -> Option<String> {
        self.scenario
            .stand_in_host
            .explain_action(action)
            .or_else(|| self.running.get(&action)?.explain(self))
    }
}

fn functions_of(program: &Program) -> Arc<[(String, Option<Function>)]> {
    program.functions().map(|name| (name.to_owned(), functions::named(name))).collect()
}

impl Sandbox {
    pub(crate) fn new(
        site: Site,
        numbers: Numbers,
        scenario: ScenarioState,
        starts: Vec<Start>,
        program: &Program,
    ) -> Self {
        Self {
            scenario,
            starts: starts.into(),
            items: site.map.items.iter().map(|it| Item::lying_at(position_of(it.at))).collect(),
            devices: site.map.devices.iter().map(|it| it.on).collect(),
            site,
            bodies: Vec::new(),
            grenades: Vec::new(),
            clouds: Vec::new(),
            shots: Vec::new(),
            blasts: Vec::new(),
            noises: Vec::new(),
            player: None,
            played: Default::default(),
            is_night: false,
            tick: 0,
            tick_seconds: 1.0 / f64::from(program.ticks_per_second()),
            running: BTreeMap::new(),
            cancelled: BTreeMap::new(),
            marches: Vec::new(),
            reports: Vec::new(),
            corner_checks: corners::CornerChecks::default(),
            faults: BTreeMap::new(),
            has_wrong_attribute: BTreeSet::new(),
            fresh_noises: Vec::new(),
            grenades_thrown: 0,
            falling: Vec::new(),
            numbers: Arc::new(numbers),
            program: program.clone(),
            functions: functions_of(program),
            nearby: Nearby::default(),
            nearby_grenades: Nearby::default(),
        }
    }

    fn forget_the_past(&mut self) {
        let [oldest_shown, oldest_cloud] = [SHOWN_S, self.numbers.smoke_s]
            .map(|seconds| self.tick.saturating_sub(self.ticks(seconds)));
        self.shots.retain(|it| it.tick >= oldest_shown);
        self.blasts.retain(|it| it.tick >= oldest_shown);
        self.noises.retain(|it| it.tick >= oldest_shown);
        self.clouds.retain(|it| it.tick >= oldest_cloud);
    }

    pub fn body(&self, agent: AgentId) -> Option<&Body> {
        self.index_of(agent).map(|index| &self.bodies[index])
    }

    pub(crate) fn index_of(&self, agent: AgentId) -> Option<usize> {
        // It is there unless a behavior has made an agent, which has no body.
        let usual = (agent.0 as usize).wrapping_sub(1);
        if self.bodies.get(usual).is_some_and(|it| it.agent == agent) {
            return Some(usual);
        }
        self.bodies.binary_search_by_key(&agent, |body| body.agent).ok()
    }

    /// What is left of the route of each body that is on its way, and how it goes where it is not exposed.
    pub fn routes(&self) -> impl Iterator<Item = (&Body, Gait, impl Iterator<Item = &Leg>)> {
        let cancelled = self.cancelled.values().flatten().map(|cancelled| &cancelled.running);
        let repeated = cancelled.filter(|running| running.is_repeated);
        self.running.values().filter(|it| !it.is_suspended).chain(repeated).filter_map(|it| {
            let (doer, journey) =
                (it.doer.filter(|doer| !self.is_played(*doer))?, it.activity.journey()?);
            let beyond = match &it.activity {
                Activity::March(marcher) => marcher.route_beyond(self, doer),
                _ => &[],
            };
            Some((
                &self.bodies[doer],
                journey.gait,
                journey.legs.iter().chain(beyond.iter().map(|stage| &stage.leg)),
            ))
        })
    }

    /// Where a body was so many ticks ago, up to one, for a view that moves smoothly between ticks.
    pub fn position_before(&self, body: &Body, ticks: f64) -> DVec2 {
        let velocity =
            if body.motion.tick == Some(self.tick) { body.motion.velocity } else { DVec2::ZERO };
        body.position.at() - velocity * ticks * self.tick_seconds
    }

    pub fn is_stunned(&self, body: &Body) -> bool {
        self.tick < body.stunned_until
    }

    pub fn is_deaf(&self, body: &Body) -> bool {
        self.tick < body.deaf_until
    }

    pub fn seconds_since(&self, tick: u64) -> f64 {
        self.tick.saturating_sub(tick) as f64 * self.tick_seconds
    }

    pub(crate) fn ticks(&self, seconds: f64) -> u64 {
        (seconds / self.tick_seconds).round() as u64
    }

    /// From 0 to 1. A project may have declared it anew as something else, and then it is middling.
    /// A behavior that has set it to any other number is stopped by an error.
    pub(crate) fn attribute(&mut self, runtime: &Runtime, body: usize, name: &str) -> f64 {
        const MIDDLING: f64 = 0.5;
        let agent = self.bodies[body].agent;
        let value = runtime.agent(agent).and_then(|agent| agent.global(name)?.as_float());
        let value = value.unwrap_or(MIDDLING);
        if (0.0..=1.0).contains(&value) {
            return value;
        }
        if self.has_wrong_attribute.insert(agent) {
            let remedy = format!("keep it within those, as with `Clamp({name}, 0, 1)`");
            let message =
                format!("the attribute `{name}` must be from 0 to 1, not {value}; {remedy}");
            self.faults.entry(agent).or_insert_with(|| Fault::new(message));
        }
        MIDDLING
    }

    pub(crate) fn refile(&mut self) {
        let bodies = &self.bodies;
        self.nearby
            .refile(bodies.len(), |body| (bodies[body].position, bodies[body].allegiance.side));
    }

    pub(crate) fn tell(&mut self, body: usize, text: String) {
        self.scenario.log_entries.push((Some(self.bodies[body].agent), text));
    }

    /// A whole clause, about something that is no agent's doing.
    pub(crate) fn announce(&mut self, text: String) {
        self.scenario.announce(text);
    }
}

/// Where one of the cast starts, and whose side it is on.
pub(crate) type Start = (Position, Allegiance);

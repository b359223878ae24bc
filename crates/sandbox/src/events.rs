//! What a scenario has planned: who arrives, and what happens when.

use std::sync::Arc;

use sandtable_model::Choices;
use sandtable_model::scenario::{Effect, Event, Participant, Trigger};
use sandtable_planner::{Position, Posture};
use sandtable_runtime::{AgentId, Runtime, Spawn, Value};

use crate::{Body, Planar, Sandbox, position_of};

#[derive(Debug, Default)]
pub(crate) struct Script {
    pub seed: u64,
    pub cast: Vec<Entrant>,
    /// Each with the value that it sets, if it sets one.
    pub events: Vec<(Event, Value)>,
}

/// One agent, ready to be put on the map.
#[derive(Debug)]
pub(crate) struct Entrant {
    pub name: String,
    pub role: Arc<Participant>,
    pub position: Position,
    pub spawn: Spawn,
}

impl Entrant {
    pub fn answers_to(&self, who: &str) -> bool {
        self.name == who || self.role.answers_to(who)
    }
}

impl Script {
    /// Whether the same agents meet the same events, whatever values they are given.
    pub fn has_the_plot_of(&self, other: &Self) -> bool {
        self.cast.iter().map(|it| &it.name).eq(other.cast.iter().map(|it| &it.name))
            && self.events.iter().map(|it| &it.0).eq(other.events.iter().map(|it| &it.0))
    }
    pub fn comes_later(&self, entrant: &Entrant) -> bool {
        self.events
            .iter()
            .any(|(it, _)| matches!(&it.effect, Effect::Arrive { who } if entrant.answers_to(who)))
    }
}

impl Sandbox {
    pub(crate) fn admit(&mut self, agent: AgentId, Entrant { name, role, position, .. }: &Entrant) {
        let position = self.site.terrain.nearest_footing(*position, 1.0).unwrap_or(*position);
        self.bodies.push(Body::new(
            agent,
            name.clone(),
            role.clone(),
            position,
            &self.numbers,
            self.script.seed,
        ));
    }

    /// So that newcomers know their surroundings on their first turn.
    pub(crate) fn open_eyes(&mut self, first: usize) {
        self.nearby.refile(&self.bodies);
        (first..self.bodies.len()).for_each(|body| self.glance(body));
    }

    pub(crate) fn run_events(&mut self, runtime: &mut Runtime) {
        let script = self.script.clone();
        for (index, (event, value)) in script.events.iter().enumerate() {
            if self.triggered[index].is_none() && self.holds(&event.when) {
                self.triggered[index] = Some((self.tick, false));
            }
            if let Some((tick, false)) = self.triggered[index]
                && self.tick - tick >= self.ticks(event.delay)
            {
                self.triggered[index] = Some((tick, true));
                self.bring_about(&event.effect, value, runtime);
            }
        }
    }

    fn called<'a>(&'a self, who: &'a str) -> impl Iterator<Item = (usize, &'a Body)> {
        self.bodies.iter().enumerate().filter(move |(_, body)| body.answers_to(who))
    }

    fn marker(&self, name: &str) -> Option<Position> {
        self.site.map.marker(name).map(position_of)
    }

    fn holds(&self, trigger: &Trigger) -> bool {
        match trigger {
            Trigger::Time { seconds } => self.tick >= self.ticks(*seconds),
            Trigger::Reaches { who, marker, within } => self.marker(marker).is_some_and(|marker| {
                self.called(who).any(|(_, it)| {
                    it.position.floor == marker.floor && it.position.distance_to(marker) <= *within
                })
            }),
            Trigger::Sees { who, whom } => self.called(who).any(|(_, Body { memory, .. })| {
                memory
                    .contacts
                    .keys()
                    .any(|other| memory.sees(*other) && self.bodies[*other].answers_to(whom))
            }),
            Trigger::Fires { who } => self.called(who).any(|(_, it)| it.arms.rounds_fired > 0),
            Trigger::Hurt { who } => self.called(who).any(|(_, it)| it.is_wounded),
            Trigger::Defeated { who } => {
                self.called(who).next().is_some()
                    && self.called(who).all(|(_, it)| it.condition().is_out())
            }
            Trigger::Opens { door } => {
                self.site.map.door(door).is_some_and(|door| self.site.is_open(door))
            }
        }
    }

    fn bring_about(&mut self, effect: &Effect, value: &Value, runtime: &mut Runtime) {
        let bodies = |who: &str| self.called(who).map(|(index, _)| index).collect::<Vec<_>>();
        match effect {
            Effect::End { outcome } => {
                self.announce(if outcome.is_empty() {
                    "the scenario ends".into()
                } else {
                    format!("the scenario ends: {outcome}")
                });
                self.outcome.get_or_insert_with(|| outcome.clone());
            }
            Effect::Arrive { who } => self.bring_on(who, runtime),
            Effect::Order { who, orders } => {
                for body in bodies(who) {
                    self.bodies[body].orders.clone_from(orders);
                    self.tell(body, "gets new orders".into());
                }
            }
            Effect::Set { who, name, .. } => {
                for body in bodies(who) {
                    if runtime.set_global(self.bodies[body].agent, name, value.clone()).is_ok() {
                        self.tell(body, format!("now has {name} at {}", self.program.print(value)));
                    }
                }
            }
            Effect::Door { door: name, state } => {
                if let Some(door) = self.site.map.door(name) {
                    self.change_door(door, *state, None);
                    self.announce(format!(
                        "the door {name} is now {}",
                        state.name().to_lowercase()
                    ));
                }
            }
            Effect::Noise { sound, marker } => {
                if let Some(position) = self.marker(marker) {
                    self.make_noise(*sound, position, None);
                    self.announce(format!("there is a noise at {marker}: {}", sound.name()));
                }
            }
            Effect::Blast { grenade, marker } => {
                if let Some(position) = self.marker(marker) {
                    self.set_off(*grenade, position.eyes(Posture::Prone));
                }
            }
            Effect::Bomb { marker, seconds } => {
                if let Some(position) = self.marker(marker) {
                    self.plant_bomb(position, *seconds);
                    self.announce(format!("a bomb is planted at {marker}"));
                }
            }
            Effect::AirStrike { marker } => {
                if let Some(position) = self.marker(marker) {
                    self.call_air_strike(position);
                    self.announce(format!("an aircraft heads for {marker}"));
                }
            }
            Effect::Light { night } => {
                self.is_night = *night;
                self.announce(format!("it is now {}", if *night { "night" } else { "day" }));
            }
        }
    }

    fn bring_on(&mut self, who: &str, runtime: &mut Runtime) {
        let (script, first) = (self.script.clone(), self.bodies.len());
        for entrant in script.cast.iter().filter(|it| it.answers_to(who)) {
            if self
                .bodies
                .iter()
                .any(|it| it.name == entrant.name && Arc::ptr_eq(&it.role, &entrant.role))
            {
                continue;
            }
            match runtime.spawn(&entrant.spawn.clone().name(&entrant.name)) {
                Ok(agent) => {
                    self.admit(agent, entrant);
                    self.tell(self.bodies.len() - 1, "arrives".into());
                }
                Err(fault) => self.announce(format!("{} cannot start: {fault}", entrant.name)),
            }
        }
        self.open_eyes(first);
    }
}

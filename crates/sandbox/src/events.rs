//! Carries out what a scenario has planned: who arrives, and what happens when.

use sandtable_model::map::DoorState;
use sandtable_model::scenario::{Effect, Event, Trigger};
use sandtable_model::{Choices, counted};
use sandtable_planner::{Position, Posture};
use sandtable_rehearsal::World;
use sandtable_runtime::{AgentId, Runtime, Value};

use crate::script::ScenarioAgent;
use crate::{Body, Planar, Sandbox, position_of};

impl Sandbox {
    /// By its place in the cast.
    pub(crate) fn admit(&mut self, agent: AgentId, scenario_agent: usize) {
        self.admitted.insert(scenario_agent);
        let script = self.script.clone();
        let ScenarioAgent { name, role, allegiance, position, values, .. } =
            &script.cast[scenario_agent];
        for (name, value) in values {
            // Those of the whole world were set at the start, whoever came when.
            if self.stand_in_host.stand_ins().value(name).is_some_and(|it| !it.is_shared) {
                self.stand_in_host.set(name, Some(agent), value.clone());
            }
        }
        if !script.has_map {
            self.bodiless.insert(agent, scenario_agent);
            return;
        }
        let position = self.site.terrain.nearest_footing(*position, 1.0).unwrap_or(*position);
        self.bodies.push(Body::new(
            agent,
            name.clone(),
            role.clone(),
            *allegiance,
            position,
            &self.numbers,
            self.script.seed,
        ));
    }

    /// So that newcomers know their surroundings on their first turn.
    pub(crate) fn open_eyes(&mut self, first: usize) {
        self.refile();
        self.glance_round(first..self.bodies.len());
    }

    pub(crate) fn run_events(&mut self, runtime: &mut Runtime) {
        let script = self.script.clone();
        for (index, (event, value)) in script.events.iter().enumerate() {
            if self.triggered[index].is_none() && self.holds(index, &event.when) {
                self.triggered[index] = Some((self.tick, false));
            }
            self.happen_if_due(index, event, value, runtime);
        }
        // One that waited for an arrival later in the list must come before the newcomer's first turn.
        for (index, (event, value)) in script.events.iter().enumerate() {
            self.happen_if_due(index, event, value, runtime);
        }
    }

    fn happen_if_due(&mut self, index: usize, event: &Event, value: &Value, runtime: &mut Runtime) {
        if let Some((tick, false)) = self.triggered[index]
            && self.tick - tick >= self.ticks(event.delay)
            && !self.awaits_an_arrival(&event.effect)
        {
            self.triggered[index] = Some((tick, true));
            self.bring_about(&event.effect, value, runtime);
        }
    }

    /// Whether an effect is for agents of whom none has come yet, so that it would do nothing now.
    fn awaits_an_arrival(&self, effect: &Effect) -> bool {
        let is_shared =
            |name| self.stand_in_host.stand_ins().value(name).is_some_and(|kept| kept.is_shared);
        let who = match effect {
            Effect::Set { name, .. } if is_shared(name) => return false,
            Effect::Set { who, .. } | Effect::Order { who, .. } => who,
            _ => return false,
        };
        !self.admitted.iter().any(|index| self.script.cast[*index].answers_to(who))
    }

    fn called<'a>(&'a self, who: &'a str) -> impl Iterator<Item = (usize, &'a Body)> {
        self.bodies.iter().enumerate().filter(move |(_, body)| body.answers_to(who))
    }

    fn marker(&self, name: &str) -> Option<Position> {
        self.site.map.marker(name).map(position_of)
    }

    fn holds(&self, event: usize, trigger: &Trigger) -> bool {
        match trigger {
            Trigger::Holds { .. } => self.conditions[event]
                .as_ref()
                .is_some_and(|it| self.stand_in_host.holds(it, event as u64)),
            Trigger::Time { seconds } => self.tick >= self.ticks(*seconds),
            Trigger::Reaches { who, marker, within } => self.marker(marker).is_some_and(|marker| {
                self.called(who).any(|(_, it)| {
                    it.position.floor == marker.floor && it.position.distance_to(marker) <= *within
                })
            }),
            Trigger::Sees { who, whom } => self.called(who).any(|(_, Body { memory, .. })| {
                memory.in_sight().any(|(other, _)| self.bodies[*other].answers_to(whom))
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
                self.announce_the_absent(who, "the new orders");
            }
            Effect::Set { who, name, value: text } => self.set(who, name, (text, value), runtime),
            Effect::Door { door: name, state } => {
                if let Some(door) = self.site.map.door(name) {
                    self.change_door(door, *state, None);
                    let wanted = state.name().to_lowercase();
                    let closes = matches!(state, DoorState::Shut | DoorState::Locked);
                    self.announce(match closes && self.site.is_open(door) {
                        true => format!(
                            "the door {name} cannot be {wanted}, as its doorway has no door"
                        ),
                        false => format!("the door {name} is now {wanted}"),
                    });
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

    /// A global's value is fixed beforehand, but one of the stand-ins' is worked out now, from its text.
    fn set(&mut self, who: &str, name: &str, (text, value): (&str, &Value), runtime: &mut Runtime) {
        let is_shared = self.stand_in_host.stand_ins().value(name).map(|it| it.is_shared);
        if is_shared == Some(true) {
            let told = match self.stand_in_host.set_to(name, None, text) {
                Ok(value) => format!("{name} is now {value}"),
                Err(cause) => format!("{name} cannot be set: {cause}"),
            };
            return self.announce(told);
        }
        let everyone = self.bodies.iter().map(|it| it.agent).chain(self.bodiless.keys().copied());
        for agent in everyone.filter(|it| self.belongs_to(*it, who)).collect::<Vec<_>>() {
            let told = match is_shared {
                Some(_) => match self.stand_in_host.set_to(name, Some(agent), text) {
                    Ok(value) => format!("now has {name} at {value}"),
                    Err(cause) => format!("cannot have {name} set: {cause}"),
                },
                None => match runtime.set_global(agent, name, value.clone()) {
                    Ok(()) => format!("now has {name} at {}", self.program.print(value)),
                    Err(cause) => format!("cannot have {name} set: {cause}"),
                },
            };
            self.news.push((Some(agent), told));
        }
        self.announce_the_absent(who, &format!("the new value of {name}"));
        self.stand_in_host.look_at(runtime);
    }

    /// An event reaches only those who are there.
    fn announce_the_absent(&mut self, who: &str, what: &str) {
        let meant = self
            .script
            .cast
            .iter()
            .enumerate()
            .filter(|(_, scenario_agent)| scenario_agent.answers_to(who));
        let absent = meant.filter(|(index, _)| !self.admitted.contains(index)).count();
        if absent > 0 {
            self.announce(format!(
                "{} of {who} had not arrived, and missed {what}",
                counted(absent, "agent")
            ));
        }
    }

    fn bring_on(&mut self, who: &str, runtime: &mut Runtime) {
        let (script, first) = (self.script.clone(), self.bodies.len());
        for (index, scenario_agent) in
            script.cast.iter().enumerate().filter(|it| it.1.answers_to(who))
        {
            if self.admitted.contains(&index) {
                continue;
            }
            match runtime.spawn(&scenario_agent.spawn.clone().name(&scenario_agent.name)) {
                Ok(agent) => {
                    self.admit(agent, index);
                    self.news.push((Some(agent), "arrives".into()));
                }
                Err(fault) => {
                    self.announce(format!("{} cannot start: {fault}", scenario_agent.name))
                }
            }
        }
        self.stand_in_host.look_at(runtime);
        self.open_eyes(first);
    }
}

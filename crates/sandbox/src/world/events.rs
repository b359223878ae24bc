//! The parts of a scenario that need a map: bodies for its agents, and most of its triggers and effects.

use sandtable_model::Choices;
use sandtable_model::map::DoorState;
use sandtable_model::scenario::{Effect, Trigger};
use sandtable_planner::{Position, Posture};
use sandtable_rehearsal::ScenarioWorld;
use sandtable_rehearsal::scenario::{ScenarioAgent, ScenarioState};
use sandtable_runtime::AgentId;

use crate::{Body, Sandbox};
use sandtable_site::{Planar, position_of};

impl Sandbox {
    fn called<'a>(&'a self, who: &'a str) -> impl Iterator<Item = (usize, &'a Body)> {
        self.bodies.iter().enumerate().filter(move |(_, body)| body.answers_to(who))
    }

    /// The test comes first, since triggers ask on every tick, and comparing names takes longer.
    fn is_anyone(&self, who: &str, test: impl Fn(&Body) -> bool) -> bool {
        self.bodies.iter().any(|body| test(body) && body.answers_to(who))
    }

    fn marker(&self, name: &str) -> Option<Position> {
        self.site.map.marker(name).map(position_of)
    }
}

impl ScenarioWorld for Sandbox {
    fn scenario_state(&mut self) -> &mut ScenarioState {
        &mut self.scenario
    }

    fn place(&mut self, agent: AgentId, index: usize) {
        let (script, (position, allegiance)) = (&self.scenario.script, self.starts[index]);
        let ScenarioAgent { name, role, .. } = &script.cast[index];
        let position = self.site.terrain.nearest_footing(position, 1.0).unwrap_or(position);
        let (name, role, numbers) = (name.clone(), role.clone(), &self.numbers);
        self.bodies.push(Body::new(agent, name, role, allegiance, position, numbers, script.seed));
    }

    fn finish_arrivals(&mut self, first: usize) {
        self.refile();
        self.glance_round(first..self.bodies.len());
    }

    fn holds(&self, trigger: &Trigger) -> bool {
        match trigger {
            Trigger::Holds { .. } | Trigger::Time { .. } => false,
            Trigger::Reaches { who, marker, within } => self.marker(marker).is_some_and(|marker| {
                self.is_anyone(who, |it| {
                    it.position.floor == marker.floor && it.position.distance_to(marker) <= *within
                })
            }),
            Trigger::Sees { who, whom } => self.called(who).any(|(_, Body { memory, .. })| {
                memory.in_sight().any(|(other, _)| self.bodies[*other].answers_to(whom))
            }),
            Trigger::Fires { who } => self.is_anyone(who, |it| it.arms.rounds_fired > 0),
            Trigger::Hurt { who } => self.is_anyone(who, |it| it.is_wounded),
            Trigger::Defeated { who } => {
                self.is_anyone(who, |it| it.is_out()) && !self.is_anyone(who, |it| !it.is_out())
            }
            Trigger::Reports { who, marker, result } => self.has_reported(who, marker, *result),
            Trigger::Opens { door } => {
                self.site.map.door(door).is_some_and(|door| self.site.is_open(door))
            }
        }
    }

    fn bring_about(&mut self, effect: &Effect) {
        let bodies = |who: &str| self.called(who).map(|(index, _)| index).collect::<Vec<_>>();
        match effect {
            Effect::End { .. } | Effect::Arrive { .. } | Effect::Set { .. } => {}
            Effect::Order { who, orders } => {
                self.give_orders(&bodies(who), orders, None);
                self.scenario.announce_the_absent(who, "the new orders");
            }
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
}

//! The texts of a scenario, with its events and its tests.

use std::collections::BTreeMap;

use sandtable_model::scenario::{Effect, Orders, Trigger};
use sandtable_model::test::Test;
use sandtable_model::training::{Objective, Scoring};
use sandtable_model::{Place, Scenario};

use super::{Purpose, Walk};
use crate::Symbol;

impl Walk<'_> {
    fn first_values(&mut self, owner: &Place, set: &mut BTreeMap<String, String>) {
        self.map(owner, "set", set, |global, _| {
            [Purpose::Names(Symbol::Global(global.into())), Purpose::ValueOf(global.into())]
        });
    }

    fn test(&mut self, place: &Place, test: &mut Test) {
        self.prose(place.field("name"), &mut test.name);
        for (place, change) in place.items("changes", &mut test.changes) {
            self.labels(&place, [("who", &mut change.who), ("population", &mut change.population)]);
            self.field(place.field("behavior"), Purpose::Start, &mut change.behavior);
            self.first_values(&place, &mut change.set);
        }
        for (place, it) in place.items("expect", &mut test.expect) {
            self.label(place.field("who"), &mut it.who);
            for (place, condition) in it.conditions_mut(&place) {
                self.field(place, Purpose::Value("bool".into()), condition);
            }
        }
    }

    pub(super) fn scenario(&mut self, file: &Place, scenario: &mut Scenario) {
        file.items("tests", &mut scenario.tests).for_each(|(place, it)| self.test(&place, it));
        self.scoring(&file.field("scoring"), &mut scenario.scoring);
        self.prose(file.field("help"), &mut scenario.help);
        self.label(file.field("map"), &mut scenario.map);
        for (place, agent) in file.items("agents", &mut scenario.agents) {
            self.label(place.field("name"), &mut agent.name);
            self.field(place.field("behavior"), Purpose::Start, &mut agent.behavior);
            self.labels(
                &place,
                [("population", &mut agent.population), ("roster", &mut agent.roster)],
            );
            self.orders(&place.field("orders"), &mut agent.orders);
            self.first_values(&place, &mut agent.set);
        }
        for (place, event) in file.items("events", &mut scenario.events) {
            self.trigger(&place.field("when"), &mut event.when);
            self.effect(&place.field("do"), &mut event.effect);
        }
    }

    fn orders(
        &mut self,
        place: &Place,
        Orders { marker, patrol, toward, when, until, then, .. }: &mut Orders,
    ) {
        self.labels(place, [("marker", marker), ("patrol", patrol), ("toward", toward)]);
        for (field, trigger) in [("when", when), ("until", until)] {
            trigger.iter_mut().for_each(|trigger| self.trigger(&place.field(field), trigger));
        }
        place.items("then", then).for_each(|(place, task)| self.orders(&place, task));
    }

    fn scoring(&mut self, place: &Place, scoring: &mut Scoring) {
        self.label(place.field("who"), &mut scoring.who);
        self.prose(place.field("briefing"), &mut scoring.briefing);
        for (place, rule) in place.items("rules", &mut scoring.rules) {
            self.prose(place.field("name"), &mut rule.name);
            self.label(place.field("objective"), &mut rule.objective);
            self.field(place.field("that"), Purpose::Value("any".into()), &mut rule.that);
            self.prose(place.field("advice"), &mut rule.advice);
        }
    }

    pub(super) fn objective(&mut self, place: &Place, objective: &mut Objective) {
        self.label(place.field("name"), &mut objective.name);
        self.prose(place.field("notes"), &mut objective.notes);
        for (place, name) in place.items("behaviors", &mut objective.behaviors) {
            self.field(place, Purpose::Names(Symbol::Callable(name.clone())), name);
        }
        place
            .items("scenarios", &mut objective.scenarios)
            .for_each(|(place, name)| self.label(place, name));
    }

    fn trigger(&mut self, place: &Place, trigger: &mut Trigger) {
        match trigger {
            Trigger::Time { .. } => {}
            Trigger::Reaches { who, marker, .. } | Trigger::Reports { who, marker, .. } => {
                self.labels(place, [("who", who), ("marker", marker)])
            }
            Trigger::Sees { who, whom } => self.labels(place, [("who", who), ("whom", whom)]),
            Trigger::Fires { who } | Trigger::Hurt { who } | Trigger::Defeated { who } => {
                self.label(place.field("who"), who)
            }
            Trigger::Opens { door } => self.label(place.field("door"), door),
            Trigger::Holds { that } => {
                let purpose = Purpose::StandIn { of: String::new(), is_answer: false };
                self.field(place.field("that"), purpose, that);
            }
        }
    }

    fn effect(&mut self, place: &Place, effect: &mut Effect) {
        match effect {
            Effect::End { .. } | Effect::Light { .. } => {}
            Effect::Arrive { who } => self.label(place.field("who"), who),
            Effect::Order { who, orders } => {
                self.label(place.field("who"), who);
                self.orders(&place.field("orders"), orders);
            }
            Effect::Set { who, name, value } => {
                self.label(place.field("who"), who);
                self.field(place.field("value"), Purpose::ValueOf(name.clone()), value);
                self.field(place.field("name"), Purpose::Names(Symbol::Global(name.clone())), name);
            }
            Effect::Door { door, .. } => self.label(place.field("door"), door),
            Effect::Noise { marker, .. }
            | Effect::Blast { marker, .. }
            | Effect::Bomb { marker, .. }
            | Effect::AirStrike { marker } => self.label(place.field("marker"), marker),
        }
    }
}

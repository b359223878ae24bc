//! The texts of a scenario, with its events and its tests.

use std::collections::BTreeMap;

use sandtable_model::scenario::{Effect, Orders, Trigger};
use sandtable_model::test::Test;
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
        self.prose(file.field("help"), &mut scenario.help);
        self.label(file.field("map"), &mut scenario.map);
        for (place, agent) in file.items("agents", &mut scenario.agents) {
            self.label(place.field("name"), &mut agent.name);
            self.field(place.field("behavior"), Purpose::Start, &mut agent.behavior);
            self.labels(
                &place,
                [("population", &mut agent.population), ("roster", &mut agent.roster)],
            );
            self.orders(&place, &mut agent.orders);
            self.first_values(&place, &mut agent.set);
        }
        for (place, event) in file.items("events", &mut scenario.events) {
            self.trigger(&place.field("when"), &mut event.when);
            self.effect(&place.field("do"), &mut event.effect);
        }
    }

    fn orders(&mut self, owner: &Place, Orders { marker, patrol, .. }: &mut Orders) {
        self.labels(&owner.field("orders"), [("marker", marker), ("patrol", patrol)]);
    }

    fn trigger(&mut self, place: &Place, trigger: &mut Trigger) {
        match trigger {
            Trigger::Time { .. } => {}
            Trigger::Reaches { who, marker, .. } => {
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
                self.orders(place, orders);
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

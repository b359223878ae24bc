//! Finds the expressions that each kind of document has outside its charts, and says what their values go into.

use std::collections::BTreeMap;

use sandtable_model::experiment::{Experiment, Take, Vary};
use sandtable_model::expression::Role;
use sandtable_model::scenario::{Effect, Trigger};
use sandtable_model::{
    Behavior, Catalog, Document, Parameter, Place, Scenario, StandIns, Variable, paths,
};

use super::{Owner, Unit};
use crate::typing::holders::{Holder, How};
use crate::{Scope, Symbols};

/// Has the checker read texts, and keeps the flows and the calls that it records.
struct Reader<'a> {
    scope: Scope<'a>,
    unit: Unit,
}

impl<'a> Reader<'a> {
    fn new(symbols: &'a Symbols, owner: Owner) -> Self {
        Self { scope: Scope::global(symbols), unit: Unit::new(owner) }
    }

    fn keep(&mut self, text: &Place) {
        self.unit.flows.extend(self.scope.take_flows(text));
        self.unit.callees.extend(std::mem::take(&mut self.scope.callees));
    }

    fn statements(&mut self, text: &str, place: Place) {
        self.scope.check(text, Role::Step);
        self.keep(&place);
    }

    fn value(&mut self, to: &Holder, text: &str, how: How, place: Place) {
        self.scope.flow_of_value(text, to, how);
        self.keep(&place);
    }

    /// Reads a text whose value goes into a global.
    fn bind(&mut self, global: &str, text: &str, how: How, place: Place) {
        self.scope.holder(global).inspect(|holder| self.value(holder, text, how, place));
    }
}

pub(super) fn read(path: &str, document: &Document, symbols: &Symbols) -> Vec<Unit> {
    let file = &Place::file(path);
    match document {
        Document::Behavior(it) => vec![behavior(file, it, symbols)],
        Document::Scenario(it) => vec![scenario(file, it, symbols)],
        Document::Experiment(it) => experiment(file, it, symbols),
        Document::Catalog(it) => vec![catalog(file, it, symbols)],
        Document::StandIns(it) => stand_ins(file, it, symbols),
        Document::Globals(it) => {
            vec![first_values(
                file,
                [("constants", &it.constants), ("variables", &it.variables)],
                symbols,
            )]
        }
        _ => Vec::new(),
    }
}

fn first_values(
    file: &Place,
    lists: [(&'static str, &Vec<Variable>); 2],
    symbols: &Symbols,
) -> Unit {
    let mut reader = Reader::new(symbols, Owner::Project);
    for (list, variables) in lists {
        for (index, variable) in variables.iter().enumerate() {
            reader.bind(
                &variable.name,
                &variable.value,
                How::First,
                file.item(list, index).field("value"),
            );
        }
    }
    reader.unit
}

fn defaults(reader: &mut Reader, function: &str, parameters: &[Parameter], owner: &Place) {
    for (index, parameter) in parameters.iter().enumerate() {
        let holder =
            Holder::Default { function: function.to_owned(), name: parameter.name.clone() };
        reader.value(
            &holder,
            &parameter.default,
            How::Given,
            owner.item("parameters", index).field("default"),
        );
    }
}

fn catalog(file: &Place, catalog: &Catalog, symbols: &Symbols) -> Unit {
    let mut reader = Reader::new(symbols, Owner::Project);
    for (index, action) in catalog.actions.iter().enumerate() {
        defaults(&mut reader, &action.name, &action.parameters, &file.item("actions", index));
    }
    for (index, predicate) in catalog.predicates.iter().enumerate() {
        defaults(
            &mut reader,
            &predicate.name,
            &predicate.parameters,
            &file.item("predicates", index),
        );
    }
    reader.unit
}

fn behavior(file: &Place, behavior: &Behavior, symbols: &Symbols) -> Unit {
    let mut reader = Reader::new(symbols, Owner::Function(behavior.name.clone()));
    defaults(&mut reader, &behavior.name, &behavior.parameters, file);
    for (position, variant) in behavior.variants.iter().enumerate() {
        for (index, Variable { name, value, .. }) in variant.locals.iter().enumerate() {
            let place = file.item("variants", position).item("locals", index).field("value");
            let (behavior, name) = (behavior.name.clone(), name.clone());
            reader.value(
                &Holder::Local { behavior, variant: position, name },
                value,
                How::First,
                place,
            );
        }
    }
    reader.unit
}

fn agent(reader: &mut Reader, behavior: &str, set: &BTreeMap<String, String>, place: &Place) {
    _ = reader.scope.fixed_call(behavior);
    reader.keep(&place.field("behavior"));
    for (global, text) in set {
        reader.bind(global, text, How::Given, place.entry("set", global));
    }
}

fn scenario(file: &Place, scenario: &Scenario, symbols: &Symbols) -> Unit {
    let mut reader = Reader::new(symbols, Owner::Scenario(paths::stem(&file.file).to_owned()));
    for (index, participant) in scenario.agents.iter().enumerate() {
        agent(&mut reader, &participant.behavior, &participant.set, &file.item("agents", index));
    }
    for (index, event) in scenario.events.iter().enumerate() {
        let place = file.item("events", index);
        if let Trigger::Holds { that } = &event.when {
            reader.statements(that, place.field("when").field("that"));
        }
        if let Effect::Set { name, value, .. } = &event.effect {
            reader.bind(name, value, How::Given, place.field("do").field("value"));
        }
    }
    for (index, test) in scenario.tests.iter().enumerate() {
        let place = file.item("tests", index);
        for (index, change) in test.changes.iter().enumerate() {
            agent(&mut reader, &change.behavior, &change.set, &place.item("changes", index));
        }
        for (index, expectation) in test.expect.iter().enumerate() {
            reader.statements(&expectation.that, place.item("expect", index).field("that"));
        }
    }
    reader.unit
}

/// An experiment is part of each scenario that it runs.
fn experiment(file: &Place, experiment: &Experiment, symbols: &Symbols) -> Vec<Unit> {
    let within = |scenario: &String| {
        let mut reader = Reader::new(symbols, Owner::Scenario(scenario.clone()));
        for (index, factor) in experiment.factors.iter().enumerate() {
            let (Vary::Constant { name } | Vary::Value { name, .. }) = &factor.vary else {
                continue;
            };
            for (nth, level) in factor.levels.iter().enumerate() {
                reader.bind(
                    name,
                    level,
                    How::Given,
                    file.item("factors", index).item("levels", nth),
                );
            }
        }
        for (index, measure) in experiment.measures.iter().enumerate() {
            let place = file.item("measures", index);
            reader.statements(&measure.value, place.field("value"));
            match &measure.take {
                Take::When(condition) => reader.statements(condition, place.field("take")),
                Take::FirstOf { outcomes, .. } => {
                    for (nth, outcome) in outcomes.iter().enumerate() {
                        reader.statements(
                            &outcome.condition,
                            place.field("take").item("outcomes", nth).field("if"),
                        );
                    }
                }
                Take::AtTheEnd | Take::Every(_) => {}
            }
        }
        reader.unit
    };
    let varied = experiment.factors.iter().find(|factor| factor.vary == Vary::Scenario);
    varied
        .map_or(std::slice::from_ref(&experiment.scenario), |factor| &factor.levels)
        .iter()
        .map(within)
        .collect()
}

fn stand_ins(file: &Place, all: &StandIns, program: &Symbols) -> Vec<Unit> {
    let symbols = &program.stand_ins().symbols;
    let stand_in = |name: &str, place: Place, texts: &[(&'static str, &String)]| {
        let scope = program.stand_ins().scope(program.callable(name));
        let mut reader = Reader { scope, unit: Unit::new(Owner::Function(name.to_owned())) };
        texts.iter().for_each(|(field, text)| reader.statements(text, place.field(field)));
        // It calls the sandbox's functions, even where the project has some of the same names.
        Unit { callees: Default::default(), ..reader.unit }
    };
    let actions = all.actions.iter().enumerate().map(|(index, action)| {
        let texts = [
            ("do", &action.at_the_start),
            ("seconds", &action.seconds),
            ("fails_if", &action.fails_if),
            ("then", &action.then),
        ];
        stand_in(&action.name, file.item("actions", index), &texts)
    });
    let predicates = all.predicates.iter().enumerate().map(|(index, predicate)| {
        stand_in(&predicate.name, file.item("predicates", index), &[("answer", &predicate.answer)])
    });
    let values = [("world_values", &all.world_values), ("agent_values", &all.agent_values)];
    actions.chain(predicates).chain([first_values(file, values, symbols)]).collect()
}

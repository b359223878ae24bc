//! Finds the expressions that each kind of document has outside its charts, and says what their values go into.

use std::collections::BTreeMap;

use sandtable_model::experiment::{Experiment, MeasureTiming, Vary};
use sandtable_model::expression::Role;
use sandtable_model::scenario::{Effect, Trigger};
use sandtable_model::{
    Behavior, Catalog, Document, Parameter, Place, Scenario, StandIns, Variable, paths,
};

use super::{Owner, Unit};
use crate::typing::holders::{FlowKind, Holder};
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

    fn value(&mut self, to: &Holder, text: &str, how: FlowKind, place: Place) {
        self.scope.flow_of_value(text, to, how);
        self.keep(&place);
    }

    /// Reads a text whose value goes into a global.
    fn bind(&mut self, global: &str, text: &str, how: FlowKind, place: Place) {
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
        Document::Globals(it) => vec![first_values(it.placed(file), symbols)],
        _ => Vec::new(),
    }
}

fn first_values<'a>(
    variables: impl Iterator<Item = (Place, &'a Variable)>,
    symbols: &Symbols,
) -> Unit {
    let mut reader = Reader::new(symbols, Owner::Project);
    for (place, variable) in variables {
        reader.bind(&variable.name, &variable.value, FlowKind::First, place.field("value"));
    }
    reader.unit
}

fn defaults(reader: &mut Reader, function: &str, parameters: &[Parameter], owner: &Place) {
    for (place, Parameter { name, default, .. }) in owner.items("parameters", parameters) {
        let holder = Holder::Default { function: function.to_owned(), name: name.clone() };
        reader.value(&holder, default, FlowKind::Given, place.field("default"));
    }
}

fn catalog(file: &Place, catalog: &Catalog, symbols: &Symbols) -> Unit {
    let mut reader = Reader::new(symbols, Owner::Project);
    for (place, action) in file.items("actions", &catalog.actions) {
        defaults(&mut reader, &action.name, &action.parameters, &place);
    }
    for (place, predicate) in file.items("predicates", &catalog.predicates) {
        defaults(&mut reader, &predicate.name, &predicate.parameters, &place);
    }
    reader.unit
}

fn behavior(file: &Place, behavior: &Behavior, symbols: &Symbols) -> Unit {
    let mut reader = Reader::new(symbols, Owner::Function(behavior.name.clone()));
    defaults(&mut reader, &behavior.name, &behavior.parameters, file);
    for (position, (place, variant)) in file.items("variants", &behavior.variants).enumerate() {
        for (place, local) in place.items("locals", &variant.locals) {
            let (behavior, name) = (behavior.name.clone(), local.name.clone());
            let holder = Holder::Local { behavior, variant: position, name };
            reader.value(&holder, &local.value, FlowKind::First, place.field("value"));
        }
    }
    reader.unit
}

fn agent(reader: &mut Reader, behavior: &str, set: &BTreeMap<String, String>, place: &Place) {
    _ = reader.scope.fixed_call(behavior);
    reader.keep(&place.field("behavior"));
    for (global, text) in set {
        reader.bind(global, text, FlowKind::Given, place.entry("set", global));
    }
}

fn scenario(file: &Place, scenario: &Scenario, symbols: &Symbols) -> Unit {
    let mut reader = Reader::new(symbols, Owner::Scenario(paths::stem(&file.file).to_owned()));
    for (place, participant) in file.items("agents", &scenario.agents) {
        agent(&mut reader, &participant.behavior, &participant.set, &place);
    }
    for (place, event) in file.items("events", &scenario.events) {
        if let Trigger::Holds { that } = &event.when {
            reader.statements(that, place.field("when").field("that"));
        }
        if let Effect::Set { name, value, .. } = &event.effect {
            reader.bind(name, value, FlowKind::Given, place.field("do").field("value"));
        }
    }
    for (place, test) in file.items("tests", &scenario.tests) {
        for (place, change) in place.items("changes", &test.changes) {
            agent(&mut reader, &change.behavior, &change.set, &place);
        }
        for (place, expectation) in place.items("expect", &test.expect) {
            expectation.conditions(&place).for_each(|(place, text)| reader.statements(text, place));
        }
    }
    reader.unit
}

/// An experiment is part of each scenario that it runs.
fn experiment(file: &Place, experiment: &Experiment, symbols: &Symbols) -> Vec<Unit> {
    let within = |scenario: &String| {
        let mut reader = Reader::new(symbols, Owner::Scenario(scenario.clone()));
        for (place, factor) in file.items("factors", &experiment.factors) {
            if let Vary::Constant { name } | Vary::Value { name, .. } = &factor.vary {
                for (place, level) in place.items("levels", &factor.levels) {
                    reader.bind(name, level, FlowKind::Given, place);
                }
            }
        }
        for (place, measure) in file.items("measures", &experiment.measures) {
            reader.statements(&measure.value, place.field("value"));
            match &measure.take {
                MeasureTiming::When(condition) => reader.statements(condition, place.field("take")),
                MeasureTiming::FirstOf { outcomes, .. } => {
                    for (place, outcome) in place.field("take").items("outcomes", outcomes) {
                        reader.statements(&outcome.condition, place.field("if"));
                    }
                }
                MeasureTiming::AtTheEnd | MeasureTiming::Every(_) => {}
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
    let actions = file.items("actions", &all.actions).map(|(place, action)| {
        let texts = [
            ("do", &action.at_the_start),
            ("seconds", &action.seconds),
            ("fails_if", &action.fails_if),
            ("then", &action.then),
        ];
        stand_in(&action.name, place, &texts)
    });
    let predicates = (file.items("predicates", &all.predicates))
        .map(|(place, it)| stand_in(&it.name, place, &[("answer", &it.answer)]));
    let values = (file.items("world_values", &all.world_values))
        .chain(file.items("agent_values", &all.agent_values));
    actions.chain(predicates).chain([first_values(values, symbols)]).collect()
}

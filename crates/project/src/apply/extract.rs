//! Moves part of a chart into a behavior of its own.
//!
//! Each way in becomes a call node, told apart by a parameter `entry` if there are several. Each
//! way out becomes a final node, told apart by its outcome.

mod cut;
mod objections;
mod variables;

use std::collections::BTreeSet;

use sandtable_compiler::Scope;
use sandtable_model::expression::quote_name;
use sandtable_model::{Behavior, ElementId, ElementKind, FAILED, Parameter, Point, Variant};

use super::Draft;
use super::chart::{Drawing, Drawn};
use super::elements::remove;
use crate::assist::CallForm;
use crate::clip::part_of;
use crate::fresh::free_name;
use crate::syntax::variable_names;
use crate::{ChartRef, Refusal, Selection};
use cut::Cut;

impl Draft<'_> {
    pub(super) fn extract(
        &mut self,
        chart: &ChartRef,
        outer: &mut Drawing,
        elements: &BTreeSet<ElementId>,
        name: &str,
    ) -> Drawn {
        let name = self.free_callable_name(name)?;
        let symbols = self.symbols();
        let (path, source) = self.behavior(&chart.behavior)?;
        let old = outer.variant.clone();
        let cut = Cut::new(&old, elements).ok_or_else(|| {
            Refusal::new("The selection has no node to run.", "Select an action or a call too.")
        })?;
        let variables = variables::share_out(&cut, outer.parameters, symbols);
        objections::check(&cut, &variables.parameters, outer.parameters, symbols)?;

        objections::followers((&cut, &variables), (&source, chart.variant), symbols)?;

        let mut parameters = variables.parameters;
        let entry = (cut.entries.len() > 1).then(|| {
            let used = variable_names(&old);
            let scope = Scope::global(symbols);
            let name = free_name("entry", |name| {
                used.contains(name)
                    || outer.declares(name)
                    || scope.variables().any(|it| it.0 == name)
            });

            parameters.push(Parameter {
                name: name.clone(),
                type_name: "int".into(),
                help: "Where to start.".into(),
                ..Parameter::default()
            });
            name
        });
        let outcomes = outcomes(&cut);

        let mut inner = Variant { locals: variables.moved, ..part_of(&old, &cut.inside) };
        let (ids, is_behavior) = (&mut *outer.ids, outer.is_behavior);
        let mut callee =
            Drawing { variant: &mut inner, parameters: &[], ids, is_behavior, created: None };
        callee.draw_ways_out(&cut, &outcomes);
        callee.draw_ways_in(&cut, entry.as_deref());

        let call = |number: usize| {
            let argument = |it: &Parameter| {
                if Some(&it.name) == entry.as_ref() {
                    number.to_string()
                } else {
                    quote_name(&it.name)
                }
            };
            CallForm { name: name.into(), arguments: parameters.iter().map(argument).collect() }
                .to_text(symbols)
        };
        outer.draw_calls(&cut, call, &outcomes);
        outer.variant.locals.retain(|local| !inner.locals.contains(local));

        let behavior = Behavior {
            name: name.to_owned(),
            parameters,
            mode: source.mode,
            variants: vec![inner],
            ..Behavior::default()
        };
        self.project.set(&self.path_beside(&path, name), behavior);
        Ok(format!("extract {name}"))
    }
}

/// The outcome of each way out, named for what leads to it or what it leads to. A single way needs none.
fn outcomes(cut: &Cut) -> Vec<String> {
    let mut names = Vec::new();
    for target in &cut.exits {
        let ways = cut.inside.iter().flat_map(|id| cut.leaving(id)).filter(|it| it.to == *target);
        let tests = ways
            .clone()
            .filter(|it| cut.is_condition(&it.from))
            .filter_map(|it| cut.element(&it.from));
        let own = cut.element(target).map(|element| match &element.kind {
            ElementKind::Final(outcome) if element.title.is_empty() => outcome,
            _ => &element.title,
        });
        let mut words = ways
            .flat_map(|it| [&it.title, &it.on])
            .chain(tests.map(|it| &it.title))
            .chain(own)
            .map(|it| it.trim());
        let numbered = format!("Way {}", names.len() + 1);
        let name = words.find(|it| !it.is_empty() && *it != FAILED).unwrap_or(&numbered);
        names.push(free_name(name, |name| names.iter().any(|taken| taken == name)));
    }
    if names.len() == 1 { vec![String::new()] } else { names }
}

impl Drawing<'_> {
    fn draw_ways_out(&mut self, cut: &Cut, outcomes: &[String]) {
        let finals: Vec<ElementId> = (cut.exits.iter().zip(outcomes))
            .map(|(target, outcome)| {
                self.create(ElementKind::Final(outcome.clone()), cut.position(target))
            })
            .collect();
        // Built again in the old order, which is the order of priority.
        self.variant.connectors.clear();
        for old in cut.variant.connectors.iter().filter(|it| cut.inside.contains(&it.from)) {
            let mut connector = old.clone();
            if let Some(index) = cut.exits.iter().position(|target| *target == old.to) {
                connector.to.clone_from(&finals[index]);
            }
            self.variant.connectors.push(connector);
        }
    }

    fn draw_ways_in(&mut self, cut: &Cut, entry: Option<&str>) {
        self.variant.initial = cut.entries.first().cloned();
        let Some(entry) = entry else { return };
        let start = self.create_unplaced(ElementKind::Node(String::new()));
        for (index, node) in cut.entries.iter().enumerate() {
            let test =
                self.create_unplaced(ElementKind::Condition(format!("{entry} == {}", index + 1)));
            self.variant.connect(&start, &test);
            self.variant.connect(&test, node);
        }
        self.variant.initial = Some(start);
        self.settle();
    }

    fn draw_calls(&mut self, cut: &Cut, call: impl Fn(usize) -> String, outcomes: &[String]) {
        let mut calls = Vec::new();
        for (index, entry) in cut.entries.iter().enumerate() {
            let id = self.create(ElementKind::Node(call(index + 1)), cut.position(entry));
            for connector in &mut self.variant.connectors {
                if connector.to == *entry && !cut.removed.contains(&connector.from) {
                    connector.to.clone_from(&id);
                }
            }
            if self.variant.initial.as_ref() == Some(entry) {
                self.variant.initial = Some(id.clone());
            }
            calls.push(id);
        }
        remove(self.variant, &Selection { elements: cut.removed.clone(), ..Selection::default() });
        for (target, outcome) in cut.exits.iter().zip(outcomes) {
            for call in &calls {
                self.variant.connect(call, target).on.clone_from(outcome);
            }
        }
        self.settle();
        self.select(calls);
    }

    fn create_unplaced(&mut self, kind: ElementKind) -> ElementId {
        let id = self.create(kind, Point::default());
        self.variant.positions.remove(&id);
        id
    }
}

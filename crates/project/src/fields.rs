//! Every text in a document, with what it is for. Rename, search and fixes all walk this one list.

mod cases;
mod experiments;
mod scenarios;
mod stand_ins;

use std::collections::BTreeMap;
use std::mem;

use sandtable_model::{
    Behavior, Catalog, Category, Descriptor, Document, ElementKind, Parameter, Place, Roster,
    Variable, Variant,
};

use crate::{ChartRef, Symbol};

pub(crate) struct Field<'a> {
    pub place: Place,
    /// A map's key has the same place as its value.
    pub is_key: bool,
    pub purpose: Purpose,
    pub text: &'a mut String,
}

#[derive(Clone)]
pub(crate) enum Purpose {
    /// An expression on a chart, which sees that chart's locals.
    Chart,
    /// An expression that sees no locals, with the name of its type.
    Value(String),
    /// An expression of a cue or a case, in which these names are its subjects.
    About(Vec<String>),
    /// An expression that has the stand-ins' names, and the parameters of this function if there is one.
    StandIn {
        of: String,
        is_answer: bool,
    },
    /// The first value that a scenario gives to this global.
    ValueOf(String),
    /// A behavior's name, with arguments in brackets if it takes any.
    Start,
    Declares(Symbol),
    Names(Symbol),
    /// A roster's header, which names an attribute or a category in any case.
    Column,
    /// A roster's cell, under this header.
    Cell(String),
    /// A name that no symbol stands for, such as an agent's, a map's or a cue's, or a pattern of such names.
    Label,
    Prose,
}

/// Lets `visit` read or change each text.
pub(crate) fn visit_fields(path: &str, document: &mut Document, visit: &mut dyn FnMut(Field)) {
    let (file, mut walk) = (Place::file(path), Walk(visit));
    for (_, place, phrase) in document.phrases_mut(path) {
        walk.prose(place, phrase);
    }
    match document {
        Document::Behavior(behavior) => walk.behavior(&file, behavior),
        Document::Catalog(catalog) => walk.catalog(&file, catalog),
        Document::Scenario(scenario) => walk.scenario(&file, scenario),
        Document::Casebook(book) => walk.casebook(&file, book),
        Document::Experiment(experiment) => walk.experiment(&file, experiment),
        Document::StandIns(stand_ins) => walk.stand_ins(&file, stand_ins),
        Document::Case(case) => walk.case(&file, case),
        Document::Descriptors(descriptors) => {
            for (place, category) in file.items("categories", &mut descriptors.categories) {
                walk.category(&place, category);
            }
        }
        Document::Globals(globals) => {
            let constants = file.items("constants", &mut globals.constants);
            for (place, it) in constants.chain(file.items("variables", &mut globals.variables)) {
                walk.variable(&place, it, Symbol::Global);
            }
        }
        Document::Population(population) => {
            walk.prose(file.field("help"), &mut population.help);
            walk.map(&file, "descriptors", &mut population.descriptors, of_descriptor);
            for (place, it) in file.items("correlations", &mut population.correlations) {
                for (field, name) in [("of", &mut it.of), ("with", &mut it.with)] {
                    walk.field(
                        place.field(field),
                        Purpose::Names(Symbol::Global(name.clone())),
                        name,
                    );
                }
            }
            for (place, part) in file.items("parts", &mut population.parts) {
                walk.label(place.field("population"), &mut part.population);
            }
            for (place, it) in file.items("attributes", &mut population.attributes) {
                walk.field(
                    place.field("name"),
                    Purpose::Names(Symbol::Global(it.name.clone())),
                    &mut it.name,
                );
            }
        }
        Document::Roster(roster) => walk.roster(&file, roster),
        Document::Manifest(manifest) => {
            walk.prose(file.field("help"), &mut manifest.help);
            file.items("objectives", &mut manifest.objectives)
                .for_each(|(place, it)| walk.objective(&place, it));
        }
        Document::Numbers(numbers) => {
            for (mut name, number) in mem::take(&mut numbers.set) {
                let (place, purpose) = (file.entry("set", &name), Purpose::Label);
                (walk.0)(Field { place, is_key: true, purpose, text: &mut name });
                numbers.set.insert(name, number);
            }
        }
        _ => {}
    }
}

/// A category is its own root descriptor.
pub(crate) fn choice(of: &str, name: &str) -> Symbol {
    if of == name {
        Symbol::Type(of.to_owned())
    } else {
        Symbol::Choice { of: of.to_owned(), name: name.to_owned() }
    }
}

/// What the key and the value are in a map from categories to descriptors.
fn of_descriptor(category: &str, descriptor: &str) -> [Purpose; 2] {
    [Symbol::Type(category.into()), choice(category, descriptor)].map(Purpose::Names)
}

struct Walk<'a>(&'a mut dyn FnMut(Field));

impl Walk<'_> {
    fn field(&mut self, place: Place, purpose: Purpose, text: &mut String) {
        (self.0)(Field { place, is_key: false, purpose, text });
    }

    fn prose(&mut self, place: Place, text: &mut String) {
        self.field(place, Purpose::Prose, text);
    }

    fn label(&mut self, place: Place, text: &mut String) {
        self.field(place, Purpose::Label, text);
    }

    /// The labels that are fields of one record.
    fn labels<const N: usize>(&mut self, record: &Place, fields: [(&'static str, &mut String); N]) {
        fields.into_iter().for_each(|(field, text)| self.label(record.field(field), text));
    }

    fn type_name(&mut self, place: Place, text: &mut String) {
        self.field(place, Purpose::Names(Symbol::Type(text.clone())), text);
    }

    /// A declaration's name and help. Gives the name as it was before the visit.
    fn heading(
        &mut self,
        place: &Place,
        symbol: impl FnOnce(String) -> Symbol,
        name: &mut String,
        help: &mut String,
    ) -> String {
        let old = name.clone();
        self.field(place.field("name"), Purpose::Declares(symbol(old.clone())), name);
        self.prose(place.field("help"), help);
        old
    }

    fn map(
        &mut self,
        owner: &Place,
        name: &'static str,
        map: &mut BTreeMap<String, String>,
        purposes: impl Fn(&str, &str) -> [Purpose; 2],
    ) {
        for (mut key, mut value) in mem::take(map) {
            let place = owner.entry(name, &key);
            let [purpose, of_value] = purposes(&key, &value);
            (self.0)(Field { place: place.clone(), is_key: true, purpose, text: &mut key });
            self.field(place, of_value, &mut value);
            map.insert(key, value);
        }
    }

    fn variable(
        &mut self,
        place: &Place,
        it: &mut Variable,
        symbol: impl FnOnce(String) -> Symbol,
    ) {
        self.heading(place, symbol, &mut it.name, &mut it.help);
        self.field(place.field("value"), Purpose::Value(it.type_name.clone()), &mut it.value);
        self.type_name(place.field("type"), &mut it.type_name);
    }

    fn parameters(&mut self, owner: &Place, of: &str, parameters: &mut [Parameter]) {
        for (place, it) in owner.items("parameters", parameters) {
            let symbol = |name| Symbol::Parameter { of: of.to_owned(), name };
            self.heading(&place, symbol, &mut it.name, &mut it.help);
            self.field(
                place.field("default"),
                Purpose::Value(it.type_name.clone()),
                &mut it.default,
            );
            self.type_name(place.field("type"), &mut it.type_name);
        }
    }

    fn behavior(&mut self, file: &Place, it: &mut Behavior) {
        let name = self.heading(file, Symbol::Callable, &mut it.name, &mut it.help);
        self.label(file.field("colour"), &mut it.colour);
        let parameters: Vec<String> = it.parameters.iter().map(|it| it.name.clone()).collect();
        self.parameters(file, &name, &mut it.parameters);
        for (index, (place, variant)) in file.items("variants", &mut it.variants).enumerate() {
            let chart = ChartRef { behavior: name.clone(), variant: index };
            self.items(&place, &chart, variant, &parameters);
            self.outcomes(&place, &name, variant);
            self.variant(&place, &chart, variant);
        }
    }

    /// The first Each node that names an item declares it, unless it is a parameter or a declared local.
    fn items(
        &mut self,
        place: &Place,
        chart: &ChartRef,
        variant: &mut Variant,
        parameters: &[String],
    ) {
        let mut declared: Vec<String> =
            variant.locals.iter().map(|local| local.name.clone()).collect();
        for (place, element) in place.items("elements", &mut variant.elements) {
            let ElementKind::Each(each) = &mut element.kind else { continue };
            let name = each.item.clone();
            let purpose = if parameters.contains(&name) {
                Purpose::Names(Symbol::Parameter { of: chart.behavior.clone(), name })
            } else if declared.contains(&name) {
                Purpose::Names(Symbol::Local { of: chart.clone(), name })
            } else {
                declared.push(name.clone());
                Purpose::Declares(Symbol::Local { of: chart.clone(), name })
            };
            self.field(place.field("item"), purpose, &mut each.item);
        }
    }

    /// The outcomes that its final nodes name, and those of its callees that its connectors wait for.
    fn outcomes(&mut self, place: &Place, behavior: &str, variant: &mut Variant) {
        let mut outcome = |place: Place, of: String, text: &mut String| {
            self.field(place, Purpose::Names(Symbol::Outcome { of, name: text.clone() }), text)
        };
        for (place, connector) in
            place.items("connectors", &mut variant.connectors).filter(|(_, it)| !it.on.is_empty())
        {
            let source = variant.elements.iter().find(|element| element.id == connector.from);
            let callee = source.and_then(|source| source.last_called_name());
            outcome(place.field("on"), callee.unwrap_or_default(), &mut connector.on);
        }
        for (place, element) in place.items("elements", &mut variant.elements) {
            if let ElementKind::Final(named) = &mut element.kind
                && !named.is_empty()
            {
                outcome(place.field("outcome"), behavior.to_owned(), named);
            }
        }
    }

    fn variant(&mut self, place: &Place, chart: &ChartRef, variant: &mut Variant) {
        self.map(place, "when", &mut variant.when, of_descriptor);
        for (place, local) in place.items("locals", &mut variant.locals) {
            self.variable(&place, local, |name| Symbol::Local { of: chart.clone(), name });
        }
        for (place, _, text) in variant.texts_mut(place) {
            self.field(place, Purpose::Chart, text);
        }
        for (place, element) in place.items("elements", &mut variant.elements) {
            self.prose(place.field("title"), &mut element.title);
            match &mut element.kind {
                ElementKind::Note(text) => self.prose(place.field("text"), text),
                _ => self.prose(place.field("comment"), &mut element.comment),
            }
        }
        for (place, connector) in place.items("connectors", &mut variant.connectors) {
            self.prose(place.field("title"), &mut connector.title);
            self.prose(place.field("comment"), &mut connector.comment);
        }
    }

    fn catalog(&mut self, file: &Place, catalog: &mut Catalog) {
        for (place, it) in file.items("enums", &mut catalog.enums) {
            let of = self.heading(&place, Symbol::Type, &mut it.name, &mut it.help);
            for (place, value) in place.items("values", &mut it.values) {
                let symbol = Symbol::Choice { of: of.clone(), name: value.clone() };
                self.field(place, Purpose::Declares(symbol), value);
            }
        }
        for (place, it) in file.items("handles", &mut catalog.handles) {
            self.heading(&place, Symbol::Type, &mut it.name, &mut it.help);
        }
        for (place, it) in file.items("attributes", &mut catalog.attributes) {
            self.heading(&place, Symbol::Global, &mut it.name, &mut it.help);
        }
        for (place, it) in file.items("actions", &mut catalog.actions) {
            let name = self.heading(&place, Symbol::Callable, &mut it.name, &mut it.help);
            self.parameters(&place, &name, &mut it.parameters);
        }
        for (place, it) in file.items("predicates", &mut catalog.predicates) {
            let name = self.heading(&place, Symbol::Callable, &mut it.name, &mut it.help);
            self.parameters(&place, &name, &mut it.parameters);
            self.type_name(place.field("returns"), &mut it.returns);
        }
        for (place, it) in file.items("groups", &mut catalog.groups) {
            self.heading(&place, Symbol::Global, &mut it.name, &mut it.help);
            self.field(place.field("per"), Purpose::Value("any".into()), &mut it.per);
            for (place, variable) in place.items("shared", &mut it.shared) {
                self.variable(&place, variable, Symbol::Global);
            }
        }
        for (place, it) in file.items("events", &mut catalog.events) {
            let name = self.heading(&place, Symbol::Callable, &mut it.name, &mut it.help);
            self.parameters(&place, &name, &mut it.parameters);
        }
    }

    fn category(&mut self, place: &Place, it: &mut Category) {
        let name = self.heading(place, Symbol::Type, &mut it.name, &mut it.help);
        if let Some(variable) = &mut it.variable {
            let purpose = if *variable == name {
                Purpose::Names(Symbol::Type(name.clone()))
            } else {
                Purpose::Declares(Symbol::Global(variable.clone()))
            };
            self.field(place.field("variable"), purpose, variable);
        }
        if let Some(initial) = &mut it.initial {
            self.field(place.field("initial"), Purpose::Names(choice(&name, initial)), initial);
        }
        self.descriptors(place, &name, &mut it.descriptors);
    }

    fn descriptors(&mut self, owner: &Place, category: &str, descriptors: &mut [Descriptor]) {
        for (place, it) in owner.items("descriptors", descriptors) {
            let symbol = Symbol::Choice { of: category.to_owned(), name: it.name.clone() };
            self.field(place.field("name"), Purpose::Declares(symbol), &mut it.name);
            self.field(place.field("while"), Purpose::Value("bool".into()), &mut it.rule);
            self.descriptors(&place, category, &mut it.descriptors);
        }
    }

    fn roster(&mut self, file: &Place, Roster { columns, rows, .. }: &mut Roster) {
        for (place, row) in file.items("rows", rows) {
            for ((place, cell), column) in place.items("columns", row).zip(&*columns) {
                self.field(place, Purpose::Cell(column.clone()), cell);
            }
        }
        file.items("columns", columns)
            .for_each(|(place, it)| self.field(place, Purpose::Column, it));
    }
}

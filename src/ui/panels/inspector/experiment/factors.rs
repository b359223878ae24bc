//! An experiment's factors.

use egui::Ui;
use sandtable_compiler::cases::SETS;
use sandtable_model::experiment::{Experiment, Factor, Vary};
use sandtable_model::{Globals, Map, Place, Population, Scenario};

use super::super::Set;
use super::super::form::{Form, into};
use super::super::lists::NAME_WIDTH;
use super::entry::Entry;
use crate::ui::shared::context::Cx;
use crate::ui::shared::field::Field;
use crate::ui::widgets;

/// What the drop-down lists offer.
pub(super) struct Names<'a> {
    project: &'a sandtable_model::Project,
    people: &'a [&'a str],
    constants: Vec<&'a str>,
    globals: Vec<&'a str>,
    populations: Vec<&'a str>,
    attributes: Vec<&'a str>,
    numbers: Vec<&'a str>,
    scenarios: Vec<&'a str>,
}

impl<'a> Names<'a> {
    pub fn of(cx: &Cx<'a>, people: &'a [&'a str]) -> Self {
        let project = cx.session.project();
        let has_maps = project.all::<Map>().next().is_some();
        Self {
            project,
            people,
            constants: project
                .all::<Globals>()
                .flat_map(|it| &it.1.constants)
                .map(|it| it.name.as_str())
                .collect(),
            globals: super::super::settables(cx).into_iter().map(|it| it.0).collect(),
            populations: project.by_stem::<Population>().map(|it| it.0).collect(),
            attributes: cx.symbols().attributes().iter().map(String::as_str).collect(),
            numbers: sandtable_site::Numbers::TABLE
                .iter()
                .map(|it| it.name)
                .filter(|_| has_maps)
                .collect(),
            scenarios: project.by_stem::<Scenario>().map(|it| it.0).collect(),
        }
    }

    /// Each kind of factor that this project has anything for, with a name and levels to begin with.
    fn population(&self, name: &str) -> Option<&'a Population> {
        Some(self.project.named::<Population>(name)?.1)
    }

    /// Each connector that has a weight, with its behavior.
    fn weighted(&self) -> Vec<(&'a str, &'a str)> {
        let behaviors =
            self.project.all::<sandtable_model::Behavior>().map(|(_, behavior)| behavior);
        let connectors = behaviors.flat_map(|it| {
            it.variants
                .iter()
                .flat_map(|variant| &variant.connectors)
                .map(move |connector| (it, connector))
        });
        let weighted = connectors
            .filter(|(_, it)| !it.weight.is_empty())
            .map(|(behavior, it)| (behavior.name.as_str(), it.id.as_str()));
        weighted.collect::<std::collections::BTreeSet<_>>().into_iter().collect()
    }

    pub fn kinds(&self) -> Vec<(&'static str, Factor)> {
        let first = |names: &[&str]| names.first().map(|it| (*it).to_owned());
        let factor = |name: &str, vary: Option<Vary>, levels: &[&str]| {
            Some(Factor {
                name: name.to_owned(),
                vary: vary?,
                levels: levels.iter().map(|it| (*it).to_owned()).collect(),
                labels: Vec::new(),
            })
        };
        let (who, thirds) = (|| first(self.people), ["0.2", "0.5", "0.8"]);
        let mean = first(&self.populations)
            .zip(first(&self.attributes))
            .map(|(population, attribute)| Vary::Mean { population, attribute });
        let cases = who()
            .filter(|_| self.globals.contains(&SETS))
            .map(|who| Vary::Value { who, name: SETS.to_owned() });
        let populations =
            || self.project.by_stem::<Population>().map(|(name, _, it)| (name.to_owned(), it));
        let deviation = populations().find_map(|(population, it)| {
            Some(Vary::Deviation { population, attribute: it.attributes.first()?.name.clone() })
        });
        let part = populations().find_map(|(population, it)| {
            Some(Vary::Part { population, part: it.parts.first()?.population.clone() })
        });
        let weight = self.weighted().first().map(|&(behavior, connector)| Vary::Weight {
            behavior: behavior.to_owned(),
            connector: connector.to_owned(),
        });
        let kinds = [
            ("A population's mean", factor("mean", mean, &thirds)),
            ("A population's deviation", factor("deviation", deviation, &["0.05", "0.2"])),
            ("A part of a mixture", factor("part", part, &["0.5", "2"])),
            ("A weight of a choice", factor("weight", weight, &["0.5", "2"])),
            (
                "An attribute, global or descriptor",
                factor(
                    "value",
                    who()
                        .zip(first(&self.attributes).or(first(&self.globals)))
                        .map(|(who, name)| Vary::Value { who, name }),
                    &thirds,
                ),
            ),
            (
                "A set of cases",
                factor("cases", cases, &[SETS, sandtable_compiler::cases::NO_CASES]),
            ),
            (
                "A constant",
                factor("constant", first(&self.constants).map(|name| Vary::Constant { name }), &[]),
            ),
            ("A head count", factor("size", who().map(|who| Vary::Count { who }), &["2", "4"])),
            (
                "The population",
                factor(
                    "population",
                    who()
                        .filter(|_| !self.populations.is_empty())
                        .map(|who| Vary::Population { who }),
                    &self.populations,
                ),
            ),
            (
                "A number of the sandbox",
                factor("number", first(&self.numbers).map(|name| Vary::Number { name }), &[]),
            ),
            ("The scenario", factor("scenario", Some(Vary::Scenario), &[])),
        ];
        kinds.into_iter().filter_map(|(title, factor)| Some((title, factor?))).collect()
    }
}

pub(super) fn help_for(vary: &Vary) -> &'static str {
    match vary {
        Vary::Mean { .. } => "Shifts an attribute's mean. Individuals are still drawn around it.",
        Vary::Deviation { .. } => {
            "Changes how widely a population's members differ in an attribute"
        }
        Vary::Part { .. } => "Changes the weight of one population within a mixture",
        Vary::Weight { .. } => "Changes the weight of one way out of a choice",
        Vary::Value { .. } => "Gives chosen agents each value at the start",
        Vary::Constant { .. } => "Gives one of the project's constants each value",
        Vary::Count { .. } => "Changes how many agents a group has",
        Vary::Population { .. } => "Draws chosen agents from each population",
        Vary::Number { .. } => "Changes a rule of the world, such as how far sight reaches",
        Vary::Scenario => "Runs each of several scenarios",
    }
}

pub(super) fn show(
    cx: &mut Cx,
    ui: &mut Ui,
    (experiment, file): (&Experiment, &Place),
    people: &[&str],
    set: Set<Experiment>,
) {
    let names = Names::of(cx, people);
    let (about, is_empty) = ("What differs between the runs.", experiment.factors.is_empty());
    let add =
        widgets::heading_with_add(ui, ["Factors: what to vary", "Add a factor", about], is_empty);
    let kinds = names.kinds();
    let chosen = widgets::menu_with_help(&add, kinds.iter().map(|it| (it.0, help_for(&it.1.vary))));
    if let Some((_, factor)) = kinds.iter().find(|it| Some(it.0) == chosen) {
        let factor = Factor { name: super::free_name(experiment, &factor.name), ..factor.clone() };
        cx.edit(set(&|it| it.factors.push(factor.clone())));
    }
    for (index, factor) in experiment.factors.iter().enumerate() {
        let list: Set<Vec<Factor>> = &|change| set(&|it| change(&mut it.factors));
        let help = "Its name in the results, and what it varies";
        let entry = Entry { name: &factor.name, help, place: file.item("factors", index), list };
        let heading = |form: &mut Form<Factor>, ui: &mut Ui| {
            let mut whole = Form { cx: form.cx, of: form.of, set };
            whole.text(ui, "Name", &factor.name, NAME_WIDTH - 24.0, |it, name| {
                it.rename_factor(index, name)
            });
            let set: Set<Vary> = &|change| (form.set)(&|it| change(&mut it.vary));
            what(&mut Form { cx: form.cx, of: form.of, set }, ui, &factor.vary, &names);
        };
        let position = (index, experiment.factors.len());
        entry.show(cx, ui, position, heading, |cx, ui, own| levels(cx, ui, factor, &names, own));
    }
}

pub(super) fn what(form: &mut Form<Vary>, ui: &mut Ui, vary: &Vary, names: &Names) {
    match vary {
        Vary::Scenario => widgets::aside(ui, "the scenario"),
        Vary::Constant { name } => {
            form.name(ui, "Constant", name, &names.constants, into!(Vary::Constant, name))
        }
        Vary::Number { name } => {
            form.name(ui, "Number", name, &names.numbers, into!(Vary::Number, name))
        }
        Vary::Value { who, name } => {
            form.name(ui, "Variable", name, &names.globals, into!(Vary::Value, name));
            widgets::aside(ui, "of");
            form.name(ui, "Agents", who, names.people, into!(Vary::Value, who));
        }
        Vary::Mean { population, attribute } => {
            form.name(ui, "Attribute", attribute, &names.attributes, into!(Vary::Mean, attribute));
            widgets::aside(ui, "in");
            form.name(
                ui,
                "Population",
                population,
                &names.populations,
                into!(Vary::Mean, population),
            );
        }
        Vary::Deviation { population, attribute } => {
            let spread: Vec<&str> = names
                .population(population)
                .iter()
                .flat_map(|it| &it.attributes)
                .map(|it| it.name.as_str())
                .collect();
            widgets::aside(ui, "deviation of");
            form.name(ui, "Attribute", attribute, &spread, into!(Vary::Deviation, attribute));
            widgets::aside(ui, "in");
            form.name(
                ui,
                "Population",
                population,
                &names.populations,
                into!(Vary::Deviation, population),
            );
        }
        Vary::Part { population, part } => {
            let parts: Vec<&str> = names
                .population(population)
                .iter()
                .flat_map(|it| &it.parts)
                .map(|it| it.population.as_str())
                .collect();
            widgets::aside(ui, "weight of");
            form.name(ui, "Part", part, &parts, into!(Vary::Part, part));
            widgets::aside(ui, "in");
            form.name(
                ui,
                "Population",
                population,
                &names.populations,
                into!(Vary::Part, population),
            );
        }
        Vary::Weight { behavior, connector } => {
            let all = names.weighted();
            let titles: Vec<String> = all
                .iter()
                .map(|(behavior, connector)| format!("{behavior}: {connector}"))
                .collect();
            widgets::aside(ui, "weight of");
            form.name(
                ui,
                "Connector",
                &format!("{behavior}: {connector}"),
                &titles.iter().map(String::as_str).collect::<Vec<_>>(),
                |it, title| {
                    let (behavior, connector) =
                        all[titles.iter().position(|own| *own == title).unwrap_or(0)];
                    *it = Vary::Weight {
                        behavior: behavior.to_owned(),
                        connector: connector.to_owned(),
                    };
                },
            );
        }
        Vary::Population { who } => {
            widgets::aside(ui, "population of");
            form.name(ui, "Agents", who, names.people, into!(Vary::Population, who));
        }
        Vary::Count { who } => {
            widgets::aside(ui, "head count of");
            form.name(ui, "Agents", who, names.people, into!(Vary::Count, who));
        }
    }
}

/// The line of a factor's levels. They are typed, and where they are names, can also be picked.
fn levels(cx: &mut Cx, ui: &mut Ui, factor: &Factor, names: &Names, set: Set<Factor>) {
    let known = match &factor.vary {
        Vary::Scenario => names.scenarios.clone(),
        Vary::Population { .. } => names.populations.clone(),
        Vary::Value { name, .. } => cx
            .symbols()
            .global_type(name)
            .iter()
            .flat_map(|it| cx.symbols().choices_of(*it))
            .map(String::as_str)
            .collect(),
        _ => Vec::new(),
    };
    widgets::labelled(ui, "Levels", "The values to try, with semicolons between them", |ui| {
        Field::new(ui, &format!("Levels of {}", factor.name), &factor.levels.join("; "))
            .hint("Such as 1; 2; 5")
            .prose()
            .width(ui.available_width() - if known.is_empty() { 0.0 } else { 36.0 })
            .show(cx, ui, |text| set(&|it| it.set_levels(it.levels_from(text))));
        if !known.is_empty() {
            let add = widgets::icon_button(
                ui,
                egui_phosphor::regular::PLUS,
                &format!("Add a level to {}", factor.name),
            );
            let chosen = widgets::menu(
                &add,
                "Adds it as a level to compare",
                known.into_iter().filter(|name| factor.levels.iter().all(|it| it != name)),
            );
            cx.requests
                .extend(chosen.map(|level| set(&|it| it.levels.push(level.to_owned())).into()));
        }
    });
    widgets::labelled(
        ui,
        "Labels",
        "What tables and plots call each level, with semicolons between them",
        |ui| {
            let read = |text: &str| {
                text.split_terminator(';').map(|label| label.trim().to_owned()).collect()
            };
            Field::new(ui, &format!("Labels of {}", factor.name), &factor.labels.join("; "))
                .hint("Such as low; usual; high")
                .prose()
                .show(cx, ui, |text| set(&|it| it.labels = read(text)));
        },
    );
}

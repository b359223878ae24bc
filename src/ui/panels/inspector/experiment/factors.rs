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
struct Names<'a> {
    people: &'a [&'a str],
    constants: Vec<&'a str>,
    globals: Vec<&'a str>,
    populations: Vec<&'a str>,
    attributes: Vec<&'a str>,
    numbers: Vec<&'a str>,
    scenarios: Vec<&'a str>,
}

impl<'a> Names<'a> {
    fn of(cx: &Cx<'a>, people: &'a [&'a str]) -> Self {
        let project = cx.session.project();
        let has_maps = project.all::<Map>().next().is_some();
        Self {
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
    fn kinds(&self) -> Vec<(&'static str, Factor)> {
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
        let kinds = [
            ("A population's mean", factor("mean", mean, &thirds)),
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

fn help_for(vary: &Vary) -> &'static str {
    match vary {
        Vary::Mean { .. } => "Shifts an attribute's mean. Individuals are still drawn around it.",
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
            form.text(ui, "Name", &factor.name, NAME_WIDTH - 24.0, |it, name| it.name = name);
            what(form, ui, &factor.vary, &names);
        };
        let position = (index, experiment.factors.len());
        entry.show(cx, ui, position, heading, |cx, ui, own| levels(cx, ui, factor, &names, own));
    }
}

fn what(form: &mut Form<Factor>, ui: &mut Ui, vary: &Vary, names: &Names) {
    match vary {
        Vary::Scenario => widgets::aside(ui, "the scenario"),
        Vary::Constant { name } => {
            form.name(ui, "Constant", name, &names.constants, into!(vary: Vary::Constant, name))
        }
        Vary::Number { name } => {
            form.name(ui, "Number", name, &names.numbers, into!(vary: Vary::Number, name))
        }
        Vary::Value { who, name } => {
            form.name(ui, "Variable", name, &names.globals, into!(vary: Vary::Value, name));
            widgets::aside(ui, "of");
            form.name(ui, "Agents", who, names.people, into!(vary: Vary::Value, who));
        }
        Vary::Mean { population, attribute } => {
            form.name(
                ui,
                "Attribute",
                attribute,
                &names.attributes,
                into!(vary: Vary::Mean, attribute),
            );
            widgets::aside(ui, "in");
            form.name(
                ui,
                "Population",
                population,
                &names.populations,
                into!(vary: Vary::Mean, population),
            );
        }
        Vary::Population { who } => {
            widgets::aside(ui, "population of");
            form.name(ui, "Agents", who, names.people, into!(vary: Vary::Population, who));
        }
        Vary::Count { who } => {
            widgets::aside(ui, "head count of");
            form.name(ui, "Agents", who, names.people, into!(vary: Vary::Count, who));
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

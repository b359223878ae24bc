//! An experiment's measures.

use std::mem::discriminant;

use egui::Ui;
use sandtable_compiler::Scope;
use sandtable_model::Place;
use sandtable_model::experiment::{Across, Experiment, Measure, MeasureTiming, Outcome};
use sandtable_model::expression::Role;

use super::super::form::{Form, into};
use super::super::lists::{MENU_WIDTH, NAME_WIDTH, row_menu};
use super::super::{Set, name_to_type_over};
use super::entry::Entry;
use crate::ui::panels::inspector::sentence;
use crate::ui::shared::context::{Cx, FieldId};
use crate::ui::shared::defaults::{first_measure, first_text};
use crate::ui::shared::field::Field;
use crate::ui::widgets::{self, Help};

fn takes(cx: &Cx) -> [(&'static str, MeasureTiming); 4] {
    [
        ("At the end", MeasureTiming::AtTheEnd),
        (
            "The first time that",
            MeasureTiming::When(first_text(cx, ["Health() < 100", "Time() > 10"])),
        ),
        ("Over time, every", MeasureTiming::Every(10.0)),
        (
            "Which comes first",
            MeasureTiming::FirstOf { outcomes: Vec::new(), otherwise: "none".to_owned() },
        ),
    ]
}

pub(super) fn show(
    cx: &mut Cx,
    ui: &mut Ui,
    (experiment, file): (&Experiment, &Place),
    people: &[&str],
    set: Set<Experiment>,
) {
    let texts = ["Measures: what to find out", "Add a measure", "A number to take from each run."];
    if widgets::heading_with_add(ui, texts, experiment.measures.is_empty()).clicked() {
        let measure = first_measure(
            cx,
            &super::free_name(experiment, "measure"),
            people.first().unwrap_or(&""),
        );
        cx.keyboard.field_to_focus = Some(FieldId::RowName(measure.name.clone()));
        cx.edit(set(&|it| it.measures.push(measure.clone())));
    }
    for (index, measure) in experiment.measures.iter().enumerate() {
        let list: Set<Vec<Measure>> = &|change| set(&|it| change(&mut it.measures));
        let help = "Its name, how the agents' values are combined, and whose";
        let entry = Entry { name: &measure.name, help, place: file.item("measures", index), list };
        let heading = |form: &mut Form<Measure>, ui: &mut Ui| {
            let field = Field::row_name(ui, &measure.name).hint("Name").width(NAME_WIDTH - 24.0);
            field.show(form.cx, ui, |to| (form.set)(&|it| to.clone_into(&mut it.name)));
            form.choice(ui, "Total", measure.across, |it, across| it.across = across);
            widgets::aside(ui, "over");
            form.name(ui, "Agents", &measure.who, people, |it, who| it.who = who);
        };
        let position = (index, experiment.measures.len());
        entry.show(cx, ui, position, heading, |cx, ui, own| {
            details(cx, ui, measure, own);
            super::targets::show(cx, ui, experiment, measure, own);
        });
    }
}

fn details(
    cx: &mut Cx,
    ui: &mut Ui,
    Measure { name, value, take, .. }: &Measure,
    set: Set<Measure>,
) {
    let (mut scope, takes) = (Scope::global(cx.symbols()), takes(cx));
    if !matches!(take, MeasureTiming::FirstOf { .. }) {
        sentence::show(cx, ui, (name, 0), (&scope, Role::Watch, value), |text| {
            set(&|it| it.value.clone_from(&text))
        });
        widgets::labelled(ui, "Of", "What to measure of each agent. True counts as 1.", |ui| {
            let label = format!("Value of {name}");
            let field = Field::new(ui, &label, value).hint("A number, or a condition to count");
            field
                .expression(&mut scope, Role::Watch)
                .show(cx, ui, |text| set(&|it| text.clone_into(&mut it.value)));
        });
    }
    widgets::labelled(ui, "Taken", "When in the run it is measured", |ui| {
        let current =
            takes.iter().position(|it| discriminant(&it.1) == discriminant(take)).unwrap_or(0);
        let chosen = widgets::choose(
            ui,
            &format!("Time of {name}"),
            150.0,
            takes[current].0,
            &takes.each_ref().map(|it| it.0),
        );
        if let Some((_, new)) = chosen.filter(|it| *it != current).map(|it| &takes[it]) {
            let across = matches!(new, MeasureTiming::FirstOf { .. }).then_some(Across::Sum);
            cx.edit(set(&|it| (it.take, it.across) = (new.clone(), across.unwrap_or(it.across))));
        }
        match take {
            MeasureTiming::When(condition) => {
                let label = format!("Condition of {name}");
                let field =
                    Field::new(ui, &label, condition).expression(&mut scope, Role::Expectation);
                field
                    .show(cx, ui, |text| set(&|it| it.take = MeasureTiming::When(text.to_owned())));
            }
            MeasureTiming::Every(seconds) => {
                Form { cx, of: name, set }.number(ui, "Interval", *seconds, |it, seconds| {
                    it.take = MeasureTiming::Every(seconds)
                });
                widgets::aside(ui, "s");
            }
            MeasureTiming::AtTheEnd | MeasureTiming::FirstOf { .. } => {}
        }
    });
    if let MeasureTiming::FirstOf { outcomes, otherwise } = take {
        let set_all: Set<Vec<Outcome>> = &|change| {
            set(&|it| {
                if let MeasureTiming::FirstOf { outcomes, .. } = &mut it.take {
                    change(outcomes)
                }
            })
        };
        first_of(cx, ui, outcomes, &mut scope, set_all);
        let help = "The outcome of an agent that meets none of the conditions";
        Form { cx, of: name, set }.line(ui, "Otherwise", help, |form, ui| {
            form.text(
                ui,
                "Last outcome",
                otherwise,
                NAME_WIDTH,
                into!(take: MeasureTiming::FirstOf, otherwise),
            );
            if ui.button("+ Outcome").help("Add another way that it can turn out").clicked() {
                let name = name_to_type_over(form.cx, "outcome", |name| {
                    outcomes.iter().any(|it| it.name == name)
                });
                form.cx.edit(set_all(&|it| {
                    it.push(Outcome { name: name.clone(), condition: "false".to_owned() })
                }));
            }
        });
    }
}

fn first_of(
    cx: &mut Cx,
    ui: &mut Ui,
    outcomes: &[Outcome],
    scope: &mut Scope,
    set: Set<Vec<Outcome>>,
) {
    for (index, Outcome { name, condition }) in outcomes.iter().enumerate() {
        ui.push_id(index, |ui| {
            widgets::line(ui, "An outcome, and the condition that gives it", |ui| {
                ui.add_space(14.0);
                Field::row_name(ui, name)
                    .hint("Name")
                    .width(NAME_WIDTH)
                    .show(cx, ui, |to| set(&|it| to.clone_into(&mut it[index].name)));
                widgets::aside(ui, "if");
                Field::new(ui, &format!("Condition of {name}"), condition)
                    .width(ui.available_width() - MENU_WIDTH)
                    .expression(scope, Role::Expectation)
                    .show(cx, ui, |text| set(&|it| text.clone_into(&mut it[index].condition)));
                if let Some(change) = row_menu(cx, ui, name, (index, outcomes.len()), None) {
                    cx.edit(set(&|it| change.apply(it, index)));
                }
            })
        });
    }
}

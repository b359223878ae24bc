//! The numbers of an experiment that may move.

use egui::Ui;
use sandtable_lab::{free_number, present_value, usual_numbers};
use sandtable_model::Place;
use sandtable_model::experiment::{Experiment, FreeNumber, Vary};

use super::super::Set;
use super::super::form::Form;
use super::entry::Entry;
use super::factors::{Names, help_for, what};
use crate::ui::shared::context::Cx;
use crate::ui::widgets;

const ALL_MEANS: (&str, &str) = (
    "All means of the measured agents",
    "Adds the mean of each attribute that their populations have",
);

pub(super) fn show(
    cx: &mut Cx,
    ui: &mut Ui,
    (experiment, file): (&Experiment, &Place),
    people: &[&str],
    set: Set<Experiment>,
) {
    let (names, project, symbols) = (Names::of(cx, people), cx.session.project(), cx.symbols());
    let texts = [
        "Numbers that may move",
        "Add a number that may move",
        "What a calibration may change. With none, it takes the means of the measured agents' populations.",
    ];
    let add = widgets::heading_with_add(ui, texts, experiment.numbers.is_empty());
    let mut kinds = names.kinds();
    kinds.retain(|(title, factor)| {
        !matches!(factor.vary, Vary::Scenario | Vary::Population { .. }) && !title.contains("cases")
    });
    let chosen = widgets::menu_with_help(
        &add,
        [ALL_MEANS]
            .into_iter()
            .chain(kinds.iter().map(|(title, factor)| (*title, help_for(&factor.vary)))),
    );
    let mut new = match kinds.iter().find(|(title, _)| Some(*title) == chosen) {
        Some((_, factor)) => vec![free_number(project, symbols, experiment, factor.vary.clone())],
        None => chosen.map(|_| usual_numbers(project, symbols, experiment)).unwrap_or_default(),
    };
    new.retain(|it| {
        chosen != Some(ALL_MEANS.0) || experiment.numbers.iter().all(|old| old.vary != it.vary)
    });
    if !new.is_empty() {
        cx.edit(set(&|it| it.numbers.extend(new.clone())));
    }
    if experiment.space_filling || !experiment.numbers.is_empty() {
        let texts = [
            "Vary them from run to run",
            "A space-filling design, which shows what matters. A calibration does not need it.",
        ];
        Form { cx, of: "the experiment", set }.flag(
            ui,
            texts,
            experiment.space_filling,
            |it, is_on| it.space_filling = is_on,
        );
    }
    for (index, number) in experiment.numbers.iter().enumerate() {
        let (list, name): (Set<Vec<FreeNumber>>, _) =
            (&|change| set(&|it| change(&mut it.numbers)), number.vary.to_string());
        let entry = Entry {
            name: &name,
            help: help_for(&number.vary),
            place: file.item("numbers", index),
            list,
        };
        let heading = |form: &mut Form<FreeNumber>, ui: &mut Ui| {
            // Another number needs other bounds.
            let set: Set<Vary> = &|change| {
                (form.set)(&|it| {
                    change(&mut it.vary);
                    *it = free_number(project, symbols, experiment, it.vary.clone());
                })
            };
            what(&mut Form { cx: form.cx, of: form.of, set }, ui, &number.vary, &names);
        };
        entry.show(cx, ui, (index, experiment.numbers.len()), heading, |cx, ui, set| {
            Form { cx, of: &name, set }.line(
                ui,
                "From",
                "The least and the greatest value that it may take",
                |form, ui| {
                    form.number(ui, "Least", number.from, |it, from| it.from = from);
                    widgets::aside(ui, "to");
                    form.number(ui, "Greatest", number.to, |it, to| it.to = to);
                    present_value(project, symbols, experiment, &number.vary)
                        .inspect(|now| widgets::aside(ui, &format!("now {now}")));
                },
            );
        });
    }
}

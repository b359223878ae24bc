//! A measure's margin and its targets.

use egui::Ui;
use egui_phosphor::regular::X;
use sandtable_lab::targets::read_aim;
use sandtable_model::experiment::{Across, Aim, Experiment, Measure, MeasureTiming, Target};

use super::super::Set;
use super::super::form::Form;
use super::super::lists::MENU_WIDTH;
use crate::ui::shared::context::Cx;
use crate::ui::shared::field::Field;
use crate::ui::widgets;

const ANY_LEVEL: &str = "(any)";

pub(super) fn show(
    cx: &mut Cx,
    ui: &mut Ui,
    experiment: &Experiment,
    measure: &Measure,
    set: Set<Measure>,
) {
    let help = "More runs are made until its interval reaches no further than this to either side";
    Form { cx, of: &measure.name, set }.line(ui, "Margin", help, |form, ui| {
        form.optional_number(ui, "Margin", measure.margin, "none", |it, margin| it.margin = margin);
        if widgets::button(ui, "+ Target", "Say what this measure should be").clicked() {
            form.cx.edit(set(&|it| {
                it.targets.push(Target::new(first_aim(measure), measure.across == Across::Mean))
            }));
        }
    });
    for (index, target) in measure.targets.iter().enumerate() {
        let (name, own): (_, Set<Target>) =
            (format!("target {} of {}", index + 1, measure.name), &|change| {
                set(&|it| change(&mut it.targets[index]))
            });
        ui.push_id(index, |ui| {
            let help = "A value, a range such as 2 to 4, a curve such as 60 s: 18; 120 s: 12, or shares such as fires: 70%; hides: 30%";
            widgets::labelled(ui, "Target", help, |ui| {
                Field::new(ui, &widgets::sentence(&name), &target.aim.to_string())
                    .prose()
                    .width(ui.available_width() - MENU_WIDTH)
                    .show_checked(cx, ui, |text| read_aim(text).map(|aim| own(&|it| it.aim = aim.clone())));
                if widgets::icon_button(ui, X, &format!("Delete {name}")).clicked() {
                    cx.edit(set(&|it| drop(it.targets.remove(index))));
                }
            });
            details(&mut Form { cx, of: &name, set: own }, ui, experiment, target);
        });
    }
}

fn first_aim(measure: &Measure) -> Aim {
    match &measure.take {
        MeasureTiming::FirstOf { outcomes, otherwise } => {
            Aim::Shares([(outcomes.first().map_or(otherwise, |it| &it.name).clone(), 0.5)].into())
        }
        _ => Aim::Value(0.5),
    }
}

fn details(form: &mut Form<Target>, ui: &mut Ui, experiment: &Experiment, target: &Target) {
    form.line(ui, "Within", "The greatest distance at which the target is met", |form, ui| {
        form.number(ui, "Tolerance", target.tolerance, |it, tolerance| it.tolerance = tolerance);
        let texts = ["Held out", "A calibration only reports on it, as a check of the fit"];
        form.flag(ui, texts, target.held_out, |it, held_out| it.held_out = held_out);
    });
    let strange =
        target.at.keys().filter(|name| experiment.factors.iter().all(|it| it.name != **name));
    let factors = experiment
        .factors
        .iter()
        .map(|it| (&it.name, (0..it.levels.len()).map(|level| it.level_name(level)).collect()));
    for (factor, levels) in factors.chain(strange.map(|name| (name, Vec::<String>::new()))) {
        form.line(ui, factor, "The level of this factor for which the target holds", |form, ui| {
            let options: Vec<&str> =
                [ANY_LEVEL].into_iter().chain(levels.iter().map(String::as_str)).collect();
            form.name(
                ui,
                factor,
                target.at.get(factor).map_or(ANY_LEVEL, String::as_str),
                &options,
                |it, level| {
                    it.at.insert(factor.clone(), level);
                    it.at.retain(|_, level| level != ANY_LEVEL);
                },
            );
        });
    }
    form.line(ui, "Source", "Who says so, or where it is written", |form, ui| {
        form.text(ui, "Source", &target.source, ui.available_width() - MENU_WIDTH, |it, source| {
            it.source = source
        });
    });
}

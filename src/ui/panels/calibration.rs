//! The calibration panel: an expert's targets, the search for values that meet them, and what it found.

use egui::{Button, ProgressBar, Response, RichText, ScrollArea, Ui};
use egui_phosphor::regular::{CHECK_CIRCLE, PENCIL_SIMPLE, PLUS, WARNING_CIRCLE};
use sandtable_lab::{Fit, present_value, targets, usual_numbers};
use sandtable_model::experiment::Experiment;
use sandtable_model::{counted, file_name, limits};
use sandtable_project::Edit;

use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::defaults::{blank_experiment, new_experiment};
use crate::ui::shared::field::Field;
use crate::ui::shared::file_request::{FileRequest, Purpose};
use crate::ui::shared::rows;
use crate::ui::shared::view::Subject;
use crate::ui::widgets::{self, Help, padded, table};

/// Whether Calibrate has been pressed. It starts a frame later, so that a target which was still being typed counts.
#[derive(Default)]
struct IsAsked(bool);

const MOST_RUNS: [u32; 4] = [200, 1_000, 4_000, 10_000];

type Chosen<'a> = (&'a str, &'a str, &'a Experiment);

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let running = blank_experiment(cx).scenario;
    let chosen = cx.experiments.turn_to_one_of(cx.session, &running);
    if std::mem::take(&mut cx.states.get_mut::<IsAsked>().0) && chosen.is_some() {
        cx.experiments.calibrate(cx.session);
    }
    // The bar is always there, or the first target would move Calibrate from under the click that enters it.
    widgets::bar(ui, "calibration", |ui| choose_experiment(cx, ui, chosen, &running));
    ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        padded(ui, |ui| {
            ui.spacing_mut().item_spacing.y = 8.0;
            widgets::heading(ui, "What should happen");
            ui.horizontal_wrapped(|ui| {
                let is_entered = statement(cx, ui, chosen).lost_focus();
                start_or_cancel(cx, ui, chosen.map_or("", |(_, path, _)| path), is_entered);
            });
            let Some((_, path, experiment)) = chosen else {
                return widgets::hint(ui, "Type what an expert says of the running scenario. Calibrate then searches for a population that does so.");
            };
            let error = cx.session.compiled().problems.iter().find(|it| it.is_error() && it.place.file == path);
            error.into_iter().for_each(|error| rows::explain(cx, ui, error));
            match cx.experiments.calibration.fit(path) {
                Some(fit) if is_applied(cx, experiment, &fit) || is_current(cx, path) => found(cx, ui, &fit, (path, experiment)),
                _ => plan(cx, ui, experiment),
            }
        })
    });
}

fn is_current(cx: &mut Cx, path: &str) -> bool {
    let first_seed = cx.experiments.first_seed;
    cx.experiments.calibration.is_current(cx.session, path, first_seed)
}

/// Whether the project has a fit's values, and the experiment still has its targets.
fn is_applied(cx: &Cx, experiment: &Experiment, fit: &Fit) -> bool {
    let (changes, wanted) = (fit.changes(), || fit.targets.iter().map(|it| &it.fresh.target));
    !changes.is_empty()
        && changes.iter().all(|(vary, value)| {
            present_value(cx.session.project(), cx.symbols(), experiment, vary) == Some(*value)
        })
        && experiment.targets().all(|(_, target)| wanted().any(|it| it == target))
}

fn choose_experiment(cx: &mut Cx, ui: &mut Ui, chosen: Option<Chosen>, running: &str) {
    let name = chosen.map_or("(new)", |(name, ..)| name);
    let all: Vec<_> = cx.session.project().by_stem::<Experiment>().collect();
    let names: Vec<&str> = all.iter().map(|(name, ..)| *name).collect();
    let texts = ["Experiment to calibrate", "The experiment whose targets are to be met"];
    if let Some(index) = widgets::choose_with_help(ui, texts, 130.0, name, &names) {
        cx.ask(Request::Inspect(Subject::Experiment(all[index].1.to_owned())));
    }
    let Some((_, path, experiment)) = chosen else {
        return drop(ui.weak(format!("The first target makes an experiment that runs {running}.")));
    };
    if widgets::icon_button(ui, PENCIL_SIMPLE, "Edit its targets and numbers").clicked() {
        cx.ask(Request::Inspect(Subject::Experiment(path.to_owned())));
    }
    if widgets::icon_button(ui, PLUS, "Begin another experiment").clicked() {
        cx.ask(new_experiment(cx));
    }
    if widgets::button(ui, "Read targets…", "Adds the targets of a CSV file").clicked() {
        cx.ask(Request::File(FileRequest::Pick(Purpose::Targets)));
    }
    let words = |runs: u32| format!("Up to {} runs a round", limits::grouped(runs as usize));
    let (options, now) = (MOST_RUNS.map(words), words(cx.experiments.calibration.most_runs()));
    let texts = ["Most runs", "More runs take longer, and can meet a tighter tolerance"];
    if let Some(index) = widgets::choose_with_help(ui, texts, 215.0, &now, &options) {
        cx.experiments.calibration.allow(MOST_RUNS[index]);
    }
    ui.weak(format!("It runs {}.", experiment.scenarios().join(" and ")));
}

fn statement(cx: &mut Cx, ui: &mut Ui, chosen: Option<Chosen>) -> Response {
    let (project, symbols, blank) = (cx.session.project(), cx.symbols(), blank_experiment(cx));
    let hint = if symbols.stand_ins().uses_only_own_catalog {
        "A figure, and a measure's name"
    } else {
        "Such as 30% surrender"
    };
    let field = Field::new(ui, "New target", "").hint(hint).prose().width(280.0);
    field.help("A share or a number, and a measure, an outcome or a behavior").show_checked(
        cx,
        ui,
        |text| {
            let experiment = targets::read_statement(
                project,
                symbols,
                chosen.map_or(&blank, |(.., own)| own),
                text,
            )?;
            Ok(match chosen {
                Some((_, path, _)) => Edit::SetExperiment { path: path.to_owned(), experiment },
                None => Edit::NewExperiment {
                    name: file_name(&experiment.measures[0].name),
                    experiment,
                },
            })
        },
    )
}

fn start_or_cancel(cx: &mut Cx, ui: &mut Ui, path: &str, is_entered: bool) {
    if let Some((share, text)) = cx.experiments.calibration.progress() {
        let stop = ui.push_id("stop", |ui| {
            widgets::button(ui, "Stop calibrating", "The runs that have been made are kept")
        });
        if stop.inner.clicked() {
            cx.experiments.calibration.cancel();
        }
        ui.add(ProgressBar::new(share).desired_width(110.0).desired_height(8.0));
        return drop(ui.weak(text));
    }
    let is_begun = is_current(cx, path) && cx.experiments.calibration.fit(path).is_none();
    let start = Button::new(if is_begun { "Resume calibrating" } else { "Calibrate" })
        .fill(cx.theme.good.gamma_multiply(0.35));
    let start = ui
        .add(start)
        .help("Searches for values that meet the targets, and checks them on fresh seeds");
    // A press that enters a target recompiles the project, which can take too long for it to count as a click.
    if start.clicked() || (is_entered && start.is_pointer_button_down_on()) {
        cx.states.get_mut::<IsAsked>().0 = true;
        ui.ctx().request_repaint();
    }
}

/// The targets, and the numbers that may move.
fn plan(cx: &Cx, ui: &mut Ui, experiment: &Experiment) {
    let row = |(measure, target): (usize, &sandtable_model::experiment::Target)| {
        let (measure, levels) =
            (&experiment.measures[measure], target.at.values().cloned().collect::<Vec<_>>());
        let with =
            if levels.is_empty() { String::new() } else { format!(" with {}", levels.join(", ")) };
        let held_out = if target.held_out { " (held out)" } else { "" };
        vec![
            format!("{} of {}{with}{held_out}", measure.name, measure.who),
            target.aim.to_string(),
            target.tolerance.to_string(),
            target.source.clone(),
        ]
    };
    let header = ["target", "wanted", "tolerance", "source"].map(str::to_owned).into();
    let rows: Vec<Vec<String>> =
        [header].into_iter().chain(experiment.targets().map(row)).collect();
    if rows.len() == 1 {
        return widgets::hint(
            ui,
            "This experiment has no target yet. Type what an expert says, or read a table of them.",
        );
    }
    table(ui, 0, &rows);
    widgets::heading(ui, "What may move");
    let mut numbers = experiment.numbers.clone();
    if numbers.is_empty() {
        numbers = usual_numbers(cx.session.project(), cx.symbols(), experiment);
        widgets::hint(
            ui,
            if numbers.is_empty() {
                "Nothing yet. Add a number in the inspector, or draw the measured agents from a population."
            } else {
                "These are the means of the measured agents' populations. You can choose other numbers in the inspector."
            },
        );
    }
    numbers
        .iter()
        .for_each(|it| _ = ui.label(format!("{}, from {} to {}", it.vary, it.from, it.to)));
}

fn found(cx: &mut Cx, ui: &mut Ui, fit: &Fit, (path, experiment): (&str, &Experiment)) {
    widgets::heading(ui, "What was found");
    let (findings, changes) = (fit.findings(), fit.changes());
    let (glyph, colour) = if fit.is_met() {
        (CHECK_CIRCLE, cx.theme.good)
    } else {
        (WARNING_CIRCLE, cx.theme.warning)
    };
    ui.horizontal_wrapped(|ui| {
        ui.label(widgets::icon(glyph).color(colour));
        ui.label(RichText::new(&findings[0]).color(colour).strong());
    });
    table(ui, 1, &fit.values_table());
    if fit.numbers_table().len() > 1 {
        table(ui, 2, &fit.numbers_table());
    }
    if is_applied(cx, experiment, fit) {
        ui.label("These values are in the project now. Undo takes them back.");
    } else if !changes.is_empty() {
        let text = format!("Apply {}", counted(changes.len(), "value"));
        let apply = match fit.is_met() {
            true => Button::new(text).fill(cx.theme.accent.gamma_multiply(0.35)),
            false => Button::new(format!("{text}, though a target is missed")),
        };
        if ui
            .add(apply)
            .help("Writes them into the project, as one step that can be undone")
            .clicked()
        {
            cx.edit(Edit::ApplyValues { experiment: path.to_owned(), values: changes });
        }
    }
    widgets::heading(ui, "How far it is from each target");
    table(ui, 3, &fit.distances_table());
    findings[1..].iter().for_each(|sentence| widgets::hint(ui, sentence));
    widgets::hint(
        ui,
        &format!("{} Brackets are 95% confidence intervals.", targets::ABOUT_DISTANCES),
    );
}

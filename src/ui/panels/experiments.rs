//! The experiments panel: running one, and its results.

mod choices;
mod coverage;
mod design;
mod plot;
mod ranking;
mod runs;
mod views;

use choices::{Choices, Tab};
use egui::{Button, ProgressBar, RichText, Ui};
use sandtable_lab::Export;
use sandtable_model::experiment::Experiment;

use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::file_request::{FileRequest, OutputFile, Purpose};
use crate::ui::shared::rows;
use crate::ui::shared::view::Subject;
use crate::ui::widgets::{self, Help};

const TABS: [(Tab, &str, &str); 7] = [
    (Tab::Summary, "Summary", "Each measure, for each combination"),
    (Tab::ByFactor, "By factor", "How a measure changes with one factor"),
    (Tab::Histogram, "Histogram", "How a measure is spread over the runs"),
    (Tab::Difference, "Difference", "Two combinations compared"),
    (Tab::Ranking, "What matters", "Which of the numbers move a measure"),
    (Tab::Runs, "Runs", "Every run, to open and watch"),
    (Tab::Coverage, "Coverage", "What the agents never did"),
];
const EXPORTS: [(Export, &str, &str); 3] = [
    (Export::Runs, "CSV with a row for each run…", "A column to each measure, for a spreadsheet"),
    (Export::Values, "CSV with a row for each value…", "The long form, for R or pandas"),
    (Export::Report, "Web page with tables and plots…", "One file that any browser opens"),
];

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let Some((name, path, experiment)) = cx.experiments.turn_to_chosen(cx.session) else {
        return widgets::padded_hint(
            ui,
            "An experiment runs a scenario many times, with some things varied, and measures what happens. Add one with + beside Experiments in the library.",
        );
    };
    if cx.states.get_mut::<Choices>().experiment != path {
        let tab = match experiment.factors.is_empty() {
            _ if experiment.space_filling => Tab::Ranking,
            _ if experiment.targets().next().is_some() => Tab::Summary,
            true => Tab::Histogram,
            false => Tab::ByFactor,
        };
        *cx.states.get_mut() = Choices { experiment: path.to_owned(), tab, ..Choices::default() };
    }
    widgets::bar(ui, "experiment", |ui| controls(cx, ui, (name, path, experiment)));
    let errors: Vec<_> = cx
        .session
        .compiled()
        .problems
        .iter()
        .filter(|it| it.is_error() && it.place.file == path)
        .collect();
    if let Some(error) = errors.first() {
        widgets::bar(ui, "error", |ui| drop(ui.vertical(|ui| rows::explain(cx, ui, error))));
    }
    let Some(results) = cx.experiments.results() else {
        return widgets::padded(ui, |ui| design::show(cx, ui, experiment));
    };
    widgets::bar(ui, "views", |ui| {
        ui.spacing_mut().item_spacing.x = 3.0;
        let chosen = &mut cx.states.get_mut::<Choices>().tab;
        for (tab, name, help) in TABS {
            widgets::toggle(ui, name, help, *chosen == tab, || *chosen = tab);
        }
    });
    match cx.states.get_mut::<Choices>().tab {
        Tab::Summary => views::summary(cx, ui, &results),
        Tab::ByFactor => views::by_factor(cx, ui, &results),
        Tab::Histogram => views::histogram(cx, ui, &results),
        Tab::Difference => views::difference(cx, ui, &results),
        Tab::Ranking => ranking::show(cx, ui, &results, (path, experiment)),
        Tab::Runs => runs::show(cx, ui, &results, path),
        Tab::Coverage => coverage::show(cx, ui, &results, path),
    }
}

fn controls(cx: &mut Cx, ui: &mut Ui, (name, path, experiment): (&str, &str, &Experiment)) {
    let all: Vec<_> = cx.session.project().by_stem::<Experiment>().collect();
    let names: Vec<&str> = all.iter().map(|it| it.0).collect();
    let texts = ["Experiment to show", "Choose an experiment to run or to read"];
    if let Some(index) = widgets::choose_with_help(ui, texts, 130.0, name, &names) {
        cx.ask(Request::Inspect(Subject::Experiment(all[index].1.to_owned())));
    }
    if widgets::icon_button(ui, egui_phosphor::regular::PENCIL_SIMPLE, "Edit the experiment")
        .clicked()
    {
        cx.ask(Request::Inspect(Subject::Experiment(path.to_owned())));
    }
    let runner = &mut cx.experiments;
    if let Some((running, share, text)) = runner.progress() {
        if ui.button("Cancel").help("The runs that have been made are kept").clicked() {
            runner.cancel();
        }
        ui.add(ProgressBar::new(share).desired_width(110.0).desired_height(8.0));
        return drop(ui.weak(if running == name { text } else { format!("{running}: {text}") }));
    }
    let (results, is_stale) = (runner.results(), runner.is_stale(cx.session));
    let can_resume = results.as_ref().is_some_and(|it| {
        let made = it.rows.iter().filter(|row| row.run < experiment.runs).count();
        !is_stale
            && it.first_seed == runner.first_seed
            && made < it.combinations().len() * experiment.runs as usize
    });
    let start = Button::new(if can_resume { "Resume" } else { "Start" })
        .fill(cx.theme.good.gamma_multiply(0.35));
    let help = if can_resume {
        "Makes the runs that are left"
    } else {
        "Makes its runs. Those that were made before are reused"
    };
    if ui.add(start).help(help).clicked() {
        runner.start(cx.session);
    }
    let texts = ["First seed", "Other seeds give other runs of the same experiment"];
    if let Some(seed) = widgets::number::seed(ui, "from seed", texts, runner.first_seed) {
        runner.first_seed = seed;
    }
    let Some(results) = results else { return };
    let export = widgets::button(ui, "Export results", "Save them as a table or a web page");
    let export = widgets::menu_with_help(&export, EXPORTS.into_iter().map(|it| (it.1, it.2)));
    cx.requests.extend(
        EXPORTS
            .iter()
            .find(|it| Some(it.1) == export)
            .map(|it| Request::File(FileRequest::Pick(Purpose::Write(OutputFile::Results(it.0))))),
    );
    let has_troubles = results.rows.iter().any(|it| it.status != sandtable_lab::Status::Done);
    let tally = RichText::new(results.tally());
    ui.label(if has_troubles { tally.color(cx.theme.warning) } else { tally.weak() }).help(
        format!("Of the project {}, with the fingerprint {}", results.project, results.fingerprint),
    );
    if is_stale {
        ui.colored_label(cx.theme.warning, "Stale: the project has changed since these runs.");
    }
}

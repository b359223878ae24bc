//! An experiment: its scenario, its factors and its measures.

mod entry;
mod factors;
mod measures;
mod numbers;
mod targets;

use egui::Ui;
use sandtable_model::experiment::Experiment;
use sandtable_model::{Place, Scenario, counted};
use sandtable_project::Edit;

use super::form::Form;
use super::{Set, changed, help_field, name_and_delete, problems_where, title};
use crate::ui::shared::context::Cx;
use crate::ui::widgets;

pub(super) fn show(cx: &mut Cx, ui: &mut Ui, path: &str) -> Option<()> {
    let project = cx.session.project();
    let (name, _, experiment) = project.by_stem::<Experiment>().find(|it| it.1 == path)?;
    let set: Set<Experiment> = &|change| Edit::SetExperiment {
        path: path.to_owned(),
        experiment: changed(experiment, change),
    };
    title(cx, ui, "Experiment", None);
    let rename = |to| Edit::RenameExperiment { path: path.to_owned(), to };
    let deletion = Edit::DeleteExperiment { path: path.to_owned() };
    name_and_delete(cx, ui, ("experiment", name), rename, deletion);
    help_field(cx, ui, &experiment.help, |help| set(&|it| it.help.clone_from(&help)));
    let scenario =
        experiment.scenarios().first().and_then(|it| project.named::<Scenario>(it)).map(|it| it.1);
    let mut form = Form { cx, of: "the experiment", set };
    let help = "The scenario to run, and for how long if not its own length";
    form.line(ui, "Scenario", help, |form, ui| {
        let names: Vec<&str> = project.by_stem::<Scenario>().map(|it| it.0).collect();
        form.name(ui, "Scenario", &experiment.scenario, &names, |it, scenario| {
            it.scenario = scenario
        });
        widgets::aside(ui, "for");
        let usual = scenario.map(|it| it.seconds.to_string()).unwrap_or_default();
        form.optional_number(ui, "Seconds", experiment.seconds, &usual, |it, seconds| {
            it.seconds = seconds
        });
        widgets::aside(ui, "s");
    });
    let help = "How often to run each combination, with a new seed each time";
    form.line(ui, "Runs", help, |form, ui| {
        form.count(ui, "Runs", experiment.runs, |it, runs| it.runs = runs);
        widgets::aside(
            ui,
            &format!("for each of {}", counted(experiment.combinations(), "combination")),
        );
    });
    if scenario.is_some_and(|it| !it.map.is_empty()) {
        super::test::maps(&mut form, ui, experiment.maps, |it| &mut it.maps);
    }
    if experiment.is_a_test || experiment.targets().next().is_some() {
        let texts = [
            "Is one of the project's tests",
            "The command `sandtable test` runs it, and fails if it misses a target",
        ];
        form.flag(ui, texts, experiment.is_a_test, |it, is_one| it.is_a_test = is_one);
    }
    problems_where(cx, ui, |it| {
        it.place.file == path
            && ["factors", "measures", "numbers"]
                .iter()
                .all(|list| it.place.index_in(list).is_none())
    });
    let (file, people) =
        (Place::file(path), scenario.map(Scenario::addressees).unwrap_or_default());
    factors::show(cx, ui, (experiment, &file), &people, set);
    measures::show(cx, ui, (experiment, &file), &people, set);
    numbers::show(cx, ui, (experiment, &file), &people, set);
    Some(())
}

/// A name that no factor or measure has.
fn free_name(experiment: &Experiment, stem: &str) -> String {
    let names = || {
        experiment
            .factors
            .iter()
            .map(|it| &it.name)
            .chain(experiment.measures.iter().map(|it| &it.name))
    };
    sandtable_project::free_name(stem, |name| names().any(|it| it == name))
}

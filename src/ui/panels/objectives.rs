//! The objectives panel: what the project is meant to teach, and which of that is untested or failing.

use std::collections::BTreeMap;

use egui::Ui;
use egui_phosphor::regular::{
    CHECK_CIRCLE, CIRCLE_DASHED, FLAG_CHECKERED, FLOW_ARROW, PLAY, WARNING, X_CIRCLE,
};
use sandtable_model::training::{Objective, Standing};
use sandtable_model::{Manifest, Scenario, counted};
use sandtable_project::{ChartRef, Edit, free_name};

use crate::testing::ListedTest;
use crate::testing::objectives::{standing, tests_of};
use crate::ui::shared::context::{Cx, FieldId, Request};
use crate::ui::shared::view::{Navigation, Subject};
use crate::ui::shared::{rows, test_results};
use crate::ui::widgets::{self, Row};

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let project = cx.session.project();
    let Some(manifest) = project.manifest() else { return };
    widgets::bar(ui, "objectives", |ui| {
        if widgets::button(
            ui,
            "Add an objective",
            "Something that a trainee should learn, or a goal of a game's design",
        )
        .clicked()
        {
            add(cx, manifest);
        }
        let tests = manifest.objectives.iter().flat_map(|it| tests_of(project, it));
        let tests: BTreeMap<_, _> = tests.map(|it| ((it.path, it.index), it.place())).collect();
        let places: Vec<_> = tests.into_values().collect();
        match cx.tests.progress() {
            Some(share) => {
                _ = ui.add(egui::ProgressBar::new(share).desired_width(120.0).desired_height(8.0))
            }
            None if places.is_empty() => {}
            None => {
                let run = widgets::button(
                    ui,
                    &format!("Run their {}", counted(places.len(), "test")),
                    "Finds which objectives are failing, or untested",
                );
                cx.requests.extend(run.clicked().then_some(Request::RunTests(places)));
            }
        }
    });
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        widgets::padded(ui, |ui| {
            if manifest.objectives.is_empty() {
                widgets::hint(ui, "List what the project is meant to teach, or the goals of its design. Link each to the behaviors, scenarios and tests that serve it.");
            }
            for (index, objective) in manifest.objectives.iter().enumerate() {
                ui.push_id(index, |ui| section(cx, ui, index, objective));
                ui.add_space(10.0);
            }
        })
    });
}

fn add(cx: &mut Cx, manifest: &Manifest) {
    let (name, mut changed) = (
        free_name("objective", |name| manifest.objectives.iter().any(|it| it.name == name)),
        manifest.upgraded(),
    );
    changed.objectives.push(Objective { name: name.clone(), ..Objective::default() });
    cx.edit(Edit::SetManifest(changed));
    cx.ask(Request::Inspect(Subject::Objective(manifest.objectives.len())));
    cx.keyboard.field_to_focus = Some(FieldId::RowName(name));
}

fn section(cx: &mut Cx, ui: &mut Ui, index: usize, objective: &Objective) {
    let (project, theme) = (cx.session.project(), cx.theme);
    let tests: Vec<ListedTest> = tests_of(project, objective).collect();
    let reports: Vec<_> = tests
        .iter()
        .map(|it| cx.tests.report(it).filter(|it| it.revision == cx.session.revision()))
        .collect();
    let (standing, reason) = standing(
        objective,
        &reports.iter().map(|it| it.as_ref().map(|it| &it.outcome)).collect::<Vec<_>>(),
    );
    let icon = Some(match standing {
        Standing::Failing => (X_CIRCLE, theme.error),
        Standing::Untested => (WARNING, theme.warning),
        Standing::NotRun => (CIRCLE_DASHED, theme.weak_text),
        Standing::Passing => (CHECK_CIRCLE, theme.good),
    });
    let detail = standing.word();
    let row = Row {
        icon,
        detail,
        is_bold: true,
        help: "Edit it in the inspector",
        ..Row::new(&objective.name)
    };
    rows::inspectable(cx, ui, row, Subject::Objective(index));
    widgets::indented(ui, 20, |ui| {
        ui.label(reason);
        if !objective.notes.is_empty() {
            widgets::hint(ui, &objective.notes);
        }
        for name in objective.behaviors.iter().filter(|name| project.behavior(name).is_some()) {
            let row = Row {
                icon: Some((FLOW_ARROW, theme.weak_text)),
                help: "Open its chart",
                ..Row::new(name)
            };
            if row.show(ui, ("behavior", name)).clicked() {
                cx.ask(Request::Go(Navigation::Open(ChartRef {
                    behavior: name.clone(),
                    variant: 0,
                })));
            }
        }
        for (name, path, scenario) in project.by_stem::<Scenario>() {
            let rules = scenario
                .scoring
                .rules
                .iter()
                .filter(|rule| rule.objective == objective.name)
                .count();
            if rules > 0 || objective.scenarios.iter().any(|it| it == name) {
                let (glyph, detail) = if rules > 0 {
                    (FLAG_CHECKERED, counted(rules, "scoring rule"))
                } else {
                    (PLAY, String::new())
                };
                let row = Row {
                    icon: Some((glyph, theme.weak_text)),
                    detail: &detail,
                    help: "Show it in the inspector",
                    ..Row::new(name)
                };
                rows::inspectable(cx, ui, row, Subject::Scenario(path.to_owned()));
            }
        }
        tests.iter().for_each(|listed| test_results::row(cx, ui, listed, &listed.title()));
    });
}

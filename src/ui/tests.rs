//! The tests panel: every scenario's tests, and how they did.

mod runner;

use egui::{Button, ProgressBar, Ui};
use egui_phosphor::regular::{CHECK_CIRCLE, CIRCLE_DASHED, X_CIRCLE};
pub use runner::{Report, Runner};
use sandtable_lab::{Miss, Verdict};
use sandtable_model::counted;

use super::commands;
use super::context::{Cx, Request};
use super::run::Control;
use super::view::Subject;
use super::widgets::{self, Help, Row};
use crate::testing::{self, Listed};

#[derive(Default)]
pub struct Tests {
    pub runner: Runner,
    pub filter: String,
}

impl Report {
    fn has_passed(&self) -> bool {
        self.outcome.as_ref().is_ok_and(Verdict::has_passed)
    }

    /// In a few words.
    pub fn summary(&self, cx: &Cx) -> String {
        let text =
            self.outcome.as_ref().map_or_else(|_| "it cannot run".to_owned(), ToString::to_string);
        format!(
            "{text}{}",
            if self.revision == cx.session.revision() { "" } else { " (before the last edit)" }
        )
    }

    pub fn icon(&self, cx: &Cx) -> (&'static str, egui::Color32) {
        let (glyph, colour) = if self.has_passed() {
            (CHECK_CIRCLE, cx.theme.good)
        } else {
            (X_CIRCLE, cx.theme.error)
        };
        (
            glyph,
            if self.revision == cx.session.revision() {
                colour
            } else {
                colour.gamma_multiply(0.5)
            },
        )
    }
}

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let all: Vec<Listed> = testing::all(cx.session.project()).collect();
    if all.is_empty() {
        return widgets::padded_hint(
            ui,
            "There are no tests yet. Click a scenario in the library, and add one to it.",
        );
    }
    let filter = cx.view.tests.filter.trim().to_owned();
    let mut shown: Vec<_> = all
        .iter()
        .filter(|it| it.matches(&filter))
        .map(|it| (it, cx.view.tests.runner.report(it)))
        .collect();
    shown.sort_by_key(|(_, report)| report.as_ref().is_none_or(|it| it.has_passed()));
    widgets::bar(ui, "tests", |ui| {
        if cx.view.tests.runner.progress().is_none() {
            commands::RUN_TESTS.button(
                cx,
                ui,
                Button::new(format!("Run {}", counted(shown.len(), "test"))),
            );
        } else if ui.button("Stop the tests").help("Leaves the rest of them unrun").clicked() {
            cx.view.tests.runner.stop();
        }
        widgets::bar_filter(ui, &mut cx.view.tests.filter, "Filter the tests");
        let reports = || shown.iter().filter_map(|(_, report)| report.as_ref());
        let passed = reports().filter(|it| it.has_passed()).count();
        if let Some(share) = cx.view.tests.runner.progress() {
            ui.add(ProgressBar::new(share).desired_width(120.0).desired_height(8.0));
        }
        if reports().next().is_some() {
            ui.weak(format!("{passed} passed, {} failed", reports().count() - passed));
        }
    });
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        widgets::padded(ui, |ui| {
            if shown.is_empty() {
                widgets::hint(ui, widgets::NO_MATCH);
            }
            for (listed, report) in &shown {
                row(cx, ui, listed, &listed.title());
                let failure = report
                    .as_ref()
                    .filter(|it| !it.has_passed())
                    .and_then(|it| it.outcome.as_ref().ok());
                if let Some(culprit) = failure.and_then(|it| it.culprits().first().copied()) {
                    seed_row(cx, ui, listed, culprit, 1);
                }
            }
        })
    });
}

/// A test with its last result. A click shows it in the inspector.
pub fn row(cx: &mut Cx, ui: &mut Ui, listed: &Listed, text: &str) {
    let report = cx.view.tests.runner.report(listed);
    let detail = report.as_ref().map(|it| it.summary(cx)).unwrap_or_default();
    let icon = Some(report.as_ref().map_or((CIRCLE_DASHED, cx.theme.weak_text), |it| it.icon(cx)));
    let subject = Subject::Test(listed.path.to_owned(), listed.index);
    let help = "Edit or run it in the inspector";
    super::library::inspectable(
        cx,
        ui,
        Row { icon, detail: &detail, help, ..Row::new(text) },
        subject,
    );
}

/// One run of a test. A click opens it in the sandbox.
pub fn seed_row(
    cx: &mut Cx,
    ui: &mut Ui,
    listed: &Listed,
    (seed, miss): (u64, Option<&Miss>),
    depth: usize,
) {
    let reason = miss.map_or_else(|| "it met every expectation".to_owned(), ToString::to_string);
    let text = widgets::sentence(&format!("seed {seed}: {reason}"));
    let icon = Some((egui_phosphor::regular::PLAY, cx.theme.accent));
    let row = Row { icon, depth, ..Row::new(&text) }.show(ui, (listed.path, listed.index, seed));
    widgets::name(&row, &format!("Open seed {seed} of {}", listed.test.name));
    if row.help("Open this run in the sandbox").clicked() {
        cx.ask(open(listed, seed));
        cx.requests
            .extend(miss.and_then(|it| it.agent).map(|it| Request::Run(Control::Select(it))));
        let notice = if miss.is_some() { widgets::Notice::error } else { widgets::Notice::lasting };
        cx.ask(Request::Tell(notice(format!("{text}. Press Run to watch it."))));
    }
}

pub fn open(listed: &Listed, seed: u64) -> Request {
    let control = Control::Test { scenario: listed.path.to_owned(), index: listed.index, seed };
    Request::All(vec![Request::Run(control), Request::Show(super::panes::Pane::Sandbox)])
}

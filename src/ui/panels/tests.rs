//! The tests panel: every scenario's tests, and how they did.

mod removals;

use egui::{Button, ProgressBar, Ui};
use sandtable_model::counted;

use crate::testing::{self, ListedTest};
use crate::ui::shared::commands;
use crate::ui::shared::context::{Cx, Request};
use crate::ui::shared::test_results::{TestFilter, row, seed_row};
use crate::ui::widgets::{self, Help};

pub fn show(cx: &mut Cx, ui: &mut Ui) {
    let all: Vec<ListedTest> = testing::all(cx.session.project()).collect();
    if all.is_empty() {
        return widgets::padded_hint(
            ui,
            "There are no tests yet. Click a scenario in the library, and add one to it.",
        );
    }
    let filter = cx.states.get_mut::<TestFilter>().0.trim().to_owned();
    let mut shown: Vec<_> =
        all.iter().filter(|it| it.matches(&filter)).map(|it| (it, cx.tests.report(it))).collect();
    shown.sort_by_key(|(_, report)| report.as_ref().is_none_or(|it| it.has_passed()));
    widgets::bar(ui, "tests", |ui| {
        if cx.tests.progress().is_none() {
            commands::RUN_TESTS.button(
                cx,
                ui,
                Button::new(format!("Run {}", counted(shown.len(), "test"))),
            );
        } else if ui.button("Stop the tests").help("Leaves the rest of them unrun").clicked() {
            cx.ask(Request::StopTests);
        }
        widgets::bar_filter(ui, &mut cx.states.get_mut::<TestFilter>().0, "Filter the tests");
        removals::button(cx, ui, &filter);
        let reports = || shown.iter().filter_map(|(_, report)| report.as_ref());
        let passed = reports().filter(|it| it.has_passed()).count();
        if let Some(share) = cx.tests.progress() {
            ui.add(ProgressBar::new(share).desired_width(120.0).desired_height(8.0));
        }
        if reports().next().is_some() {
            ui.weak(format!("{passed} passed, {} failed", reports().count() - passed));
        }
    });
    egui::ScrollArea::vertical().auto_shrink(false).show(ui, |ui| {
        widgets::padded(ui, |ui| {
            removals::results(cx, ui);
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

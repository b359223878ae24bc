//! The tests' latest results, and the rows that show them.

use egui::Ui;
use egui_phosphor::regular::{CHECK_CIRCLE, CIRCLE_DASHED, X_CIRCLE};
use sandtable_lab::{Miss, Verdict};

use super::context::{Cx, Request};
use super::pane::Pane;
use super::rows;
use super::run::Control;
use super::test_runner::Report;
use super::view::Subject;
use crate::testing::ListedTest;
use crate::ui::widgets::{self, Help, Row};

/// The text that narrows the Tests panel, and so the command that runs the tests.
#[derive(Default)]
pub struct TestFilter(pub String);

impl Report {
    pub fn has_passed(&self) -> bool {
        self.outcome.as_ref().is_ok_and(Verdict::has_passed)
    }

    /// The outcome in a few words.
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

/// A test with its last result. A click shows it in the inspector.
pub fn row(cx: &mut Cx, ui: &mut Ui, listed: &ListedTest, text: &str) {
    let report = cx.tests.report(listed);
    let detail = report.as_ref().map(|it| it.summary(cx)).unwrap_or_default();
    let icon = Some(report.as_ref().map_or((CIRCLE_DASHED, cx.theme.weak_text), |it| it.icon(cx)));
    let subject = Subject::Test(listed.path.to_owned(), listed.index);
    let help = "Edit or run it in the inspector";
    rows::inspectable(cx, ui, Row { icon, detail: &detail, help, ..Row::new(text) }, subject);
}

/// A row for one run of a test. A click opens it in the sandbox.
pub fn seed_row(
    cx: &mut Cx,
    ui: &mut Ui,
    listed: &ListedTest,
    (seed, miss): (u64, Option<&Miss>),
    depth: usize,
) {
    let reason = miss.map_or_else(|| "it met every expectation".to_owned(), ToString::to_string);
    let text = super::elements::message(cx, &format!("seed {seed}: {reason}"));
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

pub fn open(listed: &ListedTest, seed: u64) -> Request {
    let control = Control::Test { scenario: listed.path.to_owned(), index: listed.index, seed };
    Request::All(vec![Request::Run(control), Request::Show(Pane::SANDBOX)])
}

//! The dialog that keeps a run as a scenario test.

use egui::{ScrollArea, TextEdit, Ui};
use sandtable_compiler::words;
use sandtable_debugger::{KeptRun, Suggestion};
use sandtable_model::test::{Expectation, Test, When};
use sandtable_model::{Scenario, counted};
use sandtable_project::{Edit, Session, free_name};

use super::context::{Cx, Dialog, DialogBody, DialogForm, Request};
use super::run::Run;
use super::view::Subject;
use crate::ui::widgets::{self, Help};

struct Keeping {
    /// The scenario's path.
    path: String,
    /// A suggestion's `is_likely` is its tick.
    kept: KeptRun,
}

pub fn dialog(run: &Run, session: &Session) -> Option<Dialog> {
    let path = run.choice.scenario.clone()?;
    let tests = &session.project().get::<Scenario>(&path)?.tests;
    let name = free_name("It goes as it did", |name| tests.iter().any(|test| test.name == name));
    let kept = run.debugger()?.keep_as_test(run.choice.clone().start(session).ok()?, &name)?;
    Some(Dialog::new("Keep this run as a test", DialogBody::Form(Box::new(Keeping { path, kept }))))
}

fn said(cx: &Cx, Expectation { when, that, .. }: &Expectation) -> String {
    let that = words::in_words(cx.symbols(), that, true);
    match when {
        When::By(seconds) => format!("By {seconds} s, {that}"),
        When::AtTheEnd => format!("At the end, {that}"),
        _ if let Some(behavior) = that.strip_prefix("it has started ") => {
            format!("It never starts {behavior}")
        }
        _ => format!("It is never true that {that}"),
    }
}

impl DialogForm for Keeping {
    fn show(&mut self, cx: &Cx, ui: &mut Ui) {
        let KeptRun { test, suggestions, leaves_changes_out } = &mut self.kept;
        let field =
            ui.add(TextEdit::singleline(&mut test.name).margin(6).desired_width(f32::INFINITY));
        widgets::name(&field.help("Say what should happen, in a sentence"), "Name of the new test");
        let (seconds, inputs) =
            (test.seconds.unwrap_or_default(), counted(test.inputs.len(), "input"));
        widgets::hint(
            ui,
            &format!(
                "It plays seed {} for {seconds:.1} s, with {inputs} of yours. Tick what must stay true.",
                test.seeds().0
            ),
        );
        if *leaves_changes_out {
            let text = "A test cannot set values, force answers or edit as it runs. This list is of the run without those.";
            ui.colored_label(cx.theme.warning, text);
        }
        if suggestions.is_empty() {
            widgets::hint(
                ui,
                "Nobody has called a behavior or sent an event yet, so there is nothing to expect. Run on for longer.",
            );
        }
        let height = ui.ctx().content_rect().height() * 0.45;
        ScrollArea::vertical()
            .max_height(height)
            .min_scrolled_height(height)
            .auto_shrink([false, true])
            .show(ui, |ui| {
                for own in suggestions.chunk_by_mut(|a, b| a.expectation.who == b.expectation.who) {
                    widgets::heading(ui, &own[0].expectation.who);
                    for Suggestion { expectation, is_likely } in own {
                        let text = said(cx, expectation);
                        let tick = ui.checkbox(is_likely, &text).help(&expectation.that);
                        widgets::name(&tick, &format!("{}: {text}", expectation.who));
                    }
                }
            });
    }

    fn answer(&self, cx: &Cx) -> Option<(&'static str, Request)> {
        let (KeptRun { test, suggestions, .. }, path) = (&self.kept, self.path.clone());
        let mut scenario = cx
            .session
            .project()
            .get::<Scenario>(&path)
            .filter(|_| !test.name.trim().is_empty() && suggestions.iter().any(|it| it.is_likely))?
            .clone();
        let expect =
            suggestions.iter().filter(|it| it.is_likely).map(|it| it.expectation.clone()).collect();
        let subject = Subject::Test(path.clone(), scenario.tests.len());
        scenario.tests.push(Test { expect, ..test.clone() });
        Some((
            "Keep the test",
            Request::All(vec![
                Edit::SetScenario { path, scenario }.into(),
                Request::Inspect(subject),
            ]),
        ))
    }
}

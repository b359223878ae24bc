//! The files of training: lessons, reviews, and a class's recordings.

use std::path::Path;

use sandtable_debugger::Setup;
use sandtable_model::paths::Shown;
use sandtable_model::{DiskError, Output, require_reopenable};

use crate::after_action::class::{Class, recordings_at};
use crate::after_action::{AfterAction, page};
use crate::recordings;
use crate::ui::shared::after_action::{ClassFiles, Lesson};
use crate::ui::shared::background_task::BackgroundTask;
use crate::ui::shared::context::Request;
use crate::ui::shared::pane::Pane;
use crate::ui::shared::run::Control;
use crate::ui::shell::App;
use crate::ui::widgets::Notice;

impl App {
    pub(super) fn begin_lesson(&mut self, setup: &Setup) {
        for control in [Control::Scenario(setup.scenario.clone()), Control::Seed(setup.seed)] {
            self.run.control(control, &self.session);
        }
        *self.states.get_mut() = Some(Lesson::Briefing);
    }

    pub(super) fn save_lesson(&mut self, file: &Output) -> Result<(), DiskError> {
        let (session, choice) = (&self.session, &self.run.choice);
        let made = recordings::lesson(
            session.project(),
            session.compiled(),
            choice.scenario.as_deref().unwrap_or(""),
            choice.seed,
        );
        self.notice = Some(match made {
            Ok(text) => {
                require_reopenable(file.path(), &text).and_then(|()| file.write(&text))?;
                Notice::passing(format!("Saved the lesson as {}", file.path().shown()))
            }
            Err(reason) => Notice::error(reason),
        });
        Ok(())
    }

    pub(super) fn save_review(&mut self, ctx: &egui::Context, file: Output) {
        let (files, copy) =
            (self.states.get_mut::<ClassFiles>().0.clone(), self.run.debugger().cloned());
        self.recordings.push(BackgroundTask::start(move || {
            let text = match copy.filter(|_| files.is_empty()) {
                Some(run) => AfterAction::of(run)
                    .map(|it| page::of_run(&it))
                    .map_err(|reason| format!("The run cannot be scored, as {reason}")),
                None => Ok(page::of_class(&Class::of(&files))),
            };
            let written =
                text.and_then(|text| file.write(&text).map_err(|error| error.to_string()));
            written.map_or_else(Notice::error, |()| {
                Notice::passing(format!("Saved the review as {}", file.path().shown()))
            })
        }));
        self.poll_recordings(ctx, self.run.worker.patience);
    }

    pub(super) fn compare_recordings(&mut self, ctx: &egui::Context, folder: &Path) {
        match recordings_at(folder) {
            Ok(files) => {
                *self.states.get_mut() = ClassFiles(files);
                self.carry_out(ctx, Request::Show(Pane::REVIEW));
            }
            Err(reason) => self.notice = Some(Notice::error(reason)),
        }
    }
}

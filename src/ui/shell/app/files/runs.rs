//! The files that come of running: recordings, and the results of experiments.

use std::path::Path;
use std::time::Duration;

use sandtable_lab::{Export, Results};
use sandtable_model::experiment::Experiment;
use sandtable_model::paths::Shown;
use sandtable_model::{DiskError, Output, file_name, require_reopenable};
use sandtable_project::Session;

use crate::recordings::{self, Opened};
use crate::ui::panels::sandbox::Animation;
use crate::ui::shared::background_task::BackgroundTask;
use crate::ui::shared::context::Request;
use crate::ui::shared::experiment_runner::Home;
use crate::ui::shared::pane::Pane;
use crate::ui::shared::run::Control;
use crate::ui::shared::view::Subject;
use crate::ui::shell::App;
use crate::ui::widgets::Notice;
use crate::{experimenting, worlds};

impl App {
    pub(super) fn save_recording(&mut self, ctx: &egui::Context, file: Output) {
        if self.run.is_playing() {
            self.run.control(Control::Pause, &self.session);
        }
        // A run that has been rewound is played to its end first.
        let Some(copy) = self.run.debugger().cloned() else { return };
        self.recordings.push(BackgroundTask::start(move || {
            let (text, path) = (copy.record(), file.path());
            match require_reopenable(path, &text).and_then(|()| file.write(&text)) {
                Ok(()) => Notice::passing(format!("Saved the recording as {}", path.shown())),
                Err(error) => Notice::error(error.to_string()),
            }
        }));
        self.notice = Some(Notice::passing("Saving the recording…".to_owned()));
        self.poll_recordings(ctx, self.run.worker.patience);
    }

    pub(super) fn save_animation(&mut self, ctx: &egui::Context, file: Output) {
        let Some(debugger) = self.run.debugger() else { return };
        let animation = Animation::new(ctx, debugger, self.run.selected, self.states.get_mut());
        self.recordings.push(BackgroundTask::start(move || {
            match file.write_bytes(&animation.gif()) {
                Ok(()) => Notice::passing(format!("Saved the picture as {}", file.path().shown())),
                Err(error) => Notice::error(error.to_string()),
            }
        }));
        self.notice = Some(Notice::lasting("Drawing the run. You can go on working.".to_owned()));
        self.poll_recordings(ctx, self.run.worker.patience);
    }

    pub(in crate::ui::shell) fn poll_recordings(
        &mut self,
        ctx: &egui::Context,
        patience: Duration,
    ) {
        let Some(first) = self.recordings.first_mut() else { return };
        if let Some(notice) = first.collect(patience) {
            self.notice = Some(notice);
            self.recordings.remove(0);
        }
        self.notice.get_or_insert_with(|| Notice::passing("Still saving the run…".to_owned()));
        ctx.request_repaint_after_secs(0.1);
    }

    /// Plays a recording. Its project takes the place of the open one, and has no folder until it is saved.
    pub(crate) fn play_recording(&mut self, ctx: &egui::Context, opened: Opened) {
        if let Some(project) = opened.project {
            self.turn_to(ctx, Session::new(project, worlds::rules));
        }
        (self.notice, self.view.follows_agent) = (None, true);
        if opened.is_a_lesson {
            return self.begin_lesson(opened.debugger.setup());
        }
        self.run.load(opened.ending, opened.debugger);
        self.carry_out(ctx, Request::Front(Pane::TIMELINE));
    }

    pub(super) fn play_trace(&mut self, ctx: &egui::Context, path: &Path) {
        match recordings::open_trace(path, self.session.project()) {
            Ok(opened) => self.play_recording(ctx, opened),
            Err(reason) => self.notice = Some(Notice::error(reason)),
        }
    }

    pub(super) fn export_results(
        &mut self,
        export: Export,
        path: &Path,
        force: bool,
    ) -> Result<(), DiskError> {
        let Some(results) = self.experiments.results() else { return Ok(()) };
        export
            .output(path, force, std::iter::once(Results::clone(&results)))?
            .write(&export.text(&results))?;
        self.notice = Some(Notice::passing(format!("Exported to {}", path.shown())));
        Ok(())
    }

    pub(in crate::ui::shell) fn poll_experiments(&mut self, ctx: &egui::Context) {
        let name = || file_name(super::project_name(&self.session));
        let home = match (self.session.folder(), &self.autosave) {
            (Some(folder), _) => Some(Home::Project(folder.to_owned())),
            (None, autosave) => autosave
                .as_ref()
                .map(|it| Home::Shared(it.folder_of_copies.join("results").join(name()))),
        };
        self.experiments.poll(ctx, home);
    }

    pub(super) fn read_targets(&mut self, file: &Path) {
        let Some((_, path, experiment)) = self.experiments.turn_to_chosen(&self.session) else {
            return;
        };
        let path = path.to_owned();
        self.notice = Some(match crate::calibrating::with_targets_of(file, experiment) {
            Ok((experiment, count)) => {
                self.edit(sandtable_project::Edit::SetExperiment { path, experiment });
                Notice::passing(format!("Read {}.", sandtable_model::counted(count, "target")))
            }
            Err(reason) => Notice::error(reason),
        });
    }

    pub(super) fn open_results(&mut self, ctx: &egui::Context, file: &Path) {
        let results = match experimenting::read_results(file) {
            Ok(results) => results,
            Err(reason) => return self.notice = Some(Notice::error(reason)),
        };
        let Some((path, _)) = self.session.project().named::<Experiment>(&results.name) else {
            let text = format!(
                "These are results of `{}` in the project {}. Open that project first.",
                results.name, results.project
            );
            return self.notice = Some(Notice::error(text));
        };
        self.carry_out(ctx, Request::Inspect(Subject::Experiment(path.to_owned())));
        self.experiments.keep(Some(results));
    }
}

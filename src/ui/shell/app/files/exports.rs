//! Exports the library from the window.

use std::path::{Path, PathBuf};
use std::time::Duration;

use sandtable_exchange::{Format, traces};
use sandtable_model::paths::Shown;
use sandtable_model::{DiskError, Problem, counted};

use crate::ui::shared::background_task::BackgroundTask;
use crate::ui::shared::context::{Dialog, Request};
use crate::ui::shared::file_request::OutputFile;
use crate::ui::shell::App;
use crate::ui::shell::tour::Tour;
use crate::ui::widgets::{self, Notice};
use crate::{exporting, worlds};

const BETWEEN_LOOKS: Duration = Duration::from_millis(100);

/// An export that is being made and written.
pub struct PendingExport {
    format: Format,
    path: PathBuf,
    /// Gives what came of the writing, or the format's refusals.
    pub background_task: BackgroundTask<Result<Result<String, DiskError>, Vec<Problem>>>,
}

impl App {
    /// Whether the project can be exported. If not it says why, so that nobody chooses a place for nothing.
    pub(super) fn can_export(&mut self, format: Format) -> bool {
        let (project, compiled) = (self.session.project(), self.session.compiled());
        let errors = sandtable_exchange::errors(project, compiled).len();
        let unreadable = project.unreadable().next().map(|it| it.1.to_owned());
        let refusal = match unreadable {
            Some(path) => format!(
                "{path} cannot be read, so it would be missing. Mend it first; see Problems."
            ),
            None if format.is_run() && errors > 0 => {
                format!(
                    "Nothing was exported, since the project has {}. See Problems.",
                    counted(errors, "error")
                )
            }
            // Only this format refuses anything else, and the others take time.
            None if format == Format::Sbj => {
                let made = sandtable_exchange::sbj::export(project, compiled);
                return made.map_err(|refusals| self.list_refusals(&refusals)).is_ok();
            }
            None => return true,
        };
        self.notice = Some(Notice::error(refusal));
        false
    }

    fn list_refusals(&mut self, refusals: &[Problem]) {
        let link = |it: &Problem| {
            let text = format!("{}. {}", widgets::sentence(&it.cause), it.remedy);
            let reveal = Request::Reveal(self.session.locate(&it.place));
            (text.clone(), Request::All(vec![reveal, Request::Tell(Notice::error(text))]))
        };
        let links = refusals.iter().map(link).collect();
        self.dialog = Some(Dialog::links("This format cannot express these parts", links));
    }

    /// Exports the project with its unsaved edits, on another thread, since choosing traces runs every test.
    pub(super) fn export_library(
        &mut self,
        ctx: &egui::Context,
        format: Format,
        path: &Path,
        force: bool,
    ) -> Result<(), DiskError> {
        format.require_place(path, force)?;
        let (project, place) = (self.session.project().clone(), path.to_owned());
        let background_task = BackgroundTask::start(move || {
            let compiled = worlds::compile(&project);
            let made = exporting::export(format, &project, &compiled, None, traces::USUAL_BYTES)?;
            Ok(made.write(&place, force))
        });
        self.exports.push(PendingExport { format, path: path.to_owned(), background_task });
        self.notice = Some(Notice::lasting(format!("Exporting to {}…", path.shown())));
        self.poll_exports(ctx, self.run.worker.patience);
        Ok(())
    }

    pub(in crate::ui::shell) fn poll_exports(&mut self, ctx: &egui::Context, patience: Duration) {
        let Some(first) = self.exports.first_mut() else { return };
        ctx.request_repaint_after(BETWEEN_LOOKS);
        let Some(outcome) = first.background_task.collect(patience) else { return };
        let PendingExport { format, path, .. } = self.exports.remove(0);
        self.notice = None;
        match outcome {
            Ok(Ok(told)) => {
                self.notice = Some(Notice::lasting(told));
                self.states
                    .get_mut::<Option<Tour>>()
                    .iter_mut()
                    .for_each(|it| it.has_exported = true);
            }
            Ok(Err(error)) => self.tell_of_obstacle(OutputFile::Library(format), path, error),
            Err(refusals) => self.list_refusals(&refusals),
        }
    }
}

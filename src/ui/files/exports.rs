//! Exports the library from the window.

use std::path::Path;

use sandtable_exchange::{Format, traces};
use sandtable_model::{DiskError, Problem, counted};

use crate::exporting::{self, Made};
use crate::ui::App;
use crate::ui::context::Request;
use crate::ui::dialogs::Dialog;
use crate::ui::widgets::{self, Notice};

impl App {
    /// Says why not, so that nobody chooses a place for nothing.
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
            None => return format != Format::Sbj || self.make_export(format).is_some(),
        };
        self.notice = Some(Notice::error(refusal));
        false
    }

    fn make_export(&mut self, format: Format) -> Option<Made> {
        let (project, compiled) = (self.session.project(), self.session.compiled());
        let made = exporting::export(format, project, compiled, traces::USUAL_BYTES);
        made.map_err(|refusals| self.list_refusals(&refusals)).ok()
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

    /// Unsaved edits are in it.
    pub(super) fn export_library(
        &mut self,
        format: Format,
        path: &Path,
        force: bool,
    ) -> Result<(), DiskError> {
        format.require_place(path, force)?;
        let Some(made) = self.make_export(format) else { return Ok(()) };
        self.notice = Some(Notice::lasting(made.write(path, force)?));
        self.view.tour.iter_mut().for_each(|it| it.has_exported = true);
        Ok(())
    }
}

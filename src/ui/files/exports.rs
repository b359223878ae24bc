//! Exports the library from the window.

use std::path::Path;

use sandtable_exchange::{Files, Format};
use sandtable_model::{counted, file_name};

use crate::exporting;
use crate::ui::App;
use crate::ui::widgets::Notice;

impl App {
    /// Unsaved edits are in it. A folder's worth gets a folder of its own, unless the chosen one is an export already.
    pub(super) fn export_library(&mut self, format: Format, chosen: &Path) {
        let project = self.session.project();
        let own = format!("{}-{}", file_name(super::project_name(&self.session)), format.name());
        let path = match format.is_one_file() {
            true if chosen.extension().is_none() => chosen.with_extension(format.name()),
            false if !Files::are_in(chosen) => chosen.join(own),
            _ => chosen.to_owned(),
        };
        if let Some((_, path)) = project.unreadable().next() {
            let text = format!(
                "{path} cannot be read, so it would be missing. Mend it first; see Problems."
            );
            return self.notice = Some(Notice::error(text));
        }
        let compiled = self.session.compiled();
        if format.is_run() && compiled.error_count() > 0 {
            let errors = counted(compiled.error_count(), "error");
            let text =
                format!("Nothing was exported, since the project has {errors}. See Problems.");
            return self.notice = Some(Notice::error(text));
        }
        self.notice = Some(match exporting::export(format, project, compiled) {
            Ok(export) => match exporting::write(&export, &path) {
                Ok(told) => Notice::lasting(told),
                Err(error) => Notice::error(error.to_string()),
            },
            Err(refusals) => Notice::error(format!(
                "Nothing was exported: {} (in {}). {} `sandtable export` lists {}.",
                refusals[0].cause,
                refusals[0].place.file,
                refusals[0].remedy,
                counted(refusals.len(), "such part"),
            )),
        });
    }
}

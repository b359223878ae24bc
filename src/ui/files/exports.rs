//! Exports the library from the window.

use std::path::Path;

use sandtable_exchange::{Files, Format};
use sandtable_model::{counted, file_name};

use crate::ui::App;
use crate::ui::widgets::Notice;

impl App {
    /// Unsaved edits are in it. It gets a folder of its own, unless the chosen one is an export already.
    pub(super) fn export_library(&mut self, format: Format, chosen: &Path) {
        let project = self.session.project();
        let own = format!("{}-{}", file_name(super::project_name(&self.session)), format.name());
        let folder = &if Files::are_in(chosen) { chosen.to_owned() } else { chosen.join(own) };
        if let Some((_, path)) = project.unreadable().next() {
            let text = format!(
                "{path} cannot be read, so it would be missing. Mend it first; see Problems."
            );
            return self.notice = Some(Notice::error(text));
        }
        let files = format.export(project, self.session.compiled());
        self.notice = Some(match files.write(folder) {
            Ok(()) => Notice::lasting(format!(
                "Exported {} to {}",
                counted(files.0.len(), "file"),
                folder.display()
            )),
            Err(error) => Notice::error(error.to_string()),
        });
    }
}

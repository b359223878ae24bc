//! Asks for a file or a folder: with the system's dialog, or with one inside the window where there is none.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use egui_file_dialog::{DialogState, FileDialog};

use super::files::{Destination, FileRequest};

/// With no dialog to show, rfd answers just as it does for Cancel, but faster than anyone can click.
const FASTEST_CANCEL: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    SaveAs,
    Import,
    BringIn,
}

#[derive(Default)]
pub struct Picker {
    pub has_no_system_dialogs: bool,
    inside: Option<(Purpose, FileDialog)>,
}

impl Purpose {
    fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a project's folder",
            Self::SaveAs => "Choose a folder for the project",
            Self::Import => "Import a SimBionic project",
            Self::BringIn => "Choose the folder of the other project",
        }
    }

    fn request(self, path: Option<PathBuf>) -> FileRequest {
        let Some(path) = path else { return FileRequest::Stay };
        match self {
            Self::Open => FileRequest::Leave(Destination::Project(path)),
            Self::SaveAs => FileRequest::SaveIn(path),
            Self::Import => FileRequest::Leave(Destination::Import(path)),
            Self::BringIn => FileRequest::BringFrom(path),
        }
    }
}

impl Picker {
    pub fn is_open(&self) -> bool {
        self.inside.is_some()
    }

    /// Gives the answer at once, or else later from [`show`](Self::show).
    pub fn open(
        &mut self,
        purpose: Purpose,
        start: Option<&Path>,
        name: &str,
    ) -> Option<FileRequest> {
        let start =
            start.map(Path::to_owned).or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        if !self.has_no_system_dialogs {
            let asked = Instant::now();
            let dialog = rfd::FileDialog::new().set_title(purpose.title()).set_directory(&start);
            let path = match purpose {
                Purpose::Import => {
                    dialog.add_filter("SimBionic project", &["sbj", "xml"]).pick_file()
                }
                _ => dialog.pick_folder(),
            };
            if path.is_some() || asked.elapsed() > FASTEST_CANCEL {
                return Some(purpose.request(path));
            }
        }
        let mut dialog = FileDialog::new()
            .title(purpose.title())
            .initial_directory(start)
            .anchor(egui::Align2::CENTER_CENTER, [0.0, 0.0]);
        match purpose {
            Purpose::Import => dialog.pick_file(),
            Purpose::SaveAs => {
                dialog = dialog
                    .title("Name a new folder for the project")
                    .default_file_name(name)
                    .allow_file_overwrite(false);
                dialog.save_file();
            }
            Purpose::Open | Purpose::BringIn => dialog.pick_directory(),
        }
        self.inside = Some((purpose, dialog));
        None
    }

    pub fn show(&mut self, ctx: &egui::Context) -> Option<FileRequest> {
        let (purpose, dialog) = self.inside.as_mut()?;
        dialog.update(ctx);
        if *dialog.state() == DialogState::Open {
            return None;
        }
        let request = purpose.request(dialog.take_picked());
        self.inside = None;
        Some(request)
    }
}

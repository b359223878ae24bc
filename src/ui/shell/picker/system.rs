//! The system's own file dialog. The window goes on drawing while it is open.

use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use super::Wanted;
use crate::ui::shared::background_task::BackgroundTask;
use crate::ui::shared::file_request::Purpose;

/// With no dialog to show, rfd answers just as it does for Cancel, but faster than anyone can click.
const FASTEST_CANCEL: Duration = Duration::from_millis(400);

pub(super) enum Answer {
    Chosen(PathBuf),
    Cancelled,
    /// This system has no such dialog.
    Unavailable,
}

/// Opens the dialog. macOS needs it made on the window's thread, so only the waiting is done on another.
pub(super) fn open(
    purpose: Purpose,
    start: &Path,
    name: &str,
    parent: &eframe::Frame,
) -> BackgroundTask<Answer> {
    let dialog = rfd::AsyncFileDialog::new()
        .set_parent(parent)
        .set_title(purpose.title())
        .set_directory(start);
    match purpose.wanted() {
        Wanted::File(kind, extensions) => wait_for(dialog.add_filter(kind, extensions).pick_file()),
        Wanted::NewFile(extension) => wait_for(
            dialog
                .add_filter(format!(".{extension} file"), &[extension])
                .set_file_name(format!("{name}.{extension}"))
                .save_file(),
        ),
        Wanted::Folder => wait_for(dialog.set_can_create_directories(true).pick_folder()),
    }
}

fn wait_for(
    dialog: impl Future<Output = Option<rfd::FileHandle>> + Send + 'static,
) -> BackgroundTask<Answer> {
    BackgroundTask::start(move || {
        let asked = Instant::now();
        match pollster::block_on(dialog) {
            Some(file) => Answer::Chosen(file.path().to_owned()),
            None if asked.elapsed() > FASTEST_CANCEL => Answer::Cancelled,
            None => Answer::Unavailable,
        }
    })
}

//! Commands for finding one's way.

use egui::Key;

use super::{Command, plain};
use crate::ui::shared::context::Request;
use crate::ui::shared::dialogs::Dialog;
use crate::ui::shared::file_request::{Destination, FileRequest};
use crate::ui::shared::help;

pub static WELCOME: Command = Command {
    name: "Welcome",
    help: "The samples, new projects and recent ones.",
    keys: &[],
    request: &|_| Some(Request::Welcome),
};
pub static TOUR: Command = Command {
    name: "Take the tour",
    help: "Seven steps in a small project of its own.",
    keys: &[],
    request: &|_| Some(Request::File(FileRequest::Leave(Destination::Tour))),
};
pub static KEYS: Command = Command {
    name: "Keys",
    help: "Every command that has one.",
    keys: &[plain(Key::F1)],
    request: &|_| Some(Request::Dialog(Dialog::telling("Keys", help::keys))),
};
pub static ABOUT: Command = Command {
    name: "About Sandtable",
    help: "Its version, and the work that it follows.",
    keys: &[],
    request: &|_| Some(Request::Dialog(Dialog::telling("About Sandtable", help::about))),
};

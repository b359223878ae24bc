//! Writes a recording, a table, a report or an export, and asks before that replaces a file of the user's.

use std::path::{Path, PathBuf};

use sandtable_debugger::Recording;
use sandtable_exchange::Files;
use sandtable_model::paths::Shown;
use sandtable_model::{DiskError, Output, file_name};

use crate::recordings;
use crate::ui::panels::sandbox::Animation;
use crate::ui::shared::context::Dialog;
use crate::ui::shared::file_request::{FileRequest, OutputFile, Purpose};
use crate::ui::shell::App;
use crate::ui::widgets::Notice;

impl App {
    /// Writes to a path as a picker gave it, which may lack its extension or its folder.
    pub(super) fn write_as_chosen(
        &mut self,
        ctx: &egui::Context,
        product: OutputFile,
        chosen: &Path,
    ) {
        let lacks_extension = match product {
            OutputFile::Recording => !recordings::is_named_as_one(chosen),
            OutputFile::Lesson => !recordings::is_named_as_a_lesson(chosen),
            _ => chosen.extension().is_none(),
        };
        let path = match (product, product.extension()) {
            (_, Some(extension)) if lacks_extension => chosen.with_added_extension(extension),
            (OutputFile::Library(sandtable_exchange::Format::Godot), None)
                if chosen.join("project.godot").is_file() =>
            {
                chosen.to_owned()
            }
            // Otherwise an export's files get a folder of their own, unless the chosen one is an export already.
            (OutputFile::Library(format), None) if !Files::are_in(chosen) => {
                let name = file_name(super::project_name(&self.session));
                chosen.join(format!("{name}-{}", format.name()))
            }
            _ => chosen.to_owned(),
        };
        // The picker has asked only about the name as it was typed.
        if path != chosen && path.is_file() && product.extension().is_some() {
            let text = format!("{} exists already.", path.shown());
            return self.ask_before_replacing(product, path, text);
        }
        self.write(ctx, product, path, false);
    }

    pub(super) fn write(
        &mut self,
        ctx: &egui::Context,
        product: OutputFile,
        path: PathBuf,
        force: bool,
    ) {
        let written = match product {
            OutputFile::Recording => Output::new(&path, Recording::KIND, force)
                .map(|file| self.save_recording(ctx, file)),
            OutputFile::Lesson => {
                Output::new(&path, Recording::KIND, force).and_then(|file| self.save_lesson(&file))
            }
            OutputFile::Review => Output::new(&path, crate::after_action::page::KIND, force)
                .map(|file| self.save_review(ctx, file)),
            OutputFile::Animation => Output::new(&path, Animation::KIND, force)
                .map(|file| self.save_animation(ctx, file)),
            OutputFile::Results(export) => self.export_results(export, &path, force),
            OutputFile::Library(format) => self.export_library(ctx, format, &path, force),
        };
        if let Err(error) = written {
            self.tell_of_obstacle(product, path, error);
        }
    }

    pub(super) fn tell_of_obstacle(
        &mut self,
        product: OutputFile,
        path: PathBuf,
        error: DiskError,
    ) {
        match error {
            DiskError { can_be_forced: true, path: obstacle, cause, .. } => {
                self.ask_before_replacing(product, path, format!("{} {cause}.", obstacle.shown()))
            }
            _ => self.notice = Some(Notice::error(error.to_string())),
        }
    }

    fn ask_before_replacing(&mut self, product: OutputFile, path: PathBuf, text: String) {
        let answers = [
            ("Choose another place", FileRequest::Pick(Purpose::Write(product))),
            ("Replace", FileRequest::Replace(product, path)),
        ];
        self.dialog = Some(Dialog::question("Replace what is there?", text, answers));
    }
}

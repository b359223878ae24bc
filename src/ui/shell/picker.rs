//! Asks for a file or a folder: with the system's dialog, or with one inside the window where there is none.

mod system;

use std::path::{Path, PathBuf};
use std::time::Duration;

use egui::text::{CCursor, CCursorRange};
use egui::{Event, Id, Modal, TextEdit};
use egui_file_dialog::{DialogState, FileDialog};
use system::Answer;

use crate::ui::shared::background_task::BackgroundTask;
use crate::ui::shared::file_request::{Destination, FileRequest, OutputFile, Purpose};
use crate::ui::theme::Theme;
use crate::ui::widgets::Help;
use sandtable_exchange::charts::FLIGHT_EXTENSION;

const BETWEEN_LOOKS: Duration = Duration::from_millis(50);

#[derive(Default)]
pub struct Picker {
    pub has_no_system_dialogs: bool,
    outside: Option<Outside>,
    inside: Option<(Purpose, FileDialog)>,
    /// A slash opens the field of the path with the current folder in it, but is meant as the root.
    has_typed_root: bool,
    /// The suggested name is to be selected, so that typing replaces it.
    is_suggesting: bool,
}

/// A question for the system's dialog, which is put in the next frame.
struct Outside {
    purpose: Purpose,
    start: PathBuf,
    name: String,
    answer: Option<BackgroundTask<Answer>>,
}

/// What a picker asks for.
enum Wanted {
    Folder,
    /// A file to read, with a name for its kind, and its extensions.
    File(&'static str, &'static [&'static str]),
    /// A file to write, with its extension.
    NewFile(&'static str),
}

impl Purpose {
    fn wanted(self) -> Wanted {
        match self {
            Self::Import => Wanted::File("SimBionic project", &["sbj", "xml"]),
            Self::ImportMap => Wanted::File("Map", sandtable_exchange::maps::EXTENSIONS),
            Self::Picture | Self::Heights => Wanted::File("Picture", &["png", "jpg", "jpeg"]),
            Self::OpenRecording => Wanted::File(
                "Recording",
                &[
                    sandtable_debugger::EXTENSION,
                    crate::recordings::LESSON_EXTENSION,
                    FLIGHT_EXTENSION,
                ],
            ),
            Self::OpenTrace => {
                Wanted::File("Trace", &[sandtable_exchange::traces::EXTENSION, FLIGHT_EXTENSION])
            }
            Self::GameCatalog => {
                Wanted::File("Catalog", &[sandtable_exchange::game_catalog::EXTENSION])
            }
            Self::OpenResults => Wanted::File("Results", &[sandtable_lab::EXTENSION]),
            Self::Targets => Wanted::File("Table", &["csv", "tsv", "txt"]),
            Self::Write(product) => product.extension().map_or(Wanted::Folder, Wanted::NewFile),
            Self::Open | Self::SaveAs | Self::BringIn | Self::Class => Wanted::Folder,
        }
    }

    fn title(self) -> &'static str {
        match self {
            Self::Open => "Open a project's folder",
            Self::SaveAs => "Choose a folder for the project",
            Self::Import => "Import a SimBionic project",
            Self::ImportMap => "Choose a map to import",
            Self::BringIn => "Choose the folder of the other project",
            Self::GameCatalog => "Choose the catalog that your game has written",
            Self::Picture => "Choose a floor plan to trace over",
            Self::Heights => "Choose a height map, in which white is high",
            Self::OpenRecording => "Open a recording",
            Self::OpenTrace => "Open a trace that your game has written",
            Self::Write(OutputFile::Recording) => "Save the recording",
            Self::Targets => "Choose a table of targets",
            Self::Class => "Choose the folder of the recordings",
            Self::Write(OutputFile::Lesson) => "Save the lesson",
            Self::Write(OutputFile::Review) => "Save the review",
            Self::Write(OutputFile::Animation) => "Save the animated picture",
            Self::OpenResults => "Open an experiment's results",
            Self::Write(OutputFile::Results(_)) => "Export the results",
            Self::Write(OutputFile::Library(format)) if format.is_one_file() => {
                "Export the library"
            }
            Self::Write(OutputFile::Library(_)) => "Choose where to put the export's folder",
        }
    }

    fn request(self, path: Option<PathBuf>) -> FileRequest {
        let Some(path) = path else { return FileRequest::Stay };
        match self {
            Self::Open => FileRequest::Leave(Destination::Project(path)),
            Self::SaveAs => FileRequest::SaveIn(path),
            Self::Import => FileRequest::Leave(Destination::Import(path)),
            Self::ImportMap => FileRequest::OfferMap(Some(path)),
            Self::BringIn => FileRequest::BringFrom(path),
            Self::GameCatalog => FileRequest::OfferCatalog(path),
            Self::Picture => FileRequest::TracePicture(path),
            Self::Targets => FileRequest::ReadTargets(path),
            Self::Heights => FileRequest::LoadHeights(path),
            Self::OpenRecording => FileRequest::Leave(Destination::Recording(path)),
            // A flight recording brings its own project, which takes the place of the open one.
            Self::OpenTrace if crate::recordings::is_named_as_a_flight_recording(&path) => {
                FileRequest::of_dropped(path)
            }
            Self::OpenTrace => FileRequest::OpenTrace(path),
            Self::Class => FileRequest::CompareRecordings(path),
            Self::OpenResults => FileRequest::OpenResults(path),
            Self::Write(product) => FileRequest::Write(product, path),
        }
    }
}

impl Picker {
    pub fn is_open(&self) -> bool {
        self.inside.is_some() || self.outside.is_some()
    }

    pub fn expects_typing(&self) -> bool {
        self.has_typed_root || self.is_suggesting
    }

    /// Opens a picker. The answer comes from [`show`](Self::show).
    pub fn open(&mut self, purpose: Purpose, start: Option<&Path>, name: &str) {
        let start =
            start.map(Path::to_owned).or_else(|| std::env::current_dir().ok()).unwrap_or_default();
        match self.has_no_system_dialogs {
            true => self.open_inside(purpose, start, name),
            false => {
                self.outside = Some(Outside { purpose, start, name: name.to_owned(), answer: None })
            }
        }
    }

    fn open_inside(&mut self, purpose: Purpose, start: PathBuf, name: &str) {
        let mut dialog = FileDialog::new()
            .title(purpose.title())
            .initial_directory(start)
            .show_search(false)
            .anchor(egui::Align2::CENTER_CENTER, [0.0, 0.0]);
        let labels = dialog.labels_mut();
        labels.open_button = "Choose".into();
        labels.selected_directory = "Selected folder:".into();
        labels.working_directory = "Go to the working folder".into();
        labels.err_directory_exists = "There is a folder of that name already".into();
        match purpose.wanted() {
            Wanted::File(..) => dialog.pick_file(),
            Wanted::NewFile(extension) => {
                dialog = dialog.default_file_name(&format!("{name}.{extension}"));
                dialog.save_file();
            }
            Wanted::Folder if purpose == Purpose::SaveAs => {
                labels.file_name = "Folder name:".into();
                labels.err_empty_file_name = "The folder needs a name".into();
                dialog = dialog
                    .title("Name a new folder for the project")
                    .default_file_name(name)
                    .allow_file_overwrite(false);
                dialog.save_file();
            }
            Wanted::Folder => dialog.pick_directory(),
        }
        (self.inside, self.is_suggesting) = (
            Some((purpose, dialog)),
            purpose == Purpose::SaveAs || matches!(purpose.wanted(), Wanted::NewFile(_)),
        );
    }

    pub fn show(&mut self, ctx: &egui::Context, frame: &eframe::Frame) -> Option<FileRequest> {
        self.wait_for_the_system(ctx, frame).or_else(|| self.show_inside(ctx))
    }

    fn wait_for_the_system(
        &mut self,
        ctx: &egui::Context,
        frame: &eframe::Frame,
    ) -> Option<FileRequest> {
        let Outside { purpose, start, name, answer } = self.outside.as_mut()?;
        let answer = answer.get_or_insert_with(|| system::open(*purpose, start, name, frame));
        ctx.request_repaint_after(BETWEEN_LOOKS);
        let answer = answer.collect(Duration::ZERO).or_else(|| {
            // It keeps clicks off the panels, as the answer is meant for the project as it is now.
            let waiting = Modal::new(Id::new("system dialog")).show(ctx, |ui| {
                ui.label(format!("{}, in the dialog that has opened.", purpose.title()));
                ui.button("Cancel").help("Stops waiting for that dialog").clicked()
            });
            waiting.inner.then_some(Answer::Cancelled)
        })?;
        let Outside { purpose, start, name, .. } = self.outside.take()?;
        match answer {
            Answer::Chosen(path) => Some(purpose.request(Some(path))),
            Answer::Cancelled => Some(purpose.request(None)),
            Answer::Unavailable => {
                self.open_inside(purpose, start, &name);
                None
            }
        }
    }

    fn show_inside(&mut self, ctx: &egui::Context) -> Option<FileRequest> {
        let (purpose, dialog) = self.inside.as_mut()?;
        let slash = Event::Text("/".into());
        match ctx.memory(|memory| memory.focused()).filter(|_| ctx.text_edit_focused()) {
            Some(field) if self.has_typed_root || self.is_suggesting => {
                let mut state = TextEdit::load_state(ctx, field).unwrap_or_default();
                state.cursor.set_char_range(Some(CCursorRange::two(
                    CCursor::new(0),
                    CCursor::new(usize::MAX),
                )));
                state.store(ctx, field);
                if self.has_typed_root {
                    ctx.input_mut(|input| input.events.insert(0, slash));
                }
                (self.has_typed_root, self.is_suggesting) = (false, false);
            }
            Some(_) => {}
            None => self.has_typed_root |= ctx.input(|input| input.events.contains(&slash)),
        }
        // Its path field is black in any theme, so dark text could not be read there.
        let theme = ctx.options_mut(|options| {
            std::mem::replace(&mut options.theme_preference, egui::ThemePreference::Dark)
        });
        // It also writes the chosen name in the colour that we keep for behind selected text.
        let style = ctx.global_style();
        ctx.global_style_mut(|style| style.visuals.selection = Theme::strong_selection());
        dialog.update(ctx);
        ctx.set_global_style(style);
        ctx.set_theme(theme);
        if *dialog.state() == DialogState::Open {
            return None;
        }
        let request = purpose.request(dialog.take_picked());
        (self.inside, self.has_typed_root, self.is_suggesting) = (None, false, false);
        Some(request)
    }
}

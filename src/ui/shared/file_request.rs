//! What can be asked of the files: to open, save, import or export.

use std::path::PathBuf;
use std::sync::Arc;

use sandtable_exchange::{Format, game_catalog, maps};
use sandtable_lab::Export;
use sandtable_model::MANIFEST_PATH;
use sandtable_project::{Keep, Session};

use crate::importing::maps::NewMap;
use crate::recordings;

#[derive(Clone, Debug)]
pub enum FileRequest {
    Pick(Purpose),
    Save,
    Keep(Keep),
    OfferRecovery,
    DiscardAbandoned,
    SaveIn(PathBuf),
    OpenTrace(PathBuf),
    OpenResults(PathBuf),
    /// Adds the targets of a CSV file to the chosen experiment.
    ReadTargets(PathBuf),
    /// Shows the scores of the recordings in a folder.
    CompareRecordings(PathBuf),
    /// Writes to the path that a picker gave, and asks before replacing a file.
    Write(OutputFile, PathBuf),
    /// Writes to this very path, whatever is there.
    Replace(OutputFile, PathBuf),
    BringFrom(PathBuf),
    /// Shows what a game's catalog would change.
    OfferCatalog(PathBuf),
    /// Takes in the text of a game's catalog.
    TakeCatalog(String),
    /// Lays a picture under the map that is being edited, to trace over.
    TracePicture(PathBuf),
    LoadHeights(PathBuf),
    /// Shows what a file would make as a map, or with none, a made-up building.
    OfferMap(Option<PathBuf>),
    /// Adds a map, which came from this file if from any.
    AddMap(Arc<NewMap>, Option<PathBuf>),
    /// Leaves the project, and asks first if there is unsaved work.
    Leave(Destination),
    SaveAndLeave(Destination),
    DiscardAndLeave(Destination),
    /// A question or a picker was dismissed.
    Stay,
}

#[derive(Clone, Debug)]
pub enum Destination {
    Starter,
    OwnStarter,
    Empty,
    Museum,
    Sample,
    Shop,
    Tour,
    Project(PathBuf),
    Import(PathBuf),
    Recording(PathBuf),
    /// The work that is on offer.
    Recovered,
    Quit,
}

impl FileRequest {
    pub fn of_dropped(path: PathBuf) -> Self {
        match path.extension().is_some_and(|it| it.eq_ignore_ascii_case(sandtable_lab::EXTENSION)) {
            true => Self::OpenResults(path),
            false
                if path
                    .extension()
                    .is_some_and(|it| it.eq_ignore_ascii_case(game_catalog::EXTENSION)) =>
            {
                Self::OfferCatalog(path)
            }
            false if recordings::is_named_as_a_trace(&path) => Self::OpenTrace(path),
            false if recordings::is_named_as_a_flight_recording(&path) => {
                Self::Leave(Destination::Recording(path))
            }
            false if maps::is_named_as_one(&path) => Self::OfferMap(Some(path)),
            false => Self::Leave(Destination::of_dropped(path)),
        }
    }
}

impl Destination {
    /// What dropping a file on the window opens. Any file of a project opens that project.
    fn of_dropped(path: PathBuf) -> Self {
        if path
            .extension()
            .is_some_and(|it| it.eq_ignore_ascii_case("sbj") || it.eq_ignore_ascii_case("xml"))
        {
            return Self::Import(path);
        }
        if recordings::is_named_as_one(&path) || recordings::is_named_as_a_lesson(&path) {
            return Self::Recording(path);
        }
        let project = path
            .ancestors()
            .find(|folder| folder.join(MANIFEST_PATH).is_file())
            .filter(|_| path.exists());
        Self::Project(project.unwrap_or(&path).to_owned())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    Open,
    SaveAs,
    Import,
    ImportMap,
    BringIn,
    GameCatalog,
    Picture,
    Heights,
    OpenRecording,
    OpenTrace,
    OpenResults,
    Targets,
    Class,
    Write(OutputFile),
}

/// What the window writes to a place that the user chooses.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum OutputFile {
    Recording,
    Lesson,
    Review,
    Animation,
    Results(Export),
    Library(Format),
}

impl OutputFile {
    /// The extension of its file, or none for a folder.
    pub fn extension(self) -> Option<&'static str> {
        match self {
            Self::Recording => Some(sandtable_debugger::EXTENSION),
            Self::Lesson => Some(recordings::LESSON_EXTENSION),
            Self::Review => Some("html"),
            Self::Animation => Some("gif"),
            Self::Results(export) => Some(export.extension()),
            Self::Library(format) => format.is_one_file().then(|| format.name()),
        }
    }
}

pub fn project_name(session: &Session) -> &str {
    session.project().manifest().map_or(UNTITLED, |manifest| &manifest.name)
}

pub const UNTITLED: &str = "Untitled";

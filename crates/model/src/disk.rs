//! Reads a project's folder. Its modules write one, so that a failure spares what was there.

mod journal;
mod listing;
mod lock;
mod operations;
mod output;
mod transaction;
mod writing;

use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

pub use listing::Stamps;
pub use lock::{PRIVATE_FOLDER, private_folder};
pub use operations::{Operation, OperationHook};
pub use output::{Output, OutputKind, opens_with_key, require_distinct};
pub use transaction::Transaction;
pub use writing::{
    bytes_for, remove_leftover, replace_document, require_empty_folder, require_reopenable,
    require_room, write_bytes, write_file,
};

use crate::paths::Shown;
use crate::{FORMAT_VERSION, File, MANIFEST_PATH, Place, Problem, Project, limits, reading, text};

/// UTF-16 and CRLF make a file larger than its text.
const MOST_BYTES_PER_BYTE: usize = 4;

const IN_USE: &str = "Another program probably has it open, such as a spreadsheet, a virus scanner or a sync client. Close or pause that, or check your permissions, and try again.";

/// Why a folder or file could not be read or written, and what to do about it.
#[derive(Debug)]
pub struct DiskError {
    pub path: PathBuf,
    pub cause: String,
    pub remedy: String,
    /// Whether the only trouble is a file in the way, which the user may choose to replace.
    pub can_be_forced: bool,
}

impl DiskError {
    pub fn new(path: &Path, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self {
            path: path.to_owned(),
            cause: cause.into(),
            remedy: remedy.into(),
            can_be_forced: false,
        }
    }

    pub fn in_the_way(path: &Path, cause: impl Into<String>) -> Self {
        let remedy = "Nothing was replaced. Move it, or choose another place.";
        Self { can_be_forced: true, ..Self::new(path, cause, remedy) }
    }

    /// Its text, with the way to force the write if there is one, such as `--force`.
    pub fn offering(&self, force: &str) -> String {
        match self.can_be_forced {
            true => format!("{self} To replace it, add {force}."),
            false => self.to_string(),
        }
    }

    pub fn reading(path: &Path, error: &io::Error) -> Self {
        let remedy = match error.kind() {
            io::ErrorKind::FileTooLarge => {
                "Check that it is the right file, or make a smaller one."
            }
            io::ErrorKind::ResourceBusy => IN_USE,
            _ => "Check the path, and that you may read it.",
        };
        Self::new(path, format!("cannot be read: {error}"), remedy)
    }

    pub fn writing(path: &Path, error: &io::Error) -> Self {
        let remedy = match error.kind() {
            io::ErrorKind::ResourceBusy => IN_USE,
            _ => {
                "Check that you may write there and that the disk has room, or choose another folder."
            }
        };
        Self::new(path, format!("cannot be written: {error}"), remedy)
    }
}

impl fmt::Display for DiskError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}. {}", self.path.shown(), self.cause, self.remedy)
    }
}

impl std::error::Error for DiskError {}

impl Project {
    /// The project's folder, given that folder or its `sandtable.ron`.
    pub fn folder_of(path: &Path) -> &Path {
        match path.parent() {
            Some(parent) if path.ends_with(MANIFEST_PATH) && parent.as_os_str().is_empty() => {
                Path::new(".")
            }
            Some(parent) if path.ends_with(MANIFEST_PATH) => parent,
            _ => path,
        }
    }

    /// Reads every document. A file that cannot be understood is kept with its problem.
    ///
    /// What a crash has left half saved reads as it was before that save.
    pub fn read(folder: &Path) -> Result<Self, DiskError> {
        let _lock = lock::to_read(folder);
        let mut project = Self::default();
        listing::refuse_wrong_case(folder)?;
        if folder.join(MANIFEST_PATH).is_file() {
            project.replace(MANIFEST_PATH, Some(read_manifest(folder)?));
            for (path, full) in listing::documents(folder)? {
                project.replace(&path, Some(read_file(&full, &path)));
            }
            journal::Journal::left_in(folder).iter().for_each(|it| it.show_the_old(&mut project));
        }
        if project.file(MANIFEST_PATH).is_none() {
            return Err(no_project(folder));
        }
        Ok(project)
    }
}

fn no_project(folder: &Path) -> DiskError {
    let cause = match folder.exists() {
        true => "is not a project: it has no sandtable.ron",
        false => "does not exist",
    };
    DiskError::new(folder, cause, "Choose a project's folder, or make a new project.")
}

/// Refuses a project from a newer Sandtable.
pub fn read_manifest(folder: &Path) -> Result<File, DiskError> {
    let manifest = folder.join(MANIFEST_PATH);
    let file = read_file(&manifest, MANIFEST_PATH);
    // A newer format may have fields that we cannot read, so the version is found on its own.
    match reading::format_version(&file.text()).filter(|found| *found > u64::from(FORMAT_VERSION)) {
        None => Ok(file),
        Some(version) => Err(DiskError::new(
            &manifest,
            format!("has format {version}, and this Sandtable reads up to format {FORMAT_VERSION}"),
            "Open it with a newer Sandtable.",
        )),
    }
}

/// A text file that is no part of a project, in any of the encodings and line ends that those may have.
pub fn read_text(path: &Path) -> Result<String, DiskError> {
    let bytes = read_bytes(path).map_err(|error| DiskError::reading(path, &error))?;
    Ok(text::decode(&bytes).text)
}

/// Refuses a device or a pipe, which may have no end, and a file that is too large.
pub fn read_bytes(full: &Path) -> io::Result<Vec<u8>> {
    read_at_most(full, limits::FILE_BYTES, 1)
}

fn read_at_most(full: &Path, limit: usize, allowance: usize) -> io::Result<Vec<u8>> {
    fs::metadata(full).and_then(|metadata| match metadata.len() {
        _ if !metadata.is_file() => Err(io::Error::other("it is not an ordinary file")),
        size if size <= (limit * allowance) as u64 => operations::patiently(|| fs::read(full)),
        _ => Err(io::Error::new(
            io::ErrorKind::FileTooLarge,
            format!("it is larger than {} MB", limit >> 20),
        )),
    })
}

/// A file on disk, read as if it stood at a path within a project.
pub fn read_file(full: &Path, path: &str) -> File {
    match read_at_most(full, limits::DOCUMENT_BYTES, MOST_BYTES_PER_BYTE) {
        Ok(bytes) => File::read(path, &bytes).linked_if(leads_outside(full, path)),
        Err(error) => File::unreadable(Problem::error(
            "unreadable-file",
            Place::file(path),
            format!("this file cannot be read: {error}"),
            "Mend that, or move the file out of the project.",
        )),
    }
}

/// Whether a link leads from the file at a path within a project to somewhere outside that project's folder.
fn leads_outside(full: &Path, path: &str) -> bool {
    let folder = full.ancestors().nth(path.split('/').count()).unwrap_or(full);
    !writing::resolved(full).starts_with(writing::resolved(folder))
}

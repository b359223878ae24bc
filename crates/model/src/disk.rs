//! Reads a project's folder, and writes files so that a failure spares the old ones.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::{fmt, fs};

use atomic_write_file::AtomicWriteFile;

use crate::{FORMAT_VERSION, File, MANIFEST_PATH, Place, Problem, Project, Roster, roster, text};

const DOCUMENT_FOLDERS: [&str; 3] = ["behaviors", "populations", "assets"];
const MOST_FILE_BYTES: u64 = 64 << 20;

/// Why a folder or file could not be read or written, and what to do about it.
#[derive(Debug)]
pub struct DiskError {
    pub path: PathBuf,
    pub cause: String,
    pub remedy: String,
}

impl DiskError {
    pub fn new(path: &Path, cause: impl Into<String>, remedy: impl Into<String>) -> Self {
        Self { path: path.to_owned(), cause: cause.into(), remedy: remedy.into() }
    }

    pub fn reading(path: &Path, error: &io::Error) -> Self {
        Self::new(
            path,
            format!("cannot be read: {error}"),
            "Check the path, and that you may read it.",
        )
    }

    pub fn writing(path: &Path, error: &io::Error) -> Self {
        let remedy =
            "Check that you may write there and that the disk has room, or choose another folder.";
        Self::new(path, format!("cannot be written: {error}"), remedy)
    }
}

impl fmt::Display for DiskError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}. {}", self.path.display(), self.cause, self.remedy)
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
    pub fn read(folder: &Path) -> Result<Self, DiskError> {
        let manifest = folder.join(MANIFEST_PATH);
        if !manifest.is_file() {
            let cause = if folder.exists() {
                "is not a project: it has no sandtable.ron"
            } else {
                "does not exist"
            };
            return Err(DiskError::new(
                folder,
                cause,
                "Choose a project's folder, or make a new project.",
            ));
        }
        let mut project = Self::default();
        let file = read_file(&manifest, MANIFEST_PATH);
        // A newer format may have fields that we cannot read, so the version is found on its own.
        if let Some(version) =
            text::format_version(&file.text()).filter(|found| *found > u64::from(FORMAT_VERSION))
        {
            let cause = format!(
                "has format {version}, and this Sandtable reads up to format {FORMAT_VERSION}"
            );
            return Err(DiskError::new(&manifest, cause, "Open it with a newer Sandtable."));
        }
        project.replace(MANIFEST_PATH, Some(file));
        let mut seen = Vec::new();
        for name in DOCUMENT_FOLDERS {
            project.read_folder(&folder.join(name), name, &mut seen)?;
        }
        Ok(project)
    }

    /// Writes every file into a folder that is new or empty.
    pub fn write_new(&self, folder: &Path) -> Result<(), DiskError> {
        require_empty_folder(folder)?;
        for name in DOCUMENT_FOLDERS {
            fs::create_dir_all(folder.join(name))
                .map_err(|error| DiskError::writing(folder, &error))?;
        }
        self.files().try_for_each(|(path, file)| write_file(&folder.join(path), &file.text()))
    }

    fn read_folder(
        &mut self,
        folder: &Path,
        prefix: &str,
        seen: &mut Vec<PathBuf>,
    ) -> Result<(), DiskError> {
        let failed = |error: io::Error| DiskError::reading(folder, &error);
        if !folder.is_dir() {
            return Ok(());
        }
        // A link can lead back into a folder that was already read.
        let real = folder.canonicalize().map_err(failed)?;
        if seen.contains(&real) {
            return Ok(());
        }
        seen.push(real);
        let mut entries = fs::read_dir(folder)
            .and_then(Iterator::collect::<io::Result<Vec<_>>>)
            .map_err(failed)?;
        entries.sort_by_key(fs::DirEntry::file_name);
        for entry in entries {
            let (full, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
            let path = format!("{prefix}/{name}");
            if name.starts_with(['.', '#', '~']) {
                continue; // Editors keep their locks and backups under such names.
            } else if full.is_dir() {
                self.read_folder(&full, &path, seen)?;
            } else if Roster::is_at(&path)
                || full.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
            {
                self.replace(&path, Some(read_file(&full, &path)));
            }
        }
        Ok(())
    }
}

/// A text file that is no part of a project, in any of the encodings and line ends that those may have.
pub fn read_text(path: &Path) -> Result<String, DiskError> {
    let bytes = read_bytes(path).map_err(|error| DiskError::reading(path, &error))?;
    Ok(text::decode(&bytes).0)
}

fn read_bytes(full: &Path) -> io::Result<Vec<u8>> {
    fs::metadata(full).and_then(|metadata| match metadata.len() {
        _ if !metadata.is_file() => Err(io::Error::other("it is not an ordinary file")),
        0..=MOST_FILE_BYTES => fs::read(full),
        _ => Err(io::Error::other(format!("it is larger than {} MB", MOST_FILE_BYTES >> 20))),
    })
}

/// A file on disk, read as if it stood at a path within a project.
pub fn read_file(full: &Path, path: &str) -> File {
    match read_bytes(full) {
        Ok(bytes) => File::read(path, &bytes),
        Err(error) => File::unreadable(Problem::error(
            "unreadable-file",
            Place::file(path),
            format!("this file cannot be read: {error}"),
            "Mend that, or move the file out of the project.",
        )),
    }
}

/// Refuses a folder that holds anything, so that nothing of the user's is overwritten.
/// Hidden entries are let through, because a fresh repository has them.
pub fn require_empty_folder(folder: &Path) -> Result<(), DiskError> {
    let is_hidden = |entry: fs::DirEntry| entry.file_name().to_string_lossy().starts_with('.');
    match fs::read_dir(folder).map(|mut entries| entries.all(|entry| entry.is_ok_and(is_hidden))) {
        Ok(true) => Ok(()),
        Ok(false) => Err(DiskError::new(folder, "is not empty", "Choose a new or empty folder.")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(error) => Err(DiskError::writing(folder, &error)),
    }
}

/// Replaces a file all at once, making its folder if need be.
pub fn write_file(path: &Path, text: &str) -> Result<(), DiskError> {
    // Without the mark, a spreadsheet on Windows misreads all but ASCII.
    match roster::is_csv(&path.to_string_lossy())
        && !text.is_ascii()
        && !text.starts_with('\u{feff}')
    {
        true => write_bytes(path, format!("\u{feff}{text}").as_bytes()),
        false => write_bytes(path, text.as_bytes()),
    }
}

pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<(), DiskError> {
    let write = || -> io::Result<()> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        // Replacing a link would cut it off from the file that it shares.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        // Replacing needs leave only for the folder, so the file's own mark would count for nothing.
        if fs::metadata(&target).is_ok_and(|metadata| metadata.permissions().readonly()) {
            return Err(io::Error::other("it is read-only"));
        }
        let mut file = AtomicWriteFile::open(target)?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().map_err(|error| DiskError::writing(path, &error))
}

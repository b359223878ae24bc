//! Writes a new project, or a file that stands alone.

use std::collections::BTreeMap;
use std::path::{Component, Path, PathBuf};
use std::{fs, io};

use xxhash_rust::xxh3::xxh3_64;

use super::operations::{Disk, require_writable};
use super::{DiskError, OperationHook, Transaction};
use crate::limits::FILE_BYTES;
use crate::paths::{DOCUMENT_FOLDERS, is_inside_a_project};
use crate::{MANIFEST_PATH, Project, Roster, roster};

impl Project {
    /// Writes every file, or none, into a folder that is new or empty.
    pub fn write_new(&self, folder: &Path) -> Result<(), DiskError> {
        self.write_new_with(folder, Vec::new(), &mut |_, _| Ok(()))
    }

    /// Writes a new project with further files, which replace its own of the same paths.
    pub fn write_new_with(
        &self,
        folder: &Path,
        others: Vec<(String, Vec<u8>)>,
        hook: OperationHook,
    ) -> Result<(), DiskError> {
        Transaction::mend(folder);
        require_empty_folder(folder)?;
        let transaction = Transaction::begin(folder, hook)?;
        // Another may have come first.
        require_empty_folder(folder)?;
        let own = self.files().map(|(path, file)| (path.to_owned(), bytes_for(path, &file.text())));
        let files = own.chain(others).map(|(path, bytes)| (path, Some(bytes)));
        transaction.commit(files.collect::<BTreeMap<_, _>>())?;
        // They only show where things go.
        DOCUMENT_FOLDERS.iter().for_each(|it| drop(fs::create_dir(folder.join(it))));
        Ok(())
    }
}

/// Refuses a folder that holds anything, so that nothing of the user's is overwritten.
/// Hidden entries are let through, as a fresh repository has them, and so are the empty folders that a failure leaves.
pub fn require_empty_folder(folder: &Path) -> Result<(), DiskError> {
    let is_nothing = |entry: fs::DirEntry| {
        let name = entry.file_name().to_string_lossy().into_owned();
        let is_empty = || fs::read_dir(entry.path()).is_ok_and(|mut it| it.next().is_none());
        name.starts_with('.') || (DOCUMENT_FOLDERS.contains(&&*name) && is_empty())
    };
    match fs::read_dir(folder).map(|mut entries| entries.all(|entry| entry.is_ok_and(is_nothing))) {
        Ok(true) => Ok(()),
        Ok(false) => Err(DiskError::new(folder, "is not empty", "Choose a new or empty folder.")),
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        Err(error) => Err(DiskError::writing(folder, &error)),
    }
}

/// A text as the file at a path holds it.
pub fn bytes_for(path: &str, text: &str) -> Vec<u8> {
    // Without the mark, a spreadsheet on Windows misreads all but ASCII.
    let needs_mark = roster::is_csv(path) && !text.is_ascii() && !text.starts_with('\u{feff}');
    [if needs_mark { "\u{feff}" } else { "" }, text].concat().into_bytes()
}

/// Replaces a file all at once, making its folder if need be. A path that the user chose goes through [`Output`](super::Output).
pub fn write_file(path: &Path, text: &str) -> Result<(), DiskError> {
    write_bytes(path, &bytes_for(&path.to_string_lossy(), text))
}

pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<(), DiskError> {
    require_no_document(path)?;
    replace_document(path, bytes)
}

/// The same for a file that may be one of a project's own, as that of a merge is.
pub fn replace_document(path: &Path, bytes: &[u8]) -> Result<(), DiskError> {
    // Replacing a link would cut it off from the file that it shares.
    let target = resolved(path);
    let (temporary, mut disk) = (temporary_for(&target), Disk(&mut |_, _| Ok(())));
    let written = require_writable(&target)
        .and_then(|()| disk.write(&temporary, bytes, &target))
        .and_then(|()| disk.rename(&temporary, &target))
        .and_then(|()| disk.sync_folder(target.parent().unwrap_or(&target)));
    written.map_err(|error| {
        remove_leftover(path);
        DiskError::writing(path, &error)
    })
}

/// Where a file's new bytes wait. The name follows from the file's, so the next write finds what a killed one has left.
fn temporary_for(target: &Path) -> PathBuf {
    temporary_in(target.parent().unwrap_or(target), target)
}

fn temporary_in(folder: &Path, target: &Path) -> PathBuf {
    let within = target.strip_prefix(folder).unwrap_or(target).as_os_str();
    folder.join(format!(".sandtable-{:016x}.tmp", xxh3_64(within.as_encoded_bytes())))
}

/// Removes what a write of this path has left, if it was cut short.
pub fn remove_leftover(path: &Path) {
    let _ = fs::remove_file(temporary_for(&resolved(path)));
}

/// The absolute path, with every link followed, also of a file that does not exist yet.
pub(super) fn resolved(path: &Path) -> PathBuf {
    let mut real = Path::new(".").canonicalize().unwrap_or_default();
    for part in path.components() {
        match part {
            Component::CurDir => {}
            Component::ParentDir => drop(real.pop()),
            Component::Prefix(_) | Component::RootDir => real.push(part),
            Component::Normal(name) => {
                real.push(name);
                real = real.canonicalize().unwrap_or(real);
            }
        }
    }
    real
}

/// Refuses a path at which no file can be written. It tries the nearest folder that exists, and leaves nothing there.
pub fn require_room(path: &Path) -> Result<(), DiskError> {
    if path.is_dir() || path.to_string_lossy().ends_with(std::path::is_separator) {
        return Err(DiskError::new(path, "is a folder", "Name a file."));
    }
    let target = resolved(path);
    let folder = target.ancestors().skip(1).find(|folder| folder.exists()).unwrap_or(&target);
    let trial = temporary_in(folder, &target);
    let tried = target.try_exists().and_then(|_| require_writable(&target)).and_then(|()| {
        let _ = fs::remove_file(&trial);
        drop(fs::File::create_new(&trial)?);
        fs::remove_file(&trial)
    });
    tried.map_err(|error| DiskError::writing(path, &error))
}

/// Refuses a path at which some project has, or would find, one of its own files.
pub(super) fn require_no_document(path: &Path) -> Result<(), DiskError> {
    let is_document = |full: &Path, folder: &Path| {
        let within = full.strip_prefix(folder).unwrap_or(full).to_string_lossy().replace('\\', "/");
        (within.to_lowercase().ends_with(".ron") || Roster::is_at(&within))
            && is_inside_a_project(&within)
            && folder.join(MANIFEST_PATH).is_file()
    };
    let mut names = [resolved(path)].into_iter().chain(std::path::absolute(path));
    if names.any(|full| full.ancestors().skip(1).any(|folder| is_document(&full, folder))) {
        let remedy = "Nothing was written. Choose another folder.";
        return Err(DiskError::new(path, "is the place of one of a project's own files", remedy));
    }
    Ok(())
}

/// Refuses the text of a recording or of results that would be too large to read back.
pub fn require_reopenable(path: &Path, text: &str) -> Result<(), DiskError> {
    if text.len() <= FILE_BYTES {
        return Ok(());
    }
    let cause = format!("was not written, as a file over {} MB cannot be opened", FILE_BYTES >> 20);
    Err(DiskError::new(path, cause, "Make the project, the run or the experiment smaller."))
}

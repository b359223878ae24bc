//! Writes a new project, or a file that stands alone.

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::path::Path;

use atomic_write_file::AtomicWriteFile;

use super::{DiskError, Overseer, Transaction, is_inside_a_project};
use crate::limits::FILE_BYTES;
use crate::paths::DOCUMENT_FOLDERS;
use crate::{MANIFEST_PATH, Project, Roster, roster};

impl Project {
    /// Writes every file, or none, into a folder that is new or empty.
    pub fn write_new(&self, folder: &Path) -> Result<(), DiskError> {
        self.write_new_with(folder, Vec::new(), &mut |_, _| Ok(()))
    }

    /// The same with further files, which count over its own.
    pub fn write_new_with(
        &self,
        folder: &Path,
        others: Vec<(String, Vec<u8>)>,
        overseer: Overseer,
    ) -> Result<(), DiskError> {
        Transaction::mend(folder);
        require_empty_folder(folder)?;
        let transaction = Transaction::begin(folder, overseer)?;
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

/// Replaces a file all at once, making its folder if need be.
pub fn write_file(path: &Path, text: &str) -> Result<(), DiskError> {
    write_bytes(path, &bytes_for(&path.to_string_lossy(), text))
}

pub fn write_bytes(path: &Path, bytes: &[u8]) -> Result<(), DiskError> {
    require_no_document(path)?;
    let write = || -> io::Result<()> {
        if let Some(folder) = path.parent() {
            fs::create_dir_all(folder)?;
        }
        require_writable(path)?;
        // Replacing a link would cut it off from the file that it shares.
        let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        let mut file = AtomicWriteFile::open(target)?;
        file.write_all(bytes)?;
        file.commit()
    };
    write().map_err(|error| DiskError::writing(path, &error))
}

/// Replacing a file needs leave only for its folder, so its own mark would count for nothing.
pub(super) fn require_writable(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(it) if !it.is_file() => Err(io::Error::other("it is not an ordinary file")),
        Ok(it) if it.permissions().readonly() => Err(io::Error::other("it is read-only")),
        _ => Ok(()),
    }
}

/// Refuses a path at which some project has, or would find, one of its own files.
pub fn require_no_document(path: &Path) -> Result<(), DiskError> {
    let is_document = |full: &Path, folder: &Path| {
        let within = full.strip_prefix(folder).unwrap_or(full).to_string_lossy().replace('\\', "/");
        (within.to_lowercase().ends_with(".ron") || Roster::is_at(&within))
            && is_inside_a_project(&within)
            && folder.join(MANIFEST_PATH).is_file()
    };
    let mut names = [path.canonicalize(), std::path::absolute(path)].into_iter().flatten();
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

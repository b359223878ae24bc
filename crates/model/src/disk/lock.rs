//! Keeps one Sandtable's save apart from another's save or reading. A lock ends with its process.

use std::fs::{self, File, TryLockError};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::Duration;

pub const PRIVATE_FOLDER: &str = ".sandtable";
const PAUSE: Duration = Duration::from_millis(20);
const MOST_PAUSES: u32 = 500;

/// Makes the folder for what is Sandtable's own in a project, which version control is told to ignore.
pub fn private_folder(project: &Path) -> io::Result<PathBuf> {
    let folder = project.join(PRIVATE_FOLDER);
    if folder.is_symlink() {
        return Err(io::Error::other(format!("its {PRIVATE_FOLDER} is a link, and not a folder")));
    }
    fs::create_dir_all(&folder)?;
    let ignore = folder.join(".gitignore");
    // A full disk may have left an empty one.
    if fs::symlink_metadata(&ignore).is_ok_and(|it| it.len() == 0) {
        fs::remove_file(&ignore)?;
    }
    match File::create_new(ignore) {
        Ok(mut file) => file.write_all(b"*\n")?,
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => {}
        Err(error) => return Err(error),
    }
    Ok(folder)
}

pub(super) fn to_write(project: &Path) -> io::Result<File> {
    let path = private_folder(project)?.join("lock");
    let file = File::create_new(&path).or_else(|error| match path.is_file() {
        // Network file systems lock only what is open for writing.
        true => File::options().write(true).open(&path).or_else(|_| File::open(&path)),
        false => Err(error),
    })?;
    wait(|| file.try_lock()).map(|()| file)
}

/// A project that was never saved here has no lock, and reading must not make one.
pub(super) fn to_read(project: &Path) -> Option<File> {
    let path = Some(project.join(PRIVATE_FOLDER).join("lock")).filter(|it| it.is_file())?;
    let file = File::open(path).ok()?;
    wait(|| file.try_lock_shared()).ok().map(|()| file)
}

fn wait(attempt: impl Fn() -> Result<(), TryLockError>) -> io::Result<()> {
    for _ in 0..MOST_PAUSES {
        match attempt() {
            Err(TryLockError::WouldBlock) => std::thread::sleep(PAUSE),
            // A file system that has no locks is no reason not to save.
            Ok(()) | Err(TryLockError::Error(_)) => return Ok(()),
        }
    }
    Err(io::Error::other("another Sandtable is still saving it"))
}

//! The few things that a save does to a disk. Each is announced first, so that a test can fail it or die at it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;
use std::time::Duration;

/// How long to wait before each further try of a file that is in use.
const PAUSES_MS: [u64; 8] = [5, 15, 30, 75, 125, 250, 500, 1_000];

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Operation {
    Lock,
    MakeFolder,
    Create,
    Write,
    Sync,
    /// Announced with the path that it replaces.
    Rename,
    Remove,
    SyncFolder,
}

/// An error from it takes the operation's place.
pub type OperationHook<'a> = &'a mut dyn FnMut(Operation, &Path) -> io::Result<()>;

pub(super) struct Disk<'a>(pub OperationHook<'a>);

impl Disk<'_> {
    /// Writes a file that is ours, with the permissions of another if that exists.
    pub fn write(&mut self, path: &Path, bytes: &[u8], like: &Path) -> io::Result<()> {
        if let Some(folder) = path.parent().filter(|it| !it.is_dir()) {
            self.0(Operation::MakeFolder, folder)?;
            fs::create_dir_all(folder)?;
        }
        // A link that is in its place must not be followed.
        self.remove(path)?;
        self.0(Operation::Create, path)?;
        let mut file = File::create_new(path)?;
        if let Ok(metadata) = fs::metadata(like) {
            // Some file systems have none to give.
            let _ = file.set_permissions(metadata.permissions());
        }
        self.0(Operation::Write, path)?;
        file.write_all(bytes)?;
        self.0(Operation::Sync, path)?;
        file.sync_all()
    }

    pub fn rename(&mut self, from: &Path, to: &Path) -> io::Result<()> {
        patiently(|| self.0(Operation::Rename, to).and_then(|()| fs::rename(from, to)))
    }

    /// Removes a file, if it is there.
    pub fn remove(&mut self, path: &Path) -> io::Result<()> {
        if fs::symlink_metadata(path).is_err() {
            return Ok(());
        }
        patiently(|| self.0(Operation::Remove, path).and_then(|()| fs::remove_file(path)))
    }

    /// Makes the names in a folder last.
    pub fn sync_folder(&mut self, folder: &Path) -> io::Result<()> {
        use io::ErrorKind::{InvalidInput, Unsupported};
        self.0(Operation::SyncFolder, folder)?;
        // Windows cannot open a folder, and some file systems cannot sync one.
        match File::open(folder).map(|it| it.sync_all()) {
            Ok(Err(error)) if !matches!(error.kind(), InvalidInput | Unsupported) => Err(error),
            _ => Ok(()),
        }
    }
}

/// Tries again while another program has a file open, as a virus scanner or a sync client briefly does on Windows.
pub(super) fn patiently<T>(mut attempt: impl FnMut() -> io::Result<T>) -> io::Result<T> {
    // Access denied, which is also what a rename over an open file gives; a sharing violation; a lock violation.
    let is_in_use = |error: &io::Error| {
        error.kind() == io::ErrorKind::ResourceBusy
            || (cfg!(windows) && matches!(error.raw_os_error(), Some(5 | 32 | 33)))
    };
    let mut pauses = PAUSES_MS.into_iter();
    loop {
        match (attempt(), pauses.next()) {
            (Err(error), Some(ms)) if is_in_use(&error) => {
                std::thread::sleep(Duration::from_millis(ms))
            }
            (Err(error), None) if is_in_use(&error) => {
                return Err(io::Error::new(io::ErrorKind::ResourceBusy, error));
            }
            (outcome, _) => return outcome,
        }
    }
}

/// Refuses a file that is read-only. Replacing it needs permission only for its folder, and so would ignore that.
pub(super) fn require_writable(path: &Path) -> io::Result<()> {
    match fs::metadata(path) {
        Ok(it) if !it.is_file() => Err(io::Error::other("it is not an ordinary file")),
        Ok(it) if it.permissions().readonly() => Err(io::Error::other("it is read-only")),
        _ => Ok(()),
    }
}

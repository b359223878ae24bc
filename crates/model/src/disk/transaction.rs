//! Changes any number of a project's files, all or none.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fs, io};

use super::journal::{Entry, Journal};
use super::operations::{Disk, Operation, OperationHook, patiently, require_writable};
use super::{DiskError, lock};

/// One write to a project's files. While it lasts, no other Sandtable reads or saves the project.
pub struct Transaction<'a> {
    folder: PathBuf,
    disk: Disk<'a>,
    _lock: fs::File,
}

/// A file's bytes before and after, where it has any.
type Change = (Option<Vec<u8>>, Option<Vec<u8>>);

impl<'a> Transaction<'a> {
    /// First undoes what a crash has left half saved.
    pub fn begin(folder: &Path, hook: OperationHook<'a>) -> Result<Self, DiskError> {
        let (failed, mut disk) = (|error| DiskError::writing(folder, &error), Disk(hook));
        let lock = disk.0(Operation::Lock, folder).and_then(|()| lock::to_write(folder));
        let lock = lock.map_err(failed)?;
        Journal::wind_up_any_in(folder, &mut disk).map_err(failed)?;
        Ok(Self { folder: folder.to_owned(), disk, _lock: lock })
    }

    /// Does only that, if there is need and leave. Reading makes up for it otherwise.
    pub fn mend(folder: &Path) {
        if Journal::has_left_anything_in(folder) {
            let _ = Transaction::begin(folder, &mut |_, _| Ok(()));
        }
    }

    /// Takes the bytes for each path, or none to remove its file.
    pub fn commit(mut self, files: BTreeMap<String, Option<Vec<u8>>>) -> Result<(), DiskError> {
        let (mut entries, mut changes) = (Vec::new(), Vec::new());
        let removed: BTreeMap<String, PathBuf> = (files.iter().filter(|it| it.1.is_none()))
            .map(|(path, _)| (path.to_lowercase(), self.folder.join(path)))
            .collect();
        for (path, new) in files {
            let full = self.folder.join(&path);
            let mut old = old_bytes(&full).map_err(|error| DiskError::writing(&full, &error))?;
            // Where case is ignored, this has found the file that is to be removed.
            let twin = removed.get(&path.to_lowercase()).filter(|_| new.is_some());
            old.take_if(|old| twin.is_some_and(|it| fs::read(it).is_ok_and(|it| it == *old)));
            if old != new {
                let number = entries.len();
                entries.push(Entry::new(
                    &self.folder,
                    number,
                    &path,
                    new.as_deref(),
                    old.is_some(),
                ));
                changes.push((old, new));
            }
        }
        let journal = Journal::new(&self.folder, entries);
        let outcome = self.carry_out(&journal, &changes);
        // If this fails too, the journal stays for the next to come.
        let _ = journal.wind_up(&mut self.disk);
        outcome
    }

    fn carry_out(&mut self, journal: &Journal, changes: &[Change]) -> Result<(), DiskError> {
        let (disk, all) = (&mut self.disk, || journal.entries.iter().zip(changes));
        let in_folder = |error| DiskError::writing(&self.folder, &error);
        let at = |entry: &Entry, error| DiskError::writing(&entry.target, &error);
        journal.write(disk).map_err(in_folder)?;
        for (entry, (old, new)) in all() {
            for (age, bytes) in [("old", old), ("new", new)] {
                let Some(bytes) = bytes else { continue };
                disk.write(&entry.beside(age), bytes, &entry.target).map_err(|it| at(entry, it))?;
            }
        }
        journal.open(disk).map_err(in_folder)?;
        // Removals go first: where case is ignored, a new file may take an old one's place.
        for (entry, _) in all().filter(|(_, (_, new))| new.is_none()) {
            disk.remove(&entry.target).map_err(|it| at(entry, it))?;
        }
        for (entry, _) in all().filter(|(_, (_, new))| new.is_some()) {
            disk.rename(&entry.beside("new"), &entry.target).map_err(|it| at(entry, it))?;
        }
        journal.close(disk).map_err(in_folder)
    }
}

fn old_bytes(full: &Path) -> io::Result<Option<Vec<u8>>> {
    use io::ErrorKind::{NotADirectory, NotFound};
    require_writable(full)?;
    match patiently(|| fs::read(full)) {
        Err(error) if matches!(error.kind(), NotFound | NotADirectory) => Ok(None),
        outcome => outcome.map(Some),
    }
}

//! Which files of a folder belong to its project, and whether they have changed.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{fs, io};

use super::journal::Journal;
use super::{DiskError, lock, no_project, read_file, read_manifest};
use crate::paths::DOCUMENT_FOLDERS;
use crate::{File, MANIFEST_PATH, Roster};

/// The size and the time of each of a project's files.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Stamps(BTreeMap<String, Stamp>);

#[derive(Clone, Debug, PartialEq)]
struct Stamp {
    full: PathBuf,
    size_and_time: Option<(u64, SystemTime)>,
}

impl Stamps {
    pub fn of(folder: &Path) -> Result<Self, DiskError> {
        let manifest = folder.join(MANIFEST_PATH);
        if !manifest.is_file() {
            return Err(no_project(folder));
        }
        let stamped = |(path, full): (String, PathBuf)| {
            let found = fs::metadata(&full).and_then(|it| Ok((it.len(), it.modified()?)));
            (path, Stamp { full, size_and_time: found.ok() })
        };
        let all = documents(folder)?.into_iter().chain([(MANIFEST_PATH.to_owned(), manifest)]);
        Ok(Self(all.map(stamped).collect()))
    }

    /// Reads the files that may have changed since, and catches up. Those of the `known` that are gone are given too.
    pub fn read_changes<'a>(
        &mut self,
        folder: &Path,
        known: impl Iterator<Item = &'a str>,
    ) -> Result<BTreeMap<String, Option<File>>, DiskError> {
        let _lock = lock::to_read(folder);
        // Half of a save is nothing to go by.
        if Journal::left_in(folder).is_some() {
            return Ok(BTreeMap::new());
        }
        let now = Self::of(folder)?;
        read_manifest(folder)?;
        let changed = now.0.iter().filter(|(path, stamp)| self.0.get(*path) != Some(stamp));
        let changed = changed.map(|(path, it)| (path.clone(), Some(read_file(&it.full, path))));
        let gone = known.filter(|it| !now.0.contains_key(*it)).map(|it| (it.to_owned(), None));
        let changes = changed.chain(gone).collect();
        *self = now;
        Ok(changes)
    }

    /// Has a file read again next time.
    pub fn forget(&mut self, path: &str) {
        self.0.remove(path);
    }
}

/// Windows and macOS find `Behaviors` under the name `behaviors`. Elsewhere its files would be missed without a word.
pub(super) fn refuse_wrong_case(folder: &Path) -> Result<(), DiskError> {
    let is_a_project = |it: &fs::DirEntry| it.file_name().eq_ignore_ascii_case(MANIFEST_PATH);
    let entries: Vec<_> = fs::read_dir(folder).into_iter().flatten().flatten().collect();
    for name in [MANIFEST_PATH].into_iter().chain(DOCUMENT_FOLDERS) {
        if !folder.join(name).exists()
            && entries.iter().any(is_a_project)
            && let Some(twin) = entries.iter().find(|it| it.file_name().eq_ignore_ascii_case(name))
        {
            let cause = "has capitals in its name, which count on this system";
            return Err(DiskError::new(&twin.path(), cause, format!("Rename it to `{name}`.")));
        }
    }
    Ok(())
}

/// The files of all documents but the manifest, each by its path in the project and on disk.
pub(super) fn documents(folder: &Path) -> Result<Vec<(String, PathBuf)>, DiskError> {
    let (mut seen, mut found) = (BTreeSet::new(), Vec::new());
    for name in DOCUMENT_FOLDERS {
        list(&folder.join(name), name, &mut seen, &mut found)?;
    }
    Ok(found)
}

fn list(
    folder: &Path,
    prefix: &str,
    seen: &mut BTreeSet<PathBuf>,
    found: &mut Vec<(String, PathBuf)>,
) -> Result<(), DiskError> {
    let failed = |error: io::Error| DiskError::reading(folder, &error);
    // A link can lead back into a folder that was already read.
    if !folder.is_dir() || !seen.insert(folder.canonicalize().map_err(failed)?) {
        return Ok(());
    }
    let mut entries =
        fs::read_dir(folder).and_then(Iterator::collect::<io::Result<Vec<_>>>).map_err(failed)?;
    entries.sort_by_cached_key(fs::DirEntry::file_name);
    for entry in entries {
        let (full, name) = (entry.path(), entry.file_name().to_string_lossy().into_owned());
        let path = format!("{prefix}/{name}");
        if name.starts_with(['.', '#', '~']) {
            continue; // Editors keep their locks and backups under such names.
        } else if full.is_dir() {
            list(&full, &path, seen, found)?;
        } else if Roster::is_at(&path)
            || full.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("ron"))
        {
            found.push((path, full));
        }
    }
    Ok(())
}

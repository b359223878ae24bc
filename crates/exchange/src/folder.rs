//! Writes an export into a folder, and spares whatever is the user's there.

mod ledger;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;
use std::path::{Component, Path};

use sandtable_model::{
    DiskError, conflict_sides, counted, read_bytes, remove_leftover, require_room, write_file,
};
use sandtable_runtime::{Program, Trace};

use ledger::{Ledger, hash};

const MOST_PATHS_TOLD: usize = 8;

/// Texts by their paths within the export.
#[derive(Clone, Debug, PartialEq)]
pub struct Files {
    /// Replaced by every export.
    pub made: BTreeMap<String, String>,
    /// The user's to fill in, so written only where there is no such file.
    pub starters: BTreeMap<String, String>,
}

/// Refuses a path at which no export's folder can be written.
pub(crate) fn require_folder(folder: &Path) -> Result<(), DiskError> {
    if folder.is_file() {
        return Err(DiskError::new(folder, "is a file", "Choose a folder for this format."));
    }
    require_room(&folder.join(ledger::NAME))
}

impl Files {
    pub fn of(made: BTreeMap<String, String>) -> Self {
        Self { made, starters: BTreeMap::new() }
    }

    pub fn are_in(folder: &Path) -> bool {
        folder.join(ledger::NAME).is_file()
    }

    /// Replaces the last export there. Unless it is forced, nothing is written if that would lose a file, or a change to one.
    pub fn write(&self, folder: &Path, force: bool) -> Result<(), DiskError> {
        require_folder(folder)?;
        let mut ledger = Ledger::read(folder);
        let is_there = |path: &str| fs::symlink_metadata(folder.join(path)).is_ok();
        let differs = |(path, text): &(&String, &String)| !has(&folder.join(path), text.as_bytes());
        let changed: Vec<_> = self.made.iter().filter(differs).collect();
        let missing: Vec<_> = self.starters.iter().filter(|(path, _)| !is_there(path)).collect();
        for (path, _) in changed.iter().chain(&missing) {
            require_room(&folder.join(path))?;
        }
        let in_the_way: Vec<&str> = (changed.iter().map(|(path, _)| path.as_str()))
            .filter(|path| !force && is_there(path) && !self.is_exported(folder, path, &ledger))
            .collect();
        if let [first, others @ ..] = &in_the_way[..] {
            return Err(refusal(folder, first, others, &ledger));
        }
        let gone: Vec<String> = (ledger.paths())
            .filter(|path| self.replaces(path) && self.is_exported(folder, path, &ledger))
            .map(str::to_owned)
            .collect();

        // With the old and the new files both listed, the next export knows either, wherever this one is cut short.
        for (path, text) in &changed {
            ledger.add(path, hash(text.as_bytes()));
        }
        ledger.write(folder)?;
        for path in ledger.paths().chain(self.starters.keys().map(String::as_str)) {
            remove_leftover(&folder.join(path));
        }
        // First, since the new name of a file may differ from its old one only in case.
        for path in gone {
            let full = folder.join(path);
            fs::remove_file(&full).map_err(|error| DiskError::writing(&full, &error))?;
        }
        for (path, text) in self.made.iter().filter(differs).chain(missing) {
            write_file(&folder.join(path), text)?;
        }
        ledger.retain(is_there);
        for (path, text) in &self.made {
            ledger.set(path, hash(text.as_bytes()));
        }
        ledger.write(folder)
    }

    /// Whether a file is as an export wrote it, or as version control has merged two exports.
    fn is_exported(&self, folder: &Path, path: &str, ledger: &Ledger) -> bool {
        let Ok(bytes) = read_bytes(&folder.join(path)) else { return false };
        let Some(hashes) = ledger.hashes_of(path) else { return bytes.is_empty() };
        let text = String::from_utf8_lossy(&bytes);
        let has_only_exported_lines = || {
            let new = self.made.get(path).into_iter().flat_map(|new| new.lines());
            let new: BTreeSet<&str> = new.collect();
            text.lines().all(|line| new.contains(line))
        };
        bytes.is_empty()
            || hashes.contains(&hash(&bytes))
            // Version control has both sides of a conflict, so replacing it loses neither.
            || conflict_sides(&bytes).is_some()
            || (hashes.len() > 1 && has_only_exported_lines())
            // A merge may have taken these from one branch and the ledger from the other.
            || Program::from_json(&text).is_ok()
            || Trace::read(&text).is_ok()
|| crate::charts::project(&text).is_some()
    }

    /// Whether an earlier file is one that this export would have, were it still wanted. Other formats may share the folder.
    fn replaces(&self, earlier: &str) -> bool {
        let (extension, folder) = (Path::new(earlier).extension(), Path::new(earlier).parent());
        // In a Godot project, another folder is that of a library with another name.
        let is_godots = extension.is_some_and(|it| it == "gd" || it == "tres");
        let is_alike =
            |path: &Path| path.extension() == extension && (!is_godots || path.parent() == folder);
        !self.made.contains_key(earlier) && self.made.keys().map(Path::new).any(is_alike)
    }
}

/// Whether a file has these bytes, but for its line ends.
pub(crate) fn has(file: &Path, bytes: &[u8]) -> bool {
    read_bytes(file).is_ok_and(|found| hash(&found) == hash(bytes))
}

/// Whether a path stays inside the folder that it is joined to.
fn is_inside(path: &str) -> bool {
    Path::new(path).components().all(|part| matches!(part, Component::Normal(_)))
}

/// The refusal to replace a file. It names the others too, since forcing replaces them all.
fn refusal(folder: &Path, first: &str, others: &[&str], ledger: &Ledger) -> DiskError {
    let mut cause = match ledger.hashes_of(first) {
        Some(_) => "has been changed since it was exported".to_owned(),
        None => "is in the way, and is not from an export".to_owned(),
    };
    if !others.is_empty() {
        let told = others[..others.len().min(MOST_PATHS_TOLD)].join(", ");
        let more = if others.len() > MOST_PATHS_TOLD { ", …" } else { "" };
        let count = counted(others.len(), "other file");
        cause += &format!(". The export would also replace {count} of yours: {told}{more}");
    }
    DiskError::in_the_way(&folder.join(first), cause)
}

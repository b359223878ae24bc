//! Writes an export into a folder, and spares whatever is the user's there.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Component, Path};

use sandtable_model::{DiskError, write_file};

/// Lists the hash and the path of each file that the last export wrote.
const LEDGER: &str = ".sandtable-export";

/// Texts by their paths within the export.
#[derive(Clone, Debug, PartialEq)]
pub struct Files {
    /// Replaced by every export.
    pub made: BTreeMap<String, String>,
    /// The user's to fill in, so written only where there is no such file.
    pub starters: BTreeMap<String, String>,
}

impl Files {
    pub fn of(made: BTreeMap<String, String>) -> Self {
        Self { made, starters: BTreeMap::new() }
    }

    pub fn are_in(folder: &Path) -> bool {
        folder.join(LEDGER).is_file()
    }

    /// Replaces the last export there. Nothing is written if that would lose a file, or a change to one.
    pub fn write(&self, folder: &Path) -> Result<(), DiskError> {
        if folder.is_file() {
            return Err(DiskError::new(folder, "is a file", "Choose a folder for this format."));
        }
        let ledger = fs::read_to_string(folder.join(LEDGER)).unwrap_or_default();
        let earlier: BTreeMap<&str, &str> =
            ledger.lines().filter_map(|it| it.split_once(' ')).map(|it| (it.1, it.0)).collect();
        let hash_at = |path: &str| fs::read(folder.join(path)).ok().map(|it| hash(&it));
        let is_as_exported =
            |path: &str| hash_at(path).is_some_and(|it| earlier.get(path) == Some(&it.as_str()));

        let mut changed: Vec<_> = self.made.iter().collect();
        changed.retain(|(path, text)| hash_at(path) != Some(hash(text.as_bytes())));
        let is_the_users = |path: &str| folder.join(path).exists() && !is_as_exported(path);
        if let Some((path, _)) = changed.iter().find(|it| is_the_users(it.0)) {
            let cause = match earlier.contains_key(path.as_str()) {
                true => "has been changed since it was exported",
                false => "is in the way, and is not from an export",
            };
            let remedy = "Nothing was written. Move or delete it, or choose another folder.";
            return Err(DiskError::new(&folder.join(path), cause, remedy));
        }

        // First, since the new name of a file may differ from its old one only in case.
        for path in earlier.keys().filter(|it| self.replaces(it) && is_as_exported(it)) {
            let full = folder.join(path);
            fs::remove_file(&full).map_err(|error| DiskError::writing(&full, &error))?;
        }
        for (path, text) in &self.made {
            if hash_at(path) != Some(hash(text.as_bytes())) {
                write_file(&folder.join(path), text)?;
            }
        }
        for (path, text) in self.starters.iter().filter(|it| !folder.join(it.0).exists()) {
            write_file(&folder.join(path), text)?;
        }
        let mut hashes =
            earlier.iter().map(|(path, it)| (*path, it.to_string())).collect::<BTreeMap<_, _>>();
        hashes.retain(|path, _| folder.join(path).exists());
        hashes.extend(self.made.iter().map(|(path, text)| (path.as_str(), hash(text.as_bytes()))));
        let lines: String = hashes.iter().map(|(path, hash)| format!("{hash} {path}\n")).collect();
        write_file(&folder.join(LEDGER), &lines)
    }

    /// Whether an earlier file is one that this export would have, were it still wanted. Other formats may share the folder.
    fn replaces(&self, earlier: &str) -> bool {
        let path = Path::new(earlier);
        !self.made.contains_key(earlier)
            && path.components().all(|it| matches!(it, Component::Normal(_)))
            && self.made.keys().any(|it| Path::new(it).extension() == path.extension())
    }
}

/// Version control may change line ends, which is no edit.
fn hash(bytes: &[u8]) -> String {
    let bytes: Vec<u8> = bytes.iter().copied().filter(|it| *it != b'\r').collect();
    format!("{:016x}", xxhash_rust::xxh3::xxh3_64(&bytes))
}

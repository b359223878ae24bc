//! The file in an export's folder that lists the hash and the path of each file that exports wrote there.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use sandtable_model::{DiskError, read_text, write_file};

pub(super) const NAME: &str = ".sandtable-export";

/// A path has several hashes after an export that was cut short, and after a merge.
pub(super) struct Ledger(BTreeMap<String, BTreeSet<u64>>);

/// Version control may change line ends, which is no edit.
pub(super) fn hash(bytes: &[u8]) -> u64 {
    let bytes: Vec<u8> = bytes.iter().copied().filter(|byte| *byte != b'\r').collect();
    xxhash_rust::xxh3::xxh3_64(&bytes)
}

impl Ledger {
    /// Passes over a conflict's markers, so that both its sides count.
    pub fn read(folder: &Path) -> Self {
        let (mut ledger, text) = (Self(BTreeMap::new()), read_text(&folder.join(NAME)));
        for (hash, path) in
            text.iter().flat_map(|text| text.lines()).filter_map(|line| line.split_once(' '))
        {
            if let Ok(hash) = u64::from_str_radix(hash, 16)
                && super::is_inside(path)
            {
                ledger.add(path, hash);
            }
        }
        ledger
    }

    pub fn write(&self, folder: &Path) -> Result<(), DiskError> {
        let lines = self.0.iter().flat_map(|(path, hashes)| {
            hashes.iter().map(move |hash| format!("{hash:016x} {path}\n"))
        });
        write_file(&folder.join(NAME), &lines.collect::<String>())
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.0.keys().map(String::as_str)
    }

    pub fn hashes_of(&self, path: &str) -> Option<&BTreeSet<u64>> {
        self.0.get(path)
    }

    pub fn add(&mut self, path: &str, hash: u64) {
        self.0.entry(path.to_owned()).or_default().insert(hash);
    }

    pub fn set(&mut self, path: &str, hash: u64) {
        self.0.insert(path.to_owned(), [hash].into());
    }

    pub fn retain(&mut self, keeps: impl Fn(&str) -> bool) {
        self.0.retain(|path, _| keeps(path));
    }
}

//! The one rule for every file that a command makes: it replaces only Sandtable's own output of that kind, unless forced.

use std::path::{Path, PathBuf};
use std::{fs, io};

use super::writing::{require_no_document, require_room, resolved, write_bytes};
use super::{DiskError, bytes_for, read_bytes};
use crate::conflict_sides;

/// A kind of output, such as a recording.
#[derive(Clone, Copy)]
pub struct OutputKind {
    /// The kind's name in a sentence, as in `a recording`.
    pub name: &'static str,
    /// Whether a file's bytes are an output of this kind, from this Sandtable or an earlier one.
    pub recognises: fn(&[u8]) -> bool,
}

/// A path that has been checked for an output, so that the work for it can begin.
pub struct Output {
    path: PathBuf,
    kind: OutputKind,
    force: bool,
}

impl Output {
    /// Refuses a path that cannot be written, or where a file of another kind is in the way. It changes nothing.
    pub fn new(path: &Path, kind: OutputKind, force: bool) -> Result<Self, DiskError> {
        let output = Self { path: path.to_owned(), kind, force };
        require_no_document(path)?;
        require_room(path)?;
        output.require_replaceable()?;
        Ok(output)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    pub fn write(&self, text: &str) -> Result<(), DiskError> {
        self.write_bytes(&bytes_for(&self.path.to_string_lossy(), text))
    }

    pub fn write_bytes(&self, bytes: &[u8]) -> Result<(), DiskError> {
        // A file may have come there during the work.
        self.require_replaceable()?;
        write_bytes(&self.path, bytes)
    }

    fn require_replaceable(&self) -> Result<(), DiskError> {
        let is_free = fs::symlink_metadata(&self.path)
            .is_err_and(|error| error.kind() == io::ErrorKind::NotFound);
        let is_ours = |bytes: Vec<u8>| {
            let sides = conflict_sides(&bytes);
            bytes.is_empty()
                || (self.kind.recognises)(&bytes)
                || sides.is_some_and(|sides| sides.iter().all(|side| (self.kind.recognises)(side)))
        };
        if self.force || is_free || read_bytes(&self.path).is_ok_and(is_ours) {
            return Ok(());
        }
        let cause = format!("is in the way, and is not {} as Sandtable wrote it", self.kind.name);
        Err(DiskError::in_the_way(&self.path, cause))
    }
}

/// Refuses paths of which two lead to one file, or one leads through another.
pub fn require_distinct(paths: &[&Path]) -> Result<(), DiskError> {
    let folded = |path: &&Path| match cfg!(any(windows, target_os = "macos")) {
        true => resolved(path).to_string_lossy().to_lowercase().into(),
        false => resolved(path),
    };
    let real: Vec<PathBuf> = paths.iter().map(folded).collect();
    let clashes = |nth: &usize| {
        let path = &real[*nth];
        real[..*nth].iter().any(|other| other.starts_with(path) || path.starts_with(other))
    };
    (0..paths.len()).find(clashes).map_or(Ok(()), |nth| {
        let remedy = "Give each result a file of its own.";
        Err(DiskError::new(paths[nth], "would be written twice", remedy))
    })
}

/// Whether a file is a JSON object whose first key is this one, as each of Sandtable's JSON formats names its version.
pub fn opens_with_key(bytes: &[u8], key: &str) -> bool {
    let bytes = bytes.strip_prefix("\u{feff}".as_bytes()).unwrap_or(bytes);
    let object = bytes.trim_ascii_start().strip_prefix(b"{");
    object.is_some_and(|rest| rest.trim_ascii_start().starts_with(format!("\"{key}\"").as_bytes()))
}

//! Imports a SimBionic project or a map, for the command line and the window alike.

pub mod maps;

use std::path::Path;

use sandtable_exchange::sbj;
use sandtable_model::paths::Shown;
use sandtable_model::{DiskError, read_bytes};

/// Imports a file. The project takes the file's name.
pub fn read(path: &Path) -> Result<sbj::Imported, String> {
    let bytes = read_bytes(path).map_err(|error| DiskError::reading(path, &error).to_string())?;
    let name = path.file_stem().unwrap_or_default().to_string_lossy();
    sbj::import(&bytes, &name)
        .map_err(|error| format!("{} cannot be imported: {error}", path.shown()))
}

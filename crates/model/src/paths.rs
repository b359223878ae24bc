//! Paths within a project, which have `/` between their parts on every system.

use std::path::{MAIN_SEPARATOR_STR, Path};

pub const MANIFEST_PATH: &str = "sandtable.ron";
pub const DOCUMENT_FOLDERS: [&str; 3] = ["behaviors", "populations", "assets"];

/// The name of a file, without its folders and its extension.
pub fn stem(path: &str) -> &str {
    let name = path.rsplit('/').next().unwrap_or(path);
    name.rsplit_once('.').map_or(name, |(stem, _)| stem)
}

pub fn folder_of(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

pub fn is_same_but_for_case(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

/// The nearest to `name` that every common file system accepts as one part of a path.
pub fn file_name(name: &str) -> String {
    const MOST_CHARACTERS: usize = 60;
    let is_plain = |c: char| c.is_alphanumeric() || " -_".contains(c);
    let safe: String =
        name.chars().take(MOST_CHARACTERS).map(|c| if is_plain(c) { c } else { '_' }).collect();
    let safe = safe.trim();
    if is_portable(safe) { safe.to_owned() } else { format!("{safe}_") }
}

/// Whether every common file system accepts this as one part of a path.
pub fn is_portable(part: &str) -> bool {
    // Windows takes a device's name for the device, whatever extension follows.
    let stem = part.split('.').next().unwrap_or_default().trim_end().to_uppercase();
    let port = stem.strip_prefix("COM").or(stem.strip_prefix("LPT"));
    let is_a_device = port
        .is_some_and(|it| it.chars().count() == 1 && "0123456789¹²³".contains(it))
        || ["CON", "PRN", "AUX", "NUL", "CONIN$", "CONOUT$"].contains(&stem.as_str());
    !(is_a_device
        || part.is_empty()
        || part.ends_with(['.', ' '])
        || part.contains(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c)))
}

/// A path on disk as this system writes it, though a project's own part of it has `/`.
pub trait Shown {
    fn shown(&self) -> String;
}

impl Shown for Path {
    fn shown(&self) -> String {
        dunce::simplified(self).to_string_lossy().replace('/', MAIN_SEPARATOR_STR)
    }
}

/// Whether a file at this path is read as one of the project's documents.
pub fn is_of_a_document(path: &str) -> bool {
    // Editors keep their locks and backups under such names.
    let is_hidden = path.split('/').any(|part| part.starts_with(['.', '#', '~']));
    let extension = path.rsplit_once('.').map_or(String::new(), |(_, it)| it.to_lowercase());
    is_inside_a_project(path)
        && !is_hidden
        && (extension == "ron" || (extension == "csv" && path.starts_with("populations/")))
}

/// Whether a path from outside can be joined to a project's folder, and not lead out of it.
pub fn is_inside_a_project(path: &str) -> bool {
    let is_plain = |part: &str| !matches!(part, "" | "." | "..") && !part.contains(['\\', ':']);
    let folder = path.split_once('/').map_or("", |it| it.0);
    path == MANIFEST_PATH || (DOCUMENT_FOLDERS.contains(&folder) && path.split('/').all(is_plain))
}

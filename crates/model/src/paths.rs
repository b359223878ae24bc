//! Paths within a project, which have `/` between their parts on every system.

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
    let upper = safe.to_uppercase();
    let is_port = matches!(
        upper.as_bytes(),
        [b'C', b'O', b'M', b'0'..=b'9'] | [b'L', b'P', b'T', b'0'..=b'9']
    );
    let is_windows_device = is_port || ["CON", "PRN", "AUX", "NUL"].contains(&upper.as_str());
    if safe.is_empty() || is_windows_device { format!("{safe}_") } else { safe.to_owned() }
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

//! How large a project's files may be. `docs/limits.md` lists these with all the others.

/// The greatest size of one file of a project, as UTF-8.
pub(crate) const DOCUMENT_BYTES: usize = 16 << 20;
/// The greatest size of any other file: a recording, results, a library or an import.
pub const FILE_BYTES: usize = 256 << 20;
/// The numbers, texts and brackets of one RON file.
pub(crate) const VALUES: usize = 1_000_000;
/// The most agents in a scenario, and at any time in its run. A game may have ten times as many, but here each is watched and logged.
pub const MOST_AGENTS: usize = 100_000;
pub(crate) const ROSTER_ROWS: usize = 100_000;
pub(crate) const ROSTER_COLUMNS: usize = 1_000;
pub(crate) const ROSTER_CELLS: usize = 2_000_000;

/// How many items the list or the table of a field may hold.
pub fn items(field: &str) -> usize {
    match field {
        "hills" => 1_000,
        "connectors" | "bends" | "walls" => 20_000,
        "trees" => 100_000,
        _ => 10_000,
    }
}

/// A number with its thousands set apart, as in `20,000`.
pub fn grouped(number: usize) -> String {
    match number {
        ..1_000 => number.to_string(),
        _ => format!("{},{:03}", grouped(number / 1_000), number % 1_000),
    }
}

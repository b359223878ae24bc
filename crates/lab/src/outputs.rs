//! The tables and the report as files, and how each is told from a file of the user's.

use std::collections::HashSet;
use std::path::Path;

use sandtable_model::{DiskError, Output, OutputKind, csv_rows, is_sealed, read_bytes};

use crate::Results;

/// A file that is made from results.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Export {
    Runs,
    Values,
    Report,
}

/// The columns that follow the factors' in both tables.
const KEYS: [&str; 3] = ["run", "seed", "status"];

impl Export {
    pub fn extension(self) -> &'static str {
        if self == Self::Report { "html" } else { "csv" }
    }

    pub fn text(self, results: &Results) -> String {
        match self {
            Self::Runs => results.runs_csv(),
            Self::Values => results.values_csv(),
            Self::Report => results.report(),
        }
    }

    /// Checks the path for this file. A table's form does not show a column or a number that its user has typed in,
    /// so a table is also compared with those of the stored results that have any of its runs.
    pub fn output(
        self,
        path: &Path,
        force: bool,
        stored: impl Iterator<Item = Results>,
    ) -> Result<Output, DiskError> {
        let output = Output::new(path, self.kind(), force)?;
        let Some(table) = (self != Self::Report && !force).then(|| read_bytes(path).ok()).flatten()
        else {
            return Ok(output);
        };
        let mut agreements = stored
            .filter_map(|results| self.agrees(&table, self.text(&results).as_bytes()))
            .peekable();
        if agreements.peek().is_none()
            || agreements.any(|agrees| agrees)
            || !(self.kind().recognises)(&table)
        {
            return Ok(output);
        }
        Err(DiskError::in_the_way(
            path,
            "is in the way, and has been edited since Sandtable wrote it",
        ))
    }

    pub fn kind(self) -> OutputKind {
        match self {
            Self::Runs => OutputKind { name: "a table of runs", recognises: is_table_of_runs },
            Self::Values => {
                OutputKind { name: "a table of values", recognises: is_table_of_values }
            }
            Self::Report => OutputKind { name: "an experiment's report", recognises: is_report },
        }
    }

    /// Whether a table says what the original does, in its header and in each row that both have. None if they share no row.
    fn agrees(self, table: &[u8], original: &[u8]) -> Option<bool> {
        // Version 1 of the results gave a text level quotation marks, and called a run that lasted its time timed out.
        let plain = |cell: String| {
            if cell == "timed out" { "done".to_owned() } else { cell.replace('"', "") }
        };
        let rows = |bytes| {
            csv_rows(bytes).flatten().map(move |row| row.into_iter().map(plain).collect::<Vec<_>>())
        };
        // A run is known by its state hash, and a value by all that stands before it.
        let key = |row: &Vec<String>| match (self, &row[..]) {
            (Self::Runs, [.., state_hash, _]) => vec![state_hash.clone()],
            _ => row[..row.len().saturating_sub(1)].to_vec(),
        };
        let known: HashSet<_> = rows(original).collect();
        let keys: HashSet<_> = known.iter().map(key).collect();
        let shared: Vec<_> = rows(table).filter(|row| keys.contains(&key(row))).collect();
        // The first is the header.
        (shared.len() > 1).then(|| shared.iter().all(|row| known.contains(row)))
    }
}

fn is_number_or_empty(cell: &str) -> bool {
    cell.is_empty() || cell.parse::<f64>().is_ok()
}

/// Whether a CSV file has the keys, and its header and every row go on from there as these two tests ask.
fn is_table(bytes: &[u8], is_header: fn(&[&str]) -> bool, is_row: fn(&[&str]) -> bool) -> bool {
    let mut rows = csv_rows(bytes);
    let Some(Some(header)) = rows.next() else { return false };
    let header: Vec<&str> = header.iter().map(String::as_str).collect();
    let goes_on = |at: &usize| header[*at..].strip_prefix(&KEYS).is_some_and(is_header);
    let Some(keys_at) = (0..header.len()).find(goes_on) else { return false };
    rows.all(|row| {
        let row: Vec<&str> = row.iter().flatten().skip(keys_at).map(String::as_str).collect();
        matches!(&row[..], [run, seed, "done" | "timed out" | "failed", rest @ ..]
            if run.parse::<u32>().is_ok() && seed.parse::<u64>().is_ok() && is_row(rest))
    })
}

fn is_table_of_runs(bytes: &[u8]) -> bool {
    is_table(
        bytes,
        |header| matches!(header, ["seconds", .., "state_hash", "error"]),
        |row| {
            matches!(row, [numbers @ .., hash, _]
                if hash.starts_with('#') && numbers.iter().all(|cell| is_number_or_empty(cell)))
        },
    )
}

fn is_table_of_values(bytes: &[u8]) -> bool {
    is_table(
        bytes,
        |header| header == ["measure", "outcome", "time_s", "value"],
        |row| matches!(row, [_, _, time, value] if is_number_or_empty(time) && is_number_or_empty(value)),
    )
}

fn is_report(bytes: &[u8]) -> bool {
    is_sealed(bytes, crate::report::SEAL, |page| {
        page.starts_with("<!doctype html>\n<html lang=\"en\"><head><meta charset=\"utf-8\"><meta name=\"viewport\" content=\"width=device-width\">\n<title>")
            && page.contains("Brackets, bars and bands are 95% confidence intervals, taken over runs.</p>")
            && page.ends_with("</body></html>\n")
    })
}

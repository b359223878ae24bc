//! Progress and tables, for the commands that make many runs.

use std::io::{self, Write};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressStyle};
use sandtable_lab::Table;

const POLL: Duration = Duration::from_millis(10);
const BETWEEN_LOG_LINES: Duration = Duration::from_secs(15);

/// Shows progress while there is any: on one line in a terminal, and now and then in a log.
pub(super) fn show_progress(progress: impl Fn() -> Option<String>) {
    let style = ProgressStyle::with_template("{msg}").expect("the template is valid");
    let (line, mut logged) = (ProgressBar::no_length().with_style(style), Instant::now());
    while let Some(text) = progress() {
        if !line.is_hidden() {
            line.set_message(text);
        } else if logged.elapsed() >= BETWEEN_LOG_LINES {
            logged = Instant::now();
            let _ = writeln!(io::stderr(), "{text}");
        }
        std::thread::sleep(POLL);
    }
    line.finish_and_clear();
}

pub(super) fn write_table(table: &Table, out: &mut impl Write) -> io::Result<()> {
    let width =
        |column: usize| table.iter().map(|it| it[column].chars().count()).max().unwrap_or(0);
    let widths: Vec<usize> = (0..table.first().map_or(0, Vec::len)).map(width).collect();
    table.iter().try_for_each(|row| {
        let cells: String =
            row.iter().zip(&widths).map(|(cell, width)| format!("  {cell:width$}")).collect();
        writeln!(out, "{}", cells.trim_end())
    })
}

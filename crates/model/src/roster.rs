//! A table of individuals, as a spreadsheet saves it. It is named by its file's stem.

use std::ops::Range;

use crate::limits::{ROSTER_CELLS, ROSTER_COLUMNS, ROSTER_ROWS, grouped};
use crate::text::Refusal;
use crate::{Key, Place};

const DELIMITERS: [u8; 3] = *b",;\t";
/// A spreadsheet takes a cell that begins with one of these for a formula.
const FORMULA_MARKS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// Cells are kept as they were typed. What they mean is the compiler's business.
#[derive(Clone, Debug, PartialEq)]
pub struct Roster {
    /// The rows above the header.
    pub title: Vec<Vec<String>>,
    pub columns: Vec<String>,
    /// The rows, each with a cell for each column.
    pub rows: Vec<Vec<String>>,
    delimiter: u8,
}

/// The number of a row's line, and its cells.
type NumberedRow = (usize, Vec<String>);

/// A row that is not empty, with the bytes of its line.
type Record = (Range<usize>, Vec<String>);

impl Roster {
    pub const NAME: &str = "name";

    pub fn new(columns: Vec<String>, rows: Vec<Vec<String>>) -> Self {
        Self { title: Vec::new(), columns, rows, delimiter: b',' }
    }

    pub fn is_at(path: &str) -> bool {
        path.starts_with("populations/") && is_csv(path)
    }

    /// What a header is matched by, so that `Still accuracy` is `still_accuracy`.
    pub fn key(column: &str) -> String {
        column.trim().to_lowercase().replace([' ', '-', '\u{a0}'], "_")
    }

    /// A cell's number, which may have a decimal comma or be a percentage.
    pub fn number(cell: &str) -> Option<f64> {
        let digits = cell.trim_end_matches('%').trim().replace(',', ".");
        // By way of the exponent, since 70.1 / 100 is not the number nearest to 0.701.
        let exponent = if cell.ends_with('%') { "e-2" } else { "" };
        format!("{digits}{exponent}").parse().ok().filter(|it: &f64| it.is_finite())
    }

    /// Whether a mark in a cell may as well set off thousands as decimals, as in `1,250`.
    pub fn is_ambiguous(&self, cell: &str) -> bool {
        Self::may_have_thousands(cell, thousands_mark(self.delimiter))
    }

    /// Whether a number is written as one is whose thousands this mark sets off.
    pub fn may_have_thousands(cell: &str, mark: char) -> bool {
        cell.trim_start_matches(['-', '+']).split_once(mark).is_some_and(|(whole, rest)| {
            (1..=3).contains(&whole.len())
                && !whole.starts_with('0')
                && rest.len() == 3
                && whole.bytes().chain(rest.bytes()).all(|it| it.is_ascii_digit())
        })
    }

    pub fn name_column(&self) -> usize {
        self.columns.iter().position(|it| Self::key(it) == Self::NAME).unwrap_or(0)
    }

    pub fn to_csv(&self) -> String {
        delimited(self.title.iter().chain([&self.columns]).chain(&self.rows), self.delimiter)
    }

    pub(crate) fn read(text: &str) -> Result<Self, Refusal> {
        let Some(table) = Table::of(text) else {
            return Err(Refusal(
                0..text.lines().next().map_or(0, str::len),
                "this roster has no column called `name`".into(),
                "Give it a header row such as `name,calmness`, and save it as CSV.".into(),
            ));
        };
        table.check(text, "roster")?;
        let Table { delimiter, records: mut title, header } = table;
        let mut records = title.split_off(header).into_iter();
        let mut roster = Self::new(records.next().unwrap_or_default().1, Vec::new());
        (roster.title, roster.delimiter) = (title.into_iter().map(|it| it.1).collect(), delimiter);
        for (span, mut cells) in records {
            if cells.iter().any(|it| Self::key(it) == Self::NAME) {
                let cause = "two rows have a cell `name`, so either could be the header".into();
                let remedy = "Delete the one that is not, or give its cell another text.";
                return Err(Refusal(span, cause, remedy.into()));
            }
            if cells.len() > roster.columns.len() {
                let cause = format!(
                    "this row has {} cells, and the header only {}",
                    cells.len(),
                    roster.columns.len()
                );
                return Err(Refusal(
                    span,
                    cause,
                    "Give each column a header, and put a number with a decimal comma in quotation marks.".into(),
                ));
            }
            cells.resize(roster.columns.len(), String::new());
            roster.rows.push(cells);
        }
        Ok(roster)
    }
}

pub(crate) fn is_csv(path: &str) -> bool {
    path.to_lowercase().ends_with(".csv")
}

/// Any table, in which a spreadsheet will take no cell for a formula.
pub fn csv_of(rows: impl Iterator<Item = Vec<String>>) -> String {
    delimited(rows, b',')
}

/// The rows of a file that [`csv_of`] may have written. One that is no text, or not as long as the first, is `None`.
pub fn csv_rows(bytes: &[u8]) -> impl Iterator<Item = Option<Vec<String>>> {
    let records = csv::ReaderBuilder::new().has_headers(false).from_reader(bytes).into_records();
    records.map(|record| Some(record.ok()?.iter().map(str::to_owned).collect()))
}

/// The rows of a table as a spreadsheet saves it, each with its line's number. The first is the first that `is_header` takes.
///
/// It also gives the mark that would set off thousands in such a file.
pub fn table_rows(
    text: &str,
    is_header: impl Fn(&[String]) -> bool,
) -> Result<(Vec<NumberedRow>, char), String> {
    let Some(table) = Table::with_header(text, is_header) else { return Ok((Vec::new(), ',')) };
    table.check(text, "table").map_err(|Refusal(_, cause, remedy)| format!("{cause}. {remedy}"))?;
    let (mut line, mut counted) = (1, 0);
    let numbered = |(span, cells): Record| {
        line += text[counted..span.start].matches('\n').count();
        counted = span.start;
        (line, cells)
    };
    let rows = table.records.into_iter().skip(table.header).map(numbered).collect();
    Ok((rows, thousands_mark(table.delimiter)))
}

/// Spreadsheets that write decimal commas are those that write semicolons.
fn thousands_mark(delimiter: u8) -> char {
    if delimiter == b';' { '.' } else { ',' }
}

fn delimited(rows: impl Iterator<Item = impl AsRef<[String]>>, delimiter: u8) -> String {
    let mut table =
        csv::WriterBuilder::new().delimiter(delimiter).flexible(true).from_writer(Vec::new());
    for row in rows {
        table
            .write_record(row.as_ref().iter().map(|it| as_text(it)))
            .expect("memory can be written");
    }
    String::from_utf8_lossy(&table.into_inner().unwrap_or_default()).into_owned()
}

fn as_text(cell: &str) -> String {
    let is_formula =
        cell.trim_start_matches('\'').starts_with(FORMULA_MARKS) && Roster::number(cell).is_none();
    format!("{}{cell}", if is_formula { "'" } else { "" })
}

fn records(text: &str, delimiter: u8) -> Vec<Record> {
    let mut reader = csv::ReaderBuilder::new()
        .delimiter(delimiter)
        .has_headers(false)
        .flexible(true)
        .from_reader(text.as_bytes());
    let (mut record, mut found, mut start) = (csv::StringRecord::new(), Vec::new(), 0);
    let mut cell_count = 0;
    // One more than a roster may have is enough to refuse it.
    while found.len() <= ROSTER_ROWS
        && cell_count <= ROSTER_CELLS
        && reader.read_record(&mut record).unwrap_or(false)
    {
        let unmarked = |cell: &str| {
            let marked = cell.strip_prefix('\'').filter(|it| as_text(it) == cell);
            marked.unwrap_or(cell).to_owned()
        };
        let blanks = record.iter().rev().take_while(|it| it.trim().is_empty()).count();
        let width = (record.len() - blanks).min(ROSTER_COLUMNS + 1);
        let mut cells: Vec<String> =
            record.iter().take(width).map(str::trim).map(unmarked).collect();
        // A table that was copied from a chat or a wiki ends with such a line.
        cells.pop_if(|it| width == 1 && it == "```");
        cell_count += width;
        let end = reader.position().byte() as usize;
        let line = text[start..end].trim_start_matches('\n');
        let line_start = end - line.len();
        found.extend(
            (!cells.is_empty()).then(|| (line_start..line_start + line.trim_end().len(), cells)),
        );
        start = end;
    }
    found
}

/// A table's text, cut into rows.
pub(crate) struct Table {
    delimiter: u8,
    records: Vec<Record>,
    /// The position of the header among the rows.
    header: usize,
}

impl Table {
    pub fn of(text: &str) -> Option<Self> {
        Self::with_header(text, |cells| cells.iter().any(|it| Roster::key(it) == Roster::NAME))
    }

    fn with_header(text: &str, is_header: impl Fn(&[String]) -> bool) -> Option<Self> {
        let tables = DELIMITERS.into_iter().rev().filter_map(|delimiter| {
            let records = records(text, delimiter);
            let header = records.iter().position(|(_, cells)| is_header(cells))?;
            Some(Self { delimiter, records, header })
        });
        tables.max_by_key(Self::width)
    }

    fn width(&self) -> usize {
        self.records[self.header].1.len()
    }

    fn check(&self, text: &str, kind: &str) -> Result<(), Refusal> {
        let (title, rows) = self.records.split_at(self.header);
        let title_cells: usize = title.iter().map(|it| it.1.len()).sum();
        for (count, most, what) in [
            (self.records.len(), ROSTER_ROWS, "rows"),
            (
                self.records.iter().map(|it| it.1.len()).max().unwrap_or(0),
                ROSTER_COLUMNS,
                "columns",
            ),
            (title_cells + rows.len() * self.width(), ROSTER_CELLS, "cells"),
        ] {
            if count > most {
                let cause = format!("this {kind} has more than {} {what}", grouped(most));
                return Err(Refusal(0..0, cause, "Split it into several.".into()));
            }
        }
        // Such a cell has swallowed the rows below it.
        let is_open = |(line, cells): &&Record| {
            cells.iter().any(|it| it.contains('\n'))
                && text[line.clone()].matches('"').count() % 2 == 1
        };
        match rows.iter().find(is_open) {
            Some((line, _)) => Err(Refusal(
                line.start..line.start,
                "a quotation mark in this row is never closed".into(),
                "Close it or delete it.".into(),
            )),
            None => Ok(()),
        }
    }

    /// The bytes of the cell or the row that a place names, by its items in `rows` and `columns`.
    pub fn locate(&self, text: &str, place: &Place) -> Option<Range<usize>> {
        let row = place.index_in("rows").map_or(0, |row| row + 1);
        let (line, _) = self.records.get(self.header + row)?;
        let Some(Key::Index(column)) =
            place.pointer.last().filter(|_| place.index_in("columns").is_some())
        else {
            return Some(line.clone());
        };
        let mut is_quoted = false;
        let mut cells = text[line.clone()].split(|it| {
            is_quoted ^= it == '"';
            it == char::from(self.delimiter) && !is_quoted
        });
        let start = line.start + cells.by_ref().take(*column).map(|it| it.len() + 1).sum::<usize>();
        Some(cells.next().map_or(line.clone(), |cell| start..start + cell.len()))
    }
}

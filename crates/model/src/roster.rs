//! A table of individuals, as a spreadsheet saves it. It is named by its file's stem.

use std::ops::Range;

use crate::{Key, Place, Problem};

const DELIMITERS: [u8; 3] = *b",;\t";
/// A spreadsheet takes a cell that begins with one of these for a formula.
const FORMULA_MARKS: [char; 6] = ['=', '+', '-', '@', '\t', '\r'];

/// Cells are kept as they were typed. What they mean is the compiler's business.
#[derive(Clone, Debug, PartialEq)]
pub struct Roster {
    /// The rows above the header.
    pub title: Vec<Vec<String>>,
    pub columns: Vec<String>,
    /// Each has a cell for each column.
    pub rows: Vec<Vec<String>>,
    delimiter: u8,
}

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

    pub fn name_column(&self) -> usize {
        self.columns.iter().position(|it| Self::key(it) == Self::NAME).unwrap_or(0)
    }

    pub fn to_csv(&self) -> String {
        let mut table = csv::WriterBuilder::new()
            .delimiter(self.delimiter)
            .flexible(true)
            .from_writer(Vec::new());
        for row in self.title.iter().chain([&self.columns]).chain(&self.rows) {
            table.write_record(row.iter().map(|it| as_text(it))).expect("memory can be written");
        }
        String::from_utf8_lossy(&table.into_inner().unwrap_or_default()).into_owned()
    }

    pub(crate) fn read(path: &str, text: &str) -> Result<Self, Box<Problem>> {
        let refusal = |span, cause: String, remedy| {
            Box::new(Problem::error(
                "unreadable-file",
                Place::file(path).within(span),
                cause,
                remedy,
            ))
        };
        let Some((delimiter, mut title, header)) = table(text) else {
            let remedy = "Give it a header row such as `name,calmness`, and save it as CSV.";
            return Err(refusal(
                0..text.lines().next().map_or(0, str::len),
                "this roster has no column called `name`".into(),
                remedy,
            ));
        };
        let mut records = title.split_off(header).into_iter();
        let mut roster = Self::new(records.next().unwrap_or_default().1, Vec::new());
        (roster.title, roster.delimiter) = (title.into_iter().map(|it| it.1).collect(), delimiter);
        for (span, mut cells) in records {
            if cells.len() > roster.columns.len() {
                let cause = format!(
                    "this row has {} cells, and the header only {}",
                    cells.len(),
                    roster.columns.len()
                );
                return Err(refusal(
                    span,
                    cause,
                    "Give each column a header, and put a number with a decimal comma in quotation marks.",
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
    let mut table = csv::WriterBuilder::new().flexible(true).from_writer(Vec::new());
    for row in rows {
        table.write_record(row.iter().map(|it| as_text(it))).expect("memory can be written");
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
    while reader.read_record(&mut record).unwrap_or(false) {
        let unmarked = |cell: &str| {
            let marked = cell.strip_prefix('\'').filter(|it| as_text(it) == cell);
            marked.unwrap_or(cell).to_owned()
        };
        let mut cells: Vec<String> = record.iter().map(str::trim).map(unmarked).collect();
        while cells.pop_if(|it| it.is_empty()).is_some() {}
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

/// The delimiter, the rows, and which of them is the header: the first that has a cell `name`.
fn table(text: &str) -> Option<(u8, Vec<Record>, usize)> {
    let tables = DELIMITERS.into_iter().rev().filter_map(|delimiter| {
        let records = records(text, delimiter);
        let header = records
            .iter()
            .position(|(_, cells)| cells.iter().any(|it| Roster::key(it) == Roster::NAME))?;
        Some((delimiter, records, header))
    });
    tables.max_by_key(|(_, records, header)| records[*header].1.len())
}

/// The bytes of the cell or the row that a place names, by its items in `rows` and `columns`.
pub(crate) fn locate(text: &str, place: &Place) -> Option<Range<usize>> {
    let (delimiter, records, header) = table(text)?;
    let (line, _) = records.get(header + place.index_in("rows").map_or(0, |row| row + 1))?;
    let Some(Key::Index(column)) =
        place.pointer.last().filter(|_| place.index_in("columns").is_some())
    else {
        return Some(line.clone());
    };
    let mut is_quoted = false;
    let mut cells = text[line.clone()].split(|it| {
        is_quoted ^= it == '"';
        it == char::from(delimiter) && !is_quoted
    });
    let start = line.start + cells.by_ref().take(*column).map(|it| it.len() + 1).sum::<usize>();
    Some(cells.next().map_or(line.clone(), |cell| start..start + cell.len()))
}

//! A document of any kind as plain nested values, which one merge can serve.

use std::collections::BTreeMap;
use std::fmt;

use crate::text::outline::{self, Value};
use crate::text::{Decoded, options};
use crate::{Document, Roster, reading};

/// A value as its canonical RON has it.
#[derive(Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Tree {
    /// A literal as it is written, or the name before a bracket.
    pub word: String,
    pub bracket: Option<char>,
    /// Each with its field's name or its key as it is written. An item has none.
    pub entries: Vec<(String, Tree)>,
}

fn quoted(text: &str) -> String {
    ron::to_string(text).expect("RON can write any text")
}

/// The key of each column in a row's map. Namesakes are numbered.
fn keys_of(columns: &[String]) -> Vec<String> {
    let mut counts = BTreeMap::new();
    let key = |column: &String| {
        let key = Roster::key(column);
        match counts.entry(key.clone()).and_modify(|count| *count += 1).or_insert(1) {
            1 => quoted(&key),
            count => quoted(&format!("{key} ({count})")),
        }
    };
    columns.iter().map(key).collect()
}

impl Tree {
    pub(super) fn of(document: &Document) -> Self {
        match document {
            Document::Roster(roster) => Self::of_roster(roster),
            _ => Self::read(&outline::parse_all(&document.write(&[])).root),
        }
    }

    fn read(value: &Value) -> Self {
        let entries =
            value.entries.iter().map(|it| (it.key.unwrap_or("").into(), Self::read(&it.value)));
        Self { word: value.word.into(), bracket: value.bracket, entries: entries.collect() }
    }

    fn of_roster(Roster { title, columns, rows, .. }: &Roster) -> Self {
        let cell = |text: &String| Self { word: quoted(text), ..Self::default() };
        let line = |cells: &Vec<String>| Self::list(cells.iter().map(cell));
        let keys = keys_of(columns);
        let row = |cells: &Vec<String>| {
            let filled = keys.iter().zip(cells).filter(|(_, text)| !text.is_empty());
            let entries = filled.map(|(key, text)| (key.clone(), cell(text))).collect();
            Self { bracket: Some('{'), entries, ..Self::default() }
        };
        let entries = vec![
            ("title".into(), Self::list(title.iter().map(line))),
            ("columns".into(), line(columns)),
            ("rows".into(), Self::list(rows.iter().map(row))),
        ];
        Self { word: "Roster".into(), bracket: Some('('), entries }
    }

    pub(super) fn list(items: impl Iterator<Item = Self>) -> Self {
        let entries = items.map(|item| (String::new(), item)).collect();
        Self { bracket: Some('['), entries, ..Self::default() }
    }

    /// The document that it stands for. A roster takes its delimiter from the other one.
    pub(super) fn document(&self, path: &str, other: &Document) -> Option<Document> {
        let Document::Roster(roster) = other else {
            let text = Decoded { text: self.to_string(), guess: None, damage: None };
            return reading::read(path, &text).ok();
        };
        let line = |list: &Self| list.items().map(Self::text).collect();
        let mut roster = roster.clone();
        roster.title = self.items_of("title").map(line).collect();
        roster.columns = line(self.field("columns")?);
        let keys = keys_of(&roster.columns);
        let cells =
            |row: &Self| keys.iter().map(|key| row.text_of(key).unwrap_or_default()).collect();
        roster.rows = self.items_of("rows").map(cells).collect();
        Some(roster.into())
    }

    /// Whether its document holds all of it. A roster would lose a cell whose column is gone.
    pub(super) fn is_whole(&self) -> bool {
        let keys = keys_of(&self.items_of("columns").map(Self::text).collect::<Vec<_>>());
        self.items_of("rows").flat_map(|row| &row.entries).all(|(key, _)| keys.contains(key))
    }

    pub fn field(&self, name: &str) -> Option<&Self> {
        self.entries.iter().find(|(key, _)| key == name).map(|(_, value)| value)
    }

    pub fn items(&self) -> impl Iterator<Item = &Self> {
        self.entries.iter().map(|(_, item)| item)
    }

    pub(super) fn items_of(&self, field: &str) -> impl Iterator<Item = &Self> + use<'_> {
        self.field(field).into_iter().flat_map(Self::items)
    }

    pub fn is_a_text(&self) -> bool {
        self.word.ends_with(['"', '#'])
    }

    /// What a text says, or any other word as it stands.
    pub fn text(&self) -> String {
        outline::unquoted(&self.word)
    }

    /// What a field says, if it is a text.
    pub fn text_of(&self, field: &str) -> Option<String> {
        self.field(field).filter(|it| it.is_a_text()).map(Self::text)
    }

    pub fn parsed<T: serde::de::DeserializeOwned>(&self) -> Option<T> {
        options().from_str(&self.to_string()).ok()
    }
}

/// As RON on one line.
impl fmt::Display for Tree {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.word)?;
        let Some(bracket) = self.bracket else { return Ok(()) };
        write!(f, "{bracket}")?;
        for (index, (key, value)) in self.entries.iter().enumerate() {
            let (comma, colon) =
                (if index > 0 { ", " } else { "" }, if key.is_empty() { "" } else { ": " });
            write!(f, "{comma}{key}{colon}{value}")?;
        }
        write!(f, "{}", outline::closing(bracket))
    }
}

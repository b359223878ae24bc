//! SimBionic's XML has no attributes: a record is an element whose children are its fields.

use roxmltree::{Document, Node};

use crate::sbj::error::ImportError;
use crate::xml::{MOST_DEPTH, is_too_deep};

const MOST_TAGS: usize = 2_000_000;
const CHOOSE_ANOTHER: &str = "Choose a project that SimBionic 3 saved.";

pub(super) fn parse(text: &str) -> Result<Document<'_>, ImportError> {
    // The parser sets memory aside for each of these marks, wherever they stand.
    if text.bytes().filter(|it| matches!(it, b'<' | b'=')).count() > MOST_TAGS {
        return Err(ImportError::too_many(MOST_TAGS, "tags"));
    }
    if is_too_deep(text) {
        return Err(ImportError {
            cause: format!("its XML nests more than {MOST_DEPTH} levels deep"),
            remedy: "Flatten its deepest folders or descriptors in SimBionic.",
        });
    }
    let broken = |error| ImportError {
        cause: format!("it is not well-formed XML: {error}"),
        remedy: CHOOSE_ANOTHER,
    };
    Document::parse(text.trim_start()).map_err(broken)
}

#[derive(Clone, Copy)]
pub(super) struct Record<'a>(Node<'a, 'a>);

impl<'a> Record<'a> {
    pub fn root(document: &'a Document<'a>) -> Result<Self, ImportError> {
        let root = Self(document.root_element());
        let cause = match (root.tag(), root.text("version").as_str()) {
            ("project", "1") => return Ok(root),
            ("project", "") => "it gives no <version>".to_owned(),
            ("project", version) => {
                format!("it has version {version}, and only version 1 can be read")
            }
            (other, _) => format!("its XML begins with <{other}>, not <project>"),
        };
        Err(ImportError { cause, remedy: CHOOSE_ANOTHER })
    }

    pub fn tag(self) -> &'a str {
        self.0.tag_name().name()
    }

    pub fn children(self) -> impl Iterator<Item = Self> {
        self.0.children().filter(Node::is_element).map(Self)
    }

    /// Every record at the end of a path of tags, such as `locals/local`.
    pub fn all(self, path: &str) -> Vec<Self> {
        let step = |records: Vec<Self>, tag| {
            records.into_iter().flat_map(Self::children).filter(|it| it.tag() == tag).collect()
        };
        path.split('/').fold(vec![self], step)
    }

    /// Its own text, exactly. Comments and character data may have cut it into pieces.
    pub fn content(self) -> String {
        self.0.children().filter(Node::is_text).filter_map(|piece| piece.text()).collect()
    }

    /// A field's text, exactly, or empty if it is absent.
    pub fn raw(self, path: &str) -> String {
        self.all(path).first().map(|field| field.content()).unwrap_or_default()
    }

    pub fn text(self, path: &str) -> String {
        self.raw(path).trim().replace("\r\n", "\n")
    }

    pub fn flag(self, path: &str) -> bool {
        self.text(path).eq_ignore_ascii_case("true")
    }

    /// A field's number, or none if it is absent. One that is no number is refused, since a guess would rewire a chart.
    pub fn number(self, path: &str) -> Result<Option<i32>, ImportError> {
        let Some(field) = self.all(path).into_iter().next() else { return Ok(None) };
        match field.content().trim() {
            "" => Ok(None),
            text => text
                .parse::<f64>()
                .ok()
                .filter(|it| it.is_finite())
                .map(|number| Some(number as i32))
                .ok_or_else(|| {
                    let line = self.0.document().text_pos_at(field.0.range().start).row;
                    ImportError {
                        cause: format!("<{}> on line {line} is `{text}`", field.tag()),
                        remedy: "Make it a whole number.",
                    }
                }),
        }
    }

    /// Whether any expression, or the variable of any binding, holds this text.
    pub fn mentions(self, text: &str) -> bool {
        let uses =
            self.0.descendants().filter(|node| ["expr", "var"].contains(&node.tag_name().name()));
        uses.map(Self).any(|field| field.content().contains(text))
    }

    /// The items of a list that may hold folders, each with the names of the folders round it.
    pub fn filed(self, list: &str, item: &str) -> Vec<(Vec<String>, Self)> {
        let mut found = Vec::new();
        for entry in self.all(list).into_iter().flat_map(Self::children) {
            if entry.tag() == item {
                found.push((Vec::new(), entry));
            } else if entry.tag() == format!("{item}Folder") {
                let inner = entry.filed(&format!("{item}Children"), item).into_iter();
                found.extend(
                    inner.map(|(folders, it)| ([vec![entry.text("name")], folders].concat(), it)),
                );
            }
        }
        found
    }
}

//! A place in a project: a file, a path through its document, and a part of a text.

use std::ops::Range;

/// A part of a document. It is found by structure, so it holds for unsaved edits too.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Place {
    /// The path within the project, with `/` between folders.
    pub file: String,
    pub pointer: Pointer,
    /// Bytes within the text that the pointer leads to, or within the file if there is no pointer.
    pub span: Option<Range<usize>>,
}

/// The way from a document's root to one of its values, by the names that the file uses.
pub type Pointer = Vec<Key>;

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Key {
    Field(&'static str),
    Index(usize),
    /// The value that a map holds under this key.
    Entry(String),
}

impl Place {
    pub fn file(path: &str) -> Self {
        Self { file: path.to_owned(), ..Self::default() }
    }

    pub fn field(&self, name: &'static str) -> Self {
        self.then([Key::Field(name)])
    }

    pub fn item(&self, list: &'static str, index: usize) -> Self {
        self.then([Key::Field(list), Key::Index(index)])
    }

    /// Each item of a list, with its place.
    pub fn items<Items: IntoIterator>(
        &self,
        list: &'static str,
        items: Items,
    ) -> impl Iterator<Item = (Self, Items::Item)> + use<Items> {
        let owner = self.clone();
        items.into_iter().enumerate().map(move |(index, item)| (owner.item(list, index), item))
    }

    pub fn entry(&self, map: &'static str, key: &str) -> Self {
        self.then([Key::Field(map), Key::Entry(key.to_owned())])
    }

    pub fn within(&self, span: Range<usize>) -> Self {
        Self { span: Some(span), ..self.clone() }
    }

    /// Whether this is the other place, or a part of it.
    pub fn is_within(&self, other: &Self) -> bool {
        self.file == other.file && self.pointer.starts_with(&other.pointer)
    }

    /// Which item of the named list the pointer passes through, if it does.
    pub fn index_in(&self, list: &str) -> Option<usize> {
        self.pointer.windows(2).find_map(|pair| match pair {
            [Key::Field(name), Key::Index(index)] if *name == list => Some(*index),
            _ => None,
        })
    }

    fn then<const N: usize>(&self, keys: [Key; N]) -> Self {
        let pointer = self.pointer.iter().cloned().chain(keys).collect();
        Self { file: self.file.clone(), pointer, span: None }
    }
}

//! A project in memory: its files by path. Cloning shares the documents, so it is cheap.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use crate::merging::{Conflict, Versions};
use crate::paths::{MANIFEST_PATH, file_name, stem};
use crate::{
    Behavior, Document, DocumentKind, GuessedEncoding, Manifest, Place, Problem, reading, text,
};

#[derive(Clone, Debug, Default)]
pub struct Project {
    files: BTreeMap<String, File>,
}

/// A document, with the text that it was read from.
#[derive(Clone, Debug)]
pub struct File {
    /// The document, unless the text could not be understood.
    document: Option<Arc<Document>>,
    original: Option<Arc<Original>>,
    /// Whether it was read through a link that leads out of the project's folder.
    is_linked: bool,
}

#[derive(Debug)]
struct Original {
    text: String,
    guess: Option<GuessedEncoding>,
    meaning: Result<Arc<Document>, Problem>,
    /// For a text that cannot be understood, the word with which it says what it holds.
    claimed_kind: Option<&'static str>,
    /// The versions that its conflict markers hold, if it has any and they can be read.
    unmerged: Option<Versions>,
    /// Whether it was made from a text with conflict markers, which it may therefore replace.
    is_from_conflict: bool,
}

impl File {
    /// Reads a file's bytes. One that cannot be understood is kept, with its problem.
    ///
    /// One with conflict markers has that problem too, and a document that takes one side of each conflict.
    pub fn read(path: &str, bytes: &[u8]) -> Self {
        Self::read_as(path, bytes, false)
    }

    /// The file that is to replace one with conflict markers.
    pub fn settled(path: &str, text: &str) -> Self {
        Self::read_as(path, text.as_bytes(), true)
    }

    fn read_as(path: &str, bytes: &[u8], is_from_conflict: bool) -> Self {
        let decoded = text::decode(bytes);
        let meaning =
            reading::read(path, &decoded).map(Arc::new).map_err(|refusal| refusal.of(path));
        let may_have_markers = meaning.is_err() && decoded.damage.is_none();
        let unmerged =
            may_have_markers.then(|| Versions::in_markers(path, &decoded.text)).flatten();
        let provisional = unmerged.as_ref().and_then(|it| it.merged(&Conflict::fuller_side));
        let unmerged = unmerged.filter(|_| provisional.is_some());
        Self {
            document: meaning.as_ref().ok().cloned().or(provisional.map(Arc::new)),
            original: Some(Arc::new(Original {
                is_from_conflict: is_from_conflict || unmerged.is_some(),
                unmerged,
                claimed_kind: meaning
                    .is_err()
                    .then(|| reading::claimed_kind(&decoded.text))
                    .flatten(),
                text: decoded.text,
                guess: decoded.guess,
                meaning,
            })),
            is_linked: false,
        }
    }

    pub(crate) fn unreadable(problem: Problem) -> Self {
        Self {
            document: None,
            original: Some(Arc::new(Original {
                text: String::new(),
                guess: None,
                meaning: Err(problem),
                claimed_kind: None,
                unmerged: None,
                is_from_conflict: false,
            })),
            is_linked: false,
        }
    }

    pub(crate) fn linked_if(self, is_linked: bool) -> Self {
        Self { is_linked, ..self }
    }

    pub(crate) fn is_linked(&self) -> bool {
        self.is_linked
    }

    pub fn document(&self) -> Option<&Document> {
        self.document.as_deref()
    }

    /// Where the value at a place of its document stands in its text.
    pub fn stored_place(&self, place: &Place) -> Place {
        match self.document() {
            Some(Document::Behavior(behavior)) => behavior.stored_place(place),
            _ => place.clone(),
        }
    }

    /// Why it could not be read.
    pub fn problem(&self) -> Option<&Problem> {
        self.original.as_ref()?.meaning.as_ref().err()
    }

    /// The versions that its conflict markers hold.
    pub fn unmerged(&self) -> Option<&Versions> {
        self.original.as_ref()?.unmerged.as_ref()
    }

    pub fn is_from_conflict(&self) -> bool {
        self.original.as_ref().is_some_and(|it| it.is_from_conflict)
    }

    /// What a file that cannot be read was meant to hold, such as `Numbers`, if it says so or nearly.
    pub fn claimed_kind(&self) -> Option<&'static str> {
        self.original.as_ref()?.claimed_kind
    }

    /// Says in which encoding it was read, if that was not Unicode. An edited file is saved as UTF-8, and has none.
    pub fn encoding_warning(&self, path: &str) -> Option<Problem> {
        let original = self.original.as_ref()?;
        let guess = original.guess.filter(|_| self.document.is_some() && self.is_as_read())?;
        let (at, letter) = original.text.char_indices().find(|(_, letter)| !letter.is_ascii())?;
        Some(guess.warning("this file", Place::file(path).within(at..at + letter.len_utf8())))
    }

    /// Why the file cannot be read, in a few words and with the line.
    pub fn why_unreadable(&self) -> Option<String> {
        let problem = self.problem()?;
        let at = problem.place.span.as_ref().map_or(0, |it| it.start);
        Some(format!("line {}: {}", crate::line_and_column(&self.text(), at).0, problem.cause))
    }

    /// What belongs on disk: the author's own text while it means the same, else the canonical form.
    pub fn text(&self) -> Cow<'_, str> {
        match &self.original {
            Some(original) if self.is_as_read() => Cow::Borrowed(&original.text),
            _ => self.canonical_text(),
        }
    }

    fn is_as_read(&self) -> bool {
        self.unmerged().is_some()
            || self
                .original
                .as_ref()
                .is_some_and(|it| it.meaning.as_ref().ok() == self.document.as_ref())
    }

    /// The one way that Sandtable writes this document, with the comments of the text it came from.
    /// A roster is a spreadsheet's file too, so it has no one way.
    pub fn canonical_text(&self) -> Cow<'_, str> {
        let original = self.original.as_ref().map_or("", |original| original.text.as_str());
        match self.document.as_deref() {
            _ if self.unmerged().is_some() => Cow::Borrowed(original),
            Some(Document::Roster(_)) if self.is_as_read() => Cow::Borrowed(original),
            Some(document) => Cow::Owned(document.write(&[original])),
            None => Cow::Borrowed(original),
        }
    }

    /// What would keep it from being read again, were it saved at this path.
    pub fn obstacle(&self, path: &str) -> Option<Problem> {
        if self.is_as_read() { None } else { reading::obstacle(path, &self.text()) }
    }

    /// Whether the two hold the same document.
    pub fn means_the_same(&self, other: &Self) -> bool {
        match (&self.document, &other.document) {
            (Some(ours), Some(theirs)) => Arc::ptr_eq(ours, theirs) || ours == theirs,
            (ours, theirs) => ours.is_none() && theirs.is_none(),
        }
    }
}

impl Project {
    pub fn new(manifest: Manifest) -> Self {
        let mut project = Self::default();
        project.set(MANIFEST_PATH, manifest);
        project
    }

    /// Reads files that are already in memory, given by path and content.
    pub fn from_files<'a>(files: impl IntoIterator<Item = (&'a str, &'a [u8])>) -> Self {
        let read = |(path, bytes): (&str, &[u8])| (path.to_owned(), File::read(path, bytes));
        Self { files: files.into_iter().map(read).collect() }
    }

    /// Every file, in the order of their paths.
    pub fn files(&self) -> impl Iterator<Item = (&str, &File)> {
        self.files.iter().map(|(path, file)| (path.as_str(), file))
    }

    pub fn file(&self, path: &str) -> Option<&File> {
        self.files.get(path)
    }

    /// Every document of one kind, with its path.
    pub fn all<'a, T: DocumentKind + 'a>(&'a self) -> impl Iterator<Item = (&'a str, &'a T)> {
        self.files().filter_map(|(path, file)| Some((path, T::of(file.document()?)?)))
    }

    pub fn get<T: DocumentKind>(&self, path: &str) -> Option<&T> {
        T::of(self.file(path)?.document()?)
    }

    /// The maps or scenarios, each as name, path and document.
    pub fn by_stem<'a, T: DocumentKind + 'a>(
        &'a self,
    ) -> impl Iterator<Item = (&'a str, &'a str, &'a T)> {
        self.all().map(|(path, document)| (stem(path), path, document))
    }

    /// The files that could not be read, each as stem and path.
    pub fn unreadable(&self) -> impl Iterator<Item = (&str, &str)> {
        self.files()
            .filter(|(_, file)| file.problem().is_some())
            .map(|(path, _)| (stem(path), path))
    }

    /// The map or scenario of this name, with its path.
    pub fn named<'a, T: DocumentKind + 'a>(&'a self, name: &str) -> Option<(&'a str, &'a T)> {
        self.all().find(|(path, _)| stem(path) == name)
    }

    /// The behavior of a name, with its path. Of several, the one whose file has that name counts, and so not `Guard - Copy.ron`.
    pub fn behavior(&self, name: &str) -> Option<(&str, &Behavior)> {
        let namesakes = self.all::<Behavior>().filter(|(_, behavior)| behavior.name == name);
        namesakes.min_by_key(|(path, _)| stem(path) != name)
    }

    /// All behaviors, with those first that [`behavior`](Self::behavior) prefers.
    pub fn behaviors_by_precedence(&self) -> Vec<(&str, &Behavior)> {
        let mut all: Vec<_> = self.all::<Behavior>().collect();
        all.sort_by_key(|(path, it)| stem(path) != it.name);
        all
    }

    pub fn manifest(&self) -> Option<&Manifest> {
        self.get(MANIFEST_PATH)
    }

    /// Adds or changes a document. A changed one keeps its file's comments and conflicts.
    pub fn set(&mut self, path: &str, document: impl Into<Document>) {
        let readable = self.files.get(path).filter(|file| file.document.is_some());
        if let Some((file, versions)) =
            readable.and_then(|file| file.document().zip(file.unmerged()))
        {
            let text = versions.edited(file, &document.into());
            self.replace(path, Some(File::settled(path, &text)));
            return;
        }
        let original = readable.and_then(|file| file.original.clone());
        let is_linked = readable.is_some_and(File::is_linked);
        self.replace(
            path,
            Some(File { document: Some(Arc::new(document.into())), original, is_linked }),
        );
    }

    /// Puts a whole file at a path, or removes the one that is there, and returns what was there.
    pub fn replace(&mut self, path: &str, file: Option<File>) -> Option<File> {
        match file {
            Some(file) => self.files.insert(path.to_owned(), file),
            None => self.files.remove(path),
        }
    }

    /// A path for a new file, which differs from every other even where case is ignored.
    /// Whatever the names hold, it stays inside the first of the folders.
    pub fn free_path(&self, folders: &[&str], name: &str) -> String {
        let parts: Vec<String> =
            folders.iter().chain([&name]).map(|part| file_name(part)).collect();
        let base = parts.join("/");
        let mut path = format!("{base}.ron");
        let (mut count, start) = (1, folded(&base));
        let taken: BTreeSet<String> =
            self.files.keys().map(|it| folded(it)).filter(|it| it.starts_with(&start)).collect();
        while taken.contains(&folded(&path)) {
            count += 1;
            path = format!("{base}-{count}.ron");
        }
        path
    }
}

fn folded(path: &str) -> String {
    match path.is_ascii() {
        true => path.to_ascii_lowercase(),
        false => path.chars().flat_map(char::to_lowercase).collect(),
    }
}

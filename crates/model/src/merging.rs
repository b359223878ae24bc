//! Compares and merges versions of one document by the identity of its parts, and not by lines.

mod alignment;
mod charts;
mod conflict;
pub(crate) mod markers;
mod merger;
mod order;
mod rules;
mod tree;

use conflict::Mode;
pub use conflict::{Conflict, Reason, Side, Step};
use merger::{Contested, Merger};
pub use tree::Tree;

use crate::text::Decoded;
use crate::{Document, reading};

/// A document as its common ancestor, our side and their side have it.
#[derive(Debug)]
pub struct Versions {
    path: String,
    texts: [String; 3],
    documents: [Document; 3],
    trees: [Tree; 3],
    mode: Mode,
    contested: Contested,
}

/// Says which side of a conflict stays.
pub type Chooser<'a> = &'a dyn Fn(&Conflict) -> Side;

fn read(path: &str, text: &str) -> Option<Document> {
    reading::read(path, &Decoded { text: text.to_owned(), guess: None, damage: None }).ok()
}

impl Versions {
    /// The versions of a merge, if both sides can be read. With no ancestor that can, every difference is a conflict.
    pub fn new(path: &str, base: &str, ours: &str, theirs: &str) -> Option<Self> {
        let Some(mut versions) = Self::in_mode(Mode::ThreeWay, path, [base, ours, theirs]) else {
            return Self::in_mode(Mode::TwoWay, path, [theirs, ours, theirs]);
        };
        let mut contested = Contested::default();
        for side in [Side::Ours, Side::Theirs] {
            let choose = |_: &Conflict| side;
            let (tree, merger) = versions.merge(&choose);
            match tree.document(path, versions.document(Side::Ours)).filter(|_| tree.is_whole()) {
                Some(merged) => {
                    contested.parts.extend(charts::contested(&versions.documents, &merged))
                }
                None => contested.is_all = true,
            }
            // With nothing to choose, the other side would give the same.
            if merger.conflicts.is_empty() {
                break;
            }
        }
        versions.contested = contested;
        Some(versions)
    }

    /// Two versions to compare. Each difference is a conflict, in which ours is the new one and theirs the old.
    pub fn between(path: &str, old: &str, new: &str) -> Option<Self> {
        Self::in_mode(Mode::Comparison, path, [old, new, old])
    }

    /// The versions that a text with git's conflict markers holds.
    pub(crate) fn in_markers(path: &str, text: &str) -> Option<Self> {
        let sections = markers::sections(text.as_bytes())?;
        let [base, ours, theirs] = sections.each_ref().map(|it| String::from_utf8_lossy(it));
        Self::new(path, &base, &ours, &theirs)
    }

    fn in_mode(mode: Mode, path: &str, texts: [&str; 3]) -> Option<Self> {
        let with_its_tree = |text| read(path, text).map(|document| (Tree::of(&document), document));
        let [base, ours] = [with_its_tree(texts[0])?, with_its_tree(texts[1])?];
        let theirs = if texts[2] == texts[0] { base.clone() } else { with_its_tree(texts[2])? };
        Some(Self {
            path: path.to_owned(),
            texts: texts.map(str::to_owned),
            trees: [base.0, ours.0, theirs.0],
            documents: [base.1, ours.1, theirs.1],
            mode,
            contested: Contested::default(),
        })
    }

    pub fn has_base(&self) -> bool {
        self.mode == Mode::ThreeWay
    }

    pub fn document(&self, side: Side) -> &Document {
        &self.documents[side as usize]
    }

    /// The ids of the elements that conflicts about followers are over.
    pub fn disputed_elements(&self) -> impl Iterator<Item = &str> {
        self.contested
            .parts
            .iter()
            .filter(|(list, _)| *list == charts::DISPUTED[0])
            .map(|(_, id)| id.as_str())
    }

    /// The differences, and whether an element that both sides have stands elsewhere or a connector is bent otherwise.
    pub fn differences(&self) -> (Vec<Conflict>, bool) {
        let merger = self.merge(&|_| Side::Ours).1;
        (merger.conflicts, merger.has_layout_differed)
    }

    /// The conflicts. The choice in one can raise another, as keeping two connectors does the question of their order.
    pub fn conflicts(&self, choose: Chooser) -> Vec<Conflict> {
        self.merge(choose).1.conflicts
    }

    fn merge<'a>(&'a self, choose: Chooser<'a>) -> (Tree, Merger<'a>) {
        let mut merger = Merger::new(self.mode, &self.contested, choose);
        (merger.document(self.trees.each_ref()), merger)
    }

    /// The merged document, unless the choices do not fit together.
    pub(crate) fn merged(&self, choose: Chooser) -> Option<Document> {
        let mut merged = self.merge(choose).0.document(&self.path, self.document(Side::Ours))?;
        if self.has_base() && matches!(merged, Document::Behavior(_) | Document::Catalog(_)) {
            charts::mark_contested_places(&self.documents, &mut merged);
        }
        charts::finish(&self.documents, &mut merged, self.has_base());
        Some(merged)
    }

    /// The merged document in canonical form, with the comments of both sides.
    pub fn text(&self, choose: Chooser) -> Option<String> {
        let [base, ours, theirs] = self.texts.each_ref().map(String::as_str);
        let originals: &[&str] = match self.mode {
            Mode::ThreeWay => &[base, ours, theirs],
            Mode::TwoWay => &["", ours, theirs],
            Mode::Comparison => &[ours],
        };
        Some(self.merged(choose)?.write(originals))
    }

    /// The merged text, in which markers set off whatever is in conflict.
    pub fn marked_text(&self) -> String {
        let count = self.conflicts(&Conflict::fuller_side).len();
        if count == 0
            && let Some(text) = self.text(&|_| Side::Ours)
        {
            return text;
        }
        let sides = [Side::Base, Side::Ours, Side::Theirs].map(|side| self.text(&|_| side));
        if let [Some(base), Some(ours), Some(theirs)] = sides {
            let text = markers::joined(self.has_base().then_some(&base), &ours, &theirs);
            // A few conflicts show only against the ancestor as it was.
            let again = || Self::in_markers(&self.path, &text);
            if again().is_some_and(|it| it.conflicts(&Conflict::fuller_side).len() == count) {
                return text;
            }
        }
        self.with_markers(self.narrowed().unwrap_or_else(|| self.texts.clone()))
    }

    /// The three texts, each with every change of either side that the conflicts do not depend on.
    /// So whoever keeps one half of the markers loses none of those.
    fn narrowed(&self) -> Option<[String; 3]> {
        let [base, ours, theirs] = &self.texts;
        let [of_ours, of_theirs] = [ours, theirs]
            .map(|side| Self::between(&self.path, base, side).filter(|_| self.has_base()));
        let comparisons = [of_ours?, of_theirs?];
        let outcome = |versions: &Self| {
            let settled = [Side::Ours, Side::Theirs]
                .map(|side| versions.merged(&|_| side).map(|it| it.write(&[])));
            (versions.conflicts(&Conflict::fuller_side).len(), settled)
        };
        let cleanly = |ours: &str, theirs: &str| {
            let versions = Self::new(&self.path, base, ours, theirs)?;
            versions
                .conflicts(&Conflict::fuller_side)
                .is_empty()
                .then(|| versions.text(&|_| Side::Ours))?
        };
        let wanted = outcome(self);
        let sharing = |shared: &[Vec<Conflict>; 2]| {
            let [from_ours, from_theirs] = [0, 1].map(|side| {
                comparisons[side].text(&|change| {
                    if shared[side].iter().any(|it| it.is_like(change)) {
                        Side::Ours
                    } else {
                        Side::Theirs
                    }
                })
            });
            let (from_ours, from_theirs) = (from_ours?, from_theirs?);
            let texts = [
                cleanly(&from_ours, &from_theirs)?,
                cleanly(ours, &from_theirs)?,
                cleanly(&from_ours, theirs)?,
            ];
            (outcome(&Self::new(&self.path, &texts[0], &texts[1], &texts[2])?) == wanted)
                .then_some(texts)
        };
        // Each try merges the file several times, so the changes are tried in halves.
        let mut groups: Vec<(usize, Vec<Conflict>)> =
            (0..2).map(|side| (side, comparisons[side].differences().0)).collect();
        let (mut shared, mut narrowest) = ([Vec::new(), Vec::new()], None);
        while let Some((side, mut changes)) = groups.pop() {
            let mut more = shared.clone();
            more[side].extend(changes.iter().cloned());
            if let Some(texts) = sharing(&more) {
                (shared, narrowest) = (more, Some(texts));
            } else if changes.len() > 1 {
                groups.extend([(side, changes.split_off(changes.len() / 2)), (side, changes)]);
            }
        }
        narrowest
    }

    /// The text with markers, after an edit of the document that stands for it. An edit of what is in conflict settles that.
    pub(crate) fn edited(&self, before: &Document, after: &Document) -> String {
        let [before, after] = [before, after].map(|document| document.write(&[]));
        self.with_markers(self.texts.each_ref().map(|text| {
            let merged = Self::new(&self.path, &before, &after, text);
            merged.and_then(|it| it.text(&|_| Side::Ours)).unwrap_or_else(|| after.clone())
        }))
    }

    fn with_markers(&self, [base, ours, theirs]: [String; 3]) -> String {
        markers::joined(self.has_base().then_some(&base), &ours, &theirs)
    }
}

/// Merges texts that are no documents, as git would. An error has the text with markers.
pub fn by_lines(base: &str, ours: &str, theirs: &str) -> Result<String, String> {
    diffy::merge(base, ours, theirs)
}

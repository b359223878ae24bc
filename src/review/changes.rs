//! The list of changes from one version of a project to another, and the way back from each.

use std::collections::BTreeSet;

use sandtable_model::expression::{TokenKind, tokens};
use sandtable_model::merging::{Conflict, Reason, Side, Step, Tree, Versions};
use sandtable_model::paths::stem;
use sandtable_model::{Behavior, Change as Kind, Document, File, Project};

use super::pairing::{Pair, pairs};
use super::version::Version;
use super::wording::{Wording, is_a_formula, title};

pub struct Review {
    pub old: Version,
    pub new: Version,
    pub changes: Vec<Change>,
    /// The documents in which elements, connectors or the file itself have moved, each by its title.
    pub layout: Vec<String>,
}

pub struct Change {
    pub kind: Kind,
    pub words: String,
    /// The file's path in the old version and in the new one.
    pub paths: [Option<String>; 2],
    /// Where in the document it is, unless it is the whole file. Ours is the new value.
    pub difference: Option<Conflict>,
    pub renaming: Option<Renaming>,
}

/// A new name for a declaration, which its uses have followed.
pub struct Renaming {
    /// The list that declares it. It is empty for a behavior or a case.
    pub list: String,
    /// The behavior, function or event, for a parameter or a local.
    pub owner: String,
    pub old: String,
    pub new: String,
}

impl Change {
    pub fn path(&self) -> &str {
        self.paths.iter().flatten().last().map_or("", String::as_str)
    }

    /// The label of the variant that it is in.
    pub fn variant(&self) -> Option<&str> {
        self.difference.as_ref()?.item_of("variants")
    }

    /// The id of its element or connector.
    pub fn part(&self) -> Option<&str> {
        self.difference.as_ref()?.part()
    }
}

impl Renaming {
    fn of(difference: &Conflict, document: &Document) -> Option<Self> {
        const LISTS: [&str; 13] = [
            "actions",
            "predicates",
            "events",
            "variables",
            "constants",
            "attributes",
            "groups",
            "shared",
            "enums",
            "handles",
            "categories",
            "parameters",
            "locals",
        ];
        let list = match (&difference.path[..], document) {
            ([_], Document::Behavior(_) | Document::Case(_)) => "",
            (_, Document::Population(_) | Document::Scenario(_) | Document::StandIns(_)) => {
                return None;
            }
            ([.., Step::Field(list), Step::Item { .. }, _], _)
                if LISTS.contains(&list.as_str()) =>
            {
                list
            }
            _ => return None,
        };
        let owner = match (document, difference.path.get(1)) {
            (Document::Behavior(it), _) => it.name.clone(),
            (_, Some(Step::Item { name, .. })) => name.clone()?,
            _ => String::new(),
        };
        let [old, new] =
            [Side::Theirs, Side::Ours].map(|side| difference.value(side).map(Tree::text));
        let is_a_name = difference.path.last() == Some(&Step::Field("name".into()));
        is_a_name.then_some(Self { list: list.to_owned(), owner, old: old?, new: new? })
    }
}

/// Whether a new value is the old one, but for blanks in a formula and for names that have been renamed.
fn says_the_same(field: &str, [old, new]: [&Tree; 2], renamed: &BTreeSet<(&str, &str)>) -> bool {
    let is_same = |old: &str, new: &str| old == new || renamed.contains(&(old, new));
    if !old.is_a_text() || !new.is_a_text() {
        let mut entries = old.entries.iter().zip(&new.entries);
        return (&old.word, old.entries.len()) == (&new.word, new.entries.len())
            && entries.all(|((a, old), (b, new))| {
                is_same(a.trim_matches('"'), b.trim_matches('"'))
                    && says_the_same(if a.is_empty() { field } else { a }, [old, new], renamed)
            });
    }
    let (old, new) = (old.text(), new.text());
    let [before, after] = [&old, &new].map(|text| tokens(text));
    let is_a_use = |(old, new): (&TokenKind, &TokenKind)| match (old, new) {
        (TokenKind::Name(old), TokenKind::Name(new))
        | (TokenKind::Text(old), TokenKind::Text(new)) => is_same(old, new),
        _ => old == new,
    };
    let kinds = || before.iter().zip(&after).map(|(old, new)| (&old.kind, &new.kind));
    let has_a_new_name = kinds().any(|(old, new)| old != new);
    // A line break separates statements, and a label is no token.
    let is_set_out_alike = old.lines().count() == new.lines().count();
    is_same(&old, &new)
        || (before.len() == after.len()
            && kinds().all(is_a_use)
            && is_set_out_alike
            && (has_a_new_name || is_a_formula(field)))
}

impl Review {
    pub fn new(old: Version, new: Version) -> Self {
        let mut review =
            Self { old: old.clone(), new: new.clone(), changes: Vec::new(), layout: Vec::new() };
        pairs(&old.project, &new.project).into_iter().for_each(|pair| review.compare(pair));
        review.drop_what_follows();
        review
    }

    fn files<'a>(&'a self, [old, new]: Pair) -> [Option<&'a File>; 2] {
        [old.and_then(|it| self.old.project.file(it)), new.and_then(|it| self.new.project.file(it))]
    }

    fn compare(&mut self, pair: Pair) {
        let (path, [old, new]) = (pair[1].or(pair[0]).unwrap_or_default(), self.files(pair));
        let name = title(path, new.or(old).and_then(File::document));
        let change = |kind, words| Change {
            kind,
            words,
            paths: pair.map(|it| it.map(str::to_owned)),
            difference: None,
            renaming: None,
        };
        let (Some(old), Some(new)) = (old, new) else {
            let (kind, word) =
                if new.is_some() { (Kind::Added, "added") } else { (Kind::Removed, "removed") };
            return self.changes.push(change(kind, format!("{name} is {word}")));
        };
        let (mut changes, mut has_moved) = (Vec::new(), pair[0] != pair[1]);
        let (old_title, is_named_by_its_file) = (
            title(pair[0].unwrap_or_default(), old.document()),
            name.ends_with(&format!(" {}", stem(path))),
        );
        if is_named_by_its_file
            && old_title != name
            && !matches!(new.document(), Some(Document::Case(_)))
        {
            changes.push(change(Kind::Changed, format!("{old_title} is renamed {}", stem(path))));
            has_moved = false;
        }
        let is_same = if old.problem().or(new.problem()).is_some() {
            old.text() == new.text()
        } else {
            old.means_the_same(new)
        };
        match (!is_same).then(|| Versions::between(path, &old.text(), &new.text())) {
            None => {}
            Some(None) => {
                let why = new.why_unreadable().or_else(|| old.why_unreadable()).unwrap_or_default();
                changes.push(change(
                    Kind::Changed,
                    format!("{name} has changed, and one version cannot be read ({why})"),
                ));
            }
            Some(Some(versions)) => {
                let symbols = Some([&self.new, &self.old].map(|it| &*it.compiled.symbols));
                let wording = Wording { path, versions: &versions, symbols };
                let (differences, differ_in_layout) = versions.differences();
                for difference in differences {
                    let renaming = Renaming::of(&difference, versions.document(Side::Ours));
                    has_moved &= renaming.is_none();
                    let (kind, words) = described(&wording, &difference, renaming.as_ref());
                    changes.push(Change {
                        difference: Some(difference),
                        renaming,
                        ..change(kind, words)
                    });
                }
                has_moved |= differ_in_layout;
            }
        }
        self.changes.extend(changes);
        self.layout.extend(has_moved.then_some(name));
    }

    /// Drops the uses that have followed a rename, and the records that the editor keeps of renames and moves.
    fn drop_what_follows(&mut self) {
        let renames: Vec<&Change> =
            self.changes.iter().filter(|it| it.renaming.is_some()).collect();
        let is_own = |change: &Change| {
            let Some(difference) = change.difference.as_ref().filter(|_| change.renaming.is_none())
            else {
                return true;
            };
            let is_a_record = |step: &Step| matches!(step, Step::Field(it) if it.ends_with("formerly") || ["moved_from", "had_parameters", "format"].contains(&it.as_str()));
            let renamings = renames.iter().filter_map(|other| {
                let is_seen = |it: &&Renaming| {
                    it.list != "locals" && it.list != "parameters" || other.path() == change.path()
                };
                other.renaming.as_ref().filter(is_seen).map(|it| (it.old.as_str(), it.new.as_str()))
            });
            let values = difference.value(Side::Theirs).zip(difference.value(Side::Ours));
            !difference.path.iter().any(is_a_record)
                && !values.is_some_and(|(old, new)| {
                    difference.reason == Reason::Value
                        && says_the_same(difference.field(), [old, new], &renamings.collect())
                })
        };
        let mut are_own = self.changes.iter().map(is_own).collect::<Vec<_>>().into_iter();
        self.changes.retain(|_| are_own.next() == Some(true));
    }

    /// The files that take one change back, if that can be done alone. A rename is taken back by another, with its uses.
    pub fn reverted(&self, change: &Change) -> Option<Vec<(String, Option<File>)>> {
        let pair = change.paths.each_ref().map(Option::as_deref);
        let [old, new] = self.files(pair);
        let Some(difference) = &change.difference else {
            let restored = pair[0].map(|path| (path.to_owned(), old.cloned()));
            return Some(
                pair[1].map(|path| (path.to_owned(), None)).into_iter().chain(restored).collect(),
            );
        };
        let versions = Versions::between(change.path(), &old?.text(), &new?.text())?;
        let text =
            versions.text(&|it| if it.is_like(difference) { Side::Theirs } else { Side::Ours })?;
        let file = File::read(change.path(), text.as_bytes());
        (change.renaming.is_none()
            && self.earlier_order(change).is_none()
            && !file.means_the_same(new?))
        .then(|| vec![(change.path().to_owned(), Some(file))])
    }

    /// A function and the earlier order of its parameters, if the change is one that the editor made to that order and to its calls.
    pub fn earlier_order(&self, change: &Change) -> Option<(String, Vec<String>)> {
        let difference = change.difference.as_ref()?;
        (matches!(difference.reason, Reason::Order(_)) && difference.field() == "parameters")
            .then_some(())?;
        let function = match (self.behaviors(change)[1], difference.path.get(1)) {
            (Some(behavior), _) => &behavior.name,
            (_, Some(Step::Item { name, .. })) => name.as_ref()?,
            _ => return None,
        };
        let has_moved = |version: &Version| {
            let callable = version.compiled.symbols.event_or_callable(function);
            callable.is_some_and(|it| it.parameters.iter().any(|it| it.moved_from.is_some()))
        };
        let names = difference.value(Side::Theirs)?.items().filter_map(|it| it.text_of("name"));
        (has_moved(&self.old) || has_moved(&self.new)).then(|| (function.clone(), names.collect()))
    }

    /// The new version without one change.
    pub(super) fn without(&self, change: &Change) -> Option<Project> {
        let mut project = self.new.project.clone();
        self.reverted(change)?
            .into_iter()
            .for_each(|(path, file)| drop(project.replace(&path, file)));
        Some(project)
    }

    /// The behavior that a change is in, in the old version and in the new one.
    pub fn behaviors(&self, change: &Change) -> [Option<&Behavior>; 2] {
        let [old, new] = change.paths.each_ref().map(Option::as_deref);
        [old.and_then(|it| self.old.project.get(it)), new.and_then(|it| self.new.project.get(it))]
    }
}

fn described(
    wording: &Wording,
    difference: &Conflict,
    renaming: Option<&Renaming>,
) -> (Kind, String) {
    let (owner, subject) = (wording.owner(difference), wording.subject(difference));
    if let Some(part) = wording.part_left_out(difference) {
        return match difference.value(Side::Ours) {
            Some(_) => (Kind::Removed, format!("{owner}: leaves out {part}")),
            None => (Kind::Added, format!("{owner}: no longer leaves out {part}")),
        };
    }
    let is_an_item = matches!(difference.path.last(), Some(Step::Item { .. }));
    let whole = |value: String| format!("{subject} {value}").trim_end_matches(" ()").to_owned();
    let (kind, what) =
        match (renaming, [Side::Theirs, Side::Ours].map(|side| wording.value(difference, side))) {
            (Some(Renaming { list, old, new, .. }), _) if list.is_empty() => {
                return (Kind::Changed, format!("{old} is renamed {new}"));
            }
            (Some(Renaming { old, new, .. }), _) => {
                (Kind::Changed, format!("{old} is renamed {new}"))
            }
            (_, [Some(old), Some(new)])
                if difference.path.last() == Some(&Step::Field("name".into())) =>
            {
                (Kind::Changed, format!("{old} is renamed {new}"))
            }
            (_, [Some(old), None]) if !is_an_item => {
                (Kind::Changed, format!("{subject} is cleared, was {old}"))
            }
            (_, [None, Some(new)]) if is_an_item => (Kind::Added, format!("adds {}", whole(new))),
            (_, [Some(old), None]) => (Kind::Removed, format!("removes {}", whole(old))),
            (_, [Some(old), Some(new)]) if old == new => {
                let [old, new] = [Side::Theirs, Side::Ours]
                    .map(|side| difference.value(side).map_or("inherited".into(), Tree::to_string));
                (Kind::Changed, format!("{subject} is now {new}, was {old}"))
            }
            (_, [old, new]) => {
                let [old, new] = [old, new].map(|it| it.unwrap_or_else(|| "not set".to_owned()));
                (Kind::Changed, format!("{subject} is now {new}, was {old}"))
            }
        };
    (kind, format!("{owner}: {what}"))
}

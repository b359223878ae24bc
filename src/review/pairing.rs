//! Which file of one version of a project is which of another.

use std::collections::BTreeMap;

use sandtable_model::{Document, File, Project};

/// A file's paths in the old version and in the new one.
pub(super) type Pair<'a> = [Option<&'a str>; 2];

/// The name that a file declares, and its earlier ones.
fn names(file: &File) -> Vec<&String> {
    match file.document() {
        Some(Document::Behavior(it)) => {
            [&it.name].into_iter().chain(it.formerly.iter().rev()).collect()
        }
        Some(Document::Case(it)) => vec![&it.name],
        _ => Vec::new(),
    }
}

/// Every file of either version. One that has moved or been renamed is found by its name, or else by its text.
pub(super) fn pairs<'a>(old: &'a Project, new: &'a Project) -> Vec<Pair<'a>> {
    let key = |file: &File| {
        names(file).first().map_or_else(|| file.canonical_text().into_owned(), |it| (*it).clone())
    };
    let mut gone: BTreeMap<String, Vec<&str>> = BTreeMap::new();
    for (path, file) in old.files().filter(|(path, _)| new.file(path).is_none()) {
        gone.entry(key(file)).or_default().push(path);
    }
    let mut pairs = Vec::new();
    for (path, file) in new.files() {
        let earlier = old.file(path).map(|_| path).or_else(|| {
            let mut keys = [key(file)].into_iter().chain(names(file).into_iter().cloned());
            keys.find_map(|key| gone.get_mut(&key)?.pop())
        });
        pairs.push([earlier, Some(path)]);
    }
    pairs.extend(gone.into_values().flatten().map(|path| [Some(path), None]));
    pairs.sort_by_key(|[old, new]| new.or(*old));
    pairs
}

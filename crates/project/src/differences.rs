//! Which files differ between two versions of a project.

use std::ptr;

use sandtable_model::{File, Project};

pub(crate) fn differing_paths<'a>(
    old: &'a Project,
    new: &'a Project,
) -> impl Iterator<Item = &'a str> {
    let written =
        paired(new, old).filter(|(_, file, old)| !old.is_some_and(|it| is_same(it, file)));
    let removed = paired(old, new).filter(|(_, _, new)| new.is_none());
    written.chain(removed).map(|(path, ..)| path)
}

/// Each file of one project, with the other's at its path. Both are in order, which spares a search for each.
fn paired<'a>(
    ours: &'a Project,
    theirs: &'a Project,
) -> impl Iterator<Item = (&'a str, &'a File, Option<&'a File>)> {
    let mut theirs = theirs.files().peekable();
    ours.files().map(move |(path, file)| {
        while theirs.next_if(|it| it.0 < path).is_some() {}
        (path, file, theirs.next_if(|it| it.0 == path).map(|it| it.1))
    })
}

/// Asks the cheapest questions first, as writing a text out is by far the dearest.
fn is_same(a: &File, b: &File) -> bool {
    match (a.document(), b.document()) {
        (Some(ours), Some(theirs)) if ptr::eq(ours, theirs) => true,
        _ => a.means_the_same(b) && a.text() == b.text(),
    }
}

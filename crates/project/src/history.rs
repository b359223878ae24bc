//! Undo and redo. A step holds only the files that it changed, so its cost is not the project's size.

use std::ptr;

use sandtable_model::{File, Project};

use crate::{Applied, ChartRef};

#[derive(Default)]
pub(crate) struct History {
    pub done: Vec<Step>,
    pub undone: Vec<Step>,
}

pub(crate) struct Step {
    pub name: String,
    /// What each path holds on the other side of the step.
    pub files: Vec<(String, Option<File>)>,
    pub applied: Applied,
    /// Where the change shows once it is undone.
    pub origin: Option<ChartRef>,
}

impl History {
    /// Drops the steps that change a file, and those that could only be reached through them.
    pub fn forget(&mut self, path: &str) {
        for steps in [&mut self.done, &mut self.undone] {
            let last = steps.iter().rposition(|it| it.files.iter().any(|it| it.0 == path));
            steps.drain(..last.map_or(0, |it| it + 1));
        }
    }
}

impl Step {
    /// Takes the project to the other side of the step.
    pub fn cross(&mut self, project: &mut Project) {
        for (path, file) in &mut self.files {
            *file = project.replace(path, file.take());
        }
    }
}

/// The paths at which two projects differ.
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

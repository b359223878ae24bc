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
    let is_kept = |path, file| old.file(path).is_some_and(|old| is_same(old, file));
    let written = new.files().filter(move |(path, file)| !is_kept(path, file));
    let removed = old.files().filter(|(path, _)| new.file(path).is_none());
    written.chain(removed).map(|(path, _)| path)
}

/// Asks the cheapest questions first, as writing a text out is by far the dearest.
fn is_same(a: &File, b: &File) -> bool {
    match (a.document(), b.document()) {
        (Some(ours), Some(theirs)) if ptr::eq(ours, theirs) => true,
        _ => a.means_the_same(b) && a.text() == b.text(),
    }
}

//! Undo and redo. A step holds only the files that it changed, so its cost is not the project's size.

use sandtable_model::{File, Project};

use crate::{Applied, ChartRef};

#[derive(Default)]
pub(crate) struct History {
    pub done: Vec<UndoStep>,
    pub undone: Vec<UndoStep>,
}

pub(crate) struct UndoStep {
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

impl UndoStep {
    /// Takes the project to the other side of the step.
    pub fn cross(&mut self, project: &mut Project) {
        for (path, file) in &mut self.files {
            *file = project.replace(path, file.take());
        }
    }
}

//! How a project differs from the one that was last compiled, so far as that can spare work.

use std::collections::BTreeMap;
use std::ptr;

use sandtable_model::{Behavior, Document, File, Project};

use crate::elaborate;

/// Changes that leave every name with the meaning that it had.
#[derive(Default)]
pub(crate) struct Changes<'a> {
    pub files: Vec<(&'a str, &'a File)>,
    /// The behaviors with other charts, by path.
    pub redrawn: BTreeMap<&'a str, &'a Behavior>,
    /// Whether there are any in the documents that only a world reads.
    pub touch_the_world: bool,
}

impl<'a> Changes<'a> {
    /// The changes from one project to another, or none if a declaration may have changed.
    pub fn between(old: &Project, new: &'a Project) -> Option<Self> {
        let (mut changes, mut old_files) = (Self::default(), old.files());
        for (path, file) in new.files() {
            let (_, old_file) = old_files.next().filter(|it| it.0 == path)?;
            match (old_file.document(), file.document()) {
                _ if old_file.problem() != file.problem() => return None,
                (Some(old), Some(new)) if ptr::eq(old, new) => continue,
                (None, None) => continue,
                (Some(Document::Behavior(old)), Some(Document::Behavior(new)))
                    if declare_the_same(old, new) =>
                {
                    changes.redrawn.insert(path, new);
                }
                // The checks of populations read these.
                (Some(Document::Experiment(old)), Some(Document::Experiment(new)))
                    if old.numbers != new.numbers =>
                {
                    return None;
                }
                (Some(Document::Map(_)), Some(Document::Map(_)))
                | (Some(Document::Scenario(_)), Some(Document::Scenario(_)))
                | (Some(Document::Experiment(_)), Some(Document::Experiment(_)))
                | (Some(Document::Numbers(_)), Some(Document::Numbers(_))) => {
                    changes.touch_the_world = true
                }
                _ => return None,
            }
            changes.files.push((path, file));
        }
        old_files.next().is_none().then_some(changes)
    }
}

fn declare_the_same(old: &Behavior, new: &Behavior) -> bool {
    let Behavior {
        name,
        help,
        phrase,
        parameters,
        mode,
        non_interruptible,
        colour: _,
        formerly: _,
        had_parameters: _,
        variants: _,
    } = old;
    (name, help, phrase, parameters, mode, non_interruptible)
        == (&new.name, &new.help, &new.phrase, &new.parameters, &new.mode, &new.non_interruptible)
        && old.outcomes() == new.outcomes()
        && elaborate::is_unaffected(old, new)
}

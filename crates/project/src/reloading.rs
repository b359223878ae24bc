//! Takes up what other programs have done to a project's files.

use std::collections::BTreeMap;

use sandtable_model::{DiskError, File, Transaction};

use crate::Session;

/// Whose version of a file stays, when the author and another program have both changed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// It replaces theirs at the next save.
    Mine,
    /// Undo brings the author's back.
    Theirs,
    /// Line by line, if [`Session::can_keep_both`].
    Both,
}

fn is_same(a: Option<&File>, b: Option<&File>) -> bool {
    // Files that cannot be read at all have no text, but may differ in why.
    a.map(|it| (it.text(), it.problem())) == b.map(|it| (it.text(), it.problem()))
}

impl Session {
    /// Takes in each file that has changed on disk, and gives their paths. One with unsaved edits is a clash instead.
    pub fn reload(&mut self) -> Result<Vec<String>, DiskError> {
        let Some(folder) = self.store.folder.clone() else { return Ok(Vec::new()) };
        Transaction::mend(&folder);
        let store = &mut self.store;
        std::mem::take(&mut self.clashes).keys().for_each(|it| store.stamps.forget(it));
        let known = store.saved.files().map(|it| it.0);
        let mut reloaded = Vec::new();
        for (path, theirs) in store.stamps.read_changes(&folder, known)? {
            let (base, ours) = (store.saved.file(&path), self.project.file(&path));
            if is_same(base, theirs.as_ref()) {
                continue;
            } else if is_same(ours, theirs.as_ref()) {
                store.saved.replace(&path, ours.cloned());
            } else if is_same(ours, base) {
                store.saved.replace(&path, theirs.clone());
                self.project.replace(&path, theirs);
                // Or Undo would quietly put back a file from before their change.
                self.history.forget(&path);
                reloaded.push(path);
            } else {
                self.clashes.insert(path, theirs);
            }
        }
        self.dirty_paths.take();
        if !reloaded.is_empty() {
            self.note_change();
        }
        Ok(reloaded)
    }

    /// Reads these files again at the next [`reload`](Self::reload), even if their times are as they were.
    pub fn distrust(&mut self, paths: &[String]) {
        paths.iter().for_each(|it| self.store.stamps.forget(it));
    }

    /// As the last reload found them: each path, with what is on disk there.
    pub fn clashes(&self) -> &BTreeMap<String, Option<File>> {
        &self.clashes
    }

    pub fn can_keep_both(&self) -> bool {
        self.clashes.iter().all(|(path, theirs)| self.merged(path, theirs.as_ref()).is_some())
    }

    fn merged(&self, path: &str, theirs: Option<&File>) -> Option<File> {
        // In one layout, lines differ only where the content does.
        let [base, ours, theirs] = [self.store.saved.file(path), self.project.file(path), theirs]
            .map(|file| file.filter(|it| it.problem().is_none()).map(File::canonical_text));
        let text = diffy::merge(&base?, &ours?, &theirs?).ok()?;
        Some(File::read(path, text.as_bytes())).filter(|it| it.problem().is_none())
    }

    /// Settles every clash.
    pub fn keep(&mut self, keep: Keep) {
        let mut project = self.project.clone();
        for (path, theirs) in std::mem::take(&mut self.clashes) {
            let kept = match keep {
                Keep::Mine => self.project.file(&path).cloned(),
                Keep::Theirs => theirs.clone(),
                Keep::Both => match self.merged(&path, theirs.as_ref()) {
                    None => {
                        self.clashes.insert(path, theirs);
                        continue;
                    }
                    merged => merged,
                },
            };
            project.replace(&path, kept);
            self.store.saved.replace(&path, theirs);
        }
        self.dirty_paths.take();
        self.step_to("take in changes from disk", &project);
    }
}

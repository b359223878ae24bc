//! Takes up what other programs have done to a project's files.

use std::collections::{BTreeMap, BTreeSet};

use sandtable_model::merging::{Side, Versions};
use sandtable_model::{DiskError, File, Project, Transaction};

use crate::Session;

/// Whose version of a file stays, when the author and another program have both changed it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Keep {
    /// The session's version, which replaces the one on disk at the next save.
    Mine,
    /// Undo brings the author's back.
    Theirs,
    /// Merged, if [`Session::can_keep_both`].
    Both,
}

fn is_same(a: Option<&File>, b: Option<&File>) -> bool {
    // Files that cannot be read at all have no text, but may differ in why.
    a.map(|it| (it.text(), it.problem())) == b.map(|it| (it.text(), it.problem()))
}

/// Which of some new files a file that is gone has become: as for git, the one that has nearly all its lines.
fn successor<'a>(gone: &File, new: impl Iterator<Item = (&'a str, &'a File)>) -> Option<&'a str> {
    const LEAST_SHARE: f64 = 0.8;
    let lines = |file: &File| -> BTreeSet<String> {
        file.canonical_text().lines().map(|it| it.trim().to_owned()).collect()
    };
    let old = lines(gone);
    let (kept, path) = new.map(|(path, it)| (lines(it).intersection(&old).count(), path)).max()?;
    (kept as f64 >= old.len() as f64 * LEAST_SHARE).then_some(path)
}

fn move_file(project: &mut Project, from: &str, to: &str) {
    let file = project.replace(from, None);
    project.replace(to, file);
}

impl Session {
    /// Takes in each file that has changed on disk, and gives their paths. One with unsaved edits is a clash instead.
    pub fn reload(&mut self) -> Result<Vec<String>, DiskError> {
        let Some(folder) = self.store.folder.clone() else { return Ok(Vec::new()) };
        Transaction::mend(&folder);
        let store = &mut self.store;
        std::mem::take(&mut self.clashes).keys().for_each(|it| store.stamps.forget(it));
        let known = store.saved.files().map(|it| it.0);
        let changes = store.stamps.read_changes(&folder, known)?;
        let mut reloaded = self.follow_their_moves(&changes);
        let store = &mut self.store;
        for (path, theirs) in changes {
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

    /// Takes unsaved edits along with a file that has moved on disk. Gives the new paths.
    fn follow_their_moves(&mut self, changes: &BTreeMap<String, Option<File>>) -> Vec<String> {
        let mut moved = Vec::new();
        for (from, _) in changes.iter().filter(|it| it.1.is_none()) {
            let (saved, project) = (&mut self.store.saved, &mut self.project);
            let (Some(base), ours @ Some(_)) = (saved.file(from), project.file(from)) else {
                continue;
            };
            let new = changes.iter().filter_map(|(path, it)| Some((path.as_str(), it.as_ref()?)));
            let new = new.filter(|it| saved.file(it.0).or(project.file(it.0)).is_none());
            if !is_same(Some(base), ours)
                && let Some(to) = successor(base, new)
            {
                [saved, project].into_iter().for_each(|it| move_file(it, from, to));
                self.history.forget(from);
                moved.push(to.to_owned());
            }
        }
        moved
    }

    /// Where the author has the file that is at a path on disk, which differs after a rename or a move.
    pub fn own_path<'a>(&'a self, path: &'a str) -> &'a str {
        let gone = self.store.saved.file(path).filter(|_| self.project.file(path).is_none());
        let new = self.project.files().filter(|it| self.store.saved.file(it.0).is_none());
        gone.and_then(|it| successor(it, new)).unwrap_or(path)
    }

    /// Reads these files again at the next [`reload`](Self::reload), even if their times are as they were.
    pub fn distrust(&mut self, paths: &[String]) {
        paths.iter().for_each(|it| self.store.stamps.forget(it));
    }

    /// The clashes as the last reload found them: each path, with what is on disk there.
    pub fn clashes(&self) -> &BTreeMap<String, Option<File>> {
        &self.clashes
    }

    pub fn can_keep_both(&self) -> bool {
        self.clashes.iter().all(|(path, theirs)| self.merged(path, theirs.as_ref()).is_some())
    }

    fn merged(&self, path: &str, theirs: Option<&File>) -> Option<File> {
        let ours = self.project.file(self.own_path(path));
        let [base, ours, theirs] = [self.store.saved.file(path), ours, theirs]
            .map(|file| file.filter(|it| it.problem().is_none()).map(File::text));
        let versions = Versions::new(path, &base?, &ours?, &theirs?)?;
        let text = versions
            .text(&|_| Side::Ours)
            .filter(|_| versions.conflicts(&|_| Side::Ours).is_empty())?;
        Some(File::read(path, text.as_bytes())).filter(|it| it.problem().is_none())
    }

    /// Settles every clash.
    pub fn keep(&mut self, keep: Keep) {
        let (mut project, mut joined) = (self.project.clone(), Vec::new());
        for (path, theirs) in std::mem::take(&mut self.clashes) {
            let own = self.own_path(&path).to_owned();
            match keep {
                Keep::Mine => {}
                Keep::Theirs => {
                    project.replace(&own, None);
                    project.replace(&path, theirs.clone());
                }
                Keep::Both => {
                    let Some(merged) = self.merged(&path, theirs.as_ref()) else {
                        self.clashes.insert(path, theirs);
                        continue;
                    };
                    project.replace(&own, Some(merged));
                    joined.push(own);
                }
            }
            self.store.saved.replace(&path, theirs);
        }
        self.dirty_paths.take();
        self.step_to("take in changes from disk", &project);
        // Or Undo would quietly take their half out again.
        joined.iter().for_each(|it| self.history.forget(it));
    }
}

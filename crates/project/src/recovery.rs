//! Copies of unsaved work, kept outside the project, which outlive a crash.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::SystemTime;

use sandtable_compiler::WorldRules;
use sandtable_model::{DiskError, File, Project, is_inside_a_project, write_file};
use serde::{Deserialize, Serialize};

use crate::Session;
use crate::differences::differing_paths;

const VERSION: u32 = 1;

/// One window's place for its copy. It is locked for as long as that window's process lives.
pub struct Recovery {
    copy: PathBuf,
    lock: Option<fs::File>,
}

/// The copy of a window that is no more. Until it is dropped, no other window is offered it.
pub struct AbandonedCopy {
    place: Recovery,
    work: Work,
    pub kept_at: SystemTime,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Work {
    sandtable_recovery: u32,
    name: String,
    folder: Option<PathBuf>,
    /// The unsaved files, which for a project with no folder are all of them.
    files: BTreeMap<String, Unsaved>,
}

/// A file's texts, where it has any.
#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Unsaved {
    saved: Option<String>,
    edited: Option<String>,
}

impl Recovery {
    /// Nothing is written until there is something to keep.
    pub fn new(root: &Path) -> Self {
        let now = SystemTime::now().duration_since(SystemTime::UNIX_EPOCH).unwrap_or_default();
        let name = format!("{}-{}.json", now.as_nanos(), std::process::id());
        Self { copy: root.join(name), lock: None }
    }

    fn lock_path(&self) -> PathBuf {
        self.copy.with_extension("lock")
    }

    /// Says whether the place was free.
    fn claim(&mut self) -> std::io::Result<bool> {
        if self.lock.is_none() {
            self.copy.parent().map_or(Ok(()), fs::create_dir_all)?;
            let file = fs::File::create(self.lock_path())?;
            let is_taken = matches!(file.try_lock(), Err(fs::TryLockError::WouldBlock));
            self.lock = (!is_taken).then_some(file);
        }
        Ok(self.lock.is_some())
    }

    /// Replaces the copy with all that is unsaved, or removes it if nothing is.
    pub fn keep(&mut self, session: &Session) -> Result<(), DiskError> {
        self.keep_as(session, session.project())
    }

    /// Keeps a copy as if the session's project were this one, which may have an edit that is still being typed.
    pub fn keep_as(&mut self, session: &Session, project: &Project) -> Result<(), DiskError> {
        if differing_paths(&session.store.saved, project).next().is_none() {
            self.discard();
            return Ok(());
        }
        self.claim().map_err(|error| DiskError::writing(&self.copy, &error))?;
        let text = serde_json::to_string(&Work::of(session, project))
            .map_err(|error| DiskError::writing(&self.copy, &error.into()))?;
        write_file(&self.copy, &text)
    }

    pub fn discard(&mut self) {
        if let Some(lock) = self.lock.take() {
            let _ = fs::remove_file(&self.copy);
            drop(lock);
            let _ = fs::remove_file(self.lock_path());
        }
    }
}

impl Work {
    fn of(session: &Session, project: &Project) -> Self {
        let folder = session.folder();
        let text = |project: &Project, path| Some(project.file(path)?.text().into_owned());
        let paths: Vec<&str> = match folder {
            Some(_) => differing_paths(&session.store.saved, project).collect(),
            None => project.files().map(|it| it.0).collect(),
        };
        let unsaved = |path| Unsaved {
            saved: folder.and_then(|_| text(&session.store.saved, path)),
            edited: text(project, path),
        };
        Self {
            sandtable_recovery: VERSION,
            name: project.manifest().map_or_else(String::new, |it| it.name.clone()),
            folder: folder.map(|it| std::path::absolute(it).unwrap_or_else(|_| it.to_owned())),
            files: paths.into_iter().map(|it| (it.to_owned(), unsaved(it))).collect(),
        }
    }
}

impl AbandonedCopy {
    /// The latest first. One that is damaged, or from a newer Sandtable, is left alone.
    pub fn all_on(root: &Path) -> Vec<Self> {
        let paths = fs::read_dir(root).into_iter().flatten().flatten().map(|it| it.path());
        let copies = paths.filter(|it| it.extension().is_some_and(|it| it == "json"));
        let mut all: Vec<Self> = copies.filter_map(Self::adopt).collect();
        all.sort_by_key(|it| std::cmp::Reverse(it.kept_at));
        all
    }

    fn adopt(copy: PathBuf) -> Option<Self> {
        let mut place = Recovery { copy, lock: None };
        place.claim().ok().filter(|is_free| *is_free)?;
        let work: Work = serde_json::from_slice(&fs::read(&place.copy).ok()?).ok()?;
        let is_sound = work.files.keys().all(|it| is_inside_a_project(it));
        let kept_at = fs::metadata(&place.copy).and_then(|it| it.modified()).ok()?;
        (is_sound && work.sandtable_recovery == VERSION).then_some(Self { place, work, kept_at })
    }

    pub fn name(&self) -> &str {
        &self.work.name
    }

    pub fn folder(&self) -> Option<&Path> {
        self.work.folder.as_deref()
    }

    /// If its folder is gone, takes an open project of the same name to be where that went.
    pub fn follow(&mut self, open: &Session) {
        let is_gone = self.folder().is_some_and(|it| !it.is_dir());
        let is_namesake = open.project().manifest().is_some_and(|it| it.name == self.work.name);
        if let Some(folder) = open.folder().filter(|_| is_gone && is_namesake) {
            self.work.folder = Some(folder.to_owned());
        }
    }

    pub fn paths(&self) -> impl Iterator<Item = &str> {
        self.work.files.keys().map(String::as_str)
    }

    /// Its project with the work in it, still unsaved. A file that has changed on disk since is a clash.
    pub fn recover(&self, rules: fn(&Project) -> Option<WorldRules>) -> Result<Session, DiskError> {
        let file =
            |path, text: &Option<String>| text.as_ref().map(|it| File::read(path, it.as_bytes()));
        let with_edits = |mut project: Project| {
            for (path, it) in &self.work.files {
                project.replace(path, file(path, &it.edited));
            }
            project
        };
        let Some(folder) = self.folder() else {
            return Ok(Session::unsaved(with_edits(Project::default()), rules));
        };
        if !folder.is_dir() {
            let remedy =
                "Open the project where it is now, and choose File › Recover unsaved work.";
            return Err(DiskError::new(folder, "is no longer there", remedy));
        }
        let mut session = Session::open(folder, rules)?;
        session.step_to("recover unsaved work", &with_edits(session.project().clone()));
        for (path, it) in &self.work.files {
            session.store.saved.replace(path, file(path, &it.saved));
            session.store.stamps.forget(path);
        }
        session.reload()?;
        Ok(session)
    }

    pub fn discard(mut self) {
        self.place.discard();
    }
}

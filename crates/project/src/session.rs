//! An open project: its documents, what they compile to, and its history.

use std::any::type_name;
use std::cell::{OnceCell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::Arc;

use sandtable_compiler::{Compiled, WorldRules, compile, recompile};
use sandtable_model::{DiskError, DocumentKind, File, OperationHook, Project, Variant};

use crate::differences::differing_paths;
use crate::fresh::Ids;
use crate::history::{History, UndoStep};
use crate::outdated_calls::{EarlierVersion, add_outdated_calls, outdated_calls};
use crate::saving::Store;
use crate::{Applied, ChartRef, SaveError};

pub struct Session {
    pub(crate) project: Project,
    pub(crate) rules: fn(&Project) -> Option<WorldRules>,
    compiled: OnceCell<Arc<Compiled>>,
    /// What was last compiled, until it has served for compiling the project as it now is.
    outdated: RefCell<Option<Arc<Compiled>>>,
    pub(crate) dirty_paths: OnceCell<BTreeSet<String>>,
    revision: u64,
    pub(crate) history: History,
    pub(crate) store: Store,
    pub(crate) clashes: BTreeMap<String, Option<File>>,
    pub(crate) ids: Ids,
    /// The versions from the project's history, if they showed a call to be written for other parameters when they were read.
    earlier_versions: Arc<[EarlierVersion]>,
}

impl Session {
    /// A project that has no folder yet. `rules` gives what its world adds to it.
    pub fn new(project: Project, rules: fn(&Project) -> Option<WorldRules>) -> Self {
        Self {
            store: Store::new(None, &project),
            project,
            rules,
            compiled: OnceCell::new(),
            outdated: RefCell::new(None),
            dirty_paths: OnceCell::new(),
            revision: 0,
            history: History::default(),
            clashes: BTreeMap::new(),
            ids: Ids::unpredictable(),
            earlier_versions: Arc::new([]),
        }
    }

    /// A session for a project that exists nowhere else, so that all of it counts as unsaved.
    pub fn unsaved(project: Project, rules: fn(&Project) -> Option<WorldRules>) -> Self {
        Self { store: Store::new(None, &Project::default()), ..Self::new(project, rules) }
    }

    /// Takes a project's folder, or its `sandtable.ron`.
    pub fn open(
        folder: &Path,
        rules: fn(&Project) -> Option<WorldRules>,
    ) -> Result<Self, DiskError> {
        let store = Store::open(Project::folder_of(folder))?;
        let project = store.saved.clone();
        Ok(Self { store, ..Self::new(project, rules) })
    }

    /// A copy to try edits on, with no folder and no history.
    pub fn scratch_copy(&self) -> Self {
        Self {
            compiled: self.compiled.clone(),
            outdated: self.outdated.clone(),
            earlier_versions: self.earlier_versions.clone(),
            ..Self::new(self.project.clone(), self.rules)
        }
    }

    /// Makes the ids of new elements repeatable.
    pub fn with_id_seed(self, seed: u64) -> Self {
        Self { ids: Ids::seeded(seed), ..self }
    }

    pub fn project(&self) -> &Project {
        &self.project
    }

    /// The project as it was last read or written.
    pub fn saved(&self) -> &Project {
        &self.store.saved
    }

    /// Compiles when first asked after a change.
    pub fn compiled(&self) -> &Arc<Compiled> {
        self.compiled.get_or_init(|| {
            let world = (self.rules)(&self.project);
            let mut compiled = match self.outdated.take() {
                Some(earlier) => recompile(&self.project, world, &earlier),
                None => compile(&self.project, world),
            };
            add_outdated_calls(&mut compiled, &self.project, &self.earlier_versions, |it| {
                compile(it, world)
            });
            Arc::new(compiled)
        })
    }

    /// From now on, counts among the problems each call that one of these versions shows to be written for other parameters.
    pub fn set_earlier_versions(&mut self, mut versions: Vec<EarlierVersion>) {
        let world = (self.rules)(&self.project);
        // They would slow every edit, and most histories leave nothing to mend.
        if outdated_calls(&self.project, &versions, |it| compile(it, world)).is_empty() {
            versions.clear();
        }
        if !(versions.is_empty() && self.earlier_versions.is_empty()) {
            self.earlier_versions = versions.into();
            self.note_change();
        }
    }

    /// Grows with every change to the project.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn folder(&self) -> Option<&Path> {
        self.store.folder.as_deref()
    }

    pub fn is_dirty(&self) -> bool {
        !self.dirty_paths().is_empty()
    }

    /// Whether saving would write or remove this file.
    pub fn is_file_dirty(&self, path: &str) -> bool {
        self.dirty_paths().contains(path)
    }

    pub fn variant(&self, chart: &ChartRef) -> Option<&Variant> {
        self.project.behavior(&chart.behavior)?.1.variants.get(chart.variant)
    }

    /// The path of the first document of a kind, or else the path at which to make one.
    pub fn home<T: DocumentKind>(&self) -> String {
        home::<T>(&self.project)
    }

    /// Becomes another project, as one step of the history, unless it is that already.
    pub(crate) fn step_to(&mut self, name: &str, project: &Project) -> Option<&mut UndoStep> {
        let files: Vec<_> = differing_paths(&self.project, project)
            .map(|path| (path.to_owned(), project.file(path).cloned()))
            .collect();
        if files.is_empty() {
            return None;
        }
        let mut step =
            UndoStep { name: name.into(), files, applied: Applied::default(), origin: None };
        step.cross(&mut self.project);
        self.history.undone.clear();
        self.note_change();
        Some(self.history.done.push_mut(step))
    }

    pub fn undo(&mut self) -> Option<Applied> {
        let mut step = self.history.done.pop()?;
        step.cross(&mut self.project);
        let applied = Applied { chart: step.origin.clone(), ..Applied::default() };
        self.history.undone.push(step);
        self.note_change();
        Some(self.shown(applied))
    }

    pub fn redo(&mut self) -> Option<Applied> {
        let mut step = self.history.undone.pop()?;
        step.cross(&mut self.project);
        let applied = step.applied.clone();
        self.history.done.push(step);
        self.note_change();
        Some(self.shown(applied))
    }

    /// The name of the step to undo, as in "move 3 elements".
    pub fn undo_name(&self) -> Option<&str> {
        self.history.done.last().map(|step| step.name.as_str())
    }

    pub fn redo_name(&self) -> Option<&str> {
        self.history.undone.last().map(|step| step.name.as_str())
    }

    /// Writes the files that differ from what was last read or written: all of them, or none.
    pub fn save(&mut self) -> Result<(), SaveError> {
        self.save_under(None, &mut |_, _| Ok(()))
    }

    /// Writes everything into a new or empty folder, which is the project's from then on.
    pub fn save_as(&mut self, folder: &Path) -> Result<(), SaveError> {
        self.save_under(Some(folder), &mut |_, _| Ok(()))
    }

    /// Either of the two, with each operation on the disk announced.
    pub fn save_under(&mut self, new: Option<&Path>, hook: OperationHook) -> Result<(), SaveError> {
        self.dirty_paths.take();
        match new {
            None => self.store.save(&self.project, hook)?,
            Some(folder) => self.store.save_as(&self.project, folder, hook)?,
        }
        // A file that the author has not changed after all is still to be reloaded.
        std::mem::take(&mut self.clashes).keys().for_each(|it| self.store.stamps.forget(it));
        Ok(())
    }

    pub(crate) fn dirty_paths(&self) -> &BTreeSet<String> {
        let differing = || differing_paths(&self.store.saved, &self.project);
        self.dirty_paths.get_or_init(|| differing().map(str::to_owned).collect())
    }

    pub(crate) fn note_change(&mut self) {
        self.revision += 1;
        if let Some(compiled) = self.compiled.take() {
            self.outdated.replace(Some(compiled));
        }
        self.dirty_paths.take();
    }

    /// What to show after a change, which is never a chart that does not exist.
    pub(crate) fn shown(&self, applied: Applied) -> Applied {
        let nearest = |chart: ChartRef| {
            let last = self.project.behavior(&chart.behavior)?.1.variants.len().checked_sub(1)?;
            Some(ChartRef { variant: chart.variant.min(last), ..chart })
        };
        Applied { chart: applied.chart.and_then(nearest), ..applied }
    }
}

pub(crate) fn home<T: DocumentKind>(project: &Project) -> String {
    if let Some((path, _)) = project.all::<T>().next() {
        return path.to_owned();
    }
    let kind = type_name::<T>().rsplit("::").next().unwrap_or_default();
    project.free_path(&["behaviors"], &kind.to_lowercase())
}

//! Writes a project without losing anything that its folder holds.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use sandtable_model::paths::is_same_but_for_case;
use sandtable_model::{
    DiskError, File, OperationHook, Project, Roster, Stamps, Transaction, bytes_for, read_file,
    read_manifest,
};

use crate::differences::differing_paths;

#[derive(Debug)]
pub enum SaveError {
    NoFolder,
    /// Something else has changed the files at these paths. Nothing was written.
    ChangedOnDisk(Vec<String>),
    Disk(DiskError),
}

impl fmt::Display for SaveError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NoFolder => {
                f.write_str("The project has no folder yet. Choose one with Save As.")
            }
            Self::ChangedOnDisk(paths) => write!(
                f,
                "Another program has changed {}. Choose whose version to keep, or save to another folder.",
                paths.join(", ")
            ),
            Self::Disk(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for SaveError {}

impl From<DiskError> for SaveError {
    fn from(error: DiskError) -> Self {
        Self::Disk(error)
    }
}

/// A project's folder, and what it is believed to hold.
pub(crate) struct Store {
    pub folder: Option<PathBuf>,
    pub saved: Project,
    /// The stamps of the files as they were last read.
    pub stamps: Stamps,
    /// The bytes that reading had tidied into a text, such as Windows line ends, by that text.
    /// An edit that is saved, undone and saved again gets them back.
    spellings: BTreeMap<String, Vec<u8>>,
}

impl Store {
    pub fn new(folder: Option<&Path>, project: &Project) -> Self {
        let (folder, saved) = (folder.map(Path::to_owned), project.clone());
        Self { folder, saved, stamps: Stamps::default(), spellings: BTreeMap::new() }
    }

    pub fn open(folder: &Path) -> Result<Self, DiskError> {
        Transaction::mend(folder);
        // First, so that a change in between is noticed later.
        let stamps = Stamps::of(folder).unwrap_or_default();
        Ok(Self { stamps, ..Self::new(Some(folder), &Project::read(folder)?) })
    }

    pub fn save(&mut self, project: &Project, hook: OperationHook) -> Result<(), SaveError> {
        let folder = self.folder.clone().ok_or(SaveError::NoFolder)?;
        let paths: Vec<String> = differing_paths(&self.saved, project).map(Into::into).collect();
        if paths.is_empty() {
            return Ok(());
        }
        if !folder.is_dir() {
            let remedy = "Bring it back, or choose another folder with Save As.";
            return Err(DiskError::new(&folder, "is no longer there", remedy).into());
        }
        let transaction = Transaction::begin(&folder, hook)?;
        read_manifest(&folder)?;
        let mut changed = Vec::new();
        for path in &paths {
            let Some(found) = self.read(&folder, path)? else { continue };
            let is_settled =
                found.unmerged().is_some() && project.file(path).is_none_or(File::is_from_conflict);
            if let Some(obstacle) = found.why_unreadable().filter(|_| !is_settled) {
                let cause = format!("is left as it is, because it cannot be read ({obstacle})");
                let remedy = "Mend or remove that file, or save to another folder.";
                return Err(DiskError::new(&folder.join(path), cause, remedy).into());
            }
            // Where the file system ignores case, a new path may find the file that it replaces.
            let twins = paths.iter().filter(|it| is_same_but_for_case(it, path));
            let mut known = twins.filter_map(|it| self.saved.file(it)).chain(project.file(path));
            if !known.any(|file| file.text() == found.text()) {
                changed.push(path.clone());
            }
        }
        if !changed.is_empty() {
            return Err(SaveError::ChangedOnDisk(changed));
        }
        let bytes = |path: &str| {
            let text = project.file(path)?.text();
            Some(self.spellings.get(&*text).cloned().unwrap_or_else(|| bytes_for(path, &text)))
        };
        transaction.commit(paths.iter().map(|it| (it.clone(), bytes(it))).collect())?;
        self.saved = project.clone();
        Ok(())
    }

    pub fn save_as(
        &mut self,
        project: &Project,
        folder: &Path,
        hook: OperationHook,
    ) -> Result<(), DiskError> {
        let mut others = Vec::new();
        if let Some(old) = &self.folder {
            let (mut seen, mut paths) = (Vec::new(), Vec::new());
            for name in ["assets", "behaviors", "populations"] {
                list_other_files(old, Path::new(name), &mut seen, &mut paths)?;
            }
            let unreadable = project.unreadable().map(|(_, path)| PathBuf::from(path));
            for path in paths.into_iter().chain(unreadable.filter(|it| old.join(it).is_file())) {
                let full = old.join(&path);
                let bytes = fs::read(&full).map_err(|error| DiskError::reading(&full, &error))?;
                others.push((path.to_string_lossy().replace('\\', "/"), bytes));
            }
        }
        project.write_new_with(folder, others, hook)?;
        *self = Self::new(Some(folder), project);
        Ok(())
    }

    fn read(&mut self, folder: &Path, path: &str) -> Result<Option<File>, DiskError> {
        let full = folder.join(path);
        let file = match fs::metadata(&full) {
            Ok(_) => read_file(&full, path),
            Err(error) if is_absence(&error) => return Ok(None),
            Err(error) => return Err(DiskError::reading(&full, &error)),
        };
        if file.problem().is_none() {
            let spelling = fs::read(&full).ok().filter(|it| *it != file.text().as_bytes());
            self.spellings.extend(spelling.map(|it| (file.text().into_owned(), it)));
        }
        Ok(Some(file))
    }
}

fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

/// The files below a folder that are not documents, by their paths from the root.
fn list_other_files(
    root: &Path,
    folder: &Path,
    seen: &mut Vec<PathBuf>,
    found: &mut Vec<PathBuf>,
) -> Result<(), DiskError> {
    let full = root.join(folder);
    // A link can lead back into a folder that was already listed.
    match full.canonicalize() {
        Ok(real) if real.is_dir() && !seen.contains(&real) => seen.push(real),
        _ => return Ok(()),
    }
    let failed = |error| DiskError::reading(&full, &error);
    for entry in fs::read_dir(&full).map_err(failed)? {
        let path = folder.join(entry.map_err(failed)?.file_name());
        let is_document = path.extension().is_some_and(|it| it.eq_ignore_ascii_case("ron"))
            || Roster::is_at(&path.to_string_lossy().replace('\\', "/"));
        if !root.join(&path).is_file() {
            list_other_files(root, &path, seen, found)?;
        } else if !is_document {
            found.push(path);
        }
    }
    Ok(())
}

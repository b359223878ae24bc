//! Writes a project without losing anything that its folder holds.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use sandtable_model::{DiskError, File, Project, Roster, write_file};

use crate::history::differing_paths;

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
                "Another program has changed {}. Overwrite those changes, or save to another folder.",
                paths.join(", ")
            ),
            Self::Disk(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for SaveError {}

/// A project's folder, and what it is believed to hold.
pub(crate) struct Store {
    pub folder: Option<PathBuf>,
    pub saved: Project,
    /// The bytes that reading had tidied into a text, such as Windows line ends, by that text.
    /// An edit that is saved, undone and saved again gets them back.
    spellings: BTreeMap<String, String>,
}

impl Store {
    pub fn new(folder: Option<&Path>, project: &Project) -> Self {
        let folder = folder.map(Path::to_owned);
        Self { folder, saved: project.clone(), spellings: BTreeMap::new() }
    }

    pub fn save(&mut self, project: &Project, overwrite: bool) -> Result<(), SaveError> {
        let folder = self.folder.clone().ok_or(SaveError::NoFolder)?;
        let paths: Vec<String> = differing_paths(&self.saved, project).map(Into::into).collect();
        let (written, removed): (Vec<&str>, Vec<&str>) =
            paths.iter().map(String::as_str).partition(|path| project.file(path).is_some());
        // Where the file system ignores case, these two paths are one file.
        let is_twin =
            |old: &str, new: &str| self.saved.file(new).is_none() && is_same_but_for_case(old, new);
        let twins: BTreeMap<&str, &str> = written
            .iter()
            .filter_map(|new| Some((*new, *removed.iter().find(|old| is_twin(old, new))?)))
            .collect();
        let twin_of = |path: &str| twins.get(path).copied();

        let (mut changed, mut unreadable) = (Vec::new(), None);
        for path in &paths {
            let Some(found) = self.read(&folder, path).map_err(SaveError::Disk)? else { continue };
            let known = [self.saved.file(twin_of(path).unwrap_or(path)), project.file(path)];
            if !known.into_iter().flatten().any(|file| file.text() == found.text()) {
                changed.push(path.clone());
                unreadable = unreadable.or(found.problem().map(|it| (path, it.cause.clone())));
            }
        }
        if !changed.is_empty() && !overwrite {
            return Err(SaveError::ChangedOnDisk(changed));
        }
        if let Some((path, why)) = unreadable {
            let cause = format!("is left as it is, because {why}");
            let remedy = "Mend or remove that file, or save to another folder.";
            return Err(SaveError::Disk(DiskError::new(&folder.join(path), cause, remedy)));
        }

        let mut failure = None;
        for path in written {
            let outcome = self.write(&folder, project, path, twin_of(path));
            failure = failure.or(outcome.err());
        }
        // An old file may hold the only copy of what failed to be written.
        failure.map_or(Ok(()), Err).map_err(SaveError::Disk)?;
        removed.iter().try_for_each(|path| self.remove(&folder, path)).map_err(SaveError::Disk)
    }

    pub fn save_as(&mut self, project: &Project, folder: &Path) -> Result<(), DiskError> {
        // Listed first, because the new folder may lie inside the old one.
        let mut copies = Vec::new();
        if let Some(old) = &self.folder {
            let mut seen = Vec::new();
            for name in ["assets", "populations"] {
                list_other_files(old, Path::new(name), &mut seen, &mut copies)?;
            }
            let unreadable = project.files().filter(|(_, file)| file.document().is_none());
            copies.extend(
                unreadable.map(|(path, _)| path.into()).filter(|it| old.join(it).is_file()),
            );
        }
        project.write_new(folder)?;
        if let Some(old) = &self.folder {
            copies.iter().try_for_each(|path| copy(&old.join(path), &folder.join(path)))?;
        }
        *self = Self::new(Some(folder), project);
        Ok(())
    }

    fn read(&mut self, folder: &Path, path: &str) -> Result<Option<File>, DiskError> {
        let full = folder.join(path);
        let bytes = match fs::read(&full) {
            Ok(bytes) => bytes,
            Err(error) if is_absence(&error) => return Ok(None),
            Err(error) => return Err(DiskError::reading(&full, &error)),
        };
        let file = File::read(path, &bytes);
        if let Some(spelling) = String::from_utf8(bytes).ok().filter(|it| *it != file.text()) {
            self.spellings.insert(file.text().into_owned(), spelling);
        }
        Ok(Some(file))
    }

    fn write(
        &mut self,
        folder: &Path,
        project: &Project,
        path: &str,
        twin: Option<&str>,
    ) -> Result<(), DiskError> {
        let Some(file) = project.file(path) else { return Ok(()) };
        let full = folder.join(path);
        if let Some(twin) = twin {
            make_parent(&full)?;
            ignore_absence(fs::rename(folder.join(twin), &full), &full)?;
            let moved = self.saved.replace(twin, None);
            self.saved.replace(path, moved);
        }
        let text = file.text();
        write_file(&full, self.spellings.get(&*text).map_or(&text, String::as_str))?;
        self.saved.replace(path, Some(file.clone()));
        Ok(())
    }

    fn remove(&mut self, folder: &Path, path: &str) -> Result<(), DiskError> {
        if self.saved.file(path).is_none() {
            return Ok(()); // It became the file whose name differs only in case.
        }
        let full = folder.join(path);
        ignore_absence(fs::remove_file(&full), &full)?;
        self.saved.replace(path, None);
        let inner = Path::new(path).ancestors().skip(1).filter(|it| it.components().count() > 1);
        // This fails, as it should, at the first folder that still holds something.
        let _ = inner.map(|it| folder.join(it)).try_for_each(fs::remove_dir);
        Ok(())
    }
}

pub(crate) fn is_same_but_for_case(a: &str, b: &str) -> bool {
    a.to_lowercase() == b.to_lowercase()
}

fn is_absence(error: &io::Error) -> bool {
    matches!(error.kind(), io::ErrorKind::NotFound | io::ErrorKind::NotADirectory)
}

fn ignore_absence(outcome: io::Result<()>, path: &Path) -> Result<(), DiskError> {
    match outcome {
        Err(error) if !is_absence(&error) => Err(DiskError::writing(path, &error)),
        _ => Ok(()),
    }
}

fn make_parent(path: &Path) -> Result<(), DiskError> {
    let made = path.parent().map_or(Ok(()), fs::create_dir_all);
    made.map_err(|error| DiskError::writing(path, &error))
}

fn copy(from: &Path, to: &Path) -> Result<(), DiskError> {
    make_parent(to)?;
    let mut source = fs::File::open(from).map_err(|error| DiskError::reading(from, &error))?;
    let copied = fs::File::create(to).and_then(|mut target| io::copy(&mut source, &mut target));
    copied.map(drop).map_err(|error| DiskError::writing(to, &error))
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

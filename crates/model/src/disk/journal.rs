//! The list of what a save is changing, by which half of one is undone. `docs/saving.md` has the steps.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::{fs, io};

use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use super::lock::PRIVATE_FOLDER;
use super::operations::Disk;
use super::{read_bytes, read_file};
use crate::{Project, is_inside_a_project};

/// The list has this name while the project's own files are being replaced. It counts up with the format.
const OPEN: &str = "journal-1.ron";
/// The journal's name before and after that, when it only says which temporary files there may be.
const CLOSED: &str = "leftovers-1.ron";

pub(super) struct Journal {
    folder: PathBuf,
    pub entries: Vec<Entry>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Entry {
    number: usize,
    path: String,
    was_there: bool,
    /// The hash of the new bytes. A file that is removed has none.
    hash: Option<u64>,
    /// Replacing a link would cut it off from the file that it shares, so this is where it leads.
    #[serde(skip)]
    pub target: PathBuf,
}

impl Entry {
    pub fn new(
        folder: &Path,
        number: usize,
        path: &str,
        new: Option<&[u8]>,
        was_there: bool,
    ) -> Self {
        let (path, hash) = (path.to_owned(), new.map(xxh3_64));
        Self { number, path, was_there, hash, target: PathBuf::new() }.within(folder)
    }

    fn within(self, folder: &Path) -> Self {
        let full = folder.join(&self.path);
        let is_followed = self.hash.is_some() && self.was_there && full.is_symlink();
        let target = if is_followed { full.canonicalize().unwrap_or(full) } else { full };
        Self { target, ..self }
    }

    /// Where its old or new bytes wait: beside it, so that putting them in place needs no room.
    pub fn beside(&self, age: &str) -> PathBuf {
        self.target.with_file_name(format!(".saving-{}.{age}", self.number))
    }

    /// False also once someone else has changed the file, whose work must then stay.
    fn is_carried_out(&self) -> bool {
        match self.hash {
            Some(hash) => read_bytes(&self.target).is_ok_and(|it| xxh3_64(&it) == hash),
            None => !self.target.exists(),
        }
    }
}

impl Journal {
    pub fn new(folder: &Path, entries: Vec<Entry>) -> Self {
        Self { folder: folder.to_owned(), entries }
    }

    /// The journal of a save that was cut short.
    pub fn left_in(folder: &Path) -> Option<Self> {
        Self::read(folder, OPEN)
    }

    pub fn has_left_anything_in(folder: &Path) -> bool {
        [OPEN, CLOSED].iter().any(|it| folder.join(PRIVATE_FOLDER).join(it).exists())
    }

    /// Anyone may have written it, so what leads out of the folder is passed over.
    fn read(folder: &Path, name: &str) -> Option<Self> {
        let bytes = read_bytes(&folder.join(PRIVATE_FOLDER).join(name)).ok()?;
        let (entries, root): (Vec<Entry>, _) =
            (ron::de::from_bytes(&bytes).unwrap_or_default(), folder.canonicalize().ok()?);
        let stays_inside = |it: &Entry| {
            let parent = it.target.parent().and_then(|it| it.canonicalize().ok());
            is_inside_a_project(&it.path) && parent.is_some_and(|it| it.starts_with(&root))
        };
        let entries = entries.into_iter().map(|it| it.within(folder)).filter(stays_inside);
        Some(Self::new(folder, entries.collect()))
    }

    fn at(&self, name: &str) -> PathBuf {
        self.folder.join(PRIVATE_FOLDER).join(name)
    }

    pub fn write(&self, disk: &mut Disk) -> io::Result<()> {
        let text = ron::to_string(&self.entries).map_err(io::Error::other)?;
        disk.write(&self.at(CLOSED), text.as_bytes(), Path::new(""))
    }

    pub fn open(&self, disk: &mut Disk) -> io::Result<()> {
        self.turn(disk, CLOSED, OPEN)
    }

    /// The files are for good what they are now.
    pub fn close(&self, disk: &mut Disk) -> io::Result<()> {
        self.turn(disk, OPEN, CLOSED)
    }

    /// A power cut must find all that came before, and nothing that comes after.
    fn turn(&self, disk: &mut Disk, from: &str, to: &str) -> io::Result<()> {
        let above = |it: &'_ Entry| {
            let parents = it.target.ancestors().skip(1).enumerate();
            let inside = parents.take_while(|(nth, it)| *nth == 0 || it.starts_with(&self.folder));
            inside.map(|it| it.1.to_owned()).collect::<Vec<_>>()
        };
        let folders: BTreeSet<PathBuf> = self.entries.iter().flat_map(above).collect();
        folders.iter().try_for_each(|it| disk.sync_folder(it))?;
        disk.rename(&self.at(from), &self.at(to))?;
        disk.sync_folder(&self.folder.join(PRIVATE_FOLDER))
    }

    /// Puts back what has been replaced, if the journal is open, and then removes every trace of the save.
    pub fn wind_up(&self, disk: &mut Disk) -> io::Result<()> {
        if self.at(OPEN).exists() {
            // New files go first: where case is ignored, one may stand in an old one's place.
            for entry in self.entries.iter().filter(|it| !it.was_there && it.is_carried_out()) {
                disk.remove(&entry.target)?;
            }
            for entry in self.entries.iter().filter(|it| it.beside("old").is_file()) {
                if entry.is_carried_out() {
                    disk.rename(&entry.beside("old"), &entry.target)?;
                }
            }
            self.close(disk)?;
        }
        for entry in &self.entries {
            ["old", "new"].iter().try_for_each(|age| disk.remove(&entry.beside(age)))?;
        }
        for entry in self.entries.iter().filter(|it| !it.target.exists()) {
            let inner = Path::new(&entry.path).ancestors().skip(1);
            let inner = inner.filter(|it| it.components().count() > 1);
            // This fails, as it should, at a folder that still holds something.
            inner.for_each(|it| drop(fs::remove_dir(self.folder.join(it))));
        }
        disk.remove(&self.at(CLOSED))
    }

    pub fn wind_up_any_in(folder: &Path, disk: &mut Disk) -> io::Result<()> {
        let found = Self::read(folder, OPEN).or_else(|| Self::read(folder, CLOSED));
        found.map_or(Ok(()), |it| it.wind_up(disk))
    }

    /// Undoes it in memory alone.
    pub fn show_the_old(&self, project: &mut Project) {
        for entry in &self.entries {
            let (path, old) = (entry.path.as_str(), entry.beside("old"));
            let is_carried_out = match entry.hash {
                Some(_) => project.file(path).is_some() && entry.is_carried_out(),
                None => project.file(path).is_none(),
            };
            if is_carried_out && (!entry.was_there || old.is_file()) {
                project.replace(path, entry.was_there.then(|| read_file(&old, path)));
            }
        }
    }
}

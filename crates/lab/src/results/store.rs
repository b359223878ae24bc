//! Keeps results in a file as they are made. Finished runs that they would replace are moved to a folder beside it.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use sandtable_model::{
    DiskError, Output, OutputKind, decode, limits, opens_with_key, read_bytes, read_text,
    require_reopenable, require_room, write_bytes,
};

use super::{EXTENSION, Results};

const KIND: OutputKind = OutputKind {
    name: "a file of results",
    recognises: |bytes| opens_with_key(bytes, "sandtable_results"),
};
/// An interruption loses no more than this.
const SAVE_EVERY: Duration = Duration::from_secs(2);
/// Saving large results may take at most one part in so many of the time.
const SAVING_SHARE: u32 = 20;

/// A `.sandlab` file, with the folder of the results that it held earlier.
pub struct Store {
    output: Output,
    /// Whether the file holds what this store last saved.
    has_saved: bool,
    next_save: Instant,
    /// What the file held when it was last read, until the first save.
    held: Option<Held>,
}

/// A file's bytes, with the results in them if they can be read.
struct Held {
    bytes: Vec<u8>,
    results: Option<Results>,
}

fn results_in(path: &Path) -> Option<Results> {
    Results::read(&read_text(path).ok()?).ok()
}

/// The beginning of the name of each earlier file that may have the same runs.
fn prefix_of(results: &Results) -> String {
    format!("{}-seed-{}-", sandtable_model::file_name(&results.fingerprint), results.first_seed)
}

impl Store {
    /// Checks the path, and changes nothing.
    pub fn open(path: &Path, force: bool) -> Result<Self, DiskError> {
        let output = Output::new(path, KIND, force)?;
        let refusal = read_text(path).ok().and_then(|text| Results::refuse_if_newer(&text).err());
        if let Some(refusal) = refusal.filter(|_| !force) {
            return Err(DiskError::in_the_way(path, refusal.trim_end_matches('.')));
        }
        let store =
            Self { output, held: None, has_saved: false, next_save: Instant::now() + SAVE_EVERY };
        if path.exists() {
            require_room(&store.earlier_folder().join(EXTENSION))?;
        }
        Ok(store)
    }

    pub fn path(&self) -> &Path {
        self.output.path()
    }

    pub fn earlier_folder(&self) -> PathBuf {
        self.path().with_extension("earlier")
    }

    fn earlier_files(&self, like: &Results) -> Vec<PathBuf> {
        let (entries, prefix) = (fs::read_dir(self.earlier_folder()), prefix_of(like));
        let mut files: Vec<PathBuf> = (entries.into_iter().flatten().flatten())
            .filter(|entry| entry.file_name().to_string_lossy().starts_with(&prefix))
            .map(|entry| entry.path())
            .collect();
        files.sort();
        files
    }

    /// The results in the file, and then all those in the folder.
    pub fn stored(&self) -> impl Iterator<Item = Results> {
        let earlier = fs::read_dir(self.earlier_folder()).into_iter().flatten().flatten();
        let paths =
            std::iter::once(self.path().to_owned()).chain(earlier.map(|entry| entry.path()));
        paths.filter_map(|path| results_in(&path))
    }

    /// Gives a plan the finished runs that the file or the folder has of it, and says how many.
    pub fn resume(&mut self, results: &mut Results) -> usize {
        self.held().and_then(|held| held.results.as_ref()).map(|stored| results.resume(stored));
        for path in self.earlier_files(results) {
            results_in(&path).map(|earlier| results.resume(&earlier));
        }
        results.rows.len()
    }

    /// How many finished runs saving these results moves to the folder.
    pub fn displaced_by(&mut self, results: &Results) -> usize {
        let stored = self.held().and_then(|held| held.results.as_ref());
        stored.filter(|stored| !results.includes(stored)).map_or(0, Results::finished)
    }

    /// Reads the file, which is parsed again only if another program has changed it.
    fn held(&mut self) -> Option<&Held> {
        let bytes = read_bytes(self.path()).ok()?;
        self.held.take_if(|held| held.bytes != bytes);
        let parse = || Held { results: Results::read(&decode(&bytes).text).ok(), bytes };
        Some(self.held.get_or_insert_with(parse))
    }

    /// Results with no run yet replace nothing.
    pub fn save(&mut self, results: &Results) -> Result<(), DiskError> {
        if results.finished() == 0 {
            return Ok(());
        }
        let text = results.text();
        require_reopenable(self.path(), &text)?;
        if self.has_saved {
            return self.output.write(&text);
        }
        self.set_aside(results)?;
        self.output.write(&text)?;
        (self.has_saved, self.held) = (true, None);
        // What cannot be removed only takes up room.
        for path in self.earlier_files(results) {
            if results_in(&path).is_some_and(|earlier| results.includes(&earlier)) {
                let _ = fs::remove_file(path).and_then(|()| fs::remove_dir(self.earlier_folder()));
            }
        }
        Ok(())
    }

    /// Saves every few seconds. If that goes on failing, the last [`save`](Self::save) tells.
    pub fn save_if_due(&mut self, results: impl FnOnce() -> Results) {
        let now = Instant::now();
        if now >= self.next_save {
            let _ = self.save(&results());
            self.next_save = Instant::now() + SAVE_EVERY.max(now.elapsed() * SAVING_SHARE);
        }
    }

    /// Copies the file into the folder, unless these results have all its runs.
    fn set_aside(&mut self, results: &Results) -> Result<(), DiskError> {
        let folder = self.earlier_folder();
        let Some(Held { bytes, results: stored }) =
            self.held().filter(|held| (KIND.recognises)(&held.bytes))
        else {
            return Ok(());
        };
        let prefix = match stored {
            Some(stored) if results.includes(stored) => return Ok(()),
            Some(stored) => prefix_of(stored),
            None => "unreadable-".to_owned(),
        };
        let is_free =
            |path: &PathBuf| !path.exists() || fs::read(path).is_ok_and(|it| it == *bytes);
        let named = |number: u64| folder.join(format!("{prefix}{number}.{EXTENSION}"));
        let free = (1..).map(named).find(is_free).expect("a folder has only so many files");
        write_bytes(&free, bytes)
    }
}

impl Results {
    /// Refuses a plan whose file could not be opened again.
    pub fn require_storable(&self) -> Result<(), String> {
        if self.planned_bytes() <= limits::FILE_BYTES {
            return Ok(());
        }
        Err(format!(
            "the results of {} runs could be larger than {} MB. Ask for fewer runs, or take measures less often.",
            limits::grouped(self.planned()),
            limits::FILE_BYTES >> 20
        ))
    }
}

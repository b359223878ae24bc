//! An experiment under way, for the command line and the window alike. It keeps its results in a file as it goes.

use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use sandtable_lab::{Batch, Results};
use sandtable_model::{DiskError, Project, limits, read_text, require_reopenable, write_file};

use crate::worlds;

/// An interruption loses no more than this.
const SAVE_EVERY: Duration = Duration::from_secs(2);
/// Saving large results may take at most one part in so many of the time.
const SAVING_SHARE: u32 = 20;
const POLL: Duration = Duration::from_millis(10);

/// Dropping it cancels it.
pub struct Job {
    results: Arc<Mutex<Results>>,
    batch: Arc<Batch>,
    thread: Option<JoinHandle<Result<(), DiskError>>>,
    began: Instant,
    /// How many runs it began with.
    resumed: usize,
}

fn lock(results: &Mutex<Results>) -> MutexGuard<'_, Results> {
    results.lock().unwrap_or_else(|it| it.into_inner())
}

pub fn read_results(path: &Path) -> Result<Results, String> {
    let text = read_text(path).map_err(|error| error.to_string())?;
    Results::read(&text).map_err(|reason| format!("{} {reason}", path.display()))
}

/// Refuses to begin if the results could not be opened again, or would replace those of a newer Sandtable.
pub fn require_room(results: &Results, file: Option<&Path>) -> Result<(), String> {
    if results.planned_bytes() > limits::FILE_BYTES {
        return Err(format!(
            "the results of {} runs could be larger than {} MB. Ask for fewer runs, or take measures less often.",
            limits::grouped(results.planned()),
            limits::FILE_BYTES >> 20
        ));
    }
    let Some((file, Ok(text))) = file.map(|it| (it, read_text(it))) else { return Ok(()) };
    Results::refuse_if_newer(&text).map_err(|reason| format!("{} {reason}", file.display()))
}

impl Job {
    /// Makes the runs that the results lack.
    pub fn start(
        project: Project,
        results: Results,
        jobs: Option<NonZeroUsize>,
        file: Option<PathBuf>,
    ) -> Self {
        let (resumed, batch, results) =
            (results.rows.len(), Arc::new(Batch::new(jobs)), Arc::new(Mutex::new(results)));
        let (own_results, own_batch) = (results.clone(), batch.clone());
        let work = move || {
            let save = || {
                file.iter().try_for_each(|file| {
                    let text = lock(&own_results).text();
                    require_reopenable(file, &text)?;
                    write_file(file, &text)
                })
            };
            thread::scope(|scope| {
                let worker = scope.spawn(|| worlds::BENCH.run(&project, &own_results, &own_batch));
                let mut due = Instant::now() + SAVE_EVERY;
                while !worker.is_finished() {
                    thread::sleep(POLL);
                    let now = Instant::now();
                    if now >= due {
                        // If it goes on failing, the last save tells.
                        let _ = save();
                        due = Instant::now() + SAVE_EVERY.max(now.elapsed() * SAVING_SHARE);
                    }
                }
            });
            save()
        };
        Self { results, batch, thread: Some(thread::spawn(work)), began: Instant::now(), resumed }
    }

    pub fn results(&self) -> MutexGuard<'_, Results> {
        lock(&self.results)
    }

    #[cfg(feature = "gui")]
    pub fn cancel(&self) {
        self.batch.cancel();
    }

    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Waits for its end, and says whether its results could be saved.
    pub fn finish(&mut self) -> Result<(), DiskError> {
        self.thread
            .take()
            .map_or(Ok(()), |it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }

    /// As in `12 of 60 runs, about 2 min left`.
    pub fn progress(&self) -> String {
        let results = self.results();
        let (made, left) =
            (results.rows.len() - self.resumed, results.planned() - results.rows.len());
        let left_s = self.began.elapsed().as_secs_f64() / made as f64 * left as f64;
        results.tally()
            + &match left_s {
                _ if made == 0 || left == 0 => String::new(),
                ..90.0 => format!(", about {} s left", left_s.ceil()),
                ..5_400.0 => format!(", about {:.0} min left", left_s / 60.0),
                _ => format!(", about {:.1} h left", left_s / 3_600.0),
            }
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.batch.cancel();
        // So that what has been run is in its file before the program ends.
        self.thread.take().map(JoinHandle::join);
    }
}

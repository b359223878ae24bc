//! A calibration under way, for the command line and the window alike. It keeps its runs in a file as it goes.

use std::num::NonZeroUsize;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use sandtable_lab::{Batch, Calibration, Fit, targets};
use sandtable_model::experiment::Experiment;
use sandtable_model::paths::Shown;
use sandtable_model::{DiskError, Output, Project, read_text};

use crate::worlds;

const POLL: Duration = Duration::from_millis(10);
const SAVE_EVERY: Duration = Duration::from_secs(2);

/// A calibration that is running on another thread. Dropping it cancels it.
pub struct Job {
    calibration: Arc<Mutex<Calibration>>,
    batch: Arc<Batch>,
    thread: Option<JoinHandle<Ending>>,
}

/// What it has found, unless it was cancelled or has failed, and whether its runs could be kept.
pub type Ending = (Option<Fit>, Result<(), DiskError>);

fn lock(calibration: &Mutex<Calibration>) -> MutexGuard<'_, Calibration> {
    calibration.lock().unwrap_or_else(PoisonError::into_inner)
}

impl Job {
    pub fn start(
        project: Project,
        calibration: Calibration,
        jobs: Option<NonZeroUsize>,
        file: Option<Output>,
    ) -> Self {
        let (calibration, batch) = (Arc::new(Mutex::new(calibration)), Arc::new(Batch::new(jobs)));
        let (shared, own_batch) = (calibration.clone(), batch.clone());
        let work = move || {
            let so_far = || lock(&shared).clone();
            let save = || file.as_ref().map_or(Ok(()), |file| file.write(&so_far().text()));
            thread::scope(|scope| {
                let worker = scope.spawn(|| {
                    sandtable_lab::calibrate(worlds::FACTORY, &project, &shared, &own_batch)
                });
                let mut saved = Instant::now();
                while !worker.is_finished() {
                    thread::sleep(POLL);
                    if saved.elapsed() >= SAVE_EVERY {
                        // If it goes on failing, the last save tells.
                        let _ = save();
                        saved = Instant::now();
                    }
                }
            });
            let saved = save();
            (so_far().fit(), saved)
        };
        Self { calibration, batch, thread: Some(thread::spawn(work)) }
    }

    pub fn calibration(&self) -> MutexGuard<'_, Calibration> {
        lock(&self.calibration)
    }

    #[cfg(feature = "gui")]
    pub fn cancel(&self) {
        self.batch.cancel();
    }

    pub fn is_finished(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Waits for its end.
    pub fn finish(&mut self) -> Ending {
        let ended = |thread: JoinHandle<Ending>| {
            thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        };
        self.thread.take().map_or((None, Ok(())), ended)
    }
}

impl Drop for Job {
    fn drop(&mut self) {
        self.batch.cancel();
        // So that what has been run is in its file before the program ends.
        self.thread.take().map(JoinHandle::join);
    }
}

/// The experiment with the targets of a CSV file, and how many those are.
pub fn with_targets_of(
    file: &Path,
    experiment: &Experiment,
) -> Result<(Experiment, usize), String> {
    let (text, name) =
        (read_text(file).map_err(|error| error.to_string())?, file.file_name().unwrap_or_default());
    targets::read_sheet(experiment, &text, &name.to_string_lossy())
        .map_err(|reason| format!("{} {reason}", file.shown()))
}

//! An experiment under way, for the command line and the window alike. It keeps its results in a file as it goes.

use std::num::NonZeroUsize;
use std::sync::{Arc, Mutex, MutexGuard};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use sandtable_lab::{Batch, Results, Store};
#[cfg(feature = "gui")]
use sandtable_model::paths::Shown;
use sandtable_model::{DiskError, Project};

use crate::worlds;

const POLL: Duration = Duration::from_millis(10);

/// An experiment that is running on another thread. Dropping it cancels it.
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

#[cfg(feature = "gui")]
pub fn read_results(path: &std::path::Path) -> Result<Results, String> {
    let text = sandtable_model::read_text(path).map_err(|error| error.to_string())?;
    Results::read(&text).map_err(|reason| format!("{} {reason}", path.shown()))
}

impl Job {
    /// Makes the runs that the results lack.
    pub fn start(
        project: Project,
        results: Results,
        jobs: Option<NonZeroUsize>,
        mut store: Option<Store>,
    ) -> Self {
        let (resumed, batch, results) =
            (results.rows.len(), Arc::new(Batch::new(jobs)), Arc::new(Mutex::new(results)));
        let (own_results, own_batch) = (results.clone(), batch.clone());
        let work = move || {
            thread::scope(|scope| {
                let worker = scope.spawn(|| {
                    sandtable_lab::run(worlds::FACTORY, &project, &own_results, &own_batch)
                });
                while !worker.is_finished() {
                    thread::sleep(POLL);
                    store
                        .iter_mut()
                        .for_each(|store| store.save_if_due(|| lock(&own_results).clone()));
                }
            });
            store.map_or(Ok(()), |mut store| store.save(&lock(&own_results)))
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

    /// The progress in words, as in `12 of 60 runs, about 2 min left`.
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

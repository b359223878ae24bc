//! Spreads runs over threads. The results do not depend on how many there are.

use std::num::NonZeroUsize;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::thread;

/// Another thread may follow it, or cancel it.
pub struct Batch {
    jobs: NonZeroUsize,
    done: AtomicU64,
    is_cancelled: AtomicBool,
}

impl Batch {
    /// Without a number of jobs, it uses every core.
    pub fn new(jobs: Option<NonZeroUsize>) -> Self {
        let jobs =
            jobs.or_else(|| thread::available_parallelism().ok()).unwrap_or(NonZeroUsize::MIN);
        Self { jobs, done: AtomicU64::new(0), is_cancelled: AtomicBool::new(false) }
    }

    /// How many runs have ended.
    pub fn done(&self) -> u64 {
        self.done.load(Relaxed)
    }

    pub fn cancel(&self) {
        self.is_cancelled.store(true, Relaxed);
    }

    pub fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    /// The result for each number below the count, in order, unless it was cancelled.
    pub(crate) fn map<T: Send>(&self, count: u64, run: impl Fn(u64) -> T + Sync) -> Option<Vec<T>> {
        let next = AtomicU64::new(0);
        let work = || {
            let numbers = std::iter::repeat_with(|| next.fetch_add(1, Relaxed));
            let results = numbers
                .take_while(|it| *it < count && !self.is_cancelled())
                .map(|it| (it, run(it)));
            results.inspect(|_| _ = self.done.fetch_add(1, Relaxed)).collect::<Vec<_>>()
        };
        let mut results: Vec<(u64, T)> = thread::scope(|scope| {
            let workers: Vec<_> =
                (0..count.min(self.jobs.get() as u64)).map(|_| scope.spawn(work)).collect();
            let joined = workers
                .into_iter()
                .map(|it| it.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)));
            joined.flatten().collect()
        });
        results.sort_by_key(|(number, _)| *number);
        (!self.is_cancelled()).then(|| results.into_iter().map(|(_, result)| result).collect())
    }
}

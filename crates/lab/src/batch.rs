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
    /// The most jobs that a user may ask for. Each is a thread.
    pub const MOST_JOBS: u32 = 1_024;

    /// A batch with so many threads, or else one for every core.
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

    pub(crate) fn is_cancelled(&self) -> bool {
        self.is_cancelled.load(Relaxed)
    }

    /// Hands out each number below the count in order, until it is cancelled. Each thread has a state of its own.
    pub(crate) fn for_each<S: Default>(&self, count: u64, run: impl Fn(&mut S, u64) + Sync) {
        let next = AtomicU64::new(0);
        let work = || {
            let (numbers, mut state) =
                (std::iter::repeat_with(|| next.fetch_add(1, Relaxed)), S::default());
            for number in numbers.take_while(|it| *it < count && !self.is_cancelled()) {
                run(&mut state, number);
                self.done.fetch_add(1, Relaxed);
            }
        };
        thread::scope(|scope| {
            (1..count.min(self.jobs.get() as u64)).for_each(|_| drop(scope.spawn(work)));
            work();
        });
    }

    /// The result for each number below the count, in order, unless it was cancelled.
    pub fn map<T: Send>(&self, count: u64, run: impl Fn(u64) -> T + Sync) -> Option<Vec<T>> {
        let results = std::sync::Mutex::new(Vec::new());
        self.for_each(count, |(), number| {
            let result = (number, run(number));
            results.lock().unwrap_or_else(|it| it.into_inner()).push(result);
        });
        let mut results = results.into_inner().unwrap_or_else(|it| it.into_inner());
        results.sort_by_key(|(number, _)| *number);
        (!self.is_cancelled()).then(|| results.into_iter().map(|(_, result)| result).collect())
    }
}

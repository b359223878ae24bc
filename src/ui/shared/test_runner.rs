//! Runs tests on other threads, so that the window stays responsive.

use std::collections::BTreeMap;
use std::rc::Rc;
use std::sync::Arc;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::time::Duration;

use sandtable_lab::Batch;
use sandtable_model::Place;
use sandtable_project::Session;

use crate::testing::{self, ListedTest, Outcome};
use crate::worlds;

const PROGRESS_EVERY: Duration = Duration::from_millis(100);

/// The scenario's path and the test's name, which outlast a move in the list, and how many earlier tests have that name.
type Key = (String, String, usize);

pub struct Report {
    pub outcome: Outcome,
    /// The project's revision when the test began.
    pub revision: u64,
}

#[derive(Default)]
pub struct TestRunner {
    reports: BTreeMap<Key, Rc<Report>>,
    job: Option<Job>,
}

struct Job {
    batch: Arc<Batch>,
    runs: u64,
    reports: Receiver<(Key, Report)>,
}

impl Drop for Job {
    fn drop(&mut self) {
        self.batch.cancel();
    }
}

fn key(listed: &ListedTest) -> Key {
    let (name, earlier) = (&listed.test.name, &listed.scenario.tests[..listed.index]);
    (listed.path.to_owned(), name.clone(), earlier.iter().filter(|it| it.name == *name).count())
}

impl TestRunner {
    /// Runs the tests at these places, in place of any that are running.
    pub fn start(&mut self, session: &Session, places: Vec<Place>) {
        let (project, revision) = (session.project().clone(), session.revision());
        let (batch, (sender, reports), mut runs) = (Arc::new(Batch::new(None)), channel(), 0);
        for listed in testing::all(&project).filter(|it| places.contains(&it.place())) {
            runs += u64::from(listed.test.seeds);
            self.reports.remove(&key(&listed));
        }
        self.job = Some(Job { batch: batch.clone(), runs, reports });
        std::thread::spawn(move || {
            let compiled = worlds::compile(&project);
            testing::all(&project).filter(|it| places.contains(&it.place())).try_for_each(
                |listed| {
                    let outcome = listed.run(&project, &compiled, listed.test.seeds(), &batch)?;
                    sender.send((key(&listed), Report { outcome, revision })).ok()
                },
            )
        });
    }

    pub fn stop(&mut self) {
        self.job = None;
    }

    /// Takes in what has been found since the last frame.
    pub fn poll(&mut self, ctx: &egui::Context) {
        while let Some(job) = &self.job {
            match job.reports.try_recv() {
                Ok((key, report)) => drop(self.reports.insert(key, Rc::new(report))),
                Err(TryRecvError::Empty) => return ctx.request_repaint_after(PROGRESS_EVERY),
                Err(TryRecvError::Disconnected) => self.stop(),
            }
        }
    }

    /// The share that is done, while tests are running.
    pub fn progress(&self) -> Option<f32> {
        self.job.as_ref().map(|it| it.batch.done() as f32 / it.runs.max(1) as f32)
    }

    pub fn report(&self, listed: &ListedTest) -> Option<Rc<Report>> {
        self.reports.get(&key(listed)).cloned()
    }
}

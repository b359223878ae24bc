//! The chosen experiment's calibration, and the job that is making it.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::rc::Rc;

use sandtable_lab::{Calibration, Fit};
use sandtable_model::{DiskError, read_text};
use sandtable_project::Session;

use crate::calibrating::Job;

#[derive(Default)]
pub struct CalibrationRunner {
    /// The most runs of a round, if not the usual number.
    most_runs: Option<u32>,
    /// The running job, with its experiment's path.
    job: Option<(String, Job)>,
    /// The latest calibration of each experiment, by its path, with what it has found.
    known: BTreeMap<String, (Calibration, Option<Rc<Fit>>)>,
    /// Whether the known calibration of an experiment is of the project at a revision, with a first seed.
    is_current: Option<((String, u64, u64), bool)>,
}

impl CalibrationRunner {
    /// Starts or resumes it. `file` gives the place for its runs, by the experiment's name.
    pub fn start(
        &mut self,
        session: &Session,
        path: &str,
        first_seed: u64,
        file: impl FnOnce(&str) -> Result<Option<PathBuf>, DiskError>,
    ) -> Result<(), String> {
        let plan = Calibration::plan(
            session.project(),
            session.compiled(),
            path,
            first_seed,
            self.most_runs,
        );
        let plan = plan.map_err(|problems| {
            problems.first().map(|it| format!("{}. {}", it.cause, it.remedy)).unwrap_or_default()
        })?;
        let mut calibration = self
            .known
            .remove(path)
            .map(|(earlier, _)| earlier)
            .filter(|it| it.has_the_plan_of(&plan))
            .unwrap_or(plan);
        let file = file(calibration.name())
            .and_then(|file| file.map(|file| calibration.resume(&file, false)).transpose());
        let job = Job::start(
            session.project().clone(),
            calibration,
            None,
            file.map_err(|error| error.to_string())?,
        );
        (self.job, self.is_current) = (Some((path.to_owned(), job)), None);
        Ok(())
    }

    pub fn most_runs(&self) -> u32 {
        self.most_runs.unwrap_or(Calibration::USUAL_MOST_RUNS)
    }

    pub fn allow(&mut self, most_runs: u32) {
        (self.most_runs, self.is_current) = (Some(most_runs), None);
    }

    /// Takes up the calibration that a file has kept, if there is one.
    pub fn recall(&mut self, path: &str, file: &Path) {
        if let Some(stored) = read_text(file).ok().and_then(|text| Calibration::read(&text)) {
            let fit = stored.fit().map(Rc::new);
            self.allow(stored.most_runs());
            self.known.insert(path.to_owned(), (stored, fit));
        }
    }

    /// Ends the job, and waits until its runs are in their file.
    pub fn stop(&mut self) {
        self.job = None;
    }

    pub fn cancel(&self) {
        self.job.iter().for_each(|(_, job)| job.cancel());
    }

    /// The share of the running job that is done, and that in words.
    pub fn progress(&self) -> Option<(f32, String)> {
        self.job.as_ref().map(|(_, job)| job.calibration().progress())
    }

    /// Takes in a job that has ended, and gives what went wrong with it.
    pub fn poll(&mut self, ctx: &egui::Context) -> Option<String> {
        self.job.as_ref().inspect(|_| ctx.request_repaint_after_secs(0.2));
        let (path, mut job) = self.job.take_if(|(_, job)| job.is_finished())?;
        let ((fit, saved), calibration) = (job.finish(), job.calibration().clone());
        let failure =
            calibration.failure().map(|reason| format!("The calibration cannot go on: {reason}"));
        self.known.insert(path, (calibration, fit.map(Rc::new)));
        self.is_current = None;
        failure.or(saved
            .err()
            .map(|error| format!("The calibration's runs could not be kept: {error}")))
    }

    pub fn fit(&self, path: &str) -> Option<Rc<Fit>> {
        self.known.get(path)?.1.clone()
    }

    /// Whether there is a calibration, whole or begun, of the project as it is now.
    pub fn is_current(&mut self, session: &Session, path: &str, first_seed: u64) -> bool {
        let Some((known, _)) = self.known.get(path) else { return false };
        let key = (path.to_owned(), session.revision(), first_seed);
        self.is_current.take_if(|(earlier, _)| *earlier != key);
        let plan = || {
            Calibration::plan(
                session.project(),
                session.compiled(),
                path,
                first_seed,
                self.most_runs,
            )
        };
        self.is_current
            .get_or_insert_with(|| (key, plan().is_ok_and(|plan| plan.has_the_plan_of(known))))
            .1
    }
}

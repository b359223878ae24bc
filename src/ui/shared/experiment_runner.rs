//! The chosen experiment's results, and the job that is making them.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::rc::Rc;
use std::time::Duration;

use sandtable_lab::{Calibration, EXTENSION, Results, Store, Visits, fingerprint};
use sandtable_model::experiment::Experiment;
use sandtable_model::{DiskError, PRIVATE_FOLDER, private_folder};
use sandtable_project::Session;

use super::calibration_runner::CalibrationRunner;
use crate::experimenting::{Job, read_results};

const REFRESH: Duration = Duration::from_millis(300);

pub struct ExperimentRunner {
    /// The path of the experiment in view.
    chosen: String,
    /// Whether the author has chosen it, so that it is not merely the first.
    is_picked: bool,
    pub first_seed: u64,
    pub coverage: Coverage,
    pub calibration: CalibrationRunner,
    home: Option<Home>,
    /// Each experiment's results, by its path. An entry is none once it is known that no file has any.
    known: BTreeMap<String, Option<Rc<Results>>>,
    /// The running job, with its experiment's path.
    job: Option<(String, Job)>,
    /// Whether the project has been saved in another folder since the job began.
    has_moved: bool,
    /// The chosen experiment's fingerprint, with its path and the project's revision.
    fingerprint: Option<((String, u64), String)>,
    /// The sum of some combinations' traces, with the results and the combinations.
    traces: Vec<(Rc<Results>, Vec<usize>, Rc<Visits>)>,
    /// The latest error, for the shell to show.
    pub trouble: Option<String>,
}

/// Which runs the panel lists and counts, and where their coverage is painted.
#[derive(Default)]
pub struct Coverage {
    /// The one combination to keep to, if not all.
    pub combination: Option<usize>,
    pub paints_charts: bool,
    pub paints_map: bool,
}

impl Default for ExperimentRunner {
    fn default() -> Self {
        Self {
            chosen: String::new(),
            is_picked: false,
            first_seed: 1,
            coverage: Coverage::default(),
            calibration: CalibrationRunner::default(),
            home: None,
            known: BTreeMap::new(),
            job: None,
            has_moved: false,
            fingerprint: None,
            traces: Vec::new(),
            trouble: None,
        }
    }
}

/// Where the window keeps results.
#[derive(PartialEq)]
pub enum Home {
    /// A project's folder.
    Project(PathBuf),
    /// A folder of Sandtable's own, for a project that has none yet. Others of the same name share it.
    Shared(PathBuf),
}

impl Home {
    fn file_of(&self, name: &str) -> PathBuf {
        match self {
            Self::Project(folder) => {
                folder.join(PRIVATE_FOLDER).join(format!("{name}.{EXTENSION}"))
            }
            Self::Shared(folder) => folder.join(format!("{name}.{EXTENSION}")),
        }
    }

    /// As `file_of`, once a project's private folder is there.
    fn file_to_write(&self, name: &str) -> Result<PathBuf, DiskError> {
        if let Self::Project(folder) = self {
            private_folder(folder).map_err(|error| DiskError::writing(folder, &error))?;
        }
        Ok(self.file_of(name))
    }

    fn store(&self, name: &str) -> Result<Store, DiskError> {
        Store::open(&self.file_to_write(name)?, false)
    }
}

impl ExperimentRunner {
    pub fn choose(&mut self, path: &str) {
        self.is_picked = true;
        self.turn_to(path);
    }

    fn turn_to(&mut self, path: &str) {
        if self.chosen != path {
            (self.chosen, self.coverage) = (path.to_owned(), Coverage::default());
            self.first_seed = self.results().map_or(1, |it| it.first_seed);
        }
    }

    /// Like [`Self::turn_to_chosen`], but until the author has chosen one, it gives only an experiment that runs a scenario.
    pub fn turn_to_one_of<'a>(
        &mut self,
        session: &'a Session,
        scenario: &str,
    ) -> Option<(&'a str, &'a str, &'a Experiment)> {
        if !self.is_picked {
            let mut all = session.project().by_stem::<Experiment>();
            self.turn_to(all.find(|(.., it)| it.scenarios().iter().any(|own| own == scenario))?.1);
        }
        self.turn_to_chosen(session)
    }

    /// Gives the chosen experiment's name, path and document, and reads its results if it has not yet.
    pub fn turn_to_chosen<'a>(
        &mut self,
        session: &'a Session,
    ) -> Option<(&'a str, &'a str, &'a Experiment)> {
        let all = || session.project().by_stem::<Experiment>();
        let found = all().find(|it| it.1 == self.chosen).or_else(|| all().next())?;
        self.is_picked &= found.1 == self.chosen;
        self.turn_to(found.1);
        if !self.known.contains_key(found.1) {
            let file = self.home.as_ref().map(|home| home.file_of(found.0));
            if let Some(file) = &file {
                self.calibration.recall(found.1, &file.with_extension(Calibration::EXTENSION));
            }
            let stored = file.filter(|it| it.exists()).map(|it| read_results(&it));
            let stored =
                stored.and_then(|it| it.map_err(|reason| self.trouble = Some(reason)).ok());
            let is_this_projects = |stored: &Results| {
                session.folder().is_some()
                    || stored.fingerprint
                        == fingerprint(session.project(), session.compiled(), found.2)
            };
            let stored =
                stored.filter(is_this_projects).or_else(|| self.inherit(session, found.0, found.2));
            self.keep(stored);
        }
        let results = self.known.get_mut(found.1).and_then(Option::as_mut);
        results
            .filter(|it| it.lags_behind(found.2))
            .into_iter()
            .for_each(|it| Rc::make_mut(it).follow_targets(found.2));
        Some(found)
    }

    /// The results that an experiment had before it was renamed.
    fn inherit(
        &mut self,
        session: &Session,
        name: &str,
        experiment: &Experiment,
    ) -> Option<Results> {
        let of_deleted_files =
            self.known.iter().filter(|it| session.project().file(it.0).is_none());
        let is_its = |it: &&Rc<Results>| {
            it.experiment == *experiment
                || it.fingerprint == fingerprint(session.project(), session.compiled(), experiment)
        };
        let earlier = of_deleted_files.filter_map(|it| it.1.as_ref()).find(is_its)?;
        let mut results = Results::clone(earlier);
        name.clone_into(&mut results.name);
        self.save(&results);
        Some(results)
    }

    fn save(&mut self, results: &Results) {
        let save = |home: &Home| home.store(&results.name)?.save(results);
        if let Some(Err(error)) = self.home.as_ref().map(save) {
            self.trouble = Some(format!("The results could not be kept: {error}"));
        }
    }

    /// Keeps results as the chosen experiment's.
    pub fn keep(&mut self, results: Option<Results>) {
        self.first_seed = results.as_ref().map_or(self.first_seed, |it| it.first_seed);
        self.known.insert(self.chosen.clone(), results.map(Rc::new));
    }

    pub fn results(&self) -> Option<Rc<Results>> {
        self.known.get(&self.chosen)?.clone()
    }

    pub fn is_stale(&mut self, session: &Session) -> bool {
        let (Some(results), Some(experiment)) =
            (self.results(), session.project().get::<Experiment>(&self.chosen))
        else {
            return false;
        };
        let key = (self.chosen.clone(), session.revision());
        self.fingerprint.take_if(|it| it.0 != key);
        let now = self.fingerprint.get_or_insert_with(|| {
            (key, fingerprint(session.project(), session.compiled(), experiment))
        });
        now.1 != results.fingerprint
    }

    pub fn start(&mut self, session: &Session) {
        let mut results = match Results::plan(
            session.project(),
            session.compiled(),
            &self.chosen,
            self.first_seed,
            None,
        ) {
            Ok(results) => results,
            Err(problems) => {
                return self.trouble = problems.first().map(|it| {
                    format!("This experiment cannot start: {}. {}", it.cause, it.remedy)
                });
            }
        };
        let open = |home: &Home| home.store(&results.name).map_err(|error| error.to_string());
        let mut store = match results
            .require_storable()
            .and_then(|()| self.home.as_ref().map(open).transpose())
        {
            Ok(store) => store,
            Err(reason) => {
                return self.trouble = Some(format!("This experiment cannot start: {reason}"));
            }
        };
        self.results().map(|shown| results.resume(&shown));
        store.as_mut().map(|store| store.resume(&mut results));
        self.keep(Some(results.clone()));
        self.job = Some((
            self.chosen.clone(),
            Job::start(session.project().clone(), results, None, store),
        ));
    }

    /// Ends the job, and waits until its runs are in their file.
    pub fn stop(&mut self) {
        self.job = None;
        self.calibration.stop();
    }

    pub fn calibrate(&mut self, session: &Session) {
        let file = |name: &str| {
            self.home
                .as_ref()
                .map(|home| Ok(home.file_to_write(name)?.with_extension(Calibration::EXTENSION)))
                .transpose()
        };
        let started = self.calibration.start(session, &self.chosen, self.first_seed, file);
        self.trouble =
            started.err().map(|reason| format!("The calibration cannot start: {reason}"));
    }

    pub fn cancel(&self) {
        self.job.iter().for_each(|it| it.1.cancel());
    }

    /// The running experiment's name, the share that is done, and that in words.
    pub fn progress(&self) -> Option<(String, f32, String)> {
        let (text, results) = self.job.as_ref().map(|(_, it)| (it.progress(), it.results()))?;
        Some((results.name.clone(), results.rows.len() as f32 / results.planned() as f32, text))
    }

    /// Takes in the runs that have been made since the last frame, and copies all results to a new home.
    pub fn poll(&mut self, ctx: &egui::Context, home: Option<Home>) {
        let has_moved = self.home != home;
        self.home = home;
        self.has_moved |= has_moved && self.job.is_some();
        self.follow_job(ctx);
        self.trouble = self.calibration.poll(ctx).or(self.trouble.take());
        // A job goes on writing to the file that it began with.
        if has_moved || (self.job.is_none() && std::mem::take(&mut self.has_moved)) {
            let all: Vec<Rc<Results>> = self.known.values().flatten().cloned().collect();
            all.iter().for_each(|results| self.save(results));
        }
    }

    fn follow_job(&mut self, ctx: &egui::Context) {
        let Some((path, job)) = &mut self.job else { return };
        let is_finished = job.is_finished();
        let known = self.known.entry(path.clone()).or_default();
        let fresh = Some(job.results())
            .filter(|it| known.as_ref().is_none_or(|known| known.rows.len() != it.rows.len()));
        *known = fresh.map(|it| Rc::new(it.clone())).or(known.take());
        if is_finished {
            self.trouble =
                job.finish().err().map(|it| format!("The results could not be kept: {it}"));
            self.job = None;
        }
        ctx.request_repaint_after(REFRESH);
    }

    /// The sum over those of the chosen combinations that pass a test.
    pub fn traces(&mut self, counts: impl Fn(&Results, usize) -> bool) -> Option<Rc<Visits>> {
        const MOST_KEPT: usize = 2;
        let results = self.results()?;
        let is_chosen = |it: &usize| {
            self.coverage.combination.is_none_or(|chosen| chosen == *it) && counts(&results, *it)
        };
        let combinations: Vec<usize> = results.combinations().filter(is_chosen).collect();
        if let Some(kept) =
            self.traces.iter().find(|it| Rc::ptr_eq(&it.0, &results) && it.1 == combinations)
        {
            return Some(kept.2.clone());
        }
        let mut sum = Visits::default();
        combinations.iter().for_each(|it| sum.add(&results.traces[*it]));
        self.traces.insert(0, (results, combinations, Rc::new(sum)));
        self.traces.truncate(MOST_KEPT);
        Some(self.traces[0].2.clone())
    }
}

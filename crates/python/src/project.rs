//! Scenarios and experiments. `_project.py` wraps these for users.

use std::collections::BTreeMap;
use std::ffi::CString;
use std::num::NonZeroUsize;
use std::path::PathBuf;
use std::sync::Mutex;
use std::thread;
use std::time::{Duration, Instant};

use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;
use sandtable_compiler::Compiled;
use sandtable_lab::{self as lab, Batch, Inputs};
use sandtable_model::experiment::Experiment;
use sandtable_model::{self as model, DiskError, DocumentKind, Problem, Scenario, did_you_mean};

use crate::Fault;
use crate::hosted::{HostedWorlds, Hosting};
use crate::runtime::Library;

const SIGNALS_EVERY: Duration = Duration::from_millis(20);

#[pyclass(frozen, module = "sandtable._native")]
pub struct Project {
    pub project: model::Project,
    pub compiled: Compiled,
}

#[pyclass(module = "sandtable._native")]
pub struct Results(pub lab::Results);

/// The file that keeps an experiment's runs.
#[pyclass(module = "sandtable._native")]
pub struct Store(lab::Store);

/// Ticks, seconds, state hash, outcome, the story's lines, and the errors that stopped agents.
type Run = (u64, f64, String, Option<String>, Vec<(f64, String, String)>, Vec<String>);

/// A target's name, its distance with the interval, its tolerance, and whether it is met.
type Score = (String, Option<f64>, Option<(f64, f64)>, f64, bool);

fn told(problem: &Problem) -> String {
    format!("{}: {}. {}", problem.place.file, problem.cause, problem.remedy)
}

pub fn refused(problems: Vec<Problem>) -> PyErr {
    Fault::new_err(problems.iter().map(told).collect::<Vec<_>>().join("\n"))
}

pub fn unwritten(error: DiskError) -> PyErr {
    Fault::new_err(error.offering("force=True"))
}

impl Project {
    fn of(project: model::Project) -> Self {
        Self { compiled: sandtable_worlds::compile(&project), project }
    }

    /// Gives a Python warning for each problem that bears on a run.
    fn warn_of(&self, py: Python, inputs: &Inputs) -> PyResult<()> {
        // The second frame is the caller of the method in `_project.py`.
        const STACK_LEVEL: i32 = 2;
        inputs.caveats(&self.compiled).into_iter().try_for_each(|problem| {
            let message = CString::new(told(problem).replace('\0', " "))?;
            PyErr::warn(py, &py.get_type::<PyUserWarning>(), &message, STACK_LEVEL)
        })
    }

    pub fn experiment_path(&self, name: &str) -> PyResult<&str> {
        Ok(self.named::<Experiment>("experiment", name)?.0)
    }

    fn names<T: DocumentKind + 'static>(&self) -> Vec<&str> {
        self.project.by_stem::<T>().map(|it| it.0).collect()
    }

    fn named<T: DocumentKind + 'static>(&self, what: &str, name: &str) -> PyResult<(&str, &T)> {
        self.project.named::<T>(name).ok_or_else(|| {
            let names = self.names::<T>();
            let remedy = did_you_mean(
                name,
                names.iter().copied(),
                &format!("It has: {}.", names.join(", ")),
            );
            Fault::new_err(format!("the project has no {what} `{name}`. {remedy}"))
        })
    }
}

#[pymethods]
impl Project {
    #[new]
    fn new(files: BTreeMap<String, String>) -> Self {
        Self::of(model::Project::from_files(
            files.iter().map(|it| (it.0.as_str(), it.1.as_bytes())),
        ))
    }

    #[staticmethod]
    fn load(folder: PathBuf) -> PyResult<Self> {
        let project = model::Project::read(model::Project::folder_of(&folder));
        let project = project.map_err(|it| Fault::new_err(it.to_string()))?;
        let unreadable: Vec<Problem> =
            project.files().filter_map(|it| it.1.problem().cloned()).collect();
        if unreadable.is_empty() { Ok(Self::of(project)) } else { Err(refused(unreadable)) }
    }

    fn __getnewargs__(&self) -> (BTreeMap<String, String>,) {
        let shared = self.project.shareable(|_| true);
        (shared.files().map(|(path, file)| (path.to_owned(), file.text().into_owned())).collect(),)
    }

    fn library(&self, py: Python) -> PyResult<Library> {
        self.warn_of(py, &Inputs::library(&self.project))?;
        Ok(Library(self.compiled.program.clone()))
    }

    fn errors(&self) -> Vec<String> {
        self.compiled.problems.iter().filter(|it| it.is_error()).map(told).collect()
    }

    fn scenarios(&self) -> Vec<&str> {
        self.names::<Scenario>()
    }

    fn experiments(&self) -> Vec<&str> {
        self.names::<Experiment>()
    }

    fn run_scenario(
        &self,
        py: Python,
        name: &str,
        seed: u64,
        seconds: Option<f64>,
    ) -> PyResult<Run> {
        let (path, scenario) = self.named::<Scenario>("scenario", name)?;
        let scenario =
            Scenario { seconds: seconds.unwrap_or(scenario.seconds), ..scenario.clone() };
        let start = || {
            sandtable_worlds::FACTORY.start_scenario(
                &self.project,
                &self.compiled,
                path,
                &scenario,
                seed,
            )
        };
        let mut run = py.detach(start).map_err(refused)?;
        self.warn_of(py, &Inputs::behaviors(&self.project).with_scenario(name))?;
        let mut story = Vec::new();
        while !run.is_over() {
            py.check_signals()?;
            py.detach(|| {
                let began = Instant::now();
                while !run.is_over() && began.elapsed() < SIGNALS_EVERY {
                    story.extend(run.tick().into_iter().map(|it| (it.seconds, it.agent, it.text)));
                }
            });
        }
        let errors = run.stops.iter().map(|it| format!("{}: {}", it.agent, it.fault)).collect();
        let hash = run.state_hash_text();
        Ok((
            run.runtime.ticks(),
            run.seconds(),
            hash,
            run.outcome().map(str::to_owned),
            story,
            errors,
        ))
    }

    fn plan(&self, py: Python, name: &str, seed: u64, runs: Option<u32>) -> PyResult<Results> {
        if runs.is_some_and(|it| !(1..=Experiment::MOST_RUNS).contains(&it)) {
            return Err(Fault::new_err(format!(
                "`runs` must be from 1 to {}",
                Experiment::MOST_RUNS
            )));
        }
        let path = self.experiment_path(name)?;
        let plan =
            lab::Results::plan(&self.project, &self.compiled, path, seed, runs).map_err(refused)?;
        self.warn_of(py, &Inputs::behaviors(&self.project).with_experiment(name))?;
        Ok(Results(plan))
    }

    /// Makes some of a plan's runs, counted through all its combinations. Ctrl+C stops it, and the store keeps the finished ones.
    #[pyo3(signature = (plan, first, end, jobs, host, store = None))]
    #[expect(clippy::too_many_arguments, reason = "they are Python's arguments")]
    fn run_part(
        &self,
        py: Python,
        plan: &Results,
        first: u64,
        end: u64,
        jobs: Option<NonZeroUsize>,
        host: Option<Py<PyAny>>,
        mut store: Option<PyRefMut<Store>>,
    ) -> PyResult<Results> {
        if jobs.is_some_and(|it| it.get() > Batch::MOST_JOBS as usize) {
            return Err(Fault::new_err(format!("`jobs` must be from 1 to {}", Batch::MOST_JOBS)));
        }
        if lab::fingerprint(&self.project, &self.compiled, &plan.0.experiment) != plan.0.fingerprint
        {
            return Err(Fault::new_err(
                "this worker compiles the project otherwise; give all the same version of sandtable",
            ));
        }
        let (results, hosting, waiting) =
            (Mutex::new(plan.0.clone()), Hosting::new(host, Batch::new(jobs)), thread::current());
        let so_far = || results.lock().unwrap_or_else(|it| it.into_inner()).clone();
        let ran = thread::scope(|scope| {
            let worker = scope.spawn(|| {
                lab::run_part(
                    HostedWorlds(&hosting),
                    &self.project,
                    &results,
                    first..end,
                    &hosting.batch,
                );
                waiting.unpark();
            });
            // It waits even after Ctrl+C, since a host needs the GIL to end its run.
            let mut signal = Ok(());
            while !worker.is_finished() {
                py.detach(|| thread::park_timeout(SIGNALS_EVERY));
                signal = signal.and(py.check_signals().inspect_err(|_| hosting.batch.cancel()));
                store.iter_mut().for_each(|store| store.0.save_if_due(so_far));
            }
            signal.and(hosting.check())
        });
        let results = Results(so_far());
        store.map_or(Ok(()), |mut store| store.save(&results))?;
        ran.map(|()| results)
    }
}

#[pymethods]
impl Store {
    #[new]
    fn new(path: PathBuf, force: bool) -> PyResult<Self> {
        lab::Store::open(&path, force).map(Self).map_err(unwritten)
    }

    /// The plan, with the finished runs that are kept of it.
    fn resumed(&mut self, plan: &Results) -> PyResult<Results> {
        plan.0.require_storable().map_err(Fault::new_err)?;
        let mut results = plan.0.clone();
        self.0.resume(&mut results);
        Ok(Results(results))
    }

    fn save(&mut self, results: &Results) -> PyResult<()> {
        self.0.save(&results.0).map_err(unwritten)
    }

    fn save_if_due(&mut self, results: &Results) {
        self.0.save_if_due(|| results.0.clone());
    }
}

#[pymethods]
impl Results {
    #[new]
    fn new(text: &str) -> PyResult<Self> {
        lab::Results::read(text).map(Self).map_err(|it| Fault::new_err(format!("this text {it}")))
    }

    fn __getnewargs__(&self) -> (String,) {
        (self.0.text(),)
    }

    fn planned(&self) -> usize {
        self.0.planned()
    }

    fn missing(&self, most: u64) -> Vec<(u64, u64)> {
        self.0.missing(most).into_iter().map(|part| (part.start, part.end)).collect()
    }

    fn joined(&self, parts: Vec<PyRef<Self>>) -> Self {
        Self(self.0.joined(parts.iter().map(|it| &it.0)))
    }

    fn plan_more(&mut self) -> bool {
        self.0.plan_more()
    }

    fn without_runs(&self) -> Self {
        Self(self.0.without_runs())
    }

    /// How many columns of its table are factors, and how many are numbers of a space-filling design.
    fn key_counts(&self) -> (usize, usize) {
        (self.0.experiment.factors.len(), self.0.experiment.filled_numbers().len())
    }

    fn scores(&self) -> Vec<Score> {
        let of = |it: lab::targets::Score| {
            (
                it.title.clone(),
                it.distance.map(|it| it.mean),
                it.distance.and_then(|it| it.interval).map(Into::into),
                it.target.tolerance,
                it.is_met(),
            )
        };
        self.0.scores().into_iter().map(of).collect()
    }

    fn table(&self) -> lab::Table {
        self.0.runs()
    }

    fn csv(&self) -> String {
        self.0.runs_csv()
    }

    fn report(&self) -> String {
        self.0.report()
    }
}

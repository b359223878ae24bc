//! Runs an experiment: each combination of its factors with the same seeds.

mod measuring;
mod planning;

use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use sandtable_compiler::Compiled;
use sandtable_model::experiment::Experiment;
use sandtable_model::{Project, Scenario};
use sandtable_rehearsal::{Launch, Source, Started, WorldFactory};

use crate::Batch;
use crate::results::{Results, Row};
use crate::visits::{Tracker, Visits};
use measuring::Samplers;
pub use planning::fingerprint;

/// What compiles a project, and starts its runs.
pub trait Worlds: Copy + Sync {
    fn compile(self, project: &Project) -> Compiled;
    fn start(self, launch: Launch) -> Started;
}

impl Worlds for WorldFactory {
    fn compile(self, project: &Project) -> Compiled {
        (self.compile)(project)
    }

    fn start(self, launch: Launch) -> Started {
        (self.start)(Source::Scenario(launch))
    }
}

/// A combination with the values of the free numbers, ready to run.
struct Prepared {
    settings: (usize, Vec<f64>),
    project: Project,
    scenario: String,
    compiled: Compiled,
}

pub(crate) fn lock<T>(shared: &Mutex<T>) -> MutexGuard<'_, T> {
    shared.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Makes the runs that the results still lack, and those that a margin asks for, until the batch is cancelled.
/// The results must be of this project.
pub fn run(worlds: impl Worlds, project: &Project, results: &Mutex<Results>, batch: &Batch) {
    loop {
        run_part(worlds, project, results, 0..u64::MAX, batch);
        if batch.is_cancelled() || !lock(results).plan_more() {
            break;
        }
    }
}

/// Makes some of the planned runs, which are counted through all combinations.
pub fn run_part(
    worlds: impl Worlds,
    project: &Project,
    results: &Mutex<Results>,
    part: Range<u64>,
    batch: &Batch,
) {
    let (plan, wanted) = {
        let results = lock(results);
        let part = part.start..part.end.min(results.planned() as u64);
        (results.without_runs(), part.filter(|nth| results.lacks(*nth)).collect::<Vec<_>>())
    };
    make_runs(worlds, project, &plan, &wanted, batch, |row, traces| lock(results).add(row, traces));
}

/// Makes some runs of a plan, and hands each to `keep`.
pub(crate) fn make_runs(
    worlds: impl Worlds,
    project: &Project,
    plan: &Results,
    wanted: &[u64],
    batch: &Batch,
    keep: impl Fn(Row, Visits) + Sync,
) {
    let experiment = &plan.experiment;
    // Each thread keeps one combination compiled, and they go through the combinations together.
    batch.for_each(wanted.len() as u64, |last: &mut Option<Prepared>, nth| {
        let (combination, run) = plan.run_at(wanted[nth as usize]);
        let settings = (combination, experiment.values_in(run));
        last.take_if(|it| it.settings != settings);
        if last.is_none() {
            *last = experiment.vary(project, combination, run).map(|(project, scenario)| {
                Prepared { settings, compiled: worlds.compile(&project), project, scenario }
            });
        }
        let row = Row { combination, run, ..Row::default() };
        let outcome = match last {
            Some(prepared) => run_once(
                worlds,
                prepared,
                (experiment, plan.longest_s),
                plan.seed_of(&row),
                row,
                batch,
            ),
            None => Some((row.failed("its scenario is missing".to_owned()), Visits::default())),
        };
        outcome.into_iter().for_each(|(row, traces)| keep(row, traces));
    });
}

/// Gives nothing if the batch is cancelled meanwhile.
fn run_once(
    worlds: impl Worlds,
    prepared: &Prepared,
    (experiment, longest_s): (&Experiment, f64),
    seed: u64,
    row: Row,
    batch: &Batch,
) -> Option<(Row, Visits)> {
    let Prepared { project, scenario: path, compiled, .. } = prepared;
    let scenario = project.get::<Scenario>(path)?;
    let started = worlds
        .start(Launch { project, compiled, path, scenario, seed, is_recorded: false })
        .map_err(|it| format!("it cannot start: {}", it[0].cause));
    let (mut rehearsal, mut gauges) = match started
        .and_then(|it| Ok((it, Samplers::new(&compiled.symbols, experiment, longest_s)?)))
    {
        Ok(ready) => ready,
        Err(reason) => {
            return (!batch.is_cancelled()).then(|| (row.failed(reason), Visits::default()));
        }
    };
    let mut tracker = Tracker::new(&mut rehearsal, &experiment.measures);
    let error = loop {
        let stop = rehearsal.stops.first().map(ToString::to_string);
        let error = stop.or_else(|| gauges.look(&rehearsal).err());
        if error.is_some() || rehearsal.is_over() {
            break error;
        }
        if batch.is_cancelled() {
            return None;
        }
        rehearsal.tick();
        tracker.note(&rehearsal);
    };
    let row = Row { seconds: rehearsal.seconds(), state_hash: rehearsal.state_hash_text(), ..row };
    Some(match error {
        // What cancelled the batch may have caused it.
        Some(_) if batch.is_cancelled() => return None,
        Some(reason) => (row.failed(reason), Visits::default()),
        None => (Row { values: gauges.read(), ..row }, tracker.finish(&rehearsal)),
    })
}

//! Runs an experiment: each combination of its factors with the same seeds.

mod measuring;
mod planning;

use std::ops::Range;
use std::sync::Mutex;

use sandtable_compiler::Compiled;
use sandtable_model::experiment::Experiment;
use sandtable_model::{Project, Scenario};
use sandtable_rehearsal::WorldFactory;

use crate::Batch;
use crate::results::{Results, Row};
use crate::visits::{Tracker, Visits};
use measuring::Samplers;
pub use planning::fingerprint;

/// One combination, ready to run.
struct Prepared {
    combination: usize,
    project: Project,
    scenario: String,
    compiled: Compiled,
}

/// Makes the runs that the results still lack, until the batch is cancelled. They must be of this project.
pub fn run(factory: WorldFactory, project: &Project, results: &Mutex<Results>, batch: &Batch) {
    run_part(factory, project, results, 0..u64::MAX, batch);
}

/// As [`run`], for some of the runs, which are counted through all combinations.
pub fn run_part(
    factory: WorldFactory,
    project: &Project,
    results: &Mutex<Results>,
    part: Range<u64>,
    batch: &Batch,
) {
    let lock = || results.lock().unwrap_or_else(|it| it.into_inner());
    let (experiment, first_seed, longest_s) = {
        let results = lock();
        (results.experiment.clone(), results.first_seed, results.longest_s)
    };
    let runs = u64::from(experiment.runs);
    // Each thread keeps one combination compiled, and they go through the combinations together.
    batch.for_each(
        part.end.min(runs * experiment.combinations() as u64).saturating_sub(part.start),
        |last: &mut Option<Prepared>, nth| {
            let nth = part.start + nth;
            let (combination, run) = ((nth / runs) as usize, (nth % runs) as u32);
            if lock().row(combination, run).is_some() {
                return;
            }
            last.take_if(|it| it.combination != combination);
            if last.is_none() {
                *last = experiment.vary(project, combination).map(|(project, scenario)| Prepared {
                    combination,
                    compiled: (factory.compile)(&project),
                    project,
                    scenario,
                });
            }
            let row = Row { combination, run, ..Row::default() };
            let seed = first_seed.wrapping_add(run.into());
            let outcome = match last {
                Some(prepared) => {
                    run_once(factory, prepared, (&experiment, longest_s), seed, row, batch)
                }
                None => Some((row.failed("its scenario is missing".to_owned()), Visits::default())),
            };
            outcome.into_iter().for_each(|(row, traces)| lock().add(row, traces));
        },
    );
}

/// Gives nothing if the batch is cancelled meanwhile.
fn run_once(
    factory: WorldFactory,
    prepared: &Prepared,
    (experiment, longest_s): (&Experiment, f64),
    seed: u64,
    row: Row,
    batch: &Batch,
) -> Option<(Row, Visits)> {
    let Prepared { project, scenario: path, compiled, .. } = prepared;
    let scenario = project.get::<Scenario>(path)?;
    let started = factory
        .start_scenario(project, compiled, path, scenario, seed)
        .map_err(|it| format!("it cannot start: {}", it[0].cause));
    let (mut rehearsal, mut gauges) = match started
        .and_then(|it| Ok((it, Samplers::new(&compiled.symbols, experiment, longest_s)?)))
    {
        Ok(ready) => ready,
        Err(reason) => return Some((row.failed(reason), Visits::default())),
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
        Some(reason) => (row.failed(reason), Visits::default()),
        None => (Row { values: gauges.read(), ..row }, tracker.finish(&rehearsal)),
    })
}

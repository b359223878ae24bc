//! Runs an experiment: each combination of its factors with the same seeds.

mod measuring;
mod traces;

use std::ops::Range;
use std::sync::Mutex;

use sandtable_compiler::Compiled;
use sandtable_model::experiment::Experiment;
use sandtable_model::scenario::Effect;
use sandtable_model::{Document, Place, Problem, Project, Scenario};
use sandtable_rehearsal::{Rehearsal, World};

use crate::Batch;
use crate::results::{Results, Row, Status};
use measuring::Gauges;
pub use traces::{Cell, ChartTraces, Traces};

type Start<W> = fn(&Project, &Compiled, &str, &Scenario, u64) -> Result<Rehearsal<W>, Vec<Problem>>;

/// How projects are compiled for a kind of world, and started in it.
pub struct Bench<W: World> {
    pub compile: fn(&Project) -> Compiled,
    /// It takes a scenario with its path, and a seed. A refusal has at least one problem.
    pub start: Start<W>,
}

/// One combination, ready to run.
struct Prepared {
    combination: usize,
    project: Project,
    scenario: String,
    compiled: Compiled,
}

/// Changes whenever anything does that an experiment's runs depend on. Moving a node, or editing a help text, does not.
pub fn fingerprint(project: &Project, compiled: &Compiled, experiment: &Experiment) -> String {
    let mut hasher = xxhash_rust::xxh3::Xxh3::new();
    let mut add = |it: &dyn std::fmt::Debug| hasher.update(format!("{it:?}").as_bytes());
    add(&(env!("CARGO_PKG_VERSION"), compiled.program.code()));
    add(&Experiment { help: String::new(), runs: 0, ..experiment.clone() });
    for (_, scenario) in
        experiment.scenarios().iter().filter_map(|it| project.named::<Scenario>(it))
    {
        add(&Scenario { help: String::new(), tests: Vec::new(), ..scenario.clone() });
        add(&project.named::<sandtable_model::Map>(&scenario.map).map(|it| it.1));
        scenario.agents.iter().for_each(|it| {
            add(&project.named::<sandtable_model::Roster>(&it.roster).map(|it| it.1))
        });
    }
    // A constant may be used by a stand-in alone.
    compiled.symbols.stand_ins().functions.iter().flatten().for_each(|it| add(it));
    let documents = project.files().filter_map(|it| it.1.document());
    documents
        .filter(|it| matches!(it, Document::Numbers(_) | Document::StandIns(_)))
        .for_each(|it| add(it));
    format!("{:016x}", hasher.digest())
}

impl Results {
    /// With no run made yet, or the errors that keep the experiment at a path from running.
    pub fn plan(
        project: &Project,
        compiled: &Compiled,
        path: &str,
        first_seed: u64,
        runs: Option<u32>,
    ) -> Result<Self, Vec<Problem>> {
        let errors: Vec<Problem> = compiled
            .problems
            .iter()
            .filter(|it| it.is_error() && it.place.file == path)
            .cloned()
            .collect();
        let found = project.by_stem::<Experiment>().find(|it| it.1 == path);
        let (name, _, experiment) = found.filter(|_| errors.is_empty()).ok_or(errors)?;
        let scenarios =
            experiment.scenarios().iter().filter_map(|it| project.named::<Scenario>(it));
        let longest_s =
            experiment.seconds.unwrap_or(scenarios.map(|it| it.1.seconds).fold(0.0, f64::max));
        let columns = Gauges::new(&compiled.symbols, experiment, longest_s)
            .map_err(|cause| {
                vec![Problem::error(
                    "experiment",
                    Place::file(path),
                    cause,
                    "Correct that measure.",
                )]
            })?
            .columns();
        Ok(Self {
            project: project.manifest().map(|it| it.name.clone()).unwrap_or_default(),
            fingerprint: fingerprint(project, compiled, experiment),
            name: name.to_owned(),
            experiment: Experiment { runs: runs.unwrap_or(experiment.runs), ..experiment.clone() },
            first_seed,
            longest_s,
            columns,
            rows: Vec::new(),
            traces: vec![Traces::default(); experiment.combinations()],
        })
    }
}

impl<W: World> Bench<W> {
    /// Makes the runs that the results still lack, until the batch is cancelled. They must be of this project.
    pub fn run(&self, project: &Project, results: &Mutex<Results>, batch: &Batch) {
        self.run_part(project, results, 0..u64::MAX, batch);
    }

    /// As [`run`](Self::run), for some of the runs, which are counted through all combinations.
    pub fn run_part(
        &self,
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
                    *last =
                        experiment.vary(project, combination).map(|(project, scenario)| Prepared {
                            combination,
                            compiled: (self.compile)(&project),
                            project,
                            scenario,
                        });
                }
                let row = Row { combination, run, ..Row::default() };
                let seed = first_seed.wrapping_add(run.into());
                let outcome = match last {
                    Some(prepared) => {
                        self.run_once(prepared, (&experiment, longest_s), seed, row, batch)
                    }
                    None => {
                        Some((row.failed("its scenario is missing".to_owned()), Traces::default()))
                    }
                };
                outcome.into_iter().for_each(|(row, traces)| lock().add(row, traces));
            },
        );
    }

    /// Gives nothing if the batch is cancelled meanwhile.
    fn run_once(
        &self,
        prepared: &Prepared,
        (experiment, longest_s): (&Experiment, f64),
        seed: u64,
        row: Row,
        batch: &Batch,
    ) -> Option<(Row, Traces)> {
        let Prepared { project, scenario: path, compiled, .. } = prepared;
        let scenario = project.get::<Scenario>(path)?;
        let started = (self.start)(project, compiled, path, scenario, seed)
            .map_err(|it| format!("it cannot start: {}", it[0].cause));
        let (mut rehearsal, mut gauges) = match started
            .and_then(|it| Ok((it, Gauges::new(&compiled.symbols, experiment, longest_s)?)))
        {
            Ok(ready) => ready,
            Err(reason) => return Some((row.failed(reason), Traces::default())),
        };
        let mut tracker = traces::Tracker::new(&mut rehearsal, experiment);
        let error = loop {
            let stop = rehearsal
                .stops
                .first()
                .map(|it| format!("{} was stopped by an error: {}", it.agent, it.fault));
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
        let row = Row {
            seconds: rehearsal.seconds(),
            state_hash: format!("{:016x}", rehearsal.state_hash()),
            ..row
        };
        let should_end = scenario.events.iter().any(|it| matches!(it.effect, Effect::End { .. }));
        let status = if should_end && !rehearsal.world.has_ended() {
            Status::TimedOut
        } else {
            Status::Done
        };
        Some(match error {
            Some(reason) => (row.failed(reason), Traces::default()),
            None => (Row { status, values: gauges.read(), ..row }, tracker.finish(&rehearsal)),
        })
    }
}

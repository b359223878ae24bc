//! Searches for values of an experiment's numbers that meet its targets, and checks them on fresh seeds.
//!
//! It is a list of stages, each an experiment of its own. What comes next follows from the runs so far alone,
//! so it can be stopped and resumed, and its runs can be made anywhere.

mod file;
mod fit;
mod search;

use std::ops::Range;
use std::sync::Mutex;

use sandtable_compiler::Compiled;
use sandtable_model::experiment::{Experiment, FreeNumber};
use sandtable_model::{Place, Problem, Project};
use serde::{Deserialize, Serialize};

use crate::experiment::{lock, make_runs};
use crate::{
    Batch, Results, Row, Status, Visits, Worlds, fingerprint, present_value, usual_numbers,
};
pub use fit::{Fit, FittedNumber, FittedTarget};
use search::{CLOSEST, Next, Search, WHOLE};

/// Each stage has its own block of so many seeds.
const SEEDS_PER_STAGE: u64 = Experiment::MOST_RUNS as u64;
/// The block of the fresh seeds, which is beyond any round's.
const FRESH_BLOCK: u64 = 100;
const MOST_ATTEMPTS: usize = 4;
/// A miss of under so many tolerances gets a closer look first.
const NEAR_MISS: f64 = 2.0;
/// A search that begins again has so many times the runs in its first round.
const GROWTH: u32 = 4;
/// How many stages a calibration usually has, for its progress.
const USUAL_STAGES: usize = 8;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Calibration {
    /// The experiment over the whole ranges of its numbers. Its runs are the most that a stage has for each combination.
    plan: Results,
    /// The values in the project.
    present: Vec<Option<f64>>,
    stages: Vec<(Purpose, Results)>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
enum Purpose {
    /// Runs that are spread over a region, which reaches this share of each range from its centre.
    Round(f64),
    /// The values that were found, on seeds of the last round.
    Fitted,
    /// The same, on seeds that no round has had.
    Fresh,
    /// The project as it is, on those seeds.
    Before,
}

/// Makes runs until the calibration is complete, or the batch is cancelled.
pub fn calibrate(
    worlds: impl Worlds,
    project: &Project,
    calibration: &Mutex<Calibration>,
    batch: &Batch,
) {
    let compiled = worlds.compile(project);
    while !batch.is_cancelled() {
        // On a copy, as the search takes a while, and another thread may be showing the progress.
        let mut copy = lock(calibration).clone();
        let Some(stage) = copy.next_stage(project, &compiled) else { break };
        let wanted: Vec<u64> = copy.missing(u64::MAX).into_iter().flatten().collect();
        *lock(calibration) = copy;
        make_runs(worlds, project, &stage, &wanted, batch, |row, _| lock(calibration).add(row));
    }
}

impl Calibration {
    /// The most runs of a stage for each combination, unless another number is asked for.
    pub const USUAL_MOST_RUNS: u32 = 1_000;
    pub const FEWEST_RUNS: u32 = 16;

    /// A calibration with no run made yet, or the errors that keep it from running.
    pub fn plan(
        project: &Project,
        compiled: &Compiled,
        path: &str,
        first_seed: u64,
        most_runs: Option<u32>,
    ) -> Result<Self, Vec<Problem>> {
        let most_runs = most_runs
            .unwrap_or(Self::USUAL_MOST_RUNS)
            .clamp(Self::FEWEST_RUNS, Experiment::MOST_RUNS_FOR_A_MARGIN);
        let mut plan =
            Results::plan(project, compiled, path, first_seed, Some(most_runs))?.without_runs();
        let refusal = |cause, remedy| {
            Err(vec![Problem::error("experiment", Place::file(path), cause, remedy)])
        };
        if plan.goals().iter().all(|goal| goal.target.held_out) {
            return refusal(
                "it has no target to meet",
                "Give a measure a target that is not held out.",
            );
        }
        let experiment = &mut plan.experiment;
        if experiment.numbers.is_empty() {
            experiment.numbers = usual_numbers(project, &compiled.symbols, experiment);
        }
        if experiment.numbers.is_empty() {
            return refusal(
                "it has no number that may move",
                "Add one to the experiment, or draw the measured agents from a population.",
            );
        }
        experiment.space_filling = true;
        experiment.measures.iter_mut().for_each(|measure| measure.margin = None);
        let present = experiment
            .numbers
            .iter()
            .map(|it| present_value(project, &compiled.symbols, experiment, &it.vary))
            .collect();
        plan.fingerprint = fingerprint(project, compiled, &plan.experiment);
        Ok(Self { plan, present, stages: Vec::new() })
    }

    pub fn name(&self) -> &str {
        &self.plan.name
    }

    /// Whether the two are of the same project, targets, bounds and seeds.
    pub fn has_the_plan_of(&self, other: &Self) -> bool {
        (&self.plan, &self.present) == (&other.plan, &other.present)
    }

    pub fn most_runs(&self) -> u32 {
        self.plan.experiment.runs
    }

    pub fn runs_made(&self) -> usize {
        self.stages.iter().map(|(_, stage)| stage.rows.len()).sum()
    }

    fn stage(&self, purpose: Purpose) -> Option<&Results> {
        self.stages.iter().rfind(|(own, _)| *own == purpose).map(|(_, stage)| stage)
    }

    /// The search as it stands after so many stages. Once it has begun again, it keeps only the rounds over the whole bounds.
    fn search(&self, stages: usize) -> Search<'_> {
        let stages = &self.stages[..stages];
        let begun = stages
            .windows(2)
            .rposition(|pair| [pair[0].0, pair[1].0] == [Purpose::Fitted, Purpose::Round(WHOLE)]);
        let rounds =
            stages.iter().enumerate().filter_map(|(index, (purpose, stage))| match *purpose {
                Purpose::Round(reach) if reach == WHOLE || Some(index) > begun => {
                    Some((reach, stage))
                }
                _ => None,
            });
        Search::after(&self.plan, &self.present, rounds, begun.is_some())
    }

    /// The position of each attempt's last stage.
    fn attempts(&self) -> impl Iterator<Item = usize> {
        (0..self.stages.len()).filter(|it| self.stages[*it].0 == Purpose::Fitted)
    }

    /// The distance from each target that is not held out, in tolerances.
    fn misses_in(&self, stage: usize) -> Vec<f64> {
        let goals = self.plan.goals().into_iter().filter(|goal| !goal.target.held_out);
        goals
            .map(|goal| {
                goal.score(&self.stages[stage].1)
                    .distance
                    .map_or(f64::INFINITY, |it| it.mean / goal.target.tolerance)
            })
            .collect()
    }

    fn best_attempt(&self) -> Option<usize> {
        let cost =
            |stage: &usize| self.misses_in(*stage).iter().map(|miss| miss * miss).sum::<f64>();
        self.attempts().min_by(|a, b| cost(a).total_cmp(&cost(b)))
    }

    /// The round that begins another attempt, if the one that has just ended misses a target and a number still has room.
    fn another_attempt(&self, found: &[FreeNumber]) -> Option<(f64, Vec<FreeNumber>, u32)> {
        let (Experiment { numbers, runs: most_runs, .. }, ended) =
            (&self.plan.experiment, self.stages.len() - 1);
        let miss = self.misses_in(ended).into_iter().fold(0.0, f64::max);
        (miss > 1.0 && self.attempts().count() < MOST_ATTEMPTS).then_some(())?;
        let search = self.search(ended);
        let has_room = |it: usize| {
            !search.matters(it)
                || (numbers[it].from < found[it].from && found[it].from < numbers[it].to)
        };
        (0..found.len()).any(has_room).then_some(())?;
        let (purpose, last_round) = &self.stages[ended.checked_sub(1)?];
        if miss < NEAR_MISS && *purpose != Purpose::Round(CLOSEST) {
            return Some((CLOSEST, search.closest_region(found), last_round.experiment.runs));
        }
        let runs = GROWTH * self.stage(Purpose::Round(WHOLE))?.experiment.runs;
        Some((WHOLE, numbers.clone(), runs.min(*most_runs)))
    }

    /// The combinations that a stage runs. A round has none that only a target which is held out is about.
    fn combinations_for(&self, purpose: Purpose) -> Vec<usize> {
        let goals = self.plan.goals().into_iter().filter(|goal| {
            !goal.target.held_out || matches!(purpose, Purpose::Fresh | Purpose::Before)
        });
        goals
            .map(|goal| goal.combination)
            .collect::<std::collections::BTreeSet<_>>()
            .into_iter()
            .collect()
    }

    /// The runs that the latest stage lacks, counted through all its combinations, in parts of at most this many.
    pub fn missing(&self, most: u64) -> Vec<Range<u64>> {
        let Some((purpose, stage)) = self.stages.last() else { return Vec::new() };
        let runs = u64::from(stage.experiment.runs);
        let all = self
            .combinations_for(*purpose)
            .into_iter()
            .flat_map(|it| it as u64 * runs..(it as u64 + 1) * runs);
        stage.missing_among(all, most)
    }

    /// The plan of the stage that has runs to make, if any has.
    pub fn next_stage(&mut self, project: &Project, compiled: &Compiled) -> Option<Results> {
        if self.missing(u64::MAX).is_empty() {
            let (purpose, mut stage) = self.following_stage()?;
            stage.fingerprint = fingerprint(project, compiled, &stage.experiment);
            self.stages.push((purpose, stage));
        }
        self.stages.last().map(|(_, stage)| stage.without_runs())
    }

    fn following_stage(&self) -> Option<(Purpose, Results)> {
        let stage = |numbers: Vec<FreeNumber>, runs: u32, block: u64| {
            let experiment = Experiment {
                space_filling: !numbers.is_empty(),
                numbers,
                runs,
                ..self.plan.experiment.clone()
            };
            Results {
                experiment,
                first_seed: self.plan.first_seed.wrapping_add(block * SEEDS_PER_STAGE),
                ..self.plan.clone()
            }
        };
        let (rounds, fewer) = (self.stages.len() as u64, |runs: u32, times: u32| {
            (runs / times).max(Self::FEWEST_RUNS)
        });
        Some(match self.stages.last() {
            _ if self.failure().is_some() => return None,
            None | Some((Purpose::Round(_), _)) => match self.search(self.stages.len()).next() {
                Next::Round { numbers, runs, reach } => {
                    (Purpose::Round(reach), stage(numbers, runs, rounds))
                }
                Next::Found { numbers, runs } => {
                    (Purpose::Fitted, stage(numbers, fewer(runs, 2), rounds - 1))
                }
            },
            Some((Purpose::Fitted, fitted)) => {
                if let Some((reach, numbers, runs)) =
                    self.another_attempt(&fitted.experiment.numbers)
                {
                    return Some((Purpose::Round(reach), stage(numbers, runs, rounds)));
                }
                let best = self.best_attempt()?;
                let [last_round, fitted] =
                    [best.checked_sub(1)?, best].map(|it| &self.stages[it].1.experiment);
                (Purpose::Fresh, stage(fitted.numbers.clone(), last_round.runs, FRESH_BLOCK))
            }
            Some((Purpose::Fresh, fresh)) => {
                (Purpose::Before, stage(Vec::new(), fewer(fresh.experiment.runs, 4), FRESH_BLOCK))
            }
            Some((Purpose::Before, _)) => return None,
        })
    }

    /// Adds a run of the latest stage.
    pub fn add(&mut self, row: Row) {
        self.stages
            .last_mut()
            .into_iter()
            .for_each(|(_, stage)| stage.add(row.clone(), Visits::default()));
    }

    /// Why it cannot go on, if a whole round has given a target no value.
    pub fn failure(&self) -> Option<String> {
        let (_, round) = self.stages.last().filter(|(purpose, _)| {
            matches!(purpose, Purpose::Round(_)) && self.missing(u64::MAX).is_empty()
        })?;
        let goal = self
            .plan
            .goals()
            .into_iter()
            .find(|goal| !goal.target.held_out && goal.score(round).distance.is_none())?;
        Some(match round.rows_of(goal.combination).iter().find(|row| row.status != Status::Done) {
            Some(row) => format!(
                "no run has a value of {}: {}.",
                goal.title,
                row.status.reason().trim_end_matches('.')
            ),
            None => format!(
                "no run has a value of {}. Check that measure, and the length of the runs.",
                goal.title
            ),
        })
    }

    /// About what share is done, and that in words.
    pub fn progress(&self) -> (f32, String) {
        let Some((purpose, stage)) = self.stages.last() else {
            return (0.0, "Starting".to_owned());
        };
        let (made, planned) = (
            stage.rows.len(),
            self.combinations_for(*purpose).len() * stage.experiment.runs as usize,
        );
        let (before, doing) = match purpose {
            Purpose::Round(_) => (
                (self.stages.len() - 1).min(USUAL_STAGES - 4),
                format!("Searching, round {}", self.stages.len()),
            ),
            Purpose::Fitted => (USUAL_STAGES - 3, "Checking on the fitted seeds".to_owned()),
            Purpose::Fresh => (USUAL_STAGES - 2, "Checking on fresh seeds".to_owned()),
            Purpose::Before => (USUAL_STAGES - 1, "Comparing with the project as it is".to_owned()),
        };
        (
            (before as f32 + made as f32 / planned as f32) / USUAL_STAGES as f32,
            format!("{doing}: {made} of {planned} runs"),
        )
    }
}

//! The search itself: response surfaces over ever smaller regions, and CMA-ES on their sum.
//!
//! A single run is too noisy to compare with another, so the optimiser never sees one. Each round's runs correct the
//! surface of the rounds before. Where a region is too small to show a slope, the wider surface's stays.

use std::convert::Infallible;

use basin::{
    BoundedCmaEs, BoxBounds, Constrained, ConstraintSet, CostFunction, DenseMatrix, Executor,
    PopulationProgress,
};
use sandtable_model::experiment::FreeNumber;

use super::Calibration;
use crate::Results;
use crate::surface::{Surface, dot, remove_along};
use crate::targets::{Goal, Part};

/// The reach of a round over the whole bounds.
pub(super) const WHOLE: f64 = 1.0;
/// How far a region reaches from its centre, as a share of each range: in the second round, and at most in the last.
const FIRST_REACH: f64 = 0.25;
const LAST_REACH: f64 = 0.06;
/// The reach of a closer look at values that nearly meet the targets.
pub(super) const CLOSEST: f64 = 0.02;
const SHRINKING: f64 = 0.6;
const MOST_ROUNDS: usize = 10;
/// How often the first round is made again, twice as large, while a missed target has no clear slope.
const MOST_RETRIES: usize = 2;
/// The last round and the check have enough runs for a tolerance to be so many standard errors.
const ERRORS_IN_A_TOLERANCE: f64 = 3.5;
/// The chance of a false term, over the whole bounds and in a region. In a region it would be a steep false slope.
const RISKS: [f64; 2] = [0.05, 0.002];
/// What moving a number through its whole range costs, beside 1 for missing a target by its tolerance.
const COST_OF_CHANGE: f64 = 0.1;
/// How far a retry looks to each side of a point, as a share of each range, to tell whether it lies on a step.
const NUDGE: f64 = 0.08;
/// The targets leave a number open if it can go this share of its range to either side.
const LONG_WAY: f64 = 0.25;
const GENERATIONS: u64 = 120;
/// The greatest regions have steps and plateaus, and the small ones only a slope and a bend.
const MOST_DEGREES: [usize; 2] = [5, 2];

pub(super) enum Next {
    Round {
        numbers: Vec<FreeNumber>,
        runs: u32,
        reach: f64,
    },
    /// Each number's bounds are both its value.
    Found {
        numbers: Vec<FreeNumber>,
        runs: u32,
    },
}

/// What one round adds to the prediction of each part of each goal.
struct Correction {
    /// Each number's bounds in that round, as shares of its whole range.
    region: Vec<[f64; 2]>,
    surfaces: Vec<Vec<Surface>>,
    runs: u32,
    reach: f64,
}

/// A point has each number as a share of its range.
pub(super) struct Search<'a> {
    numbers: &'a [FreeNumber],
    present: &'a [Option<f64>],
    most_runs: u32,
    /// The goals that are not held out.
    goals: Vec<Goal>,
    corrections: Vec<Correction>,
    /// Whether an earlier attempt has failed.
    is_a_retry: bool,
}

impl<'a> Search<'a> {
    pub fn after(
        plan: &'a Results,
        present: &'a [Option<f64>],
        rounds: impl Iterator<Item = (f64, &'a Results)>,
        is_a_retry: bool,
    ) -> Self {
        let goals = plan.goals().into_iter().filter(|goal| !goal.target.held_out).collect();
        let mut search = Self {
            numbers: &plan.experiment.numbers,
            present,
            most_runs: plan.experiment.runs,
            goals,
            corrections: Vec::new(),
            is_a_retry,
        };
        rounds.for_each(|(reach, round)| search.learn(round, reach));
        search
    }

    fn learn(&mut self, round: &Results, reach: f64) {
        let own = self.numbers.iter().zip(&round.experiment.numbers);
        let margin = |number: &FreeNumber| if number.whole { 0.5 } else { 0.0 };
        let region: Vec<[f64; 2]> = own
            .map(|(whole, own)| {
                [own.from - margin(own), own.to + margin(own)].map(|bound| whole.share_of(bound))
            })
            .collect();
        let most_degree = MOST_DEGREES[usize::from(reach < FIRST_REACH)];
        let surface = |goal: usize, part: usize| {
            let Goal { combination, parts, .. } = &self.goals[goal];
            let runs = round.rows_of(*combination).iter().filter_map(|row| {
                let values = self.numbers.iter().zip(round.experiment.values_in(row.run));
                let point: Vec<f64> =
                    values.map(|(number, value)| number.share_of(value)).collect();
                Some((
                    round.point_of(row.run),
                    parts[part].value_in(row)? - self.predict(goal, part, &point),
                ))
            });
            Surface::fit(
                &runs.collect::<Vec<_>>(),
                most_degree,
                RISKS[usize::from(reach <= FIRST_REACH)],
            )
        };
        let of_goal = |(index, goal): (usize, &Goal)| {
            (0..goal.parts.len()).map(|part| surface(index, part)).collect()
        };
        let surfaces = self.goals.iter().enumerate().map(of_goal).collect();
        self.corrections.push(Correction { region, surfaces, runs: round.experiment.runs, reach });
    }

    fn predict(&self, goal: usize, part: usize, point: &[f64]) -> f64 {
        let correction = |Correction { region, surfaces, .. }: &Correction| {
            surfaces[goal][part].at(|number| {
                let [low, high] = region[number];
                if low < high {
                    ((point[number] - low) / (high - low)).clamp(0.0, 1.0)
                } else {
                    0.5
                }
            })
        };
        self.corrections.iter().map(correction).sum()
    }

    /// Each goal's predicted distance, in tolerances.
    fn misses(&self, point: &[f64], gap: fn(&Part, f64) -> f64) -> impl Iterator<Item = f64> {
        self.goals.iter().enumerate().map(move |(index, goal)| {
            let gaps = goal
                .parts
                .iter()
                .enumerate()
                .map(|(nth, part)| gap(part, self.predict(index, nth, point)));
            goal.distance(gaps) / goal.target.tolerance
        })
    }

    /// Whether any round has seen a number move any target.
    pub fn matters(&self, number: usize) -> bool {
        self.has_a_term(|inputs| inputs.contains(&number))
    }

    fn acts_alone(&self, number: usize) -> bool {
        self.has_a_term(|inputs| inputs == [number])
    }

    fn has_a_term(&self, counts: impl Fn(&[usize]) -> bool) -> bool {
        let mut surfaces = self.corrections.iter().flat_map(|it| it.surfaces.iter().flatten());
        surfaces.any(|surface| surface.variance_of(&counts) > 0.0)
    }

    fn start(&self) -> Vec<f64> {
        self.numbers
            .iter()
            .zip(self.present)
            .map(|(number, now)| now.map_or(0.5, |now| number.share_of(now).clamp(0.0, 1.0)))
            .collect()
    }

    /// The point within some bounds that best meets the targets, and of several such, the nearest to the present values.
    fn best_within(&self, bounds: &[[f64; 2]]) -> Vec<f64> {
        let start = self.start();
        let fixed: Vec<f64> =
            start.iter().zip(bounds).map(|(now, [low, high])| now.clamp(*low, *high)).collect();
        let free: Vec<usize> = (0..start.len())
            .filter(|it| self.matters(*it) && bounds[*it][0] < bounds[*it][1])
            .collect();
        let point_at = |own: &[f64]| {
            let mut point = fixed.clone();
            free.iter().zip(own).for_each(|(it, share)| {
                point[*it] =
                    bounds[*it][0] + share.clamp(0.0, 1.0) * (bounds[*it][1] - bounds[*it][0])
            });
            point
        };
        let miss = |point: &[f64]| {
            self.misses(point, gap_to_the_middle).map(|miss| miss * miss).sum::<f64>()
        };
        // A surface smooths a threshold into a steep slope, on which it sees values that no run gives.
        // So a retry begins where the surface is flattest, and keeps near to that.
        let last = self.corrections.last().filter(|_| self.is_a_retry);
        let cost = |own: &[f64]| {
            let point = point_at(own);
            let nudged = |number: usize, by: f64| {
                let mut point = point.clone();
                point[number] += by;
                miss(&point)
            };
            let home = |it: usize| {
                last.map_or(start[it], |last| last.region[it][0].midpoint(last.region[it][1]))
            };
            let change: f64 = free.iter().map(|it| (point[*it] - home(*it)).powi(2)).sum();
            let steepness: f64 = match last.is_some_and(|last| last.reach == WHOLE) {
                true => free.iter().map(|it| nudged(*it, -NUDGE) + nudged(*it, NUDGE)).sum(),
                false => 0.0,
            };
            miss(&point) + steepness + COST_OF_CHANGE * change
        };
        point_at(&minimum(free.len(), &cost))
    }

    pub fn next(&self) -> Next {
        let count = self.numbers.len() as u32;
        let round = |numbers, runs: u32, reach| Next::Round {
            numbers,
            reach,
            runs: runs
                .clamp(Calibration::FEWEST_RUNS, self.most_runs.max(Calibration::FEWEST_RUNS)),
        };
        let Some(last) = self.corrections.last() else {
            return round(self.numbers.to_vec(), (12 * count).max(96), WHOLE);
        };
        let rounds = self.corrections.len();
        let widened = |[low, high]: &[f64; 2]| {
            [(1.5 * low - 0.5 * high).clamp(0.0, 1.0), (1.5 * high - 0.5 * low).clamp(0.0, 1.0)]
        };
        let best = self.best_within(&last.region.iter().map(widened).collect::<Vec<_>>());
        let is_flat = |goal: usize| {
            self.corrections
                .iter()
                .flat_map(|it| &it.surfaces[goal])
                .all(|it| it.variance_of(|_| true) == 0.0)
        };
        let is_stuck = self
            .misses(&best, Part::gap)
            .enumerate()
            .any(|(goal, miss)| miss > 0.5 && is_flat(goal));
        if last.reach > FIRST_REACH && rounds <= MOST_RETRIES && is_stuck {
            return round(self.numbers.to_vec(), 2 * last.runs, WHOLE);
        }
        if self.is_a_retry && last.reach == WHOLE && !(0..best.len()).all(|it| self.acts_alone(it))
        {
            // A number may act only where the others are right, as a deviation does near a threshold.
            let mut numbers = self.region_about(&best, LAST_REACH);
            (0..best.len())
                .filter(|it| !self.acts_alone(*it))
                .for_each(|it| numbers[it] = self.numbers[it].clone());
            return round(numbers, last.runs, FIRST_REACH);
        }
        let has_left = best
            .iter()
            .zip(&last.region)
            .any(|(share, [low, high])| !(low - 0.01..=high + 0.01).contains(share));
        if (last.reach <= LAST_REACH && !has_left) || rounds >= MOST_ROUNDS {
            return Next::Found { numbers: self.region_about(&best, 0.0), runs: last.runs };
        }
        let reach = if has_left { last.reach } else { last.reach * SHRINKING }.min(FIRST_REACH);
        let is_last = reach <= LAST_REACH || rounds + 1 == MOST_ROUNDS;
        round(
            self.region_about(&best, reach),
            (self.runs_needed(last) / if is_last { 1 } else { 4 }).max(32 + 4 * count),
            reach,
        )
    }

    fn runs_needed(&self, last: &Correction) -> u32 {
        let of_goal = |(goal, surfaces): (&Goal, &Vec<Surface>)| {
            goal.distance(surfaces.iter().map(|it| it.noise.sqrt())) / goal.target.tolerance
        };
        let noise = self.goals.iter().zip(&last.surfaces).map(of_goal).fold(0.0, f64::max);
        (ERRORS_IN_A_TOLERANCE * noise).powi(2).ceil() as u32
    }

    fn point_of(&self, found: &[FreeNumber]) -> Vec<f64> {
        self.numbers.iter().zip(found).map(|(whole, own)| whole.share_of(own.from)).collect()
    }

    pub fn closest_region(&self, found: &[FreeNumber]) -> Vec<FreeNumber> {
        self.region_about(&self.point_of(found), CLOSEST)
    }

    /// The numbers with bounds about a point. One that has not moved keeps its very value.
    fn region_about(&self, point: &[f64], reach: f64) -> Vec<FreeNumber> {
        let about = |((number, share), now): ((&FreeNumber, &f64), &Option<f64>)| {
            let bound = |share: f64| {
                now.filter(|now| {
                    (number.share_of(*now) - share).abs() < 1e-3
                        && (number.from..=number.to).contains(now)
                })
                .unwrap_or_else(|| number.at(share.clamp(0.0, 1.0)))
            };
            FreeNumber { from: bound(share - reach), to: bound(share + reach), ..number.clone() }
        };
        self.numbers.iter().zip(point).zip(self.present).map(about).collect()
    }

    /// Whether a number that matters can go a long way from some values with the targets still met, if the others make up for it.
    pub fn leaves_one_open(&self, found: &[FreeNumber]) -> bool {
        let slopes = |number: usize| -> Vec<f64> {
            let [below, above] = [-NUDGE, NUDGE].map(|by| {
                let mut point = self.point_of(found);
                point[number] += by;
                point
            });
            let parts = self.goals.iter().enumerate().flat_map(|(index, goal)| {
                (0..goal.parts.len()).map(move |part| (index, goal, part))
            });
            let slope = |(index, goal, part): (usize, &Goal, usize)| {
                let rise = self.predict(index, part, &above) - self.predict(index, part, &below);
                goal.distance([rise].into_iter()) / goal.target.tolerance / (2.0 * NUDGE)
            };
            parts.map(slope).collect()
        };
        // Gram and Schmidt's method leaves of each number's slopes what the earlier numbers cannot make up for.
        let mut units: Vec<Vec<f64>> = Vec::new();
        (0..found.len()).filter(|it| self.matters(*it)).any(|number| {
            let mut own = slopes(number);
            units.iter().for_each(|unit| _ = remove_along(&mut own, unit));
            let length = dot(&own, &own).sqrt();
            units.push(own.iter().map(|it| it / length).collect());
            length * LONG_WAY < 1.0
        })
    }
}

/// The gap to the middle half of a range, so that fresh runs are within the range too.
fn gap_to_the_middle(part: &Part, value: f64) -> f64 {
    let [low, high] = part.wanted;
    ((value - low.midpoint(high)).abs() - (high - low) / 4.0).max(0.0)
}

struct Cost<'a>(&'a dyn Fn(&[f64]) -> f64);

impl CostFunction for Cost<'_> {
    type Param = Vec<f64>;
    type Output = f64;
    type Error = Infallible;

    fn cost(&self, point: &Vec<f64>) -> Result<f64, Infallible> {
        Ok((self.0)(point))
    }
}

/// Where a cost is least in the unit cube. A polynomial can have several dips, so it tries twice.
fn minimum(dimensions: usize, cost: &dyn Fn(&[f64]) -> f64) -> Vec<f64> {
    let attempt = |seed: u64| {
        let [least, most] = [0.0, 1.0].map(|corner| Some(vec![corner; dimensions]));
        let cube = Constrained::new(
            Cost(cost),
            ConstraintSet::new().with_bounds(BoxBounds::new(least, most)),
        );
        let solver = BoundedCmaEs::<_, DenseMatrix>::new(seed, 0.3)
            .with_absolute_distribution_size_tolerance(1e-4);
        let ended =
            Executor::new(cube, solver, PopulationProgress::from_point(vec![0.5; dimensions]))
                .max_iter(GENERATIONS)
                .run()
                .ok()?;
        Some(ended.param().clone())
    };
    let found = (1..=2).filter(|_| dimensions > 0).filter_map(attempt);
    found.min_by(|a: &Vec<f64>, b| cost(a).total_cmp(&cost(b))).unwrap_or_default()
}

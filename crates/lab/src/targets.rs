//! How far results are from their targets.

mod sheet;
mod statement;

use sandtable_model::experiment::{Aim, Target};

use crate::results::Kind;
use crate::{Estimate, Results, Row, Slice, Table, rounded};
pub use sheet::{read_sheet, sheet_of};
pub use statement::{read_aim, read_statement};

pub const ABOUT_DISTANCES: &str = "A distance is how far the mean is from a value or a range, the mean gap along a curve, or the share of agents who would have to change their outcome.";

/// One target in one combination.
#[derive(Clone, Debug)]
pub(crate) struct Goal {
    pub title: String,
    pub target: Target,
    pub combination: usize,
    pub parts: Vec<Part>,
    /// What the sum of the parts' gaps is multiplied by.
    scale: f64,
}

/// One number that a target asks for: a value, a point of a curve, or an outcome's share.
#[derive(Clone, Debug)]
pub(crate) struct Part {
    pub wanted: [f64; 2],
    /// The columns that it is the sum of, with their weights.
    columns: Vec<(usize, f64)>,
    /// The columns by whose sum that is divided, if any.
    whole: Vec<usize>,
    kind: Kind,
}

/// How one target stands in one combination.
#[derive(Clone, Debug, PartialEq)]
pub struct Score {
    pub title: String,
    pub target: Target,
    /// What the runs gave, written as the target is.
    pub found: String,
    /// There is none if no run has a value.
    pub distance: Option<Estimate>,
}

impl Part {
    pub fn value_in(&self, row: &Row) -> Option<f64> {
        let sum = self
            .columns
            .iter()
            .map(|(column, weight)| Some(row.value(*column)? * weight))
            .sum::<Option<f64>>()?;
        let whole = self.whole.iter().map(|column| row.value(*column)).sum::<Option<f64>>()?;
        if self.whole.is_empty() { Some(sum) } else { (whole > 0.0).then(|| sum / whole) }
    }

    pub fn gap(&self, value: f64) -> f64 {
        (self.wanted[0] - value).max(value - self.wanted[1]).max(0.0)
    }
}

impl Goal {
    pub fn distance(&self, gaps: impl Iterator<Item = f64>) -> f64 {
        self.scale * gaps.sum::<f64>()
    }

    /// The interval is from the least distance to the greatest that the parts' own intervals allow.
    pub fn score(&self, results: &Results) -> Score {
        let estimate = |part: &Part| {
            let values: Vec<f64> = results
                .rows_of(self.combination)
                .iter()
                .filter_map(|row| part.value_in(row))
                .collect();
            part.kind.estimate(&values)
        };
        let estimates: Vec<Estimate> =
            self.parts.iter().map(estimate).collect::<Option<_>>().unwrap_or_default();
        let over_parts = |gap: fn(&Part, f64, [f64; 2]) -> f64| {
            self.distance(
                self.parts
                    .iter()
                    .zip(&estimates)
                    .map(|(part, it)| gap(part, it.mean, it.interval.unwrap_or([it.mean; 2]))),
            )
        };
        let distance = estimates.first().map(|first| Estimate {
            runs: first.runs,
            mean: over_parts(|part, mean, _| part.gap(mean)),
            interval: estimates.iter().any(|it| it.interval.is_some()).then(|| {
                let least = over_parts(|part, _, [low, high]| {
                    (part.wanted[0] - high).max(low - part.wanted[1]).max(0.0)
                });
                let most = over_parts(|part, _, [low, high]| part.gap(low).max(part.gap(high)));
                [least, most].map(|end| {
                    if matches!(self.parts[0].kind, Kind::Share) { end.min(1.0) } else { end }
                })
            }),
        });
        let found = match &estimates[..] {
            [only] => only.to_string(),
            _ => self.list(estimates.iter().map(|it| it.mean)),
        };
        Score { title: self.title.clone(), target: self.target.clone(), found, distance }
    }

    /// A value for each point or outcome that the target names.
    fn list(&self, values: impl Iterator<Item = f64>) -> String {
        match &self.target.aim {
            Aim::Curve(points) => points
                .iter()
                .zip(values)
                .map(|((seconds, _), value)| format!("{seconds} s: {}", rounded(value)))
                .collect::<Vec<_>>()
                .join("; "),
            Aim::Shares(shares) => shares
                .keys()
                .zip(values)
                .map(|(name, share)| format!("{name}: {:.0}%", 100.0 * share))
                .collect::<Vec<_>>()
                .join("; "),
            Aim::Value(_) | Aim::Range(..) => String::new(),
        }
    }

    pub fn wanted(&self) -> String {
        match self.target.aim {
            Aim::Shares(_) => self.list(self.parts.iter().map(|part| part.wanted[0])),
            _ => self.target.aim.to_string(),
        }
    }
}

impl Score {
    pub fn is_met(&self) -> bool {
        self.distance.is_some_and(|it| it.mean <= self.target.tolerance + 1e-12)
    }

    /// Whether the whole interval lies on one side of the tolerance.
    pub fn is_clear(&self) -> bool {
        let tolerance = self.target.tolerance;
        self.distance.is_some_and(|it| {
            it.runs > 1
                && it.interval.is_none_or(|[low, high]| low > tolerance || high <= tolerance)
        })
    }

    pub fn word(&self) -> &'static str {
        match (self.is_met(), self.is_clear()) {
            _ if self.distance.is_none() => "no run has a value",
            (true, true) => "clearly met",
            (true, false) => "met",
            (false, false) => "missed",
            (false, true) => "clearly missed",
        }
    }

    pub fn distance_text(&self) -> String {
        self.distance.map(|it| it.to_string()).unwrap_or_default()
    }
}

impl Results {
    pub(crate) fn goals(&self) -> Vec<Goal> {
        let (experiment, mut goals) = (&self.experiment, Vec::new());
        for (measure, target) in experiment.targets() {
            let Some((parts, scale)) = self
                .parts_of(&target.aim, &self.columns_of(measure))
                .filter(|(parts, _)| !parts.is_empty())
            else {
                continue;
            };
            for combination in self.combinations().filter(|it| target.holds_in(experiment, *it)) {
                let name = &experiment.measures[measure].name;
                let title = if experiment.factors.is_empty() {
                    name.clone()
                } else {
                    format!("{name} with {}", experiment.label(combination))
                };
                goals.push(Goal {
                    title,
                    target: target.clone(),
                    combination,
                    parts: parts.clone(),
                    scale,
                });
            }
        }
        goals
    }

    /// What an aim asks of a measure's columns, and the scale of its distance. None if the two do not fit.
    fn parts_of(&self, aim: &Aim, columns: &[usize]) -> Option<(Vec<Part>, f64)> {
        let last = *columns.last()?;
        let plain =
            |wanted, columns| Part { wanted, columns, whole: Vec::new(), kind: self.kind_of(last) };
        match aim {
            Aim::Value(value) => Some((vec![plain([*value; 2], vec![(last, 1.0)])], 1.0)),
            Aim::Range(low, high) => Some((vec![plain([*low, *high], vec![(last, 1.0)])], 1.0)),
            Aim::Curve(points) => {
                let time = |column: usize| {
                    if let Slice::At(seconds) = self.columns[column].slice {
                        Some(seconds)
                    } else {
                        None
                    }
                };
                let point = |(seconds, value): &(f64, f64)| {
                    let after = columns
                        .iter()
                        .position(|it| time(*it) >= Some(*seconds))
                        .unwrap_or(columns.len() - 1);
                    let [before, after] = [after.saturating_sub(1), after].map(|nth| columns[nth]);
                    let (start, end) = (time(before)?, time(after)?);
                    let share = if start < end {
                        ((seconds - start) / (end - start)).min(1.0)
                    } else {
                        1.0
                    };
                    let weights = [(before, 1.0 - share), (after, share)]
                        .into_iter()
                        .filter(|(_, weight)| *weight > 0.0);
                    Some(plain([*value; 2], weights.collect()))
                };
                Some((points.iter().map(point).collect::<Option<_>>()?, 1.0 / points.len() as f64))
            }
            Aim::Shares(shares) => {
                let column_of = |name: &String| {
                    columns
                        .iter()
                        .copied()
                        .find(|it| self.columns[*it].slice == Slice::Outcome(name.clone()))
                };
                let named: Vec<usize> = shares.keys().map(column_of).collect::<Option<_>>()?;
                let others: Vec<(usize, f64)> =
                    columns.iter().filter(|it| !named.contains(it)).map(|it| (*it, 1.0)).collect();
                let total: f64 = shares.values().sum();
                let share = |wanted: f64, own| Part {
                    wanted: [wanted; 2],
                    columns: own,
                    whole: columns.to_vec(),
                    kind: Kind::Share,
                };
                let whole = if others.is_empty() { total } else { 1.0 };
                let mut parts: Vec<Part> = shares
                    .values()
                    .zip(named)
                    .map(|(wanted, it)| share(wanted / whole, vec![(it, 1.0)]))
                    .collect();
                parts.extend((!others.is_empty()).then(|| share(1.0 - total, others)));
                // The total variation distance.
                Some((parts, 0.5))
            }
        }
    }

    /// How each target stands, in each combination that it holds for.
    pub fn scores(&self) -> Vec<Score> {
        self.goals().iter().map(|goal| goal.score(self)).collect()
    }

    pub fn targets_table(&self) -> Table {
        let header = ["target", "result", "distance", "tolerance", "wanted", "found", "source"]
            .map(str::to_owned)
            .into();
        let row = |goal: &Goal| {
            let score = goal.score(self);
            let title = if goal.target.held_out {
                format!("{} (held out)", goal.title)
            } else {
                goal.title.clone()
            };
            vec![
                title,
                score.word().to_owned(),
                score.distance_text(),
                goal.target.tolerance.to_string(),
                goal.wanted(),
                score.found,
                score.target.source,
            ]
        };
        [header].into_iter().chain(self.goals().iter().map(row)).collect()
    }
}

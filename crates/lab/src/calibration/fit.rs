//! What a calibration has found, in numbers and in words.

use sandtable_model::experiment::{FreeNumber, Vary};
use sandtable_model::{counted, limits};
use serde_json::json;

use super::{Calibration, Purpose};
use crate::targets::Score;
use crate::{Status, Table};

/// Values are near a target within so many tolerances.
const NEAR: f64 = 3.0;

#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    pub numbers: Vec<FittedNumber>,
    pub targets: Vec<FittedTarget>,
    pub runs: usize,
    pub failed_runs: usize,
    is_open: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FittedNumber {
    pub number: FreeNumber,
    pub before: Option<f64>,
    pub value: f64,
    /// Whether it clearly moves a target.
    pub matters: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FittedTarget {
    pub wanted: String,
    pub before: Score,
    /// It has no distance for a target that is held out.
    pub fitted: Score,
    pub fresh: Score,
}

impl Calibration {
    /// None until it is complete.
    pub fn fit(&self) -> Option<Fit> {
        let (before, fresh, best) =
            (self.stage(Purpose::Before)?, self.stage(Purpose::Fresh)?, self.best_attempt()?);
        let fitted = &self.stages[best].1;
        self.missing(u64::MAX).is_empty().then_some(())?;
        let (search, all) = (self.search(best), &self.plan.experiment.numbers);
        let number = |(index, number): (usize, &FreeNumber)| FittedNumber {
            number: number.clone(),
            before: self.present[index],
            value: fresh.experiment.numbers[index].from,
            matters: search.matters(index),
        };
        let target = |goal: &crate::targets::Goal| {
            let fitted = goal.score(fitted);
            let fitted =
                Score { distance: fitted.distance.filter(|_| !goal.target.held_out), ..fitted };
            FittedTarget {
                wanted: goal.wanted(),
                before: goal.score(before),
                fitted,
                fresh: goal.score(fresh),
            }
        };
        Some(Fit {
            numbers: all.iter().enumerate().map(number).collect(),
            targets: self.plan.goals().iter().map(target).collect(),
            runs: self.runs_made(),
            is_open: search.leaves_one_open(&fresh.experiment.numbers),
            failed_runs: self
                .stages
                .iter()
                .flat_map(|(_, stage)| &stage.rows)
                .filter(|row| row.status != Status::Done)
                .count(),
        })
    }
}

impl FittedNumber {
    fn has_moved(&self) -> bool {
        self.before != Some(self.value)
    }

    fn is_at_a_bound(&self) -> bool {
        self.matters && !(0.01..=0.99).contains(&self.number.share_of(self.value))
    }
}

fn names<'a>(numbers: impl Iterator<Item = &'a FittedNumber>) -> String {
    numbers.map(|it| it.number.vary.to_string()).collect::<Vec<_>>().join(", ")
}

impl Fit {
    fn fitted_targets(&self) -> impl Iterator<Item = &FittedTarget> {
        self.targets.iter().filter(|it| !it.fresh.target.held_out)
    }

    /// Whether the fresh runs meet every target that was not held out.
    pub fn is_met(&self) -> bool {
        self.fitted_targets().all(|it| it.fresh.is_met())
    }

    /// Whether quite different values would meet the targets as well.
    pub fn is_one_of_many(&self) -> bool {
        self.is_met() && self.is_open
    }

    /// The values that differ from the project's.
    pub fn changes(&self) -> Vec<(Vary, f64)> {
        self.numbers
            .iter()
            .filter(|it| it.has_moved())
            .map(|it| (it.number.vary.clone(), it.value))
            .collect()
    }

    /// What it comes to, in sentences. The first says whether the targets are met.
    pub fn findings(&self) -> Vec<String> {
        let (all, missed) = (
            self.fitted_targets().count(),
            self.fitted_targets().filter(|it| !it.fresh.is_met()).count(),
        );
        let targets = match all {
            1 => "the target".to_owned(),
            2 => "both targets".to_owned(),
            _ => format!("all {all} targets"),
        };
        let is_clear = self.fitted_targets().any(|it| !it.fresh.is_met() && it.fresh.is_clear());
        let is_near = |it: &FittedTarget| {
            it.fresh
                .distance
                .is_some_and(|distance| distance.mean < NEAR * it.fresh.target.tolerance)
        };
        let mut findings = vec![match missed {
            0 => format!("These values meet {targets} on fresh seeds."),
            _ if is_clear
                && self.fitted_targets().all(is_near)
                && !self.numbers.iter().any(FittedNumber::is_at_a_bound) =>
            {
                format!(
                    "These values come near, but miss {} on fresh seeds. Narrow the bounds about them, and calibrate again.",
                    counted(missed, "target")
                )
            }
            _ if is_clear => format!(
                "No values within the bounds were found that meet {targets}. These come nearest."
            ),
            _ => format!(
                "These values miss {} on fresh seeds, but perhaps only by chance. Allow more runs, or a wider tolerance.",
                counted(missed, "target")
            ),
        }];
        let at_bounds = names(self.numbers.iter().filter(|it| it.is_at_a_bound()));
        if missed > 0 && !at_bounds.is_empty() {
            findings.push(format!("Wider bounds may help for: {at_bounds}."));
        }
        if self.is_one_of_many() {
            findings.push(format!(
                "Many other values meet {targets} too. More targets would narrow them down."
            ));
        }
        match self.numbers.iter().filter(|it| !it.matters).count() {
            0 => {}
            idle if idle == self.numbers.len() => findings.push(
                "None of the numbers clearly moves a target. Let others move, or allow more runs."
                    .to_owned(),
            ),
            _ => findings.push(format!(
                "No clear effect on a target was seen for: {}.",
                names(self.numbers.iter().filter(|it| !it.matters))
            )),
        }
        let unset = names(self.numbers.iter().filter(|it| it.before.is_none()));
        if !unset.is_empty() {
            findings.push(format!("These have no single value now, and applying gives each one: {unset}. To keep them as they are, take them off the numbers that may move."));
        }
        let held_out: Vec<_> = self.targets.iter().filter(|it| it.fresh.target.held_out).collect();
        if !held_out.is_empty() {
            let met = held_out.iter().filter(|it| it.fresh.is_met()).count();
            findings.push(format!(
                "Targets that were held out of the fit, and are met: {met} of {}.",
                held_out.len()
            ));
        }
        let failed = if self.failed_runs > 0 {
            format!(", of which {} failed and were left out", self.failed_runs)
        } else {
            String::new()
        };
        findings.push(format!("It took {} runs{failed}.", limits::grouped(self.runs)));
        findings
    }

    /// A row for each number that matters or has moved.
    pub fn numbers_table(&self) -> Table {
        let header = ["number", "was", "fitted", "bounds"].map(str::to_owned).into();
        let row = |it: &FittedNumber| {
            let before = it.before.map(|it| it.to_string()).unwrap_or_default();
            vec![
                it.number.vary.to_string(),
                before,
                it.value.to_string(),
                format!("{} to {}", it.number.from, it.number.to),
            ]
        };
        [header]
            .into_iter()
            .chain(self.numbers.iter().filter(|it| it.matters || it.has_moved()).map(row))
            .collect()
    }

    /// A row for each target, with its three distances.
    pub fn distances_table(&self) -> Table {
        let header =
            ["distance to", "before", "on fitted seeds", "on fresh seeds", "tolerance", "result"]
                .map(str::to_owned)
                .into();
        let row = |FittedTarget { before, fitted, fresh, .. }: &FittedTarget| {
            let fitted =
                if fresh.target.held_out { "held out".to_owned() } else { fitted.distance_text() };
            vec![
                fresh.title.clone(),
                before.distance_text(),
                fitted,
                fresh.distance_text(),
                fresh.target.tolerance.to_string(),
                fresh.word().to_owned(),
            ]
        };
        [header].into_iter().chain(self.targets.iter().map(row)).collect()
    }

    /// A row for each target, with what the fresh runs gave.
    pub fn values_table(&self) -> Table {
        let header = ["value of", "wanted", "before", "on fresh seeds"].map(str::to_owned).into();
        let row = |it: &FittedTarget| {
            vec![
                it.fresh.title.clone(),
                it.wanted.clone(),
                it.before.found.clone(),
                it.fresh.found.clone(),
            ]
        };
        [header].into_iter().chain(self.targets.iter().map(row)).collect()
    }

    pub fn json(&self) -> serde_json::Value {
        let score = |score: &Score| {
            score.distance.map(|it| json!({"distance": it.mean, "interval": it.interval, "runs": it.runs, "met": score.is_met(), "found": score.found}))
        };
        let number = |it: &FittedNumber| json!({"name": it.number.vary.to_string(), "before": it.before, "value": it.value, "bounds": [it.number.from, it.number.to], "matters": it.matters});
        let target = |FittedTarget { wanted, before, fitted, fresh }: &FittedTarget| {
            json!({
                "name": fresh.title, "wanted": wanted, "tolerance": fresh.target.tolerance, "source": fresh.target.source,
                "held_out": fresh.target.held_out, "before": score(before), "fitted": score(fitted), "fresh": score(fresh),
            })
        };
        json!({
            "met": self.is_met(), "one_of_many": self.is_one_of_many(), "runs": self.runs, "findings": self.findings(),
            "numbers": self.numbers.iter().map(number).collect::<Vec<_>>(), "targets": self.targets.iter().map(target).collect::<Vec<_>>(),
        })
    }
}

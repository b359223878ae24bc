//! What a calibration has found, in numbers and in words.

use sandtable_model::experiment::{FreeNumber, Vary};
use sandtable_model::{counted, limits};
use serde_json::json;

use super::{Calibration, Purpose};
use crate::targets::Score;
use crate::{Status, Table, rounded};

/// The targets leave a number open if it can go through more than this share of its range.
const WIDE_LEEWAY: f64 = 0.35;
/// The most numbers whose leeway is worked out, since each takes a score of searches.
const MOST_LEEWAYS: usize = 12;

#[derive(Clone, Debug, PartialEq)]
pub struct Fit {
    pub numbers: Vec<FittedNumber>,
    pub targets: Vec<FittedTarget>,
    pub runs: usize,
    pub failed_runs: usize,
}

#[derive(Clone, Debug, PartialEq)]
pub struct FittedNumber {
    pub number: FreeNumber,
    pub before: Option<f64>,
    pub value: f64,
    /// Whether it clearly moves a target.
    pub matters: bool,
    /// About its least and its greatest value that meet the targets too, if the other numbers make up for it.
    pub leeway: Option<[f64; 2]>,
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
        let is_met =
            self.plan.goals().iter().all(|goal| goal.target.held_out || goal.score(fresh).is_met());
        let has_leeways =
            is_met && (0..all.len()).filter(|it| search.matters(*it)).count() <= MOST_LEEWAYS;
        let number = |(index, number): (usize, &FreeNumber)| FittedNumber {
            number: number.clone(),
            before: self.present[index],
            value: fresh.experiment.numbers[index].from,
            matters: search.matters(index),
            leeway: (has_leeways && search.matters(index)).then(|| search.leeway(index)).flatten(),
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

    fn is_open(&self) -> bool {
        self.leeway.is_some_and(|[low, high]| {
            self.number.share_of(high) - self.number.share_of(low) > WIDE_LEEWAY
        })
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
        let parts: usize = self.fitted_targets().map(|it| it.wanted.matches(';').count() + 1).sum();
        self.is_met()
            && (self.numbers.iter().any(FittedNumber::is_open)
                || self.numbers.iter().filter(|it| it.matters).count() > parts.max(MOST_LEEWAYS))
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
        let mut findings = vec![match missed {
            0 => format!("These values meet {targets} on fresh seeds."),
            _ if is_clear => format!(
                "No values within the bounds were found that meet {targets}. These come nearest."
            ),
            _ => format!(
                "These values miss {} on fresh seeds, but perhaps only by chance. Allow more runs, or a wider tolerance.",
                counted(missed, "target")
            ),
        }];
        let (at_bounds, open) = (
            names(self.numbers.iter().filter(|it| it.is_at_a_bound())),
            names(self.numbers.iter().filter(|it| it.is_open())),
        );
        if missed > 0 && !at_bounds.is_empty() {
            findings.push(format!("Wider bounds may help for: {at_bounds}."));
        }
        if self.is_one_of_many() {
            let which = if open.is_empty() { "the numbers" } else { &open };
            findings.push(format!(
                "Many other values meet {targets} too. More targets would narrow down {which}."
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
        let header =
            ["number", "was", "fitted", "bounds", "could also be"].map(str::to_owned).into();
        let row = |it: &FittedNumber| {
            let leeway = it.leeway.filter(|[low, high]| low < high).map(|[low, high]| {
                format!("about {} to {}", rounded(low.min(it.value)), rounded(high.max(it.value)))
            });
            let before = it.before.map(|it| it.to_string()).unwrap_or_default();
            vec![
                it.number.vary.to_string(),
                before,
                it.value.to_string(),
                format!("{} to {}", it.number.from, it.number.to),
                leeway.unwrap_or_default(),
            ]
        };
        let mut table: Table = [header]
            .into_iter()
            .chain(self.numbers.iter().filter(|it| it.matters || it.has_moved()).map(row))
            .collect();
        if table[1..].iter().all(|row| row.last().is_some_and(String::is_empty)) {
            table.iter_mut().for_each(|row| _ = row.pop());
        }
        table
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
        let number = |it: &FittedNumber| json!({"name": it.number.vary.to_string(), "before": it.before, "value": it.value, "bounds": [it.number.from, it.number.to], "matters": it.matters, "leeway": it.leeway});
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

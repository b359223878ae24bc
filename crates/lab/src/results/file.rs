//! The file that keeps results.

use sandtable_model::experiment::Experiment;
use serde::{Deserialize, Serialize};

use super::{Results, Row};

pub const EXTENSION: &str = "sandlab";
const VERSION: u64 = 2;

#[derive(Serialize, Deserialize)]
struct Envelope<T> {
    sandtable_results: u64,
    results: T,
}

impl Results {
    /// A refusal is worded to follow the file's name.
    pub fn read(text: &str) -> Result<Self, String> {
        let damaged = |cause: &dyn std::fmt::Display| {
            format!("does not hold whole results: {cause}. Run the experiment again.")
        };
        Self::refuse_if_newer(text)?;
        let Envelope::<Self> { results, .. } =
            serde_json::from_str(text).map_err(|it| damaged(&it))?;
        if results.is_sound() {
            Ok(results)
        } else {
            Err(damaged(&"its parts do not fit together"))
        }
    }

    pub(crate) fn is_sound(&self) -> bool {
        let (experiment, columns) = (&self.experiment, &self.columns);
        let fits = |row: &Row| {
            row.combination < self.traces.len()
                && row.run < experiment.runs
                && [0, columns.len()].contains(&row.values.len())
        };
        (1..=Experiment::MOST_RUNS).contains(&experiment.runs)
            && experiment.numbers.iter().all(|number| number.from <= number.to)
            && self.traces.len() <= Experiment::MOST_COMBINATIONS
            && self.traces.len() == experiment.combinations()
            && !self.traces.is_empty()
            && columns.iter().all(|it| it.measure < experiment.measures.len())
            && self.rows.iter().all(fits)
            && self.rows.is_sorted_by(|a, b| (a.combination, a.run) < (b.combination, b.run))
    }

    /// A newer file may hold anything, so only its version is read.
    pub(super) fn refuse_if_newer(text: &str) -> Result<(), String> {
        let after = text.split_once("\"sandtable_results\"").map_or("", |it| it.1);
        let mut numbers = after
            .trim_start()
            .trim_start_matches(':')
            .trim_start()
            .split(|it: char| !it.is_ascii_digit());
        match numbers.next().and_then(|it| it.parse::<u64>().ok()).filter(|it| *it > VERSION) {
            Some(version) => {
                Err(format!("holds results of version {version}. Open it with a newer Sandtable."))
            }
            None => Ok(()),
        }
    }

    /// About how long its text is at most, once it is complete.
    pub fn planned_bytes(&self) -> usize {
        const OF_A_ROW: usize = 130;
        const OF_A_VALUE: usize = 20;
        self.planned().saturating_mul(OF_A_ROW + OF_A_VALUE * self.columns.len())
    }

    pub fn text(&self) -> String {
        serde_json::to_string(&Envelope { sandtable_results: VERSION, results: self.whole() })
            .expect("results are plain data")
            + "\n"
    }
}

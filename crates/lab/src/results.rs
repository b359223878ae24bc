//! An experiment's results, whole or so far.

mod file;
mod reuse;
mod store;

use sandtable_model::experiment::{Across, Experiment};
use serde::{Deserialize, Serialize};

use crate::Visits;
use crate::statistics::{Difference, Estimate};
pub use file::EXTENSION;
pub use store::Store;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Results {
    /// The experiment's name.
    pub project: String,
    /// See [`fingerprint`](crate::fingerprint).
    pub fingerprint: String,
    pub name: String,
    /// The experiment as it was run.
    pub experiment: Experiment,
    /// The seed of each combination's first run. Each later run has the next.
    pub first_seed: u64,
    pub(crate) longest_s: f64,
    pub columns: Vec<Column>,
    /// The finished runs, by combination and then by run.
    pub rows: Vec<Row>,
    /// Where the agents have been in each combination, over its runs that did not fail.
    pub traces: Vec<Visits>,
    #[serde(skip)]
    pub(crate) surplus: reuse::Surplus,
}

/// One number of each run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Column {
    pub measure: usize,
    pub slice: Slice,
    /// Whether each agent gives 0 or 1.
    pub is_yes_or_no: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Slice {
    Whole,
    /// The sample at this time, in seconds.
    At(f64),
    Outcome(String),
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    pub combination: usize,
    /// Which run of its combination it is, counted from 0.
    pub run: u32,
    pub status: Status,
    pub seconds: f64,
    pub state_hash: String,
    /// A value for each column, unless the run has failed.
    pub values: Vec<Option<f64>>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Status {
    /// An event ended it, or it lasted its time. Stored results may have `TimedOut` for the latter.
    #[default]
    #[serde(alias = "TimedOut")]
    Done,
    /// The run failed for this reason, and has no measures.
    Failed(String),
}

impl Row {
    pub(crate) fn failed(self, reason: String) -> Self {
        Self { status: Status::Failed(reason), ..self }
    }

    pub fn value(&self, column: usize) -> Option<f64> {
        *self.values.get(column)?
    }
}

impl Status {
    pub fn word(&self) -> &'static str {
        match self {
            Self::Done => "done",
            Self::Failed(_) => "failed",
        }
    }

    /// Why the run failed, or else an empty text.
    pub fn reason(&self) -> &str {
        if let Self::Failed(reason) = self { reason } else { "" }
    }
}

impl Results {
    /// The plan with the runs of parts that were made from it. No run may be in two of them.
    pub fn joined<'a>(&self, parts: impl Iterator<Item = &'a Self>) -> Self {
        let mut whole = self.clone();
        for part in parts {
            whole.rows.extend_from_slice(&part.rows);
            whole.traces.iter_mut().zip(&part.traces).for_each(|(ours, theirs)| ours.add(theirs));
        }
        whole.rows.sort_by_key(|it| (it.combination, it.run));
        whole
    }

    fn position(&self, combination: usize, run: u32) -> Result<usize, usize> {
        self.rows.binary_search_by_key(&(combination, run), |it| (it.combination, it.run))
    }

    pub(crate) fn add(&mut self, row: Row, traces: Visits) {
        if let Err(position) = self.position(row.combination, row.run) {
            self.traces[row.combination].add(&traces);
            self.rows.insert(position, row);
        }
    }

    pub fn row(&self, combination: usize, run: u32) -> Option<&Row> {
        self.position(combination, run).ok().map(|it| &self.rows[it])
    }

    pub fn rows_of(&self, combination: usize) -> &[Row] {
        let start = |combination| self.rows.partition_point(|it| it.combination < combination);
        &self.rows[start(combination)..start(combination + 1)]
    }

    pub fn combinations(&self) -> std::ops::Range<usize> {
        0..self.traces.len()
    }

    pub fn seed_of(&self, row: &Row) -> u64 {
        self.first_seed.wrapping_add(row.run.into())
    }

    /// How many runs it has when it is complete.
    pub fn planned(&self) -> usize {
        self.traces.len() * self.experiment.runs as usize
    }

    fn is_complete(&self) -> bool {
        self.rows.len() == self.planned()
    }

    /// The count of runs in words, as in `58 of 60 runs, of which 2 failed`.
    pub fn tally(&self) -> String {
        let all = sandtable_model::counted(self.planned(), "run");
        let done = if self.is_complete() { all } else { format!("{} of {all}", self.rows.len()) };
        match self.rows.iter().filter(|it| it.status != Status::Done).count() {
            0 => done,
            failed => format!("{done}, of which {failed} failed"),
        }
    }

    pub fn title_of(&self, column: usize) -> String {
        let Column { measure, slice, .. } = &self.columns[column];
        let name = &self.experiment.measures[*measure].name;
        match slice {
            Slice::Whole => name.clone(),
            Slice::At(seconds) => format!("{name} at {seconds} s"),
            Slice::Outcome(outcome) => format!("{name}: {outcome}"),
        }
    }

    pub fn columns_of(&self, measure: usize) -> Vec<usize> {
        (0..self.columns.len()).filter(|it| self.columns[*it].measure == measure).collect()
    }

    /// The columns that a summary shows: of a measure over time, only the last.
    pub fn main_columns(&self) -> Vec<usize> {
        let is_followed = |it: usize| {
            self.columns.get(it + 1).is_some_and(|next| next.measure == self.columns[it].measure)
        };
        (0..self.columns.len())
            .filter(|it| !(matches!(self.columns[*it].slice, Slice::At(_)) && is_followed(*it)))
            .collect()
    }

    pub fn values(&self, column: usize, combination: usize) -> Vec<f64> {
        self.rows_of(combination).iter().filter_map(|it| it.value(column)).collect()
    }

    /// The method follows from what the column measures, and never from its values.
    pub fn estimate(&self, column: usize, combination: usize) -> Option<Estimate> {
        let values = self.values(column, combination);
        match self.kind_of(column) {
            Kind::Number => Estimate::of_mean(&values),
            Kind::Count => Some(Estimate::of_mean(&values)?.bounded(0.0, f64::INFINITY)),
            Kind::Share => Estimate::of_share(&values),
        }
    }

    /// How much more the second combination has than the first, over the seeds for which both have a value.
    pub fn difference(&self, column: usize, [first, second]: [usize; 2]) -> Option<Difference> {
        let paired =
            |row: &Row| Some([row.value(column)?, self.row(second, row.run)?.value(column)?]);
        let mut difference = Difference::of_pairs(self.rows_of(first).iter().filter_map(paired))?;
        if let Kind::Share = self.kind_of(column) {
            difference.estimate = difference.estimate.bounded(-1.0, 1.0);
        }
        Some(difference)
    }

    fn kind_of(&self, column: usize) -> Kind {
        let Column { measure, is_yes_or_no, .. } = self.columns[column];
        match self.experiment.measures[measure].across {
            _ if !is_yes_or_no => Kind::Number,
            Across::Sum => Kind::Count,
            Across::Mean | Across::Least | Across::Most => Kind::Share,
        }
    }
}

/// What sort of value each run gives a column.
enum Kind {
    Number,
    /// For how many agents a condition holds.
    Count,
    /// For what part of them it holds, or whether it does for all, or for any.
    Share,
}

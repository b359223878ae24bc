//! An experiment's results, whole or so far.

mod charts;
mod file;
mod margins;
mod reuse;
mod store;

use sandtable_model::experiment::{Across, Experiment};
use serde::{Deserialize, Serialize};

use crate::Visits;
use crate::statistics::{Difference, Estimate};
pub(crate) use charts::{Chart, charts_of};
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
    /// The project's charts as they were, to tell what was never used. Version 1 has none.
    #[serde(default)]
    pub(crate) charts: Vec<Chart>,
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

    /// The plan alone.
    pub fn without_runs(&self) -> Self {
        let Self { project, fingerprint, name, experiment, columns, .. } = self;
        Self {
            project: project.clone(),
            fingerprint: fingerprint.clone(),
            name: name.clone(),
            experiment: experiment.clone(),
            columns: columns.clone(),
            rows: Vec::new(),
            traces: vec![Visits::default(); self.traces.len()],
            charts: Vec::new(),
            surplus: Default::default(),
            ..*self
        }
    }

    /// The combination and the run at a position, which is counted through all combinations.
    pub fn run_at(&self, nth: u64) -> (usize, u32) {
        let runs = u64::from(self.experiment.runs);
        ((nth / runs) as usize, (nth % runs) as u32)
    }

    pub(crate) fn lacks(&self, nth: u64) -> bool {
        let (combination, run) = self.run_at(nth);
        self.row(combination, run).is_none()
    }

    /// Takes over the targets of an experiment that has been edited since, if it runs as before.
    pub fn follow_targets(&mut self, edited: &Experiment) {
        if self.lags_behind(edited) {
            self.experiment.measures.clone_from(&edited.measures);
        }
    }

    /// Whether an experiment that runs as its own does has other targets or margins.
    pub fn lags_behind(&self, edited: &Experiment) -> bool {
        self.experiment.measures != edited.measures
            && self.experiment.as_it_runs() == edited.as_it_runs()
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

    pub(crate) fn is_complete(&self) -> bool {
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
        self.kind_of(column).estimate(&self.values(column, combination))
    }

    /// How many differences a reader could look at: of each main column, between each two combinations.
    pub fn comparisons(&self) -> usize {
        self.main_columns().len() * self.traces.len() * self.traces.len().saturating_sub(1) / 2
    }

    /// How much more the second combination has than the first, over the seeds for which both have a value.
    pub fn difference(&self, column: usize, [first, second]: [usize; 2]) -> Option<Difference> {
        let paired =
            |row: &Row| Some([row.value(column)?, self.row(second, row.run)?.value(column)?]);
        let mut difference = Difference::of_pairs(self.rows_of(first).iter().filter_map(paired))?;
        if let Kind::Share = self.kind_of(column) {
            difference.estimate = difference.estimate.bounded(-1.0, 1.0);
        }
        Some(difference.among(self.comparisons()))
    }

    pub(crate) fn kind_of(&self, column: usize) -> Kind {
        let Column { measure, is_yes_or_no, .. } = self.columns[column];
        match self.experiment.measures[measure].across {
            _ if !is_yes_or_no => Kind::Number,
            Across::Sum => Kind::Count,
            Across::Mean | Across::Least | Across::Most => Kind::Share,
        }
    }
}

/// What sort of value each run gives a column.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Kind {
    Number,
    /// For how many agents a condition holds.
    Count,
    /// For what part of them it holds, or whether it does for all, or for any.
    Share,
}

impl Kind {
    pub(crate) fn estimate(self, values: &[f64]) -> Option<Estimate> {
        match self {
            Self::Number => Estimate::of_mean(values),
            Self::Count => Some(Estimate::of_mean(values)?.bounded(0.0, f64::INFINITY)),
            Self::Share => Estimate::of_share(values),
        }
    }
}

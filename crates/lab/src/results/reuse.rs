//! Takes over finished runs, so that none is made twice and none is dropped.

use std::borrow::Cow;
use std::ops::Range;

use super::{Results, Row};

/// The finished runs beyond those that were asked for. They are in no table, but stay in the file.
///
/// The results' traces include them, since a sum cannot be taken apart.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Surplus {
    /// How many runs each combination was to have when they were made.
    runs: u32,
    rows: Vec<Row>,
}

impl Results {
    /// Whether a run of one is the same as that run of the other.
    pub(super) fn has_the_same_runs(&self, other: &Self) -> bool {
        (&self.fingerprint, self.first_seed, &self.columns, self.traces.len())
            == (&other.fingerprint, other.first_seed, &other.columns, other.traces.len())
    }

    /// How many runs have been made, whether or not they are asked for now.
    pub fn finished(&self) -> usize {
        self.rows.len() + self.surplus.rows.len()
    }

    /// Takes over the runs of earlier results, if they are the same runs and more of them. Gives how many it then has.
    pub fn resume(&mut self, earlier: &Self) -> usize {
        if self.has_the_same_runs(earlier) && earlier.finished() > self.finished() {
            let earlier = earlier.whole().into_owned();
            let (asked, rows) =
                earlier.rows.into_iter().partition(|row| row.run < self.experiment.runs);
            self.surplus = Surplus { runs: earlier.experiment.runs, rows };
            (self.rows, self.traces) = (asked, earlier.traces);
        }
        self.rows.len()
    }

    /// Asks for more runs of each combination, and takes those from the surplus that it has.
    pub(super) fn ask_for(&mut self, runs: u32) {
        self.experiment.runs = runs;
        self.rows.extend(self.surplus.rows.extract_if(.., |row| row.run < runs));
        self.rows.sort_by_key(|row| (row.combination, row.run));
    }

    /// The results with the surplus among their rows.
    pub(super) fn whole(&self) -> Cow<'_, Self> {
        if self.surplus.rows.is_empty() {
            return Cow::Borrowed(self);
        }
        let mut whole = self.clone();
        let Surplus { runs, rows } = std::mem::take(&mut whole.surplus);
        whole.experiment.runs = runs;
        whole.rows.extend(rows);
        whole.rows.sort_by_key(|row| (row.combination, row.run));
        Cow::Owned(whole)
    }

    /// Whether it has every finished run of the other.
    pub fn includes(&self, other: &Self) -> bool {
        let (ours, theirs) = (self.whole(), other.whole());
        theirs.rows.is_empty()
            || (self.has_the_same_runs(other)
                && theirs.rows.iter().all(|row| ours.row(row.combination, row.run) == Some(row)))
    }

    /// The runs that it lacks, counted through all combinations, in parts of at most this many.
    pub fn missing(&self, most: u64) -> Vec<Range<u64>> {
        self.missing_among(0..self.planned() as u64, most)
    }

    pub(crate) fn missing_among(
        &self,
        all: impl Iterator<Item = u64>,
        most: u64,
    ) -> Vec<Range<u64>> {
        let mut parts: Vec<Range<u64>> = Vec::new();
        for nth in all.filter(|nth| self.lacks(*nth)) {
            match parts.last_mut() {
                Some(part) if part.end == nth && nth - part.start < most => part.end += 1,
                _ => parts.push(nth..nth + 1),
            }
        }
        parts
    }
}

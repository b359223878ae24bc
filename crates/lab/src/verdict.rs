//! What the runs of a test have shown.

use sandtable_model::test::Test;
use sandtable_rehearsal::{Rehearsal, World};
use sandtable_runtime::AgentId;

/// Why one run did not meet its expectations.
#[derive(Clone, Debug, PartialEq)]
pub struct Miss {
    /// How many ticks had run when that was sure.
    pub ticks: u64,
    pub seconds: f64,
    pub agent: Option<AgentId>,
    pub reason: String,
    /// An error fails its test, whatever the share.
    pub is_error: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// Each seed, in order.
    pub runs: Vec<(u64, Option<Miss>)>,
    share: f64,
    at_most: Option<f64>,
}

impl Miss {
    pub(crate) fn new<W: World>(
        rehearsal: &Rehearsal<W>,
        agent: Option<AgentId>,
        reason: String,
    ) -> Self {
        Self {
            ticks: rehearsal.runtime.ticks(),
            seconds: rehearsal.seconds(),
            agent,
            reason,
            is_error: false,
        }
    }

    pub(crate) fn error<W: World>(rehearsal: &Rehearsal<W>, reason: String) -> Self {
        Self { is_error: true, ..Self::new(rehearsal, None, reason) }
    }
}

impl std::fmt::Display for Miss {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "at {:.2} s, {}", self.seconds, self.reason)
    }
}

impl Verdict {
    pub(crate) fn new(test: &Test, runs: Vec<(u64, Option<Miss>)>) -> Self {
        Self { runs, share: test.share, at_most: test.at_most }
    }

    pub fn met(&self) -> usize {
        self.runs.iter().filter(|(_, miss)| miss.is_none()).count()
    }

    /// The least and the most runs that are to meet the expectations. 0.07 of 100 is not quite 7 in floats.
    fn bounds(&self) -> [usize; 2] {
        let runs = self.runs.len() as f64;
        [(self.share * runs - 1e-9).ceil(), (self.at_most.unwrap_or(1.0) * runs + 1e-9).floor()]
            .map(|it| it as usize)
    }

    pub fn has_passed(&self) -> bool {
        let [least, most] = self.bounds();
        (least..=most).contains(&self.met()) && self.misses().all(|(_, it)| !it.is_error)
    }

    pub fn misses(&self) -> impl Iterator<Item = (u64, &Miss)> {
        self.runs.iter().filter_map(|(seed, miss)| Some((*seed, miss.as_ref()?)))
    }

    /// The runs to look at, each with its reason. Errors come first; where too many met the expectations, it is those.
    pub fn culprits(&self) -> Vec<(u64, Option<&Miss>)> {
        let has_error = self.misses().any(|(_, it)| it.is_error);
        let are_too_many = !has_error && self.met() > self.bounds()[1];
        let runs = self.runs.iter().map(|(seed, miss)| (*seed, miss.as_ref()));
        let mut culprits: Vec<_> =
            runs.filter(|(_, miss)| miss.is_none() == are_too_many).collect();
        culprits.sort_by_key(|(_, miss)| !miss.is_some_and(|it| it.is_error));
        culprits
    }
}

/// As in `47 of 50 runs; needs 45`.
impl std::fmt::Display for Verdict {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        let ([least, most], runs) = (self.bounds(), self.runs.len());
        write!(f, "{} of {runs} runs; needs {least}", self.met())?;
        if most < runs {
            write!(f, " to {most}")?;
        }
        match self.misses().filter(|(_, it)| it.is_error).count() {
            0 => Ok(()),
            errors => write!(f, "; {errors} had an error"),
        }
    }
}

//! What the runs of a test have shown.

use sandtable_model::test::Test;
use sandtable_rehearsal::Rehearsal;
use sandtable_runtime::AgentId;

use crate::{Estimate, Visits};

/// Why one run did not meet its expectations.
#[derive(Clone, Debug, PartialEq)]
pub struct Miss {
    /// How many ticks had run when that was sure.
    pub ticks: u64,
    pub seconds: f64,
    pub agent: Option<AgentId>,
    pub reason: String,
    pub kind: MissKind,
}

/// The gravest comes first, and it is the one that a run is known by.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum MissKind {
    /// An error in the run, which fails its test whatever the share.
    Error,
    /// Someone whom an expectation is about never came. If that is so in every run, the test fails, whatever the share.
    Absence,
    /// The run gave no chance to measure a delay. That counts as an absence does.
    Untested,
    Unmet,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Verdict {
    /// Each seed in order, with how its run missed, if it did.
    pub runs: Vec<(u64, Option<Miss>)>,
    /// The parts of the charts that the runs have used.
    pub visits: Visits,
    /// How much work the runs were: their ticks, times their agents.
    pub agent_ticks: u64,
    pub(crate) share: f64,
    pub(crate) at_most: Option<f64>,
    pub(crate) margin: Option<f64>,
}

impl Miss {
    pub(crate) fn new(rehearsal: &Rehearsal, agent: Option<AgentId>, reason: String) -> Self {
        Self {
            ticks: rehearsal.runtime.ticks(),
            seconds: rehearsal.seconds(),
            agent,
            reason,
            kind: MissKind::Unmet,
        }
    }

    pub(crate) fn error(rehearsal: &Rehearsal, reason: String) -> Self {
        Self { kind: MissKind::Error, ..Self::new(rehearsal, None, reason) }
    }

    pub(crate) fn absence(rehearsal: &Rehearsal, reason: String) -> Self {
        Self { kind: MissKind::Absence, ..Self::new(rehearsal, None, reason) }
    }
}

impl std::fmt::Display for Miss {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        write!(f, "at {:.2} s, {}", self.seconds, self.reason)
    }
}

impl Verdict {
    pub(crate) fn new(test: &Test, runs: Vec<(u64, Option<Miss>)>) -> Self {
        Self {
            runs,
            visits: Visits::default(),
            agent_ticks: 0,
            share: test.share,
            at_most: test.at_most,
            margin: test.margin,
        }
    }

    pub fn met(&self) -> usize {
        self.runs.iter().filter(|(_, miss)| miss.is_none()).count()
    }

    /// The share of its runs that met the expectations.
    pub fn share_met(&self) -> Option<Estimate> {
        let met: Vec<f64> =
            self.runs.iter().map(|(_, miss)| f64::from(u8::from(miss.is_none()))).collect();
        Estimate::of_share(&met)
    }

    /// 0.07 of 100 is not quite 7 in floats.
    pub(crate) fn least_to_meet(share: f64, runs: usize) -> usize {
        (share * runs as f64 - 1e-9).ceil() as usize
    }

    /// The least and the most runs that are to meet the expectations.
    fn bounds(&self) -> [usize; 2] {
        let most = (self.at_most.unwrap_or(1.0) * self.runs.len() as f64 + 1e-9).floor();
        [Self::least_to_meet(self.share, self.runs.len()), most as usize]
    }

    pub fn has_passed(&self) -> bool {
        let [least, most] = self.bounds();
        (least..=most).contains(&self.met()) && !self.is_void()
    }

    fn count(&self, kind: MissKind) -> usize {
        self.misses().filter(|(_, miss)| miss.kind == kind).count()
    }

    /// Whether it has failed whatever its share.
    fn is_void(&self) -> bool {
        let untried = self.count(MissKind::Absence) + self.count(MissKind::Untested);
        self.count(MissKind::Error) > 0 || untried == self.runs.len()
    }

    pub fn misses(&self) -> impl Iterator<Item = (u64, &Miss)> {
        self.runs.iter().filter_map(|(seed, miss)| Some((*seed, miss.as_ref()?)))
    }

    /// The runs to look at, each with its reason. Errors come first; where too many met the expectations, it is those.
    pub fn culprits(&self) -> Vec<(u64, Option<&Miss>)> {
        let are_too_many = !self.is_void() && self.met() > self.bounds()[1];
        let runs = self.runs.iter().map(|(seed, miss)| (*seed, miss.as_ref()));
        let mut culprits: Vec<_> =
            runs.filter(|(_, miss)| miss.is_none() == are_too_many).collect();
        culprits.sort_by_key(|(_, miss)| miss.map(|it| it.kind));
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
        if let Some(share) = self.share_met().filter(|_| self.margin.is_some()) {
            write!(f, "; a share of {share}")?;
            if self.margin.is_some_and(|asked| share.margin() > asked) {
                write!(f, ", which is less sure than its margin asks")?;
            }
        }
        if let absences @ 1.. = self.count(MissKind::Absence) {
            write!(f, "; in {absences}, someone never came")?;
        }
        if let untested @ 1.. = self.count(MissKind::Untested) {
            write!(f, "; in {untested}, a delay could not be measured")?;
        }
        match self.count(MissKind::Error) {
            0 => Ok(()),
            errors => write!(f, "; {errors} had an error"),
        }
    }
}

//! Many runs of a scenario, in any [`World`](sandtable_rehearsal::World), and what they show: tests and experiments.
//!
//! Internal to Sandtable.

mod batch;
mod caveats;
mod experiment;
mod figures;
mod judging;
mod outputs;
mod report;
mod results;
mod rounding;
mod statistics;
mod tables;
mod verdict;
mod visits;

pub use batch::Batch;
pub use caveats::Inputs;
pub use experiment::{fingerprint, run, run_part};
pub use figures::{Figure, Series, Style, colour_of_series};
pub use judging::Judge;
pub use outputs::Export;
pub use results::{Column, EXTENSION, Results, Row, Slice, Status, Store};
pub use rounding::rounded;
pub use statistics::{Difference, Estimate, Finding};
pub use tables::Table;
pub use verdict::{Miss, MissKind, Verdict};
pub use visits::{Cell, ChartVisits, Visits};

//! Many runs of a scenario, in any [`World`](sandtable_rehearsal::World), and what they show: tests, experiments and calibrations.
//!
//! Internal to Sandtable.

mod batch;
mod calibration;
mod caveats;
mod coverage;
mod experiment;
mod figures;
mod judging;
mod numbers;
mod outputs;
mod report;
mod results;
mod rounding;
mod sensitivity;
mod statistics;
mod surface;
mod tables;
pub mod targets;
mod verdict;
mod visits;

pub use batch::Batch;
pub use calibration::{Calibration, Fit, FittedNumber, FittedTarget, calibrate};
pub use caveats::Inputs;
pub use experiment::{Worlds, fingerprint, run, run_part};
pub use figures::{Figure, Series, Style, colour_of_series};
pub use judging::Judge;
pub use numbers::{free_number, present_value, usual_numbers};
pub use outputs::Export;
pub use results::{Column, EXTENSION, Results, Row, Slice, Status, Store};
pub use rounding::rounded;
pub use sensitivity::{Effect, Ranking};
pub use statistics::{Difference, Estimate, Finding};
pub use tables::Table;
pub use verdict::{Miss, MissKind, Verdict};
pub use visits::{Cell, ChartVisits, Visits};

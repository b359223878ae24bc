//! Many runs of a scenario, in any [`World`](sandtable_rehearsal::World), and what they show: tests and experiments.
//!
//! Internal to Sandtable.

mod batch;
mod experiment;
mod figures;
mod judging;
mod report;
mod results;
mod statistics;
mod tables;
mod verdict;

pub use batch::Batch;
pub use experiment::{Bench, Cell, ChartTraces, Traces, fingerprint};
pub use figures::{Figure, Series, Style};
pub use judging::Judge;
pub use results::{Column, EXTENSION, Results, Row, Slice, Status};
pub use statistics::{Estimate, rounded};
pub use tables::Table;
pub use verdict::{Miss, Verdict};

/// From Okabe and Ito's palette, which colour-blind readers can tell apart. It reads on dark and on light.
pub fn colour_of_series(series: usize) -> [u8; 3] {
    const COLOURS: [[u8; 3]; 8] = [
        [0, 114, 178],
        [230, 159, 0],
        [0, 158, 115],
        [204, 121, 167],
        [86, 180, 233],
        [213, 94, 0],
        [140, 140, 140],
        [200, 190, 50],
    ];
    COLOURS[series % COLOURS.len()]
}

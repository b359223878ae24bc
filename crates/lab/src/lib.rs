//! Many runs of one scenario, in any [`World`](sandtable_rehearsal::World), and what they show.
//!
//! Internal to Sandtable.

mod batch;
mod judging;
mod verdict;

pub use batch::Batch;
pub use judging::Judge;
pub use verdict::{Miss, Verdict};

//! Something that can be picked up, carried and thrown.

use sandtable_planner::Position;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Item {
    /// Where it lies, where its carrier is, or where it will land.
    pub position: Position,
    pub carrier: Option<usize>,
    pub flight: Option<Flight>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Flight {
    pub from: Position,
    /// The ticks on which it was thrown and on which it lands.
    pub ticks: [u64; 2],
    pub(crate) thrower: usize,
}

impl Item {
    pub(crate) fn lying_at(position: Position) -> Self {
        Self { position, carrier: None, flight: None }
    }
}

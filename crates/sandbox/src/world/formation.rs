//! Where each member of a unit keeps, relative to the point that leads it along its route.

use std::f64::consts::FRAC_1_SQRT_2;

use serde::Serialize;

/// The share of the usual spacing that is kept in single file where the ground is tight.
const CLOSED_UP: f64 = 0.6;

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) enum Formation {
    File,
    Wedge,
    Line,
}

/// A member's place in a formation.
#[derive(Clone, Copy)]
pub(super) struct Slot {
    pub behind_m: f64,
    pub left_m: f64,
}

impl Formation {
    /// The place of one of a unit's members, counted from 0. `spread` runs from 0 in single file to 1 in the open.
    pub(super) fn slot(self, rank: usize, spacing_m: f64, spread: f64) -> Slot {
        let (row, side) = (rank.div_ceil(2) as f64, if rank % 2 == 1 { 1.0 } else { -1.0 });
        let [behind, left] = match self {
            Self::File => [rank as f64, 0.0],
            Self::Wedge => [row * FRAC_1_SQRT_2, side * row * FRAC_1_SQRT_2],
            Self::Line => [0.0, side * row],
        };
        let closed_up = if self == Self::File { behind } else { rank as f64 * CLOSED_UP };
        Slot {
            behind_m: (closed_up + (behind - closed_up) * spread) * spacing_m,
            left_m: left * spread * spacing_m,
        }
    }

    /// How far a unit of some size reaches to either side of its route.
    pub(super) fn reach_m(self, count: usize, spacing_m: f64) -> f64 {
        self.slot(count.saturating_sub(1), spacing_m, 1.0).left_m.abs()
    }
}

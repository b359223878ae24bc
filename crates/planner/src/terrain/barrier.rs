//! One thing that stands in the way, as an upright panel between two heights.

use crate::geometry::Segment;
use crate::{FLOOR_HEIGHT_M, Feature};

#[derive(Clone, Copy, Debug)]
pub(crate) struct Barrier {
    pub edge: Segment,
    pub floor: u8,
    /// The height of its lower edge above the ground.
    pub bottom_m: f64,
    pub top_m: f64,
    pub feature: Feature,
    pub solidity: Solidity,
    /// Its number among the barriers. Trees come last, and a tree's sides share one number.
    pub number: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Solidity {
    Solid,
    /// Solid, but routes leave it to local avoidance.
    Small,
    /// Solid while this door is not open.
    Leaf(usize),
    /// Above any body, so that it blocks only sight.
    Overhead,
}

impl Solidity {
    /// Whether a route must keep clear of it.
    pub fn is_planned(self) -> bool {
        matches!(self, Self::Solid | Self::Leaf(_))
    }
}

impl Barrier {
    pub(super) fn new(edge: Segment, floor: u8, heights_m: [f64; 2], feature: Feature) -> Self {
        let [bottom_m, top_m] = heights_m.map(|it| it + f64::from(floor) * FLOOR_HEIGHT_M);
        let solidity = match feature {
            _ if heights_m[0] > 0.0 => Solidity::Overhead,
            Feature::Door(door) => Solidity::Leaf(door),
            _ => Solidity::Solid,
        };
        Self { edge, floor, bottom_m, top_m, feature, solidity, number: 0 }
    }

    pub fn height_m(&self) -> f64 {
        self.top_m - self.bottom_m
    }
}

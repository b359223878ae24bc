//! A threat, for as long as one plan takes.

use std::cell::{Cell, OnceCell};

use glam::DVec3;

use crate::terrain::{Barrier, RadialIndex};
use crate::{Terrain, Threat};

/// A radial index takes about as long to make as this many sight lines take without it.
const LOOKS_WITHOUT_AN_INDEX: u32 = 400;

pub(super) struct ThreatView<'a> {
    terrain: &'a Terrain,
    eyes: DVec3,
    range_m: f64,
    looks: Cell<u32>,
    radial_index: OnceCell<RadialIndex>,
    screen: Cell<Option<Barrier>>,
}

impl<'a> ThreatView<'a> {
    pub fn new(terrain: &'a Terrain, threat: &Threat) -> Self {
        let (eyes, range_m) = (terrain.in_space(threat.eyes), threat.range_m);
        Self {
            terrain,
            eyes,
            range_m,
            looks: Cell::new(0),
            radial_index: OnceCell::new(),
            screen: Cell::new(None),
        }
    }

    #[inline(always)]
    pub fn sees(&self, head: DVec3) -> bool {
        self.eyes.distance_squared(head) <= self.range_m * self.range_m
            && match self.radial_index.get() {
                Some(radial_index) => radial_index.is_in_view(self.terrain, head),
                None => self.looks_at(head),
            }
    }

    /// The share of a short line at which it sees a head that moves along it, if it does between the line's ends.
    pub fn glimpse(&self, [from, to]: [DVec3; 2]) -> Option<f64> {
        let (along, offset) = (to - from, self.eyes - from);
        let nearest = offset.dot(along) / along.length_squared();
        let spare_m2 = self.range_m * self.range_m - (offset - along * nearest).length_squared();
        let half = (spare_m2 / along.length_squared()).sqrt();
        // The part that is in range. There is none if `half` is no number.
        let (first, last) = ((nearest - half).max(0.0), (nearest + half).min(1.0));
        (half > 0.0 && first < last).then_some(())?;
        let in_range = [first, last].map(|share| from.lerp(to, share));
        Some(first + (last - first) * self.terrain.glimpse(self.eyes, in_range, &self.screen)?)
    }

    #[inline(never)]
    fn looks_at(&self, head: DVec3) -> bool {
        self.looks.update(|it| it + 1);
        if self.looks.get() == LOOKS_WITHOUT_AN_INDEX {
            self.radial_index
                .get_or_init(|| RadialIndex::new(self.terrain, self.eyes, self.range_m));
        }
        self.terrain.is_in_view(self.eyes, head)
    }
}

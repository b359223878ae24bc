//! A threat, for as long as one plan takes.

use std::cell::{Cell, OnceCell};

use glam::DVec3;

use crate::terrain::RadialIndex;
use crate::{Terrain, Threat};

/// A radial index takes about as long to make as this many sight lines take without it.
const LOOKS_WITHOUT_AN_INDEX: u32 = 400;

pub(super) struct ThreatView<'a> {
    terrain: &'a Terrain,
    eyes: DVec3,
    range_m: f64,
    looks: Cell<u32>,
    radial_index: OnceCell<RadialIndex>,
}

impl<'a> ThreatView<'a> {
    pub fn new(terrain: &'a Terrain, threat: &Threat) -> Self {
        let (eyes, range_m) = (terrain.in_space(threat.eyes), threat.range_m);
        Self { terrain, eyes, range_m, looks: Cell::new(0), radial_index: OnceCell::new() }
    }

    #[inline(always)]
    pub fn sees(&self, head: DVec3) -> bool {
        self.eyes.distance_squared(head) <= self.range_m * self.range_m
            && match self.radial_index.get() {
                Some(radial_index) => radial_index.is_in_view(self.terrain, head),
                None => self.looks_at(head),
            }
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

//! Which barrier last hid one place from another. Agents look along much the same lines again and again.
//!
//! The remembered barrier is always tested, so this changes no answer, whoever has asked before.

use std::sync::atomic::AtomicU32;

use crate::geometry::Segment;

/// Lines whose ends are in the same squares of this side share an entry.
const SQUARE_M: f64 = 2.0;
const SLOTS_TO_A_BARRIER: usize = 16;
const MOST_SLOTS: usize = 1 << 20;

#[derive(Debug)]
pub(super) struct OccluderCache(Box<[AtomicU32]>);

impl OccluderCache {
    pub fn new(barriers: usize) -> Self {
        let slots = (barriers * SLOTS_TO_A_BARRIER).next_power_of_two().min(MOST_SLOTS);
        Self((0..slots).map(|_| AtomicU32::new(0)).collect())
    }

    #[inline]
    pub fn of(&self, line: Segment) -> &AtomicU32 {
        const ODD: [u64; 4] = [
            0x9e37_79b9_7f4a_7c15,
            0xc2b2_ae3d_27d4_eb4f,
            0x1656_67b1_9e37_79f9,
            0xd6e8_feb8_6659_fd93,
        ];
        let parts = [line.from.x, line.from.y, line.to.x, line.to.y].into_iter().zip(ODD);
        let mixed = parts.map(|(it, odd)| ((it / SQUARE_M) as i64 as u64).wrapping_mul(odd));
        &self.0[(mixed.fold(0, u64::wrapping_add) >> 40) as usize & (self.0.len() - 1)]
    }
}

//! Copies of a run from which any tick can be reached, in bounded memory.
//!
//! Far ones are spread over the whole run, and thin out as it grows. Near ones lie close together
//! where the author was last, so a step back costs the same after an hour as after a second.

use std::collections::BTreeMap;
use std::sync::Arc;

use crate::RunState;

const NEAR_TICKS: u64 = 16;
/// Ticks that run for the first time get fewer, since the author goes back to few of them.
const FRESH_TICKS: u64 = 64;
const WEIGHING_TICKS: u64 = 1_024;
const FIRST_FAR_TICKS: u64 = 256;
const MOST_NEAR: usize = 64;
const MOST_FAR: usize = 128;
/// The memory for the far checkpoints, and again for the near ones.
const MOST_BYTES: usize = 32 << 20;

/// Saved states to replay from. Each is from before its tick's interventions, so it still holds after a new one.
#[derive(Clone)]
pub(crate) struct Checkpoints {
    far: BTreeMap<u64, Arc<RunState>>,
    near: BTreeMap<u64, Arc<RunState>>,
    far_ticks: u64,
    furthest: u64,
    /// The weight of the heaviest state so far.
    weight: usize,
}

impl Checkpoints {
    pub fn new(first: &RunState) -> Self {
        let far = [(0, Arc::new(first.clone()))].into();
        Self {
            far,
            near: BTreeMap::new(),
            far_ticks: FIRST_FAR_TICKS,
            furthest: 0,
            weight: first.weight(),
        }
    }

    pub fn offer(&mut self, state: &RunState) {
        let tick = state.tick();
        let spacing = if tick > self.furthest { FRESH_TICKS } else { NEAR_TICKS };
        self.furthest = self.furthest.max(tick);
        if !tick.is_multiple_of(spacing) || self.near.contains_key(&tick) {
            return;
        }
        if spacing == FRESH_TICKS && (tick.is_multiple_of(WEIGHING_TICKS) || tick.is_power_of_two())
        {
            self.weight = self.weight.max(state.weight());
        }
        let (copy, room) = (Arc::new(state.clone()), (MOST_BYTES / self.weight.max(1)).max(2));
        if tick.is_multiple_of(self.far_ticks) {
            self.far.insert(tick, copy.clone());
        }
        while self.far.len() > room.min(MOST_FAR) {
            self.far_ticks *= 2;
            self.far.retain(|tick, _| tick.is_multiple_of(self.far_ticks));
        }
        self.near.insert(tick, copy);
        while self.near.len() > room.min(MOST_NEAR) {
            let furthest = self.near.keys().copied().max_by_key(|it| it.abs_diff(tick));
            self.near.retain(|it, _| Some(*it) != furthest);
        }
    }

    /// The latest checkpoint that is not after a tick.
    pub fn before(&self, tick: u64) -> &RunState {
        let latest =
            [&self.far, &self.near].into_iter().filter_map(|it| it.range(..=tick).next_back());
        latest.max_by_key(|it| it.0).expect("the first is never dropped").1
    }

    pub fn forget_after(&mut self, tick: u64) {
        self.furthest = tick;
        self.far.retain(|it, _| *it <= tick);
        self.near.retain(|it, _| *it <= tick);
    }
}

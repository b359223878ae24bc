//! Spreads agents that need not run on every tick over the ticks to come.

use std::collections::VecDeque;

use serde::{Deserialize, Serialize};

use crate::Fault;
use crate::code::MOST_FREQUENCY;

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct Schedule {
    /// Negative for frozen, 0 for every tick, and [`MOST_FREQUENCY`] for the longest period.
    pub frequency: i32,
    /// The tick of its next turn, unless it is frozen.
    pub next: Option<u64>,
    /// A tick on which it was due when its schedule changed. It keeps that turn.
    pub kept: Option<u64>,
    /// How many ticks its next turn stands for.
    pub gap: u32,
}

impl Schedule {
    #[inline]
    pub fn is_due(&self, tick: u64) -> bool {
        self.next == Some(tick) || self.kept == Some(tick)
    }

    pub fn ticks_since_turn(&self, tick: u64) -> u32 {
        let last = self.next.map(|next| next.saturating_sub(self.gap.into())).or(self.kept);
        tick.saturating_sub(last.unwrap_or(tick)).try_into().unwrap_or(u32::MAX)
    }
}

/// How many agents are booked for each tick after the current one.
#[derive(Clone, Debug, Default)]
pub(crate) struct Calendar(VecDeque<u32>);

impl Calendar {
    pub fn check(frequency: i32) -> Result<(), Fault> {
        match frequency {
            ..=MOST_FREQUENCY => Ok(()),
            _ => Err(Fault::new(format!(
                "an update frequency may be at most {MOST_FREQUENCY}, not {frequency}"
            ))),
        }
    }

    pub fn advance(&mut self) {
        self.0.pop_front();
    }

    /// Books the next turn on the least busy tick of its period, and the latest of those.
    pub fn book(&mut self, schedule: &mut Schedule, tick: u64, longest_period: u16) {
        self.release(schedule, tick);
        let Ok(frequency) = usize::try_from(schedule.frequency) else { return };
        let most = MOST_FREQUENCY as usize;
        let period = ((frequency * usize::from(longest_period) + most / 2) / most).max(1);
        let ahead = (1..=period)
            .rev()
            .min_by_key(|ahead| self.0.get(ahead - 1).copied().unwrap_or(0))
            .unwrap_or(1);
        (schedule.next, schedule.gap) = (Some(tick + ahead as u64), ahead as u32);
        self.add(ahead);
    }

    pub fn add(&mut self, ahead: usize) {
        if self.0.len() < ahead {
            self.0.resize(ahead, 0);
        }
        self.0[ahead - 1] += 1;
    }

    pub fn release(&mut self, schedule: &mut Schedule, tick: u64) {
        let ahead = schedule.next.take().and_then(|next| next.checked_sub(tick + 1));
        if let Some(count) = ahead.and_then(|ahead| self.0.get_mut(ahead as usize)) {
            *count -= 1;
        }
    }
}

//! The state behind `After`, `For`, `Becomes`, `Cooldown` and `Wait`. All of it is counted in whole ticks.

use crate::AgentId;

/// More ticks than any run lasts, and few enough to be scaled to another rate.
pub(crate) const MOST_TICKS: u64 = 1 << 46;

/// The fewest ticks that last so long. A time that is negative or NaN takes none.
pub(crate) fn ticks_in(seconds: f64, ticks_per_second: u16) -> u64 {
    // Without the allowance, rounding would make 0.14 s at 50 a second take 8 ticks.
    ((seconds * f64::from(ticks_per_second) - 1e-6).ceil() as u64).min(MOST_TICKS)
}

/// Counts the run's ticks, and not an agent's turns.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Stopwatch {
    counted: u64,
    running_since: Option<u64>,
}

impl Stopwatch {
    pub fn running(counted: u64, now: u64) -> Self {
        Self { counted, running_since: Some(now) }
    }

    pub fn read(self, now: u64) -> u64 {
        self.counted + self.running_since.map_or(0, |since| now - since)
    }

    pub fn set_running(&mut self, is_running: bool, now: u64) {
        *self = Self { counted: self.read(now), running_since: is_running.then_some(now) };
    }
}

/// One frame's timers. They are never cleared, but started anew where they come to matter.
#[derive(Clone, Debug, Default)]
pub(crate) struct Timers {
    /// How long the frame has been on its node, if that is a timed one.
    pub on_node: Stopwatch,
    /// Each `For` that last held and each `Becomes` that last did not, by key, with the reading of `on_node` when that began.
    pub marks: Vec<(u32, u64)>,
    /// How long its `Wait` has lasted and is to last, if that is its action.
    pub waited: Stopwatch,
    pub wait_ticks: u64,
}

impl Timers {
    pub fn ticks_marked(&self, key: u32, now: u64) -> Option<u64> {
        let (_, since) = self.marks.iter().find(|(other, _)| *other == key)?;
        Some(self.on_node.read(now).saturating_sub(*since))
    }

    /// Sets or clears a mark. One that is set already keeps its time.
    pub fn set_mark(&mut self, key: u32, is_set: bool, now: u64) {
        if !is_set {
            self.marks.retain(|(other, _)| *other != key);
        } else if self.ticks_marked(key, now).is_none() {
            self.marks.push((key, self.on_node.read(now)));
        }
    }
}

/// One agent's use of one condition that has a `Cooldown`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct CooldownKey {
    pub agent: AgentId,
    pub variant: u32,
    /// The hash of the condition's id.
    pub condition: u32,
}

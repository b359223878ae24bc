//! A time in a run, down to one event of a tick.

/// A time in a run. Later ones are greater.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment {
    pub tick: u64,
    /// The position of an event in the tick, or the greatest number for the end of the tick.
    pub(crate) event: u32,
}

impl Moment {
    pub(crate) fn after(tick: u64) -> Self {
        Self { tick, event: u32::MAX }
    }

    pub fn is_inside_a_tick(self) -> bool {
        self.event != u32::MAX
    }
}

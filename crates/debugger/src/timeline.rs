//! One course of a run, which can be wound to any tick.

use sandtable_rehearsal::{Line, ProbeDetail};

use crate::RunState;
use crate::checkpoints::Checkpoints;
use crate::intervention::Intervention;
use crate::run_state::TickEvent;

#[derive(Clone)]
pub(crate) struct Timeline {
    /// The run after a whole tick, and after the interventions at it.
    pub now: RunState,
    /// What the author did, in order, each with the number of ticks before it.
    pub interventions: Vec<(u64, Intervention)>,
    checkpoints: Checkpoints,
}

impl Timeline {
    /// A timeline at its start, and what the log says of the interventions before the first tick.
    pub fn new(first: RunState, interventions: Vec<(u64, Intervention)>) -> (Self, Vec<Line>) {
        let mut timeline =
            Self { checkpoints: Checkpoints::new(&first), now: first, interventions };
        let lines = apply_due(&mut timeline.now, &timeline.interventions);
        (timeline, lines)
    }

    /// A tick with no listener is much quicker.
    pub fn run_tick(&mut self, listener: Option<&mut dyn FnMut(TickEvent)>) -> Vec<Line> {
        let mut lines = match listener {
            Some(listener) => self.now.run_tick(ProbeDetail::Tries, listener),
            None => self.now.run_tick(ProbeDetail::Deeds, &mut |_| ()),
        };
        self.checkpoints.offer(&self.now);
        lines.extend(apply_due(&mut self.now, &self.interventions));
        lines
    }

    /// Moves to a tick, or to the run's end if that comes first.
    pub fn wind_to(&mut self, tick: u64) {
        if !(self.checkpoints.before(tick).tick()..=tick).contains(&self.now.tick()) {
            self.now = self.checkpoint_before(tick);
        }
        self.play_to(tick);
    }

    fn play_to(&mut self, tick: u64) {
        while self.now.tick() < tick && !self.now.rehearsal.is_over() {
            self.run_tick(None);
        }
    }

    /// A copy from which a tick can be reached, with [`apply_due`] after each tick.
    pub fn checkpoint_before(&self, tick: u64) -> RunState {
        let mut state = self.checkpoints.before(tick).clone();
        apply_due(&mut state, &self.interventions);
        state
    }

    /// How many interventions are not in the future.
    pub fn past(&self) -> usize {
        self.interventions.partition_point(|it| it.0 <= self.now.tick())
    }

    /// Adds an intervention that was just applied to `now`, and keeps those of the future that pass a test.
    pub fn branch(&mut self, new: Option<Intervention>, stays: fn(&Intervention) -> bool) {
        let (tick, future) = (self.now.tick(), self.interventions.split_off(self.past()));
        self.interventions.extend(new.map(|it| (tick, it)));
        self.interventions.extend(future.into_iter().filter(|it| stays(&it.1)));
        self.checkpoints.forget_after(tick);
    }

    /// Takes back the last intervention that is not in the future.
    pub fn take_back(&mut self) {
        let tick = self.now.tick();
        self.interventions.remove(self.past() - 1);
        self.checkpoints.forget_after(tick);
        self.now = self.checkpoint_before(tick);
        self.play_to(tick);
    }
}

pub(crate) fn apply_due(state: &mut RunState, all: &[(u64, Intervention)]) -> Vec<Line> {
    let tick = state.tick();
    let due = all[all.partition_point(|it| it.0 < tick)..].iter().take_while(|it| it.0 == tick);
    // After an earlier change, a later one may no longer make sense. It is passed over.
    due.flat_map(|(_, it)| state.apply(it).unwrap_or_default()).collect()
}

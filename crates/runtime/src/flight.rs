//! The flight recorder, which keeps a run's last minutes in little memory.
//!
//! It stores what the game said and not what it was asked, since a replay asks the same.

mod encoding;
mod guesses;

use std::collections::VecDeque;
use std::sync::Arc;

pub(crate) use encoding::{Reader, Writer, answer_of, progress_of};
pub(crate) use guesses::Op;
use serde::{Deserialize, Serialize};

use crate::code::Code;
use crate::state::State;
use crate::stored::json;
use crate::{AgentId, Snapshot};

pub(crate) const VERSION: u32 = 1;
/// How many whole segments are kept, besides the one that is being written.
const SEGMENTS: usize = 4;
const MOST_SEGMENT_BYTES: usize = 8 << 20;
/// A position is kept for one tick in so many.
pub(crate) const TICKS_BETWEEN_PLACES: u64 = 20;

/// A file's first line. The rest is the bytes of the segments.
#[derive(Serialize, Deserialize)]
pub(crate) struct Header {
    pub sandtable_flight: u32,
    pub library: String,
    pub charts: Arc<str>,
    pub snapshot: Snapshot,
}

#[derive(Clone, Debug)]
pub(crate) struct Flight {
    pub charts: Arc<str>,
    pub writer: Writer,
    /// How many agents had been stopped by faults when the game last asked.
    pub stops: u64,
    /// A bit for each agent's id, which is set if the agent is left out.
    left_out: Vec<u64>,
    segment_ticks: u64,
    /// The tick at which the open segment began, and its keyframe.
    open: (u64, Arc<Snapshot>),
    closed: VecDeque<(Arc<Snapshot>, Vec<u8>)>,
}

impl Flight {
    pub fn new(ticks: u64, charts: &str, stops: u64, (tick, keyframe): (u64, Snapshot)) -> Self {
        let (segment_ticks, open) =
            (ticks.div_ceil(SEGMENTS as u64).max(1), (tick, keyframe.into()));
        Self {
            charts: charts.into(),
            writer: Writer::new(),
            stops,
            left_out: Vec::new(),
            segment_ticks,
            open,
            closed: VecDeque::new(),
        }
    }

    #[inline(always)]
    pub fn leaves_out(&self, agent: AgentId) -> bool {
        self.left_out.get(agent.0 as usize / 64).is_some_and(|bits| bits >> (agent.0 % 64) & 1 == 1)
    }

    pub fn leaves_any_out(&self) -> bool {
        !self.left_out.is_empty()
    }

    pub fn leave_out(&mut self, agent: AgentId) {
        let word = agent.0 as usize / 64;
        self.left_out.resize(self.left_out.len().max(word + 1), 0);
        self.left_out[word] |= 1 << (agent.0 % 64);
        self.writer.left_out(agent);
    }

    pub fn needs_a_keyframe(&self, tick: u64) -> bool {
        tick - self.open.0 >= self.segment_ticks || self.writer.len() > MOST_SEGMENT_BYTES
    }

    /// The oldest segment's buffer serves the new one, so that a steady tick allocates nothing.
    pub fn begin_segment(&mut self, state: &State, keyframe: Snapshot) {
        let oldest = (self.closed.len() == SEGMENTS).then(|| self.closed.pop_front()).flatten();
        let bytes = self.writer.restart(oldest.map(|(_, buffer)| buffer).unwrap_or_default());
        self.closed
            .push_back((std::mem::replace(&mut self.open, (state.tick, keyframe.into())).1, bytes));
        // A file may begin with any segment.
        for agent in &state.agents {
            if self.leaves_out(agent.id) {
                self.writer.left_out(agent.id);
            }
        }
    }

    /// Begins anew, as what it holds can be played only in the library that it was recorded with.
    pub fn forget(&mut self, code: &Code, state: &State, keyframe: Snapshot) {
        if self.leaves_any_out() && code.check_that_agents_can_be_left_out().is_err() {
            self.left_out.clear();
        }
        self.begin_segment(state, keyframe);
        self.closed.clear();
    }

    pub fn file(&self, library: String) -> Vec<u8> {
        let snapshot =
            Snapshot::clone(self.closed.front().map_or(&self.open.1, |(keyframe, _)| keyframe));
        let header =
            Header { sandtable_flight: VERSION, library, charts: self.charts.clone(), snapshot };
        let mut file = (json(&header) + "\n").into_bytes();
        self.closed.iter().for_each(|(_, bytes)| file.extend(bytes));
        self.writer.copy_to(&mut file);
        file
    }
}

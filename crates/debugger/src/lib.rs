//! Rewinding, stepping, breakpoints, live edits, recordings and explanations, for any world.
//!
//! Internal to Sandtable. A run is decided by its project, its seed and what the author did to it,
//! so only those are kept for good. Any earlier moment is played again from the nearest checkpoint.

mod breakpoints;
pub mod cases;
mod checkpoints;
mod debugger;
mod deliveries;
mod display;
mod editing;
mod ghost;
mod headline;
mod intervention;
mod keeping;
mod live;
mod log;
mod matcher;
mod moment;
mod notes;
mod part;
mod playback;
mod recording;
mod run_state;
mod scoring;
mod timeline;
mod timers;
mod version;
pub mod why;
mod worker;

pub use breakpoints::{Breakpoint, MOST_HITS, Trigger};
pub use debugger::Debugger;
pub use deliveries::Delivery;
pub use display::shown;
pub use editing::{Edited, Streamed};
pub use ghost::{Divergence, Ghost, RunComparison};
pub use headline::Headline;
pub use intervention::Setting;
pub use keeping::{KeptRun, Suggestion};
pub use live::{Heard, LiveGame};
pub use log::{Lane, RunLog, Span};
pub use matcher::{Halt, StepCommand};
pub use moment::Moment;
pub use part::Part;
pub use playback::{Command, Playback, Report};
pub use recording::{EXTENSION, HistoryRecorder, Recording};
pub use run_state::{Forcing, RunState};
pub use sandtable_rehearsal::{Setup, WorldFactory};
pub use sandtable_runtime::probe::FrameRef;
pub use scoring::{Scorecard, ScoredMoment};
pub use timers::RunningTimer;
pub use worker::Worker;

/// What the debugger keeps of a run stays below this, besides the author's own inputs and edits.
pub const MOST_BYTES: usize = 160 << 20;

//! Rewinding, stepping, breakpoints, live edits, recordings and explanations, for any world.
//!
//! Internal to Sandtable. A run is decided by its project, its seed and what the author did to it,
//! so only those are kept for good. Any earlier moment is played again from the nearest checkpoint.

mod breakpoints;
pub mod cases;
mod checkpoints;
mod chronicle;
mod debugger;
mod editing;
mod ghost;
mod intervention;
mod lookout;
mod notes;
mod part;
mod recording;
mod reel;
mod showing;
mod take;
mod version;
pub mod why;

pub use breakpoints::{Breakpoint, MOST_HITS, Trigger};
pub use chronicle::{Chronicle, Lane, Span};
pub use debugger::Debugger;
pub use editing::Edited;
pub use ghost::{Ghost, Parting};
pub use intervention::{Forcing, Setting};
pub use lookout::{Halt, Moment, Step};
pub use part::Part;
pub use recording::{EXTENSION, Recording};
pub use sandtable_runtime::probe::FrameRef;
pub use showing::shown;
pub use take::Take;
pub use version::{Setup, Stage};

/// What the debugger keeps of a run stays below this, besides the author's own inputs and edits.
pub const MOST_BYTES: usize = 160 << 20;

//! A program running in a [`World`]: the run loop, its story, and a stand-in for projects with no world.
//!
//! Internal to Sandtable. Nothing here knows any particular world.

mod rehearsal;
mod stand_in;

pub use rehearsal::{Line, News, Rehearsal, Stop, World};
pub use stand_in::StandIn;

//! A program running in a [`World`]: the run loop, its story, and a stand-in for projects with no world.
//!
//! Internal to Sandtable. Nothing here knows any particular world.

mod deeds;
mod rehearsal;
mod stand_in;
mod witness;

pub use rehearsal::{Line, News, Rehearsal, Stop, World};
pub use stand_in::StandIn;

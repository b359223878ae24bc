//! A program running in a [`World`]: the run loop, its story, and a stand-in for projects with no world.
//!
//! Internal to Sandtable. Nothing here knows any particular world.

mod deeds;
mod forcing;
mod onlooker;
mod rehearsal;
mod stand_in;
mod witness;
mod world;

pub use forcing::Forced;
pub use onlooker::Onlooker;
pub use rehearsal::{Line, Probe, Rehearsal, Stop, Topic};
pub use stand_in::StandIn;
pub use world::{News, Percept, World};

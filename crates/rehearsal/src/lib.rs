//! A program running in a [`World`]: the run loop, its story, and the stand-ins for a project's own catalog.
//!
//! Internal to Sandtable. Nothing here knows any particular world.

mod bare_host;
mod deeds;
mod forcing;
mod onlooker;
mod playback;
mod rehearsal;
mod stop;
mod story;
mod understudy;
mod witness;
mod world;

pub use bare_host::BareHost;
pub use forcing::Forced;
pub use onlooker::Onlooker;
pub use playback::Playback;
pub use rehearsal::{Probe, Rehearsal};
pub use stop::{MOST_AGENTS, Stop};
pub use story::{Line, Topic};
pub use understudy::{Backing, Errand, Hand, Task, Understudy};
pub use world::{News, Percept, World};

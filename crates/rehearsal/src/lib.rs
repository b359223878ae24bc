//! A program running in a [`World`]: the run loop, its story, scenarios, and the stand-ins for a project's own catalog.
//!
//! Internal to Sandtable. Nothing here knows any particular world.

mod bare_host;
mod coverage;
mod event_recorder;
mod factory;
mod forcing;
pub mod lapses;
mod rehearsal;
mod run_view;
pub mod scenario;
mod stand_in_host;
mod stop;
mod story;
mod tallies;
mod world;

pub use bare_host::BareHost;
pub use coverage::Coverage;
pub use factory::{Setup, Source, Started, WorldFactory};
pub use forcing::Forced;
pub use rehearsal::{Probe, Rehearsal};
pub use run_view::RunView;
pub use stand_in_host::{ManualInput, MappedCall, MappedWorld, StandInHost, Task};
pub use stop::{MOST_AGENTS, Stop};
pub use story::{Line, Topic};
pub use world::{BodyView, Input, LogEntries, Percept, World};

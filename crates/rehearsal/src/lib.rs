//! A program running in a [`World`]: the run loop, its story, scenarios, and the stand-ins for a project's own catalog.
//!
//! Internal to Sandtable. Nothing here knows any particular world.

mod bare_host;
mod body_view;
mod coverage;
mod event_recorder;
mod explanation;
mod factory;
mod forcing;
mod input;
pub mod lapses;
mod last_tests;
mod launch;
mod rehearsal;
pub mod scenario;
mod scenario_world;
mod stand_in_host;
mod stop;
mod story;
mod tallies;
mod world;

pub use bare_host::BareHost;
pub use body_view::{BodyView, Condition, Percept};
pub use coverage::Coverage;
pub use event_recorder::ProbeDetail;
pub use explanation::{Explanation, Landmark};
pub use factory::{Setup, Source, WorldFactory};
pub use forcing::Forced;
pub use input::Input;
pub use last_tests::LastTests;
pub use launch::{Launch, Started};
pub use rehearsal::{Probe, Rehearsal, RunView};
pub use scenario_world::{ScenarioWorld, run_events};
pub use stand_in_host::{ManualInput, MappedCall, MappedWorld, StandInHost, Task};
pub use stop::{MOST_AGENTS, Stop};
pub use story::{Line, LogEntries, Topic};
pub use world::{ViewEncoder, World};

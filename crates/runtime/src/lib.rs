//! Runs a compiled [`Program`] of Behavior Transition Networks for many agents against a [`Host`].
//!
//! This is the crate that a game links. It reads no clock, file or global, so the same program,
//! seed and answers from the host give the same run. No program can make it panic or hang: every
//! loop has a budget, and a [`Fault`] stops one agent. `docs/behaviors.md` has the rules of a tick.

mod agent;
#[doc(hidden)]
pub mod code;
mod evaluate;
mod fault;
mod host;
mod inspect;
mod machine;
mod operators;
mod program;
mod pure;
mod random;
mod runtime;
mod schedule;
mod snapshot;
mod stack;
mod state;
mod trace;
mod value;

pub use agent::Status;
pub use fault::{Fault, Location};
pub use host::{ActionId, Host, HostCall, Progress};
pub use inspect::{AgentView, FrameView};
pub use program::Program;
pub use runtime::{Runtime, Spawn};
pub use snapshot::{Restart, Snapshot};
pub use trace::{Departure, Event, Site, Tracer};
pub use value::{AgentId, Choice, Handle, List, Value};

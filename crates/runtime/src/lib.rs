//! Runs a compiled [`Program`] of Behavior Transition Networks for many agents against a [`Host`].
//!
//! This is the crate that a game links. It reads no clock, file or global, so the same program,
//! seed and answers from the host give the same run. No program can make it panic or hang: every
//! loop has a budget, and a [`Fault`] stops one agent. `docs/behaviors.md` has the rules of a tick.
//!
//! ```
//! use sandtable_runtime::{Fault, Host, HostCall, Program, Runtime, Spawn, Value};
//!
//! /// A game whose catalog has one action, `Say(words: text)`.
//! struct Game(Vec<String>);
//!
//! impl Host for Game {
//!     fn call(&mut self, call: HostCall) -> Result<Value, Fault> {
//!         self.0.extend(call.arguments[0].as_text().map(str::to_owned));
//!         Ok(Value::Null)
//!     }
//! }
//!
//! # let project = sandtable_sketch::sketch(
//! #     r#"file behaviors/catalog.ron Catalog(actions: [(name: "Say", parameters: [(name: "words", type: "text")])])
//! #     behavior Challenge
//! #     [Say("Halt!")] -> [Say("Who goes there?")] -> end"#,
//! # );
//! # let library = sandtable_compiler::compile(&project, None).program.to_json();
//! // The text of `library.json`, from `sandtable export`. Its `Challenge` has two nodes, and each takes a tick.
//! let program = Program::from_json(&library)?;
//! let (mut runtime, mut game) = (Runtime::new(program, 7), Game(Vec::new()));
//! runtime.spawn(&Spawn::new("Challenge").name("sentry"))?;
//! runtime.tick(&mut game);
//! assert_eq!(game.0, ["Halt!"]);
//!
//! let saved = runtime.snapshot();
//! let (mut restored, _) = Runtime::restore(runtime.program().clone(), &saved, &mut game)?;
//! restored.tick(&mut game);
//! assert_eq!(game.0, ["Halt!", "Who goes there?"]);
//! # Ok::<(), Fault>(())
//! ```
//!
//! # What is promised
//!
//! A game that uses only what these pages show keeps working, unless a change is worth it to games, and then
//! the changelog gives the step to take. Stored libraries, snapshots and traces open in every later version.
//! Types marked `#[non_exhaustive]` may grow, and [`Host`] may gain methods that have a default. Items marked
//! `#[doc(hidden)]` are for Sandtable's own crates, and any version may change them.

#![warn(missing_docs)]

mod agent;
mod attachment;
mod binding;
mod bytecode;
mod capacity;
#[doc(hidden)]
pub mod code;
#[doc(hidden)]
pub mod detached;
mod engine;
mod event;
mod fault;
mod first_values;
mod flight;
#[doc(hidden)]
pub mod generated;
mod globals;
mod host;
mod inspect;
mod left_out;
mod library;
mod loss;
mod machine;
mod math;
mod message;
#[doc(hidden)]
pub mod occurrence;
mod operators;
mod printing;
#[doc(hidden)]
pub mod probe;
mod program;
mod pure;
mod random;
mod recorder;
mod runtime;
mod saved;
mod schedule;
mod snapshot;
mod spawn;
mod stack;
mod state;
mod storage;
mod stored;
mod timers;
mod trace;
mod tracer;
mod typed_call;
mod value;
#[doc(hidden)]
pub mod watch;

pub use agent::Status;
#[doc(hidden)]
pub use attachment::{Greeting, Order, PROTOCOL};
pub use attachment::{Link, LinkEvent};
#[doc(inline)]
pub use code::Site;
#[doc(hidden)]
pub use event::Departure;
pub use event::Event;
pub use fault::{Fault, Location};
#[doc(hidden)]
pub use globals::fold;
pub use host::{ActionId, Host, HostCall, Progress};
pub use inspect::{AgentView, FrameView};
pub use loss::Loss;
pub use program::Program;
pub use runtime::Runtime;
pub use snapshot::{Restart, Snapshot};
pub use spawn::Spawn;
pub use trace::Trace;
#[doc(hidden)]
pub use trace::{FlightPlayer, FlightRecording, Numbering, Player};
pub use tracer::Tracer;
pub use typed_call::{Answered, TypedAnswer, TypedArguments, TypedCall};
pub use value::{AgentId, Choice, Handle, List, Value};

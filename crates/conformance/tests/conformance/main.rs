//! One corpus of libraries and traces, replayed by the runtime of each language.
//!
//! The tests that need a toolchain besides Rust's are ignored, and `.ci/run` runs them.

mod c;
mod compiled_source;
mod corpus;
mod csharp;
mod damage;
mod exports;
mod godot;
mod js;
mod language;
mod live;
mod python;
mod rust;
mod words;

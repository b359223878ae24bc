//! The runtime for C. `include/sandtable.h` is written from these sources, and is its manual.

#![expect(unsafe_code, reason = "C hands over raw pointers")]
#![expect(clippy::unit_arg, reason = "work that cannot fail goes the same way as work that can")]

mod agents;
mod boundary;
mod commands;
mod debugging;
mod host;
mod library;
mod runtime;
mod value;
/// cbindgen:ignore
#[cfg(target_family = "wasm")]
mod web;

#[cfg(not(target_family = "wasm"))]
use sandtable_attach::Editor;
#[cfg(target_family = "wasm")]
use web::Editor;

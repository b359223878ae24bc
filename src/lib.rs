//! The application: its command line and its window.
//!
//! Internal: this is a library only so that tests can reach it.

mod after_action;
mod calibrating;
pub mod cli;
mod experimenting;
mod exporting;
mod importing;
#[cfg_attr(not(feature = "gui"), allow(dead_code, reason = "the window draws more than the SVG"))]
mod picture;
mod planning;
mod quoting;
mod recordings;
pub mod review;
pub mod templates;
pub mod testing;
#[cfg(feature = "gui")]
pub mod ui;

pub use sandtable_worlds as worlds;

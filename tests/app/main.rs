//! The application through its real binary and its window.

mod cli;
mod sample;
#[cfg(feature = "gui")]
mod window;

//! The application through its real binary and its window.

mod cli;
mod imports;
mod sample;
#[cfg(feature = "gui")]
mod window;

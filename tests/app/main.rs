//! The application through its real binary and its window.

mod cli;
#[cfg(feature = "gui")]
mod window;

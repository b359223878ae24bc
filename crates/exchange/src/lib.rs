//! Import and export, a module to a format.
//!
//! Internal to Sandtable. Nothing here writes to disk: an import gives a project in memory.

pub mod sbj;

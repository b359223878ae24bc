//! Import and export, a module to a format.
//!
//! Internal to Sandtable. An import gives a project in memory, and an export gives files, which are written apart.

mod book;
pub mod charts;
mod dot;
mod folder;
mod format;
pub mod game_catalog;
mod hosts;
pub mod maps;
mod markup;
pub mod sbj;
mod sheet;
mod source;
mod svg;
pub mod traces;
mod xml;

pub use folder::Files;
pub use format::{Export, Format};
pub use source::{Source, errors};
pub use svg::highlighted_chart;

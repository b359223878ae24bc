//! Imports SimBionic projects, and exports ours.
//!
//! Marks such as B2 name SimBionic's defects, as `docs/simbionic.md` lists them.

mod archive;
mod error;
mod export;
mod import;
mod vocabulary;

pub(crate) use archive::is_an_export;
pub use error::ImportError;
pub use export::export;
pub use import::{Imported, import};

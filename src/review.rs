//! What has changed between two versions of a project, for the command line and the window alike.

mod changes;
pub mod git;
pub mod page;
mod pairing;
mod phrases;
pub mod runs;
mod version;
pub mod wording;

pub use changes::{Change, Renaming, Review};
pub use version::Version;

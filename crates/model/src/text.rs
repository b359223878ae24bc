//! Documents to and from RON.
//!
//! serde and ron decide what a file means. They keep neither comments nor positions, so
//! [`outline`] reads the same text a second time for those.

mod comments;
mod decoding;
pub(crate) mod outline;
mod writing;

use crate::{Place, Problem};
pub use decoding::{Decoded, GuessedEncoding, decode};
use std::ops::Range;
pub(crate) use writing::write;

pub(crate) fn options() -> ron::Options {
    ron::Options::default()
        .with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
        .with_recursion_limit(4 * outline::MOST_DEPTH)
}

/// A problem whose file is not yet known.
pub(crate) struct Refusal(pub Range<usize>, pub String, pub String);

impl Refusal {
    pub fn of(self, path: &str) -> Problem {
        Problem::error("unreadable-file", Place::file(path).within(self.0), self.1, self.2)
    }
}

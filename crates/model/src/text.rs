//! Documents to and from RON.
//!
//! serde and ron decide what a file means. They keep neither comments nor positions, so
//! [`outline`] reads the same text a second time for those.

mod comments;
mod decoding;
mod locate;
mod outline;
mod reading;
mod writing;

pub use decoding::{Decoded, GuessedEncoding, decode};
pub use locate::{Locator, line_and_column};
pub(crate) use reading::{Refusal, claimed_kind, format_version, obstacle, read};
pub(crate) use writing::write;

fn options() -> ron::Options {
    ron::Options::default()
        .with_default_extension(ron::extensions::Extensions::IMPLICIT_SOME)
        .with_recursion_limit(4 * outline::MOST_DEPTH)
}

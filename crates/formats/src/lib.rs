//! Each reader, with what must hold of it whatever bytes it is given. Only tests and `fuzz/` use this.
//!
//! A reader says whether it took the bytes, and panics if a promise is broken. What it takes is also
//! put to use, as a file that passes its checks and fails later is the worse fault.

mod authored;
mod protocol;
mod stored;

use std::path::{Path, PathBuf};

pub use authored::put_to_use;

pub type Reader = fn(&[u8]) -> bool;

pub const READERS: [(&str, Reader); 16] = [
    ("expression", authored::expression),
    ("ron", authored::ron),
    ("roster", authored::roster),
    ("sbj", authored::sbj),
    ("map", authored::map),
    ("merge", authored::merge),
    ("targets", authored::targets),
    ("game", protocol::from_a_game),
    ("editor", protocol::from_the_editor),
    ("library", stored::library),
    ("snapshot", stored::snapshot),
    ("trace", stored::trace),
    ("recording", stored::recording),
    ("flight", stored::flight),
    ("catalog", stored::catalog),
    ("results", stored::results),
];

pub fn reader(name: &str) -> Reader {
    READERS.iter().find(|it| it.0 == name).unwrap_or_else(|| panic!("no reader is called {name}")).1
}

/// One of the files that are frozen at version 1.
pub fn frozen(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("version-1").join(name)
}

//! Fuzzes the reader that the variable `READER` names.

#![no_main]

use std::sync::LazyLock;

use sandtable_formats::{Reader, reader};

static READER: LazyLock<Reader> =
    LazyLock::new(|| reader(&std::env::var("READER").expect("set READER, or use fuzz/run")));

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    READER(bytes);
});

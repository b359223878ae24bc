//! What C programs do with the library is tested in the `conformance` crate.

use std::fs;

#[test]
fn the_header_is_the_one_that_cbindgen_writes() {
    let config = cbindgen::Config::from_file("cbindgen.toml").unwrap();
    let mut header = Vec::new();
    cbindgen::Builder::new()
        .with_config(config)
        .with_src("src/lib.rs")
        .generate()
        .unwrap()
        .write(&mut header);
    let header = String::from_utf8(header).unwrap();
    if std::env::var_os("SANDTABLE_REWRITE").is_some() {
        fs::write("include/sandtable.h", &header).unwrap();
    }
    let kept = fs::read_to_string("include/sandtable.h").unwrap().replace('\r', "");
    assert!(kept == header, "run this test with SANDTABLE_REWRITE=1");
}

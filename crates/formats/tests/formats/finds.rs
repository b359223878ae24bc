//! What the fuzzer has found, each cut down to what matters.

use sandtable_formats::reader;

#[test]
fn a_zero_is_refused_wherever_it_is_since_rewriting_can_move_it() {
    assert!(!reader("roster")(b"title;;;;;;;;;;;;;;;;\n\0\nname\nAda\n"));
    assert!(!reader("ron")(b"                    // \0\nMap()"));
}

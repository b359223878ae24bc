//! The catalog of built-in functions, against the runtime and the manual.

use std::collections::BTreeSet;

use sandtable_compiler::{compile, core_catalog};
use sandtable_runtime::code::{Core, Over, Pure, Watch};

#[test]
fn the_core_catalog_has_exactly_the_runtimes_functions() {
    let catalog = core_catalog();
    let actions = catalog.actions.iter().map(|it| it.name.as_str());
    let declared: BTreeSet<_> =
        actions.chain(catalog.predicates.iter().map(|it| &*it.name)).collect();
    // The compiler lowers these to others. `EventPart` is written with a dot.
    let lowered = ["Is", "Wait", "Join", "Leave", "Sends", "Takes", "Lapses", "Ends"];
    let all = [Pure::NAMES, Core::NAMES, Over::NAMES, Watch::NAMES, &lowered].concat();
    assert_eq!(declared, all.into_iter().filter(|name| *name != "EventPart").collect());
}

#[test]
fn the_manual_lists_every_built_in_function_with_its_signature() {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/expressions.md");
    let manual = std::fs::read_to_string(path).unwrap();
    let compiled = compile(&sandtable_sketch::sketch(""), None);
    assert_eq!(compiled.problems, []);
    for callable in compiled.symbols.callables().chain(compiled.symbols.watchables()) {
        let row = format!("| `{}` |", compiled.symbols.signature(callable));
        assert!(manual.contains(&row), "docs/expressions.md lacks {row}");
    }
}

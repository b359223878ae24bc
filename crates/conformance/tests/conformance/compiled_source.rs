//! The corpus as generated Rust source. It keeps one core busy for minutes, so its name has it begin early.

use std::fs;

use sandtable_runtime::Program;

use crate::corpus::CORPUS;
use crate::exports::{repository, run, scratch};
use crate::rust::cargo;

#[test]
#[ignore = "builds a crate outside the workspace, which takes a minute"]
fn generated_source_replays_the_corpus() {
    let folder = &scratch("generated");
    fs::create_dir_all(folder.join("src")).unwrap();
    let (mut modules, mut rows) = (String::new(), String::new());
    for (nth, library) in CORPUS.folders.iter().enumerate() {
        let program =
            Program::from_json(&fs::read_to_string(library.join("library.json")).unwrap());
        fs::write(folder.join(format!("src/library_{nth}.rs")), program.unwrap().rust_source())
            .unwrap();
        modules += &format!("mod library_{nth};\n");
        rows += &format!(
            "({library:?}, library_{nth}::FINGERPRINT, |it, words, at| library_{nth}::run(it, words, at)),\n"
        );
    }
    let main = include_str!("../../games/generated.rs");
    fs::write(
        folder.join("src/main.rs"),
        format!("{main}{modules}const LIBRARIES: &[Library] = &[{rows}];"),
    )
    .unwrap();
    fs::write(
        folder.join("Cargo.toml"),
        "[package]\nname = \"generated\"\nedition = \"2024\"\n[workspace]\n",
    )
    .unwrap();
    run(cargo(folder, "add sandtable-runtime --path").arg(repository().join("crates/runtime")));
    assert_eq!(run(&mut cargo(folder, "run")), CORPUS.verdict());
}

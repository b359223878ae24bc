//! The runtime crate, and the `rust` export as a crate outside the workspace.

use std::fs;
use std::path::Path;
use std::process::Command;

use sandtable_exchange::Format;
use sandtable_runtime::{Fault, Program, Trace};

use crate::corpus::{CORPUS, traces_in};
use crate::damage::DAMAGED;
use crate::exports::{
    self, PROJECTS, assert_example_ran, attempt, refusal, repository, run, scratch,
};

fn replay(folder: &Path) -> Result<(), Fault> {
    let library = fs::read_to_string(folder.join("library.json")).unwrap();
    let program = Program::from_json(&library)?;
    assert!(program.to_json() == library, "{folder:?} is written otherwise than it was read");
    traces_in(folder)
        .iter()
        .try_for_each(|it| Trace::read(&fs::read_to_string(it).unwrap())?.replay(&program))
}

#[test]
#[ignore = "records the whole corpus, which takes long"]
fn a_loaded_library_replays_what_the_compiled_one_recorded() {
    assert_eq!(CORPUS.folders.len(), PROJECTS.len() + 52 + 1 + 200 + 60 + 100 + 10);
    for folder in &CORPUS.folders {
        assert_eq!(replay(folder), Ok(()), "{folder:?}");
    }
}

#[test]
fn damage_is_refused() {
    for (folder, words) in &*DAMAGED {
        let fault = replay(folder).expect_err(words);
        assert!(fault.message().contains(words), "{folder:?}: {fault}");
    }
}

/// The crates outside the workspace share a target folder.
pub fn cargo(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO"));
    command.current_dir(folder).args(arguments.split(' ')).env("CARGO_PROFILE_DEV_DEBUG", "false");
    // The generated source is one large crate, which would otherwise keep one core busy in CI.
    command.env_remove("CARGO_PROFILE_DEV_CODEGEN_UNITS");
    command.env("CARGO_TARGET_DIR", Path::new(env!("CARGO_TARGET_TMPDIR")).join("outside"));
    command
}

#[test]
#[ignore = "builds a crate outside the workspace, which takes a minute"]
fn the_export_builds_outside_the_workspace_and_names_what_a_host_lacks() {
    let folder = &scratch("rust");
    for (nth, (_, project)) in PROJECTS.iter().enumerate() {
        let _ = fs::remove_dir_all(folder.join("examples/host"));
        exports::export(&project(), Format::Rust, folder);
        if nth == 0 {
            run(cargo(folder, "add sandtable-runtime --path")
                .arg(repository().join("crates/runtime")));
            assert_eq!(
                run(cargo(folder, "run --example replay").args(&CORPUS.folders)),
                CORPUS.verdict()
            );
            for (damaged, words) in &*DAMAGED {
                assert!(
                    refusal(cargo(folder, "run --example replay").arg(damaged)).contains(words)
                );
            }
        }
        let built = attempt(&mut cargo(folder, "build --examples"));
        let said = String::from_utf8_lossy(&built.stderr);
        assert!(built.status.success() && !said.contains("warning"), "{said}");
        assert_example_ran(folder, &run(&mut cargo(folder, "run --example host")));
    }
    exports::export(&exports::oddly_named(), Format::Rust, folder);
    let said = attempt(&mut cargo(folder, "build --examples")).stderr;
    assert!(String::from_utf8_lossy(&said).contains("missing: `class`, `n_2nd`"));

    exports::export(&exports::shop(), Format::Rust, folder);
    fs::copy(
        repository().join("examples/hosts/rust/main.rs"),
        folder.join("examples/host/main.rs"),
    )
    .unwrap();
    exports::assert_shop_ran(&run(&mut cargo(folder, "run --example host")));

    exports::export(&exports::shop(), Format::RustSource, folder);
    exports::assert_shop_ran(&run(&mut cargo(folder, "run --example host")));
    assert!(run(&mut cargo(folder, "run --example replay")).starts_with("Traces that match"));
}

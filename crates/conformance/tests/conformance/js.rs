//! The `js` export, in Node and in Chromium.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use sandtable_exchange::Format;

use crate::corpus::CORPUS;
use crate::damage::DAMAGED;
use crate::exports::{
    self, PROJECTS, assert_example_ran, assert_shop_ran, built_runtime, copy_files, refusal,
    repository, run, scratch,
};
use crate::live;

static RUNTIME: LazyLock<PathBuf> = LazyLock::new(|| built_runtime(Format::Js));

static TOOLS: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = scratch("node tools");
    let packages =
        "typescript@5 @types/node@20 @types/ws@8 ws@8 playwright-core@1 serve-handler@6 oxlint@1";
    run(Command::new("npm")
        .args(["install", "--silent", "--prefix"])
        .arg(&folder)
        .args(packages.split(' ')));
    folder.join("node_modules")
});

/// Gives an export its built runtime and the tools.
fn complete(folder: PathBuf) -> PathBuf {
    copy_files(&RUNTIME, &folder.join("runtime"));
    std::os::unix::fs::symlink(&*TOOLS, folder.join("node_modules")).unwrap();
    folder
}

fn node(folder: &Path, arguments: &str) -> Command {
    let mut command = Command::new("node");
    command.current_dir(folder).args(arguments.split(' '));
    command
}

fn check_types(folder: &Path, arguments: &str) {
    run(node(folder, "node_modules/typescript/bin/tsc --noEmit --checkJs --allowJs --skipLibCheck --module nodenext --target es2022").args(arguments.split(' ')));
}

#[test]
#[ignore = "needs Node"]
fn the_corpus_matches_and_damage_is_refused() {
    let folder = &complete(scratch("js replay"));
    exports::export(&exports::bare(), Format::Js, folder);
    assert_eq!(run(node(folder, "replay.js").args(&CORPUS.folders)), CORPUS.verdict());
    let said = refusal(node(folder, "replay.js").args(DAMAGED.iter().map(|it| &it.0)));
    assert_eq!(said.lines().count(), DAMAGED.len(), "{said}");
    for (line, (_, words)) in said.lines().zip(&*DAMAGED) {
        assert!(line.contains(words), "{line}");
    }
}

#[test]
#[ignore = "needs Node"]
fn each_export_runs_and_is_well_typed() {
    for (name, project) in PROJECTS {
        let folder = &complete(scratch(&format!("js {name}")));
        exports::export(&project(), Format::Js, folder);
        assert_example_ran(folder, &run(&mut node(folder, "host.js")));
        check_types(folder, "--strict --noImplicitAny false host.js replay.js index.d.ts");
    }
    run(Command::new("node")
        .current_dir(repository())
        .arg(TOOLS.join("oxlint/bin/oxlint"))
        .args(["--deny-warnings", "runtimes/js", "examples/hosts/js", "crates/conformance/games"]));
}

#[test]
#[ignore = "needs Node and Chromium"]
fn the_shop_plays_in_node_and_in_a_page_that_attaches() {
    let folder = &complete(scratch("js page"));
    exports::export(&exports::shop(), Format::Js, folder);
    copy_files(&repository().join("examples/hosts/js"), folder);
    assert_shop_ran(&run(&mut node(folder, "host.js")));
    check_types(folder, "--strict host.js page.js");

    fs::copy(live::source("slips.js"), folder.join("slips.js")).unwrap();
    let told = run(&mut node(folder, "slips.js"));
    let words = [
        "7.9, which is no int",
        "undefined, which is no float",
        "cannot be async",
        "needs a method `poll`",
        "7, which is no handle",
        "slow is not a whole",
        "undefined is not",
        "as an array",
        "await what",
    ];
    assert!(
        told.lines().count() == words.len()
            && told.lines().zip(words).all(|(line, words)| line.contains(words)),
        "{told}"
    );

    fs::copy(live::source("browser.js"), folder.join("browser.js")).unwrap();
    assert_shop_ran(&run(&mut node(folder, "browser.js")));
    live::Attached::start(&mut node(folder, "browser.js attach")).begin(&exports::shop());
}

#[test]
#[ignore = "needs Node"]
fn a_game_talks_to_its_agents_and_attaches() {
    let folder = &complete(live::export(Format::Js, "game.js", "game.js"));
    live::assert_talks(&mut node(folder, "game.js"));
    live::assert_attaches(&mut node(folder, "game.js"));
    check_types(folder, "--strict game.js");
}

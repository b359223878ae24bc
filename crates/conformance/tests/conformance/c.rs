//! The C library and the `c` export, with gcc, g++ and valgrind.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use sandtable_exchange::Format;

use crate::corpus::{CORPUS, traces_in};
use crate::damage::DAMAGED;
use crate::exports::{
    self, PROJECTS, assert_example_ran, assert_shop_ran, attempt, refusal, repository, run,
    scratch, target_folder,
};
use crate::live;

const STRICT: [&str; 5] = ["-Wall", "-Wextra", "-Wpedantic", "-Wno-unused-parameter", "-Werror"];

/// An export in which the README's commands have been run.
static BUILT: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = scratch("c runtime");
    exports::export(&exports::oddly_named(), Format::C, &folder);
    let mut make = command("make", &folder);
    run(make
        .arg("runtime")
        .env("SANDTABLE", repository())
        .env("CARGO_TARGET_DIR", target_folder()));
    assert!(run(command("make", &folder).arg("check")).contains("Traces that match: 1\n"));
    assert_example_ran(
        &folder,
        &run(command("sh", &folder).args(["-c", "make -s host && ./host"])),
    );
    folder
});

fn command(program: impl AsRef<std::ffi::OsStr>, folder: &Path) -> Command {
    let mut command = Command::new(program);
    command.current_dir(folder);
    command
}

/// As C against the static library, or as C++ against the shared one.
fn compiler(folder: &Path, sources: &[&str], is_cpp: bool) -> Command {
    let runtime = BUILT.join("runtime");
    let mut compiler = command(if is_cpp { "g++" } else { "gcc" }, folder);
    compiler.args(STRICT).arg("-I").arg(&runtime).args(["-I.", "-o", "host"]);
    if is_cpp {
        compiler
            .args(["-std=c++11", "-xc++"])
            .args(sources)
            .arg("-L")
            .arg(&runtime)
            .arg("-lsandtable_c");
        compiler.arg(format!("-Wl,-rpath,{}", runtime.display()));
    } else {
        compiler.arg("-std=c99").args(sources).arg(runtime.join("libsandtable_c.a")).args([
            "-lm",
            "-lpthread",
            "-ldl",
        ]);
    }
    compiler
}

fn valgrind(folder: &Path, program: &str) -> Command {
    let mut valgrind = command("valgrind", folder);
    valgrind.args([
        "-q",
        "--error-exitcode=99",
        "--leak-check=full",
        "--errors-for-leak-kinds=definite,indirect",
        program,
    ]);
    valgrind
}

fn arguments<'a>(folders: impl IntoIterator<Item = &'a PathBuf>) -> Vec<PathBuf> {
    folders
        .into_iter()
        .flat_map(|it| [vec![it.join("library.json")], traces_in(it)].concat())
        .collect()
}

#[test]
#[ignore = "needs gcc, make and the sources of locales"]
fn the_corpus_matches_also_where_a_comma_is_the_decimal_mark() {
    let (folder, all) = (&*BUILT, arguments(&CORPUS.folders));
    assert_eq!(
        run(command(folder.join("replay"), folder).args(&all).env("LC_ALL", "C")),
        CORPUS.verdict()
    );
    let locales = scratch("locales");
    run(command("localedef", &locales).args(["-i", "de_DE", "-f", "UTF-8", "./de_DE.UTF-8"]));
    let german = [("LOCPATH", locales.to_str().unwrap()), ("LC_ALL", "de_DE.UTF-8")];
    assert_eq!(run(command("locale", folder).arg("decimal_point").envs(german)), ",\n");
    assert_eq!(
        run(command(folder.join("replay"), folder).args(&all).envs(german)),
        CORPUS.verdict()
    );
}

#[test]
#[ignore = "needs gcc, make and valgrind"]
fn replaying_and_refusing_damage_misuse_no_memory() {
    let some = CORPUS.folders.iter().filter(|it| it.to_string_lossy().contains("random-19"));
    assert_eq!(run(valgrind(&BUILT, "./replay").args(arguments(some))), "Traces that match: 11\n");
    let said =
        refusal(valgrind(&BUILT, "./replay").args(arguments(DAMAGED.iter().map(|it| &it.0))));
    assert_eq!(said.lines().count(), DAMAGED.len(), "{said}");
    for (line, (_, words)) in said.lines().zip(&*DAMAGED) {
        assert!(line.contains(words), "{line}");
    }
}

#[test]
#[ignore = "needs gcc, g++, make and valgrind"]
fn each_export_builds_as_c_and_as_cpp_and_a_host_is_told_what_it_lacks() {
    let (folder, sources) = (&scratch("c"), &["host.c", "game.c", "catalog.c"]);
    for (_, project) in PROJECTS {
        ["host.c", "game.c"].iter().for_each(|it| drop(fs::remove_file(folder.join(it))));
        exports::export(&project(), Format::C, folder);
        run(&mut compiler(folder, sources, true));
        assert_example_ran(folder, &run(&mut command(folder.join("host"), folder)));
        run(&mut compiler(folder, sources, false));
        assert_example_ran(folder, &run(&mut valgrind(folder, "./host")));
    }
    exports::export(&exports::shop(), Format::C, folder);
    assert!(
        refusal(&mut command(folder.join("host"), folder))
            .contains("the host lacks `WalkTo(place: Place{Door,")
    );
    let said = attempt(&mut compiler(folder, sources, false)).stderr;
    assert!(String::from_utf8_lossy(&said).contains("game_walk_to"));

    for name in ["host.c", "game.c", "shop.h"] {
        fs::copy(repository().join("examples/hosts/c").join(name), folder.join(name)).unwrap();
    }
    run(&mut compiler(folder, sources, false));
    assert_shop_ran(&run(&mut valgrind(folder, "./host")));
}

#[test]
#[ignore = "needs gcc, make and valgrind"]
fn misuse_is_an_error_and_never_a_crash() {
    let folder = &scratch("c misuse");
    let story = r#"file behaviors/catalog.ron Catalog(predicates: [(name: "Ask", returns: "any")])
        global g: any
        a[g = Ask()] -> a
        catch: [g = ErrorMessage()] -> a"#;
    exports::export(&sandtable_sketch::sketch(story), Format::C, folder);
    fs::write(folder.join("misuse.c"), include_str!("../../../capi/tests/misuse.c")).unwrap();
    run(&mut compiler(folder, &["misuse.c"], false));
    assert_eq!(run(&mut valgrind(folder, "./host")), "All is as it should be.\n");
}

#[test]
#[ignore = "needs gcc, make and valgrind"]
fn a_game_talks_to_its_agents_and_attaches() {
    let folder = &live::export(Format::C, "game.c", "game.c");
    run(&mut compiler(folder, &["game.c"], false));
    live::assert_talks(&mut valgrind(folder, "./host"));
    live::assert_attaches(&mut command(folder.join("host"), folder));
}

#[test]
#[ignore = "needs gcc, make and LuaJIT"]
fn luajit_answers_through_a_pointer() {
    let folder = &live::export(Format::C, "game.lua", "game.lua");
    let printed = run(command("luajit", folder).arg("game.lua").arg(BUILT.join("runtime")));
    assert_eq!(printed, "report 1\nreport 1\n");
}

#[test]
#[ignore = "needs gcc and make"]
fn two_libraries_with_names_of_their_own_live_in_one_program() {
    let folder = &scratch("c names");
    // Both have every name of the shop's, so any that lacks its prefix clashes.
    for name in ["bakery", "dairy"] {
        exports::export_named(&exports::shop(), Format::C, Some(name), &folder.join(name));
    }
    let both =
        "#include \"bakery/catalog.h\"\n#include \"dairy/catalog.h\"\n#include \"bakery/host.c\"\n";
    fs::write(folder.join("both.c"), both).unwrap();
    let sources =
        ["both.c", "bakery/game.c", "bakery/catalog.c", "dairy/game.c", "dairy/catalog.c"];
    run(&mut compiler(folder, &sources, false));
    assert_example_ran(
        &folder.join("bakery"),
        &run(&mut command(folder.join("host"), &folder.join("bakery"))),
    );
}

#[test]
#[ignore = "needs CMake"]
fn cmake_builds_the_export_and_replays_its_traces() {
    let build = scratch("c by cmake");
    run(command("cmake", &BUILT).arg("-B").arg(&build));
    run(command("cmake", &build).args(["--build", "."]));
    assert!(run(command("ctest", &build).arg("--verbose")).contains("Traces that match: 1\n"));
    assert_example_ran(&BUILT, &run(&mut command(build.join("host"), &BUILT)));
}

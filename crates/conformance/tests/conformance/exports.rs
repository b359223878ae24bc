//! The projects that are exported, and the means to run what they export.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Output};
use std::sync::Mutex;

use sandtable_exchange::{Format, Source, traces};
use sandtable_model::{Project, Scenario};
use sandtable_runtime::{Program, Trace};

type Named = (&'static str, fn() -> Project);

pub const PROJECTS: [Named; 4] =
    [("sample", sample), ("shop", shop), ("odd", oddly_named), ("bare", bare)];

pub fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..").canonicalize().unwrap()
}

pub fn target_folder() -> &'static Path {
    Path::new(env!("CARGO_TARGET_TMPDIR")).parent().unwrap()
}

/// An empty folder outside the workspace, which stays for a look after a failure.
pub fn scratch(name: &str) -> PathBuf {
    let checkout = sandtable_runtime::code::key_of(env!("CARGO_MANIFEST_DIR"));
    let folder = std::env::temp_dir().join(format!("sandtable-conformance-{checkout:08x}/{name}"));
    let _ = fs::remove_dir_all(&folder);
    fs::create_dir_all(&folder).unwrap();
    folder
}

/// With one seed for each test, since an export runs them all.
pub fn sample() -> Project {
    let whole = Project::read(&repository()).unwrap();
    let mut sample = whole.clone();
    for (path, scenario) in whole.all::<Scenario>() {
        let mut scenario = scenario.clone();
        scenario.tests.iter_mut().for_each(|test| test.seeds = 1);
        sample.set(path, scenario);
    }
    sample
}

pub fn shop() -> Project {
    Project::read(&repository().join("examples/shop")).unwrap()
}

/// With no catalog at all.
pub fn bare() -> Project {
    sandtable_sketch::sketch("[None()] -> end")
}

/// Its one behavior calls each action once, on the first tick.
pub fn oddly_named() -> Project {
    let catalog = r#"file behaviors/catalog.ron Catalog(
        enums: [
            (name: "class", values: ["2nd", "a b", "a_b", "self", "say \"so\"", "Ж", "!", "?"]),
            (name: "Game", values: ["Game", "None", "value__"]), (name: "Value", values: ["a b"]),
            (name: "a b", values: ["c"]), (name: "a", values: ["b c"])],
        handles: [(name: "дверь"), (name: "Result"), (name: "string")],
        actions: [
            (name: "class", help: "Ends */ a comment \\\n#error \"\"\" </summary> {{stubs}} \u{202e} ??/", parameters: [
                (name: "agent", type: "class"), (name: "2nd", type: "text"), (name: "a b", type: "int"),
                (name: "a_b", type: "float"), (name: "self", type: "дверь"), (name: "int", type: "any")]),
            (name: "2nd", parameters: [(name: "game", type: "Game"), (name: "zero", type: "Value")]),
            (name: "a b"), (name: "a_b"), (name: "AB"), (name: "say \"so\" \\ {{behavior}} %s"), (name: "挨拶"),
            (name: "poll", lasting: true, parameters: [(name: "action", type: "vector"), (name: "this", type: "list")])],
        predicates: [
            (name: "Game", returns: "Game"), (name: "дверь", returns: "дверь"), (name: "new", returns: "text"),
            (name: "!", returns: "any", parameters: [(name: "", type: "Result"), (name: "?", type: "agent")]),
            (name: "call", returns: "list", parameters: [(name: "x", type: "a b"), (name: "y", type: "a")]),
            (name: "ToString", returns: "vector", parameters: [(name: "s", type: "string"), (name: "b", type: "bool")]),
            (name: "Equals", returns: "agent"), (name: "int", returns: "int"), (name: "float", returns: "float")],
    )"#;
    let chart = r#"behavior Main
        {class(`2nd`, "é\"", 1, 2.5, дверь(), `!`(null, Equals())); `2nd`(Game(), `Value`.`a b`); `a b`(); a_b(); AB(); `say "so" \\ {{behavior}} %s`(); 挨拶(); poll(ToString(null, new() == ""), call(c, `b c`) + [int(), float()])} -> end"#;
    let project = sandtable_sketch::sketch(&format!("{}\n{chart}", catalog.replace('\n', " ")));
    let problems = sandtable_compiler::compile(&project, None).problems;
    assert!(problems.iter().all(|it| !it.is_error()), "{problems:#?}");
    project
}

/// Each library's traces, which are the same in every language.
static RECORDED: Mutex<BTreeMap<String, BTreeMap<String, String>>> = Mutex::new(BTreeMap::new());

pub fn export(project: &Project, format: Format, folder: &Path) {
    export_named(project, format, None, folder);
}

pub fn export_named(project: &Project, format: Format, name: Option<&str>, folder: &Path) {
    let compiled = &sandtable_worlds::compile(project);
    let record = &|| {
        let mut recorded = RECORDED.lock().unwrap();
        let record = || {
            traces::record(project, compiled, sandtable_worlds::FACTORY, traces::USUAL_BYTES).files
        };
        recorded.entry(compiled.program.to_json()).or_insert_with(record).clone()
    };
    format
        .export(Source {
            project,
            compiled,
            name,
            record,
            test: &sandtable_model::training::Standing::of_unrun,
        })
        .unwrap()
        .write(folder, false)
        .unwrap();
}

#[track_caller]
pub fn attempt(command: &mut Command) -> Output {
    command.output().unwrap_or_else(|error| panic!("{command:?} cannot be run: {error}"))
}

/// What it prints. It must succeed.
#[track_caller]
pub fn run(command: &mut Command) -> String {
    let Output { status, stdout, stderr } = attempt(command);
    let (out, errors) = (String::from_utf8_lossy(&stdout), String::from_utf8_lossy(&stderr));
    assert!(status.success(), "{:?} failed:\n{out}\n{errors}", command.get_program());
    out.into_owned()
}

/// What it says on standard error. It must fail without crashing.
#[track_caller]
pub fn refusal(command: &mut Command) -> String {
    let Output { status, stderr, .. } = attempt(command);
    let errors = String::from_utf8_lossy(&stderr).into_owned();
    assert_eq!(status.code(), Some(1), "{errors}");
    errors
}

/// Fourteen customers come before closing time, and the six loaves on the shelf are not enough.
#[track_caller]
pub fn assert_shop_ran(printed: &str) {
    let mut rest = printed;
    for words in
        ["1: We are open!\n", "1: More bread, please!\n", "1: Closing time!\n", "Sold 14 loaves.\n"]
    {
        rest = rest
            .split_once(words)
            .unwrap_or_else(|| panic!("{words} is missing from:\n{printed}"))
            .1;
    }
}

/// An untouched host example answers with zeros, so in any language it must write the trace that such a host gives.
#[track_caller]
pub fn assert_example_ran(folder: &Path, printed: &str) {
    assert!(printed.ends_with("Ran 21 ticks. Sandtable opens host.sandtrace.\n"), "{printed}");
    let read = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    let trace = Trace::read(&read("host.sandtrace")).unwrap();
    assert_eq!(trace.ticks(), 20);
    assert_eq!(trace.replay(&Program::from_json(&read("library.json")).unwrap()), Ok(()));
    if read("library.json").contains("挨拶") {
        assert!(!printed.contains("stopped"), "{printed}");
        assert_eq!(
            printed.lines().filter(|it| it.starts_with("agent 1: ")).count(),
            8,
            "{printed}"
        );
    }
}

/// Builds a runtime with `runtimes/build`, and gives its folder.
pub fn built_runtime(format: Format) -> PathBuf {
    let mut build = Command::new(repository().join("runtimes/build"));
    run(build.arg(format.name()).env("PROFILE", "dev").env("CARGO_TARGET_DIR", target_folder()));
    target_folder().join("lib/sandtable").join(format.name())
}

pub fn copy_files(from: &Path, to: &Path) {
    fs::create_dir_all(to).unwrap();
    for file in fs::read_dir(from).unwrap().flatten() {
        fs::copy(file.path(), to.join(file.file_name())).unwrap();
    }
}

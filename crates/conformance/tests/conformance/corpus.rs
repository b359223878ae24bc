//! The libraries and traces that every runtime must agree on, each as the folder of an export.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use sandtable_exchange::{Format, sbj, traces};
use sandtable_model::Project;
use sandtable_rehearsal::BareHost;
use sandtable_runtime::{Program, Runtime, Spawn};
use sandtable_sketch::{CATALOG, network, sketch, stock_network, timed_network};

use crate::exports::{self, repository};
use crate::words::words;

/// A mixture, with correlated attributes that are often out of bounds, and one with a range of its own.
const MIXED: &str = r#"file behaviors/catalog.ron Catalog(attributes: [(name: "nerve"), (name: "luck"), (name: "age", default: 30, range: (16, 70))], actions: [(name: "Log", parameters: [(name: "value", type: "any")])])
    file populations/all.ron Population(attributes: [(name: "luck", mean: 0.5, deviation: 0.3)], parts: [(population: "old", weight: 1), (population: "young", weight: 2)])
    file populations/old.ron Population(attributes: [(name: "age", mean: 60, deviation: 12), (name: "nerve", mean: 0.8, deviation: 0.3)], correlations: [(of: "nerve", with: "age", is: -0.6)])
    file populations/young.ron Population(attributes: [(name: "age", mean: 20, deviation: 5)])
    [Log([nerve, luck, age])]
    behavior Second
    [Log([nerve, luck, age])]
    behavior Third
    [Log([nerve, luck, age])]"#;

pub struct Corpus {
    /// Each has `library.json` and `traces/`.
    pub folders: Vec<PathBuf>,
    pub trace_count: usize,
}

pub static CORPUS: LazyLock<Corpus> = LazyLock::new(|| {
    let root = exports::scratch("corpus");
    for (name, project) in exports::PROJECTS {
        exports::export(&project(), Format::Python, &root.join(name));
    }
    for (name, program) in conformance_cases() {
        write(
            &root.join(name),
            &program,
            &[conformance_trace(&program), traces::improvised(&program, 1)],
        );
    }
    for seed in 0..200 {
        let program = random_library(seed);
        write(
            &root.join(format!("random-{seed}")),
            &program,
            &[traces::improvised(&program, seed)],
        );
    }
    for seed in 0..60 {
        let program = timed_library(seed);
        write(&root.join(format!("timed-{seed}")), &program, &[traces::improvised(&program, seed)]);
    }
    for seed in 0..100 {
        let program = stock_library(seed);
        write(&root.join(format!("stock-{seed}")), &program, &[traces::improvised(&program, seed)]);
    }
    for seed in 0..10 {
        let [first, second] = [seed, seed + 1].map(stock_library);
        write(
            &root.join(format!("reloaded-{seed}")),
            &first,
            &[trace_with_a_reload(&first, &second)],
        );
    }
    let mixed = compiled(&sketch(MIXED));
    assert_eq!(mixed.code().population("all").unwrap().parts.len(), 2);
    write(
        &root.join("mixed"),
        &mixed,
        &[1, 2, 3, 4, 5, 6, 7, 8].map(|seed| traces::improvised(&mixed, seed)),
    );
    let folders = files_in(&root);
    let trace_count = folders.iter().map(|it| traces_in(it).len()).sum();
    Corpus { folders, trace_count }
});

impl Corpus {
    /// What every runner prints last.
    pub fn verdict(&self) -> String {
        format!("Traces that match: {}\n", self.trace_count)
    }
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let mut paths: Vec<_> = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()).collect();
    paths.sort();
    paths
}

pub fn traces_in(folder: &Path) -> Vec<PathBuf> {
    files_in(&folder.join("traces"))
}

fn compiled(project: &Project) -> Program {
    sandtable_compiler::compile(project, None).program
}

pub fn random_library(seed: u64) -> Program {
    compiled(&sketch(&format!("{}\n{}{}", CATALOG.replace('\n', " "), network(seed), words(seed))))
}

pub fn timed_library(seed: u64) -> Program {
    compiled(&sketch(&format!("{}\n{}", CATALOG.replace('\n', " "), timed_network(seed))))
}

pub fn stock_library(seed: u64) -> Program {
    compiled(&sketch(&format!("{}\n{}", CATALOG.replace('\n', " "), stock_network(seed))))
}

fn conformance_cases() -> Vec<(String, Program)> {
    let mut cases = files_in(&repository().join("crates/exchange/tests/conformance"));
    cases.retain(|it| it.extension().is_some_and(|it| it == "sbj"));
    assert_eq!(cases.len(), 52);
    let read = |path: &PathBuf| {
        let project = sbj::import(&fs::read(path).unwrap(), "Case").unwrap().project;
        (path.file_stem().unwrap().to_str().unwrap().to_owned(), compiled(&project))
    };
    cases.iter().map(read).collect()
}

/// The run whose lines the real SimBionic printed.
fn conformance_trace(program: &Program) -> String {
    let mut runtime = Runtime::new(program.clone(), 1);
    let mut host = BareHost::new(program, &["Fail".into()], |_, _: &str, _: &[_]| {});
    runtime.start_trace();
    runtime.spawn(&Spawn::new("Main").name("main")).unwrap();
    (0..24).for_each(|_| runtime.tick(&mut host));
    runtime.stop_trace()
}

fn trace_with_a_reload(first: &Program, second: &Program) -> String {
    let (mut runtime, mut trace) = (Runtime::new(first.clone(), 1), String::new());
    runtime.start_trace();
    first.code().authored_behaviors().for_each(|behavior| _ = runtime.spawn(&Spawn::new(behavior)));
    for (program, next) in [(first, second), (second, first), (first, first)] {
        let mut host = BareHost::new(program, &[], |_, _: &str, _: &[_]| {});
        (0..9).for_each(|_| runtime.tick(&mut host));
        runtime.reload(next.clone(), &mut host).unwrap();
        trace += &runtime.take_trace();
    }
    trace
}

pub fn write(folder: &Path, program: &Program, traces: &[String]) {
    fs::create_dir_all(folder.join("traces")).unwrap();
    fs::write(folder.join("library.json"), program.to_json()).unwrap();
    for (nth, trace) in traces.iter().enumerate() {
        fs::write(folder.join(format!("traces/{nth}.sandtrace")), trace).unwrap();
    }
}

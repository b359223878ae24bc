//! Exports projects to SimBionic, and compares what they do then with what they did before.

mod agents;
mod chains;
mod defects;
mod nashorn;
mod random;
mod refusals;
mod structure;
mod values;

use std::fs;

use sandtable_compiler::compile;
use sandtable_exchange::sbj::{export, import};
use sandtable_model::{Problem, Project};
use sandtable_sketch::sketch;

use crate::conformance::{files, read};
use crate::story::trace_of;

const CATALOG: &str = r#"file behaviors/catalog.ron Catalog(enums: [(name: "Pace", values: ["Walk", "Run"])], handles: [(name: "Door")], actions: [(name: "Log", parameters: [(name: "value", type: "any")]), (name: "Fail"), (name: "Wait", lasting: true)])"#;
const MOODS: &str = r#"file behaviors/descriptors.ron Descriptors(categories: [(name: "Mood", descriptors: [(name: "Calm"), (name: "Angry")])])"#;

fn project(text: &str) -> Project {
    sketch(&format!("{CATALOG}\n{text}"))
}

fn exported(project: &Project) -> Result<Vec<u8>, Vec<Problem>> {
    export(project, &compile(project, None))
}

/// Exports, checks the file, and compares its trace with the project's own, which it gives.
#[track_caller]
fn same_trace(project: &Project) -> String {
    let bytes = exported(project).unwrap_or_else(|problems| panic!("{problems:#?}"));
    let (xml, expected) = (structure::checked_xml(&bytes), trace_of(project, "Main", "Log"));
    let again = import(&bytes, "Again").unwrap();
    let errors: Vec<_> = again.report.iter().filter(|it| it.is_error()).collect();
    assert!(errors.is_empty(), "{errors:#?}\n{xml}");
    assert_eq!(trace_of(&again.project, "Main", "Log"), expected, "{xml}");
    nashorn::hand_in(&bytes, &expected);
    expected
}

/// The project must log this first, before and after it is exported.
#[track_caller]
fn check(text: &str, expected: &str) {
    let trace = same_trace(&project(text));
    let lines: Vec<&str> = trace.lines().take(expected.split(", ").count()).collect();
    assert_eq!(lines.join(", "), expected);
}

#[test]
#[ignore = "exports and imports many projects"]
fn all_52_cases_keep_the_traces_that_simbionic_printed() {
    let cases = files("tests/conformance", "sbj");
    assert_eq!(cases.len(), 52);
    let refused: Vec<_> =
        cases.iter().filter_map(|it| Some((it, exported(&read(it).project).err()?))).collect();
    assert!(refused.is_empty(), "{refused:#?}");
    for case in cases {
        let expected = fs::read_to_string(case.with_extension("expected")).unwrap();
        assert_eq!(same_trace(&read(&case).project), expected.replace('\r', ""), "{case:?}");
    }
}

#[test]
fn a_project_always_gives_the_same_bytes() {
    let text = "local n: int\na[Log(n)] -> <n = 1> -> (n > 0) -> (n > 1) -> end\na -> [Log([n])]";
    assert_eq!(exported(&project(text)).unwrap(), exported(&project(text)).unwrap());
}

#[test]
#[ignore = "reads SimBionic's own samples from ../shared, which are not ours to include"]
fn borrowed_simbionics_samples_keep_their_traces() {
    let traces = files("../../../shared/simbionic/sample-traces", "expected");
    assert_eq!(traces.len(), 16);
    let samples = traces[0].parent().unwrap().join("../samples");
    let mut project = read(&samples.join("JavaTestEngine.sbj")).project;
    // The behaviors that need Java or are refused go, and then those that need them.
    while let Err(problems) = exported(&project) {
        for problem in problems {
            println!("{}: {}", problem.place.file, problem.cause);
            project.replace(&problem.place.file, None);
        }
    }
    let again = import(&exported(&project).unwrap(), "Again").unwrap().project;
    structure::checked_xml(&exported(&project).unwrap());
    for path in traces {
        let behavior = path.file_stem().unwrap().to_str().unwrap();
        assert_eq!(
            trace_of(&again, behavior, "Say"),
            fs::read_to_string(&path).unwrap(),
            "{behavior}"
        );
    }
    let loops = read(&samples.join("LoopTest.sbj")).project;
    structure::checked_xml(&exported(&loops).unwrap());
}

//! Traces that the real SimBionic printed.

use std::fs;
use std::path::{Path, PathBuf};

use sandtable_exchange::sbj::{Imported, import};

use crate::story::trace;

pub fn files(folder: &str, extension: &str) -> Vec<PathBuf> {
    let entries = fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join(folder)).unwrap();
    let paths = entries.map(|entry| entry.unwrap().path());
    paths.filter(|path| path.extension().is_some_and(|it| it == extension)).collect()
}

pub fn read(path: &Path) -> Imported {
    import(&fs::read(path).unwrap(), "Test").unwrap()
}

#[test]
fn all_52_cases_match_line_for_line() {
    let cases = files("tests/conformance", "sbj");
    assert_eq!(cases.len(), 52);
    for case in cases {
        let (imported, expected) =
            (read(&case), fs::read_to_string(case.with_extension("expected")));
        assert!(imported.report.iter().all(|it| !it.is_error()), "{case:?}: {:?}", imported.report);
        assert_eq!(
            trace(&imported, "Main", "Log"),
            expected.unwrap().replace('\r', ""),
            "{case:?}"
        );
    }
}

#[test]
#[ignore = "reads SimBionic's own samples from ../shared, which are not ours to include"]
fn borrowed_the_16_sample_traces_match_line_for_line() {
    let traces = files("../../../shared/simbionic/sample-traces", "expected");
    assert_eq!(traces.len(), 16);
    let imported = read(&traces[0].parent().unwrap().join("../samples/JavaTestEngine.sbj"));
    for path in traces {
        let behavior = path.file_stem().unwrap().to_str().unwrap();
        assert_eq!(
            trace(&imported, behavior, "Say"),
            fs::read_to_string(&path).unwrap(),
            "{behavior}"
        );
    }
}

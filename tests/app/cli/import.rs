//! `import`, and `trace` on what it writes.

use std::fs::read_to_string;
use std::path::Path;

use super::{Desk, assert_says, files};

const SAMPLES: &str = "../shared/simbionic/samples";

fn imported(file: &str) -> Desk {
    let desk = Desk::new();
    let output = desk.run(&["import", file, "p"]);
    assert_eq!(output.code, 0, "{file}: {}", output.err);
    assert_says(&output.out, &["Imported"]);
    desk
}

#[test]
#[ignore = "runs the program many times"]
fn all_52_conformance_cases_match_line_for_line() {
    let cases = files("crates/exchange/tests/conformance", ".sbj");
    assert_eq!(cases.len(), 52);
    for case in cases {
        let traced = imported(&case).expect(0, "trace p Main --ticks 24 --print Log --fail Fail");
        let expected = read_to_string(Path::new(&case).with_extension("expected")).unwrap();
        assert_eq!(traced.out, expected.replace('\r', ""), "{case}");
    }
}

#[test]
fn a_file_that_is_no_project_writes_nothing() {
    let desk = Desk::new();
    desk.write("page.sbj", "<html/>");
    assert_says(&desk.expect(1, "import page.sbj p").err, &["page.sbj cannot be imported"]);
    assert_says(&desk.expect(1, "import nothing.sbj p").err, &["nothing.sbj cannot be read"]);
    assert!(!desk.0.path().join("p").exists());
}

#[test]
#[ignore = "reads SimBionic's own samples from ../shared, which are not ours to include"]
fn borrowed_the_16_sample_traces_match_line_for_line() {
    let desk = imported(&files(SAMPLES, "JavaTestEngine.sbj")[0]);
    let traces = files("../shared/simbionic/sample-traces", ".expected");
    assert_eq!(traces.len(), 16);
    for path in traces {
        let behavior = Path::new(&path).file_stem().unwrap().to_str().unwrap();
        let traced = desk.expect(0, &format!("trace p {behavior} --ticks 24 --print Say"));
        assert_eq!(traced.out, read_to_string(&path).unwrap(), "{behavior}");
    }
}

#[test]
#[ignore = "reads SimBionic's own samples from ../shared, which are not ours to include"]
fn borrowed_all_six_samples_import_as_readable_canonical_projects() {
    let samples = files(SAMPLES, ".sbj");
    assert_eq!(samples.len(), 6);
    for sample in samples {
        imported(&sample).expect(0, "fmt p --check");
    }
}

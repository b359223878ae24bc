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

const LEVEL: &str = r#"<map version="1.10" orientation="orthogonal" width="3" height="2" tilewidth="8" tileheight="8">
    <tileset firstgid="1" name="t" tilewidth="8" tileheight="8"><image source="t.png" width="16" height="8"/></tileset>
    <layer name="Ground" width="3" height="2"><data encoding="csv">1,2,1,1,1,1</data></layer></map>"#;

#[test]
fn a_map_is_added_and_imported_again_with_its_options_and_the_authors_markers() {
    let desk = Desk::with_starter();
    desk.write("level.tmx", LEVEL);
    assert_says(
        &desk.expect(0, "import level.tmx p --scale 4 --solid-tile 1").out,
        &["Added the map level", "12 by 8 m, with 1 obstacle"],
    );
    let path = "p/assets/maps/level.ron";
    desk.write(
        path,
        &desk.read(path).replace("Map(", "Map(markers: [(name: \"post\", at: (1, 1))],"),
    );
    desk.write("level.tmx", &LEVEL.replace("1,2,1,1,1,1", "2,1,1,1,1,2"));
    assert_says(
        &desk.expect(0, "import level.tmx p").out,
        &["Renewed", "12 by 8 m, with 2 obstacles and 1 marker"],
    );
    desk.expect(0, "check p --deny-warnings");

    let before = desk.read(path);
    assert_says(
        &desk.expect(1, "generate p level").err,
        &["it was imported from level.tmx", "--force"],
    );
    desk.write("level.tmx", &LEVEL[..90]);
    assert_says(&desk.expect(1, "import level.tmx p").err, &["level.tmx cannot be imported"]);
    assert_eq!(desk.read(path), before);
}

#[test]
fn a_generated_building_is_the_same_for_its_seed_and_replaces_no_drawn_map() {
    let desk = Desk::with_starter();
    let [a, b, c] = [("a", 5), ("b", 5), ("c", 6)].map(|(name, seed)| {
        desk.expect(0, &format!("generate p {name} --seed {seed}"));
        desk.read(&format!("p/assets/maps/{name}.ron"))
    });
    assert!(a == b && a != c);
    desk.expect(0, "check p --deny-warnings");
    desk.write("p/assets/maps/own.ron", "Map(trees: [(at: (1, 1))])");
    assert_says(&desk.expect(1, "generate p OWN").err, &["it was drawn by hand"]);
    desk.expect(0, "generate p own --force");
}

//! What commands leave alone: other folders, other people's files, newer files, and a pipe that has closed.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use super::{Desk, assert_says};

const EXPERIMENT: &str = r#"Experiment(scenario: "room", runs: 2, seconds: 0.1)"#;
const FORMATS: [&str; 9] = ["rust", "c", "csharp", "python", "html", "svg", "dot", "json", "sbj"];

pub(super) fn contents(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let entries = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let of_entry = |path: PathBuf| match path.is_dir() {
        true => contents(&path),
        false => [(path.clone(), fs::read(path).unwrap())].into(),
    };
    entries.flat_map(of_entry).collect()
}

/// A behavior in a folder, each with this name, in a project of this name.
fn simbionic(name: &str) -> String {
    let chart = "<polys><poly><nodes><initial>0</initial><actionNodes><actionNode><id>0</id></actionNode></actionNodes></nodes></poly></polys>";
    format!(
        "<project><version>1</version><projectProperties><projectName>{name}</projectName></projectProperties>\
        <behaviors><behaviorFolder><name>{name}</name><behaviorChildren><behavior><name>{name}</name>{chart}</behavior>\
        </behaviorChildren></behaviorFolder></behaviors></project>"
    )
}

#[test]
#[ignore = "runs the program many times"]
fn no_name_leads_an_import_or_an_export_out_of_its_folder() {
    for name in ["..", "../../x", "..\\..\\x", "ABSOLUTE/x"] {
        let desk = Desk::new();
        let root = desk.0.path();
        desk.write("x.sbj", &simbionic(&name.replace("ABSOLUTE", &root.to_string_lossy())));
        let exports = FORMATS.map(|it| (format!("export a/b/c/p --to {it} --out "), it));
        for (line, out) in [("import x.sbj ".to_owned(), "p")].into_iter().chain(exports) {
            let (before, out) = (contents(root), format!("a/b/c/{out}"));
            desk.expect(0, &(line + &out));
            let (inside, outside): (BTreeMap<_, _>, _) =
                contents(root).into_iter().partition(|it| it.0.starts_with(root.join(&out)));
            assert!(!inside.is_empty() && outside == before, "{name} to {out}");
        }
    }
}

#[test]
fn new_import_and_export_overwrite_nothing_of_anothers() {
    let desk = Desk::new();
    desk.write("x.sbj", &simbionic("Main"));
    desk.expect(0, "import x.sbj p");
    for format in FORMATS {
        desk.expect(0, &format!("export p --to {format} --out {format}"));
    }
    let is_theirs =
        |path: &PathBuf| !path.starts_with(desk.0.path().join("p")) && !path.ends_with("x.sbj");
    for path in contents(desk.0.path()).into_keys().filter(is_theirs) {
        fs::write(path, "mine").unwrap();
    }
    let before = contents(desk.0.path());
    for format in FORMATS {
        assert_says(
            &desk.expect(1, &format!("export p --to {format} --out {format}")).err,
            &["is in the way"],
        );
        desk.expect(1, &format!("new {format}"));
        desk.expect(1, &format!("import x.sbj {format}"));
    }
    assert!(contents(desk.0.path()) == before);
}

#[test]
fn a_newer_project_or_newer_results_are_left_alone() {
    let desk = Desk::with_starter();
    desk.write("p/assets/x.ron", EXPERIMENT);
    desk.write("r.sandlab", r#"{"sandtable_results": 3, "novelty": 1}"#);
    let refuses = |line, words| {
        let before = contents(desk.0.path());
        assert_says(&desk.expect(1, line).err, &[words, "newer Sandtable"]);
        assert!(contents(desk.0.path()) == before, "{line}");
    };
    refuses("experiment p x --out r.csv", "version 3");
    desk.write("p/sandtable.ron", "Project(novelty: 1, format: 3)");
    for line in ["fmt p", "check p", "run p room --record r", "export p --to json --out r"] {
        refuses(line, "format 3");
    }
}

#[test]
fn output_into_a_closed_pipe_ends_quietly() {
    let desk = Desk::with_starter();
    desk.write("x.sbj", &simbionic("Main"));
    desk.write("p/assets/x.ron", EXPERIMENT);
    desk.write("p/populations/all.ron", "Population()");
    desk.write("p/assets/t.ron", r#"Scenario(map: "room", seconds: 1, agents: [(name: "a", side: "red", at: (1, 3), behavior: "Patrol")],
        tests: [(name: "t", seeds: 1, share: 1, expect: [(who: "a", when: Always, that: "speed > 0")])])"#);
    for line in [
        "--help",
        "new q",
        "check p",
        "fmt p",
        "run p room --record r.sandrun",
        "run p room --json",
        "why r.sandrun --agent guard --tick 5",
        "trace p Patrol --ticks 1000",
        "plan p room --from 1,1 --to 6,4",
        "roster p all --count 9",
        "test p",
        "experiment p x --out r.csv",
        "import x.sbj i",
        "export p --to dot --out d",
    ] {
        let (_, closed) = std::io::pipe().unwrap();
        let mut command = Command::new(env!("CARGO_BIN_EXE_sandtable"));
        let output =
            command.args(line.split(' ')).current_dir(&desk.0).stdout(closed).output().unwrap();
        assert_eq!(
            (output.status.code(), String::from_utf8_lossy(&output.stderr)),
            (Some(0), "".into()),
            "{line}"
        );
    }
}

#[test]
fn no_output_takes_the_place_of_a_projects_file() {
    let desk = Desk::with_starter();
    desk.write("p/assets/brief.ron", EXPERIMENT);
    let before = contents(desk.0.path());
    for line in [
        "run p room --record p/behaviors/Patrol.ron",
        "run p room --record p/assets/../sandtable.ron",
        "plan p room --from 1,1 --to 5,5 --svg p/assets/maps/room.ron",
        "experiment p brief --out p/populations/people.csv",
        "experiment p brief --out rows.csv --report p/behaviors/Patrol.ron",
    ] {
        assert_says(&desk.expect(1, line).err, &["a project's own files"]);
        assert_eq!(contents(desk.0.path()), before, "{line}");
    }
    desk.expect(0, "experiment p brief --out p/assets/rows.csv");
}

#[test]
fn an_unreadable_file_is_given_as_the_cause_of_what_it_hides() {
    let desk = Desk::with_starter();
    desk.edit_patrol("initial", "initiall");
    assert_says(
        &desk.expect(1, "run p room").err,
        &["because behaviors/Patrol.ron cannot be read"],
    );

    let mut project = sandtable::templates::starter("Torn");
    let text = format!("<<<<<<< ours\n{}", project.file("sandtable.ron").unwrap().text());
    project.replace(
        "sandtable.ron",
        Some(sandtable_model::File::read("sandtable.ron", text.as_bytes())),
    );
    let problems = sandtable::worlds::compile(&project).problems;
    assert_eq!(problems.iter().map(|it| it.rule).collect::<Vec<_>>(), ["unreadable-file"]);
}

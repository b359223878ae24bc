//! The one rule for every output: it replaces only Sandtable's own of that kind, unless it is forced.

use std::fs;
use std::path::Path;

use super::manners::contents;
use super::{Desk, ROOT, assert_says};

const BRIEF: &str = r#"Experiment(scenario: "room", runs: 1, seconds: 1,
    measures: [(name: "east", who: "guard", value: "MyPosition().x")])"#;

/// Each command but for its output's path, and the name of such an output in `tests/app/released`.
const OUTPUTS: [(&str, &str); 6] = [
    ("run p room --seconds 1 --record", "run.sandrun"),
    ("plan p room --from 1,1 --to 2,1 --svg", "route.svg"),
    ("experiment p brief --out", "runs.csv"),
    ("experiment p brief --out other.csv --values", "values.csv"),
    ("experiment p brief --out other.csv --report", "report.html"),
    ("export p --to json --out", "library.json"),
];

fn desk() -> Desk {
    let desk = Desk::with_starter();
    desk.write("p/assets/brief.ron", BRIEF);
    desk
}

/// Gives what the command said.
#[track_caller]
fn assert_refused(desk: &Desk, line: &str) -> String {
    let before = contents(desk.0.path());
    let output = desk.expect(1, line);
    assert!(contents(desk.0.path()) == before && output.out.is_empty(), "{line}");
    output.err
}

#[test]
fn a_file_of_the_users_is_replaced_only_by_force() {
    let desk = desk();
    for (command, name) in OUTPUTS {
        let line = format!("{command} {name}");
        for own in [
            "run,seed,status,seconds,state_hash,error\nmy,own,table,of,six,columns\n",
            "<!doctype html>\n<html lang=\"en\"><body>On Sandtable</body></html>\n",
            "<svg xmlns=\"http://www.w3.org/2000/svg\"><title>A route on room</title></svg>\n",
            r#"{"notes": ["sandtable_library", "sandtable_recording"]}"#,
        ] {
            desk.write(name, own);
            assert_says(&assert_refused(&desk, &line), &[name, "is in the way", "--force"]);
        }
        desk.expect(0, &format!("{line} --force"));
        let ours = desk.read(name);
        for replaceable in [ours.replace('\n', "\r\n"), String::new()] {
            desk.write(name, &replaceable);
            desk.expect(0, &line);
            assert_eq!(desk.read(name), ours);
        }
    }
}

#[test]
fn an_output_of_the_first_release_is_replaced_by_one_of_its_kind_alone() {
    let (desk, released) = (desk(), Path::new(ROOT).join("tests/app/released"));
    for beside in ["it.sandlab", "other.sandlab"] {
        fs::copy(released.join("runs.sandlab"), desk.0.path().join(beside)).unwrap();
    }
    for (command, own) in OUTPUTS {
        for (_, name) in OUTPUTS {
            fs::copy(released.join(name), desk.0.path().join("it")).unwrap();
            desk.expect(i32::from(name != own), &format!("{command} it"));
        }
    }
}

#[test]
fn an_output_that_the_user_has_added_to_is_the_users() {
    let desk = desk();
    for (command, name) in &OUTPUTS[1..5] {
        let line = format!("{command} {name}");
        desk.expect(0, &line);
        let ours = desk.read(name);
        let (first, rest) = ours.split_once('\n').unwrap();
        for edited in [
            format!("{ours}mean,3\n"),
            format!("{first}\nmine\n{rest}"),
            ours.replace('\n', ",mine\n"),
        ] {
            desk.write(name, &edited);
            assert_refused(&desk, &line);
        }
    }
}

#[test]
fn a_table_that_keeps_its_form_is_the_users_once_a_cell_differs_from_the_stored_results() {
    let (desk, line) = (desk(), "experiment p brief --out runs.csv");
    desk.expect(0, line);
    let ours = desk.read("runs.csv");
    for edited in [
        ours.replace(",state_hash", ",rating,state_hash").replace(",#", ",5,#"),
        format!("{}look at this one\n", ours.trim_end()),
        ours.replace("done,1,", "done,7,"),
    ] {
        desk.write("runs.csv", &edited);
        assert_says(&assert_refused(&desk, line), &["has been edited", "--force"]);
    }
    desk.write("runs.csv", &ours);
    let line = format!("{line} --values values.csv");
    desk.expect(0, &line);
    let values = desk.read("values.csv");
    desk.write("values.csv", &format!("{},77\n", values.rsplit_once(',').unwrap().0));
    assert_refused(&desk, &line);
    desk.write("values.csv", &values);
    desk.edit_patrol("Wait(1)", "Wait(2)");
    desk.expect(0, &line);
    desk.expect(0, &line);
}

#[test]
fn every_path_is_checked_before_the_work() {
    let desk = desk();
    desk.write("file", "mine");
    desk.write("taken.sandlab", "mine");
    for (command, _) in OUTPUTS {
        for path in ["file/x", "p/assets", "new/", &"x".repeat(300)] {
            assert_refused(&desk, &format!("{command} {path} --force"));
        }
        let line = format!("{command} new/../p/behaviors/New.ron --force");
        assert_says(&assert_refused(&desk, &line), &["a project's own files"]);
    }
    assert_refused(&desk, "export p --to c --out file/x");
    assert_says(&assert_refused(&desk, "experiment p brief --out taken.csv"), &["taken.sandlab"]);
    for twice in [
        "--values ./r.csv",
        "--report p/../r.sandlab",
        "--report r.csv/x",
        "--values a --report b/../a",
    ] {
        let line = format!("experiment p brief --force --out r.csv {twice}");
        assert_says(&assert_refused(&desk, &line), &["written twice"]);
    }
}

#[cfg(unix)]
#[test]
fn a_recording_has_nothing_of_unreadable_files_and_only_what_it_needs_of_linked_ones() {
    let desk = desk();
    let root = desk.0.path();
    desk.write("p/assets/torn.ron", "Map(SECRET");
    let patrol = desk.read(super::PATROL);
    fs::remove_file(root.join(super::PATROL)).unwrap();
    for (outside, text, link) in [
        ("diary", "SECRET", "p/assets/x.ron"),
        ("payroll", "name,salary\nSECRET,1\n", "p/populations/x.csv"),
        ("elsewhere", r#"Scenario(help: "SECRET", map: "room")"#, "p/assets/y.ron"),
        ("shared", &format!("// SECRET\n{patrol}"), super::PATROL),
    ] {
        desk.write(outside, text);
        std::os::unix::fs::symlink(root.join(outside), root.join(link)).unwrap();
    }
    desk.expect(0, "run p room --seconds 2 --record r.sandrun");
    assert!(!desk.read("r.sandrun").contains("SECRET"));
    assert_eq!(desk.expect(0, "why r.sandrun --agent guard --tick 5").err, "");
    desk.expect(0, "experiment p brief --out r.csv --report r.html");
    assert!(["r.csv", "r.sandlab", "r.html"].iter().all(|it| !desk.read(it).contains("SECRET")));
}

#[test]
fn a_roster_can_be_printed_into_the_project() {
    let desk = Desk::with_starter();
    desk.write("p/populations/all.ron", "Population()");
    // The shell makes the file before the command runs.
    desk.write("p/populations/lesson.csv", "");
    assert_eq!(desk.expect(0, "roster p all --count 2").err, "");
    assert_says(&desk.expect(1, "roster p lesson --count 2").err, &["no population `lesson`"]);
}

/// A limit on the size of files kills the export at the first one that is too large, or fails it as a full disk does.
#[cfg(target_os = "linux")]
#[test]
fn an_export_that_was_cut_short_can_be_run_again_and_leaves_nothing_behind() {
    let desk = desk();
    let export = |out: &str| desk.expect(0, &format!("export p --to python --out {out}"));
    let within = |folder: &str| {
        let folder = desk.0.path().join(folder);
        let relative = |(path, bytes): (std::path::PathBuf, _)| {
            (path.strip_prefix(&folder).unwrap().to_owned(), bytes)
        };
        contents(&folder).into_iter().map(relative).collect::<Vec<_>>()
    };
    for (nth, (blocks, trap)) in
        [(0, ""), (2, ""), (40, ""), (40, "trap '' XFSZ;")].into_iter().enumerate()
    {
        desk.write(
            "p/behaviors/catalog.ron",
            &format!(r#"Catalog(actions: [(name: "Cut{nth}")])"#),
        );
        let script = format!(
            "{trap} ulimit -c 0; ulimit -f {blocks}; exec \"$0\" export p --to python --out x"
        );
        let mut shell = std::process::Command::new("sh");
        let cut = shell.args(["-c", &script, env!("CARGO_BIN_EXE_sandtable")]).current_dir(&desk.0);
        assert!(!cut.output().unwrap().status.success(), "{blocks}");

        desk.write(
            "p/behaviors/catalog.ron",
            &format!(r#"Catalog(actions: [(name: "Next{nth}")])"#),
        );
        export("x");
        export("whole");
        let [ours, whole] = ["x", "whole"].map(within);
        assert!(ours.iter().map(|it| &it.0).eq(whole.iter().map(|it| &it.0)), "{blocks}");
        assert_eq!(desk.read("x/.sandtable-export"), desk.read("whole/.sandtable-export"));
        assert_eq!(desk.read("x/catalog.py"), desk.read("whole/catalog.py"));
    }
}

#[test]
fn an_export_with_conflicts_can_be_run_again_and_an_edit_still_needs_force() {
    let desk = desk();
    let export = |wait: &str| {
        desk.edit_patrol("Wait(", wait);
        desk.expect(0, "export p --to python --out x");
        desk.expect(0, "export p --to json --out it.json");
        ["x/.sandtable-export", "x/library.json", "it.json", "x/traces/scenario-room.sandtrace"]
            .map(|path| (path, desk.read(path)))
    };
    let (ours, theirs) = (export("Wait(1 + "), export("Wait(2 + "));
    for ((path, ours), (_, theirs)) in ours.iter().zip(&theirs) {
        desk.write(
            path,
            &format!("<<<<<<< HEAD\n{ours}||||||| base\n=======\n{theirs}>>>>>>> other\n"),
        );
    }
    let catalog = desk.read("x/catalog.py");
    desk.write("x/catalog.py", &format!("{catalog}# mine\n"));
    let refusal = assert_refused(&desk, "export p --to python --out x");
    assert!(refusal.contains("catalog.py has been changed") && !refusal.contains("other file"));
    desk.write("x/catalog.py", &catalog);
    assert!(export("Wait(3 + ").iter().all(|(_, text)| !text.contains("<<<<<<<")));

    // Each conflict was settled for one side, but not all for the same.
    desk.write(ours[0].0, &ours[0].1);
    export("Wait(4 + ");

    desk.write("x/catalog.py", "# mine");
    desk.write("x/game.py", "# mine");
    desk.expect(0, "export p --to python --out x --force");
    assert_eq!([desk.read("x/catalog.py"), desk.read("x/game.py")], [catalog, "# mine".into()]);
}

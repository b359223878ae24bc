//! Exit codes are true, and a command says whatever changes its run.

use std::process::Command;

use super::{Desk, assert_says};

const SCENARIO: &str = r#"Scenario(map: "room", seconds: 9, agents: [(name: "a", population: "all", side: "red", at: (1, 3), behavior: "Patrol")],
    tests: [(name: "t", seeds: 1, share: 1, expect: [(who: "a", when: Eventually, that: "true")])])"#;
const EXPERIMENT: &str =
    r#"Experiment(scenario: "s", runs: 1, measures: [(name: "m", who: "a", value: "1")])"#;
const RUNS: [&str; 3] = ["run p s", "test p", "experiment p e --out o.csv"];

fn desk() -> Desk {
    let desk = Desk::with_starter();
    desk.write("p/assets/s.ron", SCENARIO);
    desk.write("p/assets/e.ron", EXPERIMENT);
    desk.write("p/populations/all.ron", "Population()");
    desk
}

fn code_into_a_closed_pipe(desk: &Desk, line: &str) -> Option<i32> {
    let (_, closed) = std::io::pipe().unwrap();
    let mut command = Command::new(env!("CARGO_BIN_EXE_sandtable"));
    command
        .args(line.split(' '))
        .current_dir(&desk.0)
        .stdout(closed)
        .output()
        .unwrap()
        .status
        .code()
}

#[test]
fn a_closed_pipe_hides_no_failure_and_costs_no_file() {
    let desk = desk();
    let endless = ["trace p Patrol --ticks 1000000000000", "run p s --seconds 1e12"];
    assert_eq!(endless.map(|line| code_into_a_closed_pipe(&desk, line)), [Some(141); 2]);
    desk.edit_patrol("Wait(1)", "Say([][0])");
    for line in [
        "test p",
        "run p s",
        "run p s --json --record r.sandrun",
        "trace p Patrol --ticks 100",
        "experiment p e --out o.csv --report o.html",
        "plan p room --from 1,1 --to 900,900 --json",
        "fmt p --check",
    ] {
        assert_eq!(code_into_a_closed_pipe(&desk, line), Some(1), "{line}");
    }
    assert!(["r.sandrun", "o.csv", "o.html"].iter().all(|file| !desk.read(file).is_empty()));
}

#[test]
fn a_shadowed_file_is_named_by_each_command_that_passes_it_over_and_by_no_other() {
    let (plan, roster) = ("plan p room --from 1,1 --to 6,4", "roster p all --count 1");
    let (trace, export) = ("trace p Patrol --ticks 1", "export p --to json --out x.json");
    for (file, copy, others) in [
        ("assets/s.ron", "assets/z/s.ron", &[][..]),
        ("assets/maps/room.ron", "assets/z/room.ron", &[plan]),
        ("populations/all.ron", "populations/z/all.ron", &[roster, export]),
        ("behaviors/Patrol.ron", "behaviors/z/Copy.ron", &[trace, export]),
    ] {
        let desk = desk();
        std::fs::create_dir(desk.0.path().join("p").join(copy).parent().unwrap()).unwrap();
        desk.write(&format!("p/{copy}"), &desk.read(&format!("p/{file}")));
        for line in RUNS.into_iter().chain([plan, roster, trace, export]) {
            let said = desk.expect(0, line).err.replace('\\', "/");
            let should_say = RUNS.contains(&line) || others.contains(&line);
            assert_eq!(said.contains(copy), should_say, "{copy}, {line}: {said}");
        }
    }
}

#[test]
fn a_number_out_of_range_is_an_error_that_keeps_a_run_from_starting() {
    let manifest =
        r#"Project(format: 1, name: "x", world: Sandbox, settings: (ticks_per_second: 2000))"#;
    let with = |field: &str| SCENARIO.replace("side:", &format!("{field}, side:"));
    for (file, text, words) in [
        ("sandtable.ron", manifest.to_owned(), "`ticks_per_second` must be from 1 to 1,000"),
        ("behaviors/book.ron", "Casebook(period: 99)".to_owned(), "from 0 to 60 seconds"),
        ("assets/n.ron", r#"Numbers(set: {"walk_m_per_s": 0})"#.to_owned(), "from 0.9 to 2.5"),
        ("assets/s.ron", with(r#"set: {"speed": "20"}"#), "`speed` must be from 0 to 1"),
        ("assets/s.ron", with("armor: 2"), "armor is a share"),
    ] {
        let desk = desk();
        desk.write(&format!("p/{file}"), &text);
        for line in RUNS.into_iter().chain(["check p"]) {
            assert_says(&desk.expect(1, line).err, &[words]);
        }
    }
}

/// It was made by version 0.1.0, with a tick rate, an armor and an attribute out of range.
#[test]
fn a_recording_that_holds_numbers_out_of_range_still_opens() {
    let desk = Desk::new();
    desk.write("r.sandrun", include_str!("out-of-range.sandrun"));
    assert_says(&desk.expect(0, "why r.sandrun --agent a --tick 5").out, &["tick 5 (0.17 s)"]);
}

#[test]
fn an_unknown_field_and_a_number_that_two_files_set_are_each_said_once() {
    let desk = desk();
    desk.write("p/assets/n1.ron", r#"Numbers(set: {"sight_m": 9})"#);
    desk.write("p/assets/n2.ron", r#"Numbers(set: {"sight_m": 8})"#);
    desk.write("p/assets/n3.ron", "Numbers(sett: {})");
    for line in RUNS {
        let said = desk.expect(1, line).err;
        for words in ["`sight_m` is ignored, as assets/n2.ron sets it too", "unreadable-file"] {
            assert_eq!(said.matches(words).count(), 1, "{line}: {said}");
        }
    }
}

#[test]
fn an_option_past_its_limit_is_refused_with_that_limit() {
    let desk = desk();
    for (start, limit) in [
        ("test p --seeds", "100,000"),
        ("test p --jobs", "1,024"),
        ("experiment p e --out o.csv --runs", "1,000,000"),
        ("experiment p e --out o.csv --jobs", "1,024"),
        ("roster p all --count", "1,000,000"),
    ] {
        for number in ["1000001", "4000000000", "99999999999999999999"] {
            assert_says(
                &desk.expect(2, &format!("{start} {number}")).err,
                &[&format!("to {limit}\n")],
            );
        }
    }
}

#[test]
fn no_run_starts_on_defaults_in_place_of_numbers_or_stand_ins_that_are_wrong() {
    for text in [
        r#"Numbers(set: {"sigt_m": 5})"#,
        r#"Numbers(set: {"sight_m": "5"})"#,
        "// Ours.\nStandIns(actions: [",
        r#"Number(set: {"sight_m": 5})"#,
    ] {
        let desk = desk();
        desk.write("p/assets/tuning.ron", text);
        for line in RUNS {
            let output = desk.expect(1, line);
            assert!(
                output.err.contains("tuning.ron") && !output.out.contains("1 passed"),
                "{line}"
            );
        }
    }
}

#[test]
fn an_attribute_that_a_behavior_takes_out_of_range_fails_every_kind_of_run() {
    let desk = desk();
    let rush = r#"Behavior(name: "Rush", variants: [(initial: "a", elements: [Node(id: "a", do: "speed *= 8; MoveTo(Vector(2, 3))")])])"#;
    desk.write("p/behaviors/Rush.ron", rush);
    desk.write("p/assets/s.ron", &SCENARIO.replace("Patrol", "Rush"));
    for line in RUNS.into_iter().chain(["run p s --json"]) {
        let output = desk.expect(1, line);
        assert_says(&(output.out + &output.err), &["`speed` must be from 0 to 1"]);
    }
}

#[test]
fn an_event_for_someone_who_has_yet_to_come_waits_for_them_and_one_for_a_side_tells_who_missed_it()
{
    let desk = desk();
    let scenario = r#"Scenario(map: "room", seconds: 3,
        agents: [(name: "a", side: "red", at: (1, 3), behavior: "Patrol"), (name: "late", side: "red", at: (2, 3), behavior: "Patrol")],
        events: [(when: Time(seconds: 1), do: Set(who: "late", name: "calmness", value: "0.9")),
            (when: Time(seconds: 1), do: Set(who: "red", name: "hearing", value: "0.25")), (when: Time(seconds: 2), do: Arrive(who: "late"))],
        tests: [(name: "t", seeds: 1, share: 1, expect: [(who: "late", when: Always, that: "calmness == 0.9")])])"#;
    desk.write("p/assets/s.ron", scenario);
    desk.expect(0, "test p");
    assert_says(
        &desk.expect(0, "run p s").out,
        &["1 agent of red had not arrived, and missed the new value of hearing"],
    );
}

#[test]
fn a_summary_says_how_many_runs_had_no_value() {
    let desk = desk();
    desk.write(
        "p/populations/all.ron",
        r#"Population(attributes: [(name: "calmness", mean: 0.5, deviation: 0.2)])"#,
    );
    desk.write(
        "p/assets/e.ron",
        &EXPERIMENT
            .replace("runs: 1", "runs: 12")
            .replace("\"1\"", "\"calmness > 0.5 ? calmness : 1 / 0\""),
    );
    let summary = desk.expect(0, RUNS[2]).out;
    let empty = desk.read("o.csv").matches(",,#").count();
    assert!((2..12).contains(&empty));
    assert_says(&summary, &[&format!("leaving out {empty} runs with no value")]);
}

#[test]
fn a_level_that_its_place_would_truncate_is_refused() {
    let desk = desk();
    desk.write("p/behaviors/k.ron", r#"Globals(constants: [(name: "K", type: "int")])"#);
    let factor =
        r#"factors: [(name: "k", vary: Constant(name: "K"), levels: ["1", "3.9"])], measures:"#;
    desk.write("p/assets/e.ron", &EXPERIMENT.replace("measures:", factor));
    assert_says(&desk.expect(1, RUNS[2]).err, &["3.9 becomes 3"]);
}

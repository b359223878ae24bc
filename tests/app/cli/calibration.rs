//! `targets` and `calibrate`, and what experiments have for them.

use super::{Desk, PATROL, assert_says};

const TIMID: &str = r#"Behavior(name: "Patrol", variants: [(
    initial: "start",
    elements: [Node(id: "start", do: "None()"), Condition(id: "fears", if: "calmness < 0.5"), Node(id: "quit", do: "RaiseHands()"), Node(id: "stay", do: "Wait(9)")],
    connectors: [(from: "start", to: "fears"), (from: "fears", to: "quit"), (from: "start", to: "stay")],
)])"#;
const FOLK: &str = "p/populations/folk.ron";

/// Half of its agents surrender.
fn desk(experiment: &str) -> Desk {
    let desk = Desk::with_starter();
    std::fs::create_dir_all(desk.0.path().join("p/populations")).unwrap();
    desk.write(PATROL, TIMID);
    desk.write(FOLK, r#"Population(attributes: [(name: "calmness", mean: 0.5, deviation: 0.15), (name: "speed", mean: 0.5)])"#);
    desk.write(
        "p/assets/scenarios/room.ron",
        r#"Scenario(seconds: 0.2, map: "room", agents: [(name: "guard", count: 4, population: "folk", side: "red", at: (2, 2), behavior: "Patrol")])"#,
    );
    desk.write(
        "p/assets/e.ron",
        &format!(r#"Experiment(scenario: "room", runs: 100, {experiment})"#),
    );
    desk
}

const QUIT: &str =
    r#"measures: [(name: "quit", who: "red", value: "HasGivenUp(Me())", across: Mean)]"#;

#[test]
fn a_target_in_words_is_met_and_applied_and_then_passes_as_a_test() {
    let desk = desk(&format!("is_a_test: true, {QUIT}"));
    assert_says(&desk.expect(1, "calibrate p e").err, &["as a test, it needs a target"]);
    assert_says(
        &desk.run(&["targets", "p", "e", "--add", "20% surrender"]).out,
        &["quit,,,0.2,,,0.05"],
    );
    assert_says(&desk.expect(1, "test p").out, &["quit", "clearly missed"]);

    let before = desk.read(FOLK);
    assert_says(
        &desk.expect(0, "calibrate p e").out,
        &["meet the target on fresh seeds", "on fitted seeds"],
    );
    assert_eq!(desk.read(FOLK), before);
    let applied = desk.expect(0, "calibrate p e --apply --json");
    assert_says(&applied.err, &["Resuming after", "Applied 1 value."]);
    let json: serde_json::Value = serde_json::from_str(&applied.out).unwrap();
    // A fifth of a normal distribution lies more than 0.84 deviations below its mean.
    let mean = json["numbers"][0]["value"].as_f64().unwrap();
    assert!(
        (mean - 0.626).abs() < 0.02 && desk.read(FOLK).contains(&format!("mean: {mean},")),
        "{json:#}"
    );
    desk.expect(0, "test p");
    desk.expect(0, "experiment p e --out e.csv --report e.html");
    assert_says(&desk.read("e.html"), &["Targets", "Coverage"]);
}

#[test]
fn values_that_miss_are_applied_only_by_force() {
    let desk = desk(&format!(
        r#"{QUIT}, numbers: [(vary: Mean(population: "folk", attribute: "calmness"), from: 0.4, to: 0.55)]"#
    ));
    desk.write("t.csv", "\u{feff}Measure;Value\r\nquit;5 %\r\n");
    assert_says(&desk.expect(0, "targets p e --read t.csv").out, &["0.05,,,0.05,t.csv"]);
    let before = desk.read(FOLK);
    let missed = desk.expect(1, "calibrate p e --apply --runs 100");
    assert_says(
        &(missed.out + &missed.err),
        &["No values within the bounds", "nothing was applied"],
    );
    assert_eq!(desk.read(FOLK), before);
    desk.expect(1, "calibrate p e --apply --runs 100 --force");
    assert_says(&desk.read(FOLK), &["mean: 0.55,"]);
}

#[test]
fn any_row_of_a_space_filling_experiment_is_made_again_for_why() {
    let number = |name| {
        format!(r#"(vary: Mean(population: "folk", attribute: "{name}"), from: 0.2, to: 0.8)"#)
    };
    let desk = desk(&format!(
        "{QUIT}, space_filling: true, numbers: [{}, {}]",
        number("speed"),
        number("calmness")
    ));
    let told = desk.expect(0, "experiment p e --out e.csv").out;
    assert_says(
        &told,
        &[
            "What moves quit",
            "lowers it",
            "No effect stands out from chance for: mean speed of folk.",
        ],
    );
    let row = desk.read("e.csv").lines().nth(37).unwrap().to_owned();
    let run = desk.expect(0, "run p --experiment e --row 37 --json --record r.sandrun").out;
    let json: serde_json::Value = serde_json::from_str(&run).unwrap();
    assert_says(&row, &[json["state_hash"].as_str().unwrap()]);
    assert_says(&desk.expect(1, "run p --experiment e --row 101").err, &["100"]);
}

//! `experiment`.

use super::{Desk, assert_says};

const WALK: &str = r#"Experiment(scenario: "room", runs: 3, seconds: 4,
    factors: [(name: "speed", vary: Value(who: "guard", name: "speed"), levels: ["0", "1"])],
    measures: [(name: "east", who: "guard", value: "MyPosition().x", take: Every(2))])"#;

fn desk() -> Desk {
    let desk = Desk::with_starter();
    desk.write("p/assets/walk.ron", WALK);
    desk
}

#[test]
fn any_number_of_jobs_writes_the_same_bytes_and_a_row_can_be_made_alone() {
    let desk = desk();
    let [one, two] = [1, 2].map(|jobs| {
        let run = desk.expect(0, &format!("experiment p walk --jobs {jobs} --out {jobs}.csv --values v{jobs}.csv --report {jobs}.html"));
        [run.out, desk.read(&format!("{jobs}.csv")), desk.read(&format!("v{jobs}.csv")), desk.read(&format!("{jobs}.html"))]
    });
    assert_eq!(one, two);
    assert_says(&one[0], &["walk: 6 runs.", "east at 4 s", "speed 1"]);
    assert!(one[1].starts_with("speed,run,seed,status,seconds,east at 0 s,east at 2 s,east at 4 s,state_hash,error\n0,1,1,done,4,1,"));
    assert_eq!((one[1].lines().count(), one[2].lines().count()), (7, 19));
    desk.expect(0, "experiment p walk --runs 1 --seed 3 --out alone.csv");
    assert_eq!(
        desk.read("alone.csv").lines().last().unwrap().replacen("1,1,", "1,3,", 1),
        one[1].lines().last().unwrap()
    );
}

#[test]
fn it_resumes_after_an_interruption_unless_the_project_has_changed() {
    let desk = desk();
    desk.expect(0, "experiment p walk --out whole.csv");
    desk.expect(0, "experiment p walk --runs 1 --out r.csv");
    let interrupted = desk.read("r.sandlab").replace("\"runs\":1,", "\"runs\":3,");
    desk.write("r.sandlab", &interrupted);
    assert_says(
        &desk.expect(0, "experiment p walk --out r.csv").err,
        &["Resuming after 2 of 6 runs"],
    );
    assert_eq!(desk.read("r.csv"), desk.read("whole.csv"));

    desk.write("r.sandlab", &interrupted);
    desk.edit_patrol("Wait(1)", "Wait(2)");
    let told = desk.expect(0, "experiment p walk --out r.csv").err;
    assert!(!told.contains("Resuming") && told.contains("2 runs of another"), "{told}");
}

#[test]
fn fewer_runs_reuse_the_finished_ones_and_drop_none() {
    let desk = desk();
    desk.expect(0, "experiment p walk --runs 2 --out two.csv --report two.html");
    desk.expect(0, "experiment p walk --runs 4 --out four.csv");
    desk.expect(0, "experiment p walk --out r.csv");
    // As when a long experiment was stopped before its second combination had a second run.
    let mut stopped: serde_json::Value = serde_json::from_str(&desk.read("r.sandlab")).unwrap();
    stopped["results"]["rows"].as_array_mut().unwrap().truncate(4);
    desk.write(
        "stopped.sandlab",
        &format!(r#"{{"sandtable_results":1,"results":{}}}"#, stopped["results"]),
    );
    let told = desk.expect(0, "experiment p walk --runs 2 --out stopped.csv").err;
    assert_says(&told, &["Resuming after 3 of 4 runs", "keeps 1 finished run besides"]);
    assert_eq!(desk.read("stopped.csv"), desk.read("two.csv"));
    assert_says(&desk.expect(0, "experiment p walk --out stopped.csv").err, &["after 5 of 6"]);

    let three = desk.read("r.sandlab");
    let told = desk.expect(0, "experiment p walk --runs 2 --out r.csv --report r.html").err;
    assert_says(&told, &["Reusing 4 runs"]);
    assert_eq!(
        ["r.csv", "r.html"].map(|it| desk.read(it)),
        ["two.csv", "two.html"].map(|it| desk.read(it))
    );
    assert_eq!(desk.read("r.sandlab"), three);
    assert_says(&desk.expect(0, "experiment p walk --runs 4 --out r.csv").err, &["after 6 of 8"]);
    assert_eq!(desk.read("r.sandlab"), desk.read("four.sandlab"));
}

#[test]
fn the_runs_of_another_seed_or_project_are_set_aside_and_come_back() {
    let desk = desk();
    desk.expect(0, "experiment p walk --out r.csv");
    let first = desk.read("r.sandlab");
    assert_says(
        &desk.expect(0, "experiment p walk --seed 9 --out r.csv").err,
        &["6 runs", "r.earlier"],
    );
    desk.edit_patrol("Wait(1)", "Wait(2)");
    desk.expect(0, "experiment p walk --out r.csv --force");
    desk.edit_patrol("Wait(2)", "Wait(1)");
    for seed in [9, 1] {
        let told = desk.expect(0, &format!("experiment p walk --seed {seed} --out r.csv")).err;
        assert_says(&told, &["Reusing 6 runs"]);
    }
    assert_eq!(desk.read("r.sandlab"), first);
    assert_eq!(std::fs::read_dir(desk.0.path().join("r.earlier")).unwrap().count(), 2);
}

#[test]
fn no_run_is_reused_after_an_edit_that_only_a_measure_or_another_level_shows() {
    let desk = desk();
    let run = |k: u8, j: &str| {
        desk.write("p/behaviors/k.ron", &format!(
            r#"Globals(constants: [(name: "K", type: "int", value: "{k}"), (name: "L", type: "int", value: "2")],
            variables: [(name: "j", type: "int", value: "{j}")])"#));
        desk.expect(0, "experiment p walk --out r.csv");
        desk.read("r.csv").lines().nth(1).unwrap().split(',').nth(5).unwrap().to_owned()
    };
    desk.write(
        "p/assets/walk.ron",
        r#"Experiment(scenario: "room", runs: 1, seconds: 1,
        factors: [(name: "L", vary: Constant(name: "L"), levels: ["5"])],
        measures: [(name: "m", who: "guard", value: "K + j")])"#,
    );
    assert_eq!([run(0, "L + 2"), run(1, "L + 2"), run(1, "L * 2")], ["7", "8", "11"]);
}

#[test]
fn mistakes_and_failed_runs_are_told() {
    let desk = desk();
    assert_says(&desk.expect(1, "experiment p wlak --out r.csv").err, &["Did you mean `walk`?"]);
    assert_says(
        &desk.expect(1, "experiment p walk --out r.csv --values r.csv").err,
        &["written twice"],
    );
    desk.write("p/assets/walk.ron", &WALK.replace("MyPosition()", "MyPositon()"));
    assert_says(
        &desk.expect(1, "experiment p walk --out r.csv").err,
        &["p/assets/walk.ron:3", "Did you mean `MyPosition`?"],
    );
    desk.write("p/assets/walk.ron", WALK);
    desk.edit_patrol("Wait(1)", "Say([][0])");
    let run = desk.expect(1, "experiment p walk --out r.csv");
    assert_says(
        &(run.out + &run.err + &desk.read("r.csv")),
        &["failed", "with speed 1 and seed 1, guard was stopped by an error", ",failed,"],
    );
}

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
    assert_eq!(desk.expect(0, "experiment p walk --out r.csv").err, "");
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

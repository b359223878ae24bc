//! `run --record` and `why`.

use super::{Desk, assert_says};

fn recorded() -> Desk {
    let desk = Desk::with_sample();
    desk.expect(0, "run p office --seconds 90 --record r.sandrun");
    std::fs::remove_dir_all(desk.0.path().join("p")).unwrap();
    desk
}

#[test]
#[ignore = "runs the program many times"]
fn a_recording_answers_without_its_project() {
    let desk = recorded();
    let stack = desk.expect(0, "why r.sandrun --agent poor-shot --tick 2590");
    assert_eq!(stack.err, "");
    assert_says(
        &stack.out,
        &["poor-shot at tick 2590 (86.33 s)", "to `Cower()`", "In parallel: Listen"],
    );
    let one = desk.expect(0, "why r.sandrun --agent poor-shot --tick 2590 --about Survive:react");
    assert_says(
        &one.out,
        &["`grenade` was null", "is not seen: behind wall", "was last set at 86.33 s"],
    );
    assert!(!one.out.contains("Cower"));
    let behavior =
        desk.expect(0, "why r.sandrun --agent poor-shot --tick 2590 --about DiveForCover");
    assert_says(
        &behavior.out,
        &["was not on poor-shot's stack", "Another way to it is through `ReactToGrenade(grenade)`"],
    );
}

#[test]
fn wrong_questions_and_wrong_files_are_refused_with_advice() {
    let desk = Desk::with_sample();
    desk.expect(0, "run p office --seconds 1 --record r.sandrun");
    let text = desk.read("r.sandrun");
    desk.write(
        "newer.sandrun",
        &text.replacen("\"sandtable_recording\":2", "\"sandtable_recording\":3", 1),
    );
    desk.write("changed.sandrun", &text.replacen("poor-shot", "good-shot", 1));
    for (line, advice) in [
        ("r.sandrun --agent hidr --tick 1", "Did you mean `hider`?"),
        ("r.sandrun --agent hider --tick 31", "from 1 to 30"),
        ("r.sandrun --agent hider --tick 1 --about Survive:reakt", "Did you mean `react`?"),
        ("newer.sandrun --agent hider --tick 1", "Open it with a newer Sandtable"),
        ("changed.sandrun --agent hider --tick 1", "changed.sandrun is damaged"),
        ("p/sandtable.ron --agent hider --tick 1", "is not a recording"),
    ] {
        assert_says(&desk.expect(1, &format!("why {line}")).err, &[advice]);
    }
}

#[test]
fn a_flight_recording_of_version_1_explains_itself_with_no_project() {
    let (desk, file) = (
        Desk::new(),
        concat!(env!("CARGO_MANIFEST_DIR"), "/crates/formats/version-1/game.sandflight"),
    );
    std::fs::copy(file, desk.0.path().join("it.sandflight")).unwrap();
    let said = desk.expect(0, "why it.sandflight --agent ann --tick 5");
    assert_says(&said.out, &["ann", "Listen", "Hit"]);
    assert_eq!(said.err, "");
}

#[test]
fn a_shared_variable_is_named_where_it_decides_a_condition() {
    let desk = Desk::new();
    desk.expect(0, "new shop --sample shop");
    desk.expect(0, "run shop sold-out --record sold-out.sandrun");
    let said = desk.expect(0, "why sold-out.sandrun --agent keeper --tick 40").out;
    assert_says(&said, &["Not taken: `needs_bread` was true", "and `needs_bread` was false"]);
}

#[test]
fn a_flight_recording_claims_nothing_of_the_time_or_the_agents_that_it_lacks() {
    use sandtable_runtime::{Fault, Host, HostCall, Runtime, Spawn, Value};
    struct Idle;
    impl Host for Idle {
        fn call(&mut self, _: HostCall) -> Result<Value, Fault> {
            Ok(Value::Null)
        }
    }
    let project =
        sandtable_sketch::sketch("behavior Main\nlocal n: int\n[n = 21] -> a[] -> (n == 0) -> end");
    let mut runtime = Runtime::new(sandtable_compiler::compile(&project, None).program, 1);
    let [_, ben] =
        ["ann", "ben"].map(|name| runtime.spawn(&Spawn::new("Main").name(name)).unwrap());
    runtime.start_flight_recorder(4.0, &sandtable_exchange::charts::text(&project));
    runtime.leave_out_of_flight_recording(ben).unwrap();
    (0..600).for_each(|_| runtime.tick(&mut Idle));
    let desk = Desk::new();
    std::fs::write(desk.0.path().join("it.sandflight"), runtime.flight_recording().unwrap())
        .unwrap();
    let why =
        |agent: &str| desk.expect(0, &format!("why it.sandflight --agent {agent} --tick 600")).out;
    assert_says(
        &why("ann"),
        &["`n` has not been set since 15.00 s, before which nothing is known."],
    );
    assert_says(&why("ben"), &["is left out of this flight recording"]);
}

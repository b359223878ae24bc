//! `test`.

use super::{Desk, assert_says};

fn with_tests(tests: &str) -> Desk {
    let desk = Desk::with_starter();
    let agent = r#"(name: "a", side: "blue", at: (1, 1), behavior: "Patrol")"#;
    desk.write(
        "p/assets/walk.ron",
        &format!(r#"Scenario(map: "room", seconds: 2, agents: [{agent}], tests: [{tests}])"#),
    );
    desk
}

#[test]
fn a_failure_names_a_seed_and_a_command_that_runs_it() {
    let desk = with_tests(
        r#"(name: "Walks", seeds: 3, share: 1, expect: [(who: "a", when: By(1), that: "MySpeed() > 1")]),
        (name: "Slow", seeds: 3, share: 0.5, seconds: 1, changes: [(who: "blue", set: {"speed": "1"})],
            expect: [(who: "a", when: Never, that: "MySpeed() > 1.6")])"#,
    );
    let output = desk.expect(1, "test p --seed 5").out;
    assert_says(
        &output,
        &[
            "ok      walk: Walks (3 of 3 runs; needs 3)",
            "FAILED  walk: Slow (0 of 3 runs; needs 2)",
            "seed 5: at 0.03 s, for a, `MySpeed() > 1.6` came true",
            "2 tests: 1 passed, 1 failed",
        ],
    );
    let command = output.lines().find_map(|it| it.trim().strip_prefix("sandtable ")).unwrap();
    assert_says(&desk.expect(0, command).out, &["After 1.00 s with seed 5"]);
    assert_says(&desk.expect(0, "test p WALKS").out, &["1 test: 1 passed"]);
    assert_says(&desk.expect(1, "test p nothing").err, &["no test has `nothing`"]);
    assert_says(&desk.expect(1, "run p walk --test Slw").err, &["Did you mean `Slow`?"]);
}

#[test]
fn a_test_with_a_mistake_cannot_pass_and_does_not_keep_its_scenario_from_running() {
    for (expectation, words) in [
        (r#"(who: "a", when: Never, that: "Starts('MovTo') > 0")"#, "Did you mean `MoveTo`?"),
        (r#"(who: "a", when: Never, that: "Count('bleu', true) > 5")"#, "Did you mean `blue`?"),
        (r#"(who: "b", when: Never, that: "false")"#, "no agent, group, team or side `b`"),
        (r#"(who: "a", when: Never, that: "IsDoing('Say')")"#, "count it with `Starts`"),
        (r#"(who: "a", when: Never, that: "Random() > 2")"#, "cannot use `Random`"),
        (r#"(who: "a", when: Never, that: "Say('x') == 1")"#, "cannot use `Say`"),
        ("", "expects nothing"),
    ] {
        let desk =
            with_tests(&format!(r#"(name: "t", seeds: 1, share: 1, expect: [{expectation}])"#));
        assert_says(&desk.expect(1, "test p").err, &[words]);
        desk.expect(0, "run p walk");
    }
}

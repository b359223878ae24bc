//! Expectations that are `Within` some seconds of another condition. `a-1` sets `n` at 1.03 s, and `a-2` a second later.

use super::{STORY, check, verdict_with};

const SECOND_FOLLOWS: &str = "Of('a-2', n) == 1";

fn within(seconds: f64, after: &str) -> String {
    format!(r#"Within(seconds: {seconds}, after: "{after}")"#)
}

#[test]
fn a_delay_is_counted_in_whole_ticks_from_when_the_other_condition_first_holds() {
    check("a-1", &within(1.0, "n == 1"), SECOND_FOLLOWS, None);
    let late = "at 2.00 s, for a-1, `Of('a-2', n) == 1` was overdue. It came true 1.00 s after `n == 1`, which is 0.03 s too late";
    check("a-1", &within(0.99, "n == 1"), SECOND_FOLLOWS, Some(late));
    check("a", &within(0.0, "n == 1"), "n > 0", None);
    let never = "at 3.03 s, for a-1, `n == 3` had not come true 2.00 s after `n == 1`; it was nearest at 1.03 s, when `n` was 1";
    check("a-1", &within(2.0, "n == 1"), "n == 3", Some(never));
}

#[test]
fn each_of_a_group_has_a_delay_of_its_own() {
    check("a", &within(2.0, "n == 1"), "Time() >= 3", None);
    let late = "at 2.03 s, for a-1, `Time() >= 3` was overdue. It came true 1.97 s after `n == 1`, which is 0.97 s too late";
    check("a", &within(1.0, "n == 1"), "Time() >= 3", Some(late));
}

#[test]
fn a_condition_that_was_true_at_the_start_must_come_true_again() {
    check("a-1", &within(2.0, "n == 1"), "Time() < 1.5 || Time() > 2.5", None);
}

#[test]
fn the_condition_may_speak_of_someone_who_is_not_there_before_the_start() {
    check("a-1", &within(1.0, "Named('late') != null"), "Of('late', Time()) >= 3", None);
}

#[test]
fn a_test_whose_delay_is_never_measured_fails_whatever_its_share() {
    for (after, that, reason) in [
        (
            "n == 2",
            "n == 1",
            "`n == 1` was not tested, because `n == 2` never came true; it was nearest at 1.03 s, when `n` was 1",
        ),
        ("n == 1", "n < 5", "`n < 5` was already true when `n == 1` came true, and stayed so"),
        ("true", "n < 5", "`n < 5` was already true when `true` came true, and stayed so"),
        (
            "Time() >= 3",
            "false",
            "the run ended 1.00 s after `Time() >= 3`, before `false` came true",
        ),
    ] {
        for bounds in ["share: 1", "share: 0, at_most: 0.5"] {
            let expectation =
                format!(r#"(who: "a-1", when: {}, that: "{that}")"#, within(2.0, after));
            let verdict =
                verdict_with(STORY, &format!("seeds: 2, {bounds}, expect: [{expectation}]"), 1);
            assert!(!verdict.has_passed(), "{bounds}: {reason}");
            assert!(
                verdict.to_string().ends_with("in 2, a delay could not be measured"),
                "{verdict}"
            );
            assert_eq!(verdict.culprits()[0].1.unwrap().reason, format!("for a-1, {reason}"));
        }
    }
}

#[test]
fn the_checker_reads_the_other_condition_and_the_delay() {
    for (when, cause) in [
        (within(1.0, "m == 1"), "there is no variable `m`"),
        (within(1.0, "Named('b') != null"), "there is no agent, group, team or side `b`"),
        (within(-1.0, "n > 0"), "this delay does not fit in the run"),
        (within(9.0, "n > 0"), "this delay does not fit in the run"),
        (within(1.0, "n==1"), "the two conditions are the same, so there is no delay to test"),
    ] {
        let test = format!(
            r#"(name: "t", seeds: 1, share: 1, expect: [(who: "a", when: {when}, that: "n == 1")])"#
        );
        let agent = r#"(name: "a", side: "s", behavior: "Main")"#;
        let project = sandtable_sketch::sketch(&format!(
            "file assets/m.ron Map()\nfile assets/s.ron Scenario(map: \"m\", seconds: 4, agents: [{agent}], tests: [{test}])\n{STORY}"
        ));
        let compiled = sandtable_compiler::compile(&project, Some(sandtable_sandbox::rules()));
        let causes: Vec<&str> = compiled.problems.iter().map(|problem| &*problem.cause).collect();
        assert_eq!(causes, [cause]);
    }
}

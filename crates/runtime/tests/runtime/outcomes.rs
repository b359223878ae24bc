//! Final nodes that name an outcome, and connectors that wait for one.

use crate::snapshots::restore;
use crate::story::{Run, check_logs};

const MAIN: &str =
    "a[Sub()] -> <on Lost> -> [Log('lost')]\na -> <on Won> -> [Log('won')]\na -> [Log(Failed())]";

fn story(end: &str) -> String {
    format!(
        "{MAIN}\nbehavior Sub\ns[] -> (Tick() > 2) -> {end}\ns -> (Tick() < 0) -> end:Lost\ns -> (Tick() < 0) -> end:Won"
    )
}

#[test]
fn a_connector_passes_after_its_own_outcome_and_a_plain_one_after_any() {
    for (end, expected) in [
        ("end:Lost", "lost"),
        ("end:Won", "won"),
        ("end:Drawn", "false"),
        ("end", "false"),
        ("end:Failed", "true"),
    ] {
        check_logs(&story(end), expected);
    }
}

#[test]
fn a_lasting_action_that_fails_has_the_outcome_failed() {
    for (fails, expected) in [(true, "failed"), (false, "on")] {
        check_logs(
            &format!("a[Work(2, {fails})] -> <on Failed> -> [Log('failed')]\na -> [Log('on')]"),
            expected,
        );
    }
}

#[test]
fn an_outcome_does_not_outlast_its_call() {
    check_logs(
        "global n: int\na[n += 1; Sub()] -> <on Lost> -> b[Log(n)] -> a\na -> [Log('on')]\nbehavior Sub\ns[] -> (n == 1) -> end:Lost\ns -> end",
        "1 on",
    );
}

#[test]
fn an_outcome_is_kept_through_an_always_block_and_a_snapshot_taken_in_it() {
    let story = story("end:Lost") + "\nalways: w[Work(4)] -> end";
    let mut run = Run::new(&story);
    assert_eq!(run.ticks(6), "5 start#1");
    let json = run.json();
    assert_eq!(restore(&mut run, &story, &json).unwrap(), [""; 0]);
    assert_eq!(run.logs(10), ["lost"]);
}

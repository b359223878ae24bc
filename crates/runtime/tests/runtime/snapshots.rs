//! Snapshots across an edit, and damaged ones. `generated` restores unchanged programs.

use sandtable_runtime::{Fault, Runtime};

use crate::story::{Run, compiled};

fn restore(run: &mut Run, story: &str, json: &str) -> Result<Vec<String>, Fault> {
    let snapshot = serde_json::from_str(json).unwrap();
    let (runtime, restarts) = Runtime::restore(compiled(story).program, &snapshot, &mut run.stage)?;
    run.stage.program = runtime.program().clone();
    run.runtime = runtime;
    Ok(restarts.into_iter().map(|restart| restart.behavior).collect())
}

const STORY: &str = "global g: int
    m[g = 3 @ Sub()] -> z[Log(g)]
    behavior Sub
    local n: int
    a[n = 7] -> w[Work(3)] -> b[Log(n)] -> end";

/// Runs to the second tick, when the work has just started, and goes on in an edited program.
#[track_caller]
fn check_edit(edited: &str, restarted: &[&str], expected: &str) {
    let mut run = Run::new(STORY);
    run.ticks(2);
    let json = run.json();
    assert_eq!(restore(&mut run, edited, &json).unwrap(), restarted);
    assert_eq!(run.ticks(10), expected);
}

#[test]
fn a_frame_stays_where_its_node_still_exists() {
    let edited = STORY
        .replace("local n", "local added: text = 'n='\nlocal n")
        .replace("Log(n)", "Log(added + n)");
    check_edit(&format!("global first: int\n{edited}\nbehavior Another\nend"), &[], "5 n=7, 6 3");
}

#[test]
fn a_frame_whose_node_is_gone_starts_again_and_its_action_is_cancelled() {
    check_edit(&STORY.replace("w[Work(3)] -> ", ""), &["Sub"], "2 cancel#1, 4 7, 5 3");
}

#[test]
fn a_node_that_does_something_else_now_runs_afresh() {
    check_edit(&STORY.replace("Work(3)", "Log('new')"), &["Sub"], "2 cancel#1, 3 new, 4 7, 5 3");
    let other =
        format!("{}\nbehavior Other\n[Log('other')] -> end", STORY.replace("Sub()", "Other()"));
    check_edit(&other, &["Sub"], "2 cancel#1, 3 other, 4 3");
}

#[test]
fn a_variable_that_cannot_hold_its_old_value_starts_anew() {
    check_edit(&STORY.replace("g: int", "g: list").replace("g = 3 @ ", ""), &[], "5 7, 6 []");
}

#[test]
fn every_kind_of_value_survives_json() {
    let story = "global all: any
        [all = [null, true, 1, 0.1, 0 / 0, -1 / 0, 'é', Vector(1, 2), Me(), Run]] -> [Log(all)]";
    let mut run = Run::new(story);
    run.ticks(1);
    let json = run.json();
    restore(&mut run, story, &json).unwrap();
    assert_eq!(run.ticks(1), "2 [null, true, 1, 0.1, NaN, -Infinity, é, (1, 2, 0), 1, Run]");
}

#[test]
fn a_damaged_or_newer_snapshot_is_refused_before_the_host_hears_anything() {
    let mut run = Run::new(STORY);
    run.ticks(2);
    for (sound, damaged, word) in [
        ("\"version\":1", "\"version\":2", "newer"),
        ("\"last_agent\":1", "\"last_agent\":0", "damaged"),
        ("\"last_action\":1", "\"last_action\":0", "damaged"),
        ("\"Called\"", "\"Handler\"", "damaged"),
        ("\"Placed\"", "\"Called\"", "damaged"),
        ("\"interruption\":null", "\"interruption\":[5,\"m\"]", "damaged"),
    ] {
        let json = run.json().replace(sound, damaged);
        let fault = restore(&mut run, "[]", &json).expect_err(damaged);
        assert!(fault.message().contains(word), "{fault}");
    }
    assert_eq!(run.ticks(10), "5 7, 6 3");
}

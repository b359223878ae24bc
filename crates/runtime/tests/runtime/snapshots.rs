//! Snapshots across an edit, and damaged ones. `generated` restores unchanged programs.

use sandtable_runtime::{Fault, Runtime, Snapshot, Spawn};

use crate::story::{Run, compiled};

pub fn restore(run: &mut Run, story: &str, json: &str) -> Result<Vec<String>, Fault> {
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

/// As [`check_edit`], with all that is reported lost.
#[track_caller]
fn check_losses(story: &str, edit: [&str; 2], losses: &[&str], expected: &str) {
    let mut run = Run::new(story);
    run.ticks(2);
    let json = run.json();
    restore(&mut run, &story.replace(edit[0], edit[1]), &json).unwrap();
    assert_eq!(run.runtime.losses().iter().map(|loss| &loss.message).collect::<Vec<_>>(), losses);
    assert_eq!(run.ticks(10), expected);
}

#[test]
fn a_frame_that_has_lost_a_local_starts_again_with_its_arguments() {
    let story = "[Sub(5)]\nbehavior Sub(size: int)\nlocal half: float\n[half = size / 2] -> [Work(3)] -> [Log(half)]";
    let lost = "`Sub` cannot go on where it was, as its variable `half`";
    check_losses(
        story,
        ["half", "part"],
        &[&format!("{lost} is gone")],
        "2 cancel#1, 4 start#2, 7 2.5",
    );
    let misfit = format!("{lost} cannot hold its saved value");
    check_losses(story, ["half: float", "half: int"], &[&misfit], "2 cancel#1, 4 start#2, 7 2");
    check_losses(story, ["size: int", "size: float"], &[], "5 2.5");
}

#[test]
fn a_frame_that_lacks_an_argument_is_called_again() {
    let story = "[Sub(5)]\nbehavior Sub(size: int)\n[] -> [Work(3)] -> [Log(size)]";
    let lost = "`Sub` cannot go on where it was, as its variable `size` is gone";
    check_losses(story, ["size", "bulk"], &[lost], "2 cancel#1, 4 start#2, 7 5");
    let added = "`Sub` cannot go on where it was, as its parameter `more` has no saved value";
    check_losses(
        story,
        ["5)]\nbehavior Sub(", "1, 5)]\nbehavior Sub(more: int, "],
        &[added],
        "2 cancel#1, 4 start#2, 7 5",
    );
}

#[test]
fn a_lost_global_or_enum_value_is_reported() {
    let story = r#"file behaviors/more.ron Catalog(enums: [(name: "Ore", values: ["Tin", "Gold"])])
        global ore: Ore
        global bag: list
        [ore = Gold; bag = [Gold]; CreateBoard('b'); PostToBoard('b', 'k', Gold); SendMessage(Me(), Gold)]"#;
    check_losses(story, ["bag", "sack"], &["the global `bag` is gone"], "");
    let losses = [
        "the entry `k` of the blackboard `b` holds a value that its enum no longer has, which is now text",
        "the global `bag` cannot hold its saved value",
        "the global `ore` cannot hold its saved value",
        "a message holds a value that its enum no longer has, which is now text",
    ];
    check_losses(story, ["Gold", "Iron"], &losses, "");
}

#[test]
fn time_and_turns_survive_another_tick_rate() {
    let story = |rate: u32| {
        format!(
            "settings ticks_per_second: {rate}, longest_update_period: 4\n[SetUpdateFrequency(100)] -> a[Log(Time())] -> a"
        )
    };
    for (rate, expected) in [(20, "41 2, 45 2.2"), (40, "41 2, 45 2.1"), (1, "41 2, 45 6")] {
        let mut run = Run::new(&story(20));
        run.ticks(40);
        let json = run.json();
        assert_eq!(restore(&mut run, &story(rate), &json).unwrap(), [""; 0]);
        assert_eq!(run.ticks(5), expected);
    }
}

#[test]
fn a_format_without_names_of_fields_keeps_both_versions() {
    let mut run = Run::new(STORY);
    run.ticks(2);
    let snapshot = run.runtime.snapshot();
    let read = |bytes: &[u8]| postcard::from_bytes::<Snapshot>(bytes).unwrap();
    assert_eq!(read(&postcard::to_allocvec(&snapshot).unwrap()).to_json(), snapshot.to_json());
    // The hashed fields are those of version 1.
    let old = read(&postcard::to_allocvec(&snapshot.hashed()).unwrap());
    restore(&mut run, STORY, &old.to_json()).unwrap();
    assert_eq!(run.ticks(10), "5 7, 6 3");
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
        ("\"version\":2", "\"version\":3", "newer"),
        ("\"ticks_per_second\":30", "\"ticks_per_second\":0", "damaged"),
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

#[test]
fn a_former_name_still_works_in_a_text_and_for_the_host() {
    let story = r#"file behaviors/more.ron Globals(variables: [(name: "points", type: "int", formerly: ["score"])])
        file behaviors/Toil.ron Behavior(name: "Toil", formerly: ["Job"], variants: [(initial: "a", elements: [Node(id: "a", do: "Log(points)")])])
        global job: text = 'Job'
        global counter: text = 'score'
        [SetAgentGlobal(Me(), counter, 3); SetBehavior(Me(), job)]"#;
    let mut run = Run::new(story);
    run.runtime.spawn(&Spawn::new("Job").global("score", 7)).unwrap();
    assert_eq!(run.ticks(3), "1 7, 2 3");
    assert_eq!(run.main().global("score"), Some(3.into()));
}

#[test]
fn a_snapshot_whose_keys_a_games_own_saving_has_sorted_is_the_same_snapshot() {
    let mut run = Run::new("local n: int\na[n = n + 1] -> [Work(3)] -> a");
    run.ticks(6);
    let mut saved: serde_json::Value = serde_json::from_str(&run.json()).unwrap();
    saved.sort_all_objects();
    assert_eq!(
        sandtable_runtime::Snapshot::from_json(&saved.to_string()).unwrap().to_json(),
        run.json()
    );
}

//! `After`, `For`, `Becomes`, `Cooldown` and `Wait`. There are 30 ticks in a second.

use sandtable_runtime::{AgentId, Spawn};

use crate::snapshots::restore;
use crate::story::{Run, check, compiled};

#[test]
fn after_counts_whole_ticks_from_the_move_to_the_node() {
    let mut run = Run::new("a[Log(1)] -> (After(0.2)) -> a");
    let every_sixth: Vec<String> = (0..500).map(|nth| format!("{} 1", 1 + 6 * nth)).collect();
    assert_eq!(run.ticks(3_000), every_sixth.join(", "));
    check("settings ticks_per_second: 50\na[Log(1)] -> (After(0.14)) -> a", "1 1, 8 1");
    check("a[Log(1)] -> (After(0.11)) -> a", "1 1, 5 1, 9 1");
}

#[test]
fn after_counts_while_it_is_not_asked_and_through_a_call() {
    check("[] -> [] -> (Tick() > 5) -> (After(0.2)) -> [Log('on')]", "8 on");
    check("[Sub()] -> (After(0.1)) -> [Log('on')]\nbehavior Sub\n[]", "4 on");
}

#[test]
fn an_interrupt_stops_the_clock_of_every_frame_that_it_suspends() {
    let interrupt = "a ~> (Tick() == 2) -> [Work(3)]";
    check(&format!("a[] -> (After(0.2)) -> [Log('on')]\n{interrupt}"), "2 start#1, 10 on");
    check(
        &format!("a[Sub()]\n{interrupt}\nbehavior Sub\n[] -> (For(0.2, true)) -> [Log('on')]"),
        "2 start#1, 11 on",
    );
}

#[test]
fn the_ticks_between_a_slow_agents_turns_count() {
    for (story, expected) in [
        ("a[Log(1)] -> (After(0.2)) -> a", "4 1, 12 1, 20 1"),
        ("[Wait(0.2)] -> [Log(1)]", "12 1"),
        ("[] -> (For(0.2, true)) -> [Log(1)]", "16 1"),
    ] {
        let story = format!("settings longest_update_period: 4\n{story}");
        let mut run = Run::empty(compiled(&story).program, 1);
        run.runtime.spawn(&Spawn::new("Main").frequency(100)).unwrap();
        assert_eq!(run.ticks(20), expected, "{story}");
    }
}

#[test]
fn for_begins_again_when_its_test_fails_and_with_each_visit() {
    check("[] -> (For(0.1, Tick() != 3)) -> [Log('on')]", "8 on");
    check("a[Log(1)] -> (For(0.1, true)) -> a", "1 1, 5 1, 9 1");
    check("[] ~> (For(0.1, true)) -> [Log('hi')]", "4 hi, 8 hi, 12 hi");
    check("[] -> (For(9, true) or For(0.1, Tick() > 2)) -> [Log('on')]", "7 on");
}

#[test]
fn becomes_needs_a_false_answer_earlier_in_the_visit() {
    check("a[] -> (Becomes(Tick() % 4 < 2)) -> [Log('up')] -> a", "5 up, 9 up");
    check("[] ~> (Becomes(Tick() > 2)) -> [Log('once')]", "3 once");
}

#[test]
fn a_cooldown_outlives_its_frame_and_is_each_agents_own() {
    let mut run = Run::new(
        "a[Sub()] -> a\nbehavior Sub\ns[] -> (Cooldown(0.2)) -> [Log(Me())] -> end\ns -> end",
    );
    assert_eq!(run.ticks(2), "2 1");
    run.runtime.spawn(&Spawn::new("Main")).unwrap();
    assert_eq!(run.ticks(10), "4 2, 8 1, 10 2");
    run.runtime.despawn(AgentId(1), &mut run.stage);
    assert_eq!(run.json().matches("\"key\"").count(), 1);
}

#[test]
fn a_cooldown_starts_with_a_path_that_is_taken_whether_or_not_it_was_asked() {
    check("[] -> (Cooldown(9)) -> (Tick() == 3) -> [Log('on')]", "4 on");
    check("a[] -> (Tick() == 1 or Cooldown(0.2)) -> [Log('hi')] -> a", "2 hi, 8 hi");
}

#[test]
fn wait_is_a_lasting_action_of_which_the_host_hears_nothing() {
    check("[Wait(0.2)] -> [Log(Failed())]", "7 false");
    check("[Wait(0)] -> [Log('on')]", "2 on");
    check("{Wait(0.1); Log('on')}", "4 on");
    check("[Wait(9)] -> (Tick() == 3) -> [Log('on')]", "4 on");
    check("a[Wait(0.1)] ~> (Tick() == 2) -> [Work(2)]\na -> [Log('on')]", "2 start#2, 6 on");
    let mut run = Run::new("[Wait(9)]");
    run.ticks(1);
    assert_eq!(run.main().stacks().flatten().next().unwrap().action(), Some("Wait"));
    run.clone().runtime.halt(AgentId(1), &mut run.stage);
    run.runtime.despawn(AgentId(1), &mut run.stage);
    assert_eq!(run.ticks(1), "");
}

#[test]
fn a_projects_own_wait_hides_the_built_in_one() {
    check(
        "[Wait()] -> [Core.Wait(0.1)] -> [Log('on')]\nbehavior Wait\n[Log('own')] -> end",
        "1 own, 5 on",
    );
}

#[test]
fn timers_go_on_through_an_edit() {
    const AFTER: &str = "a[] -> c(After(0.3)) -> z[Log('on')]";
    const WAIT: &str = "a[Wait(0.3)] -> z[Log('on')]";
    const COOLING: &str = "a[] -> c(Cooldown(0.3)) -> z[Log('on')] -> a";
    let faster = |story: &str| format!("settings ticks_per_second: 60\n{story}");
    for (story, edited, expected) in [
        (AFTER, AFTER.replace("0.3", "0.2"), "7 on"),
        (AFTER, faster(AFTER), "15 on"),
        ("a[]", AFTER.to_owned(), "14 on"),
        (AFTER, AFTER.replace("a[]", "b[]"), "14 on"),
        (WAIT, WAIT.replace("0.3", "0.1"), "10 on"),
        (WAIT, faster(WAIT), "16 on"),
        (WAIT, WAIT.replace("Wait(0.3)", "Work(1)"), "5 start#2, 6 on"),
        (COOLING, format!("{COOLING}\nbehavior Added\n[]"), "11 on"),
    ] {
        let mut run = Run::new(story);
        run.ticks(4);
        let json = run.json();
        restore(&mut run, &edited, &json).unwrap();
        assert_eq!(run.ticks(12), expected, "{edited}");
    }
}

//! Each nodes.

use crate::snapshots::restore;
use crate::story::{Run, check, check_logs};

const SAY: &str = "behavior Say(x: int)\n[Log(x)] -> [Work(2)] -> end";

#[test]
fn what_takes_no_time_is_done_for_all_items_in_one_tick() {
    check("[each x of [1, 2, 3]: Log(x)] -> [Log('on')]", "1 1, 1 2, 1 3, 2 on");
    check("[each x of []: Log(x)] -> [Log('on')]", "2 on");
}

#[test]
fn it_waits_for_each_action_and_call_and_keeps_the_list_that_it_began_with() {
    check("[each x of [2, 1]: Work(x)] -> [Log('on')]", "1 start#1, 3 start#2, 4 on");
    check_logs(
        &format!(
            "global all: list = [1, 2, 3]\n[each x of all: all = []; Say(x)] -> [Log('on')]\n{SAY}"
        ),
        "1 2 3 on",
    );
}

#[test]
fn a_failure_ends_it_and_so_does_an_outcome_that_a_connector_waits_for() {
    check_logs(
        "a[each x of [1, 2, 3]: Log(x); Work(1, x == 2)] -> <on Failed> -> [Log('failed')]\na -> [Log('on')]",
        "1 2 failed",
    );
    let look = "behavior Look(x: int)\nl[Log(x)] -> (x == 2) -> end:Found\nl -> end:Nothing";
    check_logs(
        &format!(
            "a[each x of [1, 2, 3]: Look(x)] -> <on Found> -> [Log(10 * x)]\na -> [Log('on')]\n{look}"
        ),
        "1 2 20",
    );
    check_logs(
        &format!(
            "a[each x of [1, 3]: Look(x)] -> <on Found> -> [Log(10 * x)]\na -> [Log('on')]\n{look}"
        ),
        "1 3 on",
    );
}

#[test]
fn for_ever_starts_over_and_is_never_done() {
    let logs = Run::new("[each forever x of [1, 2]: Log(x); Work(1)] -> [Log('on')]").logs(7);
    assert_eq!(logs, ["1", "2", "1", "2", "1", "2", "1"]);
}

#[test]
fn shuffle_takes_each_item_once_in_a_round_and_gives_every_order() {
    let logs = Run::new("[each forever shuffle x of [1, 2, 3]: Log(x); Work(1)]").logs(300);
    let orders: std::collections::BTreeSet<String> = logs.chunks(3).map(<[_]>::concat).collect();
    assert_eq!(Vec::from_iter(orders), ["123", "132", "213", "231", "312", "321"]);
}

#[test]
fn carrying_on_outlives_the_frame_while_the_list_is_the_same() {
    let story = |options: &str, change: &str| {
        format!("global all: list = [1, 2, 3]\nglobal last: int\nglobal was_cut: bool
            a[Round()] -> (last == 2 and not was_cut) -> [was_cut = true{change}] -> a -> [Log('on')]
            behavior Round\n[each {options}x of all: last = x; Log(x); Work(3)] -> end")
    };
    check_logs(&story("", ""), "1 2 1 2 3 on");
    check_logs(&story("resume ", ""), "1 2 2 3 on");
    check_logs(&story("resume ", "; all = [4, 5]"), "1 2 4 5 on");
}

#[test]
fn resume_after_an_error_goes_on_with_the_next_item() {
    check_logs(
        "[each x of [1, 2, 3]: x == 2 and Fail(); Log(x); Work(1)] -> [Log('on')]\ncatch: [Resume()]",
        "1 3 on",
    );
}

#[test]
fn its_place_in_the_list_outlives_a_snapshot_and_an_edit() {
    let story = format!("a[each x of [1, 2, 3]: Say(x)] -> z[Log('on')]\n{SAY}");
    let mut run = Run::new(&story);
    assert_eq!(run.logs(5), ["1", "2"]);
    let json = run.json();
    assert_eq!(restore(&mut run, &story.replace("'on'", "'over'"), &json).unwrap(), [""; 0]);
    assert_eq!(run.logs(20), ["3", "over"]);
}

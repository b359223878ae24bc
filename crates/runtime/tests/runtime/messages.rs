//! Several stacks that read one queue, and the budget of what messages and blackboards hold.

use sandtable_runtime::{Runtime, Snapshot};

use crate::story::{Run, check, check_stop};

const READERS: &str = "behavior A
    w[] -> (HasMessage()) -> [Log('a' + MessageType()); NextMessage()] -> w
    behavior B
    w[] -> (HasMessage()) -> [Log('b' + MessageType()); NextMessage()] -> w";
const START: &str = "[StartParallel('A'); StartParallel('B')]";

#[test]
fn each_stack_whose_path_saw_a_message_reads_that_one_and_drops_only_that_one() {
    check(&format!("{START} -> [SendMessage(Me(), 1)]\n{READERS}"), "3 a1, 3 b1");
    check(
        &format!("{START} -> [SendMessage(Me(), 1); SendMessage(Me(), 2)]\n{READERS}"),
        "3 a1, 3 b1, 5 a2, 5 b2",
    );
}

/// It drops two messages while the main stack waits between seeing one and reading it.
const SLOW: &str = "[StartParallel('A'); SendMessage(Me(), 1); SendMessage(Me(), 2); SendMessage(Me(), 3)] -> w[Slow()]
    w -> (HasMessage() && MessageType() == 'stop') -> end
    behavior Slow
    [] -> (HasMessage()) -> [] -> [] -> [] -> [] -> r[Log('slow' + MessageType()); NextMessage(); Log(MessageType())]
    behavior A
    [] -> [] -> [] -> [NextMessage(); NextMessage()]";

#[test]
fn a_callers_failed_test_does_not_take_the_message_from_its_callee() {
    check(SLOW, "7 slow1, 7 3");
}

#[test]
fn a_snapshot_keeps_what_each_stack_has_seen() {
    for ticks in 1..7 {
        let mut run = Run::new(SLOW);
        run.ticks(ticks);
        let snapshot = Snapshot::from_json(&run.json()).unwrap();
        run.runtime =
            Runtime::restore(run.stage.program.clone(), &snapshot, &mut run.stage).unwrap().0;
        assert_eq!(run.ticks(9), "7 slow1, 7 3");
    }
}

#[test]
fn the_way_past_a_test_for_no_message_has_seen_one() {
    let otherwise = "behavior B\nw[] -> (!HasMessage()) -> w\nw -> [Log('b' + MessageType()); NextMessage()] -> w";
    let a = READERS.split("behavior B").next().unwrap();
    check(&format!("{START} -> [SendMessage(Me(), 1)]\n{a}{otherwise}"), "3 a1, 3 b1");
}

#[test]
fn a_stack_that_only_watches_goes_on_to_later_messages() {
    let watcher = "behavior B\nw[] -> (HasMessage()) -> [Log('b' + MessageType())] -> w";
    let a = READERS.split("behavior B").next().unwrap();
    check(
        &format!("{START} -> [SendMessage(Me(), 1); SendMessage(Me(), 2)]\n{a}{watcher}"),
        "3 a1, 3 b1, 5 a2, 5 b2",
    );
}

/// `long` is 65,536 bytes, so that some 4,090 of it fill the budget.
fn flood(then: &str) -> String {
    format!(
        "settings passes_per_tick: 100000
        behavior Main until-blocked
        local long: text = 'x'
        local n: int
        double[long += long] -> (Length(long) < 65536) -> double
        double -> [CreateBoard('b')] -> a[n += 1; {then}] -> (n < 5000) -> a
        a -> [Log(n)]"
    )
}

#[test]
fn messages_boards_and_their_names_share_one_budget() {
    for flooding in [
        "PostToBoard('b', '' + n, long)",
        "PostToBoard('b', '' + n, [[long]])",
        "SendMessage(Me(), 'news', long)",
        "n % 2 == 0 ? SendMessage(Me(), long) : PostToBoard('b', '' + n, long)",
        "CreateBoard(n + long)",
        "JoinGroup(n + long)",
    ] {
        check_stop(
            &flood(flooding),
            "",
            "unread messages and blackboards may hold at most 256 MB in all",
        );
    }
}

#[test]
fn what_is_read_replaced_or_destroyed_gives_its_room_back() {
    for passing in [
        "PostToBoard('b', 'key', long)",
        "SendMessage(Me(), long); NextMessage()",
        "PostToBoard('b', '' + n, long); DestroyBoard('b'); CreateBoard('b')",
        "JoinGroup(long); DestroyGroup(long)",
    ] {
        check(&flood(passing), "1 5000");
    }
}

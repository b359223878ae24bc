//! Lasting actions. `Work(n)` ends at its nth poll.

use sandtable_runtime::{AgentId, Status};

use crate::story::{Run, check, check_stop};

#[test]
fn a_direct_connector_waits_and_the_end_costs_no_tick() {
    check("[Work(2)] -> [Log(Failed())]", "1 start#1, 3 false");
}

#[test]
fn failure_is_an_outcome_until_the_next_start() {
    check(
        "[Work(1, true)] -> (Failed()) -> [Log(IsDone())] -> [Work(1)] -> [Log(Failed())]",
        "1 start#1, 2 true, 3 start#2, 4 false",
    );
}

#[test]
fn a_true_condition_cancels_it() {
    check("[Work(9)] -> (Tick() == 3) -> [Log('on')]", "1 start#1, 3 cancel#1, 4 on");
}

#[test]
fn it_is_polled_before_the_scan_so_one_that_ends_is_not_cancelled() {
    check("[Work(2)] -> (Tick() == 3) -> [Log('on')]", "1 start#1, 3 on");
}

#[test]
fn an_interrupt_suspends_and_resumes_it() {
    check(
        "a[Work(3)] ~> (Tick() == 2) -> [Handler()]
        a -> [Log('on')]
        behavior Handler
        [] -> [] -> end",
        "1 start#1, 2 suspend#1, 4 resume#1, 6 on",
    );
}

#[test]
fn an_interrupt_may_lead_to_a_lasting_action() {
    check(
        "[Work(5)] ~> (Tick() == 2) -> [Work(2)]",
        "1 start#1, 2 suspend#1, 2 start#2, 4 resume#1",
    );
}

#[test]
fn an_abort_cancels_innermost_first_and_suspended_ones_too() {
    check(
        "[Sub()] -> (Tick() == 3) -> []\nbehavior Sub\n[Work(9)] ~> (Tick() == 2) -> [Work(9)]",
        "1 start#1, 2 suspend#1, 2 start#2, 3 cancel#2, 3 cancel#1",
    );
}

#[test]
fn a_compound_waits_for_it_and_cannot_be_cut_short() {
    check(
        "[Sub()] -> (Tick() >= 2) -> [Log('on')]\nbehavior Sub\n{Work(2); Log('step')}",
        "1 start#1, 3 step, 4 on",
    );
}

#[test]
fn a_one_tick_behavior_waits_for_it() {
    check("behavior Main one-tick\n[Work(2)] -> [Log(1)] -> [Log(2)]", "1 start#1, 3 1, 3 2");
}

#[test]
fn an_always_block_waits_for_it_unless_its_frame_was_aborted() {
    let always = "always: [Work(2)] -> [Log('tidy')] -> end";
    check(&format!("end\n{always}"), "2 start#1, 4 tidy");
    check(
        &format!("[Sub()] -> (Tick() == 2) -> []\nbehavior Sub\n[]\n{always}"),
        "2 start#1, 2 cancel#1",
    );
}

#[test]
fn an_error_cancels_it_and_one_that_fails_to_start_has_not_started() {
    check_stop("[Work(9)] -> (Tick() == 2 && Fail()) -> end", "1 start#1, 2 cancel#1", "it broke");
    check("[Work(-1)] -> [Log('on')]\ncatch: [Resume()]", "3 on");
}

#[test]
fn removing_or_halting_an_agent_cancels_it() {
    let mut run = Run::new("[Work(9)]");
    run.ticks(1);
    let mut halted = run.clone();
    run.runtime.despawn(AgentId(1), &mut run.stage);
    halted.runtime.halt(AgentId(1), &mut halted.stage);
    assert_eq!([run.ticks(3), halted.ticks(3)], ["1 cancel#1"; 2]);
    assert!(run.runtime.agent(AgentId(1)).is_none());
    assert_eq!(halted.main().status(), Status::Finished);
}

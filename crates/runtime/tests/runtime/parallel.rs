//! Several stacks in one agent.

use sandtable_runtime::Status;

use crate::story::{Run, check, check_stop};

#[test]
fn stacks_share_globals_and_run_in_the_order_in_which_they_started() {
    check(
        "global g: int
        [StartParallel('Side', ['z']); StartParallel('Other')] -> [g = 10]
        behavior Side(name: text)
        [g += 1; Log(name + g)] -> [g += 1; Log(name + g)]
        behavior Other
        [Log('a' + g)] -> [Log('a' + g)]",
        "1 z1, 1 a1, 2 z11, 2 a11",
    );
}

#[test]
fn a_behavior_runs_on_one_parallel_stack_at_a_time() {
    check(
        "[StartParallel('Side')] -> [StartParallel('Side')] -> [] -> [StartParallel('Side')]
        behavior Side
        [Log('side')] -> [] -> end",
        "1 side, 4 side",
    );
}

#[test]
fn stopping_a_stack_aborts_it() {
    check(
        "[StartParallel('Side')] -> [StopParallel('Side')] -> [Log('on')]
        behavior Side
        [Work(9)]
        always: [Log('tidy')] -> end",
        "1 start#1, 2 cancel#1, 2 tidy, 3 on",
    );
}

#[test]
fn an_agent_is_finished_when_its_last_stack_ends() {
    let mut run = Run::new("[StartParallel('Side')] -> end\nbehavior Side\n[] -> [] -> [] -> end");
    run.ticks(3);
    assert_eq!(run.main().status(), Status::Running);
    run.ticks(1);
    assert_eq!(run.main().status(), Status::Finished);
}

#[test]
fn an_error_on_one_stack_stops_them_all() {
    check_stop(
        "[StartParallel('Side'); Work(9)]\nbehavior Side\n[] -> [Fail()]",
        "1 start#1, 2 cancel#1",
        "it broke",
    );
}

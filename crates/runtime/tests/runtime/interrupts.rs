//! Interrupt connectors.

use crate::story::check;

const HANDLER: &str = "behavior Handler\n[Log('h')] -> end";

#[test]
fn a_handler_suspends_the_callee_which_then_goes_on() {
    check(
        &format!(
            "[Sub()] ~> (Tick() == 2) -> [Handler()]
            behavior Sub
            [Log(1)] -> [Log(2)] -> [Log(3)]
            {HANDLER}"
        ),
        "1 1, 2 2, 2 h, 3 3",
    );
}

#[test]
fn b3_nested_interrupts_nest() {
    check(
        &format!(
            "a[] -> (Tick() == 3) -> [Log('woke too early')]
            a ~> (Tick() == 1) -> [Outer()]
            a -> (Tick() > 4) -> [Log('on')]
            behavior Outer
            b[] ~> (Tick() == 2) -> [Handler()]
            b -> (Tick() == 5) -> end
            {HANDLER}"
        ),
        "2 h, 6 on",
    );
}

#[test]
fn b4_an_interrupt_to_an_action_node_runs_it_and_returns() {
    check(
        "local n: int
        a[Sub()] ~> (Tick() == 2 && n == 0) -> [n = 7 @ Log('aside')]
        a -> [Log(n)]
        behavior Sub
        [Log(1)] -> [Log(2)] -> end",
        "1 1, 2 2, 2 aside, 3 7",
    );
}

#[test]
fn b5_an_interrupt_keeps_the_done_flag() {
    check(
        &format!(
            "local n: int
            a[Sub()] ~> (IsDone() && n == 0) -> [n = 1 @ Handler()]
            a -> [Log('on')]
            behavior Sub
            end
            {HANDLER}"
        ),
        "1 h, 2 on",
    );
}

#[test]
fn b6_an_interrupted_compound_does_not_run_again() {
    check(
        &format!("{{Log(1); Log(2); Log(3)}} ~> (Tick() == 2) -> [Handler()]\n{HANDLER}"),
        "1 1, 1 2, 1 3, 2 h",
    );
}

#[test]
fn an_interrupt_to_a_final_node_ends_the_frame() {
    check("[Sub()] -> [Log('back')]\nbehavior Sub\n[] ~> (Tick() == 2) -> end", "3 back");
}

#[test]
fn a_handler_hands_its_out_parameter_to_the_interrupted_frame() {
    check(
        "local n: int
        a[] ~> (n == 0) -> [Answer(n)]
        a -> [Log(n)]
        behavior Answer(out it: int)
        [it = 42] -> end",
        "2 42",
    );
}

#[test]
fn a_handlers_error_goes_to_the_interrupted_frame_past_those_it_suspended() {
    check(
        "[Sub()] ~> (Tick() == 2) -> [Bad()]
        catch: [Log('main')]
        behavior Sub
        []
        catch: [Log('sub')]
        always: [Log('tidy')] -> end
        behavior Bad
        [Fail()]",
        "2 tidy, 3 main",
    );
}

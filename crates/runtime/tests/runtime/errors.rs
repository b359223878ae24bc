//! Catch and always nodes.

use crate::story::{Run, check, check_stop};

const NESTED: &str = "behavior Outer
    [Inner()]
    always: [Log('outer 1')] -> [Log('outer 2')] -> end
    behavior Inner
    []
    always: [Log('inner')] -> end";

#[test]
fn b2_aborted_frames_run_their_always_blocks_at_once_innermost_first() {
    check(
        &format!("[Outer()] -> (Tick() == 2) -> [Log('on')]\n{NESTED}"),
        "2 inner, 2 outer 1, 2 outer 2, 3 on",
    );
}

#[test]
fn b2_set_behavior_runs_always_blocks() {
    check(
        &format!(
            "local it: agent
            [it = CreateAgent('other', 'Outer')] -> [] -> [SetBehavior(it, 'New')]
            behavior New
            [Log('new')]
            {NESTED}"
        ),
        "3 inner, 3 outer 1, 3 outer 2, 3 new",
    );
}

#[test]
fn an_always_block_is_entered_once() {
    check(
        "[Sub()] -> (Tick() == 3) -> [Log('on')]
        behavior Sub
        end
        always: [Log(1)] -> [Log(2)] -> [Log(3)] -> end",
        "2 1, 3 2, 4 on",
    );
}

#[test]
fn an_error_in_an_aborted_frames_always_block_stops_the_agent() {
    check_stop(
        "[Sub()] -> (Tick() == 2) -> [Log('on')]\nbehavior Sub\n[]\nalways: [Fail()]",
        "",
        "it broke",
    );
}

#[test]
fn b6_a_compound_can_be_the_catch_or_the_always_node() {
    check(
        "[Fail()]\ncatch: {Log(1); Log(2)} -> end\nalways: {Log(3); Log(4)} -> end",
        "2 1, 2 2, 4 3, 4 4",
    );
}

#[test]
fn b7_an_error_anywhere_goes_to_the_catch_node_and_nothing_after_it_runs() {
    for chart in [
        "[n = Fail() @ n = 1 @ Log('action')]",
        "a[] -> (n = 1 @ Fail()) -> end\na -> [Log('later')]",
        "[] -> <n = Fail()> -> end",
        "{Fail(); n = 1}",
        "[Sub(Fail())]",
    ] {
        check(
            &format!(
                "local n: int
                {chart}
                catch: [Log(n + ' ' + ErrorMessage())]
                behavior Sub(x: any)
                [Log('callee')]"
            ),
            "2 0 it broke",
        );
    }
}

#[test]
fn b7_an_error_in_a_callers_condition_aborts_the_callee() {
    check(
        "[Sub()] -> (Tick() == 2 && Fail()) -> end\ncatch: [Log('caught')]\nbehavior Sub\na[Log('sub')] -> a",
        "1 sub, 2 sub, 3 caught",
    );
}

#[test]
fn b7_errors_of_built_in_functions_are_caught_like_any_other() {
    check(
        "[SetBehavior(Me(), MyName())]\ncatch: [Log(ErrorMessage())]",
        "2 there is no behavior `main`",
    );
    check_stop("[Fail()]\ncatch: [Rethrow()]\nalways: [Log('tidy')] -> end", "3 tidy", "it broke");
    check_stop("[Retry()]", "", "`Retry()` only works after a catch node has caught an error");
}

#[test]
fn b10_resume_after_a_callees_error_passes_the_direct_connector() {
    check("[Bad()] -> [Log('on')]\ncatch: [Resume()]\nbehavior Bad\n[Fail()]", "3 on");
}

#[test]
fn resume_goes_on_with_a_compounds_next_step() {
    check("{Log(1); Fail(); Log(2)} -> [Log(3)]\ncatch: [Resume()]", "1 1, 2 2, 3 3");
}

#[test]
fn resume_does_not_skip_a_node_that_had_yet_to_run() {
    let story = "[CreateAgent('other', 'Victim')] -> [] -> [PushBehavior(Agent(2), 'Bad')]
        behavior Bad
        [Fail()]
        behavior Victim
        catch: [Resume()]
        always: [Log('tidy')] -> end";
    check(&format!("{story}\n[] -> [Log('next')]"), "5 next");
    check(&format!("{story}\n[] -> end"), "6 tidy");
}

#[test]
fn retry_runs_the_node_again_with_its_bindings() {
    check("local n: int\n[n += 1 @ n < 3 ? Fail() : Log(n)]\ncatch: [Retry()]", "5 3");
}

#[test]
fn a_fault_names_where_it_arose_and_stops_one_agent() {
    let mut run = Run::new(
        "[CreateAgent('other', 'Other')] -> [Sub()]
        behavior Sub
        bad[Fail()]
        behavior Other
        [Log(1)] -> [Log(2)]",
    );
    assert_eq!(run.ticks(4), "2 1, 3 2");
    let location = run.main().fault().unwrap().location().unwrap();
    assert_eq!((&*location.behavior, &*location.id), ("Sub", "bad"));
}

#[test]
fn a_hosts_answer_of_the_wrong_type_is_an_error() {
    check_stop(
        "[] -> (Liar()) -> end",
        "",
        "the host's answer to `Liar` is wrong: `1` is not a value of type bool",
    );
}

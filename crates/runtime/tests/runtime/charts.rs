//! Nodes, the scan, modes and parameters. `b1` to `b14` name SimBionic's defects, which we do not copy.

use crate::story::{check, check_stop};

#[test]
fn a_dead_end_backs_up_and_undoes_its_bindings_unless_backtracking_is_off() {
    let story = "local n: int
        a[] -> <n = 5> -> (true) -> (false) -> [Log('x')]
        a -> [Log(n)]";
    check(story, "2 0");
    check(&format!("settings backtracking: false\n{story}"), "");
}

#[test]
fn backing_up_keeps_the_bindings_of_the_path_so_far() {
    check(
        "local n: int
        [] -> fork(n = 1 @ true) -> (n = 2 @ true) -> (false) -> end
        fork -> [Log(n)]",
        "2 1",
    );
}

#[test]
fn each_mode_runs_its_share_of_a_tick() {
    let story = "[Sub()] -> [Log('back')]\nbehavior Sub MODE\n[Log(1)] -> [Log(2)] -> end";
    check(&story.replace("MODE", ""), "1 1, 2 2, 3 back");
    check(&story.replace("MODE", "until-blocked"), "1 1, 1 2, 1 back");
    check(&story.replace("MODE", "one-tick"), "1 1, 1 2, 2 back");
}

#[test]
fn a_blocked_one_tick_behavior_waits_for_the_next_tick() {
    check("behavior Main one-tick\n[Log(1)] -> (Tick() == 3) -> [Log(2)] -> end", "1 1, 3 2");
    check("{Sub(); Log('on')}\nbehavior Sub\n[] -> (Tick() == 4) -> end", "4 on");
}

#[test]
fn callers_outrank_callees_unless_those_are_non_interruptible() {
    let story = "[Sub()] -> (Tick() >= 2) -> [Log('out')]
        behavior Sub FLAG
        [Log(1)] -> [Log(2)] -> [Log(3)] -> end";
    check(&story.replace("FLAG", ""), "1 1, 2 2, 3 out");
    check(&story.replace("FLAG", "non-interruptible"), "1 1, 2 2, 3 3, 4 out");
}

#[test]
fn b1_the_bindings_of_a_call_run_once() {
    check("global g: int\n[g += 1 @ Sub()]\nbehavior Sub\n[Log(g)]", "1 1");
}

#[test]
fn b9_numbers_convert_to_the_declared_type() {
    check(
        "local f: float
        local a: any
        {f = 2; a = 2.5; Log(f / 4); Log(a); Sub(-2.9); Log(nil)}
        global nil: any = null
        behavior Sub(n: int)
        [Log(n)] -> end",
        "1 0.5, 1 2.5, 1 -2, 1 null",
    );
}

#[test]
fn b14_a_call_without_brackets_is_an_error_and_not_a_silent_wait() {
    check_stop("[Sub]\nbehavior Sub\nend", "", "there is no variable `Sub`");
}

#[test]
fn locals_start_at_zero_in_every_frame() {
    check(
        "[Sub()] -> [Sub()]
        behavior Sub
        local b: bool
        local n: int
        local t: text
        local v: vector
        local l: list
        local who: agent
        local pace: Pace
        local a: any
        [Log([b, n, t, v, l, who, pace, a]); n = 7] -> end",
        "1 [false, 0, , (0, 0, 0), [], null, Walk, null], 2 [false, 0, , (0, 0, 0), [], null, Walk, null]",
    );
}

#[test]
fn out_and_in_out_parameters_hand_values_back_on_return() {
    check(
        "global g: float = 10
        local a: int = 1
        local b: int = 2
        [Sub(a, b, g)] -> [Log([a, b, g])]
        behavior Sub(x: int, out y: float, in-out z: float)
        [Log([x, y, z]); x = 5; y = 6.5; z += 1] -> end",
        "1 [1, 0, 10], 2 [1, 6, 11]",
    );
}

#[test]
fn an_aborted_or_failed_callee_hands_nothing_back() {
    let sub = "behavior Sub(out y: int)\n[y = 5] -> [] -> [Fail()]";
    check(&format!("local n: int\n[Sub(n)] -> (Tick() == 2) -> [Log(n)]\n{sub}"), "3 0");
    check(&format!("local n: int\n[Sub(n)]\ncatch: [Log(n)]\n{sub}"), "4 0");
}

#[test]
fn missing_arguments_take_their_defaults() {
    check("[Sub()]\nbehavior Sub(n: int = 4, out m: int)\n[Log(n)] -> end", "1 4");
}

#[test]
fn arguments_do_not_leak_between_levels() {
    check(
        "[Down(3)]
        behavior Down(n: int)
        a[] -> (n > 0) -> [Down(n - 1)] -> b[Log(n)] -> end
        a -> b",
        "5 0, 6 1, 7 2, 8 3",
    );
}

#[test]
fn a_behavior_runs_until_it_reaches_a_broken_part() {
    check_stop(
        "[Log(1)] -> [Log(nope)]\nbehavior Other\n[1 +]",
        "1 1",
        "there is no variable `nope`",
    );
}

//! Steps, and what is seen where they stop.

use crate::*;

const NESTED: &str = "local n: int
    x[n = 1] -> y[Sub()] -> no(n > 5) -> end
    y -> z[n = 3] -> end
    behavior Sub until-blocked
    local m: int
    p[m = 7] -> (m == 7) -> q[m = 8] -> r[Wait(1)] -> end";

#[test]
fn into_stops_before_each_node_also_inside_a_tick() {
    let mut run = start(NESTED);
    let stops: Vec<String> = (0..5).map(|_| step(&mut run, StepCommand::Into)).collect();
    assert_eq!(
        stops,
        [
            "1 a is about to run `n = 1`",
            "2 a is about to run `Sub()`",
            "2 a is about to run `m = 7`",
            "2 a is about to run `m = 8`",
            "2 a is about to run `Wait(1)`",
        ]
    );
    assert!(run.moment().is_inside_a_tick());
}

#[test]
fn stack_variables_and_watches_are_as_they_were_at_that_beat() {
    let mut run = start(NESTED);
    assert_eq!(step(&mut run, StepCommand::To(part("Sub:q"))), "2 a is about to run `m = 8`");
    assert_eq!(stack(&run), ["y", "q"]);
    assert_eq!([watch(&run, "m * 2"), watch(&run, "n")], ["14", "1"]);
    assert_eq!(run.state().last_values(A, "Main", 0).collect::<Vec<_>>(), [("no", (2, false))]);
    assert_eq!(run.state().last_path(A, "Main", 0), ["x>y"]);
    assert_eq!(step(&mut run, StepCommand::Tick), "2");
    assert_eq!(stack(&run), ["y", "r"]);
    run.step_back();
    assert_eq!((run.moment().tick, stack(&run)), (1, vec!["y"]));
}

#[test]
fn the_last_path_is_the_connectors_of_the_latest_transition() {
    assert_eq!(
        after(3, "x[] -> y[] -> c(true) -> z[]").state().last_path(A, "Main", 0),
        ["y>c", "c>z"]
    );
}

#[test]
fn over_and_out_wait_for_as_many_ticks_as_it_takes() {
    let mut run = start(NESTED);
    step(&mut run, StepCommand::To(part("y")));
    assert_eq!(step(&mut run, StepCommand::Over), "32 a is about to run `n = 3`");
    run.seek(0);
    step(&mut run, StepCommand::To(part("Sub:p")));
    assert_eq!(step(&mut run, StepCommand::Over), "2 a is about to run `m = 8`");
    assert_eq!(step(&mut run, StepCommand::Out), "32 a is about to run `n = 3`");
    assert_eq!(step(&mut run, StepCommand::Out), "33 a has nothing more to run");
}

#[test]
fn a_watch_inside_a_tick_has_the_time_that_the_agent_has() {
    let mut run = start("[] -> (Time() >= 1) -> z[]");
    assert_eq!(step(&mut run, StepCommand::To(part("z"))), "32 a is about to run `(empty)`");
    assert_eq!(watch(&run, "Time()"), "1.03");
}

#[test]
fn one_condition_at_a_time_callers_first() {
    let mut run = start(NESTED);
    step(&mut run, StepCommand::To(part("Sub:p")));
    assert_eq!(step(&mut run, StepCommand::Condition), "2 a has found `n > 5` false");
    assert_eq!(step(&mut run, StepCommand::Condition), "2 a has found `m == 7` true");
}

#[test]
fn a_watch_can_neither_act_nor_draw_a_number() {
    let run = after(3, NESTED);
    for text in ["Say(1)", "Random(3)"] {
        assert!(
            watch(&run, text).starts_with("the debugger only looks on, so it cannot use"),
            "{}",
            watch(&run, text)
        );
    }
}

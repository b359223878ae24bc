use sandtable_debugger::{Breakpoint, Trigger};

use crate::*;

const COUNTING: &str = "local n: int
    x[n = n + 1] -> even(n % 2 == 0) -> y[fear = n / 8] -> x
    x -> x";

fn stops(story: &str, breakpoint: Breakpoint, count: usize) -> Vec<String> {
    let mut run = start(story);
    run.set_breakpoints(&[breakpoint]);
    (0..count).map(|_| go_on(&mut run)).collect()
}

fn on(name: &str) -> Breakpoint {
    Breakpoint::new(Trigger::Part(part(name)))
}

fn on_change(name: &str) -> Breakpoint {
    Breakpoint::new(Trigger::Change(name.into()))
}

#[test]
fn on_a_node_a_condition_and_a_connector() {
    assert_eq!(
        stops(COUNTING, on("y"), 2),
        ["3 a is about to run `fear = n / 8`", "6 a is about to run `fear = n / 8`"]
    );
    assert_eq!(
        stops(COUNTING, on("even"), 2),
        ["1 a has found `n % 2 == 0` false", "2 a has found `n % 2 == 0` true"]
    );
    assert_eq!(
        stops(COUNTING, on("even>y"), 1),
        ["2 a follows the connector `n % 2 == 0 → fear = n / 8`"]
    );
    assert_eq!(stops(COUNTING, Breakpoint { is_enabled: false, ..on("y") }, 1), ["300"]);
}

#[test]
fn on_a_change_of_a_local_a_global_and_a_descriptor() {
    assert_eq!(
        stops(COUNTING, on_change("n"), 2),
        ["1 a has `n` changed to 1", "2 a has `n` changed to 2"]
    );
    assert_eq!(stops(COUNTING, on_change("fear"), 1), ["3 a has `fear` changed from 0 to 0.25"]);
    assert_eq!(
        stops(COUNTING, on_change("Mood"), 2),
        ["6 a has `Mood` changed from Calm to Nervous", "305"]
    );
}

#[test]
fn a_value_that_is_bound_again_or_taken_back_is_no_change() {
    let story = "local n: int\nx[n = 0; fear = 0] -> (n = 5; fear = 5 @ false) -> end\nx -> x";
    for name in ["n", "fear"] {
        assert_eq!(stops(story, on_change(name), 1), ["300"]);
    }
}

#[test]
fn on_a_change_that_the_world_makes() {
    let events =
        "events: [(when: Time(seconds: 1), do: Set(who: \"b\", name: \"fear\", value: \"0.7\"))],";
    let mut run = start_in(&project_with("[]", "Shut", events));
    run.set_breakpoints(&[on_change("Mood")]);
    assert_eq!(go_on(&mut run), "30 b has `Mood` changed from Calm to Nervous");
    assert_eq!(go_on(&mut run), "330");
}

#[test]
fn on_an_error_with_the_stack_still_there_and_on_an_endless_loop() {
    let mut run = start("x[Sub()]\nbehavior Sub\nbad[Say(PositionOf(b))]");
    run.set_breakpoints(&[Breakpoint::new(Trigger::Error)]);
    assert_eq!(
        go_on(&mut run),
        "1 a has met an error: a has never seen b; test with `HasSeen` first"
    );
    assert_eq!(
        (stack(&run), run.halt().unwrap().part.clone()),
        (vec!["x", "bad"], Some(part("Sub:bad")))
    );
    assert_eq!(go_on(&mut run), "300");
    let endless = stops(
        "behavior Main until-blocked\nx[] -> (fear < 1) -> x",
        Breakpoint::new(Trigger::Error),
        1,
    );
    assert!(endless[0].starts_with("1 a has met an error: this loop ran"), "{endless:?}");
}

#[test]
fn with_a_condition_over_locals_and_senses() {
    let when = |condition: &str| {
        stops(COUNTING, Breakpoint { condition: condition.into(), ..on("y") }, 1).remove(0)
    };
    assert_eq!(when("n > 4 && IsArmed()"), "9 a is about to run `fear = n / 8`");
    assert!(when("m > 4").starts_with(
        "3 a is about to run `fear = n / 8`, and the breakpoint's condition is wrong: "
    ));
}

#[test]
fn with_an_agent_filter() {
    let story = "[Sub()]\nbehavior Other\n[Sub()]\nbehavior Sub\nw[Wait(1)]";
    assert_eq!(
        stops(story, on("Sub:w"), 2),
        ["1 a is about to run `Wait(1)`", "1 b is about to run `Wait(1)`"]
    );
    for who in ["b", "red"] {
        assert_eq!(
            stops(story, Breakpoint { who: who.into(), ..on("Sub:w") }, 2),
            ["1 b is about to run `Wait(1)`", "300"]
        );
    }
}

#[test]
fn a_hit_count_stops_at_the_same_hit_after_a_rewind() {
    let mut run = start(COUNTING);
    run.set_breakpoints(&[Breakpoint { from_hit: 3, ..on("y") }]);
    for _ in 0..2 {
        assert!(go_on(&mut run).starts_with("9 "));
        assert_eq!(run.hits(0), 3);
        assert!(go_on(&mut run).starts_with("12 "));
        run.seek(0);
    }
}

#[test]
fn a_breakpoint_follows_a_renamed_behavior_and_a_moved_variant() {
    let before = project("[]\nbehavior Sub\nvariant Mood=Calm\nx[]\nvariant Mood=Nervous\nx[]");
    let mut breakpoint = Breakpoint::new(Trigger::Part(Part { variant: 1, ..part("Sub:x") }));
    breakpoint.follow(
        &before,
        &project("[]\nbehavior New\nvariant Mood=Nervous\nx[]\nvariant Mood=Calm\nx[]"),
    );
    assert_eq!(breakpoint.on, Trigger::Part(part("New:x")));
}

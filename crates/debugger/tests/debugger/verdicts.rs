//! Each fault is planted, and gets its verdict.

use sandtable_debugger::Forcing;
use sandtable_debugger::why::{Link, Verdict, Verdict::*};

use crate::*;

fn ask(run: &Run, about: &Part) -> (Verdict, Vec<String>) {
    let answer = run.inquire(A, 5.0).about(about);
    (
        answer.verdict,
        [&answer.sentence].into_iter().chain(&answer.details).map(ToString::to_string).collect(),
    )
}

#[track_caller]
fn check(run: &Run, about: &str, verdict: Verdict, sentences: &[&str]) {
    let (found, said) = ask(run, &part(about));
    assert_eq!(
        (found, said.iter().map(String::as_str).collect::<Vec<_>>().as_slice()),
        (verdict, sentences)
    );
}

#[test]
fn a_behavior_that_is_not_on_the_stack_is_traced_to_the_call_that_was_not_made() {
    let run = after(
        3,
        "[] -> (IsNight()) -> [Middle()]\nbehavior Middle\n[Deep()]\nbehavior Deep\nx[] -> y[]",
    );
    check(
        &run,
        "Deep:y",
        NotOnStack,
        &[
            "Not taken: Deep was not on a's stack.",
            "The way to it is through `Middle()` in Main. Not taken: `IsNight()` was false.",
        ],
    );
}

#[test]
fn the_source_node_was_not_current() {
    let run = after(3, "[Wait(9)] -> [Say(1)] -> z[Say(2)]");
    check(
        &run,
        "z",
        NotCurrent,
        &["Not taken: a was at `Wait(9)`, and this way starts from `Say(1)`."],
    );
}

#[test]
fn another_variant_was_chosen_by_the_descriptors_at_the_call() {
    let story = "[fear = 1] -> [Act()]
        behavior Act\nvariant Mood=Calm\nx[] -> y[]\nvariant Mood=Nervous\n[fear = 0] -> [Wait(9)]";
    let run = after(9, story);
    assert_eq!(watch(&run, "Mood"), "Calm");
    check(
        &run,
        "Act:y",
        OtherVariant,
        &["Not taken: Act [Nervous] was chosen, as Mood was Nervous at the call, at 0.07 s."],
    );
}

#[test]
fn a_false_condition_gives_its_operands_its_nearest_miss_and_who_wrote_them() {
    let story = "local d: float
        [d = 10.4] -> near[] -> c(d > 0 && d < 10) -> z[]
        near -> (Time() > 0.1 && d < 11) -> [d = 25] -> near";
    let run = after(30, story);
    check(
        &run,
        "c>z",
        ConditionFalse,
        &[
            "Not taken: `d` was 25, needed under 10.",
            "The nearest miss in the last 1 s was at 0.17 s: `d` was 10.4, needed under 10.",
            "`d` was last set at 0.20 s by `d = 25` in Main.",
        ],
    );
    let links: Vec<_> = run.inquire(A, 5.0).about(&part("z")).details[0]
        .0
        .iter()
        .filter_map(|it| it.link.clone())
        .collect();
    assert_eq!(links, [Link::Tick(5), Link::Part(part("c"))]);
}

#[test]
fn what_was_needed_is_said_for_every_shape_of_condition() {
    for (condition, expected) in [
        ("3 <= n", "`n` was 2, needed at least 3"),
        ("!(n < 5)", "`n` was 2, needed at least 5"),
        ("n > LIMIT", "`n` was 2, needed over `LIMIT` (7)"),
        ("n > n + 1", "`n` was 2, needed over `n + 1` (3)"),
        ("n == 4 || IsNight()", "`n` was 2, needed 4 and `IsNight()` was false"),
        ("!(n == 2 && !IsNight())", "`n` was 2 and `IsNight()` was false"),
        ("n + 0.0004 <= 2", "`n + 0.0004` was 2.0004, needed at most 2"),
        ("Mood == Nervous", "`Mood` was Calm, needed Nervous"),
        ("MyName() == \"b\"", "`MyName()` was \"a\", needed \"b\""),
        ("Me() == b", "`Me()` was a, needed `b` (b)"),
        ("false", "`false` was false"),
    ] {
        let run = after(
            2,
            &format!("global n: int = 2\nconst LIMIT: int = 7\n[] -> ({condition}) -> z[]"),
        );
        assert_eq!(ask(&run, &part("z")).1[0], format!("Not taken: {expected}."), "{condition}");
    }
}

#[test]
fn an_earlier_connector_won() {
    let run = after(1, "x[Say(0)] -> (fear < 1) -> [Say(1)]\nx -> (true) -> z[]");
    check(
        &run,
        "z",
        EarlierWon,
        &[
            "Not taken: an earlier connector won: Main went from `Say(0)` to `Say(1)`, as `fear` was 0.",
        ],
    );
}

#[test]
fn a_callers_connector_won() {
    let run = after(
        5,
        "[Sub()] -> (Time() > 0.1) -> [Say(1)]\nbehavior Sub\n[] -> (Time() > 0.1) -> z[]",
    );
    check(
        &run,
        "Sub:z",
        CallerWon,
        &[
            "Not taken: a caller came first: Main went from `Sub()` to `Say(1)`, as `Time()` was 0.13.",
            "The nearest miss in the last 0.2 s was at 0.13 s: `Time()` was 0.1, needed over 0.1.",
        ],
    );
}

#[test]
fn a_non_interruptible_behavior_or_a_compound_node_shut_it_out() {
    let run = after(9, "[Sub()] -> (true) -> z[]\nbehavior Sub non-interruptible\n[Wait(9)]");
    check(&run, "z", ShutOut, &["Not taken: Sub is non-interruptible, and shut out Main."]);
    let run = after(200, "[Sub()] -> (Time() > 1) -> z[]\nbehavior Sub\n{Wait(9); Say(1)}");
    check(
        &run,
        "z",
        ShutOut,
        &[
            "Not taken: the compound node `Wait(9); Say(1)` had steps left, and shuts out its callers until it is through.",
        ],
    );
}

#[test]
fn the_frame_was_suspended() {
    let run = after(9, "x[] -> (true) ~> [Sub()]\nx -> z[]\nbehavior Sub\n[Wait(9)]");
    let (verdict, said) = ask(&run, &part("z"));
    assert_eq!(
        (verdict, &*said[0]),
        (Suspended, "Not taken: Main was suspended by an interrupt, which ran Sub.")
    );
}

#[test]
fn the_action_or_the_call_had_not_ended() {
    check(
        &after(16, "[Wait(2)] -> z[]"),
        "z",
        Waiting,
        &["Not taken: `Wait(2)` had not ended: 1.50 s of 2.00 s are left."],
    );
    check(
        &after(9, "[Sub()] -> z[]\nbehavior Sub\n[Wait(2)]"),
        "z",
        Waiting,
        &["Not taken: `Sub()` had not returned."],
    );
    let walking = ask(&after(2, "[MoveTo(Vector(10, 1))] -> z[]"), &part("z")).1.remove(0);
    assert!(walking.ends_with("had not ended: 10.0 m of its route are left."), "{walking}");
}

#[test]
fn the_action_had_failed_for_the_planners_reason() {
    for story in [
        "x[MoveTo(Vector(22, 2))] -> (IsDone() && !Failed()) -> z[]",
        "x[MoveTo(Vector(22, 2))] -> (Failed()) -> []\nx -> z[]",
    ] {
        let mut run = start_in(&project_with(story, "Locked", ""));
        run.seek(2);
        check(
            &run,
            "z",
            ActionFailed,
            &[
                "Not taken: `MoveTo(Vector(22, 2))` had failed, as it finds no route: the goal is sealed off, as the door `front` is locked.",
            ],
        );
    }
}

#[test]
fn the_agent_was_in_error() {
    let story = "[] -> (PositionOf(b) == MyPosition()) -> z[]";
    let error = "in Main: a has never seen b; test with `HasSeen` first.";
    check(&after(1, story), "z", Raised, &[&format!("Not taken: an error arose {error}")]);
    check(
        &after(900, story),
        "z",
        InError,
        &[&format!("Not taken: a was stopped by an error {error}")],
    );
}

#[test]
fn it_goes_on_into_the_senses() {
    let hidden = "is not seen: behind the shut door `front`";
    for (condition, expected) in [
        ("CanSee(b)", format!("`CanSee(b)` was false; b {hidden}")),
        ("foe = VisibleEnemy() @ foe != null", format!("`foe` was null; the nearest enemy, b, {hidden}")),
        ("Heard(Voice)", "`Heard(Voice)` was false; a voice 0.1 s ago was not heard: 22.0 m away, and it carried 20.0 m".into()),
        ("NearestGrenade() != null", "`NearestGrenade()` was null; there is no live grenade".into()),
    ] {
        let run = after(4, &format!("local foe: agent\n[] -> ({condition}) -> z[]\nbehavior Other\n[Say(1)]"));
        assert_eq!(ask(&run, &part("z")).1[0], format!("Not taken: {expected}."));
    }
}

#[test]
fn a_forced_predicate_is_named_as_the_cause() {
    let mut run = start("[] -> (IsArmed()) -> z[]");
    run.force(Forcing { agent: A, predicate: "IsArmed".into(), answer: "false".into() }).unwrap();
    run.seek(1);
    check(
        &run,
        "z",
        ConditionFalse,
        &["Not taken: `IsArmed()` was false; you have forced `IsArmed`."],
    );
}

#[test]
fn the_last_writer_may_be_another_agent_or_the_scenario_but_never_a_binding_that_was_taken_back() {
    let writer = |run: &Run| run.state().last_writer(A, None, "fear").to_string();
    let events =
        "events: [(when: Time(seconds: 1), do: Set(who: \"a\", name: \"fear\", value: \"0.2\"))],";
    let story = "[] -> (fear = 9 @ false) -> []\nbehavior Other\n[Wait(2)] -> [SetAgentGlobal(Agent(1), \"fear\", 0.3)]";
    let mut run = start_in(&project_with(story, "Shut", events));
    run.seek(9);
    assert_eq!(writer(&run), "`fear` still has the value that the agent began with.");
    run.seek(40);
    assert_eq!(writer(&run), "`fear` was last set at 1.00 s by the world or the scenario.");
    run.seek(70);
    assert_eq!(
        writer(&run),
        "`fear` was last set at 2.03 s by b, with `SetAgentGlobal(Agent(1), \"fear\", 0.3)` in Other."
    );
}

#[test]
fn a_way_that_was_taken_says_why_and_is_remembered() {
    let story = "[Say(0)] -> c(Time() > 0.1) -> z[Wait(9)]";
    let taken = "Main went from `Say(0)` to `Wait(9)`, as `Time()` was 0.13.";
    check(&after(5, story), "c", Taken, &[&format!("Taken: {taken}")]);
    check(
        &after(9, story),
        "z",
        Current,
        &["Reached: a was at `Wait(9)`.", &format!("It was last taken at 0.17 s: {taken}")],
    );
}

#[test]
fn dead_ends_are_told_with_and_without_backing_up() {
    check(
        &after(1, "[] -> c(fear < 1)"),
        "c",
        DeadEnd,
        &[
            "Not taken: `fear` was 0, but no connector leads on from there.",
            "`fear` still has the value that the agent began with.",
        ],
    );
    let run = after(1, "settings backtracking: false\nx[] -> (true) -> (false) -> []\nx -> z[]");
    check(
        &run,
        "z",
        DeadEnd,
        &["Not taken: an earlier connector led to a dead end, and this project does not back up."],
    );
}

#[test]
fn the_overview_has_each_frame_and_each_way_out_and_asking_changes_nothing() {
    let run =
        after(9, "x[Sub()] -> (IsNight()) -> [Say(1)]\nx -> end\nbehavior Sub\n[Wait(2)] -> end");
    let before = hash(&run);
    let overview = run.inquire(A, 5.0).overview();
    let told = overview.iter().map(|it| {
        let ways = it.ways.iter().map(|(_, label, answer)| format!("{label} {:?}", answer.verdict));
        format!("{}: {}", it.title, ways.collect::<Vec<_>>().join(", "))
    });
    assert_eq!(
        told.collect::<Vec<_>>(),
        [
            "Main, at `Sub()`: Say(1) ConditionFalse, Done Waiting",
            "Sub, at `Wait(2)`: Done Waiting"
        ]
    );
    assert_eq!(hash(&run), before);
}

#[test]
fn a_caught_error_is_told_and_logged_and_the_catch_node_is_named() {
    let story = "local none: list\n[Sub()] -> z[]\ncatch: k[Wait(9)]\nbehavior Sub\nlocal none: list\n[Wait(0.2)] -> [Say(none[1])]";
    assert_eq!(
        ask(&after(3, story), &part("k")).1,
        ["Not taken: it is the catch node, and no error led there."]
    );
    let run = after(20, story);
    let told = ask(&run, &part("z")).1;
    assert!(told[1].starts_with("At 0.23 s an error arose and was caught in Sub: "), "{told:?}");
    assert_eq!(
        run.log().lines.iter().filter(|it| it.text.starts_with("meets an error")).count(),
        1
    );
}

#[test]
fn in_a_loop_each_way_out_has_its_own_verdict_over_all_passes() {
    let story = "behavior Main until-blocked\nlocal n: int\nx[n += 1] -> (n % 5 != 0) -> x\nx -> w[Wait(1)] -> x";
    let ways = |ticks| {
        let overview = after(ticks, story).inquire(A, 5.0).overview();
        overview[0].ways.iter().map(|it| (it.2.verdict, it.2.details.len())).collect::<Vec<_>>()
    };
    assert_eq!(ways(1).iter().map(|it| it.0).collect::<Vec<_>>(), [Taken, Taken]);
    assert_eq!(ways(2), [(Waiting, 0)]);
}

//! `run` and `trace`.

use super::{Desk, assert_says};

#[test]
fn in_sneak_the_scout_plans_round_the_sentry_and_an_event_ends_the_run() {
    let run = Desk::with_sample().expect(0, "run p sneak");
    assert_says(
        &run.out,
        &["scout plans again, as a threat has appeared", "with seed 1: The scout got through."],
    );
}

#[test]
fn room_shows_every_behavior_of_the_paper() {
    let run = Desk::with_sample().expect(0, "run p room");
    assert_eq!(run.err, "");
    assert_says(
        &run.out,
        &[
            "calm-defender starts EngageEnemy [Calm]",
            "nervous-defender starts EngageEnemy [Nervous]",
            "starts AcquisitionDelay",
            "starts DetermineAccuracy",
            "starts ClipEmpty",
            "starts Surrender",
            "After 30.00 s with seed 1",
        ],
    );
}

#[test]
fn json_is_one_object_and_the_seed_decides_its_hash() {
    let desk = Desk::with_sample();
    let [first, again, other] = [7, 7, 8].map(|seed| {
        let out = desk.expect(0, &format!("run p room --json --seconds 8 --seed {seed}")).out;
        serde_json::from_str::<serde_json::Value>(&out).unwrap()
    });
    assert_eq!(first, again);
    assert_ne!(first["state_hash"], other["state_hash"]);
    assert_eq!(first["ticks"], 240);
    assert_eq!(
        [0, 1, 2].map(|index| &first["agents"][index]["name"]),
        ["attacker", "calm-defender", "nervous-defender"]
    );
}

#[test]
fn an_unknown_scenario_or_behavior_gets_a_suggestion() {
    let desk = Desk::with_starter();
    assert_says(&desk.expect(1, "run p rom").err, &["Did you mean `room`?"]);
    assert_says(&desk.expect(1, "trace p Patorl --ticks 1").err, &["Did you mean `Patrol`?"]);
}

#[test]
fn a_run_goes_as_far_as_the_broken_part() {
    let desk = Desk::with_starter();
    desk.edit_patrol("Wait(1)", "Wiat(1)");
    let run = desk.expect(1, "run p room");
    assert_says(&run.out, &["guard says \"All quiet.\""]);
    assert_says(&run.err, &["guard stopped on tick", "Patrol.ron:10:40"]);
}

#[test]
fn trace_shows_every_call_or_only_those_asked_for() {
    let desk = Desk::with_starter();
    let all = desk.expect(0, "trace p Patrol --ticks 3").out;
    assert_eq!(all, "1 MoveTo(Vector(7, 3, 0), Walk, 1, true)\n2 Say(\"All quiet.\")\n3 Wait(1)\n");
    let some = desk.expect(0, "trace p Patrol --ticks 6 --print Say --print Wiat");
    assert_eq!(some.out, "2 All quiet.\n6 All quiet.\n");
    assert_says(&some.err, &["warning", "Did you mean `Wait`?"]);
}

#[test]
fn trace_reports_an_uncaught_error_at_its_node() {
    let traced = Desk::with_starter().expect(1, "trace p Patrol --ticks 6 --print Say --fail Wait");
    assert_eq!(traced.out, "2 All quiet.\n");
    assert_says(&traced.err, &["main stopped on tick 3", "Patrol.ron:10:"]);
}

#[test]
fn a_broken_part_that_is_no_expression_still_stops_the_agent_that_reaches_it() {
    let globals = r#"Globals(variables: [(name: "g", type: "int", value: "nope")])"#;
    for (fields, text, complaint) in [
        ("", "Say(g)", "the first value of `g`"),
        (
            r#"locals: [(name: "n", type: "int", value: "nope")],"#,
            "Say(n)",
            "the first value of `n`",
        ),
        ("", "Sub()", "the default of `p`"),
        (r#"connectors: [(from: "a", to: "nope")],"#, "", "with the id `nope`"),
        (r#"always: "nope", connectors: [(from: "a", to: "z")],"#, "", "with the id `nope`"),
    ] {
        let desk = Desk::with_starter();
        desk.write("p/behaviors/globals.ron", globals);
        desk.write(
            "p/behaviors/Sub.ron",
            r#"Behavior(name: "Sub", parameters: [(name: "p", type: "int", default: "nope")])"#,
        );
        let chart = format!(
            r#"{fields} initial: "a", elements: [Node(id: "a", do: "{text}"), Final(id: "z")]"#
        );
        desk.write("p/behaviors/M.ron", &format!(r#"Behavior(name: "M", variants: [({chart})])"#));
        assert_says(&desk.expect(1, "trace p M --ticks 4").err, &["main stopped", complaint]);
        assert_says(&desk.expect(0, "trace p Patrol --ticks 4").err, &["the project has"]);
    }
}

#[test]
fn trace_takes_arguments_and_sums_up_a_flood_of_stops() {
    let desk = Desk::with_starter();
    let chart = r#"initial: "a", elements: [Node(id: "a", do: "Say(n); CreateAgent('x', 'M', [n + 1]); Wait(1)")]"#;
    desk.write(
        "p/behaviors/M.ron",
        &format!(
            r#"Behavior(name: "M", parameters: [(name: "n", type: "int")], variants: [({chart})])"#
        ),
    );
    assert_eq!(desk.expect(0, "trace p M(7) --ticks 2 --print Say").out, "1 7\n2 8\n");
    let errors = desk.expect(1, "trace p M --ticks 30 --fail Wait").err;
    assert_eq!(
        (errors.matches("stopped on tick").count(), errors.contains("20 more agents")),
        (10, true)
    );
}

#[test]
fn a_file_that_cannot_be_read_is_blamed_before_what_it_leaves_missing() {
    let desk = Desk::with_starter();
    desk.edit_patrol("name: \"Patrol\",", "name: \"Patrol\"");
    let errors = desk.expect(1, "check p").err;
    assert!(
        errors.starts_with("error[unreadable-file]") && !errors.contains("make one"),
        "{errors}"
    );
    assert_says(&errors, &["The same cause shows in 1 more place", "room.ron:"]);
    assert_says(&desk.expect(2, "chek p").err, &["Did you mean `check`?"]);
}

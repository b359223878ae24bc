//! What the checker finds in maps, scenarios and numbers.

use crate::*;

#[track_caller]
fn check(stage: Stage, story: &str, expected: &[&str]) {
    let problems = sandtable_compiler::compile(&stage.project(story), Some(rules())).problems;
    let found: Vec<String> = problems
        .iter()
        .map(|it| format!("{}{}", if it.is_error() { "" } else { "warning: " }, it.cause))
        .collect();
    assert_eq!(found, expected);
}

#[test]
fn a_bad_map_is_a_listed_problem() {
    for (map, problem) in [
        ("doors: [(from: (5, 5), to: (6, 5))]", "this door is on no wall"),
        (
            "walls: [(from: (5, 5), to: (9, 5))], windows: [(from: (5, 5), to: (6, 5), floor: 1)]",
            "this window is on no wall",
        ),
        (
            "walls: [(from: (5, 5), to: (9, 5))], doors: [(from: (5, 5), to: (5.5, 5))]",
            "warning: this door leaves a body no room to spare",
        ),
        (
            "stairs: [(from: (5, 5), to: (9, 5))]",
            "warning: nobody can take these stairs: their head is in the air, as that floor has no room there",
        ),
        ("walls: [(from: (5, 5), to: (5, 5))]", "the two ends must differ"),
        (
            "walls: [(from: (5, 5), to: (1e300, 5))]",
            "a coordinate must be a number from -50,000 to 50,000",
        ),
        (
            "obstacles: [(outline: [(5, 5)], height: 1)]",
            "an outline must have at least three corners",
        ),
        (
            "obstacles: [(outline: [(5, 5), (6, 6)], height: -1)]",
            "a height must be from 0 to 1,000",
        ),
        ("hills: [(at: (5, 5), radius: 0, height: 1)]", "a hill's radius must be from 1 to 10,000"),
        (
            "relief: (origin: (0, 0), spacing: 1, rows: [[1, 2], [3]])",
            "this row must have 2 heights, as the first does",
        ),
        (
            "relief: (origin: (0, 0), spacing: 1, rows: [])",
            "a relief must have at least one height",
        ),
        (
            r#"markers: [(name: "m", at: (1, 1)), (name: "m", at: (2, 2))]"#,
            "warning: two markers are called `m`",
        ),
        (
            r#"markers: [(name: "m", at: (2, 2, 1))]"#,
            "warning: the marker `m` is in the air, as that floor has no room there",
        ),
        (
            "walls: [(from: (5, 5), to: (9, 5))], doors: [(from: (5, 5), to: (6, 5))], windows: [(from: (7, 5), to: (5.5, 5))]",
            "warning: this window overlaps a door",
        ),
        (
            "walls: [(from: (5, 5), to: (9, 5), floor: 1)], doors: [(from: (5, 5), to: (6, 5), floor: 1)]",
            "warning: this door opens onto nothing",
        ),
        (
            r#"patrols: [(name: "p", points: [(1, 1), (2, 2, 1)])]"#,
            "warning: nobody can stand at point 2 of the patrol `p`",
        ),
    ] {
        check(alone("(0, 0)").on(map), "[]", &[problem]);
    }
    let gap = "walls: [(from: (5, 5), to: (6, 5)), (from: (7, 5), to: (9, 5))], doors: [(from: (6, 5), to: (7, 5))]";
    check(alone("(0, 0)").on(gap), "[]", &[]);
}

#[test]
fn a_bad_scenario_is_a_listed_problem() {
    for (a, problem) in [
        ("(20, 3)", "a is inside wall 1, or too close to it"),
        ("(22, 2, 1)", "a is in the air, as that floor has no room there"),
        ("(999, 0)", "a is off the map"),
        ("(22, 2), count: 30", "there is room for only 9 of the group a"),
        (r#"(0, 0), set: {"calmnes": "1"}"#, "there is no attribute, global or category `calmnes`"),
        (r#"(0, 0), orders: (marker: "x")"#, "the map has no marker `x`"),
        (r#"(0, 0), population: "x""#, "there is no population `x`"),
        ("(0, 0), armor: 2", "armor is a share of the damage"),
    ] {
        check(alone(a).on(&hut("Brick", "Shut")), "[]", &[problem]);
    }
    check(alone("(0, 0)"), "behavior Mian\n[]", &["there is no behavior `Main`"]);
    for (event, problem) in [
        (
            r#"when: Hurt(who: "bleu"), do: Light(night: true)"#,
            "there is no agent, group, team or side `bleu`",
        ),
        (
            r#"when: Time(seconds: 0), delay: -1, do: Light(night: true)"#,
            "`delay` cannot be negative",
        ),
        (r#"when: Time(seconds: -1), do: Light(night: true)"#, "`seconds` cannot be negative"),
        (r#"when: Opens(door: "back"), do: Light(night: true)"#, "the map has no door `back`"),
        (
            "when: Time(seconds: 11), do: Light(night: true)",
            "warning: this event comes after the scenario has ended",
        ),
    ] {
        check(alone("(0, 0)").with(&format!("events: [({event})]")), "[]", &[problem]);
    }
}

#[test]
fn a_bad_number_is_a_listed_problem() {
    let numbers = "file assets/numbers.ron Numbers(set: {\"sight\": 1, \"walk_m_per_s\": 0})\n[]";
    check(
        alone("(0, 0)"),
        numbers,
        &["the sandbox has no number `sight`", "`walk_m_per_s` must be from 0.9 to 2.5"],
    );
}

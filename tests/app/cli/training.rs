//! `review`, `lesson`, `test --removals`, and the objectives in the book.

use serde_json::Value;

use super::{Desk, assert_says};

const SCENARIO: &str = "p/assets/scenarios/room.ron";

/// The starter, whose guard is scored, and has a test that he reports.
fn scored() -> Desk {
    let desk = Desk::with_starter();
    let more = r#"scoring: (who: "guard", start: 10, rules: [
        (name: "Reports <b>", objective: "Keep in touch", counts: EachTime, that: "Starts(\"Say\")", points: 5, advice: "Well done."),
        (name: "Time", counts: EachSecond, that: "true", points: -1, at_most: 8),
        (name: "Health", counts: AtTheEnd, that: "Health()", points: 0.1)]),
        tests: [(name: "He reports", seeds: 2, share: 1, expect: [(who: "guard", when: Eventually, that: "Starts(\"Say\") > 0")])],
        agents:"#;
    desk.write(SCENARIO, &desk.read(SCENARIO).replace("agents:", more));
    let objectives = r#"objectives: [(name: "Keep in touch", behaviors: ["Patrol"], tests: [(scenario: "room")]), (name: "Stay awake")], world:"#;
    desk.write("p/sandtable.ron", &desk.read("p/sandtable.ron").replace("world:", objectives));
    desk.expect(0, "check p --deny-warnings");
    desk
}

#[test]
fn a_recording_is_scored_as_text_as_json_and_on_a_page_and_a_class_in_a_table() {
    let desk = scored();
    desk.expect(0, "run p room --record long.sandrun");
    desk.expect(0, "run p room --seconds 3 --record short.sandrun");
    let all: Value =
        serde_json::from_str(&desk.expect(0, "review long.sandrun --json --html it.html").out)
            .unwrap();
    let points: Vec<f64> = all["rules"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["points"].as_f64().unwrap().round())
        .collect();
    assert_eq!(
        (points, all["score"].as_f64().map(f64::round)),
        (vec![10.0, -8.0, 10.0], Some(22.0))
    );
    let page = desk.read("it.html");
    assert_says(
        &page,
        &["Reports &lt;b&gt;", "What the trainee could see", "Well done.", "Keep in touch"],
    );
    assert_says(
        &desk.expect(0, "review short.sandrun").out,
        &[
            "guard scores 17 in room",
            "stopped before its end. Nobody played it.",
            "Reports <b>: never, 0",
        ],
    );

    desk.write("torn.sandrun", &desk.read("long.sandrun")[..900]);
    let class = desk.expect(1, "review . --html it.html");
    assert_says(&class.out, &["long has 5 more than short: +10 for “Reports <b>”, −5 for “Time”."]);
    assert_says(&class.err, &["torn.sandrun", "cut short"]);
}

#[test]
fn only_a_scored_scenario_can_be_reviewed_or_made_a_lesson() {
    let desk = Desk::with_starter();
    desk.expect(0, "run p room --record plain.sandrun");
    assert_says(&desk.expect(1, "review plain.sandrun").err, &["no scoring rules"]);
    assert_says(&desk.expect(1, "lesson p room --out a.sandlesson").err, &["scoring rules"]);
    scored().expect(0, "lesson p room --out a.sandlesson");
}

#[test]
fn removals_lists_what_no_test_notices() {
    let said = scored().expect(0, "test p --removals Patrol").out;
    assert_says(
        &said,
        &[
            "ok      Patrol, report: without it, this fails: room: He reports",
            "MISSED  Patrol, pause:",
            "removal of 3 of 4 elements",
        ],
    );
}

#[test]
fn the_book_says_which_objectives_are_untested_or_failing() {
    let desk = scored();
    desk.expect(0, "export p --to html --out book");
    assert_says(
        &desk.read("book/index.html"),
        &["Its 1 test passed.", "<strong>untested</strong>"],
    );
    desk.edit_patrol("Say(\"All quiet.\")", "Wait(1)");
    desk.expect(0, "export p --to html --out book");
    assert_says(&desk.read("book/index.html"), &["<strong>failing</strong>"]);
}

#[test]
fn a_misspelt_task_and_units_that_wait_for_each_other_are_reported() {
    let desk = Desk::with_starter();
    let check = |[first, second]: [&str; 2]| {
        let unit = |name: &str, orders: &str| {
            format!(
                r#"(name: "{name}", side: "blue", at: (2, 2), behavior: "Patrol", orders: ({orders}))"#
            )
        };
        let agents = [unit("ann", first), unit("ben", second)].join(", ");
        desk.write(
            "p/assets/scenarios/pair.ron",
            &format!(r#"Scenario(map: "room", seconds: 9, agents: [{agents}])"#),
        );
        desk.expect(0, "check p").err
    };
    let [for_ann, for_ben] =
        ["ann", "ben"].map(|it| format!(r#"task: "hold", when: Reports(who: "{it}")"#));
    assert_says(
        &check([&for_ben, &for_ann]),
        &["ann waits here for a report that never comes", "ben waits"],
    );
    let in_turn = format!(r#"task: "patrol", then: [({for_ben})]"#);
    assert!(!check([&in_turn, &for_ann]).contains("warning"));
    assert_says(&check([r#"task: "claer""#, ""]), &["`claer` is spelt almost like `clear`"]);
}

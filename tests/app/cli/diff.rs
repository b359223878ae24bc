//! `diff`, and what `check` and `test` give to CI.

use serde_json::Value;

use super::{Desk, PATROL, assert_says};

/// The starter in `old` and in `p`.
fn two_versions() -> Desk {
    let desk = Desk::with_starter();
    desk.expect(0, "new old");
    desk.write("old/sandtable.ron", &desk.read("p/sandtable.ron"));
    desk
}

fn json(desk: &Desk, code: i32, line: &str) -> Value {
    serde_json::from_str(&desk.expect(code, line).out).unwrap()
}

#[test]
fn layout_comments_and_blanks_are_no_difference() {
    let desk = two_versions();
    desk.edit_patrol("Wait(1)", "Wait( 1 )");
    desk.edit_patrol("Behavior(", "// A remark.\nBehavior(");
    desk.edit_patrol("\"pause\": (", "\"pause\": (1");
    assert_eq!(desk.expect(0, "diff old p").out, "Layout: Patrol\nThe two mean the same.\n");
}

#[test]
fn a_change_is_said_in_words_as_text_as_json_and_on_a_page() {
    let desk = two_versions();
    desk.edit_patrol("Wait(1)", "Wait(12)");
    desk.edit_patrol("All quiet.", "<script>");
    let said = "Patrol: node is now “wait 12 s”, was “wait 1 s”";
    assert_says(&desk.expect(1, "diff old p --html it.html").out, &[said, "2 changes"]);
    let changes = json(&desk, 1, "diff old p --json --html it.html")["changes"].clone();
    assert!(
        changes.as_array().unwrap().iter().any(|it| it["message"] == said && it["id"] == "pause"),
        "{changes}"
    );
    let page = desk.read("it.html");
    assert!(page.contains(said) && page.matches("<svg").count() == 2 && !page.contains("<script>"));
    desk.write("mine.html", "Mine.");
    assert_says(&desk.expect(1, "diff old p --html mine.html").err, &["--force"]);
}

#[test]
fn runs_part_by_the_change_that_matters_and_leave_out_what_no_change_reaches() {
    let desk = two_versions();
    desk.write("p/behaviors/Unused.ron", &desk.read(PATROL).replace("Patrol", "Unused"));
    assert_says(
        &desk.expect(1, "diff old p --runs 2").out,
        &["Unused is added", "No scenario can be affected"],
    );
    desk.edit_patrol("id: \"pause\",", "id: \"pause\", comment: \"Rests.\",");
    assert_says(&desk.expect(1, "diff old p --runs 2").out, &["room: 0 of 2 runs differ"]);
    desk.edit_patrol("Wait(1)", "Wait(2)");
    let all = json(&desk, 1, "diff old p --runs 2 --json");
    let parting = &all["runs"][0]["differing"][1];
    let cause = &all["changes"][parting["change"].as_u64().unwrap() as usize];
    assert!(parting["seed"] == 2 && parting["agent"] == "guard", "{all}");
    assert_says(cause["message"].as_str().unwrap(), &["wait 2 s"]);
}

#[test]
fn check_gives_json_and_can_deny_warnings() {
    let desk = Desk::with_starter();
    assert_eq!(json(&desk, 0, "check p --json --deny-warnings"), serde_json::json!([]));
    desk.edit_patrol("elements: [", "elements: [Node(id: \"lost\", do: \"Wait(5)\"),");
    assert_eq!(json(&desk, 0, "check p --json")[0]["severity"], "warning");
    desk.expect(1, "check p --deny-warnings");
    desk.edit_patrol("Wait(1)", "Wiat(1)");
    let all = json(&desk, 1, "check p --json");
    let error = all.as_array().unwrap().iter().find(|it| it["severity"] == "error").unwrap();
    let line = desk.read(PATROL).lines().position(|it| it.contains("Wiat")).unwrap() + 1;
    assert!(
        error["rule"] == "unknown-name"
            && error["file"] == "behaviors/Patrol.ron"
            && error["line"] == line,
        "{error}"
    );
}

#[test]
fn test_writes_junit() {
    let desk = Desk::with_starter();
    let tests = r#"(name: "a <b>", seeds: 1, share: 1.0, expect: [(who: "x", when: Eventually, that: "true")]), (name: "never", seeds: 1, share: 1.0, expect: [(who: "x", when: Eventually, that: "false")])"#;
    let scenario = format!(
        r#"Scenario(seconds: 1.0, agents: [(name: "x", at: (1, 3), behavior: "Idle")], tests: [{tests}])"#
    );
    desk.write("p/behaviors/Idle.ron", r#"Behavior(name: "Idle", variants: [(initial: "a", elements: [Node(id: "a", do: "Wait(9)")])])"#);
    desk.write(
        "p/assets/scenarios/short.ron",
        &scenario.replace("Scenario(", "Scenario(map: \"room\", "),
    );
    for _ in 0..2 {
        desk.expect(1, "test p short --junit it.xml");
    }
    assert_says(
        &desk.read("it.xml"),
        &[
            r#"<testsuites tests="2" failures="1" errors="0">"#,
            r#"name="a &lt;b&gt;""#,
            "<failure message=",
            "seed 1",
        ],
    );
}

#[test]
fn changes_to_maps_and_scenarios_are_said_in_words() {
    let desk = two_versions();
    let edit =
        |path: &str, old: &str, new: &str| desk.write(path, &desk.read(path).replace(old, new));
    edit("p/assets/maps/room.ron", "Map(", r#"Map(markers: [(name: "post", at: (1, 2))],"#);
    let event = r#"events: [(when: Time(seconds: 5), do: End(outcome: "Done."))], seconds: 30.0,"#;
    edit("p/assets/scenarios/room.ron", "seconds: 20.0,", event);
    assert_says(
        &desk.expect(1, "diff old p").out,
        &[
            "Map room: adds marker post at (1, 2)",
            "length is now 30 s, was 20 s",
            "adds event 1 at 5 s, the run ends with “Done.”",
        ],
    );
}

#[test]
fn a_followers_order_and_what_it_leaves_out_are_said_in_words() {
    let desk = two_versions();
    let with = |own: &str| {
        format!(
            r#"Behavior(name: "Rest", variants: [(initial: "a",
        elements: [Node(id: "a", do: "Wait(1)"), Node(id: "b", do: "Wait(2)"), Node(id: "c", do: "Wait(3)"), Node(id: "d", do: "Wait(4)")],
        connectors: [(from: "a", to: "b"), (from: "a", to: "c"), (from: "b", to: "c"), (from: "c", to: "d")]),
        (when: {{"Mood": "Calm"}}, follows: {{}}, {own})])"#
        )
    };
    desk.write("old/behaviors/Rest.ron", &with(""));
    let own = r#"removed: (elements: ["d"], connectors: ["b>c"]), order: {"a": ["a>c", "a>b"]}"#;
    desk.write("p/behaviors/Rest.ron", &with(own));
    assert_says(
        &desk.expect(1, "diff old p").out,
        &[
            "Rest [Calm]: leaves out node “wait 4 s”",
            "leaves out connector from “wait 2 s” to “wait 3 s”",
            "order of the ways out of “wait 1 s” is now “wait 3 s”, then “wait 2 s”, was “wait 2 s”, then “wait 3 s”",
        ],
    );
    assert_says(&desk.expect(1, "diff p old").out, &["no longer leaves out node “wait 4 s”"]);
}

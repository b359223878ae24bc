//! A unit's tasks and reports, its rules of engagement, and suppression.

use sandtable_planner::Position;
use sandtable_runtime::AgentId;
use sandtable_sandbox::Input;

use crate::*;

const MARKERS: &str = r#"markers: [(name: "x", at: (5, 0)), (name: "y", at: (9, 0))]"#;

fn ordered(orders: &str) -> Stage {
    alone(&format!("(0, 0), orders: ({orders})")).on(MARKERS)
}

#[test]
fn a_report_moves_on_to_the_next_task_which_waits_for_its_trigger_and_is_called_off() {
    let stage = ordered(
        r#"task: "move", marker: "x", then: [(task: "hold", marker: "y", when: Time(seconds: 2), until: Time(seconds: 4))]"#,
    );
    let state = "Say([OrderedTask(), HasTask(), IsCalledOff(), TasksDone(), TasksFailed()])";
    let story = format!(
        r#"[ReportFailed("Mud.")] -> [{state}] -> [Wait(2)] -> [{state}] -> [Wait(2)] -> [{state}] -> [ReportDone()] -> [{state}]"#
    );
    assert_eq!(
        stage.says(&story),
        "[hold, false, false, 0, 1]; [hold, true, false, 0, 1]; [hold, true, true, 0, 1]; [hold, false, false, 1, 1]"
    );
    assert_tells(&stage.play(&story), "a reports that “move” at x has failed: Mud.");
}

#[test]
fn a_begun_task_is_reported_failed_when_new_orders_come_or_nobody_is_left() {
    let stage = ordered(r#"task: "move", marker: "x""#);
    let mut rehearsal = stage.start("[BeginTask()] -> [Wait(1)] -> [Say(OrderedPlace())]");
    run(&mut rehearsal, 3);
    rehearsal.apply_input(&Input::Order(AgentId(1), "hold".into(), Position::new(3.0, 4.0)).into());
    let story = run(&mut rehearsal, 60);
    assert_tells(&story, "has failed: It was broken off by new orders.");
    assert_tells(&story, "a says (3, 4");

    let ends = stage.with(r#"events: [(when: Reports(who: "a", marker: "x", result: Failed), do: End(outcome: "Over"))]"#);
    let story = ends.play("[BeginTask()] -> [RaiseHands()]");
    assert_tells(&story, "has failed: Nobody is left to do it.");
    assert_tells(&story, "the scenario ends: Over");
    assert!(!ends.play("[ReportDone()]").contains("Over"));
}

#[test]
fn only_those_who_may_return_fire_are_freed_by_a_near_miss() {
    for (fire, before, after) in
        [("Free", "true", "true"), ("Return", "false", "true"), ("Hold", "false", "false")]
    {
        let stage = stage(&format!("(20, 1), armor: 1, orders: (fire: {fire})"), "(0, 0)");
        assert_eq!(
            [
                stage.senses("", 1.0, "MayOpenFire()"),
                stage.senses("FireShot()", 1.0, "MayOpenFire()")
            ],
            [before, after]
        );
    }
}

#[test]
fn near_misses_suppress_a_novice_more_than_a_veteran_and_that_wears_off() {
    let level = |y: f64, skill: f64, seconds: f64| -> f64 {
        let set = format!(r#"set: {{"calmness": "{skill}", "experience": "{skill}"}}"#);
        let stage = stage(&format!("(8, {y}), armor: 1, {set}"), "(0, 0)");
        stage.senses("SetFireMode(Burst); FireShot()", seconds, "Suppression()").parse().unwrap()
    };
    let [novice, veteran] = [0.0, 1.0].map(|skill| level(1.0, skill, 0.5));
    assert!(novice > 0.8 && veteran < 0.2, "{novice} {veteran}");
    assert_eq!([level(4.0, 0.0, 0.5), level(1.0, 0.0, 6.0)], [0.0; 2]);
}

#[test]
fn a_crossroads_has_four_approaches_and_a_low_wall_has_firing_positions_behind_it() {
    let blocks = [(1, 1), (1, -1), (-1, 1), (-1, -1)].map(|(x, y)| {
        format!("(outline: [({}, {}), ({}, {})], height: 6)", 3 * x, 3 * y, 30 * x, 30 * y)
    });
    let crossroads = alone("(0, 0)").on(&format!("obstacles: [{}]", blocks.join(", ")));
    assert_eq!(crossroads.senses("", 0.0, "Length(Approaches(MyPosition()))"), "4");

    let wall = alone("(0, 0)").on("walls: [(from: (5, -3), to: (5, 3), height: 1.1)]");
    let behind =
        "All(FiringPositions(MyPosition(), Vector(40, 0)), Distance(it, Vector(4, 0)) < 4.5)";
    let count = "Length(FiringPositions(MyPosition(), Vector(40, 0))) > 0";
    assert_eq!(wall.senses("", 0.0, &format!("{behind} and {count}")), "true");
    assert_eq!(alone("(0, 0)").senses("", 0.0, count), "false");
}

#[test]
fn corners_count_as_unchecked_unless_the_scored_agent_looks_into_them_in_time() {
    let scoring =
        r#"scoring: (who: "a", rules: [(name: "r", counts: EachTime, that: "true", points: 1)])"#;
    let stage = alone("(22, 2), facing: 45").on(&hut("Brick", "Shut")).with(scoring);
    assert_eq!(stage.senses("", 5.0, "UncheckedCorners()"), "3");
    let round = "[TurnTo(Vector(20, 4))] -> [TurnTo(Vector(20, 0))] -> [TurnTo(Vector(24, 0))]";
    assert_eq!(stage.says(&format!("{round} -> [Wait(5)] -> [Say(UncheckedCorners())]")), "0");
}

//! Following routes.

use sandtable_planner::Posture;
use sandtable_site::Planar;

use crate::*;

#[test]
fn each_pace_has_its_speed_and_ground_slope_wounds_and_attributes_change_it() {
    for (a, map, action, ticks) in [
        ("(0, 0)", "", "MoveTo(Vector(2.79, 0))", 60),
        ("(0, 0)", "", "MoveTo(Vector(6.99, 0), Run)", 60),
        ("(0, 0)", "", "MoveTo(Vector(1.39, 0), Creep)", 60),
        (r#"(0, 0), set: {"speed": "1"}"#, "", "MoveTo(Vector(2.79, 0))", 50),
        (
            "(0, 0)",
            "grounds: [(surface: Mud, outline: [(-50, -50), (50, 50)])]",
            "MoveTo(Vector(2.79, 0))",
            150,
        ),
        (
            "(0, 0)",
            "relief: (origin: (-10, 0), spacing: 20, rows: [[0, 2]])",
            "MoveTo(Vector(2.79, 0))",
            86,
        ),
        (
            "(0, 0)",
            "relief: (origin: (-10, 0), spacing: 20, rows: [[0, 2]])",
            "MoveTo(Vector(-2.79, 0))",
            61,
        ),
        ("(0, 0)", "", "TurnTo(Vector(0, -1))", 8),
        ("(0, 0)", "", "Wait(1.5)", 45),
        ("(0, 0)", "", "Wait(-1)", 1),
    ] {
        assert_eq!(alone(a).on(map).ends(action), (ticks, false), "{a} {map} {action}");
    }
    let after_shots = |shots: u32| {
        let story = format!(
            "[Wait(3)] -> [MoveTo(Vector(0, 2.79), Walk, 0)] -> [Say(Round(Time() * 30) - 90)]\nbehavior Other\n[TurnTo(Vector(0, 0))] -> [SprayFire({shots} / 10, 0)]"
        );
        stage("(0, 0)", "(-2, 0)").says(&story)
    };
    assert_eq!([2, 3].map(after_shots), ["60", "86"], "limping below half health");
    assert_tells(&alone("(0, 0)").play("[Wait(0 / 0)]"), "must be an ordinary number");
    alone("(0, 0)").check("settings ticks_per_second: 10\n[Wait(1.5)] -> [Say(1)]", "15 a says 1");
}

#[test]
fn a_goal_that_cannot_be_reached_fails_with_the_reason_and_one_against_a_wall_is_moved_clear() {
    let stage = alone("(18, 1)").on(&format!(
        "{}, obstacles: [(outline: [(8, -2), (12, 2)], height: 1)]",
        hut("Brick", "Locked")
    ));
    for (goal, reason) in [
        ("22, 2", "the goal is sealed off, as the door `front` is locked"),
        ("10, 0", "the goal is in obstacle 1, or too close to it for a body"),
        ("500, 0", "the goal is off the map"),
        ("18, 1, 3", "the goal is in the air, as its floor has no room there"),
    ] {
        stage.check(
            &format!("[MoveTo(Vector({goal}))] -> [Say(Failed())]"),
            &format!("0 a finds no route: {reason}; 1 a says true"),
        );
    }
    assert_eq!(
        stage.says("[MoveTo(Vector(19.9, 3))] -> [Say([Failed(), Round(MyPosition().x * 100)])]"),
        "[false, 1975]"
    );
}

/// `b` looks south over a low wall, and then over open ground.
fn watched() -> Stage {
    let walls = "walls: [(from: (-3, 1), to: (4, 1), height: 2), (from: (4, 1), to: (12, 1), height: 1)], extent: ((-9, -0.4), (30, 95))";
    stage("(-5, 0), facing: 60", "(8, 90)").on(walls).lasting(40)
}

/// Each posture and speed that `a` takes in turn.
fn manners(stage: &Stage, story: &str) -> Vec<String> {
    let (mut rehearsal, mut manners) = (stage.start(story), Vec::new());
    while !rehearsal.is_over() {
        let before = rehearsal.sandbox().bodies[0].position;
        rehearsal.tick();
        let body = &rehearsal.sandbox().bodies[0];
        manners.push(format!("{} {:.1}", body.posture, before.distance_to(body.position) * 30.0));
    }
    manners.chunk_by(|a, b| a == b).filter(|it| it.len() > 2).map(|it| it[0].clone()).collect()
}

#[test]
fn an_agent_takes_the_posture_and_pace_of_each_leg_unless_stealth_is_nothing() {
    let expected = ["standing 3.5", "standing 1.4", "prone 0.5", "standing 3.5", "standing 0.0"];
    assert_eq!(manners(&watched(), "[MoveTo(Vector(18, 0))]"), expected);
    assert_eq!(
        manners(&watched(), "[MoveTo(Vector(18, 0), Walk, 0)]"),
        ["standing 1.4", "standing 0.0"]
    );
}

#[test]
fn a_threat_that_appears_makes_it_plan_again_and_one_that_it_cannot_see_does_not() {
    let arrives = |b: &str| {
        let event = "events: [(when: Time(seconds: 1), do: Arrive(who: \"b\"))]";
        stage("(0, 0)", b).with(event).play("[MoveTo(Vector(9, 0))]")
    };
    assert_tells(&arrives("(20, 20)"), "a plans again, as a threat has appeared");
    assert_eq!(arrives("(-20, 20)"), "29 b arrives");
}

#[test]
fn small_obstacles_are_stepped_round() {
    for (offset, thing) in [
        (0.0, "trees: [(at: (5, 0))]"),
        (0.0, "obstacles: [(outline: [(4.5, -0.5), (5.5, 0.5)], height: 1)]"),
        (0.3, "trees: [(at: (3, 0)), (at: (5, 0.5)), (at: (7, 0))]"),
    ] {
        let mut rehearsal = alone(&format!("(0, {offset})"))
            .on(thing)
            .start(&format!("[MoveTo(Vector(10, {offset}))] -> [Say(Failed())]"));
        let mut story = String::new();
        for _ in 0..260 {
            story += &run(&mut rehearsal, 1);
            let (terrain, position) =
                (&rehearsal.sandbox().site.terrain, rehearsal.sandbox().bodies[0].position);
            assert_eq!(terrain.check_footing(position, sandtable_planner::Subject::Start), Ok(()));
        }
        assert!(story.ends_with("a says false"), "{thing}: {story}");
    }
}

#[test]
fn stairs_lead_up_and_a_places_height_names_its_floor() {
    let upper = "(from: (20, 0), to: (24, 0), floor: 1), (from: (24, 0), to: (24, 4), floor: 1), (from: (24, 4), to: (20, 4), floor: 1), (from: (20, 4), to: (20, 0), floor: 1),";
    let map = hut("Brick", "Shut").replace(
        "walls: [",
        &format!("stairs: [(from: (20.5, 3), to: (23.5, 3))], walls: [{upper}"),
    );
    let story = "[MoveTo(Vector(21, 1, 3))] -> [Say([MyPosition(), IsIndoors(MyPosition()), InMyRoom(Vector(21, 1))])] -> [MoveTo(Vector(18, 1))] -> [Say(MyPosition())]";
    assert_eq!(
        alone("(18, 1)").on(&map).lasting(30).says(story),
        "[(21, 1, 3), true, false]; (18, 1, 0)"
    );
}

#[test]
fn cover_is_taken_as_low_as_it_must_be_and_only_if_it_is_high_enough() {
    let behind = |height: f64| {
        stage("(0, 0)", "(20, 3)")
            .on(&format!("obstacles: [(outline: [(3, 2), (4, 4)], height: {height})]"))
    };
    for (height, lowest, posture) in [
        (1.8, "Crouching", Posture::Standing),
        (1.4, "Crouching", Posture::Crouching),
        (0.8, "Prone", Posture::Prone),
    ] {
        let world = behind(height).after(&format!("[TakeCover(PositionOf(b), {lowest})]"));
        assert_eq!(world.bodies[0].posture, posture);
        assert!(!world.site.terrain.can_see(world.bodies[1].eyes(), world.bodies[0].eyes()));
    }
    assert_eq!(behind(0.8).ends("TakeCover(PositionOf(b))"), (1, true));
    let asks = "[Say([HasCoverFrom(PositionOf(b)), CoverFrom(PositionOf(b)) != MyPosition()])]";
    assert_eq!([1.4, 0.8].map(|it| behind(it).says(asks)), ["[true, true]", "[false, false]"]);
}

#[test]
fn a_suspended_or_cancelled_action_makes_no_progress_and_a_moved_body_finds_its_way_again() {
    alone("(0, 0)")
        .check("a[Wait(1)] ~> (Time() == 0.5) -> [Wait(2)]\na -> [Say(1)]", "90 a says 1");
    alone("(0, 0), spare_magazines: 1").check("[Reload()] -> (Time() > 2) -> []", "");
    let story = "a[MoveTo(Vector(26, -1))] ~> (Time() == 0.5) -> [MoveTo(Vector(18, 5), Run)]\na -> [Say([Failed(), MyPosition()])]";
    assert_eq!(
        alone("(18, -1)").on(&hut("Brick", "Locked")).lasting(20).says(story),
        "[false, (26, -1, 0)]"
    );
}

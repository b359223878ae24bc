//! A lasting action that is given again gets on as one that is given once.

use sandtable_planner::Position;
use sandtable_site::Planar;

use crate::*;

const PERIODS_S: [f64; 5] = [0.0, 0.03, 0.1, 0.4, 2.0];

/// Two floors of 12 by 10 m, with a shut door in the south wall and a flight of stairs.
fn house() -> String {
    let walls = |floor| {
        [(0, 0, 12, 0), (12, 0, 12, 10), (12, 10, 0, 10), (0, 10, 0, 0)]
            .map(|(a, b, c, d)| format!("(from: ({a}, {b}), to: ({c}, {d}), floor: {floor}),"))
            .concat()
    };
    let openings = "doors: [(from: (1, 0), to: (2, 0))], stairs: [(from: (4, 2), to: (9, 2))]";
    format!("walls: [{}{}], {openings}", walls(0), walls(1))
}

fn once(action: &str) -> String {
    format!("[{action}] -> []")
}

fn every(period_s: f64, action: &str) -> String {
    format!(
        "global t: float = 0\nagain[t = Time(); {action}] -> (Time() - t >= {period_s}) -> again"
    )
}

/// After how many ticks something first holds of the world, or is told in the story.
#[track_caller]
fn ticks_until(stage: &Stage, story: &str, holds: impl Fn(&Sandbox, &str) -> bool) -> u64 {
    let mut rehearsal = stage.start(story);
    while !rehearsal.is_over() {
        let told = run(&mut rehearsal, 1);
        if holds(rehearsal.sandbox(), &told) {
            return rehearsal.runtime.ticks();
        }
    }
    panic!("never, with `a` at {:?}: {story}", rehearsal.sandbox().bodies[0].position);
}

#[track_caller]
fn assert_no_slower(
    stage: &Stage,
    action: &str,
    leeway: u64,
    holds: impl Fn(&Sandbox, &str) -> bool,
) {
    let expected = ticks_until(stage, &once(action), &holds);
    for period_s in PERIODS_S {
        let ticks = ticks_until(stage, &every(period_s, action), &holds);
        assert!(
            ticks.abs_diff(expected) <= leeway,
            "{action} every {period_s} s: {ticks} for {expected}"
        );
    }
}

fn is_near(place: Position) -> impl Fn(&Sandbox, &str) -> bool {
    move |world, _| world.bodies[0].position.distance_to(place) < 0.3
}

#[test]
fn a_move_goes_through_a_door_and_up_or_down_stairs_in_the_same_time() {
    let upstairs = Position::new(10.0, 8.0).on_floor(1);
    let stage = alone("(1.5, -5)").on(&house()).lasting(40);
    assert_no_slower(&stage, "MoveTo(Vector(10, 8, 3))", 1, is_near(upstairs));
    let stage = alone("(10, 8, 1)").on(&house()).lasting(40);
    assert_no_slower(&stage, "MoveTo(Vector(1.5, -5), Run)", 1, is_near(Position::new(1.5, -5.0)));
}

#[test]
fn so_does_one_to_a_goal_that_drifts_or_jumps_about() {
    let stage = alone("(1.5, -5)").on(&house()).lasting(40);
    let is_up = |world: &Sandbox, _: &str| {
        world.bodies[0].position.floor == 1 && world.bodies[0].position.y > 2.5
    };
    let expected = ticks_until(&stage, &once("MoveTo(Vector(9, 8, 3))"), is_up);
    for goal in ["Vector(9 + Sin(Time()), 8, 3)", "Vector(Random(7, 11), Random(5, 9), 3)"] {
        for period_s in PERIODS_S {
            let ticks = ticks_until(&stage, &every(period_s, &format!("MoveTo({goal})")), is_up);
            assert!(
                ticks.abs_diff(expected) <= 10,
                "{goal} every {period_s} s: {ticks} for {expected}"
            );
        }
    }
}

#[test]
fn a_follower_keeps_up_with_someone_who_goes_in_and_upstairs() {
    let stage = stage("(1.5, -5), facing: 90", "(1.5, -3)").on(&house()).lasting(40);
    let leader = "file assets/numbers.ron Numbers(set: {\"view_degrees\": 180})
        behavior Other\n[MoveTo(Vector(10, 8, 3), Walk, 0)] -> []";
    let has_arrived = |body: usize, within_m| {
        move |world: &Sandbox, _: &str| {
            world.bodies[body].position.distance_to(Position::new(10.0, 8.0).on_floor(1)) < within_m
        }
    };
    for period_s in [0.0, 0.4] {
        let story = format!("{}\n{leader}", every(period_s, "MoveTo(PositionOf(b), Walk, 0)"));
        let [led, followed] = [(1, 0.1), (0, 1.0)]
            .map(|(body, within_m)| ticks_until(&stage, &story, has_arrived(body, within_m)));
        assert!(followed < led + 60, "every {period_s} s: {followed} after {led}");
    }
}

#[test]
fn someone_who_pauses_on_the_stairs_goes_on_from_there() {
    let stage = alone("(2, 2)").on(&house()).lasting(40);
    let story = "global t: float = 0
        go[t = Time(); MoveTo(Vector(10, 8, 3))] -> (Time() - t >= 1) -> [Wait(1)] -> go";
    let arrives = is_near(Position::new(10.0, 8.0).on_floor(1));
    let expected = ticks_until(&stage, &once("MoveTo(Vector(10, 8, 3))"), &arrives);
    assert!(ticks_until(&stage, story, &arrives) < expected * 21 / 10);
}

#[test]
fn an_agent_with_an_update_frequency_gets_there_too() {
    let stage = alone("(1.5, -5)").on(&house()).lasting(40);
    let arrives = is_near(Position::new(10.0, 8.0).on_floor(1));
    let expected = ticks_until(&stage, &once("MoveTo(Vector(10, 8, 3))"), &arrives);
    let story = "settings longest_update_period: 10
        [SetUpdateFrequency(100)] -> again[MoveTo(Vector(10, 8, 3))] -> (Time() >= 0) -> again";
    assert!(ticks_until(&stage, story, &arrives) <= expected + 20);
}

#[test]
fn a_route_is_kept_while_its_goal_drifts_a_little() {
    let stage = alone("(0, 0)").on("walls: [(from: (10, -4), to: (10, 4), height: 3)]");
    let mut rehearsal = stage.start(&every(0.0, "MoveTo(Vector(30, Time()))"));
    run(&mut rehearsal, 90);
    let (_, _, mut legs) = rehearsal.sandbox().routes().next().unwrap();
    assert_eq!(legs.next().unwrap().from, Position::new(0.0, 0.0));
    assert!((legs.last().unwrap().to.y - 3.0).abs() < 0.1);
}

#[test]
fn every_other_lasting_action_ends_when_it_would_have() {
    let kit =
        "(19.2, 1), spare_magazines: 1, charges: 1, grenades: {Smoke: 1}, weapons: [Rifle, Pistol]";
    let stage = stage(kit, "(19.4, 9)").on(&hut("Brick", "Shut"));
    for (action, told) in [
        ("OpenDoor(NearestDoor())", "opens the door"),
        ("Breach(Vector(20, 2))", "breaches"),
        ("Reload()", "has reloaded"),
        ("ThrowGrenade(Smoke, Vector(5, Time()))", "throws"),
        ("SprayFire(5)", "has emptied"),
    ] {
        assert_no_slower(&stage, action, 1, |_, story| story.contains(told));
    }
    let holds_the_pistol =
        |world: &Sandbox, _: &str| world.bodies[0].arms.in_hand().is_some_and(|it| it.rounds == 12);
    assert_no_slower(&stage, "ChooseWeapon(Pistol)", 1, holds_the_pistol);
    for action in ["TurnTo(Vector(19.2, 9))", "TurnToTarget(b)", "Aim(b)"] {
        assert_no_slower(&stage, action, 1, |world, _| world.bodies[0].facing > 1.3);
    }
    let is_hidden = |world: &Sandbox, _: &str| world.bodies[0].position.x > 20.0;
    assert_no_slower(&stage, "TakeCover(Vector(0, 1))", 1, is_hidden);
}

#[test]
fn pulling_the_trigger_on_every_tick_fires_no_faster() {
    let rounds_left = |story: &str| {
        alone("(0, 0)").lasting(4).after(story).bodies[0].arms.in_hand().unwrap().rounds
    };
    let patient = rounds_left("again[FireShot()] -> again");
    for period_s in [0.0, 0.03, 0.1] {
        assert!(rounds_left(&every(period_s, "FireShot()")).abs_diff(patient) <= 1, "{period_s}");
    }
}

#[test]
fn an_action_that_stays_cancelled_does_nothing_and_a_wait_starts_anew() {
    for action in ["FireShot()", "MoveTo(Vector(9, 0))"] {
        let world = alone("(0, 0)").after(&format!("[{action}] -> (Time() >= 0) -> []"));
        assert_eq!(
            (world.bodies[0].position.x, world.bodies[0].arms.in_hand().unwrap().rounds),
            (0.0, 30)
        );
    }
    let story = format!("{}\nagain -> [Say(1)]", every(0.4, "Wait(1)"));
    assert_eq!(alone("(0, 0)").says(&story), "");
}

#[test]
fn a_move_that_found_no_route_finds_one_once_the_door_is_unlocked() {
    let opens = r#"events: [(when: Time(seconds: 1), do: Door(door: "front", state: Open))]"#;
    let stage = alone("(17, 1)").on(&hut("Brick", "Locked")).with(opens);
    let ticks = ticks_until(
        &stage,
        &every(0.0, "MoveTo(Vector(22, 1))"),
        is_near(Position::new(22.0, 1.0)),
    );
    assert!((125..140).contains(&ticks), "{ticks}");
}

#[test]
fn a_body_walks_through_any_gap_that_the_planner_finds() {
    for (width, depth) in [(0.51, 0.1), (0.51, 6.0), (0.7, 3.0), (1.4, 0.1)] {
        let map = format!(
            "obstacles: [(outline: [(-20, 3), (1.3, {0})], height: 2), (outline: [({1}, 3), (20, {0})], height: 2)]",
            3.0 + depth,
            1.3 + width
        );
        let (ticks, has_failed) =
            alone("(0, 0)").on(&map).lasting(20).ends("MoveTo(Vector(-1, 12))");
        assert!(!has_failed && ticks < 320, "{width} by {depth}: {ticks}");
    }
}

//! What is asked for is done, or else is an error. It is never changed in silence.

use sandtable_planner::Posture;

use crate::*;

#[test]
fn a_number_out_of_range_is_an_error_that_names_the_range() {
    for (call, cause) in [
        (
            "MoveTo(Vector(1, 1), Walk, -one)",
            "`stealth` cannot be -1; give a number that is from 0 to 1000",
        ),
        ("TakeCover(Vector(1, 1, -3 * one))", "on the ground or on a floor above"),
        ("KeepOutOfSightOf([Vector(1, 1, 900 * one)])", "on the ground or on a floor above"),
        ("TurnToTarget(b, -one)", "`error` cannot be -1; give a number that is 0 or more"),
        ("TurnToTarget(b, 0, one - 1)", "`haste` cannot be 0"),
        ("SprayFire(-one)", "`seconds` cannot be -1"),
        ("SprayFire(1, 400 * one)", "`arc` cannot be 400"),
        ("Reload(30 * one)", "`fumble` cannot be 30"),
        ("Say(Heard(Voice, -one))", "`within` cannot be -1"),
        ("Say(NearestGrenade(-one))", "`within` cannot be -1"),
        ("Say(BesideDoor(NearestDoor(), Vector(22, 2), 0, 2000 * one))", "`ahead` cannot be 2000"),
    ] {
        let story = alone("(0, 0)")
            .on(&hut("Brick", "Shut"))
            .play(&format!("global one: float = 1\n[{call}]"));
        assert_tells(&story, "is stopped by an error");
        assert_tells(&story, cause);
    }
}

#[test]
fn an_attribute_that_a_behavior_sets_out_of_range_is_an_error() {
    // It must not matter whether the agent ever calls the sandbox again.
    for rest in ["-> [Say(1)]", "-> end", ""] {
        let story =
            alone("(0, 0)").play(&format!("[speed = 3 + Time(); MoveTo(Vector(1, 0))] {rest}"));
        assert_tells(
            &story,
            "is stopped by an error: the attribute `speed` must be from 0 to 1, not 3",
        );
    }
}

#[test]
fn cover_is_from_where_the_danger_is_even_off_the_map() {
    let map =
        "extent: ((-10, -10), (10, 10)), obstacles: [(outline: [(2, -1), (4, 1)], height: 3)]";
    let world =
        stage("(0, 5)", "(-9, -9), facing: 180").on(map).after("[TakeCover(Vector(80, 20))] -> []");
    let danger = sandtable_planner::Position::new(80.0, 20.0).eyes(Posture::Standing);
    assert!(!world.site.terrain.can_see(danger, world.bodies[0].eyes()));
}

#[test]
fn the_story_tells_of_a_throw_that_falls_short_and_an_event_that_cannot_happen() {
    let story =
        alone("(0, 0), grenades: {Smoke: 1}").play("[ThrowGrenade(Smoke, Vector(50, 0))] -> []");
    assert_tells(&story, "but reaches only 35 m of the 50.0 m");
    let events = r#"events: [(when: Time(seconds: 1), do: Order(who: "b", orders: (task: "go"))),
        (when: Time(seconds: 1), do: Door(door: "front", state: Locked)), (when: Time(seconds: 2), do: Arrive(who: "b"))]"#;
    let story = alone("(0, 0)").on(&hut("Brick", "Doorless")).with(events).play("[]");
    assert_tells(&story, "b gets new orders");
    assert_tells(&story, "the door front cannot be locked");
}

#[test]
fn of_two_weapons_of_a_kind_the_loaded_one_is_chosen() {
    let story = "[SprayFire(4)] -> [ChooseWeapon(Rifle)] -> [Say(RemainingAmmoInClip())]";
    assert_eq!(alone("(0, 0), weapons: [Rifle, Rifle]").says(story), "30");
}

#[test]
fn small_hills_far_apart_keep_their_height_or_are_refused() {
    let hills = |apart| {
        alone("(0, 0)").on(&format!("hills: [(at: (20, 0), radius: 4, height: 2), (at: ({apart}, {apart}), radius: 4, height: 2)]"))
    };
    let terrain = hills(1_903).start("[]").sandbox().site.terrain.clone();
    assert!([[20.0, 0.0], [1_903.0; 2]].iter().all(|top| terrain.elevation(*top) > 1.8));
    let problems = sandtable_worlds::compile(&hills(9_000).project("[]")).problems;
    assert!(
        problems.iter().any(|it| it.is_error() && it.cause.contains("more than 4,000,000 heights")),
        "{problems:?}"
    );
}

#[test]
fn a_count_of_rounds_must_be_whole() {
    let project = alone("(0, 0)")
        .project("file assets/numbers.ron Numbers(set: {\"burst_rounds\": 2.5})\n[]");
    let problems = sandtable_worlds::compile(&project).problems;
    assert!(
        problems.iter().any(|it| it.is_error() && it.cause.contains("with no fraction")),
        "{problems:?}"
    );
}

#[test]
fn nobody_sees_or_walks_to_a_place_below_the_ground() {
    assert_tells(
        &alone("(0, 0)").play("[MoveTo(Vector(1, 1, -3))] -> []"),
        "the goal is below the ground",
    );
    let story = "[Say([WouldSee(MyPosition(), Vector(1, 1, -3)), HasLineTo(Vector(1, 1, -3)), HasLineTo(Vector(1, 1, -1))])]";
    assert_eq!(alone("(0, 0)").says(story), "[false, false, true]");
}

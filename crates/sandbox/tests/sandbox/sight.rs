//! Sight, and what an agent remembers of it.

use crate::*;

/// Why `a` does not see `b` half a second after `b`'s deed. It must agree with `CanSee`.
fn verdict(stage: &Stage, deed: &str) -> String {
    let mut rehearsal = stage.start(&format!("[]\nbehavior Other\n[{deed}]"));
    run(&mut rehearsal, 15);
    let (world, a) = (rehearsal.sandbox(), &rehearsal.sandbox().bodies[0]);
    let sight = world.sight(a, world.bodies[1].eyes());
    let expected = if sight.is_ok() { "[true, 2]" } else { "[false, null]" };
    assert_eq!(stage.senses(deed, 0.5, "[CanSee(b), VisibleEnemy()]"), expected);
    sight.map_or_else(|reason| world.explain_unseen(a, reason), |()| "seen".into())
}

#[test]
fn sight_has_an_arc_and_a_range_that_night_shortens() {
    for (a, b, more, expected) in [
        ("(0, 0)", "(0.1, 9)", "", "seen"),
        ("(0, 0)", "(-0.5, 9)", "", "93° from straight ahead, and the view reaches 90°"),
        ("(0, 0), facing: 180", "(-0.5, 9)", "", "seen"),
        ("(-50, 0)", "(49, 0)", "", "seen"),
        ("(-50, 0)", "(51, 0)", "", "101.0 m away, and sight reaches 100 m"),
        ("(0, 0)", "(14, 0)", "night: true", "seen"),
        ("(0, 0)", "(16, 0)", "night: true", "16.0 m away, and sight reaches 15 m at night"),
    ] {
        assert_eq!(verdict(&stage(a, b).with(more), ""), expected);
    }
}

#[test]
fn walls_shut_doors_and_hills_block_it_and_are_named() {
    assert_eq!(
        verdict(&stage("(18, 3)", "(22, 3)").on(&hut("Plaster", "Open")), ""),
        "behind wall 1"
    );
    assert_eq!(verdict(&stage("(18, 1)", "(22, 1)").on(&hut("Brick", "Open")), ""), "seen");
    assert_eq!(
        verdict(&stage("(18, 1)", "(22, 1)").on(&hut("Brick", "Shut")), ""),
        "behind the shut door `front`"
    );
    for (height, expected) in [(1.4, "seen"), (1.8, "behind the ground")] {
        let hill = format!("hills: [(at: (10, 0), radius: 8, height: {height})]");
        assert_eq!(verdict(&stage("(0, 0)", "(20, 0)").on(&hill), ""), expected);
    }
}

#[test]
fn furniture_hides_by_its_height() {
    for (height, posture, expected) in [
        (0.8, "Crouching", "seen"),
        (0.8, "Prone", "behind obstacle 1"),
        (1.4, "Standing", "seen"),
        (1.4, "Crouching", "behind obstacle 1"),
        (1.8, "Standing", "behind obstacle 1"),
    ] {
        let map = format!("obstacles: [(outline: [(8, -1), (9, 1)], height: {height})]");
        assert_eq!(
            verdict(&stage("(0, 0)", "(9.5, 0)").on(&map), &format!("SetPosture({posture})")),
            expected
        );
    }
}

#[test]
fn smoke_blocks_it_while_it_lasts_but_does_not_spread_through_a_wall() {
    let smoke = |map: &str, at: &str| {
        stage("(18, -8), facing: 90", "(18, 12)")
            .on(&format!("markers: [(name: \"m\", at: {at})], {map}"))
            .with("events: [(when: Time(seconds: 0), do: Blast(grenade: Smoke, marker: \"m\"))]")
            .lasting(30)
    };
    let story = "[Wait(3)] -> [Say(CanSee(b))] -> [Wait(23)] -> [Say(CanSee(b))]";
    assert_eq!(smoke("", "(21, 3)").says(story), "false; true");
    assert_eq!(smoke("", "(23, 3)").says(story), "true; true");
    assert_eq!(smoke(&hut("Brick", "Shut"), "(21, 3)").says(story), "true; true");
}

#[test]
fn an_agent_knows_only_what_it_last_saw() {
    let turns_away = "[TurnTo(Vector(-1, 0))] -> [Wait(6)] -> [Say([CanSee(b), HasSeen(b), PositionOf(b), HasGivenUp(b), LastSeenEnemy(), SecondsSinceSeen(b) > 6])]";
    let story = format!(
        "{turns_away}\nbehavior Other\n[Wait(1)] -> [MoveTo(Vector(9, 3))] -> [RaiseHands()]"
    );
    assert_eq!(stage("(0, 0)", "(9, 0)").says(&story), "[false, true, (9, 0, 0), false, 2, true]");
    let behind = stage("(0, 0)", "(-9, 0)");
    assert_eq!(
        behind.senses("", 1.0, "[HasSeen(b), LastSeenEnemy(), VisibleAgents()]"),
        "[false, null, []]"
    );
    assert_tells(&behind.play("[PositionOf(b)]"), "a has never seen b");
    assert_tells(&behind.play("[PositionOf(null)]"), "was given null");
    assert_eq!(behind.ends("TurnToTarget(b)"), (1, true));
    assert_eq!(
        behind.says("[Say([CanSee(null), IsAlive(null), PositionOf(Me())])]"),
        "[false, false, (0, 0, 0)]"
    );
}

#[test]
fn civilians_and_those_who_give_up_are_seen_but_are_no_enemies() {
    let senses = "[CanSee(b), VisibleEnemies(), IsEnemy(b), IsCivilian(b), HasGivenUp(b)]";
    assert_eq!(
        stage("(0, 0)", "(3, 0)").senses("", 0.5, senses),
        "[true, [2], true, false, false]"
    );
    assert_eq!(
        stage("(0, 0)", "(3, 0)").senses("RaiseHands()", 0.5, senses),
        "[true, [], true, false, true]"
    );
    assert_eq!(
        stage("(0, 0)", "(3, 0), civilian: true").senses("", 0.5, senses),
        "[true, [], false, true, false]"
    );
}

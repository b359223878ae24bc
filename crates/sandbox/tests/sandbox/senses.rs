//! Each sense, on both sides of its rule.

use crate::{check, play};

/// What `a` senses on its third tick, after `b` has done something.
#[track_caller]
fn check_sense(a: &str, b: &str, deed: &str, sense: &str, expected: &str) {
    let story = play(a, b, &format!("[] -> [] -> [Say({sense})]\nbehavior Other\n[{deed}]"));
    let said = story.split("; ").find_map(|line| line.strip_prefix("2 a says "));
    assert_eq!(said, Some(expected), "a at {a}, b at {b}: {sense}");
}

#[test]
fn sight_has_an_arc_and_a_range_and_stops_at_walls_and_doors() {
    for (a, b, sees) in [
        ("(0, 0)", "(0.1, 9)", true),
        ("(0, 0)", "(-0.1, 9)", false),
        ("(0, 0), facing: 180", "(-0.1, 9)", true),
        ("(0, 9)", "(99, 9)", true),
        ("(0, 9)", "(101, 9)", false),
        ("(19, 2)", "(21, 2)", false),
        ("(21, 2)", "(25, 2)", false),
    ] {
        check_sense(
            a,
            b,
            "",
            "[CanSee(b), VisibleEnemy()]",
            if sees { "[true, 2]" } else { "[false, null]" },
        );
    }
}

#[test]
fn cover_hides_whoever_crouches() {
    check_sense("(-7, 0)", "(-4, 0)", "", "CanSee(b)", "true");
    check_sense("(-7, 0)", "(-4, 0)", "SetPosture(Crouching)", "CanSee(b)", "false");
}

#[test]
fn whoever_has_given_up_is_seen_but_is_no_enemy() {
    let senses = "[HasGivenUp(b), IsAlive(b), CanSee(b), VisibleEnemy()]";
    check_sense("(0, 0)", "(3, 0)", "", senses, "[false, true, true, 2]");
    check_sense("(0, 0)", "(3, 0)", "RaiseHands()", senses, "[true, true, true, null]");
}

#[test]
fn each_noise_has_its_range_and_passes_walls() {
    let senses = "[HeardEnemy(), NoisePosition().x]";
    check_sense("(10.1, 2)", "(22, 2)", "Say(1)", senses, "[true, 22]");
    check_sense("(9.9, 2)", "(22, 2)", "Say(1)", senses, "[false, 9.9]");
    check_sense("(0, 9)", "(99, 9)", "FireShot()", senses, "[true, 99]");
    check_sense("(0, 9)", "(101, 9)", "FireShot()", senses, "[false, 0]");
    let door =
        "[] -> (HeardEnemy()) -> [Say(NoisePosition())]\nbehavior Other\n[OpenDoor(NearestDoor())]";
    check("(8.1, 2)", "(21, 2)", door, "14 b opens the door; 16 a says (20, 2, 0)");
    check("(7.9, 2)", "(21, 2)", door, "14 b opens the door");
}

#[test]
fn a_noise_is_remembered_for_a_second_and_ones_own_is_not_an_enemys() {
    let story =
        "[] -> [] -> (!HeardEnemy()) -> [Say(1)] -> [Say(HeardEnemy())]\nbehavior Other\n[Say(0)]";
    check("(0, 0)", "(3, 0)", story, "0 b says 0; 32 a says 1; 33 a says false");
}

#[test]
fn cover_is_on_the_far_side_of_a_box_and_must_be_within_reach() {
    let senses = "[HasCoverFrom(b), CoverFrom(b)]";
    check_sense("(-9, 0)", "(3, 0)", "", senses, "[true, (-6.35, 0, 0)]");
    check_sense("(0, 0)", "(-15, 0)", "", senses, "[true, (-4.65, 0, 0)]");
    check_sense("(22, 2)", "(3, 0)", "", senses, "[false, (22, 2, 0)]");
}

#[test]
fn places_health_and_doors() {
    check_sense("(3, 0)", "(0, 0)", "FireShot()", "[Health(), PositionOf(b)]", "[80, (0, 0, 0)]");
    check_sense(
        "(0, 0)",
        "(3, 0)",
        "",
        "[DoorPosition(NearestDoor()), IsOpen(NearestDoor())]",
        "[(20, 2, 0), false]",
    );
    check_sense(
        "(0, 0)",
        "(3, 0)",
        "",
        "[CanSee(null), IsAlive(null), HasCoverFrom(null)]",
        "[false, false, false]",
    );
    assert!(play("(0, 0)", "(3, 0)", "[PositionOf(null)]").contains("was given null"));
}

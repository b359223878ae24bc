//! Each action, where it works and where it does not.

use crate::{check, play};

const HERE: &str = "(0, 0)";
const AWAY: &str = "(0, 50)";

/// When a lasting action ends for `a`, and whether it failed.
#[track_caller]
fn check_end(at: &str, action: &str, ticks: u32, has_failed: bool) {
    check(
        at,
        AWAY,
        &format!("[{action}] -> [Say(Failed())]"),
        &format!("{ticks} a says {has_failed}"),
    );
}

#[test]
fn durations_follow_from_the_numbers() {
    check_end(HERE, "Wait(1.5)", 45, false);
    check_end(HERE, "Wait(-1)", 1, false);
    check_end(HERE, "MoveTo(Vector(2.79, 0))", 60, false);
    check_end(HERE, "MoveTo(Vector(6.99, 0), Run)", 60, false);
    check_end(HERE, "TurnTo(Vector(0, -1))", 8, false);
    check_end(HERE, "TurnToTarget(b)", 8, false);
    check_end(HERE, "Aim(b)", 15, false);
    check_end(HERE, "FireShot()", 12, false);
    check_end(HERE, "SprayFire(1)", 30, false);
    check(HERE, AWAY, "settings ticks_per_second: 10\n[Wait(1.5)] -> [Say(1)]", "15 a says 1");
}

#[test]
fn what_cannot_be_done_fails_at_once() {
    for action in [
        "MoveTo(Vector(22, 2))",
        "MoveTo(Vector(-5.5, 0))",
        "OpenDoor(NearestDoor())",
        "OpenDoor(null)",
        "TurnToTarget(null)",
        "Aim(null)",
        "Reload()",
    ] {
        check_end(HERE, action, 1, true);
    }
    assert!(play(HERE, AWAY, "[Wait(0 / 0)]").contains("must be an ordinary number"));
}

#[test]
fn a_route_goes_round_cover() {
    // By the two corners at 0.35 m from the box, it is 10.40 m.
    check(
        HERE,
        AWAY,
        "[MoveTo(Vector(-10, 0), Run)] -> [Say(PositionOf(Me()))]",
        "90 a says (-10, 0, 0)",
    );
}

#[test]
fn a_door_opens_within_reach_and_then_lets_bodies_through() {
    check_end("(18.4, 2)", "OpenDoor(NearestDoor())", 1, true);
    check(
        "(18.6, 2)",
        AWAY,
        "[OpenDoor(NearestDoor())] -> [MoveTo(Vector(22.09, 2), Run)] -> [Say([Failed(), IsOpen(NearestDoor())])]",
        "14 a opens the door; 45 a says [false, true]",
    );
}

#[test]
fn a_shot_hits_what_is_in_line_and_armor_spares_its_share() {
    check(HERE, "(3, 0)", "[FireShot()]", "0 a hits b, whose health is now 80");
    check(HERE, "(3, 0), armor: 0.75", "[FireShot()]", "0 a hits b, whose health is now 95");
    for (a, b) in [(HERE, "(3, 0.4)"), (HERE, "(-3, 0)"), ("(19, 2)", "(21, 2)")] {
        check(a, b, "[FireShot()]", "");
    }
}

#[test]
fn cover_stops_a_shot_only_for_whoever_crouches() {
    let story = |posture| format!("[FireShot()]\nbehavior Other\n[SetPosture({posture})]");
    check("(-7, 0)", "(-4, 0)", &story("Crouching"), "");
    check("(-7, 0)", "(-4, 0)", &story("Standing"), "0 a hits b, whose health is now 80");
}

#[test]
fn whoever_is_down_does_nothing_more() {
    let story = play(
        HERE,
        "(3, 0)",
        "[SprayFire(1, 0)] -> [Say([IsAlive(b), VisibleEnemy()])]\nbehavior Other\n[Wait(2)] -> [Say(Health())]",
    );
    assert!(
        story.ends_with(
            "12 a hits b, whose health is now 0; 12 b goes down; 30 a says [false, null]"
        ),
        "{story}"
    );
}

#[test]
fn a_magazine_runs_out_and_a_spare_one_refills_it() {
    check(
        "(0, 0), spare_magazines: 1",
        AWAY,
        "[SprayFire(9)] -> [Say(Failed())] -> [FireShot()] -> [Say(Failed())] -> [Reload()] -> [Say([RemainingAmmoInClip(), SpareMagazines()])]",
        "87 a has emptied the magazine; 91 a says true; 93 a says true; 168 a has reloaded; 169 a says [30, 0]",
    );
}

#[test]
fn a_dropped_weapon_leaves_nothing_to_fire_or_load() {
    check(
        "(0, 0), spare_magazines: 1",
        AWAY,
        "[DropWeapon(); Say(RemainingAmmoInClip() + SpareMagazines())]",
        "0 a drops the weapon; 0 a says 0",
    );
}

#[test]
fn a_suspended_or_cancelled_action_makes_no_progress() {
    check(HERE, AWAY, "a[Wait(1)] ~> (Time() == 0.5) -> [Wait(2)]\na -> [Say(1)]", "90 a says 1");
    check("(0, 0), spare_magazines: 1", AWAY, "[Reload()] -> (Time() > 2) -> []", "");
}

#[test]
fn aiming_halves_the_error_of_a_turn() {
    let project = crate::project(HERE, "(9, 0)", "[TurnToTarget(b, 10)] -> [Aim(b)]");
    for seed in 0..10 {
        let mut rehearsal = crate::start(&project, seed);
        let [turned, aimed] = [2, 20].map(|ticks| {
            (0..ticks).for_each(|_| drop(rehearsal.tick()));
            rehearsal.world.bodies[0].facing.to_degrees()
        });
        assert!(turned != 0.0 && turned.abs() <= 10.0 && (aimed - turned / 2.0).abs() < 1e-9);
    }
}

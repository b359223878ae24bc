//! Aiming, firing and reloading.

use crate::*;

const MARKSMAN: &str =
    r#"set: {"still_accuracy": "1", "moving_accuracy": "1", "quick_accuracy": "1"}"#;

fn health_after(stage: &Stage, story: &str) -> f64 {
    stage.after(story).bodies[1].health
}

#[test]
fn a_round_hits_what_is_in_line_by_the_part_aimed_at_less_armor() {
    let a = format!("(0, 0), {MARKSMAN}");
    let shoots =
        |point: &str| format!("[SetAimPoint({point})] -> [TurnToTarget(b)] -> [FireShot()]");
    let healths =
        ["Chest", "Head", "Legs"].map(|it| health_after(&stage(&a, "(3, 1)"), &shoots(it)));
    assert_eq!(healths, [80.0, 60.0, 90.0]);
    assert_eq!(health_after(&stage(&a, "(3, 1), armor: 0.75"), &shoots("Chest")), 95.0);
    assert_eq!(health_after(&stage(&a, "(3, 1), posture: Prone"), &shoots("Chest")), 80.0);
    for b in ["(3, 0.4)", "(-3, 0)", "(3, 0), posture: Prone"] {
        stage(&a, b).check("[FireShot()]", "");
    }
}

#[test]
fn rounds_go_through_thin_walls_doors_and_wooden_furniture_and_not_through_thick_ones() {
    let fires = |y: u32| format!("[TurnTo(Vector(21, {y}))] -> [FireShot()]");
    for (material, y, health) in
        [("Plaster", 3, 87.0), ("Brick", 3, 100.0), ("Concrete", 3, 100.0), ("Brick", 1, 87.0)]
    {
        let stage = stage(&format!("(18, {y})"), &format!("(21, {y})")).on(&hut(material, "Shut"));
        assert_eq!(health_after(&stage, &fires(y)), health, "{material} at {y}");
    }
    for (material, count, health) in
        [("Wood", 1, 87.0), ("Wood", 2, 94.0), ("Wood", 3, 100.0), ("Brick", 1, 100.0)]
    {
        let table = |nth| {
            format!("(outline: [(19.{nth}, -1), (19.{nth}5, 1)], height: 2, material: {material}),")
        };
        let stage = stage("(18, 0)", "(21, 0)")
            .on(&format!("obstacles: [{}]", (0..count).map(table).collect::<String>()));
        assert_eq!(health_after(&stage, &fires(0)).round(), health, "{count} of {material}");
    }
}

#[test]
fn only_the_head_is_aimed_at_when_cover_hides_the_rest() {
    let stage = stage(&format!("(0, 0), {MARKSMAN}"), "(4, 0)")
        .on("obstacles: [(outline: [(3, -1), (3.5, 1)], height: 1.4)]");
    assert_eq!(health_after(&stage, "[TurnToTarget(b)] -> [FireShot()]"), 60.0);
}

/// The widest error in degrees, over many seeds, with which `a` ends up facing `b` at (9, 0).
fn widest_error(a: &str, story: &str) -> f64 {
    let stage = stage(a, "(9, 0)").lasting(5);
    (0..60)
        .map(|seed| stage.seed(seed).after(story).bodies[0].facing.to_degrees().abs())
        .fold(0.0, f64::max)
        .round()
}

#[test]
fn which_accuracy_counts_depends_on_the_turn_and_on_surprise() {
    let set =
        r#"set: {"still_accuracy": "0.8", "moving_accuracy": "0.5", "quick_accuracy": "0.2"}"#;
    let (prepared, at_once) = ("[Wait(3.5)] -> [TurnToTarget(b)]", "[TurnToTarget(b)]");
    assert_eq!(widest_error(&format!("(0, 0), facing: 14, {set}"), prepared), 2.0);
    assert_eq!(widest_error(&format!("(0, 0), facing: 16, {set}"), prepared), 5.0);
    assert_eq!(widest_error(&format!("(0, 0), facing: 14, {set}"), at_once), 8.0);
    let appears = |deed| {
        let story = format!(
            "[Wait(1)] -> [TurnTo(Vector(9, 0))] -> [Say(IsSurprisedBy(b))]\nbehavior Other\n[{deed}]"
        );
        stage("(0, 0), facing: 180", "(9, 0)").says(&story)
    };
    assert_eq!(["", "Say(1)"].map(appears), ["true", "false"], "a sound is a warning");
}

#[test]
fn haste_turns_faster_and_adds_error_and_aiming_halves_it() {
    let a = format!("(0, 0), facing: 80, {MARKSMAN}");
    assert_eq!(widest_error(&a, "[TurnToTarget(b)]"), 0.0);
    assert_eq!(widest_error(&a, "[TurnToTarget(b, 0, 2)]"), 5.0);
    assert_eq!(widest_error(&a, "[TurnToTarget(b, 10)]"), 10.0);
    assert_eq!(widest_error(&a, "[TurnToTarget(b, 10)] -> [Aim(b)]"), 5.0);
    let ticks = ["TurnToTarget(b)", "TurnToTarget(b, 0, 2)", "Aim(b)"]
        .map(|it| stage(&a, "(9, 0)").ends(it).0);
    assert_eq!(ticks, [7, 4, 15]);
}

/// The widest angle to the east at which `a` has fired in the last second of a story.
fn widest_shot(a: &str, story: &str) -> f64 {
    let angles = (0..10).flat_map(|seed| alone(a).lasting(2).seed(seed).after(story).shots);
    angles
        .map(|it| (it.to.y - it.from.y).atan2(it.to.x - it.from.x).to_degrees().abs())
        .fold(0.0, f64::max)
}

#[test]
fn a_spray_has_its_arc_and_scatter_grows_on_the_move_and_shrinks_when_prone() {
    let on_the_move = "[StartParallel('Walking')] -> [SprayFire(2, 0)]\nbehavior Walking\n[MoveTo(Vector(50, 0))]";
    for (a, story, most) in [
        ("(0, 0)", "[SprayFire(2, 0)]", 1.5),
        ("(0, 0), posture: Prone", "[SprayFire(2, 0)]", 0.75),
        ("(0, 0)", on_the_move, 5.0),
        ("(0, 0)", "[SprayFire(2, 40)]", 21.5),
    ] {
        let widest = widest_shot(a, story);
        assert!((0.85 * most..=most).contains(&widest), "{story}: {widest}");
    }
}

#[test]
fn the_mode_and_the_weapon_decide_what_a_pull_of_the_trigger_fires() {
    for (weapon, mode, ticks, left) in [
        ("Rifle", "Single", 12, 29),
        ("Rifle", "Burst", 12, 27),
        ("Rifle", "Automatic", 30, 20),
        ("Pistol", "Burst", 30, 9),
        ("SniperRifle", "Single", 43, 4),
    ] {
        let story = format!("[SetFireMode({mode}); FireShot()] -> [Say(RemainingAmmoInClip())]");
        alone(&format!("(0, 0), weapons: [{weapon}]"))
            .check(&story, &format!("{ticks} a says {left}"));
    }
}

#[test]
fn a_magazine_runs_out_and_a_spare_one_refills_it_unless_it_is_fumbled() {
    let stage = alone("(0, 0), spare_magazines: 1");
    stage.check(
        "[SprayFire(9)] -> [Say(Failed())] -> [FireShot()] -> [Say(Failed())] -> [Reload()] -> [Say([RemainingAmmoInClip(), SpareMagazines()])]",
        "87 a has emptied the magazine; 91 a says true; 93 a says true; 168 a has reloaded; 169 a says [30, 0]",
    );
    stage.check(
        "[Reload(1)] -> [Say([Failed(), SpareMagazines()])]",
        "59 a has fumbled the magazine; 60 a says [true, 1]",
    );
    let fumbles =
        (0..100).filter(|seed| stage.seed(*seed).lasting(3).ends("Reload(0.3)").1).count();
    assert!((18..=42).contains(&fumbles), "{fumbles}");
    assert_eq!(alone("(0, 0)").ends("Reload()"), (1, true));
}

#[test]
fn another_weapon_is_taken_up_if_it_is_carried_and_a_dropped_one_is_gone() {
    let stage = alone("(0, 0), weapons: [Rifle, Pistol], spare_magazines: 1");
    assert_eq!(
        ["Pistol", "Rifle", "MachineGun"].map(|it| stage.ends(&format!("ChooseWeapon({it})"))),
        [(30, false), (1, false), (1, true)]
    );
    let asks = "Say([IsArmed(), Carries(Rifle), RemainingAmmoInClip() + SpareMagazines()])";
    let story = format!(
        "[{asks}] -> [DropWeapon(); {asks}] -> [ChooseWeapon(Pistol)] -> [{asks}; Say(WeaponInHand())]"
    );
    assert_eq!(
        stage.says(&story),
        "[true, true, 31]; [false, false, 0]; [true, false, 13]; Pistol"
    );
    assert_eq!(alone("(0, 0), civilian: true").ends("FireShot()"), (1, true));
}

#[test]
fn whoever_fires_after_giving_up_is_an_enemy_again() {
    let sees = |deed| stage("(0, 0)", "(3, 1)").senses(deed, 0.5, "VisibleEnemy()");
    assert_eq!(["RaiseHands()", "RaiseHands(); FireShot()"].map(sees), ["null", "b"]);
}

#[test]
fn whoever_is_down_does_nothing_more() {
    let story = "[TurnTo(Vector(3, 0))] -> [SprayFire(1, 0)] -> [Say([IsAlive(b), VisibleEnemy()])]\nbehavior Other\n[Wait(2)] -> [Say(Health())]";
    let story = stage("(0, 0)", "(3, 0)").play(story);
    assert!(
        story.ends_with(
            "13 a hits b, whose health is now 0; 13 b goes down; 31 a says [false, null]"
        ),
        "{story}"
    );
}

//! Grenades: their flight, their fuse and their blast.

use glam::DVec2;
use sandtable_site::Planar;

use crate::*;

const THROWER: &str = "grenades: {Stun: 1}";

/// Where a grenade lies just before it goes off.
fn resting_place(stage: &Stage, throw: &str) -> DVec2 {
    let mut rehearsal = stage.start(&format!("[ThrowGrenade(Stun, {throw})]"));
    run(&mut rehearsal, 130);
    rehearsal.sandbox().grenades[0].position.at()
}

#[test]
fn a_throw_needs_a_grenade_and_the_fuse_runs_from_the_throw() {
    let story = "[ThrowGrenade(Stun, Vector(20, 0))] -> [Say(GrenadesLeft(Stun))] -> [ThrowGrenade(Stun, Vector(20, 0))] -> [Say(Failed())]";
    alone(&format!("(0, 0), {THROWER}")).check(
        story,
        "17 a throws a stun grenade hard; 18 a says 0; 20 a says true; 137 a stun grenade goes off",
    );
}

#[test]
fn a_grenade_comes_to_rest_near_its_aim_and_a_soft_throw_goes_less_far() {
    let stage = alone(&format!("(0, 0), {THROWER}"));
    for (throw, x) in [
        ("Vector(3, 0), Soft", 3.0),
        ("Vector(8, 0), Soft", 8.0),
        ("Vector(30, 0), Soft", 12.0),
        ("Vector(15, 0)", 15.0),
        ("Vector(30, 0)", 30.0),
    ] {
        let place = resting_place(&stage, throw);
        assert!((place.x / x - 1.0).abs() < 0.25 && place.y == 0.0, "{throw}: {place}");
    }
}

#[test]
fn it_bounces_off_a_shut_door_and_goes_through_an_open_one() {
    let thrown = |door| {
        resting_place(
            &alone(&format!("(18.5, 1), {THROWER}")).on(&hut("Brick", door)),
            "Vector(23, 1)",
        )
        .x
    };
    assert!(
        thrown("Shut") < 19.0 && (20.0..24.0).contains(&thrown("Open")),
        "{} {}",
        thrown("Shut"),
        thrown("Open")
    );
}

#[test]
fn it_is_lobbed_over_a_low_wall_and_finds_a_window() {
    let low_wall = "walls: [(from: (20, -9), to: (20, 9), height: 1)]";
    let window = format!("{}, windows: [(from: (20, 2), to: (20, 3.5))]", hut("Brick", "Shut"));
    for (map, force, x) in [low_wall, &window]
        .into_iter()
        .flat_map(|map| ["Soft", "Hard"].map(|force| (map, force)))
        .flat_map(|(map, force)| [12, 16, 18].map(|x| (map, force, x)))
    {
        let place = resting_place(
            &alone(&format!("({x}, 2.75), {THROWER}")).on(map),
            &format!("Vector(22, 2.75), {force}"),
        );
        assert!((20.0..25.0).contains(&place.x), "{map} {force} from {x}: {place}");
    }
}

#[test]
fn it_never_leaves_a_shut_room() {
    let stage = alone(&format!("(22, 2), {THROWER}")).on(&hut("Plaster", "Shut"));
    for degrees in (0..360).step_by(15) {
        let toward =
            DVec2::new(22.0, 2.0) + DVec2::from_angle(f64::from(degrees).to_radians()) * 30.0;
        let place = resting_place(&stage, &format!("Vector({:.3}, {:.3})", toward.x, toward.y));
        assert!(
            (20.0..24.0).contains(&place.x) && (0.0..4.0).contains(&place.y),
            "{degrees}: {place}"
        );
    }
}

#[test]
fn a_soft_one_can_be_thrown_back_and_a_hard_one_cannot() {
    let story = |force: &str| {
        format!(
            "local it: Grenade
            [Wait(2.3)] -> [it = NearestGrenade(); Say([IsLive(it), WasThrownSoftly(it), KindOfGrenade(it)])] -> [MoveTo(GrenadePosition(it), Run)] -> [ThrowBack(it, Vector(9, 0))] -> [Say(Failed())] -> [Wait(3)] -> [Say([IsLive(it), NearestGrenade()])]
            behavior Other\n[ThrowGrenade(Stun, Vector(2, 0), {force})]"
        )
    };
    let stage = stage("(0, 0)", &format!("(9, 0), facing: 180, {THROWER}"));
    assert_eq!(stage.says(&story("Soft")), "[true, true, Stun]; false; [false, null]");
    assert_tells(&stage.play(&story("Soft")), "b is stunned");
    assert_eq!(stage.says(&story("Hard")), "[true, false, Stun]; true; [false, null]");
}

#[test]
fn one_that_lands_out_of_sight_is_not_known_of() {
    let b = format!("(9, 0), facing: 180, {THROWER}");
    let knows = |a| {
        stage(a, &b).senses(
            "ThrowGrenade(Stun, Vector(6, 0), Soft)",
            3.0,
            "NearestGrenade() != null",
        )
    };
    assert_eq!(["(0, 0)", "(0, 0), facing: 180"].map(knows), ["true", "false"]);
}

#[test]
fn a_blast_hurts_and_stuns_by_type_and_distance_and_not_through_a_wall() {
    for (kind, x, map, expected) in [
        ("Stun", 18.0, "", "[100, true, true]"),
        ("Stun", 15.5, "", "[100, true, false]"),
        ("Stun", 13.0, "", "[100, false, false]"),
        ("Compression", 18.0, "", "[70, true, false]"),
        ("Compression", 16.0, "", "[100, false, false]"),
        ("Fragmentation", 15.0, "", "[63, true, false]"),
        ("Fragmentation", 12.0, "", "[100, false, false]"),
        ("Fragmentation", 19.0, &hut("Brick", "Shut"), "[100, false, false]"),
        ("Smoke", 20.5, "", "[100, false, false]"),
    ] {
        let stage = alone(&format!("({x}, 3)"))
            .on(&format!("markers: [(name: \"m\", at: (21, 3))], {map}"))
            .with(&format!(
                "events: [(when: Time(seconds: 0), do: Blast(grenade: {kind}, marker: \"m\"))]"
            ));
        let story = "local early: bool\n[Wait(0.3)] -> [early = IsStunned(); Wait(3)] -> [Say([Round(Health()), early, IsStunned()])]";
        assert_eq!(stage.says(story), expected, "{kind} at {x}");
    }
}

#[test]
fn the_stunned_are_slow_and_short_sighted() {
    let blast = |x: u32| {
        stage("(0, 0)", "(9, 0)")
            .on(&format!("markers: [(name: \"m\", at: (-{x}, 0))]"))
            .with("events: [(when: Time(seconds: 0), do: Blast(grenade: Stun, marker: \"m\"))]")
    };
    let story = "[Wait(0.5)] -> [Say(CanSee(b)); MoveTo(Vector(1.39, 0), Walk, 0)] -> [Say(Round(Time() * 30) - 15)]";
    assert_eq!([1, 9].map(|it| blast(it).says(story)), ["false; 60", "true; 30"]);
}

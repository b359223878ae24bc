//! Bombs, air strikes, vehicles, and telling shooters apart.

use super::{alone, hut, stage};

const MARKERS: &str = "markers: [(name: \"here\", at: (0, 0)), (name: \"hut\", at: (22, 2))]";

#[test]
fn a_planted_bomb_is_seen_and_goes_off_when_its_fuse_ends() {
    let planted = |at| {
        alone(at)
            .on(MARKERS)
            .with("events: [(when: Time(seconds: 0), do: Bomb(marker: \"here\", seconds: 3))]")
    };
    let story = "[Wait(2)] -> [Say(KindOfGrenade(NearestGrenade(20)) + \" \" + Health())] -> [Wait(2)] -> [Say(Round(Health()))]";
    assert_eq!(planted("(-9, 0)").says(story), "Bomb 100; 45");
    assert_eq!(planted("(-13, 0)").says(story), "Bomb 100; 100");
}

#[test]
fn an_air_strike_is_heard_first_and_hurts_those_in_the_open_but_not_under_a_roof() {
    let map = format!("{}, {MARKERS}", hut("Brick", "Shut"));
    let events = "events: [(when: Time(seconds: 0), do: AirStrike(marker: \"hut\"))]";
    let strike = stage("(22, 2)", "(18, 2)").on(&map).with(events).lasting(12);
    assert_eq!(
        strike.says("[Wait(7.5)] -> [Say([Heard(Aircraft, 10), Heard(Blast, 10)])]"),
        "[true, false]"
    );
    let healths = (1..=20)
        .map(|seed| strike.seed(seed).after("[]").bodies)
        .map(|it| (it[0].health, it[1].health));
    let (inside, outside): (Vec<f64>, Vec<f64>) = healths.unzip();
    assert_eq!(inside, [100.0; 20]);
    assert!(
        outside.iter().filter(|it| **it < 100.0).count() >= 12
            && outside.iter().any(|it| *it != outside[0]),
        "{outside:?}"
    );
}

#[test]
fn a_vehicle_is_known_for_one_drives_and_is_heard_by_its_engine() {
    let road = stage("(0, 0)", "(5, 3), vehicle: true, weapons: []");
    let senses = "[IsVehicle(b), IsVehicle(Me()), LooksArmed(b), Heard(Engine), Heard(Footsteps)]";
    assert_eq!(
        road.senses("MoveTo(Vector(60, 3), Walk, 0)", 2.0, senses),
        "[true, false, false, true, false]"
    );
    let driven =
        road.after("[]\nbehavior Other\n[MoveTo(Vector(90, 3), Walk, 0)]").bodies[1].position.x
            - 5.0;
    assert!((45.0..=50.0).contains(&driven), "{driven}");
}

#[test]
fn shooters_are_told_apart_with_their_weapons_and_whether_they_are_shooting_this_way() {
    let third = "(name: \"c\", side: \"red\", behavior: \"Other\", at: (0, 15), facing: 90)";
    let crossfire = stage("(0, 0)", "(10, 2), facing: 180, weapons: [SniperRifle]").and(third);
    let about = |nth| {
        format!("WeaponHeardAt(FirePlaces(2)[{nth}]), WasShotAtFrom(FirePlaces(2)[{nth}], 2)")
    };
    assert_eq!(
        crossfire.senses(
            "FireShot()",
            1.0,
            &format!("[FirePlaces(2), {}, {}, WeaponOf(b), FirePlaces(0.1)]", about(0), about(1))
        ),
        "[[(10, 2, 0), (0, 15, 0)], SniperRifle, true, Rifle, false, SniperRifle, []]"
    );
}

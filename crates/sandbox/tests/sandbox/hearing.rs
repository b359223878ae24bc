//! Hearing and injury.

use sandtable_model::scenario::Sound;

use crate::*;

const KINDS: &str = "[Heard(Gunfire, 9), Heard(Voice, 9), Heard(Blast, 9), Heard(Breaching, 9), Heard(DoorNoise, 9), Heard(Footsteps, 9)]";

#[test]
fn the_six_sounds_are_told_apart() {
    let b = "(19, 1), charges: 1, grenades: {Stun: 1}";
    let stage = stage("(19, 4.5), facing: 180", b).on(&hut("Brick", "Shut"));
    let deeds = [
        "FireShot()",
        "Say(1)",
        "ThrowGrenade(Stun, Vector(19, -20))",
        "Breach(Vector(20, 1))",
        "OpenDoor(NearestDoor())",
        "MoveTo(Vector(19, 2))",
    ];
    for (nth, deed) in deeds.into_iter().enumerate() {
        let expected: Vec<bool> = (0..6).map(|it| it == nth).collect();
        assert_eq!(stage.senses(deed, 6.0, KINDS), format!("{expected:?}"), "{deed}");
    }
}

#[test]
fn footsteps_depend_on_the_floor_and_the_pace() {
    for (surface, pace, distance, is_heard) in [
        ("Tile", "Walk", 10, true),
        ("Carpet", "Walk", 10, false),
        ("Tile", "Creep", 10, false),
        ("Tile", "Walk", 20, false),
        ("Tile", "Run", 20, true),
    ] {
        let map = format!("grounds: [(surface: {surface}, outline: [(5, -9), (30, 9)])]");
        let stage = stage("(0, 0), facing: 180", &format!("({distance}, 0)")).on(&map);
        let heard = stage.senses(
            &format!("MoveTo(Vector({distance}, 3), {pace})"),
            0.5,
            "Heard(Footsteps)",
        );
        assert_eq!(heard, is_heard.to_string(), "{surface} at {pace}, {distance} m");
    }
}

fn excuse(stage: &Stage, story: &str, sound: Sound) -> String {
    stage.after(story).bodies[0]
        .memory
        .missed
        .get(&sound)
        .map_or("heard".into(), |it| it.1.to_string())
}

#[test]
fn range_walls_and_the_hearing_attribute_decide_and_the_reason_is_kept() {
    let speaks = "[]\nbehavior Other\n[Say(1)]";
    for (a, map, expected) in [
        ("(3, 3)", "", "heard"),
        ("(1, 3)", "", "21.0 m away, and it carried 20.0 m"),
        (r#"(1, 3), set: {"hearing": "0.6"}"#, "", "heard"),
        (r#"(19, 3), set: {"hearing": "0"}"#, "", "3.0 m away, and it carried 0.0 m"),
        ("(11, 3)", &hut("Brick", "Shut"), "heard"),
        ("(9, 3)", &hut("Brick", "Shut"), "13.0 m away, and it carried 12.0 m through 1 wall"),
    ] {
        assert_eq!(excuse(&stage(a, "(22, 3)").on(map), speaks, Sound::Voice), expected);
    }
}

#[test]
fn a_loud_sound_next_door_is_placed_exactly_and_a_soft_or_distant_one_roughly() {
    let placed = |a: &str, deed: &str, sound: &str| {
        let error = format!("Distance(SoundPosition({sound}), Vector(22, 3))");
        let senses = format!(
            "[SoundIsExact({sound}), {error} == 0, {error} <= Distance(MyPosition(), Vector(22, 3)) / 4]"
        );
        stage(a, "(22, 3)").on(&hut("Brick", "Shut")).senses(deed, 0.5, &senses)
    };
    assert_eq!(placed("(15, 3)", "FireShot()", "Gunfire"), "[true, true, true]");
    assert_eq!(placed("(15, 3)", "Say(1)", "Voice"), "[false, false, true]");
    assert_eq!(placed("(-15, 3)", "FireShot()", "Gunfire"), "[false, false, true]");
}

#[test]
fn a_near_blast_deafens_for_a_while_and_a_far_one_does_not() {
    let blast = |distance: u32| {
        stage("(0, 0)", "(0, -12)")
            .on(&format!("markers: [(name: \"m\", at: ({distance}, 0))]"))
            .with("events: [(when: Time(seconds: 0), do: Blast(grenade: Stun, marker: \"m\"))]")
            .lasting(14)
    };
    let story = "[Wait(2)] -> [Say([IsDeafened(), Heard(Voice, 5)])] -> [Wait(10)] -> [Say([IsDeafened(), Heard(Voice, 5)])]
        behavior Other\n[Wait(1)] -> [Say(1)] -> [Wait(10)] -> [Say(2)]";
    assert_eq!(blast(4).says(story), "[true, false]; [false, true]");
    assert_eq!(blast(6).says(story), "[false, true]; [false, true]");
    assert_eq!(excuse(&blast(4), story, Sound::Voice), "deafened by a blast");
}

#[test]
fn ones_own_side_is_understood_but_raises_no_alarm() {
    let friend = alone("(0, 0)").and(r#"(name: "c", side: "blue", behavior: "Other", at: (3, 3))"#);
    let story = "[Wait(0.5)] -> [Say([HeardEnemy(), WordsHeard(), EngagementsHeard()])]\nbehavior Other\n[] -> (MyName() == 'c') -> [Say('go')] -> [FireShot()]";
    assert_eq!(friend.says(story), "[false, go, 1]");
}

#[test]
fn sounds_are_counted_in_bouts_and_are_recent_for_a_second() {
    let story = "[Wait(5)] -> [Say([TimesHeard(Gunfire), HeardEnemy(), NoisePosition()])] -> [Wait(1)] -> [Say([Heard(Gunfire), Heard(Gunfire, 3)])]
        behavior Other\n[SprayFire(1)] -> [Wait(3)] -> [SprayFire(0.5)]";
    assert_eq!(stage("(0, 0)", "(9, 0)").says(story), "[2, true, (9, 0, 0)]; [false, true]");
}

#[test]
fn an_injury_gives_the_direction_of_the_attack() {
    let senses = "[WasHit(), Round(AttackDirection().x), Round(AttackDirection().y), Health() < 100, CanSee(b)]";
    assert_eq!(
        stage("(0, 0)", "(-3, 0)").senses("FireShot()", 0.5, senses),
        "[true, -1, 0, true, false]"
    );
    assert_eq!(
        stage("(0, 0)", "(-3, 1)").senses("FireShot()", 0.5, senses),
        "[false, 0, 0, false, false]"
    );
}

//! Items, devices, lamps, and each agent's own eyes.

use glam::DVec2;
use sandtable_runtime::AgentId;
use sandtable_sandbox::{Controls, Input, PlayerAction};

use crate::*;

const KEY: &str = r#"items: [(name: "key", at: (1, 0))]"#;
const SWITCH: &str = r#"devices: [(name: "switch", at: (1, 0), seconds: 2)],
    lamps: [(at: (30, 0), radius: 4, switch: "switch")]"#;

#[test]
fn an_item_is_picked_up_only_within_reach_and_on_this_side_of_a_wall() {
    let take = r#"PickUpItem("key")"#;
    assert_eq!(alone("(0, 0)").on(KEY).ends(take), (18, false));
    assert!(alone("(-1, 0)").on(KEY).ends(take).1);
    let walled = format!("{KEY}, walls: [(from: (0.5, -3), to: (0.5, 3))]");
    assert!(alone("(0, 0)").on(&walled).ends(take).1);
}

#[test]
fn an_item_on_furniture_and_a_device_on_a_wall_can_be_walked_to() {
    let map = r#"items: [(name: "key", at: (6, 0))], obstacles: [(outline: [(5.5, -0.5), (6.5, 0.5)], height: 0.9)],
        devices: [(name: "switch", at: (9.9, 0))], walls: [(from: (10, -3), to: (10, 3))]"#;
    let story = alone("(0, 0)").on(map).lasting(20).play(
        r#"[MoveTo(ItemPosition("key"))] -> [PickUpItem("key")] -> [MoveTo(DevicePosition("switch"))] -> [UseDevice("switch")]"#,
    );
    assert_tells(&story, "a picks up the key");
    assert_tells(&story, "a turns the switch on");
}

#[test]
fn an_item_goes_with_its_carrier_and_stays_where_it_is_dropped() {
    let story = r#"[PickUpItem("key")] -> [Say(CarriedItems()); MoveTo(Vector(5, 0))] -> [DropItem("key"); MoveTo(Vector(8, 0))] -> [Say(Round(ItemPosition("key").x)); Say(IsCarrying("key"))]"#;
    assert_eq!(alone("(0, 0)").on(KEY).says(story), "[key]; 5; false");
}

#[test]
fn an_item_is_handed_to_someone_near_and_cannot_be_taken_from_them() {
    let story = r#"[PickUpItem("key")] -> [HandOver("key", b)] -> [Say(IsSeenCarrying(b, "key")); PickUpItem("key")] -> [Say(Failed())]"#;
    assert_eq!(stage("(0, 0)", "(1, 0.8)").on(KEY).says(story), "true; true");
    assert_eq!(stage("(0, 0)", "(4, 0)").on(KEY).says(story), "false; false");
}

#[test]
fn a_thrown_item_is_heard_where_it_lands_and_falls_short_of_a_wall() {
    let story = "[PickUpItem(\"key\")] -> [ThrowItem(\"key\", Vector(12, 0))]
        behavior Other\n[] -> (Heard(Clatter)) -> [Say(Round(SoundPosition(Clatter).x))]";
    assert_tells(&stage("(0, 0)", "(12, 1.5)").on(KEY).play(story), "b says 12");
    let walled = format!("{KEY}, walls: [(from: (6, -3), to: (6, 3))]");
    let world = stage("(0, 0)", "(12, 1.5)").on(&walled).after(story);
    assert!((5.0..6.0).contains(&world.items[0].position.x), "{:?}", world.items[0]);
}

#[test]
fn an_item_is_missed_only_by_one_who_sees_its_place() {
    let theft = r#"PickUpItem("key")] -> [MoveTo(Vector(1, 30), Run)"#;
    let misses = |a| stage(a, "(1, 1)").on(KEY).senses(theft, 5.0, r#"IsMissing("key")"#);
    assert_eq!([misses("(-5, 0)"), misses("(-5, 0), facing: 180")], ["true", "false"]);
}

#[test]
fn a_device_takes_its_time_and_is_turned_each_way() {
    let stage = alone("(0, 0)").on(SWITCH);
    assert_eq!(stage.ends(r#"UseDevice("switch")"#), (60, false));
    let twice = r#"[UseDevice("switch")] -> [Say(IsOn("switch")); UseDevice("switch")] -> [Say(IsOn("switch"))]"#;
    assert_eq!(stage.says(twice), "true; false");
    let cut_short = r#"[UseDevice("switch")] -> (After(1)) -> [Wait(3)] -> [Say(IsOn("switch"))]"#;
    assert_eq!(stage.says(cut_short), "false");
    assert!(alone("(-3, 0)").on(SWITCH).ends(r#"UseDevice("switch")"#).1);
}

#[test]
fn a_siren_is_heard_by_everyone_while_it_is_on() {
    let hears = |on| {
        let map = format!(r#"devices: [(name: "alarm", at: (50, 0), on: {on}, siren: true)]"#);
        alone("(0, 0)").on(&map).senses("", 1.2, "Heard(Siren)")
    };
    assert_eq!([hears(true), hears(false)], ["true", "false"]);
}

#[test]
fn at_night_a_lamp_shows_what_it_shines_on() {
    let story =
        r#"[Wait(1)] -> [Say(CanSee(b)); UseDevice("switch")] -> [Wait(1)] -> [Say(CanSee(b))]"#;
    let night = |b, map: &str| stage("(0, 0)", b).on(map).with("night: true").says(story);
    assert_eq!(night("(32, 0)", SWITCH), "false; true");
    assert_eq!(night("(36, 0)", SWITCH), "false; false");
    let shaded = format!("{SWITCH}, walls: [(from: (28, 1), to: (34, 1))]");
    assert_eq!(night("(30, 3)", &shaded), "false; false");
}

#[test]
fn each_agent_can_have_its_own_field_of_view_and_range() {
    let sees = |a| stage(a, "(10, 6)").senses("", 1.0, "CanSee(b)");
    assert_eq!([sees("(0, 0), view: 35"), sees("(0, 0), view: 25")], ["true", "false"]);
    assert_eq!([sees("(0, 0), sight: 13"), sees("(0, 0), sight: 11")], ["true", "false"]);
}

#[test]
fn the_player_can_do_all_that_a_chart_can_with_items_devices_and_captives() {
    let map = r#"items: [(name: "key", at: (0.5, 0))], devices: [(name: "switch", at: (1.2, 0))]"#;
    let mut rehearsal = stage("(0, 0)", "(0, 0.9)").on(map).lasting(30).start("[]");
    rehearsal.apply_input(&Input::TakeOver(AgentId(1)).into());
    let aim = Controls { aim: Some(DVec2::new(9.0, 0.0)), ..Controls::default() };
    rehearsal.apply_input(&Input::Hold(aim).into());
    use PlayerAction::*;
    for (action, told) in [
        (Handle, "picks up the key"),
        (Handle, "turns the switch on"),
        (DropItem, "drops the key"),
        (Handle, "picks up the key"),
        (HandOver, "hands the key to b"),
        (Catch, "catches b"),
        (Handle, "picks up the key"),
        (Catch, "lets b go"),
        (ThrowItem, "throws the key"),
        (ThrowItem, "carries nothing"),
    ] {
        rehearsal.apply_input(&Input::Do(action).into());
        assert_tells(&run(&mut rehearsal, 45), told);
    }
}

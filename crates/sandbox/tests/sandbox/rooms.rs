//! What the map tells of rooms, and the senses and actions that go with fighting in them.

use crate::*;

/// Two rooms with a locked door between, and stairs from the second to a third.
const HOUSE: &str = r#"walls: [(from: (0, 0), to: (12, 0), material: Plaster), (from: (12, 0), to: (12, 6)), (from: (12, 6), to: (0, 6)),
    (from: (0, 6), to: (0, 0)), (from: (4, 0), to: (4, 6)), (from: (4, 0), to: (12, 0), floor: 1), (from: (12, 0), to: (12, 6), floor: 1),
    (from: (12, 6), to: (4, 6), floor: 1), (from: (4, 6), to: (4, 0), floor: 1)],
    doors: [(name: "front", from: (1, 0), to: (2, 0)), (name: "inner", from: (4, 2), to: (4, 3), state: Locked)],
    windows: [(from: (0, 2), to: (0, 4))], stairs: [(from: (6, 5), to: (10, 5))],
    obstacles: [(outline: [(7, 2), (9, 4)], height: 1.3)]"#;

#[track_caller]
fn check(at: &str, expression: &str, expected: &str) {
    assert_eq!(alone(at).on(HOUSE).says(&format!("[Say({expression})]")), expected, "{expression}");
}

#[test]
fn a_room_has_a_middle_corners_windows_furniture_and_ways_in() {
    for (expression, expected) in [
        ("RoomAt(Vector(1, 1)) + '' + RoomAt(Vector(-5, 1))", "(2, 3, 0)(-5, 1, 0)"),
        ("Distance(RoomAt(Vector(5, 1)), Vector(8, 3)) > 1.2", "true"),
        (
            "Length(CornersOfRoom(Vector(1, 1))) + ' ' + Contains(CornersOfRoom(Vector(1, 1)), Vector(0.6, 0.6))",
            "4 true",
        ),
        ("WindowsOfRoom(Vector(1, 1)) + '' + CornersOfRoom(Vector(-5, 1))", "[(0.6, 3, 0)][]"),
        (
            "Length(FurnitureOfRoom(Vector(5, 1))) + ' ' + Length(FurnitureOfRoom(Vector(1, 1)))",
            "4 0",
        ),
        (
            "WaysIntoRoom(Vector(5, 1)) + '' + StairsOfRoom(Vector(5, 1, 3))",
            "[(4, 2.5, 0), (8, 5, 0)][(8, 5, 3)]",
        ),
        ("Length(RoomsOfBuilding(Vector(1, 1)))", "3"),
    ] {
        check("(1, -3)", expression, expected);
    }
}

#[test]
fn the_way_to_a_room_goes_through_locked_doors() {
    check(
        "(1, -3)",
        "Length(RoomsOnWayTo(Vector(5, 1, 3))) + ' ' + RoomsOnWayTo(Vector(5, 1, 3))[0]",
        "3 (2, 3, 0)",
    );
    check(
        "(1, -3)",
        "DoorInto(Vector(5, 1)) == DoorNamed('inner') && DoorInto(Vector(5, 1, 3)) == null",
        "true",
    );
    check(
        "(1, -3)",
        "DoorAt(Vector(3, 2)) == DoorNamed('inner') && DoorAt(Vector(9, 1)) == null",
        "true",
    );
}

#[test]
fn a_place_beside_a_door_is_as_seen_going_in_and_stops_at_walls() {
    let near = |arguments, place| {
        format!("Distance(BesideDoor(DoorNamed('front'), {arguments}), Vector({place})) < 0.11")
    };
    check("(1, -3)", &near("Vector(2, 3), 2, -0.5", "3.5, -0.5"), "true");
    check("(1, -3)", &near("Vector(-5, 9), 2, 1", "-0.5, -1"), "true");
    check("(1, -3)", &near("Vector(2, 3), -9, 1", "0.3, 1"), "true");
}

#[test]
fn lines_of_sight_fire_and_step_follow_the_map() {
    check(
        "(3, 1)",
        "[CanShootThrough(Vector(3, -2)), CanShootThrough(Vector(6, 1))]",
        "[true, false]",
    );
    check("(3, 1)", "[CanStepTo(Vector(1, 5)), CanStepTo(Vector(3, -2))]", "[true, false]");
    let over_the_table =
        |posture| format!("WouldSee(Vector(6, 3), Vector(9.4, 3), Standing, {posture})");
    check(
        "(3, 1)",
        &format!("[{}, {}]", over_the_table("Standing"), over_the_table("Prone")),
        "[true, false]",
    );
}

#[test]
fn only_a_friend_in_sight_is_in_the_line_of_fire() {
    let friend = r#"(name: "c", side: "blue", behavior: "Other", at: (3, 0.2))"#;
    let asked = "[Say([IsFriendInLine(Vector(9, 0)), IsFriendInLine(Vector(9, 5)), IsFriendInLine(Vector(-9, 0))])]";
    assert_eq!(alone("(0, 0)").and(friend).says(asked), "[true, false, false]");
    assert_eq!(stage("(0, 0)", "(3, 0)").says(asked), "[false, false, false]");
}

#[test]
fn a_dropped_weapon_is_picked_up_with_its_rounds_from_within_reach() {
    let story = |place| {
        format!(
            "[FireShot()] -> [DropWeapon()] -> [MoveTo(Vector({place}))] -> [PickUpWeapon()] -> [Say([Failed(), RemainingAmmoInClip(), RoundsFired()])]"
        )
    };
    assert_eq!(alone("(0, 0)").says(&story("1, 0")), "[false, 29, 1]");
    assert_eq!(alone("(0, 0)").says(&story("3, 0")), "[true, 0, 1]");
}

#[test]
fn a_route_keeps_out_of_the_sight_of_a_suspected_place() {
    let posture = |places| {
        let story = format!(
            "[KeepOutOfSightOf({places})] -> a[MoveTo(Vector(9, 0))] -> (Time() > 2) -> [Say(MyPosture())]"
        );
        alone("(0, 0)").on("walls: [(from: (-9, 1), to: (19, 1), height: 1)]").says(&story)
    };
    assert_eq!([posture("[Vector(4, 20)]"), posture("[]")], ["Prone", "Standing"]);
}

#[test]
fn a_grenade_close_behind_is_noticed_and_one_further_off_is_not() {
    let noticed = |x| {
        stage("(0, 0)", "(-9, 0), grenades: {Smoke: 1}").senses(
            &format!("ThrowGrenade(Smoke, Vector({x}, 0), Soft)"),
            3.0,
            "NearestGrenade(20) != null",
        )
    };
    assert_eq!([noticed(-3), noticed(-7)], ["true", "false"]);
}

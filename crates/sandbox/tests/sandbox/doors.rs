//! Doors and breaches, and routes that depend on them.

use crate::*;

#[test]
fn a_door_opens_and_closes_within_reach_unless_it_is_locked_gone_or_occupied() {
    for (a, state, action, end) in [
        ("(18.6, 1)", "Shut", "OpenDoor", (15, false)),
        ("(18.4, 1)", "Shut", "OpenDoor", (1, true)),
        ("(19, 1)", "Locked", "OpenDoor", (15, true)),
        ("(19, 1)", "Open", "OpenDoor", (1, false)),
        ("(19, 1)", "Open", "CloseDoor", (15, false)),
        ("(19, 1)", "Doorless", "CloseDoor", (15, true)),
        ("(19.9, 1)", "Open", "CloseDoor", (15, true)),
    ] {
        let stage = alone(a).on(&hut("Brick", state));
        assert_eq!(
            stage.ends(&format!("{action}(DoorNamed('front'))")),
            end,
            "{a} {state} {action}"
        );
    }
    assert_eq!(alone("(0, 0)").ends("OpenDoor(NearestDoor())"), (1, true));
}

#[test]
fn a_route_opens_doors_unless_told_not_to() {
    let stage = alone("(18, 1)").on(&hut("Brick", "Shut"));
    let story = |opens| {
        format!(
            "[MoveTo(Vector(22, 1), Run, 1, {opens})] -> [Say([Failed(), IsOpen(NearestDoor()), Length(DoorsOfRoom())])]"
        )
    };
    assert_eq!(
        [true, false].map(|it| stage.says(&story(it))),
        ["[false, true, 1]", "[true, false, 1]"]
    );
    assert_tells(&stage.play(&story(false)), "as the door `front` is shut");
}

#[test]
fn an_agent_learns_of_a_door_by_sight_or_sound_alone() {
    for (a, knows) in
        [("(5, 1), facing: 180", true), ("(-15, 1)", true), ("(-15, 1), facing: 180", false)]
    {
        let stage = stage(a, "(21, 1)").on(&hut("Brick", "Shut"));
        let senses =
            "[IsOpen(NearestDoor()), HasLineTo(Vector(22, 1)), DoorPosition(NearestDoor())]";
        assert_eq!(
            stage.senses("OpenDoor(NearestDoor())", 1.0, senses),
            format!("[{knows}, {knows}, (20, 1, 0)]"),
            "{a}"
        );
    }
}

fn two_doors(state: &str) -> Stage {
    let map = hut("Brick", "Open")
        .replace("doors: [", "doors: [(from: (24, 1), to: (24, 2), state: Open), ");
    let event =
        format!("events: [(when: Time(seconds: 1), do: Door(door: \"front\", state: {state}))]");
    alone("(14, 1)").on(&map).with(&event).lasting(30)
}

#[test]
fn when_a_door_shuts_an_agent_plans_again_or_reports_failure() {
    let story = |opens| format!("[MoveTo(Vector(22, 1), Walk, 1, {opens})] -> [Say(MyPosition())]");
    for (state, opens, told) in [
        ("Shut", true, &["a door has shut", "a opens the door"][..]),
        ("Shut", false, &["a door has shut"]),
        ("Locked", true, &["a door has shut", "a door is locked"]),
    ] {
        let story = two_doors(state).play(&story(opens));
        told.iter().chain(&["a says (22, 1, 0)"]).for_each(|it| assert_tells(&story, it));
        assert_eq!(story.matches("; ").count(), told.len() + 1, "{story}");
    }
    let only_door = two_doors("Locked").on(&hut("Brick", "Open"));
    assert_tells(&only_door.play(&story(true)), "a finds no route: the goal is sealed off");
}

#[test]
fn a_door_that_is_unlocked_within_earshot_is_used_and_another_is_still_believed_locked() {
    let event = r#"events: [(when: Time(seconds: 0), do: Door(door: "front", state: Shut))]"#;
    let story = |a| {
        alone(a)
            .on(&hut("Brick", "Locked"))
            .with(event)
            .play("[Wait(1)] -> [MoveTo(Vector(22, 1))]")
    };
    assert_tells(&story("(18, 1)"), "a opens the door");
    assert_tells(&story("(-18, 1)"), "as the door `front` is locked");
}

#[test]
fn a_breach_takes_a_charge_reach_and_something_that_can_be_breached() {
    for (a, material, place, excuse) in [
        ("(19, 3), charges: 1", "Brick", "20, 3", "44 a breaches wall 1"),
        ("(19, 1), charges: 1", "Concrete", "20, 1", "44 a breaches the door `front`"),
        ("(19, 3), charges: 1", "Concrete", "20, 3", "0 a cannot breach concrete"),
        ("(19, 3)", "Brick", "20, 3", "0 a has no charge to breach with"),
        ("(18, 3), charges: 1", "Brick", "20, 3", "0 a is too far from the wall to breach it"),
        ("(19, 3), charges: 1", "Brick", "18, 3", "0 a finds nothing there to breach"),
    ] {
        let stage = alone(a).on(&hut(material, "Locked"));
        let story = format!(
            "[Breach(Vector({place}))] -> [MoveTo(Vector(22, 2))] -> [Say([Failed(), Charges()])]"
        );
        assert_tells(&stage.play(&story), excuse);
        assert_eq!(stage.says(&story) == "[false, 0]", excuse.contains("breaches"));
    }
}

#[test]
fn a_breach_stuns_whoever_is_right_behind_it_and_not_the_breacher() {
    for (b, is_stunned) in [("(21, 3)", true), ("(23.7, 3)", false)] {
        let mut rehearsal = stage("(19, 3), charges: 1", b)
            .on(&hut("Brick", "Locked"))
            .start("[Breach(Vector(20, 3))]");
        run(&mut rehearsal, 50);
        let world = rehearsal.sandbox();
        assert_eq!([0, 1].map(|it| world.is_stunned(&world.bodies[it])), [false, is_stunned]);
    }
}

#[test]
fn when_a_wall_is_breached_an_agent_takes_the_new_way() {
    let wall = "walls: [(from: (5, -30), to: (5, 30), height: 3)]";
    let story =
        |deed| format!("[MoveTo(Vector(10, 0))] -> [Say(Time() < 20)]\nbehavior Other\n[{deed}]");
    let stage = stage("(0, 0)", "(6, 3), charges: 1, civilian: true").on(wall).lasting(60);
    assert_tells(
        &stage.play(&story("Breach(Vector(5, 3))")),
        "a plans again, as a new way has opened",
    );
    assert_eq!(["Breach(Vector(5, 3))", ""].map(|it| stage.says(&story(it))), ["true", "false"]);
}

use super::*;

/// A value for `a`, who stands at (18, 1) before the hut's door and faces east.
fn value_of(expression: &str) -> String {
    stage("(18, 1)", "(18, 5)").on(&hut("Brick", "Open")).senses("", 0.5, expression)
}

#[test]
fn places_are_worked_out_from_others() {
    for (place, expected) in [
        ("Ahead(3)", "21, 1"),
        ("Along(Vector(0, -1), 2)", "18, -1"),
        ("OnBearing(Vector(1, 1), 2, 90)", "1, 3"),
        ("InRing(Vector(1, 1), 2, 2, 4)", "-1, 1"),
        ("Swung(Vector(3, 1, 3), Vector(1, 1), -90)", "1, -1, 3"),
        ("PlacesOnArc(Vector(3, 1), Vector(1, 1))[0]", "3, 1"),
        ("PlacesOnArc(Vector(3, 1), Vector(1, 1))[17]", "1, 3"),
        ("PlacesOnArc(Vector(3, 1), Vector(1, 1))[18]", "1, -1"),
        ("Halfway(Vector(1, 1), Vector(3, 7))", "2, 4"),
        ("InsideDoor(NearestDoor(), Vector(22, 2), 2, -1)", "22, 2"),
        ("OutsideDoor(NearestDoor(), Vector(22, 2), 1, 2)", "19, -1"),
        ("PastDoor(NearestDoor(), 2, 1)", "22, 2"),
    ] {
        let is_there = value_of(&format!("Distance({place}, Vector({expected})) < 0.001"));
        assert_eq!(is_there, "true", "{place} is {}", value_of(place));
    }
    assert_eq!(value_of("Length(PlacesOnArc(Vector(3, 1), Vector(1, 1), 25))"), "5");
    assert_eq!(value_of("FloorOf(Vector(0, 0, 6))"), "2");
}

#[test]
fn a_cone_widens_and_goes_on_past_its_target() {
    for (place, expected) in
        [("1, 0.5", true), ("1, 0.7", false), ("30, 2", true), ("-3, 0", false)]
    {
        let test = format!("IsInCone(Vector({place}), Vector(0, 0), Vector(10, 0))");
        assert_eq!(value_of(&test), expected.to_string(), "{place}");
    }
}

#[test]
fn an_enemy_is_within_a_range_and_whoever_came_later_is_no_senior() {
    let facing = stage("(0, 0)", "(10, 0)");
    let asked = "[SeesEnemyWithin(11), SeesEnemyWithin(9), IsSenior(b)]";
    assert_eq!(facing.senses("", 1.0, asked), "[true, false, false]");
    assert_tells(&facing.play("[]\nbehavior Other\n[Say(IsSenior(Agent(1)))]"), "b says true");
}

#[test]
fn an_agent_answers_its_own_sides_radio_and_not_the_enemys() {
    let asked = "[AnswersRadio(Me()), AnswersRadio(b), AnswersRadio(null)]";
    assert_eq!(stage("(0, 0)", "(10, 0)").senses("", 1.0, asked), "[true, false, false]");
}

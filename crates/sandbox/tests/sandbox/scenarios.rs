//! Groups, teams, orders, events and numbers.

use crate::*;

const PLACES: &str = r#"markers: [(name: "post", at: (5, 0))], patrols: [(name: "round", points: [(0, 0), (1, 2)])]"#;

#[test]
fn a_group_stands_round_its_place_in_its_own_room_and_is_a_team() {
    let stage = alone(r#"(0, 0), team: "one""#).on(&hut("Brick", "Open")).and(
        r#"(name: "g", count: 7, side: "blue", team: "one", behavior: "Other", at: (20.5, 1))"#,
    );
    let world = stage.after("[]");
    assert_eq!(world.bodies[8].name, "g-7");
    assert!(world.bodies[2..].iter().all(|it| world.site.terrain.room_at(it.position) == Some(0)));
    assert_eq!(stage.says("[Say([MySide(), MyTeam(), Length(Teammates())])]"), "[blue, one, 7]");
    assert_eq!(alone("(0, 0)").says("[Say(Teammates())]"), "[]");
}

#[test]
fn each_member_is_drawn_from_the_population_by_the_seed_unless_the_scenario_sets_it() {
    let story = r#"file populations/p.ron Population(attributes: [(name: "calmness", mean: 0.3, deviation: 0.05), (name: "speed", mean: 0.2)])
        [Say([calmness, speed, boldness])]"#;
    let stage = alone(r#"(0, 0), count: 2, population: "p", set: {"speed": "0.9"}"#).lasting(1);
    let said = |seed| {
        stage
            .seed(seed)
            .play(story)
            .split("; ")
            .map(|it| it.split_once("says ").unwrap().1.to_owned())
            .collect::<Vec<_>>()
    };
    let (first, other) = (said(1), said(2));
    assert!(first == said(1) && first != other && first[0] != first[1]);
    assert!(first.iter().chain(&other).all(|it| it.ends_with(", 0.9, 0.5]")), "{first:?}");
}

#[test]
fn orders_and_the_maps_names_can_be_read() {
    let asks = "[Say([OrderedTask(), OrderedPlace(), OrderedPatrol()])]";
    let ordered =
        alone(r#"(1, 1), orders: (task: "hold", marker: "post", patrol: "round")"#).on(PLACES);
    assert_eq!(ordered.says(asks), "[hold, (5, 0, 0), [(0, 0, 0), (1, 2, 0)]]");
    assert_eq!(alone("(1, 1)").says(asks), "[, (1, 1, 0), []]");
    assert_eq!(
        ordered.says("[Say([Marker('post'), Length(PatrolRoute('round'))])]"),
        "[(5, 0, 0), 2]"
    );
    assert_tells(
        &ordered.play("[Marker('po' + 'ts')]"),
        "the map has no marker `pots`. Did you mean `post`?",
    );
}

#[test]
fn each_trigger_ends_a_run_when_it_holds_and_not_otherwise() {
    let shoots = "[TurnTo(Vector(3, 0))] -> [SprayFire(1, 0)]";
    for (trigger, story, tick) in [
        ("Time(seconds: 2)", "[]", Some(60)),
        ("Time(seconds: 2), delay: 1", "[]", Some(90)),
        (
            r#"Reaches(who: "blue", marker: "post", within: 1)"#,
            "[MoveTo(Vector(5, 0.7), Run, 0)]",
            Some(38),
        ),
        (
            r#"Reaches(who: "red", marker: "post", within: 1)"#,
            "[MoveTo(Vector(5, 0.7), Run, 0)]",
            None,
        ),
        (r#"Sees(who: "a", whom: "red")"#, "[]", Some(1)),
        (r#"Sees(who: "b", whom: "a")"#, "[]", None),
        (r#"Fires(who: "a")"#, shoots, Some(2)),
        (r#"Fires(who: "b")"#, shoots, None),
        (r#"Hurt(who: "b")"#, shoots, Some(2)),
        (r#"Hurt(who: "a")"#, shoots, None),
        (r#"Defeated(who: "red")"#, shoots, Some(14)),
        (r#"Defeated(who: "blue")"#, "[RaiseHands()]", Some(1)),
        (r#"Defeated(who: "blue")"#, shoots, None),
        (r#"Opens(door: "front")"#, "[]", None),
    ] {
        let event = format!("events: [(when: {trigger}, do: End(outcome: \"over\"))]");
        let mut rehearsal = stage("(0, 0)", "(3, 0)")
            .on(&format!("{PLACES}, {}", hut("Brick", "Shut")))
            .with(&event)
            .start(story);
        run(&mut rehearsal, u64::MAX);
        assert_eq!(rehearsal.outcome(), tick.map(|_| "over"), "{trigger}");
        assert_eq!(rehearsal.runtime.ticks(), tick.unwrap_or(300), "{trigger}");
    }
}

#[test]
fn each_effect_happens_once_and_at_its_time() {
    for (effect, expression, expected) in [
        (r#"Arrive(who: "red")"#, "CanSee(b)", "false; true"),
        (r#"Order(who: "blue", orders: (task: "flee"))"#, "OrderedTask()", "; flee"),
        (r#"Set(who: "a", name: "calmness", value: "0.1")"#, "calmness", "0.5; 0.1"),
        (r#"Door(door: "front", state: Open)"#, "IsOpen(NearestDoor())", "false; true"),
        (r#"Noise(sound: Voice, marker: "post")"#, "TimesHeard(Voice)", "0; 1"),
        ("Light(night: true)", "IsNight()", "false; true"),
    ] {
        let stage = stage("(0, 0)", "(3, 3)").on(&format!("{PLACES}, {}", hut("Brick", "Shut")));
        let stage = stage.with(&format!("events: [(when: Time(seconds: 1), do: {effect})]"));
        assert_eq!(
            stage.says(&format!("[Say({expression})] -> [Wait(8)] -> [Say({expression})]")),
            expected,
            "{effect}"
        );
    }
}

#[test]
fn one_event_can_set_off_another() {
    let events = r#"events: [(when: Opens(door: "front"), do: End(outcome: "")), (when: Time(seconds: 1), do: Door(door: "front", state: Open))]"#;
    alone("(0, 0)")
        .on(&hut("Brick", "Locked"))
        .with(events)
        .check("[]", "29 the door front is now open; 30 the scenario ends");
}

#[test]
fn a_project_changes_the_numbers() {
    let story =
        |numbers| format!("file assets/numbers.ron Numbers(set: {{{numbers}}})\n[Say(CanSee(b))]");
    let stage = stage("(0, 0)", "(-1, 5)");
    assert_eq!(["", r#""view_degrees": 110"#].map(|it| stage.says(&story(it))), ["false", "true"]);
}

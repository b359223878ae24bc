//! A team moves along one route in file, wedge or line.

use glam::DVec2;
use sandtable_site::Planar;

use crate::*;

fn squad(map: &str, threat: &str) -> Stage {
    let others =
        "(name: \"c\", count: 4, side: \"blue\", team: \"one\", behavior: \"Main\", at: (-3, 0))";
    stage("(0, 0), team: \"one\"", threat).and(others).on(map).lasting(120)
}

/// Where the team's members are, on each tick, in the order of their slots.
fn track(stage: &Stage, story: &str) -> Vec<Vec<DVec2>> {
    let mut rehearsal = stage.start(&format!("{story} -> [Say(Failed())] -> [Wait(600)]"));
    let mut told = String::new();
    let places = |_| {
        told += &run(&mut rehearsal, 1);
        rehearsal
            .sandbox()
            .bodies
            .iter()
            .filter(|it| it.role.team == "one")
            .map(|it| it.position.at())
            .collect()
    };
    let track = (0..stage.seconds * 30).map(places).collect();
    assert_eq!(told.matches("says false").count(), 5, "{told}");
    track
}

fn when_the_first_is_at(track: &[Vec<DVec2>], x: f64) -> &[DVec2] {
    track.iter().find(|places| places[0].x >= x).unwrap()
}

#[track_caller]
fn assert_in(places: &[DVec2], slots: [[f64; 2]; 5]) {
    for (place, slot) in places.iter().zip(slots) {
        assert!((*place - places[0]).distance(DVec2::from(slot) * 2.5) < 1.6, "{places:?}");
    }
}

const WEDGE: [[f64; 2]; 5] = [[0.0, 0.0], [-0.7, 0.7], [-0.7, -0.7], [-1.4, 1.4], [-1.4, -1.4]];

#[test]
fn each_formation_is_kept_on_the_way_and_at_the_goal() {
    for (name, slots) in [
        ("File", [0.0, -1.0, -2.0, -3.0, -4.0].map(|x| [x, 0.0])),
        ("Wedge", WEDGE),
        ("Line", [0.0, 1.0, -1.0, 2.0, -2.0].map(|y| [0.0, y])),
    ] {
        let track = track(
            &squad("", "(-90, -90), facing: 180").lasting(70),
            &format!("[MoveInFormation(Vector(60, 0, 0), {name})]"),
        );
        [25.0, 45.0].into_iter().for_each(|x| assert_in(when_the_first_is_at(&track, x), slots));
        assert_in(&track[track.len() - 1], slots);
        assert_eq!(track[track.len() - 1][0], DVec2::new(60.0, 0.0));
    }
}

#[test]
fn a_wedge_closes_into_file_for_a_passage_with_a_door_and_a_wall_and_spreads_again() {
    let map = "extent: ((-100, -100), (100, 100)), obstacles: [(outline: [(25, 0.8), (45, 100)], height: 5), (outline: [(25, -0.8), (45, -100)], height: 5)],
        walls: [(from: (30, -1), to: (30, 1)), (from: (40, -1), to: (40, 1), height: 1)], doors: [(from: (30, -0.5), to: (30, 0.5))]";
    let track =
        track(&squad(map, "(-90, -90), facing: 180"), "[MoveInFormation(Vector(85, 0, 0))]");
    let within = when_the_first_is_at(&track, 38.0);
    assert!(
        within.windows(2).all(|pair| (0.5..4.0).contains(&(pair[0].x - pair[1].x))),
        "{within:?}"
    );
    assert_in(when_the_first_is_at(&track, 78.0), WEDGE);
}

#[test]
fn the_whole_team_keeps_out_of_the_sight_of_a_threat_that_it_was_warned_of() {
    let stage = squad(
        "obstacles: [(outline: [(-15, 8), (20, 10)], height: 5), (outline: [(20, -4), (75, -2)], height: 5), (outline: [(20, -4), (22, 10)], height: 5)]",
        "(40, 60), facing: 270",
    );
    let story = "[KeepOutOfSightOf([Vector(40, 60, 0)])] -> [MoveInFormation(Vector(70, -8, 0))]";
    let world = stage.start(story).sandbox().clone();
    let is_seen = |place: &&DVec2| {
        let eyes = sandtable_site::on_floor(0, **place).eyes(sandtable_planner::Posture::Standing);
        world.site.terrain.can_see(world.bodies[1].eyes(), eyes)
    };
    assert_eq!(track(&stage, story).iter().flatten().filter(is_seen).count(), 0);
}

#[test]
fn a_goal_that_cannot_be_reached_fails_for_every_member() {
    let stage = squad(&hut("Brick", "Locked"), "(-90, -90), facing: 180");
    assert_eq!(
        stage
            .play("[MoveInFormation(Vector(22, 2, 0))] -> [Say(Failed())]")
            .matches("says true")
            .count(),
        5
    );
}

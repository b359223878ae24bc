//! Following, catching and escorting.

use crate::*;
use sandtable_site::Planar;

const SEEN: &str = "[] -> (CanSee(b)) ->";

fn gap_m(world: &Sandbox) -> f64 {
    world.bodies[0].position.distance_to(world.bodies[1].position)
}

#[test]
fn a_follower_keeps_its_distance_from_someone_who_moves() {
    let story = format!("{SEEN} [FollowAgent(b, Run, 3)]\nbehavior Other\n[MoveTo(Vector(20, 8))]");
    let world = stage("(0, 0)", "(9, 0)").lasting(20).after(&story);
    assert!((2.7..=3.0).contains(&gap_m(&world)), "{}", gap_m(&world));
    assert!(world.bodies[0].position.x > 15.0);
}

#[test]
fn a_runner_catches_a_walker_but_a_walker_loses_a_runner() {
    let chase = |own, theirs| {
        let story = format!(
            "{SEEN} [CatchAgent(b, {own})] -> [Say(HasCaught(b))]
            behavior Other\n[MoveTo(Vector(90, 0), {theirs})]"
        );
        stage("(0, 0), sight: 12", "(6, 0)").lasting(30).says(&story)
    };
    assert_eq!([chase("Run", "Walk"), chase("Walk", "Run")], ["true", "false"]);
}

#[test]
fn a_captive_goes_with_its_escort_through_a_door_and_is_free_when_let_go() {
    let story = format!(
        "{SEEN} [CatchAgent(b)] -> [EscortAgent(b, Vector(23, 3))] -> [Wait(1)] -> [Say(Round(PositionOf(b).x) > 20); ReleaseAgent(b)]
        behavior Other\n[] -> (IsCaught(Me())) -> [MoveTo(Vector(0, 9))] -> [Say(Failed())] -> (not IsCaught(Me())) -> [MoveTo(Vector(21, 3))] -> [Say(Failed())]"
    );
    let stage = stage("(10, 1)", "(15, 1)").on(&hut("Brick", "Shut")).lasting(30);
    let said = stage.play(&story);
    let said: Vec<_> =
        said.split("; ").filter_map(|it| it.split_once(" says ")).map(|it| it.1).collect();
    assert_eq!(said[0], "true", "a captive cannot walk off");
    assert_eq!(said[2..], ["false"]);
    assert!(stage.after(&story).bodies[1].position.x > 20.0);
}

#[test]
fn nobody_is_escorted_who_has_not_been_caught() {
    assert!(stage("(0, 0)", "(1, 0)").ends("EscortAgent(b, Vector(9, 0))").1);
}

//! Bodies carry out a route's climbs, and vehicles keep to what they fit.

use crate::*;

const ACROSS: &str = "extent: ((-100, -100), (100, 100))";

#[test]
fn a_body_steps_over_a_kerb_vaults_a_wall_and_climbs_through_a_window() {
    let map = format!(
        "{ACROSS}, obstacles: [(outline: [(3, -100), (3.4, 100)], height: 0.3)], windows: [(from: (20, 2.5), to: (20, 3.5))], {}",
        hut("Brick", "Locked")
            .replace("walls: [", "walls: [(from: (10, -100), to: (10, 100), height: 1.2),")
    );
    let stage = alone("(0, 3)").on(&map).lasting(30);
    let story = stage.play("[MoveTo(Vector(22, 3, 0))] -> [Say(MyPosition())]");
    let told: Vec<&str> = story.split("; ").map(|line| line.split_once(" a ").unwrap().1).collect();
    assert_eq!(
        told,
        ["steps over something low", "vaults a wall", "climbs through a window", "says (22, 3, 0)"]
    );
    let ((walked, _), (climbed, _)) = (
        alone("(0, 3)").lasting(30).ends("MoveTo(Vector(22, 3, 0))"),
        stage.ends("MoveTo(Vector(22, 3, 0))"),
    );
    assert!((6.8..7.8).contains(&(f64::from(climbed - walked) / 30.0)), "{walked} and {climbed}");

    assert!(
        stage.ends("MoveTo(Vector(22, 3, 0), Walk, 1, false)").1,
        "a window counts as a door to open"
    );
    assert!(
        stage
            .clone()
            .on(&map.replace("(20, 3.5)", "(20, 3.5), barred: true"))
            .ends("MoveTo(Vector(22, 3, 0))")
            .1
    );
}

#[test]
fn a_climb_that_is_interrupted_is_finished_and_leaves_nobody_in_the_obstacle() {
    let stage = alone("(2, 0)")
        .on(&format!("{ACROSS}, obstacles: [(outline: [(3, -100), (5.5, 100)], height: 0.4)]"));
    let world = stage.after("[MoveTo(Vector(9, 0, 0))] -> (MyPosition().x > 4) -> [Wait(20)]");
    assert!((5.75..6.0).contains(&world.bodies[0].position.x), "{:?}", world.bodies[0].position);
}

#[test]
fn a_car_drives_round_an_alley_that_a_person_walks_down() {
    let map = "obstacles: [(outline: [(10, 0.5), (20, 15)], height: 5), (outline: [(10, -0.5), (20, -15)], height: 5)]";
    let furthest_aside = |role: &str| {
        let mut rehearsal = alone(&format!("(0, 0), {role}"))
            .on(map)
            .lasting(30)
            .start("[MoveTo(Vector(30, 0, 0))] -> [Wait(60)]");
        let aside = (0..900)
            .map(|_| (rehearsal.tick(), rehearsal.sandbox().bodies[0].position.y.abs()).1)
            .fold(0.0, f64::max);
        assert_eq!(rehearsal.sandbox().bodies[0].position.x, 30.0);
        aside
    };
    assert_eq!(furthest_aside("vehicle: false"), 0.0);
    assert!(furthest_aside("vehicle: true") >= 16.0);
}

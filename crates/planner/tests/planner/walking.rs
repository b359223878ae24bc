//! What a follower of routes asks of the terrain.

use rand::{RngExt, SeedableRng};
use sandtable_planner::{Action, Feature, Ground, Relief, Subject, Tree, Way};

use crate::*;

#[test]
fn a_way_is_clear_cluttered_or_blocked() {
    let mut terrain = field(|it| {
        hut(it, DoorState::Shut);
        it.trees.push(Tree::new([-5.0, 5.0]));
    });
    assert_eq!(terrain.way(at(-9.0, 5.0), [-6.0, 5.0]), Way::Clear);
    assert_eq!(terrain.way(at(-9.0, 5.0), [-1.0, 5.0]), Way::Cluttered);
    assert_eq!(terrain.way(at(-9.0, 5.0), [1.0, 5.0]), Way::Blocked(Feature::Door(0)));
    terrain.set_door(0, DoorState::Open);
    assert_eq!(terrain.way(at(-1.0, 5.0), [1.0, 5.0]), Way::Clear);
}

#[test]
fn a_body_slides_along_a_wall_and_never_gets_through_one() {
    let wedge = [[0.0, 0.0], [10.0, 0.0], [10.0, 3.0]];
    let terrain = field(|it| it.walls.extend(walls_round(&wedge)));
    let slid = terrain.slide(at(7.0, 1.0), [8.0, -1.0]);
    assert_near(slid.x, 8.0, 1e-9);
    assert_near(slid.y, 0.25, 1e-9);
    let (mut rng, mut position) = (rand_pcg::Pcg32::seed_from_u64(1), slid);
    for _ in 0..2_000 {
        position =
            terrain.slide(position, [rng.random_range(-9.0..19.0), rng.random_range(-9.0..9.0)]);
        assert_eq!(terrain.check_footing(position, Subject::Start), Ok(()));
        assert_eq!(terrain.room_at(position), Some(0));
    }
    assert_eq!(terrain.slide(position, [f64::NAN, 0.0]), position);
    assert_eq!(terrain.slide(at(99.0, 0.0), [120.0, 0.0]), at(100.0, 0.0));
}

#[test]
fn the_nearest_footing_is_on_the_same_side_of_a_wall() {
    let terrain = field(|it| hut(it, DoorState::Shut));
    assert_eq!(terrain.nearest_footing(at(5.0, 5.0), 0.0), Some(at(5.0, 5.0)));
    assert_eq!(terrain.nearest_footing(at(5.0, 0.05), 0.1), None);
    assert!(terrain.room_at(terrain.nearest_footing(at(0.02, 0.02), 1.0).unwrap()).is_some());
}

#[test]
fn headway_agrees_with_the_time_of_a_leg() {
    let terrain = field(|it| {
        it.relief = Some(Relief::new([-10.0, 0.0], 40.0, 2, vec![0.0, 6.0]));
        it.grounds.push(Ground::new(rectangle([-50.0, -50.0], [50.0, 50.0]), 0.5));
    });
    for (from, to) in [(0.0, 10.0), (10.0, 0.0)] {
        let route = route(terrain.plan(at(from, 0.0), at(to, 0.0), &Settings::default()));
        assert_near(
            route.seconds(),
            10.0 / 1.4 / terrain.headway(at(from, 0.0), [to, 0.0], Action::Move),
            1e-9,
        );
    }
}

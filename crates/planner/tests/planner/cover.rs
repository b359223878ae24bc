//! Finding cover.

use sandtable_planner::Posture::{self, Crouching, Prone, Standing};
use sandtable_planner::{Relief, Tree};

use crate::*;

#[track_caller]
fn hide(terrain: &Terrain, start: Position, threats: &[Position], lowest: Posture) -> Route {
    let route = route(terrain.find_cover(start, 30.0, lowest, &watched_from(threats)));
    let head = route.goal.eyes(route.posture_at_goal);
    assert!(threats.iter().all(|it| !terrain.can_see(it.eyes(Standing), head)), "{route:?}");
    route
}

#[test]
fn the_nearest_cover_that_is_high_enough_is_chosen() {
    let terrain = field(|it| {
        for (x, height_m) in [(3.0, 0.8), (8.0, 1.3), (13.0, 2.0)] {
            it.obstacles.push(block([x, 1.0], [x + 2.0, 2.0], height_m));
        }
    });
    for (lowest, x) in [(Prone, 3.0), (Crouching, 8.0), (Standing, 13.0)] {
        let route = hide(&terrain, at(0.0, 0.0), &[at(5.0, 90.0)], lowest);
        assert_eq!(route.posture_at_goal, lowest);
        assert!((x..x + 2.0).contains(&route.goal.x) && route.goal.y < 1.0, "{route:?}");
    }
}

#[test]
fn cover_is_from_every_threat_and_within_reach() {
    let terrain = field(|it| {
        it.obstacles.push(block([3.0, 1.0], [5.0, 2.0], 2.0));
        hut(it, DoorState::Shut);
    });
    let threats = [at(-60.0, 60.0), at(-60.0, -60.0), at(60.0, 0.0)];
    assert!(terrain.room_at(hide(&terrain, at(-4.0, 5.0), &threats, Standing).goal).is_some());
    let far = terrain.find_cover(at(-50.0, 5.0), 30.0, Prone, &watched_from(&threats));
    assert_eq!(reason(far), NoRoute::NoCover);
    assert_eq!(hide(&terrain, at(8.0, 8.0), &threats, Standing).legs, []);
}

#[test]
fn furniture_a_thick_trunk_and_a_ridge_all_serve() {
    let room = field(|it| {
        hut(it, DoorState::Locked);
        it.obstacles.push(block([6.0, 6.0], [6.8, 8.0], 1.3));
    });
    assert!(hide(&room, at(5.0, 2.0), &[at(1.0, 7.0)], Crouching).goal.x > 6.8);
    let mut oak = Tree::new([4.3, 3.4]);
    oak.trunk_radius_m = 0.4;
    assert!(
        hide(&field(|it| it.trees.push(oak)), at(0.0, 0.0), &[at(-40.0, 0.0)], Standing).length_m()
            < 7.0
    );
    let ridge = field(|it| it.relief = Some(Relief::new([0.0, 0.0], 5.0, 3, vec![0.0, 2.0, 0.0])));
    assert!(hide(&ridge, at(3.0, 0.0), &[at(-40.0, 0.0)], Standing).goal.x > 8.0);
}

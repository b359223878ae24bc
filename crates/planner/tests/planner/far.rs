//! What one window cannot hold.

use sandtable_planner::{Action, Ground, Pace};

use crate::*;

fn country(build: impl FnOnce(&mut Layout)) -> Terrain {
    let mut layout = Layout::new([-1_000.0, -1_000.0], [1_000.0, 1_000.0]);
    build(&mut layout);
    Terrain::new(layout).unwrap()
}

#[test]
fn a_goal_beyond_the_window_is_reached_through_a_coarser_plan() {
    let terrain = country(|it| hut(it, DoorState::Shut));
    let route = route(terrain.plan(at(-900.0, -300.0), at(5.0, 5.0), &Settings::default()));
    assert!(route.is_guided);
    assert_near(route.length_m(), f64::hypot(900.0, 305.0) + 5.0, 0.5);
    assert!(route.legs.iter().any(|leg| leg.action == Action::GoThroughDoor(0)));
}

#[test]
fn so_is_a_detour_wider_than_the_window_even_by_a_bridge_narrower_than_a_cell() {
    let terrain = country(|it| {
        it.obstacles.push(block([-15.0, -1_000.0], [15.0, 400.1], 0.0));
        it.obstacles.push(block([-15.0, 400.9], [15.0, 1_000.0], 0.0));
    });
    let route = route(terrain.plan(at(-20.0, 0.0), at(20.0, 0.0), &Settings::default()));
    assert!(route.is_guided);
    assert_near(route.length_m(), 2.0 * 400.5 + 30.0, 2.0);
}

#[test]
fn a_detour_outside_the_window_is_taken_if_all_within_it_is_in_full_view() {
    let pen = [[-8.0, 30.0], [-8.0, -1.0], [8.0, -1.0], [8.0, 30.0]];
    let terrain = field(|it| {
        it.walls.extend(walls_round(&pen).map(|it| it.with_height(3.0)));
        it.walls.remove(1);
    });
    let route = route(terrain.plan(at(-10.0, 1.0), at(10.0, 1.0), &watched_from(&[at(0.0, 20.0)])));
    assert!(route.is_guided && route.cost.exposure == 0.0, "{}", told(&route));
}

#[test]
fn a_coarse_plan_minds_ground_and_threats_too() {
    let marsh = country(|it| {
        it.grounds.push(Ground::new(rectangle([-200.0, -200.0], [200.0, 200.0]), 0.2))
    });
    let round = route(marsh.plan(at(-500.0, 0.0), at(500.0, 0.0), &Settings::default()));
    assert!(round.seconds() < 1_250.0 / 1.4, "{}", round.seconds());
    let mut settings = watched_from(&[at(0.0, 0.0)]);
    settings.threats[0].range_m = 200.0;
    let unseen = route(country(|_| ()).plan(at(-500.0, 0.0), at(500.0, 0.0), &settings));
    let rushed: f64 =
        unseen.legs.iter().filter(|it| it.pace == Pace::Rush).map(|it| it.length_m).sum();
    assert!(rushed < 30.0 && unseen.length_m() < 1_200.0, "{rushed} of {}", unseen.length_m());
}

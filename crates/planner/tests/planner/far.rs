//! What the first window cannot hold.

use sandtable_planner::{Action, Ground, Pace};

use crate::*;

fn country(build: impl FnOnce(&mut Layout)) -> Terrain {
    let mut layout = Layout::new([-9_000.0, -9_000.0], [9_000.0, 9_000.0]);
    build(&mut layout);
    Terrain::new(layout).unwrap()
}

#[test]
fn a_goal_beyond_the_largest_window_is_reached_through_a_coarser_plan() {
    let terrain = country(|it| hut(it, DoorState::Shut));
    for (west_m, is_guided) in [(900.0, false), (6_000.0, true)] {
        let route = route(terrain.plan(at(-west_m, -300.0), at(5.0, 5.0), &Settings::default()));
        assert_eq!(route.is_guided, is_guided);
        assert_near(route.length_m(), f64::hypot(west_m, 305.0) + 5.0, 0.5);
        assert!(route.legs.iter().any(|leg| leg.action == Action::GoThroughDoor(0)));
    }
}

#[test]
fn so_is_a_detour_wider_than_that_even_by_a_bridge_narrower_than_a_cell() {
    for (north_m, is_guided) in [(100.0, false), (900.0, true)] {
        let terrain = country(|it| {
            it.obstacles.push(block([-15.0, -9_000.0], [15.0, north_m + 0.1], 0.0));
            it.obstacles.push(block([-15.0, north_m + 0.9], [15.0, 9_000.0], 0.0));
        });
        let route = route(terrain.plan(at(-20.0, 0.0), at(20.0, 0.0), &Settings::default()));
        assert_eq!(route.is_guided, is_guided);
        assert_near(route.length_m(), 2.0 * (north_m + 0.5) + 30.0, 2.0);
    }
}

#[test]
fn a_bridge_just_outside_the_window_is_taken_in_place_of_wading() {
    let terrain = country(|it| {
        it.grounds.push(Ground::new(rectangle([-300.0, 2.0], [300.0, 22.0]), 0.2));
        it.grounds.push(Ground::new(rectangle([24.0, 2.0], [28.0, 22.0]), 1.0));
    });
    assert_near(
        route(terrain.plan(at(0.0, 0.0), at(0.0, 24.0), &Settings::default())).seconds(),
        49.0,
        2.0,
    );
}

#[test]
fn a_detour_outside_the_window_is_taken_if_all_within_it_is_in_full_view() {
    let pen = [[-8.0, 30.0], [-8.0, -1.0], [8.0, -1.0], [8.0, 30.0]];
    let terrain = field(|it| {
        it.walls.extend(walls_round(&pen).map(|it| it.with_height(3.0)));
        it.walls.remove(1);
    });
    let route = route(terrain.plan(at(-10.0, 1.0), at(10.0, 1.0), &watched_from(&[at(0.0, 20.0)])));
    assert!(route.cost.exposure == 0.0, "{}", told(&route));
}

#[test]
fn a_coarse_plan_minds_ground_and_threats_too() {
    let mut layout = Layout::new([-1_000.0, -1_000.0], [1_000.0, 1_000.0]);
    let plain = Terrain::new(layout.clone()).unwrap();
    layout.grounds.push(Ground::new(rectangle([-200.0, -200.0], [200.0, 200.0]), 0.2));
    let marsh = Terrain::new(layout).unwrap();
    let [start, goal] = [at(-500.0, 0.0), at(500.0, 0.0)];
    // It is too little for cells of 1 m.
    let mut settings = Settings::default();
    settings.budget = 200_000;
    let round = route(marsh.plan(start, goal, &settings));
    assert!(round.is_guided && round.seconds() < 1_250.0 / 1.4, "{}", round.seconds());
    settings.threats.push_mut(Threat::new(at(0.0, 0.0))).range_m = 200.0;
    let unseen = route(plain.plan(start, goal, &settings));
    let rushed: f64 =
        unseen.legs.iter().filter(|it| it.pace == Pace::Rush).map(|it| it.length_m).sum();
    assert!(unseen.is_guided);
    assert!(rushed < 30.0 && unseen.length_m() < 1_200.0, "{rushed} of {}", unseen.length_m());
}

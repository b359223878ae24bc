//! Routes for a formation and for a vehicle, and routes that bend indoors.

use sandtable_planner::{Action, Ground, Pace, Stairs, Tree};

use crate::*;

fn for_a_unit(width_m: f64, threats: &[Position]) -> Settings {
    let mut settings = watched_from(threats);
    settings.formation_width_m = width_m;
    settings
}

/// A high block along x = 0 to 30, with a gap of each width from each y.
fn with_gaps(layout: &mut Layout, gaps: &[(f64, f64)]) {
    let mut south = -100.0;
    for &(from, width_m) in gaps.iter().chain(&[(100.0, 0.0)]) {
        layout.obstacles.push(block([0.0, south], [30.0, from], 3.0));
        south = from + width_m;
    }
}

fn crossing_y(route: &Route) -> f64 {
    let leg = route.legs.iter().find(|leg| leg.from.x <= 15.0 && leg.to.x > 15.0).unwrap();
    leg.from.y + (leg.to.y - leg.from.y) * (15.0 - leg.from.x) / (leg.to.x - leg.from.x)
}

#[test]
fn a_unit_prefers_a_gap_that_fits_it_and_takes_a_narrow_one_in_single_file() {
    let plan = |gaps: &[(f64, f64)], width_m| {
        route(field(|it| with_gaps(it, gaps)).plan(
            at(-40.0, 0.0),
            at(70.0, 0.0),
            &for_a_unit(width_m, &[]),
        ))
    };
    let both = [(-1.0, 2.0), (6.0, 14.0)];
    assert_eq!(told(&plan(&both, 0.0)), "walk 70,0");
    let spread = plan(&both, 10.0);
    assert!((11.0..=15.0).contains(&crossing_y(&spread)), "{}", told(&spread));
    assert!(spread.legs.iter().all(|leg| !leg.is_single_file), "{spread:?}");

    let filed = plan(&both[..1], 10.0);
    assert_eq!(
        filed.legs.iter().map(|leg| leg.is_single_file).collect::<Vec<_>>(),
        [false, true, false]
    );
    assert_near(filed.legs[1].length_m, 41.0, 2.0);
    assert_near(filed.seconds(), 110.0 / 1.4, 1e-6);
}

#[test]
fn a_unit_closes_up_where_its_flanks_would_be_seen() {
    let terrain = field(|it| it.obstacles.push(block([-81.0, -0.2], [-80.0, 0.2], 3.0)));
    let route =
        route(terrain.plan(at(-30.0, 0.0), at(0.0, 0.0), &for_a_unit(10.0, &[at(-95.0, 0.0)])));
    assert!(route.legs.iter().all(|leg| leg.is_single_file && !leg.is_exposed), "{route:?}");
}

#[test]
fn a_vehicle_needs_its_own_width_and_neither_climbs_nor_brushes_a_tree() {
    let terrain = field(|it| {
        with_gaps(it, &[(-0.5, 1.0), (20.0, 2.2)]);
        it.trees.push(Tree::new([50.0, 0.0]));
        it.walls.push(Wall::new([70.0, -100.0], [70.0, 100.0]).with_height(0.3));
    });
    let plan = |terrain: &Terrain, from, to| {
        terrain.plan(at(from, 0.0), at(to, 0.0), &Settings::default())
    };
    assert_eq!(told(&route(plan(&terrain, -10.0, 60.0))), "walk 60,0");
    let car = terrain.for_vehicle(2.0);
    assert_near(crossing_y(&route(plan(&car, -10.0, 40.0))), 21.1, 0.11);
    assert!(route(plan(&car, 40.0, 60.0)).legs.iter().any(|leg| leg.to.y.abs() >= 1.2));
    assert!(matches!(reason(plan(&car, 60.0, 80.0)), NoRoute::SealedOff(_)));
    assert!(matches!(reason(plan(&terrain.for_vehicle(2.5), -10.0, 40.0)), NoRoute::SealedOff(_)));
}

#[test]
fn a_vehicle_keeps_to_the_road_round_a_corner_that_a_person_cuts() {
    let terrain = field(|it| {
        it.grounds.push(Ground::new(rectangle([-3.0, -3.0], [63.0, 3.0]), 1.0).as_road());
        it.grounds.push(Ground::new(rectangle([57.0, -3.0], [63.0, 63.0]), 1.0).as_road());
    });
    let plan =
        |terrain: &Terrain| route(terrain.plan(at(0.0, 0.0), at(60.0, 60.0), &Settings::default()));
    assert_eq!(plan(&terrain).legs.len(), 1);
    let driven = plan(&terrain.for_vehicle(2.0));
    assert!(
        driven.legs.iter().all(|leg| leg.to.y < 4.0 || leg.to.x > 56.0)
            && driven.length_m() > 110.0,
        "{}",
        told(&driven)
    );
    assert_near(driven.seconds(), driven.length_m() / 1.4, 1e-6);
}

#[test]
fn in_a_room_on_any_floor_a_route_bends_round_slow_ground_and_round_sight() {
    for floor in [0, 1] {
        let hall = |layout: &mut Layout| {
            layout.walls.extend(
                walls_round(&rectangle([0.0, 0.0], [30.0, 20.0])).map(|wall| wall.on_floor(floor)),
            );
            layout.stairs.push(Stairs::new([2.0, 2.0], [2.0, 6.0]));
        };
        let [start, goal] = [at(3.0, 10.0), at(27.0, 10.0)].map(|it| it.on_floor(floor));
        let muddy = field(|it| {
            hall(it);
            it.grounds.push(Ground::new(rectangle([10.0, 7.0], [20.0, 13.0]), 0.2).on_floor(floor));
        });
        let round = route(muddy.plan(start, goal, &Settings::default()));
        assert!(round.seconds() < 27.0 / 1.4, "{}", told(&round));

        let mut settings = watched_from(&[at(15.0, 13.0).on_floor(floor)]);
        settings.threats[0].range_m = 7.0;
        let unseen = route(field(hall).plan(start, goal, &settings));
        let rushed_m: f64 =
            unseen.legs.iter().filter(|it| it.pace == Pace::Rush).map(|it| it.length_m).sum();
        assert!(
            rushed_m < 4.0 && unseen.legs.iter().all(|it| it.action == Action::Move),
            "{}",
            told(&unseen)
        );
    }
}

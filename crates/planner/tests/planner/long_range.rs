//! Routes of kilometres, against an exact search of every cell of the map.

use glam::DVec2;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_planner::{Ground, Relief};

use crate::*;

const SIDE: i32 = 2_200;

fn strip(from: DVec2, to: DVec2, width_m: f64) -> Vec<Point> {
    let (along, aside) =
        ((to - from).normalize() * width_m / 2.0, (to - from).normalize().perp() * width_m / 2.0);
    [from - along - aside, to + along - aside, to + along + aside, from - along + aside]
        .map(Point::from)
        .into()
}

/// Mud with patches of other ground, winding roads, and a deep river with two bridges.
fn country(rng: &mut Pcg32) -> Layout {
    let side = f64::from(SIDE);
    let mut layout = Layout::new([0.0, 0.0], [side, side]);
    layout
        .grounds
        .push(Ground::new(rectangle([-1.0, -1.0], [side, side]), rng.random_range(0.3..0.8)));
    for _ in 0..25 {
        let [from, way] = [0.0..side, -200.0..200.0]
            .map(|range| DVec2::new(rng.random_range(range.clone()), rng.random_range(range)));
        layout.grounds.push(Ground::new(
            strip(from, from + way, rng.random_range(20.0..150.0)),
            rng.random_range(0.2..0.9),
        ));
    }
    for _ in 0..3 {
        let (mut from, width_m) =
            (DVec2::new(0.0, rng.random_range(300.0..1_900.0)), rng.random_range(3.0..9.0));
        while from.x < side {
            let to = from
                + DVec2::from_angle(rng.random_range(-0.9..0.9)) * rng.random_range(80.0..400.0);
            layout
                .grounds
                .push(Ground::new(strip(std::mem::replace(&mut from, to), to, width_m), 1.0));
        }
    }
    let (west, mut south) = (rng.random_range(700.0..1_500.0), 0.0);
    for north in [rng.random_range(400.0..1_000.0), rng.random_range(1_200.0..1_800.0), side] {
        layout.obstacles.push(block([west, south], [west + 25.0, north], 0.0));
        south = north + 4.0;
    }
    let heights = (0..12 * 12).map(|_| rng.random_range(0.0..25.0)).collect();
    layout.relief = rng.random_bool(0.5).then(|| Relief::new([0.0, 0.0], 200.0, 12, heights));
    layout
}

#[test]
#[ignore = "searches five million cells for each seed"]
fn a_route_of_two_kilometres_is_within_two_percent_of_an_exact_search() {
    for seed in 0..2 {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let terrain = Terrain::new(country(rng)).unwrap();
        let ends = [100, 2_100].map(|x| [x, rng.random_range(600..1_600)]);
        let [start, goal] = ends.map(|[x, y]| at(x.into(), y.into()));
        let (route, least_s) = (
            route(terrain.plan(start, goal, &Settings::default())),
            exact::least_s(&terrain, start, goal, &Settings::default(), 2).unwrap(),
        );
        assert!(
            route.seconds().max(route.cost.total()) < least_s * 1.02,
            "seed {seed}: {} for {least_s}",
            route.seconds()
        );
        assert!(route.is_guided);
    }
}

#[test]
fn a_narrow_road_through_mud_is_found_far_from_the_straight_line() {
    let mut layout = Layout::new([0.0, 0.0], [2_400.0, 2_400.0]);
    layout.grounds.push(Ground::new(rectangle([0.0, 0.0], [2_400.0, 2_400.0]), 0.4));
    layout.grounds.push(Ground::new(rectangle([0.0, 1_603.0], [2_400.0, 1_605.0]), 1.0));
    let route = route(Terrain::new(layout).unwrap().plan(
        at(200.0, 1_200.0),
        at(2_200.0, 1_200.0),
        &Settings::default(),
    ));
    // By Snell's law, the mud is crossed at an angle whose sine is 0.4.
    let least_s = (2_000.0 + 2.0 * 403.0 * (1.0_f64 - 0.4 * 0.4).sqrt() / 0.4) / 1.4;
    assert_near(route.seconds() / least_s, 1.0, 0.005);
}

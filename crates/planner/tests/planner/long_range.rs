//! Routes of kilometres, against an exact search of every cell of the map.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::DVec2;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_planner::{Ground, Relief, Way};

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

/// Dijkstra over all cells of 1 m, with eight neighbours.
fn least_s(terrain: &Terrain, [start, goal]: [[i32; 2]; 2]) -> f64 {
    let (index, place) =
        (|[x, y]: [i32; 2]| (y * SIDE + x) as usize, |[x, y]: [i32; 2]| at(x.into(), y.into()));
    let cells: Vec<Option<[f64; 2]>> = (0..SIDE * SIDE)
        .map(|nth| {
            let here = place([nth % SIDE, nth / SIDE]);
            let speed =
                terrain.ground_at(here).map_or(1.0, |it| terrain.layout().grounds[it].speed);
            (terrain.way(here, here.point()) == Way::Clear)
                .then(|| [terrain.elevation(here.point()), speed])
        })
        .collect();
    let is_in_the_river = |cell: [i32; 2]| {
        terrain.layout().obstacles.iter().any(|it| {
            (0..2)
                .all(|axis| (it.outline[0][axis]..it.outline[2][axis]).contains(&cell[axis].into()))
        })
    };
    let (mut best, mut queue) =
        (vec![f64::INFINITY; cells.len()], BinaryHeap::from([Reverse((0, start))]));

    while let Some(Reverse((bits, cell))) = queue.pop() {
        let so_far = f64::from_bits(bits);
        if cell == goal {
            return so_far;
        }
        for nth in (0..9).filter(|nth| *nth != 4 && so_far <= best[index(cell)]).collect::<Vec<_>>()
        {
            let next = [cell[0] + nth % 3 - 1, cell[1] + nth / 3 - 1];
            if next.iter().any(|it| !(0..SIDE).contains(it)) || is_in_the_river(next) {
                continue;
            }
            let Some(([from_m, _], [to_m, speed])) = cells[index(cell)].zip(cells[index(next)])
            else {
                continue;
            };
            let run = if nth % 2 == 0 { 2_f64.sqrt() } else { 1.0 };
            let seconds = so_far
                + run.hypot(to_m - from_m) / (1.4 * speed)
                    * (3.5 * ((to_m - from_m) / run).max(0.0)).exp();
            if seconds < best[index(next)] {
                best[index(next)] = seconds;
                queue.push(Reverse((seconds.to_bits(), next)));
            }
        }
    }
    panic!("the goal is sealed off")
}

#[test]
#[ignore = "searches five million cells for each seed"]
fn a_route_of_two_kilometres_is_within_two_percent_of_an_exact_search() {
    for seed in 0..2 {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let terrain = Terrain::new(country(rng)).unwrap();
        let ends = [100, 2_100].map(|x| [x, rng.random_range(600..1_600)]);
        let [start, goal] = ends.map(|[x, y]| at(x.into(), y.into()));
        let (route, least_s) =
            (route(terrain.plan(start, goal, &Settings::default())), least_s(&terrain, ends));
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

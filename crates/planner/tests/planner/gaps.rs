//! Wherever a body fits, a route goes. Seeded maps, against routes that are known beforehand.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::f64::consts::TAU;

use glam::DVec2;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_planner::{Ground, Subject};

use crate::random::gap;
use crate::*;

fn fence(from: impl Into<Point>, to: impl Into<Point>) -> Wall {
    Wall::new(from.into(), to.into()).with_height(3.0)
}

fn length_m(terrain: &Terrain, ends: [Point; 2]) -> Option<f64> {
    let [start, goal] = ends.map(|[x, y]| at(x, y));
    let Outcome::Route(route) = terrain.plan(start, goal, &Settings::default()) else {
        return None;
    };
    for (leg, (_, wall)) in
        route.legs.iter().flat_map(|leg| terrain.wall_pieces().map(move |it| (leg, it)))
    {
        let radius_m = terrain.layout().body_radius_m;
        assert!(gap(wall, [leg.from.point(), leg.to.point()]) > radius_m - 1e-6, "{leg:?}");
    }
    Some(route.length_m())
}

#[test]
fn a_gap_is_taken_if_it_is_as_wide_as_a_body_and_else_not() {
    for (east, expected_m) in [(1.2, 10.0), (0.3, 10.0), (0.29, 25.0)] {
        let terrain = field(|it| {
            it.walls.extend([fence([-11.0, 5.0], [-0.2, 5.0]), fence([east, 5.0], [11.0, 5.0])])
        });
        assert_near(
            length_m(&terrain, [[0.0, 0.0], [0.0, 10.0]]).unwrap(),
            expected_m,
            expected_m / 20.0,
        );
    }
}

#[test]
fn so_is_one_between_a_wall_and_the_edge_of_the_map() {
    let terrain = field(|it| {
        it.obstacles.push(block([80.0, -10.0], [99.7, 10.0], 2.0));
    });
    assert!(length_m(&terrain, [[97.0, -15.0], [97.3, 15.0]]).unwrap() < 32.0);
}

/// Two long things leave a lane of any width, depth, taper and angle between them.
#[test]
fn a_lane_between_walls_obstacles_or_buildings_is_taken_at_any_angle_and_offset() {
    for seed in 0..900 {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let radius_m = [0.25, 0.1, 0.5][seed as usize % 3];
        let spare_m = [0.001, 0.05, 0.4, 1.5][rng.random_range(0..4)] * rng.random_range(0.1..1.0);
        let (neck, depth) = (radius_m + spare_m / 2.0, rng.random_range(0.3..25.0));
        let mouth = neck + if rng.random() { 0.0 } else { rng.random_range(0.0..2.0) };
        let turn = DVec2::from_angle(rng.random_range(0.0..TAU));
        let place = |x: f64, y: f64| Point::from(turn.rotate(DVec2::new(x, y)));
        let terrain = field(|layout| {
            layout.body_radius_m = radius_m;
            for side in [-1.0, 1.0] {
                let outline = [(neck, 0.0), (40.0, 0.0), (40.0, depth), (mouth, depth)];
                let outline = outline.map(|(x, y)| place(side * x, y));
                match rng.random_range(0..3) {
                    0 => layout.obstacles.push(Obstacle::new(outline.into(), 2.0)),
                    1 => layout.walls.extend(walls_round(&outline)),
                    _ => layout.walls.extend([1, 3].map(|end| fence(outline[0], outline[end]))),
                }
            }
        });
        let mut ends = [-4.0, depth + 4.0].map(|y| place(rng.random_range(-4.0..4.0), y));
        let [before, after] = [-1.0, depth + 1.0].map(|y| DVec2::from(place(0.0, y)));
        if seed % 5 == 0 {
            ends[1] = place(0.0, depth * 0.7);
        }
        let by_the_middle =
            before.distance(ends[0].into()) + depth + 2.0 + after.distance(ends[1].into());
        ends.rotate_left(rng.random_range(0..2));
        let ours = length_m(&terrain, ends).unwrap_or_else(|| panic!("seed {seed}"));
        assert!(ours < by_the_middle * 1.09, "seed {seed}: {ours} for {by_the_middle}");
    }
}

/// The shortest way past many points on a circle round the end of each wall.
fn taut_length_m(walls: &[Wall], side_m: f64, ends: [Point; 2]) -> Option<f64> {
    const POINTS: u32 = 16;
    let is_clear = |line: [Point; 2]| walls.iter().all(|wall| gap(wall.ends, line) >= 0.25);
    let round = |end: Point| {
        (0..POINTS).map(move |nth| {
            DVec2::from(end) + DVec2::from_angle(TAU * f64::from(nth) / f64::from(POINTS)) * 0.256
        })
    };
    let circles = walls.iter().flat_map(|wall| wall.ends).flat_map(round);
    let free = circles.filter(|it| {
        it.min_element() > 0.0
            && it.max_element() < side_m
            && is_clear([(*it).into(), (*it + 1e-9).into()])
    });
    let points: Vec<DVec2> = ends.map(DVec2::from).into_iter().chain(free).collect();
    let (mut least, mut queue) =
        (vec![f64::INFINITY; points.len()], BinaryHeap::from([Reverse((0, 0))]));
    least[0] = 0.0;
    while let Some(Reverse((_, from))) = queue.pop() {
        if from == 1 {
            return Some(least[1]);
        }
        for to in 0..points.len() {
            let length_m = least[from] + points[from].distance(points[to]);
            if length_m < least[to] - 1e-9 && is_clear([points[from].into(), points[to].into()]) {
                least[to] = length_m;
                queue.push(Reverse(((length_m + points[to].distance(points[1])).to_bits(), to)));
            }
        }
    }
    None
}

#[test]
fn in_a_tangle_of_walls_outdoors_or_in_a_room_a_route_is_about_as_short_as_a_taut_string() {
    const SIDE_M: f64 = 8.0;
    const SEEDS: u64 = 600;
    let mut compared = 0;
    for seed in 0..SEEDS {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let anywhere =
            |rng: &mut Pcg32| DVec2::from([(); 2].map(|()| rng.random_range(0.0..SIDE_M)));
        let mut layout = Layout::new([0.0, 0.0], [SIDE_M; 2]);
        for _ in 0..14 {
            let from = anywhere(rng);
            let way = DVec2::from_angle(rng.random_range(0.0..TAU)) * rng.random_range(1.0..4.0);
            layout.walls.push(fence(from, from + way));
        }
        if seed % 3 == 0 {
            layout.walls.extend(walls_round(&rectangle([0.0, 0.0], [SIDE_M; 2])));
        }
        let terrain = Terrain::new(layout).unwrap();
        let ends = [(); 2].map(|()| {
            let mut spots = std::iter::repeat_with(|| Point::from(anywhere(rng)));
            spots.find(|[x, y]| terrain.check_footing(at(*x, *y), Subject::Start).is_ok()).unwrap()
        });
        if let Some(taut) = taut_length_m(&terrain.layout().walls, SIDE_M, ends) {
            let ours = length_m(&terrain, ends).unwrap_or_else(|| panic!("seed {seed}: no route"));
            // Cells keep up to a metre further from each corner than a string does.
            assert!(ours < taut * 1.25 + 1.5, "seed {seed}: {ours} for {taut}");
            compared += 1;
        }
    }
    assert!(compared > SEEDS / 2, "{compared}");
}

/// The strip is a plank that is laid over the river, or a causeway that two pools leave between them.
#[test]
fn a_narrow_strip_over_slow_ground_is_taken_at_any_angle_and_offset() {
    for seed in 0..60 {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let (width, across) = (rng.random_range(0.3..1.5), rng.random_range(8.0..20.0));
        let (west, overhang) = (rng.random_range(-6.0..6.0), rng.random_range(0.0..30.0));
        let turn = DVec2::from_angle(rng.random_range(0.0..TAU));
        let place = |[x, y]: Point| Point::from(turn.rotate(DVec2::new(x, y)));
        let ground = |from, to, speed| {
            Ground::new(rectangle(from, to).into_iter().map(place).collect::<Vec<_>>(), speed)
        };
        let terrain = field(|layout| {
            layout.grounds = match seed % 2 {
                0 => vec![
                    ground([-80.0, 0.0], [80.0, across], 0.2),
                    ground([west, -overhang], [west + width, across], 1.0),
                ],
                _ => vec![
                    ground([-80.0, 0.0], [west, across], 0.2),
                    ground([west + width, 0.0], [80.0, across], 0.2),
                ],
            }
        });
        let ends = [[0.0, -3.0], [rng.random_range(-6.0..6.0), across + 3.0]];
        let middle = west + width / 2.0;
        let dry_m = across + ends.iter().map(|end| f64::hypot(end[0] - middle, 3.0)).sum::<f64>();
        let [start, goal] = ends.map(place).map(|[x, y]| at(x, y));
        let settings = Settings::default();
        let seconds = route(terrain.plan(start, goal, &settings)).seconds();
        // Ground is sampled once a metre, so a turn at the bank may cut a metre of water, which takes as long as five.
        assert!(
            seconds < (1.1 * dry_m + 5.0) / settings.walk_m_per_s,
            "seed {seed}: {seconds} s for {dry_m} m"
        );
    }
}

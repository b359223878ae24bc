//! Outdoors: the window, the costs, and what is done to a path afterwards.

use sandtable_planner::{Cover, Ground, Pace, Relief, Tree};

use crate::*;

#[test]
fn open_ground_is_one_leg_between_the_exact_ends_at_any_angle() {
    let (start, goal) = (at(0.123, -7.7), at(31.9, 44.456));
    let route = route(field(|_| ()).plan(start, goal, &Settings::default()));
    assert_eq!(route.legs.len(), 1);
    assert_eq!((route.legs[0].from, route.legs[0].to, route.goal), (start, goal, goal));
    let length_m = f64::hypot(goal.x - start.x, goal.y - start.y);
    assert_near(route.cost.total(), length_m / 1.4, 1e-9);
    assert_near(route.seconds(), length_m / 1.4, 1e-9);
    assert_eq!(told(&crate::route(field(|_| ()).plan(start, start, &Settings::default()))), "");
}

#[test]
fn the_window_lies_along_the_line_and_is_at_most_200_wide_at_first() {
    let terrain = Terrain::new(Layout::new([-500.0, -500.0], [500.0, 500.0])).unwrap();
    for (distance_m, size) in
        [(5.0, [26.0, 26.0]), (100.0, [141.0, 141.0]), (225.0, [276.0, 200.0])]
    {
        let (_, survey) = terrain.survey(at(0.0, 0.0), at(0.0, distance_m), &Settings::default());
        let [[a, b, c, _]] = survey.windows[..] else { panic!("{survey:?}") };
        assert_eq!([b[1] - a[1], b[0] - c[0]], size);
        assert!(survey.visited.len() < 4 * distance_m as usize + 10, "only what the search visits");
        assert!(survey.visited.iter().all(|(it, _)| it.x.fract() == 0.0 && it.y.fract() == 0.0));
    }
}

#[test]
fn slow_ground_is_crossed_when_narrow_and_skirted_when_wide() {
    let plan = |half_width: f64, half_length: f64| {
        let mud = Ground::new(
            rectangle([20.5 - half_width, -half_length], [20.5 + half_width, half_length]),
            0.25,
        );
        route(field(|it| it.grounds.push(mud)).plan(
            at(0.0, 0.0),
            at(40.0, 0.0),
            &Settings::default(),
        ))
    };
    assert_eq!(told(&plan(1.0, 25.0)), "walk 40,0");
    assert_near(plan(1.0, 25.0).seconds(), (38.0 + 2.0 * 4.0) / 1.4, 1e-9);
    assert!(plan(10.0, 5.0).legs.iter().any(|leg| leg.to.y.abs() >= 5.0));
    assert!(plan(10.0, 5.0).seconds() < 46.0 / 1.4);
}

#[test]
fn uphill_is_slower_than_downhill_and_its_weight_scales_the_loss() {
    let terrain = field(|it| it.relief = Some(Relief::new([0.0, 0.0], 20.0, 2, vec![0.0, 2.0])));
    let cost = |from: f64, to: f64, weight: f64| {
        let mut settings = Settings::default();
        settings.slope_weight = weight;
        route(terrain.plan(at(from, 0.0), at(to, 0.0), &settings)).cost
    };
    let level_s = f64::hypot(20.0, 2.0) / 1.4;
    assert_near(cost(20.0, 0.0, 1.0).total(), level_s, 1e-9);
    assert_near(cost(0.0, 20.0, 1.0).total(), level_s * 0.35_f64.exp(), 1e-9);
    assert_near(cost(0.0, 20.0, 2.0).slope, 2.0 * cost(0.0, 20.0, 1.0).slope, 1e-9);
    assert_near(cost(0.0, 20.0, 0.0).total(), level_s, 1e-9);
}

#[test]
fn a_steep_slope_is_climbed_in_long_traverses_and_not_cell_by_cell() {
    let ridge = |row: usize| 6.0 * (1.0 - (row as f64 * std::f64::consts::PI / 30.0).cos());
    let heights = (0..31 * 2).map(|it| ridge(it / 2) + (it % 2) as f64 * 0.01).collect();
    let terrain = field(|it| it.relief = Some(Relief::new([0.0, 0.0], 1.0, 2, heights)));
    let route = route(terrain.plan(at(0.3, 0.0), at(2.0, 30.0), &Settings::default()));
    assert!(route.length_m() > 38.0 && route.legs.len() <= 10, "{}", told(&route));
}

/// A lane along y = 0, which a threat far to the north sees wherever its northern wall allows.
/// Each character is a metre of that wall: `#` is high, `-` is low and `.` is a kerb.
fn lane(wall: &str, exposure_weight: f64) -> Route {
    let mut layout = Layout::new([-0.4, -0.9], [wall.len() as f64, 10_000.0]);
    // So wide a body has one row of cells here, in a lane that is no narrow gap.
    layout.body_radius_m = 0.5;
    for (index, mark) in wall.chars().enumerate() {
        let (x, height_m) = (index as f64, [2.0, 1.0, 0.1]["#-.".find(mark).unwrap()]);
        layout.walls.push(Wall::new([x - 0.5, 1.45], [x + 0.5, 1.45]).with_height(height_m));
    }
    let mut settings = watched_from(&[at(5.0, 9_000.0)]);
    settings.exposure_weight = exposure_weight;
    route(Terrain::new(layout).unwrap().plan(
        at(0.0, 0.0),
        at(wall.len() as f64 - 1.0, 0.0),
        &settings,
    ))
}

#[test]
fn exposure_is_nearly_free_at_first_and_rises_to_fifty_times() {
    let extra_m = |wall: &str, weight| lane(wall, weight).cost.exposure * 1.4;
    assert_near(extra_m("##..##", 1.0), 0.2 + 0.5, 1e-9);
    assert_near(extra_m("##..#..##", 1.0), 1.4, 1e-9);
    assert_near(extra_m("#.........#", 1.0) - extra_m("#........#", 1.0), 49.0, 1e-9);
    assert_near(extra_m("##..##", 10.0), 7.0, 1e-9);
    assert_near(extra_m("##--##", 1.0), 2.0 * 1.8, 1e-9);
    assert_near(extra_m("#-..#", 1.0), 1.8 + 11.0 + 24.0, 1e-9);
    assert_eq!(extra_m("#....----#", 0.0), 0.0);
}

#[test]
fn exposed_and_prone_stretches_grow_by_a_node() {
    assert_eq!(told(&lane("####...####", 1.0)), "walk 3,0; rush 7,0; walk 10,0");
    assert_eq!(told(&lane("####---####", 1.0)), "walk 3,0; crawl 7,0; walk 10,0");
    assert_eq!(told(&lane("####---####", 0.0)), "walk 3,0; rush 7,0; walk 10,0");
}

#[test]
fn a_short_stretch_between_crawls_is_crawled_but_less_readily_when_exposed() {
    assert_eq!(told(&lane("--#####--", 1.0)), "crawl 8,0");
    assert_eq!(told(&lane("--######--", 1.0)), "crawl 2,0; walk 7,0; crawl 9,0");
    assert!(lane("--..--", 1.0).legs.iter().all(|leg| leg.pace == Pace::Crawl));
    assert!(told(&lane("--.....--", 1.0)).contains("crawl 2,0; rush 6,0; crawl"));
}

#[test]
fn a_crawl_keeps_within_its_cover_and_does_not_weave_along_the_edge() {
    let terrain = field(|it| it.obstacles.push(block([3.0, -3.0], [3.5, 2.0], 1.2)));
    let route =
        route(terrain.plan(at(6.0, 2.0), at(36.0, 12.0), &watched_from(&[at(-20.0, -5.0)])));
    let seen = route.legs.iter().filter(|it| it.pace == Pace::Crawl && it.is_exposed);
    assert!(seen.map(|it| it.length_m).sum::<f64>() < 2.0, "{}", told(&route));
}

#[test]
fn visited_cells_are_tested_standing_then_prone() {
    let terrain = field(|it| {
        it.walls.push(Wall::new([-1.5, 0.5], [1.5, 0.5]).with_height(2.0));
        it.walls.push(Wall::new([1.5, 0.5], [4.5, 0.5]).with_height(1.0));
    });
    let (_, survey) = terrain.survey(at(0.0, 0.0), at(8.0, 0.0), &watched_from(&[at(3.0, 90.0)]));
    let cover = |x| survey.visited.iter().find(|(it, _)| *it == at(x, 0.0)).unwrap().1;
    assert_eq!([1.0, 3.0, 6.0].map(cover), [Cover::Concealed, Cover::Prone, Cover::Exposed]);
}

#[test]
fn a_threat_sees_no_further_than_its_range() {
    let mut settings = watched_from(&[at(5.0, 50.0)]);
    let plan = |settings: &Settings| {
        told(&route(field(|_| ()).plan(at(0.0, 0.0), at(10.0, 0.0), settings)))
    };
    assert_eq!(plan(&settings), "rush 10,0");
    settings.threats[0].range_m = 40.0;
    assert_eq!(plan(&settings), "walk 10,0");
}

#[test]
fn what_fits_a_cell_is_ignored_unless_it_is_part_of_a_row() {
    let plan =
        |terrain: Terrain| route(terrain.plan(at(0.0, 0.0), at(10.0, 0.0), &Settings::default()));
    let lone = field(|it| {
        it.trees.push(Tree::new([3.0, 0.0]));
        it.obstacles.push(block([6.0, -0.5], [7.0, 0.5], 1.0));
    });
    assert_eq!(told(&plan(lone)), "walk 10,0");
    let row = field(|it| it.trees.extend([-0.8, 0.0, 0.8].map(|y| Tree::new([5.0, y]))));
    assert!(plan(row).legs.iter().any(|leg| leg.to.y.abs() > 1.2));
    assert!(
        plan(field(|it| it.obstacles.push(block([6.0, -0.8], [7.0, 0.8], 0.0)))).legs.len() > 1
    );
}

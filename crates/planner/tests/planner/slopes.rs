//! Relaxed paths on hills, and ground that is too steep.

use std::f64::consts::PI;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_planner::Relief;

use crate::*;

fn shaped(height: impl Fn(f64, f64) -> f64) -> Terrain {
    let heights =
        (0..201 * 201).map(|it| height(f64::from(it % 201) - 100.0, f64::from(it / 201) - 100.0));
    field(|it| it.relief = Some(Relief::new([-100.0, -100.0], 1.0, 201, heights.collect())))
}

#[test]
fn a_steep_hill_is_climbed_in_a_few_long_traverses_that_cost_little_more_than_the_zigzag_of_cells()
{
    for seed in 0..12 {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let (radius, bearing) = (rng.random_range(30.0..70.0), rng.random_range(0.0..2.0 * PI));
        let top = radius * rng.random_range(0.35..0.6);
        let terrain =
            shaped(|x, y| top * (1.0 + (f64::hypot(x, y) / radius * PI).min(PI).cos()) / 2.0);
        let mut settings = Settings::default();
        settings.slope_weight = rng.random_range(1.0..8.0);
        let [start, goal] =
            [at((radius * bearing.cos()).round(), (radius * bearing.sin()).round()), at(1.0, 0.0)];
        let route = route(terrain.plan(start, goal, &settings));
        let zigzag_s = exact::least_s(&terrain, start, goal, &settings, 1).unwrap();
        assert!(route.legs.len() <= 10, "seed {seed}: {}", told(&route));
        assert!(
            exact::route_s(&terrain, &route, &settings) < zigzag_s * 1.15,
            "seed {seed}: {}",
            told(&route)
        );
    }
}

#[test]
fn a_cliff_is_passed_by_its_ramp_and_without_one_there_is_no_route() {
    let cliff = |has_a_ramp: bool| {
        shaped(move |x, y| {
            let run_m = if has_a_ramp && (30.0..=40.0).contains(&x) { 30.0 } else { 2.0 };
            10.0 * (0.5 + y / run_m).clamp(0.0, 1.0)
        })
    };
    let (foot, top, mut settings) = (at(0.0, -20.0), at(0.0, 20.0), Settings::default());
    for [start, goal] in [[foot, top], [top, foot]] {
        let round = route(cliff(true).plan(start, goal, &settings));
        assert!(round.legs.iter().any(|leg| leg.to.x >= 30.0), "{}", told(&round));
        assert_eq!(reason(cliff(false).plan(start, goal, &settings)), NoRoute::TooSteep);
    }
    assert_eq!(reason(cliff(true).plan(foot, at(0.0, 0.0), &settings)), NoRoute::TooSteep);
    settings.steepest_degrees = 90.0;
    assert_eq!(route(cliff(false).plan(top, foot, &settings)).legs.len(), 1);
}

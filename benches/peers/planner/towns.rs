//! Plans across random towns, beside a planner that is written the plain way.

use std::f64::consts::TAU;

use glam::DVec2;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_planner::{Layout, Outcome, Position, Route, Settings, Terrain, Threat, Wall};

use super::naive::{self, COLUMNS, ROWS, Scene};
use crate::timing::{best_of, figure, timed};

const TOWNS: u64 = 40;
const BUILDINGS: usize = 60;
const LOW_WALLS: usize = 60;
/// Between these two, the planner's window has exactly the cells of the map.
const ENDS: [DVec2; 2] = [DVec2::new(25.0, 100.0), DVec2::new(224.0, 100.0)];

fn town(seed: u64) -> Scene {
    let luck = &mut Pcg32::seed_from_u64(seed);
    let anywhere = |luck: &mut Pcg32| {
        DVec2::from([COLUMNS, ROWS].map(|it| luck.random_range(0.0..it as f64 - 1.0)))
    };
    let threats = [(); 3].map(|()| anywhere(luck));
    let mut walls = Vec::new();
    while walls.len() < 4 * BUILDINGS + LOW_WALLS {
        let (middle, along) = (anywhere(luck), DVec2::from_angle(luck.random_range(0.0..TAU)));
        let is_building = walls.len() < 4 * BUILDINGS;
        let half = match is_building {
            true => DVec2::from([(); 2].map(|()| luck.random_range(3.0..9.0))),
            false => DVec2::new(luck.random_range(1.0..4.0), 0.0),
        };
        // Nobody is built over.
        if ENDS.iter().chain(&threats).any(|it| it.distance(middle) < half.length() + 1.0) {
            continue;
        }
        let corners = [[-1.0, -1.0], [1.0, -1.0], [1.0, 1.0], [-1.0, 1.0]]
            .map(|it| (middle + along.rotate(half * DVec2::from(it))).to_array());
        let side = |nth: usize| Wall::new(corners[nth], corners[(nth + 1) % 4]);
        match is_building {
            true => walls.extend((0..4).map(side)),
            false => walls.push(side(0).with_height(1.0)),
        }
    }
    Scene { walls, threats, ends: ENDS }
}

fn prepare(scene: &Scene) -> (Terrain, Settings) {
    let mut layout = Layout::new([-0.5; 2], [COLUMNS, ROWS].map(|it| it as f64 - 0.5));
    layout.walls.clone_from(&scene.walls);
    let mut settings = Settings::default();
    // The plain planner only walks.
    settings.vaulting_s = None;
    settings.threats.extend(scene.threats.map(|it| Threat::new(Position::new(it.x, it.y))));
    (Terrain::new(layout).unwrap(), settings)
}

fn plan((terrain, settings): &(Terrain, Settings)) -> Route {
    let [start, goal] = ENDS.map(|it| Position::new(it.x, it.y));
    match terrain.plan(start, goal, settings) {
        Outcome::Route(route) => route,
        other => panic!("{other:?}"),
    }
}

pub fn measure() {
    let scenes: Vec<Scene> = (0..TOWNS).map(town).collect();
    let prepared: Vec<_> = scenes.iter().map(prepare).collect();
    let (mut costs, mut routes) = (Vec::new(), Vec::new());
    // The peer starts from bare walls, so the making of our index counts.
    let [naive_s, ours_s, again_s] = best_of(
        5,
        [
            &mut || timed(|| costs = scenes.iter().map(naive::cost::<1>).collect()).0,
            &mut || timed(|| routes = scenes.iter().map(|it| plan(&prepare(it))).collect()).0,
            &mut || timed(|| prepared.iter().map(plan).collect::<Vec<_>>()).0,
        ],
    );
    let mut excess = 0.0;
    for ((scene, route), naive) in scenes.iter().zip(&routes).zip(costs) {
        // Given a label for each run, the peer finds our cost, unless we take a gap that its cells miss.
        let (ours, exact) = (route.cost.total(), naive::cost::<{ naive::RUNS }>(scene));
        assert!(ours < exact + 1e-6 && naive > ours - 1e-6, "{ours} {exact} {naive}");
        excess += (naive / ours - 1.0) * 100.0 / TOWNS as f64;
    }
    let [naive_ms, ours_ms, again_ms] =
        [naive_s, ours_s, again_s].map(|it| it * 1e3 / TOWNS as f64);
    println!("town: naive {naive_ms:.2} ms a plan, and its routes cost {excess:.1}% more");
    println!("town: ours {ours_ms:.2} ms from bare walls, and {again_ms:.2} ms for a further plan");
    figure("naive_vs_tactical", naive_s / ours_s);
}

//! The search against a plain Dijkstra over (node, run), on graphs with buildings in them.

use std::cmp::Reverse;
use std::collections::{BTreeSet, BinaryHeap};

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use super::*;
use crate::search::{ExposedRun, Graph, Node, Steps};
use crate::{Door, DoorState, Ground, Layout, Obstacle, Stairs, Threat, Wall};

struct Plain {
    queue: BinaryHeap<Reverse<(u64, Node, ExposedRun)>>,
    so_far: f64,
}

impl Steps for Plain {
    fn make_room(&mut self, _: usize) {}
    fn may_help(&self, _: Node, _: ExposedRun, _: f64) -> bool {
        true
    }

    fn offer(&mut self, _: &impl Graph, to: Node, run: ExposedRun, cost: f64) {
        self.queue.push(Reverse(((self.so_far + cost).to_bits(), to, run)));
    }
}

fn dijkstra(graph: &mut RouteGraph, first_run: ExposedRun) -> Option<f64> {
    let mut plain = Plain { queue: [Reverse((0, graph.start(), first_run))].into(), so_far: 0.0 };
    let mut settled = BTreeSet::new();
    while let Some(Reverse((bits, node, run))) = plain.queue.pop() {
        plain.so_far = f64::from_bits(bits);
        if graph.is_goal(node) {
            return Some(plain.so_far);
        }
        if settled.insert((node, run)) {
            graph.expand(node, run, &mut plain);
        }
    }
    None
}

fn two_storeys(rng: &mut Pcg32) -> Layout {
    let mut layout = Layout::new([0.0, 0.0], [40.0, 40.0]);
    let corners = [[14.0, 10.0], [26.0, 10.0], [26.0, 30.0], [14.0, 30.0]];
    for floor in 0..2 {
        for side in 0..4 {
            layout.walls.push(Wall::new(corners[side], corners[(side + 1) % 4]).on_floor(floor));
        }
        for x in [14.0, 26.0] {
            let y = rng.random_range(11.0..27.0);
            let state = if rng.random() { DoorState::Open } else { DoorState::Shut };
            layout.doors.push(Door::new([x, y], [x, y + 1.5], state).on_floor(floor));
        }
    }
    layout.stairs.push(Stairs::new([16.0, 29.0], [21.0, 29.0]));
    for _ in 0..40 {
        let [x, y] = [(); 2].map(|()| rng.random_range(5.0..33.0));
        let outline = vec![[x, y], [x + 2.0, y + 0.3], [x + 0.5, y + 1.0]];
        let obstacle = Obstacle::new(outline, if rng.random() { 1.0 } else { 2.0 });
        layout.obstacles.push(obstacle.on_floor(rng.random_range(0..2)));
    }
    layout
}

#[test]
fn through_doors_and_up_stairs_the_cost_is_that_of_a_plain_dijkstra() {
    let mut found = 0;
    for seed in 0..30 {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let terrain = Terrain::new(two_storeys(rng)).unwrap();
        let mut anywhere =
            || Position::new(rng.random_range(0.0..40.0), rng.random_range(0.0..40.0));
        let settings = Settings {
            threats: vec![Threat::new(anywhere()), Threat::new(anywhere())],
            ..Settings::default()
        };
        let start = Position::new(2.0, anywhere().y);
        let goal = if seed % 2 == 0 {
            Position::new(38.0, 20.0)
        } else {
            Position::new(20.0, 15.0).on_floor(1)
        };
        let cost_model = CostModel::new(&terrain, &settings);
        let first = Window::between(&terrain.fixed, start.at(), goal.at());
        let whole_map = std::iter::successors(first, |window| window.widened()).last().unwrap();
        let grid = Grid::window(&terrain.fixed, whole_map, 1 + goal.floor);
        let least = dijkstra(
            &mut RouteGraph::new(&cost_model, grid, start, Objective::Reach(goal)),
            cost_model.first_run(&cost_model.step_to(start)),
        );
        match terrain.plan(start, goal, &settings) {
            Outcome::Route(route) => {
                assert!((route.cost.total() - least.unwrap()).abs() < 1e-9, "seed {seed}");
                found += 1;
            }
            _ => assert_eq!(least, None, "seed {seed}"),
        }
    }
    assert!(found > 20, "{found}");
}

/// Long halls cross the rim of the first window, and may be the only cheap way over slow ground.
#[test]
fn a_way_out_of_the_window_and_back_through_a_building_is_not_missed() {
    let mut indoors = 0;
    for seed in 0..40 {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let mut layout = Layout::new([-60.0, -60.0], [60.0, 60.0]);
        let (east, far) = (rng.random_range(2.0..6.0), rng.random_range(15.0..50.0));
        let corners = [[-east, 2.0], [far, 2.0], [far, 8.0], [-east, 8.0]];
        layout.walls.extend((0..4).map(|side| Wall::new(corners[side], corners[(side + 1) % 4])));
        layout.doors.push(Door::new([far - 2.0, 2.0], [far - 1.0, 2.0], DoorState::Shut));
        layout.doors.push(Door::new([0.0, 8.0], [1.0, 8.0], DoorState::Open));
        let marsh = vec![[-60.0, 2.0], [-east, 2.0], [-east, 8.0], [-60.0, 8.0]];
        layout.grounds.push(Ground::new(marsh, rng.random_range(0.02..0.3)));
        let (terrain, settings) = (Terrain::new(layout).unwrap(), Settings::default());
        let mut ends = [-2.0, 11.0].map(|y| Position::new(rng.random_range(-3.0..3.0), y));
        ends.rotate_left(seed as usize % 2);
        let [start, goal] = ends;

        let cost_model = CostModel::new(&terrain, &settings);
        let first = Window::between(&terrain.fixed, start.at(), goal.at());
        let whole_map = std::iter::successors(first, |window| window.widened()).last().unwrap();
        let grid = Grid::window(&terrain.fixed, whole_map, 1 + goal.floor);
        let least =
            dijkstra(&mut RouteGraph::new(&cost_model, grid, start, Objective::Reach(goal)), 0)
                .unwrap();
        let Outcome::Route(route) = terrain.plan(start, goal, &settings) else {
            panic!("seed {seed}")
        };
        assert!((route.cost.total() - least).abs() < 1e-9, "seed {seed}");
        indoors += usize::from(route.legs.iter().any(|leg| leg.action != Action::Move));
    }
    assert!(indoors >= 5, "{indoors}");
}

//! Seeded random maps, against a reference that shares nothing with the planner but sight lines.

use std::cell::RefCell;
use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, BinaryHeap};

use glam::DVec2;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_planner::Posture::{Prone, Standing};
use sandtable_planner::{Action, Ground, Relief, Subject, Way};

use crate::*;

fn scatter(rng: &mut Pcg32, walls: usize) -> Layout {
    let mut layout = Layout::new([0.0, 0.0], [44.0, 44.0]);
    for _ in 0..walls {
        let from = DVec2::new(rng.random_range(0.0..44.0), rng.random_range(0.0..44.0));
        let to = from + DVec2::from_angle(rng.random_range(0.0..6.3)) * rng.random_range(1.0..9.0);
        let height_m = if rng.random_bool(0.3) { 1.0 } else { 2.5 };
        layout.walls.push(Wall::new(from.into(), to.into()).with_height(height_m));
    }
    let heights = (0..36).map(|_| rng.random_range(0.0..2.0)).collect();
    layout.relief = rng.random_bool(0.5).then(|| Relief::new([0.0, 0.0], 9.0, 6, heights));
    layout.grounds.push(Ground::new(vec![[9.0, 7.0], [33.0, 15.0], [18.0, 31.0]], 0.6));
    layout
}

/// Leaves only walls with over 2 m between them, so that no route has a gap to squeeze through.
fn thin_out(layout: &mut Layout) {
    let mut kept: Vec<Wall> = Vec::new();
    for wall in std::mem::take(&mut layout.walls) {
        let is_inland = wall.ends.iter().flatten().all(|it| (2.0..42.0).contains(it));
        if is_inland && kept.iter().all(|other| gap(other.ends, wall.ends) > 2.0) {
            kept.push(wall);
        }
    }
    layout.walls = kept;
}

fn free_spot(terrain: &Terrain, rng: &mut Pcg32) -> Position {
    let mut spots =
        std::iter::repeat_with(|| at(rng.random_range(0.0..44.0), rng.random_range(0.0..44.0)));
    spots.find(|it| terrain.check_footing(*it, Subject::Start).is_ok()).unwrap()
}

/// The least distance between two segments.
pub fn gap(a: [Point; 2], b: [Point; 2]) -> f64 {
    let [a, b] = [a, b].map(|it| it.map(DVec2::from));
    let side = |[from, to]: [DVec2; 2], point: DVec2| (to - from).perp_dot(point - from);
    let distance =
        |[from, to]: [DVec2; 2], point: DVec2| {
            point.distance(from.lerp(
                to,
                ((point - from).dot(to - from) / from.distance_squared(to)).clamp(0.0, 1.0),
            ))
        };
    if side(a, b[0]) * side(a, b[1]) < 0.0 && side(b, a[0]) * side(b, a[1]) < 0.0 {
        return 0.0;
    }
    [distance(a, b[0]), distance(a, b[1]), distance(b, a[0]), distance(b, a[1])]
        .into_iter()
        .fold(f64::MAX, f64::min)
}

const WAYS: [(i32, i32); 8] =
    [(1, 0), (1, 1), (0, 1), (-1, 1), (-1, 0), (-1, -1), (0, -1), (1, -1)];

/// Dijkstra over (cell, run length) on the whole map, by the rules of docs/planner.md. With
/// `has_one_label` it keeps only the cheapest way to each cell, as the paper does.
fn reference(
    terrain: &Terrain,
    ends: [Position; 2],
    settings: &Settings,
    has_one_label: bool,
) -> Option<f64> {
    let [start, goal] = ends.map(|it| DVec2::from(it.point()));
    let along = (goal - start).normalize();
    let middle = |(column, row): (i32, i32)| {
        start + along * f64::from(column) + along.perp() * f64::from(row)
    };
    let is_clear = |from: DVec2, to: DVec2| {
        let [least, greatest] = terrain.layout().extent.map(DVec2::from);
        let is_on_the_map = to.cmpge(least).all() && to.cmple(greatest).all();
        is_on_the_map
            && terrain
                .layout()
                .walls
                .iter()
                .all(|it| gap(it.ends, [from.into(), to.into()]) >= 0.25)
    };
    let speed_at = |to: DVec2| {
        terrain.ground_at(at(to.x, to.y)).map_or(1.0, |it| terrain.layout().grounds[it].speed)
    };
    let known = RefCell::new(BTreeMap::new());
    let hidden_at = |to: DVec2| {
        let is_hidden = |posture| {
            settings
                .threats
                .iter()
                .all(|it| !terrain.can_see(it.eyes, at(to.x, to.y).eyes(posture)))
        };
        *known.borrow_mut().entry((to.x.to_bits(), to.y.to_bits())).or_insert_with(|| {
            match [Standing, Prone].map(is_hidden) {
                [true, _] => Some(Standing),
                [false, hides] => hides.then_some(Prone),
            }
        })
    };
    let price = |from: DVec2, to: DVec2, run: usize| {
        let rise = terrain.elevation(to.into()) - terrain.elevation(from.into());
        let level = from.distance(to).hypot(rise) / (1.4 * speed_at(to));
        let uphill = level * ((3.5 * (rise / from.distance(to)).clamp(0.0, 1.0)).exp() - 1.0);
        let (extra, run) = match hidden_at(to) {
            Some(Standing) => (0.0, 0),
            Some(_) => (1.8, 4),
            None => {
                let run = (run + if from.distance(to) > 1.5 { 2 } else { 1 }).min(7);
                (
                    settings.exposure_weight
                        * ([1.2, 1.5, 3.0, 6.0, 12.0, 25.0, 50.0][run - 1] - 1.0),
                    run,
                )
            }
        };
        (level + uphill * settings.slope_weight + (level + uphill) * extra, run)
    };
    // A knight's move passes two cells. They must be on a slope, and be like the one that it reaches.
    let knights_moves = |cell: (i32, i32)| {
        (0..8).filter_map(move |way| {
            let [a, b] = [way, (way + 1) % 8].map(|it| WAYS[it]);
            let next = (cell.0 + a.0 + b.0, cell.1 + a.1 + b.1);
            let (from, to, passed) = (
                middle(cell),
                middle(next),
                [a, b].map(|it| middle((cell.0 + it.0, cell.1 + it.1))),
            );
            let slopes = |it: &DVec2| {
                (terrain.elevation((*it).into()) - terrain.elevation(from.into())).abs() > 0.1
            };
            let is_alike = |it: &DVec2| {
                is_clear(from, *it)
                    && is_clear(*it, to)
                    && (speed_at(*it), hidden_at(*it)) == (speed_at(to), hidden_at(to))
            };
            (passed.iter().any(slopes) && passed.iter().all(is_alike)).then_some(Some(next))
        })
    };
    let is_seen =
        |posture| settings.threats.iter().any(|it| terrain.can_see(it.eyes, ends[0].eyes(posture)));
    let first_run = if is_seen(Standing) && !is_seen(Prone) { 4 } else { 0 };
    let (mut queue, mut settled) =
        (BinaryHeap::from([Reverse((0, Some((0, 0)), first_run))]), BTreeSet::new());
    while let Some(Reverse((bits, cell, run))) = queue.pop() {
        let so_far = f64::from_bits(bits);
        let Some(cell) = cell else { return Some(so_far) };
        if !settled.insert((cell, if has_one_label { 0 } else { run })) {
            continue;
        }
        let around = WAYS.into_iter().map(|it| Some((cell.0 + it.0, cell.1 + it.1)));
        let reach = if cell == (0, 0) { 2.3 } else { 1.5 };
        let steps = around.chain((middle(cell).distance(goal) <= reach).then_some(None));
        let steps = steps.filter(|next| is_clear(middle(cell), next.map_or(goal, middle)));
        for next in steps.chain(knights_moves(cell)) {
            let (cost, run) = price(middle(cell), next.map_or(goal, middle), run);
            queue.push(Reverse(((so_far + cost).to_bits(), next, run)));
        }
    }
    None
}

#[test]
#[ignore = "tries many generated cases"]
fn the_cost_is_that_of_a_plain_dijkstra_over_cell_and_run_length() {
    let (mut compared, mut one_label_misses) = (0, 0);
    for seed in 0..90 {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let mut layout = scatter(rng, 90);
        thin_out(&mut layout);
        let terrain = Terrain::new(layout).unwrap();
        let [start, goal, threats @ ..] = [(); 4].map(|()| free_spot(&terrain, rng));
        let mut settings = watched_from(&threats);
        (settings.exposure_weight, settings.slope_weight) =
            (rng.random_range(0.2..3.0), rng.random_range(0.0..5.0));
        // The reference only walks.
        settings.vaulting_s = None;
        let ours = match terrain.plan(start, goal, &settings) {
            Outcome::Route(route) => Some(route.cost.total()),
            _ => None,
        };
        match (ours, reference(&terrain, [start, goal], &settings, false)) {
            (Some(ours), Some(least)) => {
                assert!((ours / least - 1.0).abs() < 1e-9, "seed {seed}: {ours} for {least}");
                compared += 1;
                one_label_misses += usize::from(
                    reference(&terrain, [start, goal], &settings, true).unwrap() > least + 1e-6,
                );
            }
            (ours, least) => assert_eq!(ours, least, "seed {seed}"),
        }
    }
    assert!(
        compared >= 80 && one_label_misses >= 10,
        "{compared} compared, {one_label_misses} hard"
    );
}

#[test]
fn among_gaps_the_cost_is_never_above_that_of_the_cells_alone() {
    let mut cheaper = 0;
    for seed in 0..40 {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let terrain = Terrain::new(scatter(rng, 40)).unwrap();
        let [start, goal, threat] = [(); 3].map(|()| free_spot(&terrain, rng));
        let settings = watched_from(&[threat]);
        if let Some(least) = reference(&terrain, [start, goal], &settings, false) {
            let ours = route(terrain.plan(start, goal, &settings)).cost.total();
            assert!(ours < least + 1e-9, "seed {seed}: {ours} for {least}");
            cheaper += usize::from(ours < least - 1e-9);
        }
    }
    assert!(cheaper > 5, "{cheaper}");
}

#[test]
fn a_bridge_is_taken_whenever_that_is_cheapest_however_far_aside_it_lies() {
    let mut outside = 0;
    for seed in 0..40 {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let mut layout = Layout::new([-70.0, -15.0], [70.0, 30.0]);
        let (width, bridge) = (rng.random_range(4.0..16.0), rng.random_range(-65.0..60.0));
        let river = rectangle([-70.0, 2.0], [70.0, 2.0 + width]);
        layout.grounds.push(Ground::new(river, rng.random_range(0.02..0.2)));
        let road = rectangle([bridge, 2.0], [bridge + rng.random_range(2.0..5.0), 2.0 + width]);
        layout.grounds.push(Ground::new(road, 1.0));
        let heights = (0..32).map(|_| rng.random_range(0.0..2.0)).collect();
        layout.relief = (seed % 2 == 0).then(|| Relief::new([-70.0, -15.0], 20.0, 8, heights));
        let terrain = Terrain::new(layout).unwrap();
        let ends = [0.0, 4.0 + width].map(|y| at(rng.random_range(-5.0..5.0), y));
        let route = route(terrain.plan(ends[0], ends[1], &Settings::default()));
        let least = reference(&terrain, ends, &Settings::default(), false).unwrap();
        assert!(
            (route.cost.total() / least - 1.0).abs() < 1e-9,
            "seed {seed}: {route:?} for {least}"
        );
        outside += usize::from(route.legs.iter().any(|leg| leg.to.x.abs() > 25.0));
    }
    assert!((5..35).contains(&outside), "{outside}");
}

/// A building at any angle, with two rooms, three doors and some furniture.
fn add_building(layout: &mut Layout, rng: &mut Pcg32) {
    let origin = DVec2::new(rng.random_range(12.0..32.0), rng.random_range(12.0..32.0));
    let turn = DVec2::from_angle(rng.random_range(0.0..6.3));
    let place = |x, y| Point::from(origin + turn.rotate(DVec2::new(x, y)));
    layout.walls.extend(walls_round(&[
        place(-6.0, -4.0),
        place(6.0, -4.0),
        place(6.0, 4.0),
        place(-6.0, 4.0),
    ]));
    layout.walls.push(Wall::new(place(0.0, -4.0), place(0.0, 4.0)));
    for x in [-6.0, 0.0, 6.0] {
        let y = rng.random_range(-4.0..3.0);
        layout.doors.push(Door::new(place(x, y), place(x, y + 0.9), DoorState::Shut));
        let (x, y) = (rng.random_range(-5.0..4.0), rng.random_range(-3.0..2.0));
        layout.obstacles.push(Obstacle::new(
            vec![place(x, y), place(x + 2.0, y), place(x + 1.0, y + 1.5)],
            1.0,
        ));
    }
}

#[test]
fn no_leg_touches_a_wall_and_every_door_and_vault_is_announced() {
    let (mut routes, mut doors) = (0, 0);
    for seed in 0..300 {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let mut layout = scatter(rng, if seed % 3 == 0 { 110 } else { 25 });
        add_building(&mut layout, rng);
        let mut terrain = Terrain::new(layout).unwrap();
        let [start, goal, threat] = [(); 3].map(|()| free_spot(&terrain, rng));
        let Outcome::Route(route) = terrain.plan(start, goal, &watched_from(&[threat])) else {
            continue;
        };
        let mut here = start;
        for leg in &route.legs {
            if let Action::GoThroughDoor(door) = leg.action {
                terrain.set_door(door, DoorState::Open);
                doors += 1;
            }
            assert_eq!(std::mem::replace(&mut here, leg.to), leg.from);
            let is_vaulted = |wall: usize| {
                leg.action == Action::Vault && terrain.layout().walls[wall].height_m == Some(1.0)
            };
            let [from, to] = [leg.from, leg.to];
            let walked =
                if leg.action == Action::Vault { [[from; 2], [to; 2]] } else { [[from, to]; 2] };
            for [from, to] in walked {
                assert_eq!(terrain.way(from, to.point()), Way::Clear, "seed {seed}: {leg:?}");
            }
            for (_, wall) in terrain.wall_pieces().filter(|(wall, _)| !is_vaulted(*wall)) {
                assert!(
                    gap(wall, [leg.from.point(), leg.to.point()]) > 0.25 - 1e-6,
                    "seed {seed}: {leg:?}"
                );
            }
        }
        assert_eq!(here, goal);
        assert!(!route.is_guided, "seed {seed}: cells and gaps hold every route of a small map");
        routes += 1;
    }
    assert!(routes > 230 && doors > 50, "{routes} routes, {doors} doors");
}

#[test]
fn a_straightened_concealed_leg_stays_out_of_sight() {
    let mut checked = 0;
    for seed in 0..60 {
        let rng = &mut Pcg32::seed_from_u64(seed);
        let terrain = Terrain::new(scatter(rng, 30)).unwrap();
        let [start, goal, threat] = [(); 3].map(|()| free_spot(&terrain, rng));
        let Outcome::Route(route) = terrain.plan(start, goal, &watched_from(&[threat])) else {
            continue;
        };
        for leg in route.legs.iter().filter(|it| !it.is_exposed && it.length_m > 3.0) {
            // A sliver of sight may pass between two cells, but never one as wide as a cell's diagonal.
            let (from, to) = (DVec2::from(leg.from.point()), DVec2::from(leg.to.point()));
            let points =
                (0..).map(|it| f64::from(it) / 10.0).take_while(|it| *it < from.distance(to));
            let points = points.map(|it| from.move_towards(to, it));
            let seen: Vec<bool> = points
                .map(|it| terrain.can_see(threat.eyes(Standing), at(it.x, it.y).eyes(leg.posture)))
                .collect();
            assert!(
                !seen.windows(15).any(|it| it.iter().all(|seen| *seen)),
                "seed {seed}: {leg:?}"
            );
            checked += 1;
        }
    }
    assert!(checked > 50, "{checked}");
}

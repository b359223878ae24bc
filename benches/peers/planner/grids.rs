//! Shortest paths on the Moving AI maps, beside the A* of the `pathfinding` crate.

use std::path::Path;

use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;
use sandtable_planner::TileMap;

use super::WAYS;
use crate::timing::{best_of, figure, timed};

const FOLDER: &str = "../shared/movingai";
const MAPS: [&str; 4] = ["Berlin_0_256", "den520d", "16room_000", "maze512-8-0"];
const QUERIES: usize = 100;
/// Of a straight step and of a diagonal one. They are the planner's own, so both meet the same ties.
const COSTS: [u32; 2] = [470_832, 665_857];

type Tile = (u16, u16);

struct Map {
    name: String,
    columns: u16,
    is_free: Vec<bool>,
    /// Each with its published length, if it has one.
    queries: Vec<(Tile, Tile, Option<f64>)>,
}

impl Map {
    fn read(name: &str) -> Self {
        let read = |ending| std::fs::read_to_string(format!("{FOLDER}/{name}.{ending}")).unwrap();
        let (map, scenarios) = (read("map"), read("map.scen"));
        let rows: Vec<&str> = map.lines().skip(4).collect();
        let lines: Vec<&str> = scenarios.lines().skip(1).collect();
        let query = |nth: usize| {
            let fields: Vec<&str> = lines[nth * lines.len() / QUERIES].split('\t').collect();
            let tile = |at: usize| (fields[at].parse().unwrap(), fields[at + 1].parse().unwrap());
            (tile(4), tile(6), Some(fields[8].trim().parse().unwrap()))
        };
        Self {
            name: name.to_owned(),
            columns: rows[0].len() as u16,
            is_free: rows.iter().flat_map(|it| it.bytes()).map(|it| b".GS".contains(&it)).collect(),
            queries: (0..QUERIES).map(query).collect(),
        }
    }

    /// Blocks of up to 24 tiles to a side, strewn over about a third of it.
    fn generate(side: u16) -> Self {
        let (luck, across) = (&mut Pcg32::seed_from_u64(side.into()), usize::from(side));
        let mut is_free = vec![true; across * across];
        for _ in 0..across * across / 400 {
            let [west, south] = [(); 2].map(|()| luck.random_range(0..across));
            let [east, north] = [west, south].map(|it| across.min(it + luck.random_range(1..=24)));
            (south..north).for_each(|row| is_free[row * across..][west..east].fill(false));
        }
        let mut tile = || loop {
            let index = luck.random_range(0..is_free.len());
            if is_free[index] {
                break ((index % across) as u16, (index / across) as u16);
            }
        };
        let queries = (0..QUERIES).map(|_| (tile(), tile(), None)).collect();
        Self { name: format!("generated-{side}"), columns: side, is_free, queries }
    }

    fn rows(&self) -> u16 {
        (self.is_free.len() / usize::from(self.columns)) as u16
    }

    fn is_free(&self, column: i32, row: i32) -> bool {
        (0..self.columns.into()).contains(&column)
            && (0..self.rows().into()).contains(&row)
            && self.is_free[(row * i32::from(self.columns) + column) as usize]
    }

    /// For each tile, a bit for each way that cuts no corner.
    fn exits(&self) -> Vec<u8> {
        let columns = i32::from(self.columns);
        let exits = |tile: i32| {
            let (x, y) = (tile % columns, tile / columns);
            let is_open = |[across, down]: [i32; 2]| {
                self.is_free(x + across, y + down)
                    && self.is_free(x + across, y)
                    && self.is_free(x, y + down)
            };
            (0..8).map(|way| u8::from(is_open(WAYS[way])) << way).sum()
        };
        (0..self.is_free.len() as i32).map(exits).collect()
    }
}

/// Like ours, it has its exits worked out beforehand, and allocates nothing to list them.
fn peers_length(exits: &[u8], columns: u32, from: Tile, to: Tile) -> Option<f64> {
    let [start, goal] = [from, to].map(|(x, y)| u32::from(y) * columns + u32::from(x));
    let offsets = &WAYS.map(|[across, down]| down * columns as i32 + across);
    let successors = |&tile: &u32| {
        let exits = exits[tile as usize];
        let ways = (0..8).filter(move |way| exits >> way & 1 == 1);
        ways.map(move |way| (tile.wrapping_add_signed(offsets[way]), COSTS[way % 2]))
    };
    let estimate = |tile: &u32| {
        let across = (tile % columns).abs_diff(to.0.into());
        let down = (tile / columns).abs_diff(to.1.into());
        across.abs_diff(down) * COSTS[0] + across.min(down) * COSTS[1]
    };
    let (_, cost) = pathfinding::prelude::astar(&start, successors, estimate, |it| *it == goal)?;
    Some(f64::from(cost) / f64::from(COSTS[0]))
}

fn ratio_on(map: &Map) -> f64 {
    let exits = map.exits();
    let mut tiles = TileMap::new(map.columns, map.rows(), |x, y| map.is_free(x.into(), y.into()));
    let time = |lengths: &mut Vec<Option<f64>>, find: &mut dyn FnMut(Tile, Tile) -> Option<f64>| {
        let seconds;
        (seconds, *lengths) = timed(|| map.queries.iter().map(|it| find(it.0, it.1)).collect());
        seconds
    };
    let (mut theirs, mut ours) = (Vec::new(), Vec::new());
    let [theirs_s, ours_s] = best_of(
        3,
        [
            &mut || time(&mut theirs, &mut |a, b| peers_length(&exits, map.columns.into(), a, b)),
            &mut || time(&mut ours, &mut |a, b| tiles.shortest_length(a, b)),
        ],
    );
    assert_eq!(ours, theirs, "{}", map.name);
    for (length, (.., published)) in ours.iter().zip(&map.queries) {
        let is_right = |it: f64| length.is_some_and(|ours| (ours - it).abs() <= it * 1e-5);
        assert!(published.is_none_or(is_right), "{}: {length:?} for {published:?}", map.name);
    }
    let [theirs_us, ours_us] = [theirs_s, ours_s].map(|it| it * 1e6 / QUERIES as f64);
    println!("{}: pathfinding {theirs_us:.0} µs a query, ours {ours_us:.0} µs", map.name);
    theirs_s / ours_s
}

pub fn measure() {
    let maps: Vec<Map> = match Path::new(FOLDER).is_dir() {
        true => MAPS.map(Map::read).into(),
        false => [256, 512].map(Map::generate).into(),
    };
    // The geometric mean, so that the slowest map does not decide alone.
    let product: f64 = maps.iter().map(ratio_on).product();
    figure("pathfinding_vs_grid", product.powf(1.0 / maps.len() as f64));
}

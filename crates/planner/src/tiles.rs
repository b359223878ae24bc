//! Shortest paths on a plain grid of free and blocked tiles, by the same search.
//!
//! Internal to Sandtable, which times the search on public benchmarks with it.

use crate::neighbours::{NEIGHBOURS, Ways, offsets};
use crate::search::{Ending, ExposedRun, Graph, Node, Search, Steps};

/// Whole numbers whose ratio is √2 to twelve digits, so that equally long paths tie exactly.
const STRAIGHT: f64 = 470_832.0;
const DIAGONAL: f64 = 665_857.0;

/// A grid such as those of the Moving AI benchmarks. A path moves to any of eight neighbours, and
/// never cuts the corner of a blocked tile.
///
/// ```
/// let mut map = sandtable_planner::TileMap::new(3, 2, |column, row| (column, row) != (1, 0));
/// assert_eq!(map.shortest_length((0, 0), (2, 0)), Some(4.0));
/// ```
#[doc(hidden)]
#[derive(Clone, Debug)]
pub struct TileMap {
    columns: u16,
    rows: u16,
    /// For a free tile, a bit for each neighbour that can be stepped to.
    exits: Vec<Option<u8>>,
    search: Search,
}

struct Query<'a> {
    columns: u32,
    offsets: [Node; 8],
    exits: &'a [Option<u8>],
    goal: Node,
    goal_tile: (u32, u32),
}

impl TileMap {
    /// A map of a size. `is_free` is asked about each column and row.
    pub fn new(columns: u16, rows: u16, is_free: impl Fn(u16, u16) -> bool) -> Self {
        let is_free = |column: isize, row: isize| {
            (0..columns as isize).contains(&column)
                && (0..rows as isize).contains(&row)
                && is_free(column as u16, row as u16)
        };
        let exits_of = |column: isize, row: isize| {
            let is_open = |(across, down): (isize, isize)| {
                is_free(column + across, row + down)
                    && is_free(column + across, row)
                    && is_free(column, row + down)
            };
            let bits = (0..8).map(|way| u8::from(is_open(NEIGHBOURS[way])) << way);
            is_free(column, row).then(|| bits.sum())
        };
        let tiles =
            (0..rows as isize).flat_map(|row| (0..columns as isize).map(move |it| (it, row)));
        let exits: Vec<_> = tiles.map(|(column, row)| exits_of(column, row)).collect();
        Self { columns, rows, search: Search::new(exits.len(), STRAIGHT), exits }
    }

    /// The length in tiles between two, given as column and row. None if either is blocked or off the map, or
    /// if no path joins them.
    pub fn shortest_length(&mut self, from: (u16, u16), to: (u16, u16)) -> Option<f64> {
        let (start, goal) = (self.node(from)?, self.node(to)?);
        let (columns, goal_tile) = (self.columns.into(), (to.0.into(), to.1.into()));
        let offsets = offsets(self.columns.into());
        let mut query = Query { columns, offsets, exits: &self.exits, goal, goal_tile };
        match self.search.run(&mut query, (start, 0), &mut { usize::MAX }) {
            Ending::Found { cost, .. } => Some(cost / STRAIGHT),
            Ending::Exhausted | Ending::OutOfBudget => None,
        }
    }

    fn node(&self, (column, row): (u16, u16)) -> Option<Node> {
        let node = Node::from(row) * Node::from(self.columns) + Node::from(column);
        (column < self.columns && row < self.rows && self.exits[node as usize].is_some())
            .then_some(node)
    }
}

impl Graph for Query<'_> {
    fn estimate(&self, node: Node) -> f64 {
        let across = (node % self.columns).abs_diff(self.goal_tile.0);
        let down = (node / self.columns).abs_diff(self.goal_tile.1);
        f64::from(across.min(down)) * DIAGONAL + f64::from(across.abs_diff(down)) * STRAIGHT
    }

    fn is_goal(&mut self, node: Node) -> bool {
        node == self.goal
    }

    fn expand(&mut self, node: Node, _: ExposedRun, steps: &mut impl Steps) {
        let exits = self.exits[node as usize].unwrap_or(0);
        let step =
            |way: usize| (node.wrapping_add(self.offsets[way]), [STRAIGHT, DIAGONAL][way % 2]);
        let helpful = Ways::among(exits, |way| steps.may_help(step(way).0, 0, step(way).1));
        for (to, cost) in helpful.map(step) {
            steps.offer(self, to, 0, cost);
        }
    }
}

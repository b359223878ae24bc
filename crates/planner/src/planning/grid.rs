//! The cells of a search, with the obstacles drawn in. They are numbered row by row, and then floor by floor.

use std::f64::consts::SQRT_2;
use std::ops::Range;

use glam::DVec2;

use super::window::Window;
use crate::geometry::{Raster, SLACK, Segment};
use crate::neighbours::{NEIGHBOURS, offsets};
use crate::search::Node;
use crate::terrain::StaticTerrain;
use crate::{Point, Position};

/// Upper floors have cells only while all floors together have no more than this.
const MOST_CELLS: usize = 2_000_000;
/// The side of the squares of cells in which nav points are sought.
const BLOCK: usize = 8;

pub(super) struct Grid {
    /// The middle of the first cell.
    origin: DVec2,
    /// The unit direction of a row.
    along: DVec2,
    columns: usize,
    rows: usize,
    /// For each cell, a bit for each neighbour that a body can walk to.
    exits: Vec<u8>,
    offsets: [Node; 8],
    /// Which sides have a rim, in a window's order.
    rims: [bool; 4],
}

impl Grid {
    pub fn window(fixed: &StaticTerrain, window: Window, floors: u8) -> Self {
        Self::new(fixed, window.start, window.along, window.start_cell(), window.size(), floors)
    }

    /// A window with a rim: on each side where the map goes on, the outermost cells stand for all
    /// that lies beyond. Nothing blocks a step along them, and no way round outside is shorter.
    pub fn with_a_rim(fixed: &StaticTerrain, window: Window, floors: u8) -> Self {
        let mut grid = Self { rims: window.open_sides(), ..Self::window(fixed, window, floors) };
        let (columns, rows) = (grid.columns, grid.rows);
        // Each side's first cell, its length, and the way along it.
        let sides = [
            (0, rows, 2),
            (columns - 1, rows, 2),
            (0, columns, 0),
            ((rows - 1) * columns, columns, 0),
        ];
        for ((first, length, way), has_rim) in sides.into_iter().zip(grid.rims) {
            let mut cell = first as Node;
            for _ in (1..length).filter(|_| has_rim) {
                grid.exits[cell as usize] |= 1 << way;
                cell = grid.beside(cell, way);
                grid.exits[cell as usize] |= 1 << (way + 4);
            }
        }
        grid
    }

    /// A square with the start in its middle.
    pub fn around(fixed: &StaticTerrain, start: DVec2, reach_m: f64, floors: u8) -> Self {
        let reach = reach_m.ceil() as usize;
        Self::new(fixed, start, DVec2::X, [reach; 2], [2 * reach + 1; 2], floors)
    }

    fn new(
        fixed: &StaticTerrain,
        start: DVec2,
        along: DVec2,
        start_cell: [usize; 2],
        [columns, rows]: [usize; 2],
        floors: u8,
    ) -> Self {
        let origin = start - along.rotate(DVec2::from(start_cell.map(|it| it as f64)));
        let (exits, offsets) = (vec![0; columns * rows], offsets(columns));
        let mut grid = Self { origin, along, columns, rows, exits, offsets, rims: [false; 4] };
        grid.join_what_is_on_the_map(fixed);
        let (spine, half_width_m) = grid.spine();
        if floors > 1 {
            grid.exits =
                grid.exits.repeat(usize::from(floors).min(MOST_CELLS / grid.exits.len()).max(1));
        }
        let floors = grid.floors();
        for barrier in
            fixed.barriers.planned_near(spine, half_width_m).filter(|it| it.floor < floors)
        {
            grid.draw(barrier.edge, barrier.floor, fixed.layout.body_radius_m);
        }
        grid
    }

    fn join_what_is_on_the_map(&mut self, fixed: &StaticTerrain) {
        let is_all_on_the_map = self.corners().iter().all(|it| fixed.is_on_the_map((*it).into()));
        // All bits or none for each cell, within a border of none.
        let width = self.columns + 2;
        let mut present = vec![0; width * (self.rows + 2)];
        for (row, cells) in (0..self.rows as u32).zip(present[width..].chunks_mut(width)) {
            let cells = &mut cells[1..=self.columns];
            cells.fill(u8::MAX);
            for (column, cell) in (0_u32..).zip(cells).take_while(|_| !is_all_on_the_map) {
                let middle = self.on_the_map(DVec2::new(column.into(), row.into()));
                *cell *= u8::from(fixed.is_on_the_map(middle));
            }
        }
        for (row, exits) in self.exits.chunks_mut(self.columns).enumerate() {
            let first = (row + 1) * width + 1;
            for (way, (across, up)) in NEIGHBOURS.into_iter().enumerate() {
                let beside = &present[first.wrapping_add_signed(up * width as isize + across)..];
                for ((exits, here), there) in exits.iter_mut().zip(&present[first..]).zip(beside) {
                    *exits |= here & there & (1 << way);
                }
            }
        }
    }

    /// Cuts the steps that come within a body's radius of an edge. Blocking whole cells would shut
    /// gaps that a body fits through, and still let diagonal steps graze a slanting wall.
    fn draw(&mut self, edge: Segment, floor: u8, radius: f64) {
        let edge = Segment::new(self.in_cells(edge.from), self.in_cells(edge.to));
        let (first, normal) = (self.first_cell_on(floor), edge.vector().perp().normalize());
        let (length, direction) = (edge.length(), -normal.perp());
        let (beside, sure) = (0.0..=length, radius - 10.0 * SLACK);
        // A step belongs to the square that holds its middle, and reaches half a diagonal from there.
        for square in self.raster().touched(edge, radius + SQRT_2 / 2.0).flatten() {
            let (from, cell) = (self.column_and_row(square as Node), first + square);
            let [side_of_from, along] = [normal, direction].map(|it| it.dot(from - edge.from));
            for (way, (across, up)) in NEIGHBOURS.into_iter().enumerate().take(4) {
                let stride = DVec2::new(across as f64, up as f64);
                let side_of_to = side_of_from + normal.dot(stride);
                let nearest = side_of_from.min(side_of_to).max(-side_of_from.max(side_of_to));
                // Away from the edge's ends, how near the step comes to its line decides.
                let is_surely_cut = || {
                    nearest < sure
                        && beside.contains(&along)
                        && beside.contains(&(along + direction.dot(stride)))
                };
                if nearest < radius
                    && self.exits[cell] >> way & 1 == 1
                    && (is_surely_cut()
                        || Segment::new(from, from + stride).comes_within(edge, radius))
                {
                    let other = self.beside(cell as Node, way);
                    self.exits[cell] &= !(1 << way);
                    self.exits[other as usize] &= !(1 << (way + 4));
                }
            }
        }
    }

    fn raster(&self) -> Raster {
        Raster { origin: DVec2::splat(-0.5), side: 1.0, columns: self.columns, rows: self.rows }
    }

    fn in_cells(&self, point: DVec2) -> DVec2 {
        let offset = point - self.origin;
        DVec2::new(self.along.dot(offset), self.along.perp_dot(offset))
    }

    #[inline]
    fn on_the_map(&self, in_cells: DVec2) -> DVec2 {
        self.origin + self.along.rotate(in_cells)
    }

    /// Whether a node is a cell of the rim.
    #[inline]
    pub fn is_on_the_rim(&self, node: Node) -> bool {
        let (column, row) = (node as usize % self.columns, node as usize / self.columns);
        let is_on = [column == 0, column == self.columns - 1, row == 0, row == self.rows - 1];
        row < self.rows && (0..4).any(|side| is_on[side] & self.rims[side])
    }

    /// The point itself, or if it is beyond the outermost cells, the nearest that is not.
    pub fn brought_within(&self, point: DVec2) -> DVec2 {
        let last = DVec2::new((self.columns - 1) as f64, (self.rows - 1) as f64);
        let in_cells = self.in_cells(point);
        let within = in_cells.clamp(DVec2::ZERO, last);
        if within == in_cells { point } else { self.on_the_map(within) }
    }

    pub fn cell_count(&self) -> usize {
        self.exits.len()
    }

    #[inline]
    fn column_and_row(&self, cell: Node) -> DVec2 {
        let columns = self.columns as Node;
        DVec2::new((cell % columns).into(), (cell / columns).into())
    }

    #[inline]
    pub fn middle(&self, cell: Node) -> Position {
        let on_a_floor = (self.columns * self.rows) as Node;
        let (floor, square) =
            if cell < on_a_floor { (0, cell) } else { (cell / on_a_floor, cell % on_a_floor) };
        Position::of(self.on_the_map(self.column_and_row(square)), floor as u8)
    }

    /// How many floors have cells.
    pub fn floors(&self) -> u8 {
        (self.exits.len() / (self.columns * self.rows)) as u8
    }

    fn first_cell_on(&self, floor: u8) -> usize {
        usize::from(floor) * self.columns * self.rows
    }

    /// The block of cells that one belongs to, as a run in each row, with its middle and how far it reaches from that.
    pub fn block_of(
        &self,
        cell: Node,
    ) -> (impl Iterator<Item = Range<usize>> + use<>, Position, f64) {
        let (floor, columns) = (self.middle(cell).floor, self.columns);
        let (first, square) =
            (self.first_cell_on(floor), cell as usize - self.first_cell_on(floor));
        let [column, row] = [square % columns, square / columns].map(|it| it / BLOCK * BLOCK);
        let runs = (row..self.rows.min(row + BLOCK)).map(move |row| {
            first + row * columns + column..first + row * columns + columns.min(column + BLOCK)
        });
        let half = (BLOCK - 1) as f64 / 2.0;
        (
            runs,
            Position::of(self.on_the_map(DVec2::new(column as f64, row as f64) + half), floor),
            half * SQRT_2,
        )
    }

    #[inline]
    pub fn exits(&self, cell: Node) -> u8 {
        self.exits[cell as usize]
    }

    /// The neighbour in a direction. It means nothing unless that way is an exit.
    #[inline]
    pub fn beside(&self, cell: Node, way: usize) -> Node {
        cell.wrapping_add(self.offsets[way])
    }

    #[inline]
    pub fn step_m(&self, way: usize) -> f64 {
        [1.0, SQRT_2][way % 2]
    }

    /// The cells whose middles are within a distance of a place.
    pub fn cells_near(&self, place: Position, reach_m: f64) -> impl Iterator<Item = Node> {
        let (at, first) = (self.in_cells(place.at()), self.first_cell_on(place.floor));
        let squares = self.raster().touched(Segment::point(at), reach_m).flatten();
        let cells = squares
            .map(move |square| (first + square) as Node)
            .filter(|cell| (*cell as usize) < self.exits.len());
        cells.filter(move |cell| self.middle(*cell).at().distance(place.at()) <= reach_m)
    }

    /// The sides that have a rim, or may have.
    pub fn sides(&self) -> [Segment; 4] {
        let corners = self.corners();
        std::array::from_fn(|side| Segment::new(corners[side], corners[(side + 1) % 4]))
    }

    /// The line along its middle, and how far it reaches to either side of that.
    pub fn spine(&self) -> (Segment, f64) {
        let [a, b, c, d] = self.corners().map(DVec2::from);
        (Segment::new(a.midpoint(d), b.midpoint(c)), a.distance(d) / 2.0)
    }

    pub fn corners(&self) -> [Point; 4] {
        let [right, top] = [self.columns, self.rows].map(|it| it as f64 - 0.5);
        [[-0.5, -0.5], [right, -0.5], [right, top], [-0.5, top]]
            .map(|corner| self.on_the_map(corner.into()).into())
    }
}

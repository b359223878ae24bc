//! The cells of a search outdoors, with the obstacles drawn in.

use std::f64::consts::SQRT_2;

use glam::DVec2;

use crate::Point;
use crate::geometry::{Raster, Segment};
use crate::search::Node;
use crate::terrain::{Fixed, Solidity};
use crate::tiles::NEIGHBOURS;

const LONGEST_CELLS: usize = 250;
const WIDEST_CELLS: usize = 200;
/// Before the start and beyond the goal: a fifth of the way between them, within these.
const MARGIN_CELLS: [usize; 2] = [10, 25];
const NARROWEST_CELLS: usize = 25;
/// Along the longer side of a whole map.
const COARSE_CELLS: f64 = 120.0;

pub(super) struct Grid {
    /// The middle of the first cell.
    origin: DVec2,
    /// The unit direction of a row.
    along: DVec2,
    pub cell_m: f64,
    columns: usize,
    rows: usize,
    /// For each cell, a bit for each neighbour that a body can walk to.
    exits: Vec<u8>,
}

impl Grid {
    /// Turned along the line from start to goal, or none if that line is too long for one.
    pub fn window(fixed: &Fixed, start: DVec2, goal: DVec2) -> Option<Self> {
        let between = start.distance(goal).ceil() as usize + 1;
        let spare = LONGEST_CELLS.checked_sub(between).filter(|it| *it >= 2 * MARGIN_CELLS[0])?;
        let margin = (between / 5).clamp(MARGIN_CELLS[0], MARGIN_CELLS[1]).min(spare / 2);
        let columns = between + 2 * margin;
        let rows = columns.clamp(NARROWEST_CELLS, WIDEST_CELLS);
        let along = (goal - start).try_normalize().unwrap_or(DVec2::X);
        Some(Self::new(fixed, start, along, 1.0, [margin, rows / 2], [columns, rows]))
    }

    /// A square with the start in its middle.
    pub fn around(fixed: &Fixed, start: DVec2, reach_m: f64) -> Self {
        let reach = (reach_m.ceil() as usize).min(WIDEST_CELLS / 2 - 1);
        Self::new(fixed, start, DVec2::X, 1.0, [reach; 2], [2 * reach + 1; 2])
    }

    /// Large cells over the whole map.
    pub fn coarse(fixed: &Fixed, start: DVec2) -> Self {
        let [least, greatest] = fixed.layout.extent.map(DVec2::from);
        let cell_m = ((greatest - least).max_element() / COARSE_CELLS).max(2.0);
        let [before, after] = [start - least, greatest - start].map(|it| (it / cell_m).to_array());
        let before = before.map(|cells| cells as usize);
        let size = [0, 1].map(|axis| before[axis] + 1 + after[axis] as usize);
        Self::new(fixed, start, DVec2::X, cell_m, before, size)
    }

    fn new(
        fixed: &Fixed,
        start: DVec2,
        along: DVec2,
        cell_m: f64,
        start_cell: [usize; 2],
        [columns, rows]: [usize; 2],
    ) -> Self {
        let origin = start - along.rotate(DVec2::from(start_cell.map(|it| it as f64)) * cell_m);
        let exits = vec![u8::MAX; columns * rows];
        let mut grid = Self { origin, along, cell_m, columns, rows, exits };
        grid.draw_the_edges(fixed);
        let (spine, half_width_m) = grid.spine();
        let barriers = fixed.barriers.each_near(spine, half_width_m).filter(|it| it.floor == 0);
        for barrier in
            barriers.filter(|it| matches!(it.solidity, Solidity::Solid | Solidity::Leaf(_)))
        {
            grid.draw(barrier.edge, fixed.layout.body_radius_m);
        }
        grid
    }

    fn draw_the_edges(&mut self, fixed: &Fixed) {
        let is_all_on_the_map = self.corners().iter().all(|it| fixed.is_on_the_map((*it).into()));
        for row in 0..self.rows {
            for column in 0..self.columns {
                let cell = row * self.columns + column;
                let is_on_rim =
                    [0, self.rows - 1].contains(&row) || [0, self.columns - 1].contains(&column);
                let is_off = !is_all_on_the_map && !fixed.is_on_the_map(self.middle(cell as Node));
                for way in (0..8).filter(|_| is_on_rim || is_off) {
                    if is_off || self.beside(column, row, way).is_none() {
                        self.cut(column, row, way);
                    }
                }
            }
        }
    }

    /// Cuts the steps that come within a body's radius of an edge. Blocking whole cells would shut
    /// gaps that a body fits through, and still let diagonal steps graze a slanting wall.
    fn draw(&mut self, edge: Segment, radius_m: f64) {
        let edge = Segment::new(self.in_cells(edge.from), self.in_cells(edge.to));
        let (radius, normal) = (radius_m / self.cell_m, edge.vector().perp().normalize());
        // A step belongs to the square that holds its middle, and reaches half a diagonal from there.
        for cell in self.raster().touched(edge, radius + SQRT_2 / 2.0).flatten() {
            let (column, row) = (cell % self.columns, cell / self.columns);
            let from = DVec2::new(column as f64, row as f64);
            let side_of_from = normal.dot(from - edge.from);
            for (way, (across, up)) in NEIGHBOURS.into_iter().enumerate().take(4) {
                let stride = DVec2::new(across as f64, up as f64);
                let side_of_to = side_of_from + normal.dot(stride);
                if self.exits[cell] >> way & 1 == 1
                    && side_of_from.min(side_of_to) < radius
                    && side_of_from.max(side_of_to) > -radius
                    && Segment::new(from, from + stride).comes_within(edge, radius)
                {
                    self.cut(column, row, way);
                }
            }
        }
    }

    fn cut(&mut self, column: usize, row: usize, way: usize) {
        self.exits[row * self.columns + column] &= !(1 << way);
        if let Some(other) = self.beside(column, row, way) {
            self.exits[other] &= !(1 << ((way + 4) % 8));
        }
    }

    fn beside(&self, column: usize, row: usize, way: usize) -> Option<usize> {
        let (across, up) = NEIGHBOURS[way];
        let column = column.checked_add_signed(across).filter(|it| *it < self.columns)?;
        let row = row.checked_add_signed(up).filter(|it| *it < self.rows)?;
        Some(row * self.columns + column)
    }

    fn raster(&self) -> Raster {
        Raster { origin: DVec2::splat(-0.5), side: 1.0, columns: self.columns, rows: self.rows }
    }

    fn in_cells(&self, point: DVec2) -> DVec2 {
        let offset = (point - self.origin) / self.cell_m;
        DVec2::new(self.along.dot(offset), self.along.perp_dot(offset))
    }

    fn on_the_map(&self, in_cells: DVec2) -> DVec2 {
        self.origin + self.along.rotate(in_cells * self.cell_m)
    }

    pub fn rim(&self) -> impl Iterator<Item = usize> {
        let (columns, last_row) = (self.columns, self.exits.len() - self.columns);
        let ends = (0..self.rows).flat_map(move |row| [row * columns, (row + 1) * columns - 1]);
        ends.chain((0..columns).flat_map(move |column| [column, last_row + column]))
    }

    pub fn cell_count(&self) -> usize {
        self.exits.len()
    }

    #[inline]
    pub fn middle(&self, cell: Node) -> DVec2 {
        let columns = self.columns as Node;
        self.on_the_map(DVec2::new((cell % columns).into(), (cell / columns).into()))
    }

    /// Each with its distance.
    #[inline]
    pub fn neighbours(&self, cell: Node) -> impl Iterator<Item = (Node, f64)> + use<> {
        let (exits, columns, cell_m) =
            (self.exits[cell as usize], self.columns as isize, self.cell_m);
        (0..8).filter(move |way| exits >> way & 1 == 1).map(move |way| {
            let (across, up) = NEIGHBOURS[way];
            let distance_m = if way % 2 == 0 { cell_m } else { cell_m * SQRT_2 };
            ((cell as isize + up * columns + across) as Node, distance_m)
        })
    }

    /// Those whose middles are within some cells of a point.
    pub fn cells_near(&self, point: DVec2, reach: f64) -> impl Iterator<Item = Node> {
        let square = self.raster().touched(Segment::point(self.in_cells(point)), reach).flatten();
        let cells = square.map(|cell| cell as Node);
        cells.filter(move |cell| self.middle(*cell).distance(point) <= reach * self.cell_m)
    }

    pub fn nearest_cell(&self, point: DVec2) -> Node {
        let [column, row] = self.in_cells(point).round().to_array().map(|it| it as usize);
        (row.min(self.rows - 1) * self.columns + column.min(self.columns - 1)) as Node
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

//! The part of the map that a search with cells of 1 m takes in, and how it grows.

use glam::DVec2;

use crate::terrain::StaticTerrain;

/// Before the start and beyond the goal, at first: a fifth of the way between them, within these.
const MARGIN_CELLS: [usize; 2] = [10, 25];
/// At first a window is as wide as it is long, within these.
const WIDTH_CELLS: [usize; 2] = [25, 200];
/// A larger window is not searched again on its own if the budget runs out.
const USUAL_CELLS: usize = 250 * 200;
const MOST_CELLS: usize = 1_000_000;

/// A rectangle that is turned along the line from start to goal. Its four sides are always in this
/// order: before the start, beyond the goal, to the right and to the left.
#[derive(Clone, Copy)]
pub(super) struct Window {
    pub start: DVec2,
    /// The unit direction from start to goal.
    pub along: DVec2,
    /// The cells of that line, with both ends.
    between: usize,
    /// The cells from that line to each side.
    margins: [usize; 4],
    /// The margins that would take in the whole map.
    widest: [usize; 4],
}

impl Window {
    /// The first window for a start and a goal, or none if they are too far apart for any.
    pub fn between(fixed: &StaticTerrain, start: DVec2, goal: DVec2) -> Option<Self> {
        let between = start.distance(goal).ceil() as usize + 1;
        let margin = (between / 5).clamp(MARGIN_CELLS[0], MARGIN_CELLS[1]);
        let rows = (between + 2 * margin).clamp(WIDTH_CELLS[0], WIDTH_CELLS[1]);
        let along = (goal - start).try_normalize().unwrap_or(DVec2::X);
        let mut widest = [0; 4];
        for offset in fixed.corners().map(|corner| corner - start) {
            let (ahead, left) = (along.dot(offset), along.perp_dot(offset));
            let reaches = [-ahead, ahead - (between - 1) as f64, -left, left];
            widest = std::array::from_fn(|side| widest[side].max(reaches[side] as usize));
        }
        let margins = [margin, margin, rows / 2, (rows - 1) / 2];
        Self { start, along, between, margins, widest }.if_allowed()
    }

    /// This window with its narrowest margins widened, or none if that would be too large.
    pub fn widened(self) -> Option<Self> {
        let open = (0..4).filter(|side| self.open_sides()[*side]);
        let wanted = open.map(|side| self.margins[side]).min()? * 5 / 2;
        let margins =
            std::array::from_fn(|side| wanted.min(self.widest[side]).max(self.margins[side]));
        Self { margins, ..self }.if_allowed()
    }

    fn if_allowed(self) -> Option<Self> {
        (self.cell_count() <= MOST_CELLS).then_some(self)
    }

    fn cell_count(self) -> usize {
        self.size().iter().product()
    }

    pub fn is_of_usual_size(self) -> bool {
        self.cell_count() <= USUAL_CELLS
    }

    /// Whether the map goes on beyond each side.
    pub fn open_sides(self) -> [bool; 4] {
        std::array::from_fn(|side| self.margins[side] < self.widest[side])
    }

    /// The numbers of columns and rows.
    pub fn size(self) -> [usize; 2] {
        let [before, beyond, right, left] = self.margins;
        [before + self.between + beyond, right + 1 + left]
    }

    /// The column and row of the start.
    pub fn start_cell(self) -> [usize; 2] {
        [self.margins[0], self.margins[2]]
    }
}

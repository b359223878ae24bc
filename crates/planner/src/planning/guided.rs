//! Beyond one window: a coarse plan over the whole map, which fine plans then improve piece by piece.

use super::cost_model::PathPoint;
use super::cover::Objective;
use super::grid::Grid;
use super::{Planning, SearchFailure};
use crate::{Action, Position};

/// The longest piece that one fine plan takes on, in steps of about a metre.
const LONGEST_PIECE: usize = 120;
const SHORTEST_PIECE_TO_HALVE: usize = 24;

impl Planning<'_> {
    pub(super) fn guided(
        &mut self,
        start: Position,
        goal: Position,
    ) -> Result<Vec<PathPoint>, SearchFailure> {
        let grid = Grid::coarse(&self.cost_model.terrain.fixed, start.at());
        let guide = self.search(grid, start, Objective::Reach(goal))?;
        let mut path = vec![guide[0]];
        self.refine(&guide, &mut path);
        Ok(path)
    }

    /// Adds the best way between a piece's ends to a path. Every step of the guide can be walked, so
    /// it stands in wherever a fine plan fails, runs out of budget, or misses a narrow gap.
    fn refine(&mut self, piece: &[PathPoint], path: &mut Vec<PathPoint>) {
        let (first, last) = (piece[0].position, piece[piece.len() - 1].position);
        let fine = (piece.len() <= LONGEST_PIECE).then(|| self.within_a_window(first, last));
        let cost = |steps: &[PathPoint]| self.cost_model.cost_of(steps).total();
        match (fine, halfway(piece)) {
            (Some(Ok(fine)), _) if cost(&fine) <= cost(piece) => path.extend(&fine[1..]),
            (_, Some(middle)) if piece.len() >= SHORTEST_PIECE_TO_HALVE => {
                self.refine(&piece[..=middle], path);
                self.refine(&piece[middle..], path);
            }
            _ => path.extend(&piece[1..]),
        }
    }
}

/// The step nearest the middle that is neither in a doorway nor on stairs.
fn halfway(piece: &[PathPoint]) -> Option<usize> {
    let inner = (1..piece.len() - 1).filter(|index| piece[*index].action == Action::Move);
    inner.min_by_key(|index| index.abs_diff(piece.len() / 2))
}

//! Beyond one window: a coarse plan over the whole map, which fine plans then improve piece by piece.

use super::coarse::{CoarseGraph, START};
use super::cost_model::PathPoint;
use super::{Planning, SearchFailure};
use crate::search::{Ending, Search};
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
        let mut graph = CoarseGraph::new(&self.cost_model, [start, goal]);
        let ending = Search::borrowed(2, graph.step_cost(), |search| {
            search.run(&mut graph, (START, 0), &mut self.budget)
        });
        let exhausted =
            SearchFailure::Exhausted { has_reached_the_edge: graph.has_reached_the_edge };
        let guide = match ending {
            Ending::Found { path, .. } => graph.steps_along(&path),
            Ending::OutOfBudget => return Err(SearchFailure::OutOfBudget),
            Ending::Exhausted => return Err(exhausted),
        };
        // The second pass cuts between the first one's cuts, so that no point is held to the guide.
        let path = self.refined(&guide, LONGEST_PIECE);
        let path = self.refined(&path, LONGEST_PIECE / 2);
        Some(path).filter(|path| self.cost_model.cost_of(path).total().is_finite()).ok_or(exhausted)
    }

    fn refined(&mut self, mut rest: &[PathPoint], mut length: usize) -> Vec<PathPoint> {
        let mut path = vec![rest[0]];
        while rest.len() > 1 {
            let cut = cut_near(rest, length)
                .filter(|_| rest.len() > length + 1)
                .unwrap_or(rest.len() - 1);
            self.refine(&rest[..=cut], &mut path);
            (rest, length) = (&rest[cut..], LONGEST_PIECE);
        }
        path
    }

    /// Adds the best way between a piece's ends to a path. Every step of the guide can be walked, so
    /// it stands in wherever a fine plan fails, runs out of budget, or costs more.
    fn refine(&mut self, piece: &[PathPoint], path: &mut Vec<PathPoint>) {
        let fine = self.within_a_window(piece[0].position, piece[piece.len() - 1].position);
        let cost = |steps: &[PathPoint]| self.cost_model.cost_of(steps).total();
        match (fine, cut_near(piece, piece.len() / 2)) {
            (Ok(fine), _) if cost(&fine) <= cost(piece) => path.extend(&fine[1..]),
            (Err(_), Some(middle)) if piece.len() >= SHORTEST_PIECE_TO_HALVE && self.budget > 0 => {
                self.refine(&piece[..=middle], path);
                self.refine(&piece[middle..], path);
            }
            _ => path.extend(&piece[1..]),
        }
    }
}

/// The inner step nearest to one that is neither in a doorway nor on stairs.
fn cut_near(steps: &[PathPoint], wanted: usize) -> Option<usize> {
    let inner = (1..steps.len().min(2 * wanted + 1) - 1)
        .filter(|index| steps[*index].action == Action::Move);
    inner.min_by_key(|index| index.abs_diff(wanted))
}

//! Eight directions can only climb a steep slope gently by zigzagging at every cell. The same steps
//! in another order make a few long traverses, as a person would walk them.

use std::f64::consts::FRAC_1_SQRT_2;

use glam::DVec2;

use super::cost_model::{CostModel, PathPoint};
use crate::{Action, Position};

/// Sharp turns with no more steps than this between them belong to one zigzag.
const LONGEST_TOOTH: usize = 4;
/// The share of its cost that a zigzag may gain by becoming traverses.
const TOLERANCE: f64 = 0.05;

pub(super) fn as_traverses(cost_model: &CostModel, path: &[PathPoint]) -> Vec<PathPoint> {
    let way =
        |node: usize| (path[node + 1].position.at() - path[node].position.at()).normalize_or_zero();
    let is_sharp = |node: &usize| way(node - 1).dot(way(*node)) < FRAC_1_SQRT_2 - 1e-6;
    let turns: Vec<usize> = (1..path.len() - 1).filter(is_sharp).collect();
    let (mut result, mut reached) = (vec![path[0]], 0);
    for zigzag in turns.chunk_by(|a, b| b - a <= LONGEST_TOOTH).filter(|it| it.len() > 2) {
        let (first, last) = (zigzag[0], zigzag[zigzag.len() - 1]);
        result.extend(&path[reached + 1..=first]);
        add_traverses(cost_model, &path[first..=last], &mut result);
        reached = last;
    }
    result.extend(&path[reached + 1..]);
    result
}

/// Adds a zigzag to a path as two traverses, or if they would cost too much, each half of it so.
fn add_traverses(cost_model: &CostModel, zigzag: &[PathPoint], path: &mut Vec<PathPoint>) {
    if zigzag.len() < 4 {
        return path.extend(&zigzag[1..]);
    }
    let (from, to) = (zigzag[0], zigzag[zigzag.len() - 1]);
    let chord = to.position.at() - from.position.at();
    let strides = zigzag.windows(2).map(|it| it[1].position.at() - it[0].position.at());
    let leftward: DVec2 = strides.filter(|it| chord.perp_dot(*it) > 0.0).sum();
    let by_way_of = |bend: DVec2| {
        let bend = Position::of(from.position.at() + bend, from.position.floor);
        let is_free = cost_model.terrain.fixed.is_on_the_map(bend.at())
            && cost_model.is_straight_way(from.position, bend)
            && cost_model.is_straight_way(bend, to.position);
        let bend = is_free.then(|| cost_model.step_to(bend))?;
        let steps = cost_model.steps_between(from, bend).chain(cost_model.steps_between(bend, to));
        let steps: Vec<PathPoint> = std::iter::once(from).chain(steps).collect();
        Some((cost_model.cost_of(&steps).total(), steps))
    };
    let is_plain = zigzag.iter().all(|it| it.action == Action::Move);
    let both = [leftward, chord - leftward].into_iter().filter(|_| is_plain).filter_map(by_way_of);
    match both.min_by(|a, b| a.0.total_cmp(&b.0)) {
        Some((cost, steps)) if cost <= cost_model.cost_of(zigzag).total() * (1.0 + TOLERANCE) => {
            path.extend(&steps[1..])
        }
        _ => {
            add_traverses(cost_model, &zigzag[..=zigzag.len() / 2], path);
            add_traverses(cost_model, &zigzag[zigzag.len() / 2..], path);
        }
    }
}

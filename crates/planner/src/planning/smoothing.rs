//! From a path of cells to legs: postures and paces are settled, and grid artefacts straightened out.

use std::f64::consts::FRAC_1_SQRT_2;

use super::cost_model::{CostModel, PathPoint};
use crate::geometry::{SLACK, Segment};
use crate::{Action, Cover, Leg, Pace, Position, Posture, Route};

/// Between two crawls, a stretch shorter than this is not worth standing up for.
const SHORTEST_WALK_M: f64 = 5.0;
const SHORTEST_RUSH_M: f64 = 2.0;
/// How closely a straightened line is tested for exposure.
const SIGHT_SPACING_M: f64 = 0.25;
/// The share by which a straight line may seem slower than the path, as they are sampled differently.
const TIME_TOLERANCE: f64 = 0.005;

/// How the step to a node is taken.
#[derive(Clone, Copy, PartialEq)]
struct Movement {
    is_exposed: bool,
    is_prone: bool,
}

pub(super) fn route(cost_model: &CostModel, path: &[PathPoint], is_guided: bool) -> Route {
    let cost = cost_model.cost_of(path);
    let mut path = super::switchbacks::as_traverses(cost_model, path);
    path.dedup_by(|step, before| is_in_place(before, step));
    let movements = movements(cost_model, &path);
    let mut legs = Vec::new();
    let mut first = 0;
    while first + 1 < path.len() {
        let last = end_of_stretch(&path, &movements, first);
        let (stretch, movement) = (&path[first..=last], movements[first]);
        let waypoints = match stretch[1].action {
            Action::TakeStairs(_) => vec![0, stretch.len() - 1],
            _ => straightened(cost_model, stretch, movement),
        };
        legs.extend(
            waypoints
                .windows(2)
                .map(|it| leg(cost_model, stretch[it[0]], stretch[it[1]], movement)),
        );
        first = last;
    }
    let end = path[path.len() - 1];
    let is_prone = legs.last().map_or(cost_model.crawls(&end), |leg| leg.posture == Posture::Prone);
    let posture_at_goal = if is_prone { Posture::Prone } else { Posture::Standing };
    Route { legs, goal: end.position, posture_at_goal, cost, is_guided }
}

fn line(from: &PathPoint, to: &PathPoint) -> Segment {
    Segment::new(from.position.at(), to.position.at())
}

fn is_in_place(before: &PathPoint, step: &PathPoint) -> bool {
    step.action == Action::Move && line(before, step).length() < SLACK
}

/// The movement on each step between two nodes. Exposed and prone stretches grow by a node at each end, so
/// that the agent is running, or down, before it needs to be.
fn movements(cost_model: &CostModel, path: &[PathPoint]) -> Vec<Movement> {
    let is_exposed =
        |it: &PathPoint| it.footing.cover != Cover::Concealed && !cost_model.crawls(it);
    let movement = |pair: &[PathPoint]| Movement {
        is_exposed: pair.iter().any(is_exposed),
        is_prone: pair.iter().any(|it| cost_model.crawls(it)),
    };
    let mut movements: Vec<Movement> = path.windows(2).map(movement).collect();

    let crawled: Vec<usize> = (0..movements.len()).filter(|it| movements[*it].is_prone).collect();
    for gap in crawled.windows(2).map(|pair| pair[0] + 1..pair[1]) {
        let length_m: f64 = gap.clone().map(|it| line(&path[it], &path[it + 1]).length()).sum();
        let is_exposed = movements[gap.clone()].iter().any(|it| it.is_exposed);
        if length_m < if is_exposed { SHORTEST_RUSH_M } else { SHORTEST_WALK_M } {
            movements[gap].iter_mut().for_each(|it| it.is_prone = true);
        }
    }

    // A flight of stairs is taken upright, and in one go.
    let mut first = 0;
    for flight in path[1..].chunk_by(|a, b| a.action == b.action) {
        let movements = &mut movements[first..first + flight.len()];
        if let Action::TakeStairs(_) = flight[0].action {
            let is_exposed = movements.iter().any(|it| it.is_exposed || it.is_prone);
            movements.fill(Movement { is_exposed, is_prone: false });
        }
        first += flight.len();
    }
    movements
}

/// The last node of the uniform stretch that begins at a node. A doorway always ends one.
fn end_of_stretch(path: &[PathPoint], movements: &[Movement], first: usize) -> usize {
    let goes_on = |node: usize| {
        let [before, after] =
            [node - 1, node].map(|it| line(&path[it], &path[it + 1]).vector().normalize_or_zero());
        let is_gentle = before.dot(after) >= FRAC_1_SQRT_2 - 1e-6;
        let is_uniform = movements[node] == movements[first] && is_gentle;
        match (path[node].action, path[node + 1].action) {
            (Action::Move, Action::Move | Action::GoThroughDoor(_)) => is_uniform,
            (Action::TakeStairs(ours), Action::TakeStairs(next)) => ours == next && is_gentle,
            _ => false,
        }
    };
    (first + 1..path.len() - 1).find(|node| !goes_on(*node)).unwrap_or(path.len() - 1)
}

/// The nodes of a stretch that remain as waypoints.
fn straightened(cost_model: &CostModel, stretch: &[PathPoint], movement: Movement) -> Vec<usize> {
    let is_shortcut =
        |from: usize, to: usize| is_shortcut(cost_model, &stretch[from..=to], movement);
    let (mut kept, last) = (vec![0], stretch.len() - 1);
    while let Some(&from) = kept.last().filter(|from| **from < last) {
        let (mut reached, mut missed) = (from + 1, last);
        if is_shortcut(from, last) {
            reached = last;
        }
        while reached + 1 < missed {
            let middle = usize::midpoint(reached, missed);
            *if is_shortcut(from, middle) { &mut reached } else { &mut missed } = middle;
        }
        if kept.len() > 1 && is_shortcut(kept[kept.len() - 2], reached) {
            kept.pop();
        }
        kept.push(reached);
    }
    kept
}

/// Whether a straight line between a path's ends is as good as the path: as clear, as quick, and
/// no more in sight. Without the second it would undo a traverse of a hill or a detour round mud.
fn is_shortcut(cost_model: &CostModel, path: &[PathPoint], movement: Movement) -> bool {
    let (from, to) = (path[0], path[path.len() - 1]);
    let straight = line(&from, &to);
    let length_m: f64 = path.windows(2).map(|it| line(&it[0], &it[1]).length()).sum();
    if length_m - straight.length() < SLACK {
        return true;
    }
    if !cost_model.is_straight_way(from.position, to.position) {
        return false;
    }
    let steps: Vec<PathPoint> =
        std::iter::once(from).chain(cost_model.steps_between(from, to)).collect();
    let [new, old] = [&steps[..], path].map(|it| cost_model.cost_of(it));
    let posture = if movement.is_prone { Posture::Prone } else { Posture::Standing };
    let exposed_m = |line| exposed_length_m(cost_model, line, from.position.floor, posture);
    let allowed_m = || match movement.is_exposed {
        true => path.windows(2).map(|it| exposed_m(line(&it[0], &it[1]))).sum::<f64>() + SLACK,
        false => 0.0,
    };
    let is_no_matter = movement.is_exposed && cost_model.settings.exposure_weight == 0.0;
    new.distance + new.slope <= (old.distance + old.slope) * (1.0 + TIME_TOLERANCE)
        && (is_no_matter || exposed_m(straight) <= allowed_m())
}

fn exposed_length_m(cost_model: &CostModel, line: Segment, floor: u8, posture: Posture) -> f64 {
    let count = (line.length() / SIGHT_SPACING_M).ceil().max(1.0);
    let points = (0..count as u32).map(|nth| line.along((f64::from(nth) + 0.5) / count));
    let altitude_m = |at| cost_model.terrain.altitude(Position::of(at, floor));
    let seen = points.filter(|at| cost_model.is_seen(*at, altitude_m(*at), posture)).count();
    line.length() * seen as f64 / count
}

fn leg(
    cost_model: &CostModel,
    from: PathPoint,
    to: PathPoint,
    Movement { is_exposed, is_prone }: Movement,
) -> Leg {
    let settings = cost_model.settings;
    let (posture, pace, m_per_s) = match (is_prone, is_exposed) {
        (true, _) => (Posture::Prone, Pace::Crawl, settings.crawl_m_per_s),
        (false, true) => (Posture::Standing, Pace::Rush, settings.rush_m_per_s),
        (false, false) => (Posture::Standing, Pace::Walk, settings.walk_m_per_s),
    };
    let (mut length_m, mut walking_s, mut before) = (0.0, 0.0, from);
    for step in cost_model.steps_between(from, to) {
        let (run_m, altitude_m) = (line(&before, &step).length(), before.footing.altitude_m);
        length_m += libm::hypot(run_m, step.footing.altitude_m - altitude_m);
        walking_s +=
            cost_model.times(run_m, altitude_m, step.footing, step.action).iter().sum::<f64>();
        before = step;
    }
    let seconds =
        walking_s * settings.walk_m_per_s / m_per_s + cost_model.wait_for(to.action).unwrap_or(0.0);
    Leg {
        from: from.position,
        to: to.position,
        action: to.action,
        posture,
        pace,
        is_exposed,
        length_m,
        seconds,
    }
}

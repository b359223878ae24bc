//! From a path of cells to legs: postures and paces are settled, and grid artefacts straightened out.

use std::f64::consts::FRAC_1_SQRT_2;
use std::ops::Range;

use glam::DVec2;

use super::cost_model::{CostModel, Footing, PathPoint};
use super::relaxation::Relaxation;
use crate::geometry::{SLACK, Segment};
use crate::{Action, Cover, Leg, Pace, Position, Posture, Route};

/// Between two crawls, a stretch shorter than this is not worth standing up for.
const SHORTEST_WALK_M: f64 = 5.0;
const SHORTEST_RUSH_M: f64 = 2.0;
/// A crawl that would begin or end this near to sight is a step longer.
const CRAWL_MARGIN_M: f64 = 0.4;
/// Between two stretches in single file, a unit does not spread out for less than this.
const SHORTEST_SPREAD_M: f64 = 10.0;
/// How closely a straightened line is tested for exposure.
const SIGHT_SPACING_M: f64 = 0.25;
/// The share by which a straight line may seem slower than the path, as they are sampled differently.
const TIME_TOLERANCE: f64 = 0.005;

/// How the step to a node is taken.
#[derive(Clone, Copy, PartialEq)]
struct Movement {
    is_exposed: bool,
    is_prone: bool,
    is_single_file: bool,
}

pub(super) fn route(cost_model: &CostModel, path: &[PathPoint], is_guided: bool) -> Route {
    let cost = cost_model.cost_of(path);
    let mut path = with_glimpses(cost_model, path);
    path.dedup_by(|step, before| is_in_place(before, step));
    let movements = movements(cost_model, &path);
    let (mut waypoints, mut first) = (Vec::new(), 0);
    while first + 1 < path.len() {
        let last = end_of_stretch(&path, &movements, first);
        let (stretch, movement) = (&path[first..=last], movements[first]);
        let kept = match stretch[1].action {
            Action::TakeStairs(_) => vec![0, stretch.len() - 1],
            _ => straightened(cost_model, stretch, movement),
        };
        waypoints.extend(kept[1..].iter().map(|node| (stretch[*node], movement)));
        first = last;
    }
    let (mut legs, mut from) = (Vec::new(), path[0]);
    let are_alike = |a: &(PathPoint, Movement), b: &(PathPoint, Movement)| {
        a.1 == b.1 && [a.0.action, b.0.action] == [Action::Move; 2]
    };
    for walk in waypoints.chunk_by(are_alike) {
        for to in relaxed(cost_model, from, walk) {
            legs.push(leg(cost_model, std::mem::replace(&mut from, to), to, walk[0].1));
        }
    }
    let end = path[path.len() - 1];
    let is_prone = legs.last().map_or(cost_model.crawls(&end), |leg| leg.posture == Posture::Prone);
    let posture_at_goal = if is_prone { Posture::Prone } else { Posture::Standing };
    Route { legs, goal: end.position, posture_at_goal, cost, is_guided }
}

/// A path with a point in each strip of sight that lies between two of its hidden points.
fn with_glimpses(cost_model: &CostModel, path: &[PathPoint]) -> Vec<PathPoint> {
    let glimpse = |pair: &[PathPoint]| {
        let is_hidden =
            |it: &PathPoint| it.footing.cover == Cover::Concealed || cost_model.crawls(it);
        (pair.iter().all(is_hidden) && !pair[1].action.is_done_upright()).then_some(())?;
        let is_prone = pair.iter().any(|it| cost_model.crawls(it));
        let step = [pair[0].position, pair[1].position];
        let seen = cost_model
            .glimpse(step, Posture::Prone)
            .or_else(|| (!is_prone).then(|| cost_model.glimpse(step, Posture::Standing))?);
        Some(cost_model.step_to(seen?)).filter(|it| it.footing.speed > 0.0)
    };
    let rest = path.windows(2).flat_map(|pair| glimpse(pair).into_iter().chain([pair[1]]));
    path[..1].iter().copied().chain(rest).collect()
}

/// The waypoints of a walk of one kind, after relaxation.
fn relaxed(
    cost_model: &CostModel,
    from: PathPoint,
    walk: &[(PathPoint, Movement)],
) -> Vec<PathPoint> {
    let ((last, movement), floor) = (walk[walk.len() - 1], from.position.floor);
    let mut points: Vec<DVec2> =
        [from].iter().chain(walk.iter().map(|it| &it.0)).map(|it| it.position.at()).collect();
    let allows = |new: &[DVec2], old: &[DVec2]| {
        // A waypoint in a doorway would be a way round the door.
        let is_free = |point: &DVec2| {
            cost_model.terrain.fixed.region_if_free(Position::of(*point, floor)).is_some()
        };
        new[1..new.len() - 1].iter().filter(|point| !old.contains(point)).all(is_free)
            && new.windows(2).all(|pair| {
                cost_model
                    .is_straight_way(Position::of(pair[0], floor), Position::of(pair[1], floor))
            })
            && keeps_its_manner(cost_model, [new, old], floor, movement)
    };
    Relaxation { cost_model, floor, allows: &allows }.relax(&mut points);
    let inner = points[1..points.len() - 1]
        .iter()
        .map(|point| cost_model.step_to(Position::of(*point, floor)));
    inner.chain([last]).collect()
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
        is_single_file: pair.iter().any(|it| cost_model.is_tight(it.position)),
    };
    let mut movements: Vec<Movement> = path.windows(2).map(movement).collect();
    // A body is jostled off its line, so it must not be upright on the very edge of what is seen.
    let is_near_sight = |node: &PathPoint| {
        let offsets =
            [DVec2::X, DVec2::Y, DVec2::NEG_X, DVec2::NEG_Y].map(|it| it * CRAWL_MARGIN_M);
        offsets.iter().any(|by| {
            cost_model.is_seen(node.position.at() + by, node.footing.altitude_m, Posture::Standing)
        })
    };
    let is_a_change = |node: &usize| movements[node - 1].is_prone != movements[*node].is_prone;
    let changes: Vec<usize> = (1..movements.len()).filter(is_a_change).collect();
    for node in changes.into_iter().filter(|node| is_near_sight(&path[*node])) {
        movements[node - 1..=node].iter_mut().for_each(|it| it.is_prone |= !it.is_exposed);
    }

    let gaps_between = |movements: &[Movement],
                        is_so: fn(&Movement) -> bool|
     -> Vec<(Range<usize>, f64)> {
        let such: Vec<usize> = (0..movements.len()).filter(|it| is_so(&movements[*it])).collect();
        let length_m =
            |gap: Range<usize>| gap.map(|it| line(&path[it], &path[it + 1]).length()).sum();
        such.windows(2)
            .map(|pair| pair[0] + 1..pair[1])
            .map(|gap| (gap.clone(), length_m(gap)))
            .collect()
    };
    for (gap, length_m) in gaps_between(&movements, |it| it.is_single_file) {
        movements[gap].iter_mut().for_each(|it| it.is_single_file = length_m < SHORTEST_SPREAD_M);
    }
    for (gap, length_m) in gaps_between(&movements, |it| it.is_prone) {
        let is_exposed = movements[gap.clone()].iter().any(|it| it.is_exposed);
        if length_m < if is_exposed { SHORTEST_RUSH_M } else { SHORTEST_WALK_M } {
            movements[gap].iter_mut().for_each(|it| it.is_prone = true);
        }
    }

    // A flight of stairs or a climb is taken upright, and in one go.
    let mut first = 0;
    for flight in path[1..].chunk_by(|a, b| a.action == b.action) {
        let movements = &mut movements[first..first + flight.len()];
        if flight[0].action.is_done_upright() {
            let is_exposed = movements.iter().any(|it| it.is_exposed || it.is_prone);
            let is_single_file = cost_model.settings.formation_width_m > 0.0;
            movements.fill(Movement { is_exposed, is_prone: false, is_single_file });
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
    let points: Vec<DVec2> = path.iter().map(|it| it.position.at()).collect();
    new.distance + new.slope <= (old.distance + old.slope) * (1.0 + TIME_TOLERANCE)
        && keeps_its_manner(cost_model, [&straight.ends(), &points], from.position.floor, movement)
}

/// Whether new waypoints are no more in sight than the old, and leave a unit that is spread out its room.
fn keeps_its_manner(
    cost_model: &CostModel,
    [new, old]: [&[DVec2]; 2],
    floor: u8,
    movement: Movement,
) -> bool {
    let posture = if movement.is_prone { Posture::Prone } else { Posture::Standing };
    let is_seen =
        |at| cost_model.is_seen(at, cost_model.terrain.altitude(Position::of(at, floor)), posture);
    let exposed_m = |points| length_where(points, SIGHT_SPACING_M, is_seen);
    let is_no_matter = cost_model.settings.threats.is_empty()
        || (movement.is_exposed && !cost_model.minds_sight());
    let is_spread = cost_model.settings.formation_width_m > 0.0 && !movement.is_single_file;
    let is_hidden = |pair: &[DVec2]| {
        let count = pair[0].distance(pair[1]).ceil().max(1.0);
        let at = |nth: u32| pair[0].lerp(pair[1], f64::from(nth) / count);
        (0..count as u32).all(|nth| {
            let step = [nth, nth + 1].map(|it| Position::of(at(it), floor));
            !is_seen(at(nth)) && cost_model.glimpse(step, posture).is_none()
        })
    };
    (is_no_matter
        || if movement.is_exposed {
            exposed_m(new) <= exposed_m(old) + SLACK
        } else {
            new.windows(2).all(is_hidden)
        })
        && (!is_spread
            || length_where(new, 1.0, |at| cost_model.is_tight(Position::of(at, floor))) == 0.0)
}

/// How much of the line through some points passes a test, which is made at intervals.
fn length_where(points: &[DVec2], spacing_m: f64, holds: impl Fn(DVec2) -> bool) -> f64 {
    let part_of = |line: Segment| {
        let count = (line.length() / spacing_m).ceil().max(1.0);
        let points = (0..count as u32).map(|nth| line.along((f64::from(nth) + 0.5) / count));
        line.length() * points.filter(|at| holds(*at)).count() as f64 / count
    };
    points.windows(2).map(|pair| part_of(Segment::new(pair[0], pair[1]))).sum()
}

fn leg(
    cost_model: &CostModel,
    from: PathPoint,
    to: PathPoint,
    Movement { is_exposed, is_prone, is_single_file }: Movement,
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
        // What the mover prefers makes a step dearer, but no slower.
        let footing =
            Footing { speed: cost_model.terrain.ground_speed(step.position), ..step.footing };
        walking_s += cost_model.times(run_m, altitude_m, footing, step.action).iter().sum::<f64>();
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
        is_single_file,
        length_m,
        seconds,
    }
}

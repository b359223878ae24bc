//! Undoes crossings among the routes that leave or enter one shape.
//!
//! The shortest of them takes the best port, and often fences in the others by doing so.

use glam::Vec2;

use super::field::form_cost;
use super::router::Router;
use crate::route::segments;

/// The budget for tidying fans. That is polish, so it gets a small part of the field's budget.
const BASE_EFFORT: usize = 200_000;
const EFFORT_PER_ROUTE: usize = 2_000;
const MAX_FAN: usize = 12;

/// `laid` holds the links that may move, in the order in which they were laid.
pub(super) fn untangle(router: &mut Router, laid: &[usize]) {
    let outline = router.outline;
    let mut fans = vec![Vec::new(); 2 * outline.shapes.len()];
    for &number in laid.iter().rev() {
        fans[2 * outline.links[number].from].push(number);
        fans[2 * outline.links[number].to + 1].push(number);
    }
    let limit = router.field.effort() + BASE_EFFORT + EFFORT_PER_ROUTE * laid.len();
    for fan in fans.iter().filter(|fan| fan.len() <= MAX_FAN) {
        if router.field.effort() > limit || !router.field.has_budget() {
            return;
        }
        if is_tangled(router, fan) {
            lay_again(router, fan);
        }
    }
}

fn is_tangled(router: &Router, fan: &[usize]) -> bool {
    let cross = |a: usize, b: usize| {
        segments(&router.polylines[a])
            .any(|own| segments(&router.polylines[b]).any(|other| own.overlaps(other)))
    };
    fan.iter().enumerate().any(|(place, &a)| fan[..place].iter().any(|&b| cross(a, b)))
}

/// Lays the fan in its own order, and keeps whichever is better.
fn lay_again(router: &mut Router, fan: &[usize]) {
    let old = lift_all(router, fan);
    for &number in fan {
        let points = router.find(number);
        router.lay(number, points);
    }
    let new = lift_all(router, fan);
    let (_, better) = if new.0 < old.0 { new } else { old };
    for (&number, points) in fan.iter().zip(better) {
        router.lay(number, points);
    }
}

/// The fan's cost and its polylines.
fn lift_all(router: &mut Router, fan: &[usize]) -> (f32, Vec<Vec<Vec2>>) {
    let mut cost = 0.0;
    let mut polylines = Vec::new();
    for &number in fan {
        let points = router.lift(number);
        cost += form_cost(&points) + router.field.penalty(&points);
        polylines.push(points);
    }
    (cost, polylines)
}
